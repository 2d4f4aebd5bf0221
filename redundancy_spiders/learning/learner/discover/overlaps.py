"""Which of a record's letters each candidate takes, so that none lands in two columns."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from redundancy_spiders.learning.learner.discover.kinds import kind_in
from redundancy_spiders.learning.learner.knowledge.targets import reading_of
from redundancy_spiders.learning.learner.knowledge.words import words_of
from redundancy_spiders.learning.learner.measuring import Matrix
from redundancy_spiders.learning.learner.parameters import PARAMETERS
from redundancy_spiders.learning.learner.propose.candidates import Candidate
from redundancy_spiders.learning.learner.propose.columns import Place, Texts
from redundancy_spiders.learning.learner.samples import spread
from redundancy_spiders.learning.learner.trees.nodes import Tree
from redundancy_spiders.values.phrases import phrase_key

_WORDS_COMPARED = 40
_TEXTS_OF_A_VALUE = 2
_RESTATING = ("title", "aria-label", "datetime", "content")
"""On an element with no more texts than that, these say the same in other words."""


class Span(NamedTuple):
    """Some of the letters of a tree."""

    tree: Tree
    start: int
    stop: int


class Overlaps(NamedTuple):
    """For each pair of candidates, the share of the first's that the second has too."""

    spots: Matrix
    """Of the letters of the page."""
    words: Matrix
    """Of each record's words, wherever they stand, but for those that the template prints."""
    cells: Matrix
    """Of the whole values. `1h 57min` is `117 min`."""


def overlaps_of(candidates: Sequence[Candidate]) -> Overlaps:
    return Overlaps(
        _shares(_pieces(candidates)),
        _shares(map(_words, candidates)),
        _shares(map(_cells, candidates)),
    )


def spans_of(candidate: Candidate, scopes: Iterable[int]) -> set[Span]:
    """Where a reader sees it, and in every other element that has just its values."""
    first, *others = places_of(candidate)
    uncut = {id(place) for twin in candidate.twins if not twin.parent for place in twin.places}
    return {
        span
        for place in (first, *(each for each in others if id(each) in uncut and not each.attribute))
        for at in scopes
        for span in spans_in(place, at, candidate.values[at])
    }


def places_of(candidate: Candidate) -> list[Place]:
    """One for each spot, and first those that a reader sees."""
    twins = sorted(candidate.twins, key=lambda twin: len(twin.rule.steps))
    places = (place for twin in twins for place in twin.places)
    spots: dict[Hashable, Place] = {}
    for place in places:
        spots.setdefault((place.first.tree.source, place.first.first_text, place.attribute), place)
    return sorted(spots.values(), key=_is_unseen)[: PARAMETERS.probes]


def spans_in(place: Place, scope: int, values: Texts) -> Iterator[Span]:
    if not (nodes := place.nodes.get(scope)) or not values:
        return
    tree = nodes[0].tree
    if not place.attribute:  # A link around a picture may come before the one with the text.
        nodes = [node for node in nodes if node.text_count] or nodes
    wholes = [Span(tree, tree.offsets[n.first_text], tree.offsets[n.last_text]) for n in nodes]
    if place.attribute or not nodes[0].text_count:
        is_restated = nodes[0].text_count <= _TEXTS_OF_A_VALUE and place.attribute in _RESTATING
        # An attribute has no letters in the tree. It is given a spot before them.
        yield Span(tree, -nodes[0].order - 1, -nodes[0].order)
        yield from wholes[:1] if is_restated else ()
        return
    for key in map(phrase_key, values):
        starts = (tree.letters.find(key, whole.start, whole.stop) for whole in wholes)
        start = next((each for each in starts if each >= 0), None)
        yield from wholes if start is None else [Span(tree, start, start + len(key))]


def _is_unseen(place: Place) -> bool:
    node = place.first
    return bool(place.attribute or node.tree.source or node.is_hidden) or node.tag == "title"


def _compared(candidate: Candidate) -> list[int]:
    return spread(range(len(candidate.values)), PARAMETERS.records_to_compare)


def _words(candidate: Candidate) -> set[tuple[int, str]]:
    cells = ((at, value) for at in _compared(candidate) for value in candidate.values[at])
    words = {(at, word) for at, value in cells for word in words_of(value)[:_WORDS_COMPARED]}
    counts, filled = Counter(word for _, word in words), len({at for at, _ in words})
    return {(at, word) for at, word in words if counts[word] < filled} or words


def _cells(candidate: Candidate) -> Iterator[tuple[int, object]]:
    kind = kind_in(candidate)
    for at in _compared(candidate):
        for value in candidate.values[at]:
            reading = kind in ("duration", "money", "number") and reading_of(kind, value)
            yield at, reading.value if reading else phrase_key(value) or value


def _pieces(candidates: Sequence[Candidate]) -> Iterator[set[Hashable]]:
    """The text is cut wherever some candidate starts or stops. These are the pieces of each."""
    spans = [spans_of(each, _compared(each)) for each in candidates]
    edges: dict[Tree, set[int]] = defaultdict(set)
    for span in set().union(*spans):
        edges[span.tree] |= {span.start, span.stop}
    numbers = count()
    number = {tree: {edge: next(numbers) for edge in sorted(own)} for tree, own in edges.items()}
    for own in spans:
        yield {n for s in own for n in range(number[s.tree][s.start], number[s.tree][s.stop])}


def _shares(sets: Iterable[Iterable[Hashable]]) -> Matrix:
    numbers: dict[Hashable, int] = defaultdict(count().__next__)
    rows = [[numbers[each] for each in members] for members in sets]
    has = np.zeros((len(rows), len(numbers)), dtype=np.float32)
    for row, members in zip(has, rows, strict=True):
        row[members] = 1
    return np.asarray(has @ has.T / np.maximum(has.sum(axis=1, keepdims=True), 1), dtype=float)
