"""What templates put around a value, and nobody wants in a table."""

from __future__ import annotations

import re
from typing import NamedTuple

from redundancy_spiders.learning.learner.parameters import PARAMETERS
from redundancy_spiders.learning.learner.propose.candidates import Candidate
from redundancy_spiders.learning.learner.propose.cuts import Cut
from redundancy_spiders.learning.learner.samples import mean
from redundancy_spiders.wrappers.steps.cutting import (
    After,
    Before,
    BeforeLast,
    RemovePrefix,
    RemoveSuffix,
)
from redundancy_spiders.wrappers.steps.reading import Find

PREPOSITIONS = ("by", "at", "in", "on", "from", "von", "par", "por")
"""At the end of a text, one of these belongs to the next."""


class Trimming(NamedTuple):
    pattern: str
    """Of a whole value. Its group is what the cut should leave."""
    cut: Cut


_OF_A_NAME = (
    Trimming(r"\d+\. (.+)", (After(". "),)),
    Trimming(r"(.+) \([\d. –-]+\)", (BeforeLast(" ("),)),
)
_OF_A_FACT = (
    Trimming(r"\(([^()]+)\)", (RemovePrefix("("), RemoveSuffix(")"))),
    Trimming(r"\[([^\[\]]+)\]", (RemovePrefix("["), RemoveSuffix("]"))),
    Trimming(r"(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*\.?,? (.+ \d{4})", (Find("date"),)),
    Trimming(r"(\d{4}年\d\d?月\d\d?日)\D+", (Find("date"),)),
    Trimming(r"(\d\d?(?:[.,]\d\d?)?) [^\W\d]+(?: of)? (?:5|10)(?: \D+)?", (Before(" "),)),
    *(Trimming(f"{scheme}(.+)", (RemovePrefix(scheme),)) for scheme in ("mailto:", "tel:")),
    *(Trimming(rf"(.+?) ?\{mark}", (RemoveSuffix(mark),)) for mark in "•·▪|,;»›→"),
    Trimming("by (.+)", (RemovePrefix("by"),)),
    *(Trimming(f"{word} ([A-Z].+)", (RemovePrefix(word),)) for word in ("at", "in", "on")),
    *(Trimming(f"(.+) {word}", (RemoveSuffix(word),)) for word in PREPOSITIONS),
)


def trimmed(candidate: Candidate, is_name: bool) -> Candidate:
    """Without brackets, `out of 5 stars` or the ends of `3. Fargo (1996)`.

    Where records are known, they have the say.
    """
    if candidate.search.known or len(set(candidate.flat)) == 1:
        return candidate
    for trimming in _OF_A_NAME if is_name else _OF_A_FACT:
        candidate = _without(trimming, candidate)
    return candidate


def _without(trimming: Trimming, candidate: Candidate) -> Candidate:
    pattern = re.compile(rf"\A{trimming.pattern}\Z")
    if mean(bool(pattern.match(value)) for value in candidate.flat) < PARAMETERS.nearly_all:
        return candidate
    columns = tuple(column.cut(*trimming.cut) for column in candidate.columns)
    barer = Candidate(candidate.search, columns, candidate.is_list).replayed()
    is_as_meant = barer.flat == [pattern.sub(r"\1", value) for value in candidate.flat]
    return barer if is_as_meant else candidate
