"""Knowing a page again under another URL, and which query parameters make no difference."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence

from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.sessions import TOKEN, without_session
from redundancy_spiders.pages.text import text_of
from redundancy_spiders.sites import urls
from redundancy_spiders.sites.pagination.numbers import is_page_number
from redundancy_spiders.sites.urls import shape_of
from redundancy_spiders.wrappers.recognition import canonical_url

PROOFS = 10
"""A parameter is idle once this many different pages were the same with and without it."""

Claim = Callable[[bytes, bytes], bytes]
"""Gives a key to an owner unless it has one, and returns the owner that it then has."""


class Repeats:
    """Pages that say they are one, and hold the same records, count once."""

    def __init__(self) -> None:
        self._owners: dict[bytes, bytes] = {}
        self._records: set[bytes] = set()

    def is_repeat(self, page: Page, content: bytes, claim: Claim | None = None) -> bool:
        """Whether another URL gave the same content under one of this page's names.

        The names are its URL, its canonical URL, and its URL without the query if that was read.
        If the whole text is the same too, so is its URL without the query or a token.
        """
        claim = claim or self._owners.setdefault
        names = {page.url, without_session(canonical_url(page) or "") or page.url}
        keys = [urls.digest(name) + content for name in sorted(names)]
        address = urls.address_of(page.url)
        if address != page.url and urls.digest(address) + content in self._owners:
            keys.append(urls.digest(address) + content)
        if (bare := TOKEN.sub("", address)) != page.url:
            keys.append(urls.digest(bare, text_of(page.root)) + content)
        owner = urls.digest(page.url)
        return any(claim(key, owner) != owner for key in keys)

    def are_new(self, records: Sequence[bytes]) -> bool:
        """Whether any of these records is met for the first time."""
        known = len(self._records)
        self._records.update(records)
        return len(self._records) > known


class IdleParameters:
    """Learns the parameters that never change a page, such as those that track a visitor.

    A parameter is judged for each shape of address, and one difference clears it for good.
    """

    def __init__(self) -> None:
        self._contents: dict[bytes, bytes] = {}
        self._proofs: defaultdict[tuple[str, str], set[bytes]] = defaultdict(set)
        self._cleared: set[tuple[str, str]] = set()
        self._idle: defaultdict[str, set[str]] = defaultdict(set)

    def visit(self, url: str, content: bytes) -> None:
        kind = _kind(url)
        for key in urls.keys_of(url) - urls.keys_of(url, is_page_number):
            without = urls.without_keys(url, {key})
            sibling = urls.digest(without, key)  # The first page that differed in this key alone.
            other = self._contents.get(urls.digest(without)) or self._contents.get(sibling)
            self._contents.setdefault(sibling, content)
            if other is not None:
                self._judge(kind, key, content, is_same=other == content)
        self._contents.setdefault(urls.digest(self.plain(url)), content)

    def plain(self, url: str) -> str:
        """The URL without its idle parameters."""
        return urls.without_keys(url, self._idle.get(_kind(url), ())) if "?" in url else url

    def is_known(self, url: str) -> bool:
        """Whether a page was read that differs from this one only in idle parameters."""
        if "?" not in url or not (idle := self._idle.get(_kind(url), set()) & urls.keys_of(url)):
            return False
        plain = self.plain(url)
        names = [urls.digest(plain), *(urls.digest(plain, key) for key in idle)]
        return any(name in self._contents for name in names)

    def _judge(self, kind: str, key: str, content: bytes, is_same: bool) -> None:
        if not is_same:
            self._cleared.add((kind, key))
            self._idle[kind].discard(key)
        elif (kind, key) not in self._cleared and key not in self._idle[kind]:
            self._proofs[kind, key].add(content)  # Ten "not found" pages are one proof.
            if len(self._proofs[kind, key]) >= PROOFS:
                self._idle[kind].add(key)


def _kind(url: str) -> str:
    return shape_of(f"{urls.address_of(url)}?")
