"""Scrapy's parts that write to JOBDIR. Its own only log a full disk, and lose requests."""

from __future__ import annotations

import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any, Self

from scrapy import Request, Spider
from scrapy.core.scheduler import Scheduler
from scrapy.crawler import Crawler
from scrapy.extensions.spiderstate import SpiderState

from redundancy_spiders.crawling.job import SPOILED, unwritable
from redundancy_spiders.crawling.outcome import abort
from redundancy_spiders.wrappers.model import Field, Wrapper
from redundancy_spiders.wrappers.records import Records

_WRAPPER = "site domain method attributes missing records pages source baseline"
_RELEASED_FIELDS = {
    Field: (
        "rules type is_list notation implied confidence evidence",
        "rules type is_list notation confidence evidence implied records fields",
    ),
    Records: ("xpath link rows", "xpath link rows data path grid shared_links"),
    Wrapper: (_WRAPPER, f"{_WRAPPER} follow examples corrections"),
}
"""The first two releases pickled a wrapper's parts by position, in these orders."""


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

    def spider_opened(self, spider: Any) -> None:
        state = Path(self.statefn)
        spider.state = _StateReader(BytesIO(state.read_bytes())).load() if state.exists() else {}

    def spider_closed(self, spider: Spider) -> None:
        with writing_job(self._crawler):
            super().spider_closed(spider)


class _StateReader(pickle.Unpickler):
    """Also reads the wrapper in a search that an earlier release paused."""

    def find_class(self, module: str, name: str) -> Any:
        found = super().find_class(module, name)
        if found not in _RELEASED_FIELDS:
            return found
        layouts = {len(names): names for names in map(str.split, _RELEASED_FIELDS[found])}
        return lambda *values, **named: found(
            **(named or dict(zip(layouts[len(values)], values, strict=True)))
        )
