"""From a response to a parsed page."""

from __future__ import annotations

from weakref import WeakKeyDictionary

from scrapy.crawler import Crawler
from scrapy.http import Response
from w3lib.encoding import http_content_type_encoding

from redundancy_spiders.pages.decoding import decode, is_page
from redundancy_spiders.pages.page import Page

_pages: WeakKeyDictionary[Response, Page | None] = WeakKeyDictionary()


async def read_page(response: Response, crawler: Crawler) -> Page | None:
    """A response's page, or None if it is an error or no page. Parsed and counted only once."""
    if response not in _pages:
        content_type = (response.headers.get("Content-Type") or b"").decode("latin-1") or None
        page = None
        if response.status < 300 and is_page(response.body, content_type):
            html = decode(response.body, http_content_type_encoding(content_type))
            page = Page.parse(response.url, html)
            crawler.stats.inc_value("pages/read")
        _pages[response] = page
    return _pages[response]
