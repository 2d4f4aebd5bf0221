"""The spider behind a sample. It fetches what it is asked for, and decides nothing."""

from __future__ import annotations

import asyncio
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from redundancy_spiders.crawling.browser.pressing import api_behind
from redundancy_spiders.crawling.downloading.copied_requests import first_turn
from redundancy_spiders.crawling.first_pages import FirstPages
from redundancy_spiders.crawling.lists import Lists
from redundancy_spiders.errors import UserError
from redundancy_spiders.learning.sampling.visits import Fetched, Visited
from redundancy_spiders.sites.pagination import envelope_of
from redundancy_spiders.sites.sources import LiveSite
from redundancy_spiders.spiders.idle import IdleSpider
from redundancy_spiders.wrappers.records import Records

if TYPE_CHECKING:
    from redundancy_spiders.learning.sampling.cache import SampleCache

_MOST_SITEMAP_URLS = 20_000


class SampleSpider(IdleSpider):
    """The class has no name, so that `scrapy list` and `scrapy crawl` do not offer it."""

    def __init__(self, cache: SampleCache, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.cache = cache

    @cached_property
    def _first_pages(self) -> FirstPages:
        start = first_turn(self.source, self.start_urls[0])
        return FirstPages(Lists(self.crawler), start, self._get, self._meta_for)

    async def visit(self, urls: Sequence[str]) -> list[Visited]:
        if self.crawler.crawling:
            await asyncio.gather(*(self._store(url) for url in urls if url not in self.cache))
        if failure := self.crawler.stats.get_value("failure"):
            raise UserError(failure)
        if not self.crawler.crawling:
            raise UserError("Scrapy ended the sample early. Add -L INFO to see why.")
        return [await self._visited(url) for url in urls]

    async def sitemap(self) -> list[str]:
        if self.cache.sitemap is None:
            self.cache.sitemap = await self._read_sitemaps()
        return list(filter(self.scope.wants, self.cache.sitemap))

    async def api(self, records: Records | None) -> str | None:
        if records or self.crawler.stats.get_value("pages/empty_shell"):
            return await api_behind(self.crawler, self.start_urls[0], records)
        return None

    async def _visited(self, url: str) -> Visited:
        fetched = self.cache[url]
        if not fetched or not isinstance(self.source, LiveSite):
            return Visited(fetched)
        page = fetched.parsed()
        links = [(link.url, link.text) for link in self.links(page, fetched.encoding)]
        after = await self._first_pages.after(url, page, fetched)
        if after and page.is_json and not envelope_of(page).size:  # A list may start empty.
            return await self._visited(after)
        return Visited(fetched, links, after)

    async def _read_sitemaps(self) -> list[str]:
        urls: list[str] = []
        async for url, _ in self.sitemap_urls():
            urls.append(url)
            if len(urls) == _MOST_SITEMAP_URLS:
                break
        return sorted(urls)

    async def _get(self, address: str, options: dict[str, Any]) -> Fetched | None:
        if address not in self.cache:
            await self._store(address, **options)
        return self.cache[address]

    async def _store(self, url: str, **options: Any) -> None:
        if sent := await self.fetch(url, **options):
            address = url if options.get("body") else sent.page.url
            link = sent.headers.get("link", "")
            self.cache.put(url, Fetched(address, sent.html, sent.encoding, link))
        else:
            self.cache.put_nothing(url)
