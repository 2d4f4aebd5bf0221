"""The spider that joins each record of a list with the record's own page."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.request import RequestFingerprinter
from twisted.python.failure import Failure

from redundancy_spiders.crawling.lists import WALK
from redundancy_spiders.crawling.misses import note
from redundancy_spiders.crawling.outcome import UNJOINED, wrapper_of
from redundancy_spiders.crawling.reading import MAY_BE_JSON
from redundancy_spiders.items import RECORD, Row
from redundancy_spiders.pages.page import Page
from redundancy_spiders.spiders.base import SourceSpider
from redundancy_spiders.wrappers.engine import is_empty, joined
from redundancy_spiders.wrappers.identity import record_key

RECORD_KEY = "record_key"
"""The meta key that marks the request for a row's own page."""
_PRIORITY = 100  # Above any list, so that few rows wait in the queue.


class JoiningSpider(SourceSpider):
    """A row travels in the request for its page, so JOBDIR and Redis keep the two together."""

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        crawler.settings.set("REQUEST_FINGERPRINTER_CLASS", RowFingerprinter, "addon")
        return super().from_crawler(crawler, *args, **kwargs)

    def join_with_page(self, item: Row) -> Row | Request:
        """The request for a record's own page, or the item itself if there is none to make."""
        record = item[RECORD]
        if not record.wrapper.follow or is_empty(record.wrapper, record.values):
            return item
        if not (url := self.record_page(record.values["link"])):
            note(self.crawler, UNJOINED, str(record.values["link"] or record.page.url))
            return item
        meta = {
            "dont_extract": True,
            RECORD_KEY: record_key(record.values),
            MAY_BE_JSON: record.page.is_json,
        }
        return self.request(
            url,
            callback=self.parse_record_page,
            errback=self.record_page_failed,
            cb_kwargs={"listed": Row(record.values, item.place)},
            meta=meta,
            priority=_PRIORITY,
        )

    async def parse_record_page(self, response: Response, listed: Row) -> list[Row]:
        return [self._row(listed, await self.read(response))]

    def record_page_failed(self, failure: Failure) -> Iterator[Row | Request]:
        request: Request = failure.request  # type: ignore[attr-defined]
        yield self.download_failed(failure) or self._row(request.cb_kwargs["listed"], None)

    def _row(self, listed: Row, page: Page | None) -> Row:
        wrapper = wrapper_of(self.crawler)
        if wrapper and page and (values := joined(wrapper, listed, page)):
            self.crawler.stats.inc_value("pages/with_records")
            return Row(values, listed.place)
        note(self.crawler, UNJOINED, listed["link"])
        return listed


class RowFingerprinter(RequestFingerprinter):
    """Two rows may share a page, so a request repeats another only if its row does too.

    A list's walk tells its repeats itself. It would never end if a request of it were dropped.
    """

    def fingerprint(self, request: Request) -> bytes:
        turn = b"%d" % walk.requests if (walk := request.meta.get(WALK)) else b""
        return super().fingerprint(request) + bytes(request.meta.get(RECORD_KEY, turn))
