"""One flat form for an item of any format, in which two items can be compared."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import zip_longest
from typing import Any, TypeAlias
from unicodedata import normalize

from redundancy_spiders.tables.cells import read_cell, read_places
from redundancy_spiders.tables.groups import children_of, dotted_groups, pairs_of
from redundancy_spiders.tables.headers import column_name
from redundancy_spiders.tables.model import LABEL, VALUE
from redundancy_spiders.values.digits import plain_digits

Flat: TypeAlias = dict[str, list[Any]]
"""Each column's values. In a column such as `cast.actor`, None keeps a child's place."""

_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,29})(?:\.\d+)?(?:[eE][-+]?\d{1,2})?", re.ASCII)


class Flattener:
    """Flattens items, and notes their shapes so as to give them back as JSON would hold them.

    CSV has no types, so what either feed shows of a column counts for both.
    """

    def __init__(self) -> None:
        self.groups: dict[str, dict[str, None]] = {}
        """Each group's fields, in order."""
        self._attributes: dict[str, str] = {}
        self._lists: set[str] = set()
        self._numbers: set[str] = set()
        self._name = cache(column_name)

    def attribute_of(self, column: str) -> str:
        """`cast` for `cast.actor`."""
        return self._attributes.get(column, column)

    def flatten(self, item: Mapping[str, Any]) -> Flat:
        flat: Flat = {}
        for key, value in item.items():
            name = self._name(key)
            if isinstance(value, list) and not _are_children(value):
                self._lists.add(name)
                flat[name] = value
            elif isinstance(value, list | dict):
                flat.update(self._group_columns(name, children_of(value)))
            elif value is not None and value != "":
                flat[name] = [value]
        for name, values in flat.items():
            if not {int, float}.isdisjoint(map(type, values)):
                self._numbers.add(name)
        return flat

    def flatten_cells(self, cells: Mapping[str, str]) -> Flat:
        flat: Flat = {}
        for name, text in cells.items():
            if "." in name:
                places = read_places(text)
                flat[name] = [list(p) if len(p) > 1 else next(iter(p), None) for p in places]
                if len(places) > 1:
                    self._note_group_of(name, list(cells))
            else:
                flat[name] = list(read_cell(text))
            if len(flat[name]) > 1:
                self._lists.add(name)
        return flat

    def value(self, flat: Flat, attribute: str) -> object:
        """An attribute as a JSON feed holds it."""
        if attribute not in self.groups:
            values = self._typed(flat, attribute)
            if not values:
                return None
            return values if attribute in self._lists else values[0]
        fields = list(self.groups[attribute])
        places = zip_longest(*(self._typed(flat, f"{attribute}.{field}") for field in fields))
        children = [dict(zip(fields, values, strict=True)) for values in places]
        if set(fields) == {LABEL, VALUE}:
            return pairs_of(children) or None
        return children or None

    def _typed(self, flat: Flat, column: str) -> list[Any]:
        values = flat.get(column, [])
        return list(map(_as_number, values)) if column in self._numbers else values

    def _group_columns(
        self, group: str, children: Iterable[Mapping[str, Any]]
    ) -> Iterator[tuple[str, list[Any]]]:
        children = list(children)
        for key in dict.fromkeys(key for child in children for key in child):
            column = self._note_field(group, self._name(key))
            if any(values := [child.get(key) for child in children]) or 0 in values:
                yield column, values

    def _note_group_of(self, column: str, columns: list[str]) -> None:
        if column not in self._attributes:
            group = column.partition(".")[0]
            for field in dotted_groups(columns).get(group, ()):
                self._note_field(group, field)

    def _note_field(self, group: str, field: str) -> str:
        column = f"{group}.{field}"
        self.groups.setdefault(group, {})[field] = None
        self._attributes[column] = group
        return column


def differing_columns(old: Flat, new: Flat) -> list[str]:
    return [name for name in old | new if not _are_same(old.get(name, []), new.get(name, []))]


def _are_children(values: list[Any]) -> bool:
    return bool(values) and all(isinstance(value, dict) for value in values)


def _are_same(old: Any, new: Any) -> bool:
    """Text equals a number that it spells. Two texts are compared as text: 1.10 is not 1.1."""
    if old == new:
        return True
    if isinstance(old, list) or isinstance(new, list):
        lists = (each if isinstance(each, list) else [each] for each in (old, new))
        return all(_are_same(one, other) for one, other in zip_longest(*lists))
    if isinstance(old, bool) or isinstance(new, bool):
        return str(old).lower() == str(new).lower()
    if isinstance(old, str) and isinstance(new, str):
        return _as_typed(old) == _as_typed(new)
    return isinstance(old, str) != isinstance(new, str) and _as_number(old) == _as_number(new)


def _as_typed(text: str) -> str:
    """One spelling for the accents, and for a number's digits, whichever keyboard made them."""
    digits = plain_digits(text)
    return digits.removesuffix(".0") if _NUMBER.fullmatch(digits) else normalize("NFC", text)


def _as_number(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_as_number, value))
    if isinstance(value, str) and _NUMBER.fullmatch(digits := plain_digits(value)):
        return int(digits) if digits.lstrip("-").isdecimal() else float(digits)
    return value
