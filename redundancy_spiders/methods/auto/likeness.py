"""What an attribute's values look like, learned from the known ones."""

from __future__ import annotations

import math
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate

from redundancy_spiders.values.types import find_all, read

LEVEL_MARK = re.compile(r" (?:::|[>»›]) ")

_INFERRED_TYPES = ("isbn", "url", "year", "date", "money", "duration", "length", "mass", "number")
_MOST_EXAMPLES = 400
_WORD_COUNTS = (1, 2, 3, 5, 8, 13, 21, 40, 80)
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_TOKEN = re.compile(r"[^\W\d_]{2,}|[:(|·•#]| [-–—/] ")
_MARKS = {"(": "([", ":": ":", ",": ",;", "|": "|•·»", "/": "/"}
_PROSE_WORDS = 4
_FREE_IN_PROSE = frozenset({"(", ":", ",", "/", "numbers"})
_RARE = 0.1
"""A trait of fewer values than this counts against a value that has it."""


def mean(numbers: Iterable[float]) -> float:
    """Several times as fast as the standard library's, which the search would spend most on."""
    listed = list(numbers)
    return sum(listed) / len(listed)


@lru_cache(maxsize=1 << 16)
def tokens(value: str) -> frozenset[str]:
    """A value's words, and the marks with which templates part two values."""
    return frozenset(_TOKEN.findall(value.casefold()))


def levels(value: str) -> list[str]:
    """What other sites may call `Fiction > Crime > Noir`: any one level, or the first few."""
    names = LEVEL_MARK.split(value)
    return [*names, *accumulate(names, "{} {}".format)] if len(names) > 1 else []


def spread(values: Sequence[str]) -> Sequence[str]:
    """At most a few hundred of the values, evenly spaced."""
    return values[:: math.ceil(len(values) / _MOST_EXAMPLES) or 1]


def infer_type(values: Sequence[str]) -> str:
    """The type in which to compare values that have no declared one. It never changes an item."""
    values = spread(values)
    for name in _INFERRED_TYPES:
        if values and sum(is_wholly(name, value) for value in values) >= 0.7 * len(values):
            return name
    return "text"


def measured_as(value: str) -> str | None:
    """The type of a value that is nothing but a date, a duration or a price."""
    is_short_with_digit = len(value) <= 30 and _NUMBER.search(value)
    kinds = ("date", "duration", "money") if is_short_with_digit else ()
    return next((kind for kind in kinds if is_wholly(kind, value)), None)


def is_wholly(type_name: str, value: str) -> bool:
    found = find_all(type_name, value)
    if type_name == "date" and not found:
        return is_wholly("year", value)
    if type_name == "number":  # It may have a unit that no type knows.
        words = value.split()
        is_name = len(words) > 2 and all(word[0].isupper() for word in words[1:])
        return len(found) == 1 and found[0].start <= 1 and len(words) <= 4 and not is_name
    share = 1 if type_name == "year" else 0.6
    return bool(found) and sum(len(each.text) for each in found) >= share * len(value)


def magnitude(type_name: str, value: str) -> float | None:
    reading = read(type_name, value)
    return reading.magnitude if reading else None


class Shape:
    """How usual a value's length, digits and punctuation are among the known values."""

    def __init__(self, values: Sequence[str]) -> None:
        values = spread(values)
        self._size = len(values)
        self.is_prose = mean(len(value.split()) for value in values) >= _PROSE_WORDS
        # A few examples cannot show every length, and other sites write at more length.
        neighbours = {-1: 0.3, 1: 1.0, 2: 0.5} if self.is_prose else {-1: 0.3, 1: 0.3}
        counts: dict[tuple[str, int], float] = defaultdict(float)
        for value in values:
            traits = _traits(value)
            for trait in traits:
                counts[trait] += 1
            for shift, weight in neighbours.items():
                counts["words", traits[0][1] + shift] += weight
        self._counts = dict(counts)

    def fit(self, value: str) -> float:
        """From 1 for a value with nothing unusual, down towards 0."""
        fit = 1.0
        for trait in _traits(value):
            share = (self._counts.get(trait, 0) + 0.15) / (self._size + 1)
            if share < _RARE and not (self.is_prose and trait[0] in _FREE_IN_PROSE):
                fit *= (share / _RARE) ** 0.25
        return fit


def _traits(value: str) -> list[tuple[str, int]]:
    characters = set(_NUMBER.sub("0", value))  # Grouping is no punctuation.
    return [
        ("words", bisect_left(_WORD_COUNTS, len(value.split()))),
        ("numbers", min(2, len(_NUMBER.findall(value)))),
        ("letters", any(map(str.isalpha, value))),
        ("opens with a mark", not value[:1].isalnum()),
        ("unpaired", value.count("(") != value.count(")")),
        ("cut short", value.endswith(("...", "…"))),
        *((name, not characters.isdisjoint(marks)) for name, marks in _MARKS.items()),
    ]
