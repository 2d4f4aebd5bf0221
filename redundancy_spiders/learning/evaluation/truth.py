"""The true values of a site's records."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

import msgspec

from redundancy_spiders.errors import UserError
from redundancy_spiders.files import unreadable
from redundancy_spiders.sites.sources.files import head_of
from redundancy_spiders.tables.headers import column_name
from redundancy_spiders.tables.model import Row, is_attribute
from redundancy_spiders.tables.reading import read_table, to_text

Spellings: TypeAlias = tuple[str, ...]
"""Equally good spellings of one value, the preferred one first."""

_Written: TypeAlias = str | int | float
_WrittenValues: TypeAlias = dict[str, list[_Written | list[_Written]] | _Written | None]

_NESTED = re.compile(r'"values"|"group".*"children"')

LEAST_SHARE = 0.2
"""An attribute is scored where at least this share of a site's records show it."""


@dataclass(frozen=True, eq=False)
class TrueRecord:
    page: str
    """Its page's file name, or that page's URL."""
    values: Mapping[str, Sequence[Spellings]]
    tolerated: Mapping[str, Sequence[Spellings]] = field(default_factory=dict)
    """Values that count neither for nor against an item."""
    url: str | None = None
    groups: Mapping[str, Sequence[TrueRecord]] = field(default_factory=dict)
    """Each group's children, whose attributes are named like `cast.actor`."""

    def as_row(self) -> Row:
        return {name: tuple(value[0] for value in values) for name, values in self.values.items()}


@dataclass(frozen=True)
class Truth:
    records: Sequence[TrueRecord]
    absent: Sequence[str] = ()
    """The attributes that the site does not show."""
    given: Sequence[TrueRecord] = ()
    """The records that training was given, on pages that are scored. They count neither way."""

    @property
    def attributes(self) -> list[str]:
        """The attributes to score."""
        counts = Counter(name for record in self.records for name in record.values)
        return [name for name in counts if counts[name] >= LEAST_SHARE * len(self.records)]

    @property
    def groups(self) -> list[str]:
        return list(dict.fromkeys(name for record in self.records for name in record.groups))

    @property
    def lists_records(self) -> bool:
        return len({record.page for record in self.records}) < len(self.records)


class _Line(msgspec.Struct):
    values: _WrittenValues = {}
    page: str | None = None
    url: str | None = None
    tolerated: _WrittenValues = {}
    group: str | None = None
    children: list[_WrittenValues] = []


def read_truth(path: Path) -> Truth:
    """A `truth.jsonl` with the `absent.txt` beside it, or any table with a `url` or `page`."""
    is_nested = path.suffix == ".jsonl" and bool(_NESTED.search(to_text(head_of(path))))
    records = _nested_records(path) if is_nested else _table_records(path)
    if not any(record.values or any(record.groups.values()) for record in records):
        raise UserError(f"{path} holds no true value. Give each page a row with its values.")
    absent = path.with_name("absent.txt")
    return Truth(records, read_text(absent).split() if is_nested and absent.exists() else ())


def read_text(path: Path) -> str:
    try:
        return to_text(path.read_bytes())
    except OSError as error:
        raise unreadable(path, error) from error


def _nested_records(path: Path) -> list[TrueRecord]:
    records = []
    for number, text in enumerate(read_text(path).split("\n"), 1):
        if not text.strip():
            continue
        try:
            line = msgspec.json.decode(text, type=_Line)
        except msgspec.DecodeError as error:
            raise UserError(f"{path}, line {number}: {error}. Correct that line.") from error
        if not (page := line.page or line.url):
            raise UserError(f'{path}, line {number} has no "page" or "url". Add one.')
        groups = {}
        if line.group:
            name = column_name(line.group)
            groups[name] = _children(page, name, map(_spelled, line.children))
        values, tolerated = _spelled(line.values), _spelled(line.tolerated)
        records.append(TrueRecord(page, values, tolerated, line.url, groups))
    return records


def _children(
    page: str, group: str, children: Iterable[Mapping[str, Sequence[Spellings]]]
) -> list[TrueRecord]:
    return [TrueRecord(page, {f"{group}.{n}": child[n] for n in child}) for child in children]


def _spelled(written: _WrittenValues) -> dict[str, list[Spellings]]:
    spelled = {
        column_name(name): [tuple(map(str, _listed(v))) for v in _listed(values) if _listed(v)]
        for name, values in written.items()
    }
    return {name: values for name, values in spelled.items() if values}


def _listed(value: object) -> list[object]:
    return [one for one in (value if isinstance(value, list) else [value]) if one not in (None, "")]


def _table_records(path: Path) -> list[TrueRecord]:
    table = read_table(path)
    key = next((name for name in ("url", "page") if name in table.names), None)
    if key is None:
        raise UserError(f"{path} does not say which page a row is from. Add a column called url.")
    if unplaced := sum(key not in row for row in table.rows):
        raise UserError(f"{unplaced} of the rows of {path} have no {key}. Fill that column in.")
    records = []
    for number, row in enumerate(table.rows):
        page = row[key][0]
        values = _as_true({n: row[n] for n in row if is_attribute(n) and n != key})
        groups = {
            name: _children(page, name, map(_as_true, group.children[number]))
            for name, group in table.groups.items()
        }
        records.append(TrueRecord(page, values, groups=groups))
    return records


def _as_true(row: Row) -> dict[str, list[Spellings]]:
    return {name: [(value,) for value in cell] for name, cell in row.items()}
