"""Numbers, however their digits are grouped."""

import re
from collections.abc import Iterator
from typing import Literal

from redundancy_spiders.values.reading import Notation, Reading

NUMBER = (
    r"(?<![\d.,])(?:"
    r"\d{1,3}(?:[ '’]\d{3})+(?:[.,]\d{1,2})?(?!\d)"  # 26 900
    r"|\d{1,3}(?:,\d{2})*(?:,\d{3})+(?:\.\d+)?(?!\d)"  # 28,360.50 and 1,23,456
    r"|\d{1,3}(?:\.\d{3})+(?:,\d+)?(?!\d)"  # 28.360,50
    r"|\d{1,30}(?:[.,]\d+)?(?!\d)"
    r")"
)
SCALES = {
    "k": 1e3,
    "thousand": 1e3,
    "lakh": 1e5,
    "万": 1e4,
    "million": 1e6,
    "crore": 1e7,
    "billion": 1e9,
    "trillion": 1e12,
}
SCALE = rf"(?: ?(?P<scale>{'|'.join(SCALES)})(?![a-z]))?"

_SIGNED = re.compile(rf"(?P<minus>(?<![\w)])[-−])?(?P<number>{NUMBER}){SCALE}", re.IGNORECASE)
_GROUP_MARKS = str.maketrans("", "", " '’")


def to_number(digits: str, notation: Notation, scale: str | None = None) -> int | float:
    """The value of a match of NUMBER. Unless the notation says so, `1.234` is over a thousand."""
    digits = digits.translate(_GROUP_MARKS)
    mark = _decimal_mark(digits) or notation.decimal
    whole, _, fraction = digits.partition(mark) if mark else (digits, "", "")
    whole = whole.replace(".", "").replace(",", "")
    if not fraction and not scale:
        return int(whole)
    return tidy(float(f"{whole}.{fraction}") * (SCALES[scale.lower()] if scale else 1))


def tidy(number: float) -> int | float:
    """A whole number as an int, and any other without the noise of binary arithmetic."""
    rounded = round(number, 9)
    return int(rounded) if rounded == int(rounded) else rounded


def find_numbers(text: str, notation: Notation) -> Iterator[Reading]:
    for match in _SIGNED.finditer(text):
        size = to_number(match["number"], notation, match["scale"])
        value = -size if match["minus"] else size
        yield Reading(match[0], match.start(), value, magnitude=value)


def decimal_marks(text: str) -> Iterator[Literal[".", ","]]:
    """The decimal mark that each number in a text proves, where it proves one."""
    for digits in re.findall(NUMBER, text):
        if mark := _decimal_mark(digits.translate(_GROUP_MARKS)):
            yield mark


def _decimal_mark(digits: str) -> Literal[".", ","] | None:
    marks = [character for character in digits if character in ".,"]
    if not marks:
        return None
    last: Literal[".", ","] = "." if marks[-1] == "." else ","
    if marks.count(last) > 1:
        return "," if last == "." else "."
    whole, _, fraction = digits.partition(last)
    could_be_grouping = len(marks) == 1 and len(fraction) == 3 and len(whole) <= 3 and int(whole)
    return None if could_be_grouping else last
