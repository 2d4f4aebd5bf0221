"""Which row is this? The columns that identify a row, and the pairing of rows that share a key."""

from __future__ import annotations

import json
import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from enum import IntEnum
from itertools import combinations
from statistics import median
from typing import TypeAlias

from redundancy_spiders.tables.headers import is_naming

Row: TypeAlias = Mapping[str, str]
"""Each value is `spelled`."""

ADDRESSES = ("url", "link")
NEIGHBOURS = 50
"""A changed row is sought among so many namesakes to either side of its place."""

_IDENTIFIED = 0.9
"""A few namesakes are paired by their other values. A column added for them might change."""
_MOST_COLUMNS = 3
_MOST_CANDIDATES = 12
_LONG_TEXT = 150
_MOST_FORMS = 0.5  # Of its different values. Amounts differ in their digits alone.
_LEAST_AGREEMENT = 0.5

_ID = re.compile(r"_?(?:id|uuid|guid|sku|isbn|slug|key|code)")
_OTHER_ID = re.compile(rf".*[_.]{_ID.pattern}")
_DATE = re.compile(r"(?:1[5-9]|20)\d\d(?:-\d\d.*)?|\d\d?[./-]\d\d?[./-]\d{4}.*")
_AMOUNT = re.compile(r"^\W*(?:[A-Z]{3} )?\d|[$€£¥₹₽₩%]|\d[.,]\d|\(\d+\)")
_DIGITS = re.compile(r"[\d.,\s]+")


class _Kind(IntEnum):
    """From the least likely to change while a record stays, to the most."""

    ID = 0
    NAME = 1
    WORDS = 2
    ADDRESS = 3
    LONG_TEXT = 4
    DATE = 5
    AMOUNT = 6


def spelled(value: object) -> str:
    """One text for a value, whether it comes from a page, a feed or a database."""
    if isinstance(value, float | Decimal):
        return str(int(value)) if value % 1 == 0 else f"{float(value):.15g}"
    if isinstance(value, list | tuple):
        return "|".join(map(spelled, value))
    if isinstance(value, dict):
        return json.dumps(value, sort_keys=True, default=str)
    return "" if value is None else str(value)


def are_own_addresses(addresses: Iterable[str], rows: Iterable[Hashable]) -> bool:
    """Whether nearly each of the different rows has an address that no other has."""
    return len(set(addresses) - {""}) >= _IDENTIFIED * len(set(rows))


def choose_key(rows: Sequence[Row], names: Sequence[str]) -> tuple[str, ...]:
    """The fewest columns that tell these rows apart. Never a price or a count, if there is more."""
    columns = {name: [row.get(name, "") for row in rows] for name in names}
    kinds = {name: _kind(name, texts) for name, texts in columns.items() if any(texts)}
    steady = sorted((n for n in kinds if kinds[n] < _Kind.AMOUNT), key=kinds.__getitem__)

    def distinct(key: Sequence[str]) -> int:
        return len(set(zip(*(columns[name] for name in key), strict=True)))

    def keys(worst: _Kind) -> Iterator[tuple[str, ...]]:
        candidates = [name for name in steady if kinds[name] <= worst][:_MOST_CANDIDATES]
        for size in range(1, _MOST_COLUMNS + 1):
            yield from combinations(candidates, size)

    enough = _IDENTIFIED * distinct(names)
    tried = [*keys(_Kind.ADDRESS), *keys(_Kind.DATE)]
    best = max(tried, key=lambda key: min(distinct(key), enough), default=())
    if not best or distinct(best) == 1 < enough:
        return tuple((list(kinds) or names)[:1])  # A table of numbers leads with its subject.
    return tuple(name for name in names if name in best)


def pair_namesakes(old: Sequence[Row], new: Sequence[Row]) -> dict[int, int]:
    """For rows with one key, the place in `old` of each of `new` that is there.

    Equal rows pair first, those of one page before others, and then the most alike. A row that is
    like none is another record.
    """
    if len(old) == len(new) == 1:
        return {0: 0}
    pairs: dict[int, int] = {}
    for ignored in (None, "url"):
        free, taken = defaultdict(list), set(pairs.values())
        for place in reversed(range(len(old))):
            if place not in taken:
                free[_filled(old[place], ignored)].append(place)
        for place, row in enumerate(new):
            if place not in pairs and (equal := free.get(_filled(row, ignored))):
                pairs[place] = equal.pop()
    taken = set(pairs.values())
    left = [place for place in range(len(old)) if place not in taken]
    unpaired = [place for place in range(len(new)) if place not in pairs]
    offers = sorted(
        (-_agreement(old[other], new[place]), place, other)
        for rank, place in enumerate(unpaired)
        for other in left[max(rank - NEIGHBOURS, 0) : rank + NEIGHBOURS]
    )
    for disagreement, place, other in offers:
        if -disagreement >= _LEAST_AGREEMENT and place not in pairs and other not in taken:
            pairs[place] = other
            taken.add(other)
    return pairs


def _kind(name: str, texts: Sequence[str]) -> _Kind:
    values = set(texts) - {""}
    if _ID.fullmatch(name):
        return _Kind.ID
    if is_naming(name):
        return _Kind.NAME
    if _OTHER_ID.fullmatch(name) or all("://" in value for value in values):
        return _Kind.ADDRESS
    if all(map(_DATE.fullmatch, values)):
        return _Kind.DATE
    forms = {_DIGITS.sub("", value) for value in values}
    are_amounts = median(bool(_AMOUNT.search(value)) for value in values)
    if are_amounts and len(forms) <= max(_MOST_FORMS * len(values), 1):
        return _Kind.AMOUNT
    return _Kind.LONG_TEXT if median(map(len, values)) > _LONG_TEXT else _Kind.WORDS


def _filled(row: Row, ignored: str | None) -> frozenset[tuple[str, str]]:
    return frozenset((name, text) for name, text in row.items() if text and name != ignored)


def _agreement(old: Row, new: Row) -> float:
    """The share of the newer row's columns, filled in either, in which they agree."""
    names = [n for n in new if n != "url" and n != "site" and (new[n] or old.get(n))]
    return sum(old.get(name) == new[name] for name in names) / max(len(names), 1)
