"""How well a value that was read agrees with one that is known."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Sequence
from enum import Enum
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from rapidfuzz import fuzz

from redundancy_spiders.learning.learner.knowledge.targets import reading_of, readings_in
from redundancy_spiders.learning.learner.parameters import PARAMETERS
from redundancy_spiders.values.distance import QUANTITIES, distance, parse
from redundancy_spiders.values.numbers import NUMBER, to_number
from redundancy_spiders.values.phrases import phrase_key
from redundancy_spiders.values.reading import Notation
from redundancy_spiders.values.spelling import fold, name_key

_PLAIN = str.maketrans("‘’“”–—", "''\"\"--")
_NUMBER = re.compile(NUMBER)
_BARE_NUMBER = re.compile(r"-?(?:0|[1-9]\d*)(?:\.\d+)?")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_ELLIPSIS = re.compile(r" (?:…|\.\.\.) ")
_NOTATIONS = (Notation(decimal="."), Notation(decimal=","))
_MOST_COMPARED = 12
_LONGEST_COMPARED = 300
_LONGEST_DATE = 40
_END_LETTERS = 60
_CHANCE_RATIO = 50


class Match(Enum):
    EXACT = "the known value itself"
    RESPELLED = "a number or date that the user wrote plainly"
    SAME = "the same but for punctuation, an article or a unit"
    NONE = "another value"


class Agreement(NamedTuple):
    """For one scope, each from 0 to 1."""

    exact: float
    """The F1 of the values, as they would stand in an item."""
    recall: float
    precision: float
    """Of those that mean the same."""
    likeness: float
    """The F1 where near numbers and similar texts count in part."""


NO_AGREEMENT = Agreement(0, 0, 0, 0)


@lru_cache(maxsize=1 << 16)
def agreement(
    given: tuple[str, ...], known: tuple[str, ...], kind: str, is_declared: bool
) -> Agreement:
    """`is_declared` says that items hold values of the type, so their spelling is no matter."""
    if not given or not known:
        return NO_AGREEMENT
    given, known = tuple(dict.fromkeys(given)), tuple(dict.fromkeys(known))
    if len(given) * len(known) > _MOST_COMPARED**2:
        exact, same = (len({*map(key, given)} & {*map(key, known)}) for key in (plain, phrase_key))
        alike = float(same)
    else:
        matches = [{match(one, value, kind, is_declared) for one in given} for value in known]
        exact = min(len(given), sum(bool(m & {Match.EXACT, Match.RESPELLED}) for m in matches))
        same = min(len(given), sum(m != {Match.NONE} for m in matches))
        nearest = (
            1 if found != {Match.NONE} else max(likeness(one, value, kind) for one in given)
            for value, found in zip(known, matches, strict=True)
        )
        alike = min(len(given), sum(nearest))
    total = len(given) + len(known)
    return Agreement(2 * exact / total, same / len(known), same / len(given), 2 * alike / total)


@lru_cache(maxsize=1 << 17)
def match(given: str, known: str, kind: str, is_declared: bool) -> Match:
    if plain(given) == plain(known) or _is_abridged(given, known):
        return Match.EXACT
    if kind == "url":
        one, other = sorted((unquote(url).lstrip("./") for url in (given, known)), key=len)
        return Match.EXACT if len(one) > 2 and other.endswith(one) else Match.NONE
    if is_declared and kind != "text":
        if _values(given, kind) & _values(known, kind):
            return Match.EXACT
    elif _BARE_NUMBER.fullmatch(known) and _NUMBER.fullmatch(given.lstrip("+-−")):
        if abs(float(known)) in numbers_in(given):
            return Match.RESPELLED
    elif (
        _ISO_DATE.fullmatch(known)
        and known in _values(given, "date")
        and len(given) < _LONGEST_DATE
    ):
        return Match.RESPELLED
    if kind == "text" or len(given) > _LONGEST_COMPARED:
        return Match.SAME if name_key(given) == name_key(known) != "" else Match.NONE
    is_same = phrase_key(given) == phrase_key(known)
    return (
        Match.SAME
        if is_same or not distance(parse(given, kind), parse(known, kind))
        else Match.NONE
    )


@lru_cache(maxsize=1 << 17)
def likeness(given: str, known: str, kind: str) -> float:
    """How near two values are that are not the same. Chance gives about 0."""
    if kind in QUANTITIES or kind == "year":
        one, other = numbers_in(given[:_LONGEST_COMPARED]), numbers_in(known)
        gaps = (abs(a - b) / (max(a, b) or 1) for a in one for b in other)
        is_near = min(gaps, default=1) < PARAMETERS.near ** (3 if kind == "year" else 1)
        return is_near * min(1, (len(known) + _MOST_COMPARED) / len(given)) / 2
    ratio = fuzz.token_sort_ratio(fold(given)[:_LONGEST_COMPARED], fold(known)[:_LONGEST_COMPARED])
    return max(0, ratio / _CHANCE_RATIO - 1)


def holds(texts: Sequence[str], known: str, kind: str) -> bool:
    """Whether a known value is somewhere in the texts, however it is spelled."""
    for text in texts:
        if kind == "url":
            if match(text, known, kind, False) is Match.EXACT or plain(known) in plain(text):
                return True
        elif kind in QUANTITIES and _BARE_NUMBER.fullmatch(known):
            if abs(float(known)) in numbers_in(text):
                return True
        elif _shows(text, known):
            return True
        if kind not in ("text", "url", "number") and len(text) <= _LONGEST_COMPARED:
            wanted = _values(known, kind)
            if any(each.value in wanted for each in readings_in(kind, text)):
                return True
    return False


@lru_cache(maxsize=1 << 16)
def plain(text: str) -> str:
    """A text without case, spacing and the style of its quotes and dashes."""
    return "".join(unicodedata.normalize("NFKC", text).translate(_PLAIN).casefold().split())


@lru_cache(maxsize=1 << 16)
def numbers_in(text: str) -> frozenset[float]:
    """Each number of a text, with either decimal mark."""
    return frozenset(to_number(d, n) for d in _NUMBER.findall(text) for n in _NOTATIONS)


def _shows(text: str, known: str) -> bool:
    """A few letters must be a word of their own."""
    pieces, letters = _pieces(known), phrase_key(text)
    if pieces[0] not in letters or pieces[-1] not in letters:
        return False
    return len(pieces[0]) > 3 or f" {fold(known)} " in f" {fold(text)} " or known in text


@lru_cache(maxsize=1 << 12)
def _pieces(known: str) -> list[str]:
    return [phrase_key(piece) for piece in _ELLIPSIS.split(known)]


def is_abridged(known: str) -> bool:
    """Whether a value is given as its opening and closing words."""
    return bool(_ELLIPSIS.search(known))


def ends_of(known: str) -> tuple[str, str]:
    """The letters with which a long text opens and closes."""
    pieces = _ELLIPSIS.split(known)
    return phrase_key(pieces[0])[:_END_LETTERS], phrase_key(pieces[-1])[-_END_LETTERS:]


def _is_abridged(given: str, known: str) -> bool:
    if not is_abridged(known):
        return False
    opening, closing = ends_of(known)
    return phrase_key(given).startswith(opening) and phrase_key(given).endswith(closing)


def _values(text: str, kind: str) -> set[object]:
    found = readings_in(kind, text[:_LONGEST_COMPARED])
    is_unread = kind == "date" and not readings_in("year", text[:_LONGEST_COMPARED])
    reading = found[0] if found else None if is_unread else reading_of(kind, text)
    if reading is None:
        return set()
    either = numbers_in(reading.text) if len(_NUMBER.findall(reading.text)) == 1 else frozenset()
    return {reading.value, *(either if reading.value in either else ())}
