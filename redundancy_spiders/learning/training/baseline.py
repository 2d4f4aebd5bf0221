"""Measuring a wrapper on its sample, for later crawls to compare themselves with."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TypeAlias

from msgspec.structs import replace

from redundancy_spiders.pages.page import Page
from redundancy_spiders.wrappers.baseline import Baseline, Habit, value_shape
from redundancy_spiders.wrappers.engine import Item, extract, joined
from redundancy_spiders.wrappers.model import Wrapper
from redundancy_spiders.wrappers.recognition import url_shape

Cell: TypeAlias = str | tuple[str, ...]

_KEPT_RECORDS = 60
_LONGEST_KEPT_VALUE = 200
_MOST_KEPT_VALUES = 10
_MOST_URL_SHAPES = 10
_LEAST_TO_TRUST = 5
_DISTINCT_SHARE = 0.8  # Of the values of an attribute that varies.


def measure_baseline(
    wrapper: Wrapper, items: Mapping[Page, Sequence[Item]], fair: Collection[Page]
) -> Baseline:
    """`items` has what each page that was read gave, and `fair` the pages that chance chose.

    Pages about well-known entities are fuller than most, so the lower fill rate of the two counts.
    """
    every = [item for found in items.values() for item in found]
    by_chance = [item for page in fair for item in items[page]]
    groups = [every, by_chance] if len(by_chance) >= _LEAST_TO_TRUST else [every]
    barren = {url_shape(page.url) for page, found in items.items() if not found}
    fruitful = url_shapes(filter(items.get, items), _LEAST_TO_TRUST)
    return Baseline(
        size=len(every),
        attributes={name: _habit(name, groups) for name in wrapper.attributes},
        url_shapes=tuple(shape for shape in fruitful if shape not in barren),
        records=tuple(_kept(wrapper, item) for item in every[:_KEPT_RECORDS]),
    )


def remeasured(wrapper: Wrapper, names: Collection[str], pages: Sequence[Page]) -> Wrapper:
    """The baseline after some attributes have changed. The habits of the others stay."""
    items = {page: found for page in pages if (found := extract(wrapper, page))}
    if not names or not items:
        return wrapper
    old, new = wrapper.baseline, measure_baseline(wrapper, items, ())
    habits = {name: habit for name, habit in old.attributes.items() if name not in names}
    habits |= {name: habit for name, habit in new.attributes.items() if name in names}

    def rest(row: Mapping[str, Cell]) -> dict[str, Cell]:
        return {name: cell for name, cell in row.items() if name not in names}

    # A kept record that is not at hand loses the changed values, and keeps the others.
    every = [_kept(wrapper, item) for found in items.values() for item in found]
    renewed = {_identity(rest(row)): row for row in reversed(every)}
    rows = (rest(row) | renewed.get(_identity(rest(row)), {}) for row in old.records)
    records = tuple(filter(None, rows)) or new.records
    return replace(wrapper, baseline=replace(old, attributes=habits, records=records))


def url_shapes(pages: Iterable[Page], least: int = 1) -> tuple[str, ...]:
    """The commonest shapes of the pages' URLs."""
    counts = Counter(sorted(url_shape(page.url) for page in pages))
    return tuple(shape for shape, count in counts.most_common(_MOST_URL_SHAPES) if count >= least)


def _identity(row: Mapping[str, Cell]) -> object:
    return row.get("url") or tuple(sorted(row.items()))


def _habit(name: str, groups: Sequence[Sequence[Item]]) -> Habit:
    rates = [sum(item[name] is not None for item in group) / len(group) for group in groups]
    values = [item[name] for item in groups[0] if item[name] is not None]
    if len(values) < _LEAST_TO_TRUST:
        return Habit(round(min(rates), 2))
    return Habit(
        round(min(rates), 2),
        shapes=tuple(sorted(set(map(value_shape, values)))),
        varies=len(set(map(str, values))) >= _DISTINCT_SHARE * len(values),
    )


def _kept(wrapper: Wrapper, item: Item) -> dict[str, Cell]:
    record: dict[str, Cell] = {} if wrapper.records else {"url": str(item["url"])}
    for name in (name for name, field in wrapper.attributes.items() if not field.fields):
        value = item[name]
        texts = [str(each) for each in (value if isinstance(value, list) else [value])]
        if value is not None and max(map(len, texts)) <= _LONGEST_KEPT_VALUE:
            record[name] = tuple(texts[:_MOST_KEPT_VALUES]) if isinstance(value, list) else texts[0]
    return record


def joined_rows(wrapper: Wrapper, page: Page, linked: Mapping[str, Page]) -> list[Item]:
    """A page's rows as a crawl would give them. With any `linked` pages, only the rows of those."""
    rows = extract(wrapper, page)
    if not linked:
        return rows
    own = ((row, linked.get(str(row.get("link")))) for row in rows)
    return [joined(wrapper, row, own_page) or row for row, own_page in own if own_page]
