"""The candidates that may not win, whatever their features: they would invent values."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

import numpy as np

from redundancy_spiders.learning.learner.knowledge.targets import readings_in
from redundancy_spiders.learning.learner.measure import features, traits
from redundancy_spiders.learning.learner.measure.overlap import overlaps
from redundancy_spiders.learning.learner.parameters import PARAMETERS
from redundancy_spiders.learning.learner.propose.candidates import Candidate
from redundancy_spiders.learning.learner.samples import mean
from redundancy_spiders.learning.learner.select.broken_values import (
    breaks_a_number,
    breaks_a_value,
    labels_of_entries,
    reads_a_footnote,
    reads_a_price,
    repeats_its_label,
)
from redundancy_spiders.tables.domains.lexicon import forms


def admissible(candidates: Sequence[Candidate]) -> list[Candidate]:
    faults = (
        _mimics,
        _breaks_a_known_value,
        _is_unfounded,
        _is_coincidence,
        _is_template,
        _is_miscut,
        _runs_over_other_attributes,
    )
    sound = [each for each in candidates if not any(fault(each) for fault in faults)]
    return _without_echoes(_without_looser(_without_shortened(_without_unparted(sound))))


def _is_miscut(candidate: Candidate) -> bool:
    if candidate.search.known:
        return not candidate.search.typed and breaks_a_number(candidate)
    meanings = candidate.search.target.meanings
    is_no_amount = bool(meanings) and all(
        term.form in ("count", "score", "code") for term in meanings
    )
    is_price = is_no_amount and reads_a_price(candidate)
    is_uncut = features.holds_the_value_that_it_implies(candidate) >= PARAMETERS.usual
    return is_price or is_uncut or breaks_a_value(candidate) or reads_a_footnote(candidate)


def _runs_over_other_attributes(candidate: Candidate) -> bool:
    """A list of all the values of a fact sheet starts at one's label, but has the others' too."""
    labels = () if candidate.search.typed else labels_of_entries(candidate)
    return sum(any(map(rival.labels.has, labels)) for rival in candidate.search.target.rivals) > 2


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


def _breaks_a_known_value(candidate: Candidate) -> bool:
    """`Range Rover Sport` is one model, though a make's name stands inside it."""
    target = candidate.search.target
    if candidate.search.typed or not traits.follows_known_values(candidate):
        return False
    return any(
        text.endswith(f" {values[0]}")
        and target.familiarity(text) == 1 > target.familiarity(values[0])
        for at, values in enumerate(candidate.values)
        if values
        for text in candidate.column.origin.texts(at)
    )


def _is_unfounded(candidate: Candidate) -> bool:
    """Whether neither a label nor a known record speaks for values that need one.

    Those are known words that were picked out of running text, a text that nearly every record
    has, such as a button's, and texts that are all outside a set which is well known.
    """
    target = candidate.search.target
    if _is_vouched_for(candidate) or target.general:
        return False
    if traits.finds_known_values(candidate):
        lengths = map(len, candidate.column.origin.probed)
        return not target.hints.mandatory and mean(lengths) > 2 * PARAMETERS.longest_label
    is_known = features.near_agreement(candidate) or any(map(target.familiarity, candidate.flat))
    return not is_known and (target.is_closed or _is_repetitive(candidate))


def _is_coincidence(candidate: Candidate) -> bool:
    """One title in six holds a year, and `490` is a model of car as well as the end of a price."""
    if _is_vouched_for(candidate) or candidate.search.typed:
        return False
    target = candidate.search.target
    if target.kind == "text":
        has_letters = any(char.isalpha() for value in candidate.flat for char in value)
        return bool(target.hints.mandatory) and not has_letters
    if target.kind != "url" and not any(map(str.isdigit, "".join(candidate.flat))):
        return not features.markup_ends_in_own_name(candidate)
    if features.is_out_of_bounds(candidate) >= PARAMETERS.usual:
        return True
    are_years = all(any(r.text == v for r in readings_in("year", v)) for v in candidate.flat)
    if are_years and target.kind not in ("year", "date") and features.unit_matches(candidate) < 1:
        return True
    is_rare = 3 * candidate.filled < len(candidate.values)
    return is_rare and bool(features.is_read_from_a_longer_text(candidate))


def _is_template(candidate: Candidate) -> bool:
    """One text on every page is right for those records that happen to have that value."""
    is_constant = candidate.filled == len(candidate.values) and len(set(candidate.values)) == 1
    wrong = sum(not candidate.agrees(at) for at in candidate.search.known)
    return is_constant and wrong > 1 and not features.label_matches(candidate)


def _is_vouched_for(candidate: Candidate) -> bool:
    signs = (features.label_matches, features.markup_matches, features.near_agreement)
    return any(sign(candidate) > 1 / 2 for sign in signs)


def _is_repetitive(candidate: Candidate) -> bool:
    counts = Counter(value for values in candidate.values for value in values)
    return candidate.filled > 1 and max(counts.values()) >= PARAMETERS.nearly_all * candidate.filled


def _without_unparted(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Where a list is sought, two people's names are two values."""
    parted = {
        twin.parent
        for each in candidates
        if each.search.target.attribute.is_list and not each.search.typed and traits.splits(each)
        if all(forms()["person"].fullmatch(v) for vs in each.values if vs[1:] for v in vs)
        for twin in each.twins
    }
    return [each for each in candidates if traits.splits(each) or each.column not in parted]


def _without_shortened(candidates: Sequence[Candidate]) -> list[Candidate]:
    """A foreign table may know only one of the values that a label repeats itself for."""
    lists = [
        each
        for each in candidates
        if each.search.target.attribute.is_list and not each.search.typed
        if len(each.flat) > each.filled and features.label_matches(each) == 1
        if not traits.splits(each) and not traits.holds_labels(each)
    ]
    firsts = [[values[:1] for values in each.values] for each in lists]
    wholes = [c for c in lists if not traits.finds_known_values(c) and repeats_its_label(c)]
    return [
        each
        for each in candidates
        if list(each.values) not in firsts and not any(_is_some_of(each, w) for w in wholes)
    ]


def _is_some_of(part: Candidate, whole: Candidate) -> bool:
    cells = list(zip(map(set, part.values), map(set, whole.values), strict=True))
    return all(own <= other for own, other in cells) and any(own < other for own, other in cells)


def _without_echoes(candidates: Sequence[Candidate]) -> list[Candidate]:
    """A button's attribute repeats what a record shows, but only where there is such a button."""
    shown = [each for each in candidates if traits.is_shown(each) and len(each.columns) == 1]

    def is_echo(hidden: Candidate) -> bool:
        fuller = (c for c in shown if hidden.filled < c.filled <= hidden.filled / PARAMETERS.usual)
        return any(
            all(own in ((), other) for own, other in zip(hidden.values, c.values, strict=True))
            for c in fuller
        )

    return [
        c for c in candidates if c.search.typed or not traits.reads_attribute(c) or not is_echo(c)
    ]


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
