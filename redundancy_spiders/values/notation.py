"""Telling a site's notation from many of its values."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import filterfalse
from typing import TypeVar

from msgspec.structs import replace

from redundancy_spiders.values.conversion import decimal_places, is_scaled
from redundancy_spiders.values.date_parsing import language_of
from redundancy_spiders.values.dates import day_orders
from redundancy_spiders.values.digits import plain_digits
from redundancy_spiders.values.numbers import decimal_marks
from redundancy_spiders.values.plain import ISO_DATE
from redundancy_spiders.values.reading import Notation
from redundancy_spiders.values.types import value_type

T = TypeVar("T")

# Spanish, and the languages of Switzerland, are written either way.
_WITH_DECIMAL_COMMA = re.compile(
    r"(?:bg|ca|cs|da|de|el|et|fi|fr|hr|hu|id|it|lt|lv|nb|nl|no|pl|pt|ro|ru|sk|sl|sr|sv|tr|uk|vi"
    r"|es-(?:ar|cl|co|es|uy))\b(?!-ch)",
    re.IGNORECASE,
)
_BELOW_A_THOUSAND = re.compile(r"\D*[1-9]\d\d\D*")


def infer_notation(type_name: str, texts: Iterable[str]) -> Notation:
    """The values that can be read only one way settle those that can be read two ways."""
    texts = map(plain_digits, texts)
    if type_name == "date":
        dates = list(filterfalse(ISO_DATE.fullmatch, texts))
        day_first = _commonest(order for text in dates for order in day_orders(text))
        return Notation(day_first=day_first, language=language_of(dates))
    if value_type(type_name).has_decimals:
        return Notation(decimal=_commonest(m for text in texts for m in decimal_marks(text)))
    return Notation()


def guessed_notation(
    type_name: str, texts: Sequence[str], notation: Notation, language: str
) -> Notation:
    """With what else a sample shows, for a type that must not alter what is unlike the sample."""
    if not value_type(type_name).has_decimals:
        return notation
    texts = list(map(plain_digits, set(texts)))
    # Nobody writes 850 beside 1.200 and means a decimal point.
    groups_by_point = any("." in t for t in texts) and any(map(_BELOW_A_THOUSAND.fullmatch, texts))
    if not notation.decimal and (groups_by_point or _WITH_DECIMAL_COMMA.match(language)):
        notation = replace(notation, decimal=",")
    if type_name != "number":
        return notation
    places = set(map(decimal_places, texts)) - {0}
    usual = places.pop() if len(places) == 1 and notation.decimal else None
    return replace(notation, places=usual, scaled=any(map(is_scaled, texts)))


def _commonest(votes: Iterable[T]) -> T | None:
    counts = Counter(votes)
    return max(sorted(counts, key=str), key=counts.__getitem__, default=None)
