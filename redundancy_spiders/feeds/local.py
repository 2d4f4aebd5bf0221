"""Scrapy's local feeds, moved into place only when the crawl has succeeded."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.extensions.feedexport import FeedSlot, FileFeedStorage
from scrapy.settings import BaseSettings

from redundancy_spiders.crawling.components import Component
from redundancy_spiders.crawling.outcome import FAILURE, check_shrinking, fail
from redundancy_spiders.errors import UserError
from redundancy_spiders.feeds.files import FeedFile


class LocalFeedStorage(FileFeedStorage):
    """Writes beside the feed. The `LocalFeeds` extension decides what becomes of that file."""

    def __init__(self, uri: str, *, feed_options: dict[str, Any] | None = None) -> None:
        super().__init__(uri, feed_options=feed_options)
        options = feed_options or {}
        path = Path(self.path)
        self.feed: FeedFile | None = None
        is_template = "%(" in self.path  # Scrapy builds a storage for it only to check the scheme.
        if not is_template and not _is_stream(path):
            feed_format = "compressed" if "postprocessing" in options else options.get("format", "")
            self.feed = FeedFile(path, feed_format, append=not options.get("overwrite"))
            self.feed.check()

    def open(self, spider: Spider) -> IO[bytes]:
        return self.feed.open() if self.feed else super().open(spider)


class LocalFeeds(Component):
    """Once a crawl is over, puts its feeds in place, or leaves them as `NAME.partial.EXT`."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._closed: list[FeedSlot] = []
        spare_inputs(crawler.settings, getattr(crawler.spider, "inputs", ()))
        crawler.signals.connect(self.feed_slot_closed, signals.feed_slot_closed)
        crawler.signals.connect(self.engine_stopped, signals.engine_stopped)

    def feed_slot_closed(self, slot: FeedSlot) -> None:
        self._closed.append(slot)

    def engine_stopped(self) -> None:
        self._check_that_nothing_was_lost()
        self._check_the_sizes()
        reason = self._crawler.stats.get_value("finish_reason")
        succeeded = reason != "shutdown" and not self._crawler.stats.get_value(FAILURE)
        will_resume = self._crawler.settings["JOBDIR"] and reason != "finished"
        for slot in self._closed:
            if isinstance(slot.storage, LocalFeedStorage) and (feed := slot.storage.feed):
                # A resumed job gives all its items again, so it must add them only once.
                if succeeded and not (feed.append and will_resume):
                    self._commit(feed)
                elif slot.itemcount:
                    self._note("feeds/partial", feed.partial)
                else:
                    feed.partial.unlink(missing_ok=True)
                feed.release()

    def _check_that_nothing_was_lost(self) -> None:
        """Scrapy only logs an error in an exporter or a storage, such as a full disk."""
        stats = self._crawler.stats.get_stats()
        has_failed = any(name.startswith("feedexport/failed_count") for name in stats)
        items = stats.get("item_scraped_count", 0) + stats.get("journal/restored", 0)
        for uri, options in self._crawler.settings.getdict("FEEDS").items():
            template = str(uri.absolute() if isinstance(uri, Path) else uri)
            written = sum(slot.itemcount for slot in self._closed if slot.uri_template == template)
            is_filtered = options.get("item_classes") or options.get("item_filter")
            has_failed |= written < items and not is_filtered
        if has_failed:
            fail(self._crawler, "A feed could not be written whole. Check the log and the disk.")

    def _check_the_sizes(self) -> None:
        for slot in self._closed:
            feed = slot.storage.feed if isinstance(slot.storage, LocalFeedStorage) else None
            if feed and not feed.append and feed.path.is_file() and feed.partial.is_file():
                sizes = feed.path.stat().st_size, feed.partial.stat().st_size
                check_shrinking(self._crawler, str(feed.path), *sizes)

    def _commit(self, feed: FeedFile) -> None:
        try:
            feed.commit()
        except UserError as error:
            fail(self._crawler, str(error))
            self._note("feeds/partial", feed.partial)
        else:
            self._note("feeds/written", feed.path)

    def _note(self, stat: str, path: Path) -> None:
        stats = self._crawler.stats
        stats.set_value(stat, [*stats.get_value(stat, []), str(path)])


def spare_inputs(settings: BaseSettings, inputs: Iterable[str | os.PathLike[str]]) -> None:
    """Refuses a feed that would replace one of these files, the store or the setting's wrapper."""
    store = str(settings["STORE"] or "").removeprefix("sqlite:///")
    needed = [*inputs, store, settings["WRAPPER"] or ""]
    for uri in map(str, settings.getdict("FEEDS")):
        if uri != "stdout:" and ("://" not in uri or uri.startswith("file:")):
            FeedFile(Path(FileFeedStorage(uri).path), "").spare(needed)


def _is_stream(path: Path) -> bool:
    """A pipe or a device, such as /dev/stdout, cannot be replaced."""
    if path.parent in (Path("/dev"), Path("/dev/fd")):
        return True
    return os.path.lexists(path) and path.is_fifo()
