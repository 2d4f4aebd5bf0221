"""The rows of all feeds, made ready to be compared."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

from redundancy_spiders.tables.cells import cell_text
from redundancy_spiders.tables.domains.model import Attribute
from redundancy_spiders.tables.merge.comparable import comparable, isbn_of, year_of
from redundancy_spiders.tables.model import SOURCES, Numeral, Row, Table, is_attribute
from redundancy_spiders.tables.reading import FEED_LIMITS, read_table
from redundancy_spiders.values.types import read, value_type

_NO_GROUPS: Mapping[str, list[Row]] = {}  # Shared, since there may be millions of rows.
_SAMPLE = 300
_NEARLY_ALL = 0.9
_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,14})(?:\.\d*[1-9])?")


class Feed(NamedTuple):
    name: str
    """It stands for the site in rows that name none."""
    table: Table


@dataclass(frozen=True, eq=False, slots=True)
class Mention:
    """What one site says about one entity."""

    site: str
    row: Row
    forms: Mapping[str, tuple[str, ...]]
    """Each attribute's values in their comparable form, in the row's order."""
    groups: Mapping[str, list[Row]]

    @property
    def url(self) -> str | None:
        return next(iter(self.row.get("link") or self.row.get("url", ())), None)


@dataclass(frozen=True)
class AttributeShape:
    """What the feeds together show about an attribute."""

    is_list: bool
    number_type: str | None
    """The type that reads its values, where they are written as numbers."""
    is_dated: bool
    is_isbn: bool


def read_feeds(paths: Sequence[Path]) -> list[Feed]:
    stems = [path.stem for path in paths]
    return [
        Feed(path.stem if stems.count(path.stem) == 1 else str(path), read_table(path, FEED_LIMITS))
        for path in paths
    ]


def find_shapes(feeds: Sequence[Feed], known: Mapping[str, Attribute]) -> dict[str, AttributeShape]:
    """CSV has no types, so what a known domain says of a column counts too."""
    names = dict.fromkeys(n for feed in feeds for n in feed.table.names if is_attribute(n))
    return {
        name: attribute_shape(name, [feed.table for feed in feeds], known.get(name))
        for name in names
    }


def find_mentions(feeds: Sequence[Feed], shapes: Mapping[str, AttributeShape]) -> list[Mention]:
    forms_of = {name: cache(_comparer(shape)) for name, shape in shapes.items()}
    mentions = []
    for feed in feeds:
        for number, row in enumerate(feed.table.rows):
            groups = {name: group.children[number] for name, group in feed.table.groups.items()}
            forms = {n: tuple(map(forms_of[n], cell)) for n, cell in row.items() if n in forms_of}
            if forms or any(groups.values()):
                site = row.get("site", (feed.name,))[0]
                mentions.append(Mention(site, row, forms, groups or _NO_GROUPS))
    return mentions


def sources_of(mention: Mention) -> tuple[str, ...]:
    """A row of an earlier merge names its own sites."""
    return mention.row.get(SOURCES, (mention.site,))


def typed(shape: AttributeShape, text: str) -> str | int | float:
    if shape.number_type is None:
        return str(text)
    if _PLAIN_NUMBER.fullmatch(text) or isinstance(text, Numeral):
        return int(text) if text.lstrip("-").isdecimal() else float(text)
    reading = read(shape.number_type, text)
    return reading.value if reading else str(text)


def _comparer(shape: AttributeShape) -> Callable[[str], str]:
    if shape.is_isbn:
        return lambda text: isbn_of(text) or comparable(text)
    if shape.number_type:
        return lambda text: comparable(cell_text(typed(shape, text)))
    return comparable


def attribute_shape(name: str, tables: Sequence[Table], known: Attribute | None) -> AttributeShape:
    columns = [(t, column) for t in tables for column in t.columns if column.name == name]
    values = [found for table, _ in columns if (found := table.values(name))]
    sample = [value for found in values for value in found[:: 1 + len(found) // _SAMPLE]]
    declared = next((column.type for _, column in columns if column.type), None)
    is_isbn = _nearly_all(isbn_of, sample)
    return AttributeShape(
        is_list=bool(known and known.is_list) or any(t.holds_lists(c) for t, c in columns),
        number_type=None if is_isbn else _number_type(declared, known, values),
        is_dated=_nearly_all(year_of, sample),
        is_isbn=is_isbn,
    )


def _number_type(
    declared: str | None, known: Attribute | None, values: list[list[str]]
) -> str | None:
    type_name = declared or (known.type if known else None)
    plain = [found for found in values if all(map(_PLAIN_NUMBER.fullmatch, found))]
    if type_name:
        is_numeric = type_name == "year" or value_type(type_name).has_decimals
        return type_name if is_numeric and (declared or plain) else None
    is_marked = any(all(isinstance(value, Numeral) for value in found) for found in values)
    rest_is_plain = all(
        isinstance(value, Numeral) or _PLAIN_NUMBER.fullmatch(value)
        for found in values
        for value in found
    )
    return "number" if is_marked and rest_is_plain else None


def _nearly_all(test: Callable[[str], str | None], sample: Sequence[str]) -> bool:
    return bool(sample) and sum(bool(test(v)) for v in sample) >= _NEARLY_ALL * len(sample)
