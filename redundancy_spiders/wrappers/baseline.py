"""What a wrapper remembers of the site as it was at training, and whether a crawl still agrees."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Mapping

from redundancy_spiders.wrappers.part import Part
from redundancy_spiders.wrappers.recognition import url_shape

_WELL_BELOW = 0.5
"""A share has fallen when it is under this part of what it was."""
_CHANCE = 0.002
"""A fall is reported only when chance is less likely than this to explain it."""
_LEAST_TO_CALL_CONSTANT = 8
_SHORT, _LONG = 40, 200  # Characters. The shapes in saved wrappers were measured with these.
_WITHOUT_EXPONENT = 1e16

_LETTER = re.compile(r"[^\W\d_]")
_DIGIT = re.compile(r"\d")


class Habit(Part, frozen=True):
    """How one attribute's values looked."""

    fill_rate: float
    shapes: tuple[str, ...] = ()
    """The shapes that its values had. With none, any will do."""
    varies: bool = False
    """Most records had a value of their own."""


class Baseline(Part, frozen=True):
    size: int = 0
    """How many records it was measured on."""
    attributes: dict[str, Habit] = {}
    url_shapes: tuple[str, ...] = ()
    """The shapes of URL under which every sampled page gave an item."""
    records: tuple[dict[str, str | tuple[str, ...]], ...] = ()
    """Some of those records, from which `scrapy repair` learns the site again."""


class DriftCheck:
    """Compares a crawl with a baseline as it goes, in flat memory. It can be pickled."""

    def __init__(self, baseline: Baseline, attributes: Iterable[str]) -> None:
        self.items = 0
        self._size = baseline.size
        self._url_shapes = baseline.url_shapes
        self._habits = {name: baseline.attributes.get(name, Habit(0)) for name in attributes}
        self._expected_pages = self._expected_pages_missed = 0
        self._filled = dict.fromkeys(self._habits, 0)
        self._usual = dict.fromkeys(self._habits, 0)
        self._first: dict[str, object] = {}
        self._varied: set[str] = set()

    def add_page(self, url: str, has_records: bool) -> None:
        if self._url_shapes and url_shape(url) in self._url_shapes:
            self._expected_pages += 1
            self._expected_pages_missed += not has_records

    def add_item(self, item: Mapping[str, object]) -> None:
        self.items += 1
        for name, habit in self._habits.items():
            if (value := item.get(name)) is None:
                continue
            self._filled[name] += 1
            if not habit.shapes or value_shape(value) in habit.shapes:
                self._usual[name] += 1
            if name not in self._varied and self._first.setdefault(name, value) != value:
                self._varied.add(name)

    def fill_rates(self) -> dict[str, float]:
        return {name: self._filled[name] / max(self.items, 1) for name in self._habits}

    def broken(self) -> dict[str, str]:
        """The attributes that no longer look as they did, each with what is wrong."""
        faults = {name: self._fault(name, habit) for name, habit in self._habits.items()}
        return {name: fault for name, fault in faults.items() if fault}

    def alarm(self) -> str | None:
        """One line on what broke, or None if the site looks as it did at training."""
        expected, missed = self._expected_pages, self._expected_pages_missed
        faults = [f"{name} {fault}" for name, fault in self.broken().items()]
        if self._has_fallen(expected - missed, expected, was=1):
            lost = (
                f"{missed} of {expected} pages of the kind that it was trained on no longer match"
            )
            faults.insert(0, lost)
        return "; ".join(faults) or None

    def _fault(self, name: str, habit: Habit) -> str | None:
        filled, usual = self._filled[name], self._usual[name]
        if self._has_fallen(filled, self.items, was=habit.fill_rate):
            return f"is filled in {filled / self.items:.0%} of items (was {habit.fill_rate:.0%})"
        if self._has_fallen(usual, filled, was=1):
            return f"has values of another shape in {1 - usual / filled:.0%} of items"
        if habit.varies and filled >= _LEAST_TO_CALL_CONSTANT and name not in self._varied:
            return "has the same value in every item"
        return None

    def _has_fallen(self, hits: int, trials: int, was: float) -> bool:
        if not trials or hits / trials >= _WELL_BELOW * was:
            return False
        # A G-test of both counts, since the baseline too is only a sample.
        pooled = (hits + was * self._size) / (trials + self._size)
        surprise = trials * _divergence(hits / trials, pooled)
        surprise += self._size * _divergence(was, pooled)
        return math.erfc(math.sqrt(max(surprise, 0))) / 2 < _CHANCE


def value_shape(value: object) -> str:
    """A coarse description of a value, or of a list's first: `short words`, `digits`..."""
    if type(value) is int or (type(value) is float and 1 <= value < _WITHOUT_EXPONENT):
        return "digits"
    text = str(value[0] if isinstance(value, list) and value else value)
    if not _LETTER.search(text):
        return "digits"
    if len(text) > _LONG:
        return "very long words"
    if len(text) > _SHORT:
        return "long words"
    return "short words and digits" if _DIGIT.search(text) else "short words"


def _divergence(seen: float, expected: float) -> float:
    sides = ((seen, expected), (1 - seen, 1 - expected))
    return sum(share * math.log(share / other) for share, other in sides if share and other)
