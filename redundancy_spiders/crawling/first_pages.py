"""The first few pages of a list, for a sample. No wrapper can tell their records yet."""

from __future__ import annotations

from collections.abc import Awaitable, Callable
from typing import Any

from redundancy_spiders.crawling.lists import Lists
from redundancy_spiders.crawling.misses import Missed, MissReason
from redundancy_spiders.crawling.reading import UNCOUNTED, SentPage
from redundancy_spiders.learning.sampling.visits import Fetched
from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.text import text_of
from redundancy_spiders.sites import urls
from redundancy_spiders.sites.pagination import envelope_of
from redundancy_spiders.sites.pagination.turns import Certainty, Turn
from redundancy_spiders.sites.pagination.walk import Walk

_PAGES = 4


class FirstPages:
    """Gives the sampler the address of each next page, and only of one that is worth learning from.

    A link in HTML is taken at its word. A guess, a form and an API's next page, which may be empty,
    are fetched and checked first. What is posted gets an address of its own, by a fragment.
    """

    def __init__(
        self,
        lists: Lists,
        start: Turn,
        get: Callable[[str, dict[str, Any]], Awaitable[Fetched | None]],
        meta_for: dict[str, dict[str, Any]],
    ) -> None:
        """`get` takes an address and a request's options. `meta_for` is for links not fetched."""
        self._lists, self._get, self._meta_for = lists, get, meta_for
        self._walks: dict[str, Walk] = {start.url: Walk(start)}
        self._seen: set[bytes] = set()

    async def after(self, url: str, page: Page, fetched: Fetched) -> str | None:
        """The address of the page after the one that `url` gave."""
        before = self._walks.pop(url, None)
        self._seen.add(_content(page))
        walk = self._lists.after(before or Walk(Turn(url)), _answer(page, fetched), None, 1)
        while not walk.is_over:
            turn, options = walk.turn, self._lists.options(walk, page)
            options["meta"][UNCOUNTED] = turn.certainty is Certainty.GUESSED
            if turn.body is None and not page.is_json:
                self._meta_for[turn.url] = options["meta"]
                return turn.url
            if before is None or walk.pages >= _PAGES:
                break
            address = f"{turn.url}#{urls.digest(repr(turn.body)).hex()}" if turn.body else turn.url
            if not (got := await self._get(address, options)):
                walk = self._lists.past(walk, Missed(MissReason.NOT_FOUND))
                continue
            following = got.parsed()
            is_new = _content(following) not in self._seen
            further = self._lists.after(walk, _answer(following, got), None, is_new)
            if further.pages > walk.pages:
                self._walks[address] = walk
                return address
            walk = further
        return None


def _answer(page: Page, fetched: Fetched) -> SentPage:
    return SentPage(page, fetched.html, fetched.encoding, {"link": fetched.link_header})


def _content(page: Page) -> bytes:
    return urls.digest(repr(envelope_of(page).records) if page.is_json else text_of(page.root))
