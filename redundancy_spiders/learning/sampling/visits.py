"""What a spider or a stored source tells a sampler of a URL. A crawl loads only this module."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from redundancy_spiders.errors import UserError
from redundancy_spiders.pages.decoding import decode
from redundancy_spiders.pages.page import Page
from redundancy_spiders.sites.sources import Archive

_MOST_REDIRECTS = 5


class Fetched(NamedTuple):
    url: str
    """Where the page is, after any redirect."""
    html: str
    encoding: str = "utf-8"
    """What it was sent in, which the queries of its links are written in too."""
    link_header: str = ""

    def parsed(self) -> Page:
        return Page.parse(self.url, self.html)


class Visited(NamedTuple):
    """What a URL gave, and where its page leads."""

    fetched: Fetched | None
    links: Sequence[tuple[str, str]] = ()
    """Each URL with the text of its link."""
    next_page: str | None = None


def read_stored(archive: Archive, url: str) -> Fetched | None:
    """The page that a URL leads to, or None for an error or a file that is no readable page."""
    for _ in range(_MOST_REDIRECTS):
        try:
            response = archive.get(url)
        except UserError:
            return None
        if response is None:
            return None
        if response.location is None:
            if not response.is_page:
                return None
            return Fetched(response.url, decode(response.body, response.charset))
        url = response.location
    return None
