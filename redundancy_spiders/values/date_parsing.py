"""Reading a text that is known to be a date. dateparser takes what the usual forms leave open."""

import datetime
import re
import threading
from collections.abc import Iterable, Iterator
from functools import cache
from typing import TYPE_CHECKING

from redundancy_spiders.values.dates import (
    LETTER,
    SHORT_NUMERIC,
    date_reading,
    find_dates,
    find_years,
)
from redundancy_spiders.values.months import commonest_language
from redundancy_spiders.values.reading import Notation, Reading

if TYPE_CHECKING:
    from dateparser.date import DateDataParser

MAX_DATE_CHARACTERS = 80

_ISO_LENGTH = len("2000-01-31")
_WORD = re.compile(rf"(?:{LETTER}{{1,2}}\.){{2}}|{LETTER}{{2,}}")  # Thai abbreviates as `ธ.ค.`
_LABEL = re.compile(r"[^\d:]*: ")
TIME = re.compile(
    r"(?:(?<=\d)T)?\d{1,2}(?:(?::\d\d){1,2}(?:\.\d+)?(?: ?[ap]\.?m\b\.?)?| ?[ap]m\b)"
    r"(?: ?(?:Z|UTC|GMT))?(?: ?[+-]\d\d:?\d\d)?",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"\d+")
# Elsewhere two digits beside a month may be a second day, as in `May 5-12`.
_SHORT_YEAR = re.compile(
    rf"(?<![\d./-])\d\d?(?P<gap>[ ./-]){LETTER}+\.?(?P=gap)'?\d\d(?![\d./-])"
    rf"|{LETTER}\.? \d\d?, '\d\d\b|{SHORT_NUMERIC.pattern}"
)
# No reading may depend on the day of the crawl.
_FIXED_TODAY = datetime.datetime(2000, 1, 1)
_PARSING = threading.Lock()  # dateparser changes its shared settings while it parses.


def parse_date(text: str, notation: Notation) -> Iterator[Reading]:
    """The first date of a text. One that lacks its year, or counts from today, is not read."""
    found = next(find_dates(text, notation), None)
    is_whole = found and (len(str(found.value)) == _ISO_LENGTH or found.text == text)
    if not is_whole:
        found = _parsed(text, notation) or found
    if found:
        yield found


def language_of(texts: Iterable[str]) -> str | None:
    """The language of the months that these texts name."""
    return commonest_language(word for text in texts for word in _WORD.findall(TIME.sub("", text)))


def _numbers(text: str) -> list[str]:
    return _NUMBER.findall(TIME.sub(" ", text))


def _parsed(text: str, notation: Notation) -> Reading | None:
    start = label.end() if (label := _LABEL.match(text)) else 0
    text = text[start:]
    if len(text) > MAX_DATE_CHARACTERS or not _has_year(text, notation):
        return None
    if short := SHORT_NUMERIC.search(text):
        start, text = start + short.start(), short[0]
    numbers = [int(digits) for digits in _numbers(text)]
    language = language_of([text])
    if not language and not short:
        return None
    order = "MDY" if short and notation.day_first is False else "DMY"
    parser = _parser(notation.language or language or "en", order)
    try:
        with _PARSING:
            parsed = parser.get_date_data(text)
    except (ValueError, OverflowError):
        return None
    if (date := parsed.date_obj) is None:
        return None
    day = date.day if parsed.period in ("day", "time") else None
    # dateparser takes a number that it has no place for as an hour.
    if not {date.year, date.year % 100, date.month, day}.issuperset(numbers):
        return None
    return date_reading(text, start, date.year, date.month, day)


def _has_year(text: str, notation: Notation) -> bool:
    return any(find_years(text, notation)) or bool(_SHORT_YEAR.search(TIME.sub(" ", text)))


@cache
def _parser(language: str, order: str) -> "DateDataParser":
    from dateparser.date import DateDataParser  # Slow to load, and most crawls never need it.

    return DateDataParser(
        languages=[language],
        settings={
            "PARSERS": ["absolute-time"],
            "REQUIRE_PARTS": ["month", "year"],
            "DATE_ORDER": order,
            "RELATIVE_BASE": _FIXED_TODAY,
        },
    )
