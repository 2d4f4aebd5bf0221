"""Prices that some records show otherwise than the rest: reduced, or as a range."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import permutations

from redundancy_spiders.learning.learner.discover.kinds import kind_in
from redundancy_spiders.learning.learner.knowledge.targets import reading_of
from redundancy_spiders.learning.learner.propose.candidates import Candidate
from redundancy_spiders.learning.learner.propose.columns import Texts
from redundancy_spiders.learning.learner.samples import mean

_DEEPEST_REDUCTION = 3
_AMOUNT = r"[^\d\s]{1,3} ?\d[\d.,]*|\d[\d.,]* ?[^\d\s]{1,3}"
_RANGE = re.compile(rf"({_AMOUNT})\s*[-–—]\s*(?:{_AMOUNT})")


def is_reduced_to(former: Candidate, other: Candidate) -> bool:
    """Whether the other is a lower price of the same thing, and not that of its delivery."""
    if kind_in(other) != "money":
        return False
    cells = (cell for cell in zip(former.values, other.values, strict=True) if all(cell))
    amounts = [[reading_of("money", values[0]) for values in cell] for cell in cells]
    pairs = ((float(high.value), float(low.value)) for high, low in amounts if high and low)
    return 2 * mean(high / _DEEPEST_REDUCTION < low < high for high, low in pairs) > 1


def full_and_reduced(candidates: Iterable[Candidate]) -> tuple[Candidate, Candidate] | None:
    """Shops give a reduced price other markup than a full one, but both are the price to pay."""
    prices = [each for each in candidates if not each.is_list and kind_in(each) == "money"]
    filled = {each: {at for at, values in enumerate(each.values) if values} for each in prices}
    pairs = (
        (full, reduced)
        for former, reduced in permutations(prices, 2)
        if filled[former] == filled[reduced] and is_reduced_to(former, reduced)
        for full in prices
        if filled[full].isdisjoint(filled[reduced])
    )
    return max(pairs, key=lambda pair: pair[0].filled, default=None)


def with_whole_ranges(chances: Mapping[Candidate, float]) -> dict[Candidate, float]:
    """Where a few records have a range, a reading of its first end gives way to that of both."""
    kept = dict(chances)
    for whole in (each for each in chances if not each.is_list):
        starts = [_start(values) for values in whole.values]
        if tuple(starts) != whole.values:
            short = [each for each in kept if _is_among(each.values, starts, whole.values)]
            kept[whole] = max([chances[whole], *map(kept.pop, short)])
    return kept


def _start(values: Texts) -> Texts:
    return tuple(found[1] if (found := _RANGE.fullmatch(value)) else value for value in values)


def _is_among(values: Sequence[Texts], starts: Sequence[Texts], wholes: Sequence[Texts]) -> bool:
    is_cut = any(own and own != whole for own, whole in zip(values, wholes, strict=True))
    return is_cut and all(own in ((), start) for own, start in zip(values, starts, strict=True))
