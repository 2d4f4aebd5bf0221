"""The item pipelines that apply a wrapper and a limit."""

from __future__ import annotations

from typing import Any, Self

from itemadapter import ItemAdapter
from scrapy.crawler import Crawler
from scrapy.exceptions import DropItem

from redundancy_spiders.items import RECORD
from redundancy_spiders.wrappers.engine import Item, is_empty
from redundancy_spiders.wrappers.twins import Twins


class WrapperPipeline:
    """Replaces an item's record with its values, so that no tree goes any further."""

    def __init__(self) -> None:
        self._listed: set[int] = set()
        self._twins = Twins()

    def process_item(self, item: Any) -> Any:
        fields = ItemAdapter(item)
        if RECORD not in fields:
            return item
        record = fields.pop(RECORD)
        values = record.values
        if is_empty(record.wrapper, values):
            raise DropItem(f"No rule found a value in {record}", log_level="DEBUG")
        if self._is_listed_again(values):
            raise DropItem(f"Another page listed {values['link']}", log_level="DEBUG")
        if self._twins.is_repeat(record.wrapper, values, record.page):
            raise DropItem(f"Another page showed {record}", log_level="DEBUG")
        fields.update(values)
        return item

    def _is_listed_again(self, values: Item) -> bool:
        """A site shows one record in many sort orders. Files were chosen by the user."""
        if not values.get("link") or str(values["url"]).startswith("file:"):
            return False
        key = hash(repr(values | {"url": None}))
        is_known = key in self._listed
        self._listed.add(key)
        return is_known


class RowLimit:
    """Makes `CLOSESPIDER_ITEMCOUNT` exact. Alone it lets through what is under way."""

    def __init__(self, limit: int) -> None:
        self._room = limit

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler.settings.getint("CLOSESPIDER_ITEMCOUNT"))

    def process_item(self, item: Any) -> Any:
        if not self._room:
            raise DropItem("The limit is reached", log_level="DEBUG")
        self._room -= 1
        return item
