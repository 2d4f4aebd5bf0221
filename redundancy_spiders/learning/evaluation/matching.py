"""Which item is which true record, and which of its values are true."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain, product
from typing import NamedTuple, TypeAlias
from urllib.parse import unquote

from redundancy_spiders.learning.evaluation.truth import Spellings, TrueRecord, Truth
from redundancy_spiders.pages.text import squeeze
from redundancy_spiders.values.numbers import NUMBER, to_number
from redundancy_spiders.values.reading import Notation
from redundancy_spiders.values.types import find_all

Value: TypeAlias = str | int | float
Values: TypeAlias = Mapping[str, Sequence[Value]]
"""An item, with each of its columns as a list."""

_PLAIN_MARKS = str.maketrans({"‘": "'", "’": "'", "“": '"', "”": '"', "–": "-", "—": "-"})
_PLAIN_NUMBER = re.compile(r"-?[0-9]+(?:\.[0-9]+)?")
_ISO_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_GROUPED = re.compile(r"[0-9]{1,3}(?:[., ][0-9]{3})+(?:[.,][0-9]{2})?|[0-9]+(?:,[0-9]{2}|\.00)")
_WORD = re.compile(r"[^\W\d]+")
_LONGEST_AMOUNT = 20


class Item(NamedTuple):
    values: Values
    groups: Mapping[str, Sequence[Item]] = {}
    """Each group's children, whose columns are named like `cast.actor`."""


class ValueComparison(NamedTuple):
    right: int
    wrong: list[Value]
    missed: list[Spellings]


class ItemPair(NamedTuple):
    """An item and its true record. A stray item or a missed record has an empty partner."""

    page: str
    given: Values
    true: Mapping[str, Sequence[Spellings]]
    children: Sequence[ItemPair] = ()
    """The same for the children of their groups, so that a role counts only beside its actor."""

    def compare(self, column: str, attribute: str) -> ValueComparison:
        """Each true value makes one given value right, so a repeat is wrong."""
        given, missed = self.given.get(column, ()), list(self.true.get(attribute, ()))
        wrong = []
        for value in given:
            if match := next((true for true in missed if matches_truth(value, true)), None):
                missed.remove(match)
            else:
                wrong.append(value)
        return ValueComparison(len(given) - len(wrong), wrong, missed)

    @property
    def agreement(self) -> int:
        """How many of the record's attributes the item has at least partly right."""
        return sum(self.compare(name, name).right > 0 for name in self.true)


def matches_truth(value: Value, true: Spellings) -> bool:
    """Text matches but for case, spacing and the style of quotes and dashes.

    A number, a date and a URL also match any spelling that means them, and an amount with its
    unit and the bare number match each other.
    """
    return any(_means(value, spelling) for spelling in true)


@lru_cache(maxsize=1 << 17)
def _means(value: Value, spelling: str) -> bool:
    if not isinstance(value, str):
        return len(_WORD.findall(spelling)) < 2 and abs(value) in _sizes(spelling)
    if _bare(value) == _bare(spelling):
        return True
    if "://" in value:
        ending = _bare(unquote(spelling)).lstrip("./")
        return any(map(spelling.count, "/?.")) and _bare(unquote(value)).endswith(ending or "/")
    if _ISO_DATE.fullmatch(value):
        orders = (Notation(day_first=order) for order in (True, False))
        return any(date.value == value for n in orders for date in find_all("date", spelling, n))
    if _PLAIN_NUMBER.fullmatch(spelling) and len(value) < _LONGEST_AMOUNT:
        amounts = (each.text for kind in ("money", "length") for each in find_all(kind, value))
        is_amount = value in amounts or bool(_GROUPED.fullmatch(value))
        return is_amount and float(spelling) in _sizes(value)
    return False


def _sizes(text: str) -> set[float]:
    """What a text's only number may be, with either decimal mark."""
    found = re.findall(NUMBER, text)
    if len(found) != 1:
        return set()
    return {to_number(found[0], Notation(decimal=mark)) for mark in (".", ",")}


def pair_with_truth(
    items: Iterable[Item], truth: Truth, discovered: bool = False
) -> list[ItemPair]:
    """Every record and every item of the labelled pages, paired within each page.

    The names of `discovered` columns mean nothing, so there a value agrees in any column.
    """
    records_on: dict[str, list[TrueRecord]] = defaultdict(list)
    page_called: dict[str, str] = {}
    for record in truth.records:
        records_on[record.page].append(record)
        page_called |= {unquote(name): record.page for name in (record.page, record.url) if name}
    items_on: dict[str, list[Item]] = defaultdict(list)
    for item in items:
        names = (name for url in item.values.get("url", ()) for name in _endings(str(url)))
        if page := next(filter(None, map(page_called.get, names)), None):
            items_on[page].append(item)
    return [
        pair
        for page, records in records_on.items()
        for pair in _paired(page, items_on[page], records, discovered)
    ]


def _endings(url: str) -> Iterator[str]:
    """The URL, then ever shorter ends of its path, since a truth may give a file's name alone."""
    parts = unquote(url).split("/")
    yield "/".join(parts)
    for first in range(1, len(parts)):
        yield "/".join(["", *parts[first:]])
        yield "/".join(parts[first:])


def _paired(
    page: str, items: Sequence[Item], records: Sequence[TrueRecord], discovered: bool = False
) -> Iterator[ItemPair]:
    """The best agreements go first, and between equals those nearest in the page's order."""
    tolerated = [record.tolerated for record in records if record.tolerated]
    given = [_without(item.values, tolerated) for item in items]
    held = [{_bare(str(value)) for cell in each.values() for value in cell} for each in given]

    def cost(places: tuple[int, int]) -> tuple[int, int]:
        i, r = places
        if discovered:
            true = (chain.from_iterable(cell) for cell in records[r].values.values())
            return -sum(not held[i].isdisjoint(map(_bare, each)) for each in true), abs(i - r)
        return -ItemPair(page, given[i], records[r].values).agreement, abs(i - r)

    record_of: dict[int, int] = {}
    unpaired = set(range(len(records)))
    for i, r in sorted(product(range(len(items)), range(len(records))), key=cost):
        if i not in record_of and r in unpaired:
            record_of[i] = r
            unpaired.remove(r)
    nothing = TrueRecord(page, {})
    for i, item in enumerate(items):
        record = records[record_of[i]] if i in record_of else nothing
        yield _pair(page, item._replace(values=given[i]), record)
    yield from (_pair(page, Item({}), records[r]) for r in sorted(unpaired))


def _pair(page: str, item: Item, record: TrueRecord) -> ItemPair:
    children = [
        pair
        for name in dict.fromkeys([*record.groups, *item.groups])
        for pair in _paired(page, item.groups.get(name, ()), record.groups.get(name, ()))
    ]
    return ItemPair(page, item.values, record.values, children)


def _without(item: Values, tolerated: list[Mapping[str, Sequence[Spellings]]]) -> Values:
    kept = dict(item)
    for name, values in (entry for record in tolerated for entry in record.items()):
        kept[name] = [v for v in kept.get(name, ()) if not any(matches_truth(v, t) for t in values)]
    return kept


@lru_cache(maxsize=1 << 16)
def _bare(text: str) -> str:
    plain = unicodedata.normalize("NFKC", text).translate(_PLAIN_MARKS)
    return squeeze(plain).replace(" ", "").casefold()
