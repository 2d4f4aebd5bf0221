"""How far two candidates give the same values."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from redundancy_spiders.learning.learner.knowledge.agreement import plain
from redundancy_spiders.learning.learner.measuring import Matrix
from redundancy_spiders.learning.learner.parameters import PARAMETERS
from redundancy_spiders.learning.learner.propose.candidates import Candidate


def overlaps(candidates: Sequence[Candidate]) -> Matrix:
    """For each two candidates, the F1 that one would have if the other were the truth."""
    bits: dict[tuple[int, str], int] = {}
    held = [sum({1 << bits.setdefault(cell, len(bits)) for cell in _cells(c)}) for c in candidates]
    shared = np.array([[(one & other).bit_count() for other in held] for one in held], dtype=float)
    sizes = shared.diagonal()
    return np.asarray(2 * shared / np.maximum(sizes[:, None] + sizes[None, :], 1))


def _cells(candidate: Candidate) -> Iterator[tuple[int, str]]:
    for scope, values in enumerate(candidate.values):
        yield from ((scope, plain(value)) for value in values[: PARAMETERS.most_values])
