"""The spider that applies a wrapper to every page of a source."""

from __future__ import annotations

import os
from collections.abc import AsyncIterator
from functools import cached_property
from typing import Any, Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response

from redundancy_spiders.crawling import configuration, mishaps
from redundancy_spiders.crawling.frontier import Frontier
from redundancy_spiders.crawling.job import kept
from redundancy_spiders.crawling.mishaps import Mishap, Missed
from redundancy_spiders.crawling.scope import Scope
from redundancy_spiders.errors import UserError
from redundancy_spiders.sources import LiveSite
from redundancy_spiders.spiders.base import SourceSpider
from redundancy_spiders.wrappers.files import load_wrapper

_FRUITFUL_PRIORITY = 10  # Above what redirects add and retries take away.


class SiteSpider(SourceSpider):
    """Goes to every page. The middleware and the pipeline make the items."""

    name = "site"

    def __init__(self, wrapper: str | os.PathLike[str] | None = None, **arguments: Any) -> None:
        if not wrapper:
            raise UserError("No wrapper is given. Add -a wrapper=FILE; `scrapy train` makes one.")
        self.wrapper = load_wrapper(wrapper)
        origin = self.wrapper.source
        remembered = {"source": origin.location, "allow": origin.allow, "deny": origin.deny}
        given: dict[str, Any] = remembered | arguments
        super().__init__(**given)
        if "allow" not in arguments and self._reads_other_files(origin.location):
            self.allow = ()  # It was written for the site's URLs, or for another folder's.
            self.scope = Scope(self.start_urls, self.allow, self.deny)

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        if crawler.settings["WRAPPER"] and not args:
            kwargs.setdefault("wrapper", crawler.settings["WRAPPER"])
        spider = super().from_crawler(crawler, *args, **kwargs)
        if crawler.settings["REDIS_URL"]:
            configuration.configure_sharing(crawler.settings)
        if isinstance(spider.source, LiveSite):
            crawler.signals.connect(spider._item_scraped, signals.item_scraped)
        crawler.signals.connect(spider._page_lost, mishaps.page_lost)
        return spider

    async def start(self) -> AsyncIterator[Any]:
        async for request in super().start():
            yield request
        async for url in self.sitemap_urls():
            yield self._follow(url, trail=[])
        if self.archive is not None and (others := self.archive.count_others()):
            self.crawler.stats.set_value("pages/stored_others", others)

    async def parse(self, response: Response) -> AsyncIterator[Request]:
        if not isinstance(self.source, LiveSite) or not (page := await self.read(response)):
            return
        if self._frontier.is_repeat(page):
            response.meta["dont_extract"] = True
            self.crawler.stats.inc_value("pages/repeated")
            return
        links = list(self.links(page))
        trail = self._frontier.visit(page.url, links, response.meta.get("trail", []))
        for url in links:
            yield self._follow(url, trail)

    def admit(self, request: Request) -> None:
        super().admit(request)
        if "trail" in request.meta and self._frontier.is_endless(request.url):
            raise Missed(Mishap.ENDLESS)

    def _reads_other_files(self, trained_on: str | None) -> bool:
        if self.archive is None or not self.allow or self.location == trained_on:
            return False
        return next(self.archive.urls(), "").startswith("file:")

    @cached_property
    def _frontier(self) -> Frontier:
        return kept(self, "frontier", Frontier(self.wrapper.source.url_shapes))

    def _follow(self, url: str, trail: list[bytes]) -> Request:
        priority = _FRUITFUL_PRIORITY if self._frontier.is_fruitful(url) else 0
        return self.request(url, priority=priority, meta={"trail": trail})

    def _item_scraped(self, response: Response) -> None:
        self._frontier.gave_item(response.url, response.meta.get("trail", []))

    def _page_lost(self, url: str) -> None:
        if not isinstance(self.source, LiveSite) or self._frontier.is_fruitful(url):
            self.crawler.stats.inc_value("pages/lost")
