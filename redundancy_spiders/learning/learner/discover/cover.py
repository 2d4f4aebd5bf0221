"""Covering a record: the set of candidates that tells each piece of its text once."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from redundancy_spiders.learning.learner.discover.overlaps import Overlaps
from redundancy_spiders.learning.learner.measuring import Matrix, Measured
from redundancy_spiders.learning.learner.parameters import PARAMETERS

SIGNS = {
    "chance": +1,
    "chance_of_its_spot": +1,
    "chance_of_a_rival": -1,
    "chance_of_a_box": -1,
    "chance_of_a_part": -1,
    "words_told_before": -1,
    "words_of_another": -1,
    "cells_told_before": -1,
    "columns_before": -1,
    "is_a_page": 0,
}
"""How a chosen candidate fared. Its confidence is fitted to these, and to some of its features."""
OWN_FEATURES = (
    "is_shown",
    "is_a_whole_element",
    "variety_of_letters",
    "is_nearly_constant",
    "is_a_badge",
    "is_folded_away",
    "speaks_as_a_control",
)
_SUREST = 0.005


class Cover(NamedTuple):
    """Some candidates, each with its chance of being a column that a person would make."""

    chances: Matrix
    overlaps: Overlaps

    def clashes(self) -> Matrix:
        """For each pair, whether they take the same text or give the same values."""
        spots, words, cells = self.overlaps
        sameness = np.maximum(np.minimum(cells, cells.T), np.minimum(words, words.T))
        is_copy = sameness >= PARAMETERS.nearly_all
        return np.asarray((np.maximum(spots, spots.T) > PARAMETERS.most_shared) | is_copy)

    def sparing(self, is_long: Sequence[bool]) -> Cover:
        """A long text does not give way to a likelier value of a few words that stands in it."""
        spots, words, _ = self.overlaps
        is_likelier = (self.chances > self.chances[:, None]) | (self.chances == 0)
        is_slight = words < 1 - PARAMETERS.nearly_all
        holds = np.array(is_long, dtype=bool)[:, None] & is_likelier & is_slight
        return Cover(self.chances, self.overlaps._replace(spots=spots * ~(holds | holds.T)))

    def choose(self, first: Iterable[int] = ()) -> list[int]:
        """These, and then the likeliest that clash with none so far."""
        clashes, chosen = self.clashes(), list(first)
        for at in map(int, np.argsort(-self.chances, kind="stable")):
            is_free = at not in chosen and not clashes[at, chosen].any()
            if is_free and self.chances[at] >= PARAMETERS.least_chance:
                chosen.append(at)
        return [at for at in chosen if not self._is_made_of_others(at, chosen)]

    def _is_made_of_others(self, at: int, chosen: Sequence[int]) -> bool:
        """As `Alien (1979)` is, beside a likelier title and a year."""
        words, chances = self.overlaps.words, self.chances
        parts = [n for n in chosen if n != at and words[n, at] >= PARAMETERS.nearly_all]
        is_outdone = any(chances[n] > chances[at] or not chances[n] for n in parts)
        return bool(chances[at] and is_outdone and words[at, parts].sum() >= PARAMETERS.nearly_all)

    def standing(self, chosen: Sequence[int], is_a_page: bool, first: int = 0) -> Measured:
        """How each from the `first` fared against its rivals, and what the earlier ones tell."""
        (spots, words, cells), clashes = self.overlaps, self.clashes()
        rows = []
        for turn, at in enumerate(chosen[first:], first):
            rivals = self.chances * clashes[at] * (np.arange(len(self.chances)) != at)
            holds, is_held = spots[:, at] >= PARAMETERS.usual, spots[at] >= PARAMETERS.usual
            earlier = list(chosen[:turn])
            chance = np.clip(self.chances[at], _SUREST, 1 - _SUREST)
            rows.append(
                [
                    np.log(chance / (1 - chance)),
                    min(self.chances[holds & is_held].sum(), 1),
                    rivals[cells[at] < PARAMETERS.nearly_all].max(initial=0),
                    rivals[is_held & ~holds].max(initial=0),
                    rivals[holds & ~is_held].max(initial=0),
                    words[at, earlier].max(initial=0),
                    words[earlier, at].max(initial=0),
                    cells[at, earlier].max(initial=0),
                    np.log1p(turn),
                    is_a_page,
                ]
            )
        return Measured(tuple(SIGNS), np.array(rows).reshape(len(rows), len(SIGNS)))
