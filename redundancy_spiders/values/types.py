"""The types that an attribute can declare."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from redundancy_spiders.values import codes, date_parsing, dates, measures, money, numbers
from redundancy_spiders.values.digits import in_any_script
from redundancy_spiders.values.reading import UNKNOWN_NOTATION, Finder, Notation, Reading

CACHED_READINGS = 4096


class ValueType(NamedTuple):
    find: Finder
    """Finds the values whose own form shows their type, such as `117 min`."""
    fallback: Finder | None = None
    """Reads a value that is already known to be of the type, such as a bare `117`."""
    extra: Literal["currency", "unit"] | None = None
    has_decimals: bool = False
    parse: Finder | None = None
    """Reads a text that is known to be of the type more closely than `find`, and in its place."""


def _whole(text: str, notation: Notation) -> Iterator[Reading]:
    yield Reading(text, 0, text)


TYPES = {
    "text": ValueType(_whole),
    "number": ValueType(numbers.find_numbers, has_decimals=True),
    "year": ValueType(dates.find_years),
    "date": ValueType(dates.find_dates, dates.find_years_as_dates, parse=date_parsing.parse_date),
    "money": ValueType(
        money.find_money,
        money.find_bare_amounts,
        "currency",
        has_decimals=True,
        parse=money.parse_price,
    ),
    "duration": ValueType(measures.find_durations, numbers.find_numbers, has_decimals=True),
    "length": ValueType(measures.LENGTH.find, numbers.find_numbers, "unit", has_decimals=True),
    "mass": ValueType(measures.MASS.find, numbers.find_numbers, "unit", has_decimals=True),
    "isbn": ValueType(codes.find_isbns),
    "phone": ValueType(codes.find_phones, _whole),
    "url": ValueType(codes.find_urls, _whole),
}


PAIRS = "pairs"
"""The type of a table of labels and values. It holds values, and is not read as one."""
_KEPT_AS_SPELLED = frozenset({"text", "phone", "url"})


def value_type(name: str) -> ValueType:
    if name not in TYPES:
        raise ValueError(f"there is no type called {name!r}; choose from {', '.join(TYPES)}")
    return TYPES[name]


def find_all(type_name: str, text: str, notation: Notation = UNKNOWN_NOTATION) -> list[Reading]:
    """Every piece of a text whose form shows it to be of this type."""
    return list(_found(type_name, TYPES[type_name].find, text, notation))


def read(type_name: str, text: str, notation: Notation = UNKNOWN_NOTATION) -> Reading | None:
    """The value of a text that is meant to be of this type, or None if it holds none."""
    if type_name == "text":
        return Reading(text, 0, text)
    return _read(type_name, text, notation)


@lru_cache(maxsize=CACHED_READINGS)
def _read(type_name: str, text: str, notation: Notation) -> Reading | None:
    kind = TYPES[type_name]
    for find in filter(None, (kind.parse or kind.find, kind.fallback)):
        if reading := next(_found(type_name, find, text, notation), None):
            return reading
    return None


def _found(type_name: str, find: Finder, text: str, notation: Notation) -> Iterator[Reading]:
    if type_name in _KEPT_AS_SPELLED or text.isascii():
        return find(text, notation)
    return in_any_script(find, text, notation)
