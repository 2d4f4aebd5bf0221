"""The candidates that may not win, whatever their features: they would invent values."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from redundancy_spiders.learner import features, traits
from redundancy_spiders.learner.candidates import Candidate
from redundancy_spiders.learner.overlap import overlaps
from redundancy_spiders.learner.parameters import PARAMETERS


def admissible(candidates: Sequence[Candidate]) -> list[Candidate]:
    return _without_looser([c for c in candidates if not _mimics(c) and not _is_template(c)])


def _mimics(candidate: Candidate) -> bool:
    """Whether a cut can only be there to copy how other sites spell things.

    The user's own examples may ask for any part of a text. A foreign table may not shorten a
    name to some of its words, or make the different values of a list one.
    """
    search = candidate.search
    shortens_name = search.target.is_name and traits.cuts_between_words(candidate)
    is_uneven = shortens_name and traits.reach_of_cuts(candidate) < 1
    merges = traits.cut_makes_values_alike(candidate) > 1 - PARAMETERS.nearly_all
    return not search.typed and bool(is_uneven or merges)


def _is_template(candidate: Candidate) -> bool:
    """Whether it says the same of every record, with nothing to show that this is the value."""
    if not traits.is_constant(candidate):
        return False
    if candidate.search.known:
        is_confirmed = features.near_agreement(candidate) > 0
    else:
        is_confirmed = features.known_values(candidate) > 0
    is_named = max(features.label_matches(candidate), features.markup_matches(candidate)) > 1 / 2
    return not (is_confirmed or is_named)


def _without_looser(candidates: Sequence[Candidate]) -> list[Candidate]:
    """A year that is read from a whole card is mostly the right one, but not if the title has one.

    Where an element inside gives nearly the same values, that is where they stand.
    """
    found = [each for each in candidates if each.search.target.kind not in ("text", "url")]
    shared = overlaps(found) if found else np.zeros((0, 0))
    looser = {
        outer
        for outer, row in zip(found, shared, strict=True)
        for inner, overlap in zip(found, row, strict=True)
        if overlap >= PARAMETERS.usual and inner.filled >= outer.filled and _is_inside(inner, outer)
        if sum(map(inner.agrees, inner.search.known)) >= sum(map(outer.agrees, outer.search.known))
    }
    return [each for each in candidates if each not in looser]


def _is_inside(inner: Candidate, outer: Candidate) -> bool:
    node, around = inner.column.places[0].first, outer.column.places[0].first
    is_narrower = not inner.column.places[0].attribute and 0 < 2 * node.size < around.size
    return is_narrower and around.text_count > 2 and around in node.ancestors()
