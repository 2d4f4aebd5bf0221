"""Reading JSON and JSON Lines."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import Any

from redundancy_spiders.tables.cells import NULL_MARKS, read_cell
from redundancy_spiders.tables.grid import distinct_columns, has_known_header, table_from_lines
from redundancy_spiders.tables.groups import PAIR_COLUMNS, read_pairs
from redundancy_spiders.tables.headers import column_name, read_header, refuse_repeated_headers
from redundancy_spiders.tables.model import (
    LABEL,
    VALUE,
    Cell,
    Group,
    Numeral,
    Row,
    Table,
    TableError,
    is_attribute,
    is_feed,
    without_empty_rows,
)
from redundancy_spiders.values.types import PAIRS

_OF_A_NAME = ("name", "id")
_SPACE = re.compile(r"\s*")
# Numbers keep their spelling, so that a version 1.10 is not 1.1.
_DECODER = json.JSONDecoder(
    parse_int=Numeral, parse_float=Numeral, parse_constant=lambda _: None, strict=False
)


def json_records(text: str) -> Iterator[Any]:
    """The records in a list, in an object around a list, or one after another."""
    position = _skip_space(text, 0)
    is_first = True
    while position < len(text):
        try:
            document, end = _DECODER.raw_decode(text, position)
        except json.JSONDecodeError as error:
            raise TableError(
                f"it is not valid JSON at line {error.lineno}, column {error.colno} "
                f"({error.msg.removesuffix(' at')}). Correct it, or export it again."
            ) from None
        except RecursionError:
            raise TableError("it is nested too deeply. Give a flat object a record.") from None
        position = _skip_space(text, end)
        if is_first and position == len(text) and isinstance(document, dict):
            document = _unwrapped(document)
        is_first = False
        yield from document if isinstance(document, list) else [document]


def table_from_records(records: list[Any]) -> Table:
    """The table of JSON objects, or of arrays under a header.

    A list of objects becomes a group, and any other nested object becomes columns such as
    `author_born`. A feed's values are taken exactly; others' are read like a sheet's cells.
    """
    if records and all(isinstance(record, list) for record in records):
        lines = [[cell if isinstance(cell, str) else "" for cell in cells] for cells in records]
        return table_from_lines(
            line for line in enumerate(lines, start=1) if any(map(str.strip, line[1]))
        )
    for number, record in enumerate(records, start=1):
        if not isinstance(record, dict):
            raise TableError(f'record {number} is no object. Write each like {{"name": "..."}}.')
    keys = dict.fromkeys(key for record in records for key in record)
    is_exact = is_feed([column_name(key) for key in keys])
    group_keys = _group_keys(records, keys, is_exact)
    grouped = {key for found in group_keys.values() for key in found}
    plain = ({key: record[key] for key in record if key not in grouped} for record in records)
    groups = {name: _group(name, found, records, is_exact) for name, found in group_keys.items()}
    return without_empty_rows(replace(_flat_table(plain, is_exact), groups=groups))


def _flat_table(records: Iterable[Mapping[str, Any]], is_exact: bool) -> Table:
    """A row for each record, even an empty one."""
    fields = [dict(_flattened(record, "")) for record in records]
    keys = dict.fromkeys(key for record in fields for key in record)
    refuse_repeated_headers(keys)
    columns = {key: read_header(key) for key in keys}
    arrays = frozenset(
        columns[key].name for record in fields for key in record if isinstance(record[key], list)
    )
    # JSON that was made from a sheet has no arrays, and bars in their place.
    read: Callable[[str], Cell] = read_cell
    if is_exact:
        read = _exactly
    elif arrays:
        read = _unless_null
    rows: list[Row] = []
    for record in fields:
        row: Row = {}
        for key, value in record.items():
            if (name := columns[key].name) and (cell := _cell(value, read)):
                row[name] = cell
        rows.append(row)
    return Table(distinct_columns(columns.values()), rows, arrays)


def _group_keys(
    records: list[dict[str, Any]], keys: Iterable[str], is_exact: bool
) -> dict[str, list[str]]:
    """Each group's name, and the keys that spell it."""
    columns = {key: read_header(key) for key in keys}
    names = {column.name for column in columns.values() if column.type == PAIRS}
    for record in records:
        for key, value in record.items():
            if isinstance(value, list | dict) and _is_group(value, is_exact):
                names.add(columns[key].name)
    found = defaultdict(list)
    for key, column in columns.items():
        if column.name in names and column.name and is_attribute(column.name):
            found[column.name].append(key)
    return found


def _is_group(value: list[Any] | dict[str, Any], is_exact: bool) -> bool:
    """Outside a feed, `[{"id": 7, "name": "Drama"}]` is only a list of names."""
    if isinstance(value, dict):
        return is_exact
    children = (child for child in value if isinstance(child, dict))
    return any(
        is_exact or (key not in _OF_A_NAME and key[:1] != "@")
        for child in children
        for key in child
    )


def _group(name: str, keys: list[str], records: list[dict[str, Any]], is_exact: bool) -> Group:
    values = [next(filter(None, map(record.get, keys)), None) for record in records]
    is_declared = any(read_header(key).type == PAIRS for key in keys)
    if is_declared or not any(isinstance(value, list) for value in values):
        return Group(PAIR_COLUMNS, [_pairs(name, value) for value in values], is_pairs=True)
    listed = [_as_list(value) for value in values]
    children = [child for each in listed for child in each]
    if stray := next((child for child in children if not isinstance(child, dict)), None):
        raise TableError(
            f"{name} is a list of objects in one record, and holds {stray!r:.40} in another. "
            "Write them alike."
        )
    table = _flat_table((child or {} for child in children), is_exact=True)
    rows = iter(table.rows)
    by_record = [list(filter(None, islice(rows, len(each)))) for each in listed]
    return Group(table.columns, by_record, table.arrays)


def _as_list(value: Any) -> list[Any]:
    if isinstance(value, list):
        return value
    return [value] if value else []


def _pairs(name: str, value: Any) -> list[Row]:
    if not isinstance(value, dict):
        return read_pairs(name, str(value or ""))
    cells = ((label, _cell(each, _exactly)) for label, each in value.items())
    return [{LABEL: (label,), VALUE: cell} for label, cell in cells if label and cell]


def _skip_space(text: str, position: int) -> int:
    match = _SPACE.match(text, position)
    return match.end() if match else position


def _unwrapped(document: dict[str, Any]) -> Any:
    """The records of `{"items": [...]}`, of `{"1": {...}, "2": {...}}`, or the object itself."""
    if is_feed(document):
        return document
    values = list(document.values())
    lists = [v for v in values if isinstance(v, list) and v and isinstance(v[0], dict)]
    # A record that has a title or a URL may hold a group, whose children have neither.
    if len(lists) == 1 and (has_known_header(lists[0][0]) or not has_known_header(document)):
        return lists[0]
    if values and all(isinstance(value, dict) for value in values):
        return _unwrapped(values[0]) if len(values) == 1 else values
    return document


def _flattened(record: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, dict) and "name" not in value:
            yield from _flattened(value, f"{prefix}{key}_")
        else:
            yield prefix + key, value


def _cell(value: Any, read: Callable[[str], Cell]) -> Cell:
    if isinstance(value, Numeral):
        return (value,)
    if isinstance(value, str):
        return read(value)
    if isinstance(value, list):
        return tuple(text for element in value for text in _cell(element, read))
    if isinstance(value, dict):
        return _cell(value.get("name"), read)
    return () if value is None else (str(value).lower(),)


def _exactly(text: str) -> Cell:
    return (text,) if text.strip() else ()


def _unless_null(text: str) -> Cell:
    return () if text.strip() in NULL_MARKS else _exactly(text.strip())
