"""Applying a wrapper. It knows nothing of how the wrapper was learned."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from typing import NamedTuple, TypeAlias, cast
from weakref import WeakKeyDictionary

from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.text import Element
from redundancy_spiders.tables.model import FILLED, Numeral
from redundancy_spiders.values.conversion import Converted, as_declared, as_guessed, as_number
from redundancy_spiders.values.plain import plain_value
from redundancy_spiders.values.types import PAIRS, read, value_type
from redundancy_spiders.wrappers.model import Field, ValueField, Wrapper
from redundancy_spiders.wrappers.records import RecordList
from redundancy_spiders.wrappers.rules import Rule

Scalar: TypeAlias = str | int | float
Child: TypeAlias = dict[str, Scalar | list[Scalar] | None]
Item: TypeAlias = dict[str, Scalar | list[Scalar] | Child | list[Child] | None]


class Found(NamedTuple):
    """What a field gave for one record, and by which rule."""

    values: list[Scalar]
    unit: str | None
    rule: Rule


Reader: TypeAlias = Callable[[ValueField, Page, Element], Found | None]
"""Stands in for `read_field`, as one that remembers its answers does."""


_items: WeakKeyDictionary[RecordList, tuple[object, list[Item]]] = WeakKeyDictionary()
"""What was last read from a list, with all that decided it. Only a long list outlives a call."""


def record_list(wrapper: Wrapper, page: Page) -> RecordList:
    """The records on a page: none, the root of a detail page, or many."""
    if not wrapper.pages.passes(page):
        return RecordList([])
    return wrapper.records.on(page) if wrapper.records else RecordList([page.root])


def record_nodes(wrapper: Wrapper, page: Page) -> list[Element]:
    return list(record_list(wrapper, page).nodes)


def extract(wrapper: Wrapper, page: Page) -> list[Item]:
    """A page's items."""
    items = extract_records(wrapper, page, record_list(wrapper, page))
    return [item for item in items if not is_empty(wrapper, item)]


def extract_records(wrapper: Wrapper, page: Page, records: RecordList) -> list[Item]:
    """What `extract_record` gives for each record. Callers share the items, so change none."""
    if not wrapper.records:
        return [extract_record(wrapper, page, node) for node in records.nodes]
    reading = wrapper.site, wrapper.followed, list(wrapper.attributes.items())
    if records not in _items or _items[records][0] != reading:
        _items[records] = reading, _read_by_column(wrapper, page, records)
    return _items[records][1]


def _read_by_column(wrapper: Wrapper, page: Page, records: RecordList) -> list[Item]:
    """The first text of a field's first rule settles most cells. The rest are read one by one."""
    fields = {n: f for n, f in wrapper.attributes.items() if n not in wrapper.followed}
    plain = {n: f for n, f in fields.items() if f.rules and not f.is_list and not f.records}
    items = [_blank(wrapper, page, node) for node in records.nodes]
    others = [name for name in fields if name not in plain]
    unsettled: dict[int, list[str]] = defaultdict(others.copy)
    first_rules = [field.rules[0] for field in plain.values()]
    for (name, field), column in zip(plain.items(), records.texts(first_rules), strict=True):
        convert = lru_cache(maxsize=None, typed=True)(partial(_converted, field, page))
        unit_column = wrapper.unit_columns.get(name)
        for at, texts in enumerate(column):
            if texts and (converted := convert(texts[0])):
                items[at][name], unit = converted
                if unit_column:
                    items[at][unit_column] = unit
            elif texts or field.rules[1:]:
                unsettled[at].append(name)
    for at, node in enumerate(records.nodes):
        _read_into(items[at], wrapper, unsettled.get(at, others), page, node, None)
    return items


def extract_record(
    wrapper: Wrapper, page: Page, node: Element, reader: Reader | None = None
) -> Item:
    """The item for one record's node. It has every one of the wrapper's columns.

    Those that are read from the record's own page stay empty until it is `joined`.
    """
    item = _blank(wrapper, page, node)
    names = wrapper.attributes.keys() - wrapper.followed if wrapper.follow else wrapper.attributes
    _read_into(item, wrapper, names, page, node, reader)
    return item


def _blank(wrapper: Wrapper, page: Page, node: Element) -> Item:
    item: Item = dict.fromkeys(wrapper.item_keys)
    item["url"], item["site"] = page.url, wrapper.site
    if wrapper.records:
        item["link"] = wrapper.records.link_of(page, node)
    return item


def joined(wrapper: Wrapper, listed: Item, page: Page, reader: Reader | None = None) -> Item | None:
    """A list's item with the values from its own page, or None if this is no such page."""
    if not wrapper.follow or not wrapper.follow.pages.passes(page):
        return None
    item = dict(listed)
    _read_into(item, wrapper, wrapper.followed, page, page.root, reader)
    return None if item == listed else item


def _read_into(
    item: Item,
    wrapper: Wrapper,
    names: Iterable[str],
    page: Page,
    node: Element,
    reader: Reader | None,
) -> None:
    for name in names:
        field = wrapper.attributes[name]
        if field.records:
            item[name] = read_group(field, page, node)
        elif found := (reader or read_field)(field, page, node):
            item[name] = found.values if field.is_list else found.values[0]
            if found.unit is not None and (column := wrapper.unit_columns.get(name)):
                item[column] = found.unit
    if wrapper.has_implied:
        _fill_implied(wrapper, item)


def is_empty(wrapper: Wrapper, item: Item) -> bool:
    for name in wrapper.attributes:  # noqa: SIM110 - A generator takes five times as long.
        if item[name] is not None:
            return False
    return True


def columns(wrapper: Wrapper) -> list[str]:
    """The keys of every item, in order."""
    return list(wrapper.item_keys)


def read_field(field: ValueField, page: Page, node: Element) -> Found | None:
    """The values of the first rule that gives any of the field's type.

    If none does and the type is a guess, the texts of the first rule that gives any.
    """
    unread = None
    for rule in field.rules:
        found: list[Converted] = []
        texts: list[Scalar] = []
        for text in rule.apply(node) if field.is_list else rule.each_value(node):
            if converted := _converted(field, page, text):
                if not field.is_list:
                    return Found([converted[0]], converted[1], rule)
                found.append(converted)
                texts.append(converted[0])
            elif field.guessed and field.type != "url":
                texts.append(str(text))
        if found:
            return Found(texts, found[0][1], rule)
        if texts and not unread:
            unread = Found(texts if field.is_list else texts[:1], None, rule)
    return unread


def _converted(field: ValueField, page: Page, text: str) -> Converted | None:
    """The value and the unit in a text, or None if it holds nothing of the field's type."""
    if field.type == "text":
        return str(text), None
    if isinstance(text, Numeral) and value_type(field.type).has_decimals:
        return as_number(text), None
    if plain := plain_value(field.type, text, field.notation):
        return plain
    if not (reading := read(field.type, text, field.notation)):
        return None
    if field.type == "url":
        url = page.absolute(text if field.guessed else str(reading.value))
        return (url, None) if url else None
    if field.one_end:
        return reading.value, reading.unit
    convert = as_guessed if field.guessed else as_declared
    return convert(reading, field.type, str(text), field.notation)


def read_group(group: Field, page: Page, node: Element) -> Child | list[Child] | None:
    """A group's children, each with all of its fields. Pairs come as one mapping."""
    children = []
    for inner in group.records.within(node) if group.records else ():
        child: Child = dict.fromkeys(group.fields)
        for name, field in group.fields.items():
            if found := read_field(field, page, inner):
                child[name] = found.values if field.is_list else found.values[0]
        if any(value is not None for value in child.values()):
            children.append(child)
    if group.type != PAIRS:
        return children or None
    pairs: Child = {}
    for child in children:
        if child["label"] is not None and child["value"] is not None:
            pairs.setdefault(str(child["label"]), child["value"])
    return pairs or None


def _fill_implied(wrapper: Wrapper, item: Item) -> None:
    filled = cast("list[Scalar]", item.get(FILLED) or []).copy()
    for name, field in wrapper.attributes.items():
        if field.implied and item[name] is None:
            given = item.get(field.implied.by)
            if isinstance(given, str) and (value := field.implied.value_for(given)):
                values: list[Scalar] = [value]
                item[name] = values if field.is_list else value
                filled.append(name)
    if filled:
        item[FILLED] = filled
