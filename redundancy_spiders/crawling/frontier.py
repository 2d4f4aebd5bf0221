"""Which links of a live site come first, and which series of them is endless."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from hashlib import blake2b

from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.text import text_of
from redundancy_spiders.wrappers.recognition import url_shape

BARREN_PAGES = 200
"""A series is given up after this many of its pages in a row have led to nothing new."""

_PATIENCE_WITH_FRUITFUL_SHAPES = 10
_SERIES_IN_A_TRAIL = 5
_MOST_EQUAL_FOLDERS = 3  # More, as in /a/b/a/b/a/b/a, come of a relative link that never fails.
_TOKEN = re.compile(r"(?=[A-Za-z]*\d)[A-Za-z\d]{16,}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}")
_VARYING = re.compile(rf"=[^&]*|{_TOKEN.pattern}|\d+")


class Frontier:
    """Knows the fruitful URL shapes: those learned at training, and those that give items now.

    A series is the URLs that differ only in numbers, tokens and query values. One that gives no
    item must keep linking to new fruitful URLs, as the pages of a list do and a calendar's don't.
    A trail is the last few series on the way to a page; they share the credit for it.
    """

    def __init__(self, learned: Iterable[str]) -> None:
        self._fruitful_shapes = set(learned)
        self._proven_series: set[bytes] = set()
        self._barren: Counter[bytes] = Counter()
        self._leads: set[bytes] = set()
        self._texts: set[bytes] = set()

    def is_fruitful(self, url: str) -> bool:
        return url_shape(url) in self._fruitful_shapes

    def is_endless(self, url: str) -> bool:
        folders = Counter(part for part in url.split("?")[0].split("/") if part.strip("0123456789"))
        if max(folders.values()) > _MOST_EQUAL_FOLDERS:
            return True
        series = _series(url)
        limit = BARREN_PAGES * (_PATIENCE_WITH_FRUITFUL_SHAPES if self.is_fruitful(url) else 1)
        return series not in self._proven_series and self._barren[series] >= limit

    def is_repeat(self, page: Page) -> bool:
        """Whether the same text came from the same URL but for a token, such as a session's."""
        masked, tokens = _TOKEN.subn("", page.url)
        return bool(tokens) and not _add(self._texts, masked, text_of(page.root))

    def visit(self, url: str, links: Sequence[str], trail: Sequence[bytes]) -> list[bytes]:
        """Note a page and its links, and return their trail."""
        series, shape = _series(url), url_shape(url)
        trail = [*(earlier for earlier in trail if earlier != series), series][-_SERIES_IN_A_TRAIL:]
        self._barren[series] += 1
        leads = (link for link in links if self.is_fruitful(link) and _series(link) != series)
        if sum(_add(self._leads, shape, lead) for lead in leads):
            self._credit(trail)
        return trail

    def gave_item(self, url: str, trail: Sequence[bytes]) -> None:
        self._fruitful_shapes.add(url_shape(url))
        self._proven_series.add(_series(url))
        self._credit(trail)

    def _credit(self, trail: Sequence[bytes]) -> None:
        for series in trail:
            del self._barren[series]


def _series(url: str) -> bytes:
    return _digest(_VARYING.sub("*", url))


def _add(seen: set[bytes], *texts: str) -> bool:
    """Remember these texts, and tell whether they are new."""
    digest = _digest("\n".join(texts))
    is_new = digest not in seen
    seen.add(digest)
    return is_new


def _digest(text: str) -> bytes:
    return blake2b(text.encode(errors="replace"), digest_size=8).digest()
