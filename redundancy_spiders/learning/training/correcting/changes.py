"""What two wrappers give differently for the same records."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import zip_longest
from typing import NamedTuple

from redundancy_spiders.pages.page import Page
from redundancy_spiders.wrappers.engine import Item, extract_record, is_empty, record_nodes
from redundancy_spiders.wrappers.model import Wrapper


class Change(NamedTuple):
    record: str
    """Its page, or its link, or its place on a result page."""
    before: object
    after: object


class Changes(NamedTuple):
    records: int
    """How many were compared."""
    by_attribute: Mapping[str, list[Change]]


def changes(old: Wrapper, new: Wrapper, pages: Iterable[Page]) -> Changes:
    """For each attribute that either wrapper reads from these pages, the records that differ."""
    pairs = [pair for page in pages for pair in _pairs(old, new, page)]
    names = [name for name in new.attributes | old.attributes if name not in new.followed]
    return Changes(
        len(pairs),
        {
            name: [
                Change(record, before.get(name), after.get(name))
                for record, before, after in pairs
                if before.get(name) != after.get(name)
            ]
            for name in names
        },
    )


def _pairs(old: Wrapper, new: Wrapper, page: Page) -> Iterator[tuple[str, Item, Item]]:
    """Records pair by their place or, if the wrappers cut the page differently, by their links."""
    before, after = (
        [extract_record(each, page, node) for node in record_nodes(each, page)]
        for each in (old, new)
    )
    if old.records != new.records and all(item.get("link") for item in (*before, *after)):
        by_link = {item["link"]: item for item in before}
        before = [*(by_link.pop(item["link"], {}) for item in after), *by_link.values()]
    nothing: Item = {}
    for number, (one, other) in enumerate(zip_longest(before, after, fillvalue=nothing), start=1):
        if (one and not is_empty(old, one)) or (other and not is_empty(new, other)):
            place = f"{page.url}, record {number}" if new.records else page.url
            yield str(other.get("link") or place), one, other
