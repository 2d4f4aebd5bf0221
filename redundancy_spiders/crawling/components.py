"""The base of the project's Scrapy components, and what they ask of a spider."""

from __future__ import annotations

from typing import Protocol, Self, cast

from scrapy import Request
from scrapy.crawler import Crawler

from redundancy_spiders.crawling.credentials import Credentials
from redundancy_spiders.sites.scope import CrawlScope
from redundancy_spiders.sites.sources import Archive


class FetchingSpider(Protocol):
    archive: Archive | None
    scope: CrawlScope
    credentials: Credentials

    def in_source(self, url: str) -> bool: ...

    def admit(self, request: Request) -> None: ...


def spider_of(crawler: Crawler) -> FetchingSpider:
    return cast(FetchingSpider, crawler.spider)


class Component:
    """A middleware, a pipeline, a handler or an extension that is made from its crawler alone."""

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)
