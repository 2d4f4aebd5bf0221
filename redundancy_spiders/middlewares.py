"""The spider middleware that makes an item for each record of a response."""

from __future__ import annotations

import os
from collections.abc import AsyncIterator
from typing import Any, Self

from scrapy.crawler import Crawler
from scrapy.http import Response

from redundancy_spiders.crawling.reading import read_page
from redundancy_spiders.items import record_items
from redundancy_spiders.wrappers.files import load_wrapper


class RecordMiddleware:
    """Adds the records of each response to whatever the spider's callback gives.

    The wrapper is the spider's `wrapper`, which is a path or a loaded one, or else the file in
    the `WRAPPER` setting. A request with `dont_extract` in its meta is left alone.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        given = getattr(crawler.spider, "wrapper", crawler.settings["WRAPPER"])
        self._wrapper = load_wrapper(given) if isinstance(given, str | os.PathLike) else given

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_spider_output(
        self, response: Response, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        async for output in result:
            yield output
        if self._wrapper is None or response.meta.get("dont_extract"):
            return
        if page := await read_page(response, self._crawler):
            for item in record_items(self._wrapper, page):
                yield item
