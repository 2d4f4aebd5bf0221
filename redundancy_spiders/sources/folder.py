"""A folder of HTML files."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote, urlsplit

from redundancy_spiders.sources.archive import Archive, StoredResponse


class Folder(Archive):
    def __init__(self, root: Path) -> None:
        self._root = Path(os.path.abspath(root))

    def urls(self) -> Iterator[str]:
        return (path.as_uri() for path in sorted(self._root.rglob("*.htm*")))

    def get(self, url: str) -> StoredResponse | None:
        path = self._path(url)
        return path and StoredResponse(path.as_uri(), path.read_bytes(), content_type="text/html")

    def __contains__(self, url: str) -> bool:
        return self._path(url) is not None

    def _path(self, url: str) -> Path | None:
        path = Path(unquote(urlsplit(url).path))
        inside = url.startswith("file:") and path.resolve().is_relative_to(self._root.resolve())
        return path if inside and path.is_file() else None
