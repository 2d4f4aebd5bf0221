"""Scrapy's feed exporter, which stops the crawl when a feed cannot be written."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from scrapy import Spider, signals
from scrapy.extensions.feedexport import FeedExporter, FeedSlot

from redundancy_spiders.crawling.outcome import abort
from redundancy_spiders.errors import UserError


class CheckedFeedExporter(FeedExporter):
    """Scrapy's own logs a traceback for each item, and fetches the rest of the site for nothing."""

    def item_scraped(self, item: Any, spider: Spider) -> None:
        waiting, written = self.slots, []
        for slot in waiting:
            self.slots = [slot]  # One at a time, so that a failure costs only its own feed.
            try:
                super().item_scraped(item, spider)
            except (OSError, UserError) as error:
                self._give_up(slot, error)
            except Exception:
                self.slots = waiting
                raise
            else:
                written += self.slots
        self.slots = written

    async def close_spider(self, spider: Spider) -> None:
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
