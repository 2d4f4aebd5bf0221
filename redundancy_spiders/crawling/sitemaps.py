"""The URLs in a site's sitemaps."""

from __future__ import annotations

import logging
import re
import zlib
from collections import deque
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urljoin

from lxml import etree
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.gz import gunzip, gzip_magic_number
from scrapy.utils.sitemap import sitemap_urls_from_robots
from w3lib.encoding import html_to_unicode

from redundancy_spiders.crawling import misses
from redundancy_spiders.crawling.components import spider_of
from redundancy_spiders.crawling.downloading.auxiliary import download_anywhere
from redundancy_spiders.crawling.downloading.robots import robots_text
from redundancy_spiders.crawling.misses import Missed
from redundancy_spiders.sites.urls import site_of

logger = logging.getLogger(__name__)

_MOST_SITEMAPS = 50_000  # What one index may list. It ends a chain of indexes that does not.
_MOST_EMPTY_SITEMAPS = 200  # In a row.


class Listed(NamedTuple):
    pages: list[str]
    sitemaps: list[str]


async def read_sitemaps(crawler: Crawler, start_url: str) -> AsyncIterator[tuple[str, Listed]]:
    """Each sitemap with what it lists: those that robots.txt names, or else /sitemap.xml."""
    try:
        robots = await robots_text(crawler, start_url)
    except Missed:
        return  # The first page meets the same fault and reports it.
    lines = re.sub(r"#.*", "", robots.decode("utf-8-sig", "replace")).encode()
    named = _absolute(start_url, list(sitemap_urls_from_robots(lines)))
    scope, usual = spider_of(crawler).scope, urljoin(start_url, "/sitemap.xml")
    sites = {site_of(url) for url in [start_url, *named]}
    waiting = deque(named or [usual])
    seen: set[str] = set()
    has_pages, empty = False, 0
    while waiting and len(seen) < _MOST_SITEMAPS and empty < _MOST_EMPTY_SITEMAPS:
        url = waiting.popleft()
        if url not in seen and site_of(url) in sites and not scope.denies(url):
            seen.add(url)
            listed = await _download(crawler, url, is_a_guess=url == usual and url not in named)
            waiting.extend(listed.sitemaps)
            has_pages |= bool(listed.pages)
            empty = 0 if listed.pages else empty + 1
            yield url, listed
        if not (waiting or has_pages or usual in seen or scope.denies(usual)):
            waiting.append(usual)


async def _download(crawler: Crawler, url: str, is_a_guess: bool) -> Listed:
    try:
        response = await download_anywhere(crawler, Request(url))
        if response.status != 200:
            raise misses.of_status(response.status)
    except Missed as missed:
        logger.info("No sitemap from %s: %s", url, missed)
        if missed.reason.loses_a_page and not is_a_guess and crawler.crawling:
            misses.count(crawler, url, missed, {"is_sitemap": True})
        return Listed([], [])
    try:
        return read_sitemap(response, crawler.settings.getint("DOWNLOAD_MAXSIZE"))
    except (OSError, EOFError, ValueError, zlib.error, etree.LxmlError) as error:
        logger.info("The sitemap %s cannot be read: %r", url, error)
        return Listed([], [])


def read_sitemap(response: Response, max_size: int) -> Listed:
    """A sitemap, an index, RSS, Atom or a plain list, any of them perhaps gzipped."""
    is_gzipped = gzip_magic_number(response)
    body = gunzip(response.body, max_size=max_size) if is_gzipped else response.body
    text = html_to_unicode(None, body)[1].strip()
    if text.startswith("http"):
        return Listed(text.split(), [])
    parser = etree.XMLParser(recover=True, resolve_entities=False, encoding="utf-8")
    root = etree.fromstring(text[text.index("<") :].encode(), parser)
    if root is None:
        return Listed([], [])
    pages = [each.text for each in root.iterfind("{*}url/{*}loc")]
    pages += [each.text for each in root.iterfind(".//{*}item/{*}link")]
    entries = root.iterfind("{*}entry/{*}link")
    pages += [each.get("href") for each in entries if each.get("rel", "alternate") == "alternate"]
    sitemaps = [each.text for each in root.iterfind("{*}sitemap/{*}loc")]
    return Listed(_absolute(response.url, pages), _absolute(response.url, sitemaps))


def _absolute(base: str, links: list[str | None]) -> list[str]:
    found = []
    for link in filter(None, links):
        with suppress(ValueError):  # A malformed entry costs only itself.
            found.append(urljoin(base, link.strip()))
    return found
