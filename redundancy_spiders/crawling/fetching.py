"""What the components in this package ask of a spider."""

from __future__ import annotations

from typing import TYPE_CHECKING, Protocol, cast

if TYPE_CHECKING:
    from scrapy import Request
    from scrapy.crawler import Crawler

    from redundancy_spiders.crawling.credentials import Credentials
    from redundancy_spiders.crawling.scope import Scope
    from redundancy_spiders.sources import Archive


class FetchingSpider(Protocol):
    archive: Archive | None
    scope: Scope
    credentials: Credentials

    def in_source(self, url: str) -> bool: ...

    def admit(self, request: Request) -> None: ...


def spider_of(crawler: Crawler) -> FetchingSpider:
    return cast(FetchingSpider, crawler.spider)
