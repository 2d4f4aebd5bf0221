"""From a text to what an item holds. Where a type would alter the value, the text stays."""

import re
import sys
from decimal import Decimal
from typing import TypeAlias

from redundancy_spiders.values.date_parsing import TIME
from redundancy_spiders.values.digits import plain_digits
from redundancy_spiders.values.numbers import NUMBER, SCALE, decimal_marks, tidy
from redundancy_spiders.values.ranges import range_around
from redundancy_spiders.values.reading import Notation, Reading
from redundancy_spiders.values.types import TYPES

Scalar: TypeAlias = str | int | float
Converted: TypeAlias = tuple[Scalar, str | None]
"""A value and its unit."""

_JSON_NUMBER = re.compile(r"-?\d{1,100}(?:\.\d+)?(?:[eE][-+]?0*\d\d?)?")  # That a feed can hold.
_LABEL = re.compile(r"(?:[^\d:]+: )?")
_MORE_DIGITS = re.compile(r"[.,:]\d")
_POWER = re.compile(r"(?<![\d.,])(?:10|2)(?:\^|[⁻⁺⁰²³⁴-⁹]|¹[⁰¹²³⁴-⁹])")
_DIGITS = re.compile(NUMBER)
_FRACTION = re.compile(r"[.,](\d+)$")
_SCALED = re.compile(rf"\d{SCALE}(?<!\d)$")
_CODE = re.compile(r"(?<![\d.,:'’ ])0\d|^\D* 0\d|\d[eE]\d")  # 01977, 12E3
_WITH_SLASHES = re.compile(r"\d\d?/ ?\d\d?/")
_CLOCK = re.compile(r"\d+:\d\d")


def as_declared(reading: Reading, type_name: str, text: str, notation: Notation) -> Converted:
    """The value that was read in a text, unless it is only a part of a range or of a number."""
    if whole_range := range_around(reading, type_name, text, notation):
        return whole_range, None
    if TYPES[type_name].has_decimals and _is_altered(reading, type_name, text):
        return text, None
    return reading.value, reading.unit


def as_guessed(reading: Reading, type_name: str, text: str, notation: Notation) -> Converted:
    """The value if the text is wholly and surely one, and otherwise the text."""
    if fits(reading, type_name, text, notation):
        return reading.value, reading.unit
    return text, None


def as_number(literal: str) -> Scalar:
    """A number of JSON, whose point is a decimal point whatever the site's notation."""
    if literal.isdecimal() and len(literal) <= sys.float_info.dig:
        return int(literal)
    return tidy(Decimal(literal)) if _JSON_NUMBER.fullmatch(literal) else str(literal)


def fits(reading: Reading, type_name: str, text: str, notation: Notation) -> bool:
    """Whether the reading is all of the text but a label, and the text can mean nothing else."""
    if reading.end < len(text) or not _LABEL.fullmatch(text[: reading.start]):
        return False
    spelled = plain_digits(reading.text)
    if type_name == "date":
        is_open = notation.day_first is None and _WITH_SLASHES.match(spelled)
        return not is_open and not TIME.search(spelled)
    if not TYPES[type_name].has_decimals:
        return True
    if _is_altered(reading, type_name, text) or not _is_in_notation(spelled, notation):
        return False
    if type_name == "duration" and _CLOCK.fullmatch(spelled):
        return False  # Hours and minutes, or minutes and seconds.
    is_code = _CODE.search(spelled.lstrip("+-−"))
    return not is_code and (type_name != "number" or _is_like_the_sample(spelled, notation))


def decimal_places(text: str) -> int:
    return len(fraction[1]) if (fraction := _FRACTION.search(text)) else 0


def is_scaled(text: str) -> bool:
    return not text[-1:].isdecimal() and bool(_SCALED.search(text))


def _is_altered(reading: Reading, type_name: str, text: str) -> bool:
    """`3.10.2` is no 3.1, `10³` no 10 and a ledger's `($5)` no 5. A float has only 15 digits."""
    if _MORE_DIGITS.match(text, reading.end) or _POWER.search(text, reading.start):
        return True
    if type_name == "money" and text == f"({reading.text})":
        return True
    if len(reading.text) <= sys.float_info.dig:
        return False
    digits = _DIGITS.search(plain_digits(reading.text))
    written = re.sub(r"\D", "", digits[0] if digits else "").strip("0")
    kept = f"{Decimal(repr(reading.value)):f}".replace(".", "")
    return len(written) > sys.float_info.dig and written not in kept


def _is_in_notation(spelled: str, notation: Notation) -> bool:
    """`1.709` is read only where the site has shown what its point means."""
    if not (digits := _DIGITS.search(spelled)):
        return any(map(str.isnumeric, spelled))  # `½` is a number, and `Free` is a word.
    proven = next(decimal_marks(digits[0]), None)
    if notation.decimal:
        return proven in (None, notation.decimal)
    return "." not in digits[0] or (proven is not None and digits[0].count(".") == 1)


def _is_like_the_sample(spelled: str, notation: Notation) -> bool:
    """`3.10` may be a version, `5B` a flat and `+49` a dialling code."""
    if is_scaled(spelled):
        return notation.scaled
    if (fraction := _FRACTION.search(spelled)) is None:
        return not spelled.startswith("+")
    is_group = len(fraction[1]) == 3 and fraction[0][0] != notation.decimal
    is_padded = fraction[1].endswith("0") and fraction[1] != "0" and not is_group
    return not is_padded or len(fraction[1]) == notation.places
