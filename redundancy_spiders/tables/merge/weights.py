"""How much it tells that two namesakes agree on an attribute, after Fellegi and Sunter (1969).

The weight compares two chances: that two sites agree about one entity, and that two different
entities agree by chance. Both are counted in the feeds themselves.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from math import log
from typing import NamedTuple

from redundancy_spiders.tables.merge.mentions import Mention

# Small feeds lean on these: a rate, and how many pairs' worth of belief it has.
_USUAL_AGREEMENT, _AGREEMENT_PAIRS = 0.85, 10
_USUAL_CHANCE, _CHANCE_PAIRS = 0.02, 25


class AgreementWeights(NamedTuple):
    agreement: float
    """How often two sites agree about one entity."""
    chance: float
    """How often two entities of one site have the same value."""

    def weight(self, agrees: bool) -> float:
        """The log of the odds that this gives for one entity. It never points the wrong way."""
        if self.agreement <= self.chance:
            return 0
        if agrees:
            return log(self.agreement / self.chance)
        return log((1 - self.agreement) / (1 - self.chance))


def find_weights(
    blocks: Iterable[Sequence[Mention]], attributes: Iterable[str]
) -> dict[str, AgreementWeights]:
    """A name that no site has twice is nearly always one entity, so its rows serve as examples."""
    blocks = list(blocks)
    mentions = [mention for block in blocks for mention in block]
    clear = (block for block in blocks if len({m.site for m in block}) == len(block) > 1)
    pairs = [(a.forms, b.forms) for block in clear for a, b in pairwise(block)]
    return {
        name: AgreementWeights(_agreement(pairs, name), _chance(mentions, name))
        for name in attributes
    }


Forms = Mapping[str, tuple[str, ...]]


def _agreement(pairs: Sequence[tuple[Forms, Forms]], name: str) -> float:
    agree = [not set(a[name]).isdisjoint(b[name]) for a, b in pairs if name in a and name in b]
    return (sum(agree) + _USUAL_AGREEMENT * _AGREEMENT_PAIRS) / (len(agree) + _AGREEMENT_PAIRS)


def _chance(mentions: Sequence[Mention], name: str) -> float:
    by_site: defaultdict[str, list[tuple[str, ...]]] = defaultdict(list)
    for mention in mentions:
        if name in mention.forms:
            by_site[mention.site].append(mention.forms[name])
    equal = pairs = 0
    for cells in by_site.values():
        counts = Counter(form for cell in cells for form in cell)
        equal += sum(count * (count - 1) for count in counts.values())
        pairs += len(cells) * (len(cells) - 1)
    return (equal + _USUAL_CHANCE * _CHANCE_PAIRS) / (pairs + _CHANCE_PAIRS)
