"""Reading a feed an item at a time, where it is as a crawl wrote it."""

import csv
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import msgspec
from lxml import etree

from redundancy_spiders.files import unreadable
from redundancy_spiders.pages.text import Element
from redundancy_spiders.tables.formats.delimited import LONGEST_CELL
from redundancy_spiders.tables.grid import has_known_header
from redundancy_spiders.tables.groups import pairs_of
from redundancy_spiders.tables.headers import column_name
from redundancy_spiders.tables.model import Numeral, Table
from redundancy_spiders.tables.reading import FEED_LIMITS, PARQUET_MARK, read_parquet, read_table

Item: TypeAlias = dict[str, Any]

_HEAD_BYTES = 100


class IrregularFeedError(Exception):
    """The file is not as a crawl writes it. `table_items` reads it, or says what is wrong."""


class Stream(NamedTuple):
    items: Iterator[Item]
    has_cells: bool = False
    """Each value is the text of a cell, in which bars part a list."""


def stream(path: Path) -> Stream:
    try:
        with path.open("rb") as file:
            head = file.read(_HEAD_BYTES).lstrip()
    except OSError as error:
        raise unreadable(path, error) from error
    if head.startswith(PARQUET_MARK):
        return Stream(read_parquet(path))
    if head.startswith(b"<?xml"):
        return Stream(_checked(_xml_items(path)))
    if head.startswith(b"["):
        return Stream(_checked(_json_list(path)))
    if not head or head.startswith(b"{"):
        return Stream(_checked(_json_lines(path)))
    return Stream(_checked(_csv_items(path)), has_cells=True)


def table_items(path: Path) -> Stream:
    """The items of any table, which is read into memory whole."""
    table = read_table(path, FEED_LIMITS)
    items = _items(table)
    for name, group in table.groups.items():
        children = iter(_items(group.table))
        for item, own in zip(items, group.children, strict=True):
            taken = [next(children) for _ in own]
            item[name] = pairs_of(taken) if group.is_pairs else taken
    return Stream(iter(items))


def _checked(items: Iterator[Item]) -> Iterator[Item]:
    try:
        yield from items
    except (ValueError, RecursionError, csv.Error, etree.XMLSyntaxError) as error:
        raise IrregularFeedError from error


def _json_lines(path: Path) -> Iterator[Item]:
    decode = msgspec.json.Decoder(Item).decode
    with path.open("rb") as file:
        items = (decode(line) for line in file if not line.isspace())
        if (first := next(items, None)) is not None:
            if not has_known_header(first) and "link" not in first:
                raise IrregularFeedError  # It may be an object around the list.
            yield first
            yield from items


def _json_list(path: Path) -> Iterator[Item]:
    raw_items = msgspec.json.decode(path.read_bytes(), type=list[msgspec.Raw])
    yield from map(msgspec.json.Decoder(Item).decode, raw_items)


def _csv_items(path: Path) -> Iterator[Item]:
    csv.field_size_limit(LONGEST_CELL)
    with path.open(encoding="utf-8-sig", newline="") as file:
        lines = csv.reader(file, strict=True)
        names = next(lines, [])
        is_header = has_known_header(names) or "link" in names
        if not is_header or list(dict.fromkeys(map(column_name, names))) != names:
            raise IrregularFeedError
        yield from (dict(zip(names, cells, strict=True)) for cells in lines if any(cells))


def _xml_items(path: Path) -> Iterator[Item]:
    for _, element in etree.iterparse(path, resolve_entities=False):
        parent = element.getparent()
        if parent is not None and parent.getparent() is None:
            yield {str(field.tag): _xml_value(field) for field in element}
            parent.remove(element)


def _xml_value(element: Element) -> object:
    """Scrapy writes a list as `value` elements, and null as `None`."""
    if not len(element):
        return None if element.text == "None" else element.text
    if all(child.tag == "value" for child in element):
        return list(map(_xml_value, element))
    return {child.tag: _xml_value(child) for child in element}


def _items(table: Table) -> list[Item]:
    lists = {column.name for column in table.columns if table.holds_lists(column)}
    items = []
    for row in table.rows:
        item: Item = dict.fromkeys(table.names)
        for name, cell in row.items():
            item[name] = list(map(_value, cell)) if name in lists else _value(cell[0])
        items.append(item)
    return items


def _value(text: str) -> str | int | float:
    """A number that a sheet pads with zeros, such as an ISBN, is text."""
    if isinstance(text, Numeral):
        with suppress(msgspec.DecodeError):
            number: int | float = msgspec.json.decode(text.encode())
            return number
    return str(text)
