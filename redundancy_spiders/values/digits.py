"""Finding values in a text of any script, by spelling its digits as ASCII first."""

import re
import unicodedata
from collections.abc import Iterator

from redundancy_spiders.values.reading import Finder, Notation, Reading

_MARKS = {"٫": ".", "٬": ",", "⁄": "/", "，": ",", "．": ".", "／": "/", "－": "-"}
_SPACES = "\u00a0\u2007\u2009\u202f"
_DIRECTION_MARKS = frozenset(
    "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
)
_FOREIGN = re.compile(
    rf"[^\D0-9]|[٫٬⁄{_SPACES}{''.join(sorted(_DIRECTION_MARKS))}]|(?<=[０-９])[，．／－]"
)


def plain_digits(text: str) -> str:
    """The text with ASCII digits, separators and spaces, and without direction marks."""
    return text if text.isascii() else _FOREIGN.sub(_plain, text)


def in_any_script(find: Finder, text: str, notation: Notation) -> Iterator[Reading]:
    """What a finder reads in the plain spelling, each placed and spelled as in the text."""
    plain = plain_digits(text)
    if plain == text:
        return find(text, notation)
    places = [place for place, letter in enumerate(text) if letter not in _DIRECTION_MARKS]
    return (_placed(reading, text, places) for reading in find(plain, notation))


def _placed(reading: Reading, text: str, places: list[int]) -> Reading:
    start, last = places[reading.start], places[reading.end - 1]
    return reading._replace(text=text[start : last + 1], start=start)


def _plain(foreign: re.Match[str]) -> str:
    character = foreign[0]
    if character in _DIRECTION_MARKS:
        return ""
    if character in _SPACES:
        return " "
    return _MARKS.get(character) or str(unicodedata.decimal(character))
