"""A site's styles, pictures and fonts: from its stored source, or fetched by the crawl's rules."""

from __future__ import annotations

import asyncio
import mimetypes
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.crawler import Crawler

from redundancy_spiders.crawling.configuration import override
from redundancy_spiders.crawling.downloading.auxiliary import PICTURE, download_anywhere
from redundancy_spiders.crawling.misses import Missed
from redundancy_spiders.crawling.reading import content_type
from redundancy_spiders.errors import UserError
from redundancy_spiders.scraper.fetchers.local import quieten
from redundancy_spiders.scraper.fetchers.reactor import Reactor
from redundancy_spiders.sites.sources import Archive, UrlList, locate
from redundancy_spiders.sites.urls import site_of
from redundancy_spiders.spiders.idle import IdleSpider, open_idle

_MOST_BYTES = 10 << 20


class Asset(NamedTuple):
    url: str
    """After any redirect."""
    body: bytes
    content_type: str | None


class Assets:
    """Use it in the reactor's thread. A stored source never causes a request."""

    def __init__(self, reactor: Reactor, location: str, arguments: Mapping[str, str]) -> None:
        self._reactor, self._location, self._arguments = reactor, location, arguments
        self._opening: asyncio.Future[Archive | IdleSpider] | None = None

    async def get(self, url: str) -> Asset | None:
        self._opening = self._opening or asyncio.ensure_future(self._open())
        with suppress(UserError, Missed, ValueError):
            if not isinstance(source := await self._opening, Archive):
                return await _download(source, url)
            if body := await asyncio.to_thread(source.asset, url):
                return Asset(url, body, mimetypes.guess_type(urlsplit(url).path)[0])
        return None

    async def _open(self) -> Archive | IdleSpider:
        source = await asyncio.to_thread(locate, self._location)
        if stored := source.files if isinstance(source, UrlList) else None:
            return stored
        if isinstance(source, Archive):
            return source
        crawler = Crawler(IdleSpider, self._reactor.process.settings)
        # Assets are often on other hosts. But a page may not lead us into the user's own network.
        own_hosts = list(set(filter(None, map(site_of, source.urls))))
        guard = {"REFUSE_PRIVATE_ADDRESSES": True, "PRIVATE_HOSTS": own_hosts}
        override(crawler.settings, guard | {"PLAYWRIGHT_ENABLED": False, "RETRY_TIMES": 0})
        quieten(crawler)
        arguments = {**self._arguments, "source": self._location}
        return await open_idle(self._reactor.process, crawler, **arguments)


async def _download(spider: IdleSpider, url: str) -> Asset | None:
    def is_harmless(url: str) -> bool:
        return not (spider.scope.is_on_site(url) and spider.scope.acts(url))

    request = Request(url, meta={PICTURE: True, "download_maxsize": _MOST_BYTES})
    response = await download_anywhere(spider.crawler, request, is_harmless)
    is_there = response.status == 200
    return Asset(response.url, response.body, content_type(response)) if is_there else None
