"""The further pages of a list, in HTML or in JSON. Nothing is requested here."""

from __future__ import annotations

from collections.abc import Sequence

from redundancy_spiders.pages import data
from redundancy_spiders.pages.page import JSON, Page
from redundancy_spiders.pages.text import Element
from redundancy_spiders.sites.pagination import api, controls
from redundancy_spiders.sites.pagination.envelope import Envelope
from redundancy_spiders.sites.pagination.headers import relations
from redundancy_spiders.sites.pagination.totals import stated_on
from redundancy_spiders.sites.pagination.turns import Turn

__all__ = ["envelope_of", "next_pages", "stated_total"]


def next_pages(page: Page, link_header: str = "", number: int = 1) -> list[str]:
    """The URLs that may be the next page of the list on an HTML page, the likeliest first.

    `number` is this page's place in the list, for a page that does not show it.

    >>> next_pages(Page.parse("http://shop.test/tea", '<a href="?page=2">Weiter</a>'))
    ['http://shop.test/tea?page=2']
    """
    links = [relations(link_header).get("next", ""), *controls.next_urls(page, number)]
    urls = (controls.target(page, link) for link in links)
    return [url for url in dict.fromkeys(urls) if url and url != page.url]


def stated_total(page: Page, records: Sequence[Element]) -> int | None:
    if page.is_json:
        return api.read(Turn(page.url), envelope_of(page, len(records)), {})[0].total
    return stated_on(page, records).total


def envelope_of(page: Page, size: int | None = None) -> Envelope:
    return Envelope(next(iter(data.read(page.root, JSON)), None), size)
