"""Spelling a column's numbers and dates so that each can be read alone, in only one way."""

import re
from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import partial

from redundancy_spiders.tables.cells import cell_text
from redundancy_spiders.tables.model import ColumnHeader, Numeral, TableError
from redundancy_spiders.values.notation import infer_notation
from redundancy_spiders.values.numbers import NUMBER, to_number
from redundancy_spiders.values.reading import UNKNOWN_NOTATION, Notation
from redundancy_spiders.values.types import read, value_type

_FULL_WIDTH = str.maketrans("０１２３４５６７８９．，－／", "0123456789.,-/")
_NUMBER = re.compile(NUMBER)
_EXPONENT = re.compile(r"-?\d(?:\.\d+)?[eE][-+]?\d{1,2}")
_NO_VALUE = re.compile(r"(?i)n/?a|nan|none|null|nulo|-?inf(?:inity)?|[-–—?]")
# A data frame with one gap in a column of years or codes saves them all like 1979.0.
_NEEDLESS_POINT = re.compile(r"(?<=^\d{4})(\d*)\.0$")


def respeller(column: ColumnHeader, type_name: str, values: Sequence[str]) -> Callable[[str], str]:
    """What turns each of a column's values into its plain spelling, or into nothing."""
    if type_name == "text":
        is_frame = bool(values) and all(map(_NEEDLESS_POINT.search, values))
        return _without_point if is_frame else str
    texts = [_narrow(value) for value in values if not _NO_VALUE.fullmatch(value)]
    if column.type and texts and not any(read(type_name, _without_point(t)) for t in texts):
        raise TableError(
            f"the header says that {column.name} holds a {type_name}, but no value does, such as "
            f"{texts[0]!r:.40}. Correct the values, or the type."
        )
    typed = (_narrow(value) for value in values if not isinstance(value, Numeral))
    notation = infer_notation(type_name, typed)
    if type_name == "date" and notation.day_first is None:
        _refuse_ambiguous_dates(column, texts)
    return partial(_respelled, type_name, notation)


def _narrow(value: str) -> str:
    return " ".join(value.translate(_FULL_WIDTH).split())


def _respelled(type_name: str, notation: Notation, value: str) -> str:
    if _NO_VALUE.fullmatch(value):
        return ""
    text = _without_point(_narrow(value))
    if type_name == "date":
        date = read("date", text, notation)
        return str(date.value) if date and date.text == text else text
    if not value_type(type_name).has_decimals:
        return text
    if _EXPONENT.fullmatch(text):
        value = text = Numeral(f"{Decimal(text):f}")
    own = Notation(decimal=".") if isinstance(value, Numeral) else notation
    is_bare = _NUMBER.fullmatch(text.removeprefix("-"))
    if not is_bare and read(type_name, text) == read(type_name, text, own):
        return text  # With its currency or unit, it may be just as a page spells it.
    return _NUMBER.sub(lambda number: _plain(number[0], own), text)


def _plain(digits: str, notation: Notation) -> str:
    """No grouping, a decimal point, and a fourth decimal where three would look like grouping."""
    if digits.isdecimal():
        return digits
    number = to_number(digits, notation)
    plain = cell_text(number)
    return plain if to_number(plain, UNKNOWN_NOTATION) == number else plain + "0"


def _without_point(text: str) -> str:
    return _NEEDLESS_POINT.sub(r"\1", text)


def _refuse_ambiguous_dates(column: ColumnHeader, texts: Sequence[str]) -> None:
    for text in texts:
        one, other = (read("date", text, Notation(day_first=order)) for order in (True, False))
        if "/" in text and one and other and one.value != other.value:
            raise TableError(
                f"{text!r} in the column {column.name} may be {one.value} or {other.value}, and no "
                "other date settles it. Write the dates with the year first."
            )
