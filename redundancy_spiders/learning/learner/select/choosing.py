"""Select: one column for each attribute, or none, and how likely it is to be right."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from msgspec.structs import replace

from redundancy_spiders.learning.learner.knowledge.targets import Target
from redundancy_spiders.learning.learner.link import Example
from redundancy_spiders.learning.learner.measure.features import measure
from redundancy_spiders.learning.learner.measure.overlap import overlaps
from redundancy_spiders.learning.learner.parameters import PARAMETERS
from redundancy_spiders.learning.learner.propose.candidates import Candidate, Search
from redundancy_spiders.learning.learner.propose.site import Site
from redundancy_spiders.learning.learner.ranker import Ranking, shipped_weights
from redundancy_spiders.learning.learner.select.admission import admissible
from redundancy_spiders.learning.learner.select.affixes import trimmed
from redundancy_spiders.learning.learner.select.completion import completed
from redundancy_spiders.values.numbers import find_numbers
from redundancy_spiders.values.reading import UNKNOWN_NOTATION
from redundancy_spiders.wrappers.rules import Rule

_RUNNERS_UP = 3
_MOST_REPLAYS = 4


@dataclass(frozen=True)
class Choice:
    candidate: Candidate
    confidence: float
    runners_up: Sequence[tuple[Candidate, float]] = ()
    """Each with its chance, as a share of the winner's."""

    @property
    def rules(self) -> tuple[Rule, ...]:
        repeats = self.candidate.is_list and _repeats_are_values(self.candidate)
        return tuple(replace(column.rule, repeats=repeats) for column in self.candidate.columns)


class Selection:
    """The candidates for one attribute, ranked."""

    def __init__(self, search: Search) -> None:
        self.search = search
        self.candidates = admissible(search.candidates)
        self._replayed: set[Candidate] = set()

    @cached_property
    def ranking(self) -> Ranking:
        return Ranking(
            shipped_weights().columns, measure(self.candidates), overlaps(self.candidates)
        )

    def best(self, taken: Sequence[Candidate] = ()) -> Choice | None:
        """The likeliest candidate that no other attribute has, as the engine reads it."""
        for _ in range(_MOST_REPLAYS):
            order = (at for at in self.ranking.order if not _is_taken(self.candidates[at], taken))
            if (best := next(order, None)) is None:
                return None
            if self._holds_on_replay(best):
                return self._choice(best)
        return None

    def avoid(self, names: Sequence[Candidate]) -> None:
        """`2008` is not both a car's model and its year, if a near twin reads another year."""
        clashing = [each for each in self.candidates if any(_clashes(each, n) for n in names)]
        clear = [each for each in self.candidates if each not in clashing]
        beaten = [
            each
            for each in clashing
            if any(
                other.filled >= each.filled and overlaps([each, other])[0, 1] >= PARAMETERS.usual
                for other in clear
            )
        ]
        if beaten:
            self.candidates = [each for each in self.candidates if each not in beaten]
            del self.ranking

    def _holds_on_replay(self, at: int) -> bool:
        candidate = self.candidates[at]
        if candidate in self._replayed:
            return True
        replayed = candidate.replayed()
        if replayed.values == candidate.values:
            self._replayed.add(candidate)
            return True
        self.candidates[at : at + 1] = [replayed] if replayed.filled else []
        self._replayed.add(replayed)
        del self.ranking
        return False

    def _choice(self, best: int) -> Choice:
        chances = self.ranking.chances
        others = [at for at in self.ranking.order if at != best][:_RUNNERS_UP]
        runners_up = [
            (
                self.candidates[at],
                min(1, float(chances[at] / max(chances[best], np.finfo(float).tiny))),
            )
            for at in others
        ]
        confidence = shipped_weights().confidence.probabilities(self.ranking.standing(best))[0]
        winner = trimmed(completed(self.candidates[best]), self.search.target.is_name)
        return Choice(winner, float(confidence), runners_up)


def select(
    site: Site,
    targets: Sequence[Target],
    examples: Mapping[int, Example],
    settled: Mapping[str, Choice],
) -> dict[str, Choice]:
    """The surest attributes choose first, and no two get the same values unless examples ask."""
    searches = [Search(site, target, examples) for target in targets if target.name not in settled]
    selections = [selection for selection in map(Selection, searches) if selection.candidates]
    firsts = {selection: choice for selection in selections if (choice := selection.best())}
    names = [
        c.candidate for selection, c in firsts.items() if selection.search.target.kind == "text"
    ]
    for selection in firsts:
        if selection.search.target.kind != "text" and not selection.search.typed:
            selection.avoid(names)
    choices = dict(settled)
    for selection in sorted(firsts, key=lambda selection: -firsts[selection].confidence):
        choice = selection.best([each.candidate for each in choices.values()])
        # An example shows that the site has it, and nearly every record has a name.
        is_there = selection.search.typed or selection.search.target.is_name
        least = PARAMETERS.least_chance if is_there else PARAMETERS.least_confidence
        if choice and choice.confidence >= least:
            choices[selection.search.target.name] = choice
    return choices


def _is_taken(candidate: Candidate, taken: Sequence[Candidate]) -> bool:
    search = candidate.search
    if len(search.known) > 1 and all(map(candidate.agrees, search.typed or search.known)):
        return False
    most = PARAMETERS.nearly_all if search.known else 1 / 2
    return any(overlaps([candidate, other])[0, 1] >= most for other in taken)


def _clashes(one: Candidate, other: Candidate) -> bool:
    return any(a and a == b for a, b in zip(one.values, other.values, strict=True))


def _repeats_are_values(candidate: Candidate) -> bool:
    """Two reviews may give three stars each. A name that recurs is only printed twice."""
    search, column = candidate.search, candidate.column
    for at in search.typed:
        if len(set(search.known[at])) < len(search.known[at]):
            return True
        if len(set(column.values(at))) < len(column.values(at)):
            return False
    numbers = (next(find_numbers(value, UNKNOWN_NOTATION), None) for value in candidate.flat)
    return all(n and n.text == value for n, value in zip(numbers, candidate.flat, strict=True))
