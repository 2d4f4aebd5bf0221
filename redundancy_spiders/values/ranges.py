"""Ranges, such as `$10 - $20`. Either end alone would be a wrong value."""

import re

from redundancy_spiders.values.numbers import NUMBER
from redundancy_spiders.values.reading import Notation, Reading
from redundancy_spiders.values.types import TYPES, read

_TO = r"(?: ?[-‐‑–—−~〜～] ?| ?(?:\.\.\.?|…) ?| (?i:to|bis|à|a|al|até|tot|till|til|do|до) )"
_AFTER = re.compile(_TO)
# With spaces round the dash, a number that follows a word is more likely a part of a name.
_BEFORE = re.compile(rf"(?<!\w)[-−]?(?:(?<![^\W\d] ){NUMBER}k?{_TO}|{NUMBER}k?(?! \W){_TO})$")
_DAY_BEFORE = re.compile(rf"(?<![\w.])(?:[^\W\d]{{3,}}\.? \d\d?|\d\d?\.?(?: [^\W\d]+\.?)?){_TO}$")
_LONGEST_END = 60


def range_around(reading: Reading, type_name: str, text: str, notation: Notation) -> str | None:
    """The range of which a reading is one end, as the text spells it."""
    is_quantity = TYPES[type_name].has_decimals
    if reading.text == text or not (is_quantity or type_name in ("year", "date")):
        return None
    if to := _AFTER.match(text, reading.end):
        rest = text[to.end() : to.end() + _LONGEST_END]
        other = read(type_name, rest, notation)
        if other and not other.start and _is_other_end(reading, other, to[0], rest[other.end :]):
            return _to_its_end(text, reading.start, to.end() + other.end)
    earliest = max(0, reading.start - _LONGEST_END)
    if type_name == "date":
        first = _DAY_BEFORE.search(text, earliest, reading.start)
    elif is_quantity and reading.text[0].isdigit():
        first = _BEFORE.search(text, earliest, reading.start)
    else:
        first = None
    return text[first.start() : reading.end] if first else None


def _is_other_end(first: Reading, other: Reading, between: str, after: str) -> bool:
    """A dash with spaces also parts two facts, as in `$12.99 - 3 left` and `$5 - 20% off`."""
    if " " not in between or not after or (other.unit and other.unit == first.unit):
        return True
    return not first.unit and (other.magnitude or 0) > (first.magnitude or 0)


def _to_its_end(text: str, start: int, end: int) -> str:
    """`70-75%` and `2024-03-10` go on after their second number."""
    return text[start:end] + re.split(r"[\s)\]]|[,;.](?!\d)", text[end:], maxsplit=1)[0]
