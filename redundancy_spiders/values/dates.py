"""Years and dates. A date keeps the precision that it was written with: `2010-06`."""

import datetime
import re
from collections.abc import Iterator

from redundancy_spiders.values.months import month_number
from redundancy_spiders.values.reading import Notation, Reading

# With the vowel signs of Indian scripts and of Thai, which are no letters to `\w`.
LETTER = r"(?:[^\W\d_]|[\u0900-\u0e4e])"
_YEAR = r"(?P<year>1[0-9]{3}|2[01][0-9]{2})"
_DAY = r"(?P<day>[0-3]?[0-9])(?:st|nd|rd|th|er|º|\.)?"
_MONTH = rf"(?P<name>{LETTER}{{2,16}})\.?"
_OF = r"(?: de| del| of)?[,،]? "
_YEARS = re.compile(rf"(?<![0-9$€£])(?<![0-9][.,](?![0-9]{{4}}\b)){_YEAR}(?![0-9]|[.,][0-9])")
_NUMERIC = re.compile(
    r"(?<![\d./-])(?P<first>[0-9]{1,2})(?P<mark>[./-]) ?(?P<second>[0-9]{1,2})(?P=mark) ?"
    r"(?P<year>[0-9]{4}|(?<=/)[0-9]{2})(?![\d/-]|\.\d)"
)
# Versions and codes look like this too, so it is read only in a text known to be a date.
SHORT_NUMERIC = re.compile(
    r"(?<![\w./-])(?P<first>\d\d?)(?P<mark>[.-]) ?(?P<second>\d\d)(?P=mark)\d\d(?![\w./-])"
)
_FORMS = [
    re.compile(rf"(?<!\d){form}(?!\d)")
    for form in (
        rf"{_YEAR}(?:[./-]| ?[年년] ?|\. (?=\d\d?\. \d))(?P<month>[0-9]{{1,2}})"
        r"(?:[./-]| ?[月월] ?|(?<!\.\d)(?<!\.\d\d)\. )(?P<day>[0-9]{1,2})[日일]?",
        rf"{_DAY}(?:{_OF}|-){_MONTH}(?:{_OF}|-){_YEAR}",
        rf"(?<!{LETTER}){_MONTH} {_DAY}[,،]? {_YEAR}",
        rf"{_YEAR}\. {_MONTH} {_DAY}",
        rf"(?<!{LETTER}){_MONTH}{_OF}{_YEAR}",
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
    if not (found or _YEARS.search(text) or text[:4].isdigit()):
        return iter(())
    for form in _FORMS:
        for match in form.finditer(text):
            overlaps = any(d.start < match.end() and match.start() < d.end for d in found)
            if not overlaps and (date := _worded(match, notation)):
                found.append(date)
    return iter(sorted(found, key=lambda date: date.start))


def find_years_as_dates(text: str, notation: Notation) -> Iterator[Reading]:
    return (year._replace(value=year.text) for year in find_years(text, notation))


def day_orders(text: str) -> Iterator[bool]:
    """For each numeric date that can be read only one way, whether the day comes first."""
    for match in (*_NUMERIC.finditer(text), *SHORT_NUMERIC.finditer(text)):
        first, second = int(match["first"]), int(match["second"])
        if (first > 12) != (second > 12) and max(first, second) <= 31:
            yield first > 12


def _numeric(match: re.Match[str], notation: Notation) -> Reading | None:
    first, second, year = int(match["first"]), int(match["second"]), int(match["year"])
    if year < 100:
        year += 1900 if year >= 69 else 2000  # The POSIX rule.
    usual = match["mark"] != "/" if notation.day_first is None else notation.day_first
    day_first = first > 12 or (usual and second <= 12)
    day, month = (first, second) if day_first else (second, first)
    return date_reading(match[0], match.start(), year, month, day)


def _worded(match: re.Match[str], notation: Notation) -> Reading | None:
    parts = match.groupdict()
    month = month_number(parts["name"], notation.language) if "name" in parts else None
    if not month and "month" not in parts:
        return None
    day = int(parts["day"]) if "day" in parts else None
    year, month = int(parts["year"]), month or int(parts["month"])
    return date_reading(match[0], match.start(), year, month, day)


def date_reading(text: str, start: int, year: int, month: int, day: int | None) -> Reading | None:
    try:
        date = datetime.date(year, month, 1 if day is None else day)
    except ValueError:
        return None
    iso = date.isoformat()
    if day is None:
        iso = iso.removesuffix("-01")
    return Reading(text, start, iso, magnitude=year + (month - 1) / 12)
