"""The spider that knows how to fetch from any source."""

from __future__ import annotations

from collections.abc import AsyncIterator, Iterator, Sequence
from typing import Any, Self

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.http import Response
from twisted.python.failure import Failure

from redundancy_spiders.crawling.reading import read_page
from redundancy_spiders.crawling.scope import Scope
from redundancy_spiders.errors import UserError
from redundancy_spiders.pages.page import Page
from redundancy_spiders.sources import Archive, LiveSite, UrlList, locate


class SourceSpider(Spider):
    def __init__(
        self,
        source: str | None = None,
        allow: str | Sequence[str] = (),
        deny: str | Sequence[str] = (),
        cookies: str | None = None,
        headers: str | None = None,
        **others: Any,
    ) -> None:
        super().__init__(**others)
        if not source:
            raise UserError("No source is given. Add -a source=URL, or a folder or file.")
        self.location = source
        self.source = locate(source)
        self.archive: Archive | None = None
        if isinstance(self.source, LiveSite):
            self.start_urls = [self.source.start_url]
        elif isinstance(self.source, UrlList):
            self.start_urls, self.archive = list(self.source.urls), self.source.files
        else:
            self.archive = self.source
        self.allow = (allow,) if isinstance(allow, str) else tuple(allow)
        self.deny = (deny,) if isinstance(deny, str) else tuple(deny)
        self.scope = Scope(self.start_urls, self.allow, self.deny)

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        if not spider.start_urls:
            handlers = dict.fromkeys(
                ("http", "https", "file"), "redundancy_spiders.crawling.replay.ReplayHandler"
            )
            replay = {
                "DOWNLOAD_HANDLERS": handlers,
                "DOWNLOAD_DELAY": 0,
                "AUTOTHROTTLE_ENABLED": False,
                "ROBOTSTXT_OBEY": False,
                "COOKIES_ENABLED": False,
                "METAREFRESH_ENABLED": False,
                "RETRY_ENABLED": False,
                "CONCURRENT_ITEMS": 1,
            }
            crawler.settings.setdict(replay, "cmdline")
        return spider

    async def start(self) -> AsyncIterator[Any]:
        for url in self.entry_urls():
            yield self.request(url)

    def entry_urls(self) -> Iterator[str]:
        if isinstance(self.source, LiveSite):
            yield self.source.start_url
            return
        yield from filter(self.scope.wants, self.start_urls)
        if self.archive is not None:
            yield from filter(self.scope.wants, self.archive.urls())

    async def sitemap_urls(self) -> AsyncIterator[str]:
        for url in ():
            yield url

    def request(self, url: str, **options: Any) -> Request:
        return Request(url, errback=self.download_failed, **options)

    def in_source(self, url: str) -> bool:
        return self.scope.is_on_site(url) or (self.archive is not None and url in self.archive)

    def links(self, page: Page) -> list[str]:
        hrefs = (page.absolute(a.get("href", "")) for a in page.root.iter("a"))
        urls = dict.fromkeys(url.partition("#")[0] for url in hrefs if url)
        return [url for url in urls if self.in_source(url) and self.scope.wants(url)]

    async def read(self, response: Response) -> Page | None:
        return await read_page(response, self.crawler)

    async def fetch(self, url: str) -> Page | None:
        try:
            response = await self.crawler.engine.download_async(self.request(url))
        except Exception:
            return None
        return await self.read(response)

    def download_failed(self, failure: Failure) -> None:
        self.crawler.stats.inc_value("pages/failed")

    def obstacle(self) -> str | None:
        return None
