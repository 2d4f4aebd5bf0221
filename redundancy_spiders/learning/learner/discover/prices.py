"""A reduced price, the former one beside it, and the full prices of the other records."""

from __future__ import annotations

from collections.abc import Mapping

from redundancy_spiders.learning.learner.discover.kinds import kind_in
from redundancy_spiders.learning.learner.knowledge.targets import reading_of
from redundancy_spiders.learning.learner.parameters import PARAMETERS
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


def with_prices_joined(chances: Mapping[Candidate, float]) -> dict[Candidate, float]:
    """Shops give a reduced price other markup than a full one, but both are the price to pay.

    So a candidate that reads both takes the place of those that read only one.
    """
    likely = (each for each, chance in chances.items() if chance >= PARAMETERS.least_kept)
    prices = [each for each in likely if not each.is_list and kind_in(each) == "money"]
    joined = dict(chances)
    for whole in sorted(prices, key=lambda each: each.filled):
        sparser = [each for each in prices if each.filled < whole.filled]
        parts = [each for each in sparser if _is_part(each, whole)]
        if any(_fill_alike(a, b) and is_reduced_to(a, b) for a in sparser for b in parts):
            joined[whole] = max(chances[each] for each in (whole, *parts))
            joined = {each: chance for each, chance in joined.items() if each not in parts}
    return joined


def _is_part(part: Candidate, whole: Candidate) -> bool:
    return all(own in ((), other) for own, other in zip(part.values, whole.values, strict=True))


def _fill_alike(one: Candidate, other: Candidate) -> bool:
    return list(map(bool, one.values)) == list(map(bool, other.values))
