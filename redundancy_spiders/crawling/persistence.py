"""Scrapy's parts that write to JOBDIR. Its own only log a full disk, and lose requests."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self

from scrapy import Request, Spider
from scrapy.core.scheduler import Scheduler
from scrapy.crawler import Crawler
from scrapy.extensions.spiderstate import SpiderState

from redundancy_spiders.crawling.job import SPOILED, unwritable
from redundancy_spiders.crawling.outcome import abort


@contextmanager
def writing_job(crawler: Crawler) -> Iterator[None]:
    """An error in here stops the crawl, and the job will not be resumed."""
    try:
        yield
    except OSError as error:
        crawler.stats.set_value(SPOILED, True)
        abort(crawler, unwritable(crawler.settings["JOBDIR"], error))


class JobScheduler(Scheduler):
    crawler: Crawler

    def enqueue_request(self, request: Request) -> bool:
        if not self.crawler.stats.get_value(SPOILED):
            with writing_job(self.crawler):
                return super().enqueue_request(request)
        return False

    def next_request(self) -> Request | None:
        if not self.crawler.stats.get_value(SPOILED):
            with writing_job(self.crawler):
                return super().next_request()
        return None

    def close(self, reason: str) -> None:
        with writing_job(self.crawler):
            super().close(reason)


class JobState(SpiderState):
    _crawler: Crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        state = super().from_crawler(crawler)
        state._crawler = crawler
        return state

    def spider_closed(self, spider: Spider) -> None:
        with writing_job(self._crawler):
            super().spider_closed(spider)
