"""Pages that a program already holds."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from typing import Self

from redundancy_spiders.pages.data.parsing import opens_json
from redundancy_spiders.pages.page import JSON
from redundancy_spiders.sites.sources.archive import Archive, StoredResponse


class InMemory(Archive):
    def __init__(self, pages: Mapping[str, str]) -> None:
        self._pages = pages

    @classmethod
    def of_unnamed(cls, pages: Iterable[str]) -> Self:
        """A page is named after its content, so that their order makes no difference."""
        digests = ((hashlib.sha256(_bytes(html)).digest(), html) for html in pages)
        return cls({f"file:///{int.from_bytes(digest[:8])}": html for digest, html in digests})

    def urls(self) -> Iterator[str]:
        return iter(sorted(self._pages))

    def get(self, url: str) -> StoredResponse | None:
        if url not in self._pages:
            return None
        # The byte order mark outranks whichever encoding the page's own meta tag still names.
        text = self._pages[url]
        content_type = JSON if opens_json(text) else "text/html"
        return StoredResponse(url, _bytes("\ufeff" + text), content_type=content_type)

    def __contains__(self, url: str) -> bool:
        return url in self._pages


def _bytes(html: str) -> bytes:
    return html.encode(errors="replace")
