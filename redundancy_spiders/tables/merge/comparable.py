"""The form in which two sites' spellings of one value are equal."""

import re

from redundancy_spiders.values.spelling import name_key
from redundancy_spiders.values.types import find_all

_YEAR = re.compile(r"(?<!\d)(?:1\d{3}|2[01]\d{2})(?!\d)")
_NUMBER = re.compile(r"-?\d+(?:\.\d+)*")
_GROUPING = re.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_BETWEEN_DIGITS = re.compile(r"(?<=\d)[\W_]+(?=\d)")
_SIGN = re.compile(r"(?<=[^\W_])[+#]+(?!\w)")
_ASIDE = re.compile(r"\s+\([^()]*\)$")
_LONGEST_DATE = 30


def comparable(text: str) -> str:
    """Case, accents, articles and punctuation go, but `C++` is not `C`, nor `1.10` `11.0`."""
    text = text.strip()
    if _NUMBER.fullmatch(text):
        return text
    if date := _date(text):
        return date
    marked = _BETWEEN_DIGITS.sub("·to·", _GROUPING.sub("", text))
    marked = _SIGN.sub(lambda signs: signs[0].replace("+", "plus").replace("#", "sharp"), marked)
    return name_key(marked) or text


def without_aside(name: str) -> str:
    """`Alien` for `Alien (film)`, which is how a site tells namesakes apart."""
    return _ASIDE.sub("", name) if name.endswith(")") else name


def year_of(text: str) -> str | None:
    """The year of a text that is a year or a date, and nothing else."""
    if _YEAR.fullmatch(text):
        return text
    date = _date(without_aside(text))
    return date.partition("-")[0] if date else None


def isbn_of(text: str) -> str | None:
    """One code for both lengths of an ISBN."""
    found = find_all("isbn", text)
    return str(found[0].magnitude) if found else None


def _date(text: str) -> str | None:
    if len(text) > _LONGEST_DATE or not _YEAR.search(text):
        return None
    dates = find_all("date", text)
    return str(dates[0].value) if dates and dates[0].text == text else None
