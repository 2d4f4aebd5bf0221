"""A reduced price, the former one beside it, and the full prices of the other records."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import permutations

from redundancy_spiders.learning.learner.discover.kinds import kind_in
from redundancy_spiders.learning.learner.knowledge.targets import reading_of
from redundancy_spiders.learning.learner.propose.candidates import Candidate
from redundancy_spiders.learning.learner.samples import mean

_DEEPEST_REDUCTION = 3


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
