"""The items of a job so far, so that a resumed crawl's feeds hold each item once."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

from itemadapter import ItemAdapter
from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem, NotConfigured
from scrapy.extensions.feedexport import FeedExporter
from scrapy.utils.job import job_dir
from scrapy.utils.serialize import ScrapyJSONEncoder

from redundancy_spiders.crawling.components import Component
from redundancy_spiders.crawling.job import JOURNAL
from redundancy_spiders.crawling.job_files import writing_job
from redundancy_spiders.crawling.outcome import wrapper_of
from redundancy_spiders.feeds.store.pipeline import StorePipeline
from redundancy_spiders.items import Row, RowOrder
from redundancy_spiders.wrappers.identity import EarlierItems, ItemKeys


class Journal(Component):
    """The last pipeline. It writes items to JOBDIR, for the next run's feeds and store.

    Feeds start from nothing in each run, so this works for every format and storage. The store
    gets the items again too, since it may have failed before it had written them.
    """

    def __init__(self, crawler: Crawler) -> None:
        if not (folder := job_dir(crawler.settings)):
            raise NotConfigured
        super().__init__(crawler)
        self._path = Path(folder, JOURNAL)
        self._file: BinaryIO | None = None
        self._keys = ItemKeys()
        self._restored = EarlierItems()
        self._encoder = ScrapyJSONEncoder()
        # Pipelines are built after extensions, so the feeds are open by the time this is called.
        crawler.signals.connect(self.spider_opened, signals.spider_opened)
        crawler.signals.connect(self.spider_closed, signals.spider_closed)

    def spider_opened(self, spider: Spider) -> None:
        self._file = self._path.open("a+b")
        feeds = self._crawler.get_extension(FeedExporter)
        store = self._crawler.get_item_pipeline(StorePipeline)
        for key, item in _read_entries(self._file):
            self._restored.add(key, item)
            self._crawler.stats.inc_value("journal/restored")
            if feeds:
                feeds.item_scraped(item, spider)
            if store:
                store.add(key, item)

    def process_item(self, item: Any) -> Any:
        assert self._file
        values = ItemAdapter(item).asdict()
        key = self._keys.key(values, wrapper_of(self._crawler))
        if self._restored.has(key, values):
            raise DropItem("An earlier run of this job gave it", log_level="DEBUG")
        with writing_job(self._crawler):
            entry = [key, values, *(item.place if isinstance(item, Row) else ())]
            self._file.write(self._encoder.encode(entry).encode() + b"\n")
            self._file.flush()
        return item

    def spider_closed(self) -> None:
        if self._file:
            with writing_job(self._crawler), self._file:
                os.fsync(self._file.fileno())


def _read_entries(file: BinaryIO) -> Iterator[tuple[str, dict[str, Any]]]:
    """The whole lines. One that a kill cut short is removed."""
    file.seek(0)
    end = 0
    for line in file:
        if not line.endswith(b"\n"):
            break
        key, item, *place = json.loads(line)
        yield key, Row(item, RowOrder(*place)) if place else item
        end += len(line)
    file.truncate(end)
