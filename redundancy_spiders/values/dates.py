"""Years and dates. A date keeps the precision that it was written with: `2010-06`."""

import datetime
import re
from collections.abc import Iterator
from functools import cache

from redundancy_spiders.values.reading import Notation, Reading
from redundancy_spiders.values.spelling import without_accents

# Where two languages give one spelling to different months, the earlier language wins.
LANGUAGES = "en es pt fr de it nl pl ru tr sv da nb fi cs sk sl hu ro el uk ca id".split()

_YEAR = r"(?P<year>1[0-9]{3}|2[01][0-9]{2})"
_DAY = r"(?P<day>[0-3]?[0-9])(?:st|nd|rd|th|er|º|\.)?"
_MONTH = r"(?P<name>[^\W\d_]{3,12})\.?"
_OF = r"(?: de| del| of)?,? "
_YEARS = re.compile(rf"(?<![0-9$€£])(?<![0-9][.,](?![0-9]{{4}}\b)){_YEAR}(?![0-9]|[.,][0-9])")
_NUMERIC = re.compile(
    r"(?<![\d./-])(?P<first>[0-9]{1,2})(?P<mark>[./-]) ?(?P<second>[0-9]{1,2})(?P=mark) ?"
    r"(?P<year>[0-9]{4}|(?<=/)[0-9]{2})(?![\d/-]|\.\d)"
)
_FORMS = [
    re.compile(rf"(?<!\d){form}(?!\d)")
    for form in (
        rf"{_YEAR}(?:[./-]|年 ?|년 ?)(?P<month>[0-9]{{1,2}})"
        r"(?:[./-]|月 ?|월 ?)(?P<day>[0-9]{1,2})[日일]?",
        rf"{_DAY}(?:{_OF}|-){_MONTH}(?:{_OF}|-){_YEAR}",
        rf"{_MONTH} {_DAY},? {_YEAR}",
        rf"{_MONTH}{_OF}{_YEAR}",
        rf"{_YEAR}[-年](?P<month>[0-9]{{2}}|[0-9](?=月))月?(?![./-]\d)",
        rf"(?<![./-])(?P<month>[0-9]{{1,2}})/{_YEAR}",
    )
]


def find_years(text: str, notation: Notation) -> Iterator[Reading]:
    for match in _YEARS.finditer(text):
        year = int(match["year"])
        yield Reading(match[0], match.start(), year, magnitude=year)


def find_dates(text: str, notation: Notation) -> Iterator[Reading]:
    """Dates that give at least a month. The fullest form of each wins."""
    found = [date for match in _NUMERIC.finditer(text) if (date := _numeric(match, notation))]
    for form in _FORMS if _YEARS.search(text) or found or text[:4].isdigit() else ():
        for match in form.finditer(text):
            overlaps = any(d.start < match.end() and match.start() < d.end for d in found)
            if not overlaps and (date := _worded(match)):
                found.append(date)
    return iter(sorted(found, key=lambda date: date.start))


def find_years_as_dates(text: str, notation: Notation) -> Iterator[Reading]:
    return (year._replace(value=year.text) for year in find_years(text, notation))


def day_orders(text: str) -> Iterator[bool]:
    """For each numeric date that can be read only one way, whether the day comes first."""
    for match in _NUMERIC.finditer(text):
        first, second = int(match["first"]), int(match["second"])
        if (first > 12) != (second > 12):
            yield first > 12


def _numeric(match: re.Match[str], notation: Notation) -> Reading | None:
    first, second, year = int(match["first"]), int(match["second"]), int(match["year"])
    if year < 100:
        year += 1900 if year >= 69 else 2000  # The POSIX rule.
    usual = match["mark"] != "/" if notation.day_first is None else notation.day_first
    day_first = first > 12 or (usual and second <= 12)
    return _date(match, year, *((second, first) if day_first else (first, second)))


def _worded(match: re.Match[str]) -> Reading | None:
    parts = match.groupdict()
    month = _months().get(without_accents(parts["name"].casefold())) if "name" in parts else None
    if month is None and "month" not in parts:
        return None
    day = int(parts["day"]) if "day" in parts else None
    return _date(match, int(parts["year"]), month or int(parts["month"]), day)


def _date(match: re.Match[str], year: int, month: int, day: int | None) -> Reading | None:
    try:
        date = datetime.date(year, month, 1 if day is None else day)
    except ValueError:
        return None
    iso = date.isoformat()[: 7 if day is None else 10]
    return Reading(match[0], match.start(), iso, magnitude=year + (month - 1) / 12)


@cache
def _months() -> dict[str, int]:
    from babel.dates import get_month_names  # Slow to load, and most crawls read no date.

    months = {"sept": 9}
    for language in LANGUAGES:
        for names in (
            get_month_names("wide", "format", language),
            get_month_names("wide", "stand-alone", language),
            get_month_names("abbreviated", "format", language),
        ):
            for number, name in names.items():
                months.setdefault(without_accents(name.casefold()).rstrip("."), number)
    return months
