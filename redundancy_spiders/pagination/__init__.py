"""The further pages of a list, in HTML or in JSON. Nothing is requested here."""

from __future__ import annotations

import re
from collections.abc import Iterator

from redundancy_spiders.pages import data
from redundancy_spiders.pages.page import JSON, Page
from redundancy_spiders.pagination import api, controls

__all__ = ["next_pages"]

_HEADER_LINK = re.compile(r"<([^<>]*)>([^<]*)")
_RELATIONS = re.compile(r';\s*rel\s*=\s*(?:"([^"]*)"|([^\s;,]*))', re.IGNORECASE)


def next_pages(page: Page, link_header: str = "") -> list[str]:
    """The URLs that may be the next page of the list on this one, the likeliest first.

    To walk a list, request the first that is in bounds, and stop at a page that has no new record:
    an API that only counts its pages does not say which is the last.

    >>> next_pages(Page.parse("http://shop.test/tea", '<a href="?page=2">Weiter</a>'))
    ['http://shop.test/tea?page=2']
    >>> next_pages(Page.parse("http://shop.test/api?offset=0", '[{"id": 1}, {"id": 2}]'))
    ['http://shop.test/api?offset=2']
    """
    relations = dict(_header_links(link_header))
    links = [relations["next"]] if "next" in relations else []
    if not page.is_json:
        links += controls.next_urls(page)
    elif relations.keys().isdisjoint({"next", "prev", "first"}):  # Else the header tells it all.
        for document in data.read(page.root, JSON):
            links += api.next_urls(page.url, document)
    urls = (controls.target(page, link) for link in links)
    return [url for url in dict.fromkeys(urls) if url and url != page.url]


def _header_links(header: str) -> Iterator[tuple[str, str]]:
    """Each relation in a `Link` header (RFC 8288), with its URL."""
    for url, parameters in _HEADER_LINK.findall(header):
        if found := _RELATIONS.search(parameters):
            for relation in (found[1] or found[2] or "").lower().split():
                yield relation, url
