"""A reading that is right for most records may drop the rest of a value in the others."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from redundancy_spiders.learning.learner.propose.candidates import Candidate
from redundancy_spiders.learning.learner.propose.columns import Texts
from redundancy_spiders.learning.learner.select.broken_values import repeats_its_label

_AMOUNT = r"[^\d\s]{1,3} ?\d[\d.,]*|\d[\d.,]* ?[^\d\s]{1,3}"
_RANGE = re.compile(rf"({_AMOUNT})\s*[-–—]\s*(?:{_AMOUNT})")


def with_whole_values(chances: Mapping[Candidate, float]) -> dict[Candidate, float]:
    """The first end of a range gives way to both, and a label's first value to all of them."""
    kept = dict(chances)
    for whole in chances:
        starts = [values[:1] if whole.is_list else _first_end(values) for values in whole.values]
        if tuple(starts) != whole.values and (not whole.is_list or repeats_its_label(whole)):
            short = [each for each in kept if _is_among(each.values, starts, whole.values)]
            kept[whole] = max([chances[whole], *map(kept.pop, short)])
    return kept


def _first_end(values: Texts) -> Texts:
    return tuple(found[1] if (found := _RANGE.fullmatch(value)) else value for value in values)


def _is_among(values: Sequence[Texts], starts: Sequence[Texts], wholes: Sequence[Texts]) -> bool:
    is_cut = any(own and own != whole for own, whole in zip(values, wholes, strict=True))
    return is_cut and all(own in ((), start) for own, start in zip(values, starts, strict=True))
