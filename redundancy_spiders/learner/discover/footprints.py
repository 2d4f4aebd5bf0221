"""Whether two discovered columns tell the same fact, so that a table needs only one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from redundancy_spiders.learner.discover.kinds import KINDS, kind_in
from redundancy_spiders.learner.knowledge.agreement import agreement, plain
from redundancy_spiders.learner.measure import traits
from redundancy_spiders.learner.parameters import PARAMETERS
from redundancy_spiders.learner.propose.candidates import Candidate
from redundancy_spiders.learner.propose.columns import Place
from redundancy_spiders.learner.samples import mean, spread
from redundancy_spiders.values.spelling import fold
from redundancy_spiders.wrappers.steps.cutting import (
    Drop,
    RemoveNotes,
    RemovePrefix,
    RemoveSuffix,
    Split,
)
from redundancy_spiders.wrappers.steps.vocabulary import Labelled, SplitNames

_SCOPES_COMPARED = 12
_FEW = 3
_TIDYING = Drop | Labelled | RemovePrefix | RemoveSuffix | Split | SplitNames
_RESPELLING = Drop | RemoveNotes | RemovePrefix | RemoveSuffix | Split | SplitNames


class Span(NamedTuple):
    """Some of a tree's texts."""

    source: str | None
    start: int
    stop: int

    def meets(self, other: Span) -> bool:
        return self.source == other.source and self.start < other.stop and other.start < self.stop


class Footprint:
    """What a candidate takes from each scope: which values, and from where."""

    def __init__(self, candidate: Candidate) -> None:
        self.candidate = candidate
        self.values = {at: values for at, values in enumerate(candidate.values) if values}
        self.holds_urls = candidate.column.holds_urls
        self.kind = kind_in(candidate)
        self.is_fact = bool(self.kind) or traits.finds_known_words(candidate)
        """A year or a make is one of its own, even inside a longer text."""
        self.spans: dict[int, set[Span]] = {at: set() for at in self.values}
        whole = [t for t in candidate.twins if all(isinstance(s, _TIDYING) for s in t.rule.steps)]
        self.is_whole = bool(whole)
        """Somewhere it stands with nothing but the template's words."""
        for twin in (whole or candidate.twins)[: PARAMETERS.probes]:
            for place in twin.places[: PARAMETERS.probes]:
                for at in self.values.keys() & place.nodes.keys():
                    self.spans[at].add(_span(place, at))

    @cached_property
    def cells(self) -> set[tuple[int, str]]:
        return {(at, plain(value)) for at, values in self.values.items() for value in values}

    @cached_property
    def words(self) -> dict[int, str]:
        """By scope, with a space around each. A picture comes in several sizes, under one name."""
        texts = {
            at: _file_name(values[0]) if self.holds_urls else " ".join(values)
            for at, values in self.values.items()
        }
        return {at: f" {fold(text)} " for at, text in texts.items()}

    def repeats(self, other: Footprint) -> bool:
        """Whether one is a copy of the other, a scrap of it, or another reading of its spot."""
        both = sorted(self.values.keys() & other.values.keys())
        fewest = min(len(self.values), len(other.values))
        if 2 * len(both) < fewest or self.holds_urls != other.holds_urls:
            return False
        shared = len(self.cells & other.cells) / min(len(self.cells), len(other.cells))
        compared = spread(both, _SCOPES_COMPARED)
        if shared >= PARAMETERS.usual or self._has_same_quantities(other, compared):
            return True
        if self._reads_same_texts(other, compared):
            return True
        part, whole = sorted((self, other), key=lambda f: sum(len(f.words[at]) for at in compared))
        return part._is_scrap_of(whole, compared)

    def is_made_of(self, others: Sequence[Footprint]) -> bool:
        """Whether only the template's words are left, once the others' values are taken out."""
        if self.holds_urls:  # A picture's file is named after the title, and is no copy of it.
            return False
        others = [each for each in others if not each.holds_urls]
        rests: Counter[str] = Counter()
        for at, words in self.words.items():
            rest = words.replace(" ", "")
            for part in sorted((o.words.get(at, "") for o in others), key=len, reverse=True):
                rest = rest.replace(part.replace(" ", ""), "", 1)
            rests[rest] += 1
        is_varied = 2 * max(Counter(self.words.values()).values()) <= len(self.words)
        return is_varied and max(rests.values()) >= PARAMETERS.usual * len(self.words) > 1

    def surrounds(self, others: Sequence[Footprint]) -> bool:
        """Whether it is a box around the elements of several others, and so is no one fact."""
        box = self.candidate.column.places[0]
        if box.attribute or self.candidate.column.rule.paragraphs or self.is_fact:
            return False
        places = (each.candidate.column.places[0] for each in others)
        return sum(not p.attribute and box.first in p.first.ancestors() for p in places) > 1

    def _is_scrap_of(self, whole: Footprint, scopes: Sequence[int]) -> bool:
        nested = [
            at
            for at in scopes
            if whole.words[at] in self.words[at]
            or all(f" {fold(value)} " in whole.words[at] for value in self.values[at])
            or self.words[at] in whole.words[at]
        ]
        apart = [
            [span for span in self.spans[at] if not any(map(span.meets, whole.spans[at]))]
            for at in nested
        ]
        met = sum(len(spans) < len(self.spans[at]) for at, spans in zip(nested, apart, strict=True))
        is_one_spot = 4 * met >= len(scopes)
        if not is_one_spot and len(nested) < PARAMETERS.usual * len(scopes):
            return False
        # A brand has a place of its own, though the title names it too.
        has_own_place = self.is_whole and 2 * sum(map(bool, apart)) > len(nested)
        stands_alone = not is_one_spot or has_own_place or (self.is_fact and not whole.is_fact)
        share = mean(len(self.words[at]) / len(whole.words[at]) for at in nested)
        return not stands_alone or share >= PARAMETERS.usual or whole.is_made_of([self])

    def _reads_same_texts(self, other: Footprint, scopes: Sequence[int]) -> bool:
        """Each of them whole, though one is split or has lost its notes."""
        columns = self.candidate.column, other.candidate.column
        if not all(isinstance(step, _RESPELLING) for c in columns for step in c.rule.steps):
            return False
        return all(columns[0].origin.texts(at) == columns[1].origin.texts(at) for at in scopes)

    def _has_same_quantities(self, other: Footprint, scopes: Sequence[int]) -> bool:
        """`1h 57min` is a copy of `117 min`."""
        if not self.kind or not other.kind or len(scopes) < _FEW:
            return False
        kind = min(self.kind, other.kind, key=KINDS.index)
        pairs = ((self.values[at][:1], other.values[at][:1]) for at in scopes)
        return mean(agreement(*pair, kind, True).exact for pair in pairs) >= PARAMETERS.usual


def _span(place: Place, scope: int) -> Span:
    first, last = place.nodes[scope][0], place.nodes[scope][-1]
    if place.attribute or not first.text_count:
        return Span(place.attribute or first.tag, first.order, first.order + 1)
    return Span(first.tree.source, first.first_text, last.last_text)


def _file_name(url: str) -> str:
    return url.partition("?")[0].rstrip("/").rpartition("/")[2]
