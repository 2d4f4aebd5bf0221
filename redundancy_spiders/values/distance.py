"""How far apart two values are, from 0 to 1, in the way that suits their type."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Collection
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from redundancy_spiders.values.reading import UNKNOWN_NOTATION, Notation, Reading
from redundancy_spiders.values.spelling import fold
from redundancy_spiders.values.types import find_all

# The most particular first, as in WEIR's own code.
TELLING_TYPES = "isbn url date phone mass length duration money year number".split()
QUANTITIES = frozenset({"mass", "length", "duration", "money", "number"})

_TYPED_SHARE = 0.8  # Of a column's values: real sites mix in a few of other forms.
_TYPED_LENGTH = 0.6  # Of a value's characters: a sentence with a number in it is text.
_TOLERANCE = 0.02  # As in Manica's implementation of WEIR.
_PHONE_DIGITS = 7  # Sites differ in whether they give the country and the area.
_TOKEN = re.compile(r"\d+|[^\W\d]+")
_FEET_INCHES = re.compile(r"([3-8])-(1[01]|\d)")


class Value(NamedTuple):
    """A text, and its reading as the type of the column that it stands in."""

    text: str
    type: str = "text"
    reading: Reading | None = None


@lru_cache(maxsize=1 << 16)
def parse(text: str, type_name: str, notation: Notation = UNKNOWN_NOTATION) -> Value:
    """The value as this type, or as text if it is not mostly that."""
    if type_name == "text":
        return Value(text)
    spelled = text
    if type_name == "length" and (short := _FEET_INCHES.fullmatch(text)):
        spelled = f"{short[1]} ft {short[2]} in"
    reading = next(iter(find_all(type_name, spelled, notation)), None)
    is_whole = reading and len(reading.text) >= _TYPED_LENGTH * len(spelled)
    if type_name in {"number", "year"} and reading:  # `1.2.3` and `PG-13` are no numbers.
        is_whole = not any(map(str.isalnum, text.replace(reading.text, "", 1)))
    return Value(text, type_name, reading) if is_whole else Value(text)


def infer_type(texts: Collection[str]) -> str:
    """The most particular type that nearly all of the texts have."""
    least = max(1, _TYPED_SHARE * len(texts))
    if sum(any(map(str.isdigit, text)) or "://" in text for text in texts) >= least:
        for type_name in TELLING_TYPES:
            misfits = (text for text in texts if parse(text, type_name).type != type_name)
            if next(islice(misfits, int(len(texts) - least), None), None) is None:
                return type_name
    return "text"


def distance(first: Value, second: Value) -> float:
    """Typed values are equal or not. Texts can be partly alike."""
    one, other = first.reading, second.reading
    if one is None or other is None:
        return jensen_shannon(first.text, second.text)
    if first.type != second.type:
        # A bare number may be a quantity whose unit stands in its label.
        kinds = {first.type, second.type}
        comparable = "number" in kinds and kinds <= QUANTITIES
        return float(not (comparable and _close(float(one.value), float(other.value))))
    if first.type == "url":
        return jensen_shannon(first.text, second.text)
    return float(not _equal(first.type, one, other))


def jensen_shannon(first: str, second: str) -> float:
    """The divergence of two texts' word frequencies."""
    if first == second:
        return 0.0
    one, other = word_shares(first), word_shares(second)
    shared = ((p, other[word]) for word, p in one.items() if word in other)
    common = sum(p * math.log2((p + q) / p) + q * math.log2((p + q) / q) for p, q in shared)
    return round(1 - common / 2, 9)


@lru_cache(maxsize=1 << 16)
def word_shares(text: str) -> dict[str, float]:
    """Each run of letters or of digits, with its share of them all."""
    words = _TOKEN.findall(fold(text))
    return {word: count / len(words) for word, count in Counter(words).items()}


def landmarks(value: Value) -> set[str]:
    """Keys for an index: values that are near each other share one."""
    keys = set(word_shares(value.text))
    if (reading := value.reading) is None:
        return keys
    if value.type not in QUANTITIES:
        return keys | {f"={reading.magnitude}"} if reading.magnitude else keys
    for size in (float(reading.value), reading.magnitude or 0):
        step = math.floor(math.log(abs(size) or 1, 1 + 2 * _TOLERANCE))
        keys |= {f"~{step}", f"~{step + 1}"}
    return keys


def _equal(type_name: str, one: Reading, other: Reading) -> bool:
    if type_name in QUANTITIES:
        return _close(one.magnitude or 0, other.magnitude or 0)
    if type_name == "date":
        shorter, longer = sorted((str(one.value), str(other.value)), key=len)
        return longer.startswith(shorter)
    if type_name == "phone":
        return len({re.sub(r"\D", "", each.text)[-_PHONE_DIGITS:] for each in (one, other)}) == 1
    return one.magnitude == other.magnitude


def _close(one: float, other: float) -> bool:
    return abs(one - other) <= _TOLERANCE * min(abs(one), abs(other))
