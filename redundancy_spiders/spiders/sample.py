"""The spider behind `scrapy train`. It fetches what a sampler asks for, and decides nothing."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Callable
from typing import TYPE_CHECKING, Any

from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.text import squeeze
from redundancy_spiders.sources import LiveSite
from redundancy_spiders.spiders.base import SourceSpider

if TYPE_CHECKING:
    from scrapy.http import Response

    from redundancy_spiders.training.cache import SampleCache
    from redundancy_spiders.training.sampler import Sampler

_MOST_SITEMAP_URLS = 20_000


class SampleSpider(SourceSpider):
    """It has no name of its own, since `scrapy crawl` could not run it."""

    def __init__(
        self,
        sampler: Sampler,
        cache: SampleCache,
        seed_urls: list[str],
        on_round: Callable[[], None],
        **arguments: Any,
    ) -> None:
        super().__init__(name="sample", **arguments)
        self.wrapper = None
        self._sampler = sampler
        self._cache = cache
        self._seed_urls = seed_urls
        self._on_round = on_round
        self._html: dict[str, str] = {}

    async def start(self) -> AsyncIterator[Any]:
        if not self._sampler.read:
            await self._find_entries()
        while (urls := self._sampler.wanted()) and self.crawler.crawling:
            await asyncio.gather(
                *(self._store(url) for url in urls if url not in self._cache.pages)
            )
            for url in urls:  # In the order asked, so that timing cannot change the sample.
                self._offer(url)
            self._on_round()
        return
        yield

    async def read(self, response: Response) -> Page | None:
        from w3lib.encoding import http_content_type_encoding

        from redundancy_spiders.pages.decoding import decode

        if page := await super().read(response):
            content_type = (response.headers.get("Content-Type") or b"").decode("latin-1")
            self._html[page.url] = decode(response.body, http_content_type_encoding(content_type))
        return page

    async def _find_entries(self) -> None:
        if isinstance(self.source, LiveSite):
            self._sampler.start_at(self.source.start_url)
            if self._cache.sitemap is None:
                self._cache.sitemap = await self._read_sitemaps()
            listed = self._cache.sitemap
            inside = self.in_source
        else:
            listed = list(self.entry_urls())
            inside = set(listed).__contains__
        self._sampler.add_examples(u for u in self._seed_urls if inside(u) and self.scope.wants(u))
        for url in filter(self.scope.wants, listed):
            self._sampler.hear_of(url)

    async def _read_sitemaps(self) -> list[str]:
        urls: list[str] = []
        async for url in self.sitemap_urls():
            urls.append(url)
            if len(urls) == _MOST_SITEMAP_URLS:
                break
        return sorted(urls)

    async def _store(self, url: str) -> None:
        page = await self.fetch(url)
        self._cache.pages[url] = page and (page.url, self._html[page.url])

    def _offer(self, url: str) -> None:
        from redundancy_spiders.training.sampler import Fetched

        if (stored := self._cache.pages[url]) is None:
            self._sampler.offer(url, None)
            return
        links = self._link_texts(Page.parse(*stored)) if isinstance(self.source, LiveSite) else {}
        self._sampler.offer(url, Fetched(*stored, links))

    def _link_texts(self, page: Page) -> dict[str, str]:
        texts = dict.fromkeys(self.links(page), "")
        for anchor in page.root.iter("a"):
            url = (page.absolute(anchor.get("href", "")) or "").partition("#")[0]
            if texts.get(url) == "":
                texts[url] = squeeze(anchor.xpath("string()")) or anchor.get("title", "")
        return texts
