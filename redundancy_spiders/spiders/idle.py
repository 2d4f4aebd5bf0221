"""The spider that requests nothing of itself, so that its caller can download through it."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator
from concurrent.futures import Future
from typing import Any, Self

from scrapy.crawler import AsyncCrawlerProcess, Crawler

from redundancy_spiders.crawling.configuration import add_component, override
from redundancy_spiders.crawling.outcome import Outcome
from redundancy_spiders.errors import UserError
from redundancy_spiders.spiders.base import SourceSpider

_ONLY_FOR_A_CRAWL: dict[str, Any] = {
    **dict.fromkeys(("JOBDIR", "STORE", "REDIS_URL", "WRAPPER")),
    **dict.fromkeys(("CLOSESPIDER_ITEMCOUNT", "CLOSESPIDER_PAGECOUNT", "CLOSESPIDER_TIMEOUT"), 0),
    "FEEDS": {},
}


class IdleSpider(SourceSpider):
    """The class has no name, so that `scrapy list` and `scrapy crawl` do not offer it."""

    def __init__(self, opened: Future[Any] | asyncio.Future[Any], **arguments: Any) -> None:
        self.name = "sample"
        super().__init__(**arguments)
        self._opened = opened

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        override(crawler.settings, _ONLY_FOR_A_CRAWL)
        # It gives no item, which the verdict on a crawl would call a failure.
        add_component(crawler.settings, "EXTENSIONS", f"{Outcome.__module__}.Outcome", None)
        return super().from_crawler(crawler, *args, **kwargs)

    async def start(self) -> AsyncIterator[Any]:
        self._opened.set_result(self)
        await asyncio.Event().wait()  # It stays open until its crawler is stopped.
        return
        yield


async def open_idle(process: AsyncCrawlerProcess, crawler: Crawler, **arguments: Any) -> IdleSpider:
    """It stays open until the process stops."""
    opened: asyncio.Future[IdleSpider] = asyncio.Future()
    running = process.crawl(crawler, opened=opened, **arguments)
    either: list[asyncio.Future[Any]] = [opened, running]
    await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
    if not opened.done():
        raise running.exception() or UserError("Scrapy closed the spider before it began.")
    return opened.result()
