"""The further pages of a list, in HTML or in JSON. Nothing is requested here."""

from __future__ import annotations

from redundancy_spiders.pages import data
from redundancy_spiders.pages.page import JSON, Page
from redundancy_spiders.pagination import controls
from redundancy_spiders.pagination.envelope import Envelope
from redundancy_spiders.pagination.headers import relations

__all__ = ["envelope_of", "next_pages"]


def next_pages(page: Page, link_header: str = "", number: int = 1) -> list[str]:
    """The URLs that may be the next page of the list on an HTML page, the likeliest first.

    `number` is this page's place in the list, for a page that does not show it.

    >>> next_pages(Page.parse("http://shop.test/tea", '<a href="?page=2">Weiter</a>'))
    ['http://shop.test/tea?page=2']
    """
    links = [relations(link_header).get("next", ""), *controls.next_urls(page, number)]
    urls = (controls.target(page, link) for link in links)
    return [url for url in dict.fromkeys(urls) if url and url != page.url]


def envelope_of(page: Page, size: int | None = None) -> Envelope:
    return Envelope(next(iter(data.read(page.root, JSON)), None), size)
