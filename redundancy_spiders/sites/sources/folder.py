"""HTML or JSON files, in a folder or named one by one. A page's URL is its file's URI."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path

from redundancy_spiders.pages.decoding import is_json, saved_charset
from redundancy_spiders.pages.page import JSON
from redundancy_spiders.sites.sources.archive import Archive, StoredResponse
from redundancy_spiders.sites.sources.files import FileTree, absolute, path_in_uri, read_page_file
from redundancy_spiders.sites.sources.httrack.marks import (
    HEAD_BYTES,
    added_charset,
    mirrored_from,
    without_marks,
)
from redundancy_spiders.sites.sources.wayback import without_toolbar

# Beside `Alien.html` a browser saves its images, scripts and frames in `Alien_files/`.
_ASSETS = "_files/"
_JSON_LINES = (".jsonl", ".jl", ".ndjson")


class Folder(Archive):
    def __init__(self, root: Path, of_json: bool = False) -> None:
        self._of_json = of_json
        self._root = absolute(root)
        self._real_root = root.resolve()
        self._tree = FileTree(root)

    def urls(self) -> Iterator[str]:
        return ((self._root / name).as_uri() for name in self._tree.names() if self._is_page(name))

    def get(self, url: str) -> StoredResponse | None:
        name = self._name_in(url)
        path = self._tree.path(name) if name else None
        if not name or not path:
            return None
        return _response((self._root / name).as_uri(), path, self._of_json)

    def __contains__(self, url: str) -> bool:
        name = self._name_in(url)
        return name is not None and self._tree.path(name) is not None

    def asset(self, url: str) -> bytes | None:
        path = path_in_uri(url)  # A link such as /site.css means the folder's own root.
        return self._tree.asset(self._name_in(url) or path.as_posix().lstrip("/")) if path else None

    def count_others(self) -> int:
        return sum(not self._is_page(name) for name in self._tree.names())

    def _is_page(self, name: str) -> bool:
        if self._of_json:
            return not name.endswith(_JSON_LINES) and is_json(self._tree.head(name))
        page, is_asset, _ = name.partition(_ASSETS)
        if is_asset and (self._tree.path(f"{page}.html") or self._tree.path(f"{page}.htm")):
            return False
        return self._tree.holds_page(name)

    def _name_in(self, url: str) -> str | None:
        path = path_in_uri(url)
        for root in (self._root, self._real_root):
            if path and path.is_relative_to(root):
                return path.relative_to(root).as_posix()
        return None


class Files(Archive):
    """The files that the user named, in the user's order."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self._uris = dict.fromkeys(absolute(path).as_uri() for path in paths)

    def urls(self) -> Iterator[str]:
        return iter(self._uris)

    def get(self, url: str) -> StoredResponse | None:
        path = self._path_in(url)
        return _response(path.as_uri(), path, takes_json=True) if path else None

    def __contains__(self, url: str) -> bool:
        return self._path_in(url) is not None

    def asset(self, url: str) -> bytes | None:
        folders = {path.parent for path in map(path_in_uri, self._uris) if path}
        return next(filter(None, (Folder(folder).asset(url) for folder in folders)), None)

    def _path_in(self, url: str) -> Path | None:
        path = path_in_uri(url)
        return path if path and path.is_absolute() and path.as_uri() in self._uris else None


def _response(uri: str, path: Path, takes_json: bool) -> StoredResponse:
    """A page without what a copier or an archive added, in case it was taken from a mirror."""
    saved = read_page_file(path)
    if takes_json and is_json(saved):
        return StoredResponse(uri, saved, content_type=JSON, charset="utf-8")
    head = saved[:HEAD_BYTES]
    body = without_toolbar(without_marks(saved) if mirrored_from(head) else saved)
    charset = added_charset(head) or saved_charset(body)
    return StoredResponse(uri, body, content_type="text/html", charset=charset)
