"""The spider middleware that makes an item for each record of a response."""

from __future__ import annotations

import os
from collections.abc import AsyncIterator
from typing import Any, Self

from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Response

from redundancy_spiders.crawling.outcome import page_examined
from redundancy_spiders.crawling.reading import read_page
from redundancy_spiders.items import KNOWN_ROWS, PAGE_NUMBER, RECORD, Row, RowOrder, records_of
from redundancy_spiders.pages.page import JSON
from redundancy_spiders.wrappers.files import load_wrapper
from redundancy_spiders.wrappers.model import Wrapper


class RecordMiddleware:
    """Adds the records of each response to whatever the spider's callback gives.

    The wrapper is the spider's `wrapper`, a path or a loaded one, or if it has no such attribute
    the file in the `WRAPPER` setting. A request with `dont_extract` in its meta is left alone.
    """

    def __init__(self, crawler: Crawler, wrapper: Wrapper) -> None:
        self._crawler = crawler
        self._wrapper = wrapper
        rules = (rule for field in wrapper.attributes.values() for rule in field.rules)
        self._takes_json = any(part and part.data == JSON for part in (wrapper.records, *rules))

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        wrapper = getattr(crawler.spider, "wrapper", crawler.settings["WRAPPER"])
        if isinstance(wrapper, str | os.PathLike):
            wrapper = load_wrapper(wrapper)
            crawler.spider.wrapper = wrapper  # type: ignore[union-attr]  # For the store and the verdict.
        if not isinstance(wrapper, Wrapper):
            raise NotConfigured
        return cls(crawler, wrapper)

    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        held = []
        async for output in result:
            if self._wrapper.source.paged:
                held.append(output)  # Or a list's next page could overtake this one's rows.
            else:
                yield output
        async for row in self._rows(response):
            yield row
        for output in held:
            yield output

    async def _rows(self, response: Response) -> AsyncIterator[Any]:
        if response.meta.get("dont_extract"):
            return
        if page := await read_page(response, self._crawler, self._takes_json):
            records = records_of(response, self._wrapper, page)
            self._crawler.signals.send_catch_log(
                page_examined, url=page.url, has_records=bool(records)
            )
            join = (
                getattr(self._crawler.spider, "join_with_page", None)
                if self._wrapper.follow
                else None
            )
            for position, record in list(enumerate(records))[response.meta.get(KNOWN_ROWS, 0) :]:
                row = Row({RECORD: record}, RowOrder(response.meta.get(PAGE_NUMBER, 0), position))
                yield join(row) if join else row
