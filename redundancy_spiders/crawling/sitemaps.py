"""The URLs in a site's sitemaps."""

from __future__ import annotations

import logging
import zlib
from collections import deque
from collections.abc import AsyncIterator
from urllib.parse import urljoin

from lxml import etree
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.gz import gunzip, gzip_magic_number
from scrapy.utils.sitemap import Sitemap, sitemap_urls_from_robots

logger = logging.getLogger(__name__)

_MOST_SITEMAPS = 50_000  # What one index may list. It ends a chain of indexes that does not.


async def sitemap_urls(crawler: Crawler, start_url: str) -> AsyncIterator[str]:
    """The pages in the sitemaps that robots.txt names, or else in /sitemap.xml."""
    robots = await _download(crawler, urljoin(start_url, "/robots.txt"))
    if robots is None:
        return
    named = _named_in(robots) or [urljoin(start_url, "/sitemap.xml")]
    waiting = deque(named)
    seen: set[str] = set()
    while waiting and len(seen) < _MOST_SITEMAPS:
        if (url := waiting.popleft()) in seen:
            continue
        seen.add(url)
        if response := await _download(crawler, url):
            kind, locations = _read(response, crawler.settings.getint("DOWNLOAD_MAXSIZE"))
            if kind == "sitemapindex":
                waiting.extend(locations)
            else:
                for location in locations:
                    yield location


async def _download(crawler: Crawler, url: str) -> Response | None:
    try:
        return await crawler.engine.download_async(Request(url, meta={"max_retry_times": 1}))
    except Exception as error:  # A sitemap is only a help: links still lead to the pages.
        logger.info("No sitemap from %s: %r", url, error)
        return None


def _named_in(robots: Response) -> list[str]:
    try:
        return list(sitemap_urls_from_robots(robots.body, robots.url))
    except ValueError:
        return []


def _read(response: Response, max_size: int) -> tuple[str, list[str]]:
    """A sitemap's kind and its locations, from XML or a plain list, either perhaps gzipped."""
    if response.status != 200:
        return "", []
    try:
        is_gzipped = gzip_magic_number(response)
        body = (gunzip(response.body, max_size=max_size) if is_gzipped else response.body).strip()
        if body.startswith(b"http"):
            return "text", body.decode().split()
        sitemap = Sitemap(body)
        return sitemap.type, [urljoin(response.url, entry["loc"]) for entry in sitemap]
    except (OSError, EOFError, ValueError, StopIteration, zlib.error, etree.LxmlError) as error:
        logger.info("The sitemap %s cannot be read: %r", response.url, error)
        return "", []
