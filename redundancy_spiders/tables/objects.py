"""Reading JSON and JSON Lines."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import Any

from redundancy_spiders.tables.cells import NULL_MARKS, read_cell
from redundancy_spiders.tables.grid import distinct_columns, table_from_lines
from redundancy_spiders.tables.headers import read_header
from redundancy_spiders.tables.model import Cell, Numeral, Row, Table, TableError, is_feed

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
    if records and all(isinstance(record, list) for record in records):
        lines = [[cell if isinstance(cell, str) else "" for cell in cells] for cells in records]
        return table_from_lines(
            line for line in enumerate(lines, start=1) if any(map(str.strip, line[1]))
        )
    for number, record in enumerate(records, start=1):
        if not isinstance(record, dict):
            raise TableError(f'record {number} is no object. Write each like {{"name": "..."}}.')
    fields = [dict(_flattened(record, "")) for record in records]
    header = cache(read_header)
    columns = distinct_columns(header(key) for record in fields for key in record)
    arrays = frozenset(
        header(key).name for record in fields for key in record if isinstance(record[key], list)
    )
    # JSON that was made from a sheet has no arrays, and bars in their place.
    read: Callable[[str], Cell] = read_cell
    if is_feed([column.name for column in columns]):
        read = _exactly
    elif arrays:
        read = _unless_null
    rows: list[Row] = [
        {
            name: cell
            for key in record
            if (name := header(key).name) and (cell := _cell(record[key], read))
        }
        for record in fields
    ]
    return Table(columns, [row for row in rows if row], arrays)


def _skip_space(text: str, position: int) -> int:
    match = _SPACE.match(text, position)
    return match.end() if match else position


def _unwrapped(document: dict[str, Any]) -> Any:
    """The records of `{"items": [...]}`, of `{"1": {...}, "2": {...}}`, or the object itself."""
    values = list(document.values())
    lists = [v for v in values if isinstance(v, list) and v and isinstance(v[0], dict)]
    if len(lists) == 1:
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
