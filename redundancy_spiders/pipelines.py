"""The item pipelines that apply a wrapper, watch its items and keep a limit."""

from __future__ import annotations

from typing import Any

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem, NotConfigured

from redundancy_spiders.crawling.components import Component
from redundancy_spiders.crawling.outcome import Outcome
from redundancy_spiders.items import RECORD
from redundancy_spiders.wrappers.engine import is_empty
from redundancy_spiders.wrappers.identity import Twins


class WrapperPipeline(Component):
    """Replaces an item's record with its values, so that no tree goes any further."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._twins = Twins()

    def process_item(self, item: Any) -> Any:
        fields = item if isinstance(item, dict) else ItemAdapter(item)
        if RECORD not in fields:
            return item
        record = fields.pop(RECORD)
        values = record.values
        if is_empty(record.wrapper, values):
            raise DropItem(f"No rule found a value in {record}", log_level="DEBUG")
        if self._twins.is_repeat(record.wrapper, values, record.page):
            self._crawler.stats.inc_value("items/repeated")
            raise DropItem(f"Another page showed {record}", log_level="DEBUG")
        fields.update(values)
        return item


class DriftPipeline(Component):
    """Shows items to the check for a redesign. `item_scraped` would cost a task for each."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        if not (outcome := crawler.get_extension(Outcome)):
            raise NotConfigured
        self._outcome = outcome

    def process_item(self, item: Any) -> Any:
        fields = item if isinstance(item, dict) else ItemAdapter(item)
        # Another project's spider may give items of its own beside the wrapper's.
        wrapper, drift = self._outcome.wrapper, self._outcome.drift
        if wrapper and drift and fields.get("site") == wrapper.site:
            drift.add_item(fields)
        return item


class RowLimit(Component):
    """Makes `CLOSESPIDER_ITEMCOUNT` exact. Alone it lets through what is under way."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._room = crawler.settings.getint("CLOSESPIDER_ITEMCOUNT")

    def process_item(self, item: Any) -> Any:
        if not self._room:
            raise DropItem("The limit is reached", log_level="DEBUG")
        self._room -= 1
        return item
