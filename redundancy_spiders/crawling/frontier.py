"""Which links of a live site come first, and which series of them is endless."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from hashlib import blake2b
from urllib.parse import urlsplit

from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.text import text_of

BARREN_PAGES = 200
"""A URL shape is given up after this many of its pages in a row have led to nothing new."""

_SHAPES_IN_A_TRAIL = 5
_MOST_EQUAL_FOLDERS = 3  # More, as in /a/b/a/b/a/b/a, come of a relative link that never fails.
_TOKEN = re.compile(r"(?=[\w-]*\d)[A-Za-z\d]{16,}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}")


def url_shape(url: str) -> str:
    parts = urlsplit(url)
    return re.sub(r"\d+", "9", parts.path) + "?" + re.sub(r"=[^&]*", "", parts.query)


class Frontier:
    """Knows the fruitful URL shapes: those learned at training, and those that give items now.

    Every other shape must earn its place by linking to fruitful URLs that it had not linked to
    before, as the pages of a list do and those of a calendar don't.
    """

    def __init__(self, learned: Iterable[str]) -> None:
        self._fruitful = set(learned)
        self._barren: Counter[str] = Counter()
        self._leads: set[bytes] = set()
        self._texts: set[bytes] = set()

    def is_fruitful(self, url: str) -> bool:
        return url_shape(url) in self._fruitful

    def is_endless(self, url: str) -> bool:
        folders = Counter(
            part for part in urlsplit(url).path.split("/") if part.strip("0123456789")
        )
        if max(folders.values(), default=0) > _MOST_EQUAL_FOLDERS:
            return True
        shape = url_shape(url)
        return shape not in self._fruitful and self._barren[shape] >= BARREN_PAGES

    def is_repeat(self, page: Page) -> bool:
        """Whether the same text came from the same URL but for a token, such as a session's."""
        masked, tokens = _TOKEN.subn("", page.url)
        return bool(tokens) and not _add(self._texts, masked, text_of(page.root))

    def visit(self, url: str, links: Sequence[str], trail: Sequence[str]) -> list[str]:
        """Note a page, reached through the shapes in `trail`, and return its links' trail."""
        shape = url_shape(url)
        trail = [*(earlier for earlier in trail if earlier != shape), shape][-_SHAPES_IN_A_TRAIL:]
        self._barren[shape] += 1
        if sum(_add(self._leads, shape, link) for link in links if self.is_fruitful(link)):
            self._credit(trail)
        return trail

    def gave_item(self, url: str, trail: Sequence[str]) -> None:
        self._fruitful.add(url_shape(url))
        self._credit(trail)

    def _credit(self, trail: Sequence[str]) -> None:
        for shape in trail:
            del self._barren[shape]


def _add(seen: set[bytes], *texts: str) -> bool:
    """Remember these texts in a few bytes, and tell whether they are new."""
    digest = blake2b("\n".join(texts).encode(errors="replace"), digest_size=8).digest()
    is_new = digest not in seen
    seen.add(digest)
    return is_new
