"""An item on its way from the spider middleware to the pipeline."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.text import Element
from redundancy_spiders.wrappers.engine import Item, extract_record, record_nodes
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


@dataclass(repr=False)
class FoundRecord:
    """A record that has been found. It is read when its values are first asked for."""

    wrapper: Wrapper
    page: Page
    node: Element

    @cached_property
    def values(self) -> Item:
        return extract_record(self.wrapper, self.page, self.node)

    def __repr__(self) -> str:
        return f"<Record of {self.page.url}>"


_found: WeakKeyDictionary[object, list[FoundRecord]] = WeakKeyDictionary()


def records_of(response: object, wrapper: Wrapper, page: Page) -> list[FoundRecord]:
    """The records of a response's page, found once for both the spider and the middleware."""
    if response not in _found:
        _found[response] = [item[RECORD] for item in record_items(wrapper, page)]
    return _found[response]


def record_items(wrapper: Wrapper, page: Page) -> list[dict[str, Any]]:
    """An item for each of a page's records, for the pipeline to fill."""
    return [{RECORD: FoundRecord(wrapper, page, node)} for node in record_nodes(wrapper, page)]
