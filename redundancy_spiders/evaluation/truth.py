"""The true values of a site's records."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias

import msgspec

from redundancy_spiders.errors import UserError
from redundancy_spiders.sources.files import head_of, unreadable
from redundancy_spiders.tables.headers import column_name
from redundancy_spiders.tables.model import Row, is_attribute
from redundancy_spiders.tables.reading import read_table, to_text

Spellings: TypeAlias = tuple[str, ...]
"""Equally good spellings of one value, the preferred one first."""

_Written: TypeAlias = str | int | float
_WrittenValues: TypeAlias = dict[str, list[_Written | list[_Written]] | _Written | None]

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

    def as_row(self) -> Row:
        return {name: tuple(value[0] for value in values) for name, values in self.values.items()}


@dataclass(frozen=True)
class Truth:
    records: Sequence[TrueRecord]
    absent: Sequence[str] = ()
    """The attributes that the site does not show."""

    @property
    def attributes(self) -> list[str]:
        """The attributes to score."""
        counts = Counter(name for record in self.records for name in record.values)
        return [name for name in counts if counts[name] >= LEAST_SHARE * len(self.records)]

    @property
    def lists_records(self) -> bool:
        return len({record.page for record in self.records}) < len(self.records)


class _Line(msgspec.Struct):
    values: _WrittenValues
    page: str | None = None
    url: str | None = None
    tolerated: _WrittenValues = {}


def read_truth(path: Path) -> Truth:
    """A `truth.jsonl` with the `absent.txt` beside it, or any table with a `url` or `page`."""
    is_nested = path.suffix == ".jsonl" and '"values"' in to_text(head_of(path))
    records = _nested_records(path) if is_nested else _table_records(path)
    if not any(record.values for record in records):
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
        records.append(TrueRecord(page, _spelled(line.values), _spelled(line.tolerated), line.url))
    return records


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
    names = [name for name in table.names if is_attribute(name) and name != key]
    return [
        TrueRecord(row[key][0], {n: [(value,) for value in row[n]] for n in names if n in row})
        for row in table.rows
    ]
