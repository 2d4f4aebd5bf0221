"""The type of a column that nobody has declared."""

from __future__ import annotations

import re
from collections.abc import Sequence

from redundancy_spiders.learning.learner.knowledge.targets import readings_in
from redundancy_spiders.learning.learner.parameters import PARAMETERS
from redundancy_spiders.learning.learner.propose.candidates import Candidate
from redundancy_spiders.learning.learner.samples import mean
from redundancy_spiders.tables.model import Numeral

KINDS = ("money", "date", "duration", "length", "year", "isbn", "number")
_LONGEST_VALUE = 60
_COUNT = re.compile(r"-?(?!0\d)\d{1,3}(?:[,. ]\d{3})*(?!\d)|-?[1-9]\d{0,6}")
_THOUSANDS = re.compile(r"\d{1,3}(?:\.\d)?k")
_TIME_OF_DAY = re.compile(r"(?<=\d)(?:T|,? )\d\d?[:h]\d\d.*")
_DECIMAL = re.compile(r"[-+]?\d+[.,](\d{1,4})")
_SHORTEST_DECIMALS = [re.compile(rf"-?(?:0|[1-9]\d{{0,6}})(?:\{mark}\d*[1-9])?") for mark in ".,"]
"""Numbers as a program prints them. A last zero, as in `3.10`, says that they are no numbers."""


def kind_of(values: Sequence[str]) -> str | None:
    """The type that nearly all of some values wholly are."""
    if any(len(value) > _LONGEST_VALUE for value in values[:2]):
        return None
    for kind in KINDS:
        if mean(_is_wholly(kind, value) for value in values) >= PARAMETERS.nearly_all:
            return kind
    return None


def _is_wholly(kind: str, value: str) -> bool:
    """A date may have its time of day. `50 m2` is no length, though it starts as one."""
    text = _TIME_OF_DAY.sub("", value) if kind == "date" else value
    readings = (reading.text for reading in readings_in(kind, text))
    return any(
        len(read) >= PARAMETERS.usual * len(text) and not text.partition(read)[2][:1].isdigit()
        for read in readings
    )


def kind_in(candidate: Candidate) -> str | None:
    recall = candidate.search.site.recall
    values = candidate.flat[:: len(candidate.flat) // PARAMETERS.probes or 1]
    return recall((kind_of, candidate.identity), lambda: kind_of(values) or "") or None


def type_of(candidate: Candidate) -> str:
    """A type only where every value is surely one: a code with digits stays text."""
    values = candidate.flat
    if candidate.column.holds_urls:
        return "url"
    if not values:
        return "text"
    texts = (text for at in range(candidate.column.size) for text in candidate.column.texts(at))
    if all(isinstance(text, Numeral) for text in texts):
        return "number"
    for kind in ("money", "date"):
        if all(any(r.text == value for r in readings_in(kind, value)) for value in values):
            return kind
    places = {len(found[1]) if (found := _DECIMAL.fullmatch(value)) else None for value in values}
    counts = [value for value in values if not _THOUSANDS.fullmatch(value)]
    is_number = all(map(_COUNT.fullmatch, counts)) or (len(places) == 1 and None not in places)
    is_number |= any(all(map(each.fullmatch, values)) for each in _SHORTEST_DECIMALS)
    return "number" if is_number else "text"
