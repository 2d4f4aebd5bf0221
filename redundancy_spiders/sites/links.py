"""A page's links, as a browser would request them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import quote

from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.text import Element, text_of
from redundancy_spiders.sites.pagination import next_pages
from redundancy_spiders.sites.pagination.controls import batch_controls

_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")


class Link(NamedTuple):
    url: str
    text: str
    element: Element
    is_batch: bool = False
    """It is a "load more" control, which may give a fragment of a page."""


def links_of(page: Page, encoding: str) -> Iterator[Link]:
    for element in page.root.iter("a", "area", "frame", "iframe"):
        target = element.get("src" if element.tag in ("frame", "iframe") else "href")
        if target is not None and (url := page.absolute(target)):
            text = text_of(element) or element.get("title", "")
            yield Link(with_encoded_query(url.partition("#")[0], encoding), text, element)
    for element, url in batch_controls(page):
        yield Link(with_encoded_query(url, encoding), text_of(element), element, is_batch=True)


def next_links(page: Page, encoding: str, link_header: str, number: int = 1) -> list[str]:
    """The URLs that may be the next page of this one's list, the likeliest first."""
    return [with_encoded_query(url, encoding) for url in next_pages(page, link_header, number)]


def with_encoded_query(url: str, encoding: str) -> str:
    """The URL Standard has the query in the page's encoding, and the path in UTF-8."""
    if url.isascii() or encoding.startswith("utf"):
        return url
    address, mark, query = url.partition("?")
    query = _NOT_ASCII.sub(lambda run: quote(run[0], "", encoding, "xmlcharrefreplace"), query)
    return address + mark + query
