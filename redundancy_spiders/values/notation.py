"""Telling a site's notation from many of its values."""

from collections import Counter
from collections.abc import Iterable
from typing import TypeVar

from redundancy_spiders.values.date_parsing import language_of
from redundancy_spiders.values.dates import day_orders
from redundancy_spiders.values.digits import plain_digits
from redundancy_spiders.values.numbers import decimal_marks
from redundancy_spiders.values.reading import Notation
from redundancy_spiders.values.types import value_type

T = TypeVar("T")


def infer_notation(type_name: str, texts: Iterable[str]) -> Notation:
    """The values that can be read only one way settle those that can be read two ways."""
    texts = map(plain_digits, texts)
    if type_name == "date":
        dates = list(texts)
        day_first = _commonest(order for text in dates for order in day_orders(text))
        return Notation(day_first=day_first, language=language_of(dates))
    if value_type(type_name).has_decimals:
        return Notation(decimal=_commonest(m for text in texts for m in decimal_marks(text)))
    return Notation()


def _commonest(votes: Iterable[T]) -> T | None:
    counts = Counter(votes)
    return max(sorted(counts, key=str), key=counts.__getitem__, default=None)
