"""Undoing what a spreadsheet does to a feed that it only opens and saves."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import partial
from typing import TypeAlias

from redundancy_spiders.errors import UserError

Spelling: TypeAlias = Callable[[str], str]
"""Gives a cell as a feed would have it. What is not in this spelling stays."""

_MAY_BE_RESPELLED = re.compile(r"[-\d].{0,30}|[A-Za-z]{3}[- ]\d+")
_DAY_OF_A_MONTH = re.compile(r"\d\d?[-. ]+[A-Za-z]{3}|[A-Za-z]{3}[- ]\d\d")
_NUMBER = re.compile(r"[-+]?\d{1,30}(?:[.,]\d{1,30})?(?:[eE][-+]?\d\d?)?")
_SERIAL = re.compile(r"(?!(?:1[5-9]|20)\d\d$)\d{3,5}")  # A year may stand among dates.
_DAY_ZERO = date(1899, 12, 30)
_DIGITS_SHOWN = 6  # Of a long number, as in 9.78031E+12.
_DAYS = ("%m %d %Y", "%d %m %Y", "%Y %m %d", "%m %d %y", "%d %m %y", "%d %b %y", "%d %b %Y")
_TIMES = (" %H:%M:%S", " %H:%M", " %I:%M:%S %p", " %I:%M %p")


def spelling_of(column: str, saved: Collection[str], other: Collection[str]) -> Spelling | None:
    """The spelling under which more of a saved column's values are the other feed's."""
    strange = [text for text in saved if text not in other and _MAY_BE_RESPELLED.fullmatch(text)]
    known = set(map(_without_zeros, other))
    readings = {}
    for spelling in _spellings():
        read = {text: new for text in strange if (new := spelling(text)) != text}
        hits = sum(_without_zeros(text) in known for text in read.values())
        if hits and hits > sum(spelling(text) != text for text in saved if text in other):
            readings[spelling] = (hits, len(read)), read
    if not readings:
        return None
    best = max(readings, key=lambda spelling: readings[spelling][0])
    merit, read = readings[best]
    for rival in (rival for equal, rival in readings.values() if equal == merit):
        for text in (text for text in read if rival.get(text, read[text]) != read[text]):
            raise UserError(
                f"A spreadsheet has respelled {column}, and {text} may be {read[text]} or "
                f"{rival[text]}. Compare the feed as it was crawled, or one saved as xlsx."
            )
    return best


def lost_value(saved: Collection[str], other: Collection[str]) -> tuple[str, str] | None:
    """A value of the other feed, and what is left of it if a spreadsheet took it for a number."""
    missing = sorted(text for text in other if text not in saved)
    rounded = {_rounded(text): text for text in missing if _NUMBER.fullmatch(text)}
    for text in sorted(text for text in saved if text not in other):
        if _NUMBER.fullmatch(text) and (whole := rounded.get(_rounded(text))):
            is_cut = "e" in text.lower() or len(whole) > 15 or len(text) < len(whole)
            if is_cut and whole != f"{text}.0":
                return whole, text
        elif _DAY_OF_A_MONTH.fullmatch(text) and not any(map(_DAY_OF_A_MONTH.fullmatch, other)):
            return next(((whole, text) for whole in missing if whole[:1].isdigit()), None)
    return None


def _spellings() -> Iterator[Spelling]:
    for decimal, grouping in ((",", ". \xa0\u202f"), (".", ",'’ \xa0\u202f")):
        number = rf"-?(?:\d+|\d{{1,3}}(?:[{grouping}]\d{{3}})+)(?:[{decimal}]\d+)?"
        signs = str.maketrans(decimal, ".", grouping)
        yield partial(_plain_number, re.compile(number), signs)
    yield from (partial(_iso_date, day) for day in _DAYS)
    yield from (_iso_month, _iso_day_of_serial, _without_exponent)


def _plain_number(number: re.Pattern[str], signs: dict[int, int | None], text: str) -> str:
    is_local = text.translate(signs) != text and number.fullmatch(text)
    return _without_zeros(text.translate(signs)) if is_local else text


def _iso_date(day: str, text: str) -> str:
    words = " ".join(re.sub(r"[-./]", " ", text).split())
    for time in _TIMES if ":" in text else ("",):
        with suppress(ValueError):
            return datetime.strptime(words, day + time).isoformat(" ").removesuffix(" 00:00:00")
    return text


def _iso_month(text: str) -> str:
    with suppress(ValueError):
        return f"{datetime.strptime(text.replace(' ', '-'), '%b-%y'):%Y-%m}"
    return text


def _iso_day_of_serial(text: str) -> str:
    is_serial = _SERIAL.fullmatch(text)
    return (_DAY_ZERO + timedelta(int(text))).isoformat() if is_serial else text


def _without_exponent(text: str) -> str:
    has_exponent = _NUMBER.fullmatch(text) and "e" in text.lower()
    return _without_zeros(f"{Decimal(text.replace(',', '.')):f}") if has_exponent else text


def _without_zeros(text: str) -> str:
    return text.rstrip("0").rstrip(".") if re.fullmatch(r"-?\d+\.\d+", text) else text


def _rounded(text: str) -> str:
    return f"{Decimal(text.replace(',', '.')):.{_DIGITS_SHOWN - 1}e}"
