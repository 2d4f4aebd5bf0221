"""The types that an attribute can declare."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from redundancy_spiders.values import codes, dates, measures, money, numbers
from redundancy_spiders.values.reading import UNKNOWN_NOTATION, Notation, Reading

Finder = Callable[[str, Notation], Iterator[Reading]]


class ValueType(NamedTuple):
    find: Finder
    """Finds the values whose own form shows their type, such as `117 min`."""
    fallback: Finder | None = None
    """Reads a value that is already known to be of the type, such as a bare `117`."""
    extra: Literal["currency", "unit"] | None = None
    has_decimals: bool = False


def _whole(text: str, notation: Notation) -> Iterator[Reading]:
    yield Reading(text, 0, text)


TYPES = {
    "text": ValueType(_whole),
    "number": ValueType(numbers.find_numbers, has_decimals=True),
    "year": ValueType(dates.find_years),
    "date": ValueType(dates.find_dates, dates.find_years_as_dates),
    "money": ValueType(money.find_money, numbers.find_numbers, "currency", has_decimals=True),
    "duration": ValueType(measures.find_durations, numbers.find_numbers, has_decimals=True),
    "length": ValueType(measures.LENGTH.find, numbers.find_numbers, "unit", has_decimals=True),
    "mass": ValueType(measures.MASS.find, numbers.find_numbers, "unit", has_decimals=True),
    "isbn": ValueType(codes.find_isbns),
    "phone": ValueType(codes.find_phones, _whole),
    "url": ValueType(codes.find_urls, _whole),
}


PAIRS = "pairs"
"""The type of a table of labels and values. It holds values, and is not read as one."""


def value_type(name: str) -> ValueType:
    if name not in TYPES:
        raise ValueError(f"there is no type called {name!r}; choose from {', '.join(TYPES)}")
    return TYPES[name]


def find_all(type_name: str, text: str, notation: Notation = UNKNOWN_NOTATION) -> list[Reading]:
    """Every piece of a text whose form shows it to be of this type."""
    return list(TYPES[type_name].find(text, notation))


def read(type_name: str, text: str, notation: Notation = UNKNOWN_NOTATION) -> Reading | None:
    """The value of a text that is meant to be of this type, or None if it holds none."""
    kind = TYPES[type_name]
    found = next(kind.find(text, notation), None)
    return next(kind.fallback(text, notation), None) if not found and kind.fallback else found
