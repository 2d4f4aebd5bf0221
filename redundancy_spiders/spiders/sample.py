"""The spider behind `scrapy train`. It fetches what a sampler asks for, and decides nothing."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Callable
from typing import TYPE_CHECKING, Any

from scrapy.http import Response

from redundancy_spiders.crawling.reading import encoding_of, html_of, link_header
from redundancy_spiders.errors import UserError
from redundancy_spiders.pages.page import Page
from redundancy_spiders.sources import LiveSite
from redundancy_spiders.spiders.base import SourceSpider

if TYPE_CHECKING:
    from redundancy_spiders.sampling.cache import SampleCache
    from redundancy_spiders.sampling.sampler import Sampler

_MOST_SITEMAP_URLS = 20_000


class SampleSpider(SourceSpider):
    """The class has no name, so that `scrapy list` and `scrapy crawl` do not offer it."""

    def __init__(
        self,
        sampler: Sampler,
        cache: SampleCache,
        seed_urls: list[str],
        on_round: Callable[[], None],
        **arguments: Any,
    ) -> None:
        self.name = "sample"
        super().__init__(**arguments)
        self.error: BaseException | None = None
        """What cut the sample short. Scrapy would only log it, and training would go on."""
        self._sampler = sampler
        self._cache = cache
        self._seed_urls = seed_urls
        self._on_round = on_round
        self._has_sitemaps_to_tell = isinstance(self.source, LiveSite)
        self._texts: dict[str, tuple[str, str, str]] = {}

    async def start(self) -> AsyncIterator[Any]:
        self.error = asyncio.CancelledError()  # Unless the sample gets to its end.
        try:
            await self._sample()
        except Exception as error:
            self.error = error
        return
        yield

    async def read(self, response: Response) -> Page | None:
        if page := await super().read(response):
            self._texts[page.url] = html_of(response), encoding_of(response), link_header(response)
        return page

    async def _sample(self) -> None:
        if not self._sampler.read:
            self._sampler.cached = self._cache.earlier_urls
            self._find_entries()
        while urls := await self._wanted():
            await asyncio.gather(*(self._store(url) for url in urls if url not in self._cache))
            if failure := self.crawler.stats.get_value("failure"):
                raise UserError(failure)
            if not self.crawler.crawling:
                return
            for url in urls:  # In the order asked, so that timing cannot change the sample.
                self._offer(url)
            self._on_round()
        self.error = None

    async def _wanted(self) -> list[str]:
        if self._has_sitemaps_to_tell and self._sampler.needs_sitemaps():
            self._has_sitemaps_to_tell = False
            if self._cache.sitemap is None:
                self._cache.sitemap = await self._read_sitemaps()
            for url in filter(self.scope.wants, self._cache.sitemap):
                self._sampler.add_link(url)
        return self._sampler.wanted()

    def _offer(self, url: str) -> None:
        fetched = self._cache[url]
        page = self._sampler.offer(url, fetched)
        if page and fetched and isinstance(self.source, LiveSite):
            for link in self.links(page, fetched.encoding):
                self._sampler.add_link(link.url, link.text)
            if after := self.next_page(page, fetched.encoding, fetched.link_header):
                self._sampler.add_next_page(page, after)

    def _find_entries(self) -> None:
        if isinstance(self.source, LiveSite):
            self._sampler.start_at(self.start_urls[0])
            listed = []
            inside = set(filter(self.in_source, self._seed_urls))
        else:
            listed = list(self.entry_urls())
            inside = set(listed)
        examples = (url for url in self._seed_urls if url in inside)
        self._sampler.add_examples(filter(self.scope.wants, examples))
        for url in filter(self.scope.wants, listed):
            self._sampler.add_link(url)

    async def _read_sitemaps(self) -> list[str]:
        urls: list[str] = []
        async for url, _ in self.sitemap_urls():
            urls.append(url)
            if len(urls) == _MOST_SITEMAP_URLS:
                break
        return sorted(urls)

    async def _store(self, url: str) -> None:
        from redundancy_spiders.sampling.sampler import Fetched  # A crawl does not load training.

        if page := await self.fetch(url):
            fetched = Fetched(page.url, *self._texts[page.url])
            self._cache.put(url, fetched)
        else:
            self._cache.put_nothing(url)
