"""An item on its way from the spider middleware to the pipeline."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.text import Element
from redundancy_spiders.wrappers.engine import Item, extract_records, record_list
from redundancy_spiders.wrappers.model import Wrapper

RECORD = "_record"
"""The field that holds a `FoundRecord`. The pipeline puts the record's values in its place."""
PAGE_NUMBER = "page_number"
"""The meta key for `RowOrder.page`."""
KNOWN_ROWS = "known_rows"
"""The meta key for how many of a page's first records the page before it has given."""


class RowOrder(NamedTuple):
    """Where a record stands in its source. Feeds are put in this order."""

    page: int = 0
    """The page's number in a paged list or a list of URLs. Other pages are ordered by URL."""
    position: int = 0


class Row(dict[str, Any]):
    """An item that knows its place, which is no column of it."""

    def __init__(self, values: Mapping[str, Any], place: RowOrder) -> None:
        super().__init__(values)
        self.place = place


class FoundRecord(NamedTuple):
    wrapper: Wrapper
    page: Page
    node: Element
    values: Item

    def __repr__(self) -> str:
        return f"<Record of {self.page.url}>"


_found: WeakKeyDictionary[object, list[FoundRecord]] = WeakKeyDictionary()


def records_of(response: object, wrapper: Wrapper, page: Page) -> list[FoundRecord]:
    """The records of a response's page, found once for both the spider and the middleware."""
    if response not in _found:
        _found[response] = find_records(wrapper, page)
    return _found[response]


def find_records(wrapper: Wrapper, page: Page) -> list[FoundRecord]:
    records = record_list(wrapper, page)
    pairs = zip(records.nodes, extract_records(wrapper, page, records), strict=True)
    return [FoundRecord(wrapper, page, node, values) for node, values in pairs]
