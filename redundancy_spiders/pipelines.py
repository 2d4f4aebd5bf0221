"""The item pipeline that applies a wrapper."""

from __future__ import annotations

from typing import Any

from itemadapter import ItemAdapter
from scrapy.exceptions import DropItem

from redundancy_spiders.items import RECORD
from redundancy_spiders.wrappers.engine import extract_record, is_empty


class WrapperPipeline:
    """Replaces an item's record with its values, so that no tree goes any further."""

    def process_item(self, item: Any) -> Any:
        fields = ItemAdapter(item)
        if RECORD not in fields:
            return item
        record = fields.pop(RECORD)
        values = extract_record(*record)
        if is_empty(record.wrapper, values):
            raise DropItem(f"No rule found a value in {record}", log_level="DEBUG")
        fields.update(values)
        return item
