"""Scrapy's feed exporter, which stops the crawl when a feed cannot be written."""

from __future__ import annotations

import logging
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import FeedExporter, FeedSlot

from redundancy_spiders.crawling.outcome import abort, records_sighted
from redundancy_spiders.errors import UserError
from redundancy_spiders.feeds.local import LocalFeedStorage
from redundancy_spiders.feeds.ordering import Spool
from redundancy_spiders.items import Row

logger = logging.getLogger(__name__)


class CheckedFeedExporter(FeedExporter):
    """Scrapy's own logs a traceback for each item, and fetches the rest of the site for nothing.

    A local file gets its rows at the end, in order. Streams and batches get them as they come.
    """

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._spool: Spool | None = None
        self._ordered: list[FeedSlot] = []
        crawler.signals.connect(self.records_sighted, records_sighted)

    def open_spider(self, spider: Spider) -> None:
        super().open_spider(spider)
        for slot in self.slots:
            feed = slot.storage.feed if isinstance(slot.storage, LocalFeedStorage) else None
            if feed and not self.feeds[slot.uri_template]["batch_item_count"]:
                self._ordered.append(slot)
                self._spool = self._spool or Spool(feed.partial.parent)

    def records_sighted(self, url: str, page_number: int, records: Sequence[bytes]) -> None:
        if self._spool:
            try:
                self._spool.sight(url, page_number, records)
            except OSError as error:
                self._give_up_ordered(error)

    def item_scraped(self, item: Any, spider: Spider) -> None:
        if self._spool and isinstance(item, Row):
            try:
                self._spool.add(item)
            except OSError as error:
                self._give_up_ordered(error)
            if self.slots != self._ordered:
                self._export(item, spider, lambda slot: slot not in self._ordered)
        else:
            self._export(item, spider, lambda _: True)

    def _export(self, item: Any, spider: Spider, wants: Callable[[FeedSlot], bool]) -> None:
        waiting, written = self.slots, []
        for slot in waiting:
            self.slots = [slot]  # One at a time, so that a failure costs only its own feed.
            try:
                if wants(slot):
                    super().item_scraped(item, spider)
            except (OSError, UserError) as error:
                self._give_up(slot, error)
            except Exception:
                self.slots = waiting
                raise
            else:
                written += self.slots
        self.slots = written

    def _export_in_order(self, spool: Spool, spider: Spider) -> None:
        try:
            for item in spool.in_order():
                try:
                    self._export(item, spider, self._ordered.__contains__)
                except Exception:  # The feed is then short of an item, which fails the crawl.
                    logger.exception("The item of %s cannot be exported", item.get("url"))
        except OSError as error:
            self._give_up_ordered(error)
        spool.close()

    def _give_up_ordered(self, error: OSError) -> None:
        for slot in [slot for slot in self.slots if slot in self._ordered]:
            self.slots.remove(slot)
            self._give_up(slot, error)

    async def close_spider(self, spider: Spider) -> None:
        if self._spool:
            self._export_in_order(self._spool, spider)
        for slot in list(self.slots):
            try:
                slot.finish_exporting()
                if slot.file and not slot.file.closed:
                    slot.file.flush()
            except (OSError, UserError) as error:
                self.slots.remove(slot)
                self._give_up(slot, error)
        await super().close_spider(spider)

    def _give_up(self, slot: FeedSlot, error: OSError | UserError) -> None:
        cause = str(error)
        if isinstance(error, OSError):
            cause = f"The feed {slot.uri} cannot be written ({error.strerror}). Check the disk."
        abort(self.crawler, cause)
        if slot.file and not slot.uri.startswith("stdout:"):
            with suppress(OSError):
                slot.file.close()
        self.crawler.signals.send_catch_log(signals.feed_slot_closed, slot=slot)
