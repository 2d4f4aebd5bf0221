"""The candidates for any attribute at all: a few readings of each spot that shows promise."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

from redundancy_spiders.learning.learner.discover import features
from redundancy_spiders.learning.learner.discover.kinds import kind_of
from redundancy_spiders.learning.learner.discover.layout import Layout
from redundancy_spiders.learning.learner.discover.layout_features import entries_have_one_slot
from redundancy_spiders.learning.learner.discover.soundness import is_sound
from redundancy_spiders.learning.learner.knowledge.targets import Target, vocabulary_targets
from redundancy_spiders.learning.learner.knowledge.terms import term_called, terms_in_markup
from redundancy_spiders.learning.learner.measure import traits
from redundancy_spiders.learning.learner.parameters import PARAMETERS
from redundancy_spiders.learning.learner.propose.candidates import Candidate, Search, Sign
from redundancy_spiders.learning.learner.propose.columns import Column
from redundancy_spiders.learning.learner.propose.cuts import Cut, finding
from redundancy_spiders.learning.learner.propose.site import Site
from redundancy_spiders.learning.learner.samples import mean
from redundancy_spiders.learning.learner.trees.anchors import Fragility, is_set_off
from redundancy_spiders.tables.domains.lexicon import Term, terms_named
from redundancy_spiders.tables.domains.model import Attribute, Domain
from redundancy_spiders.wrappers.steps import Step
from redundancy_spiders.wrappers.steps.cutting import (
    After,
    AfterLast,
    Before,
    BeforeLast,
    Join,
    RemovePrefix,
    Take,
)
from redundancy_spiders.wrappers.steps.vocabulary import AfterType, Counted, Labelled, OneOf

_NOTHING_KNOWN = Domain("", {"": Attribute("")})
_TEXTS_OF_A_LINE = 4
_HALVING = 10
"""The fragility that halves a column's promise."""


class Discovery(Search):
    def __init__(self, site: Site) -> None:
        super().__init__(site, Target(_NOTHING_KNOWN.attributes[""], _NOTHING_KNOWN), {})
        self.corroboration: dict[Candidate, float] = {}
        """The share of a candidate's values that another site has for the same things."""

    @classmethod
    def of(cls, site: Site) -> Discovery:
        return site.recall(cls.of, cls, site)

    @cached_property
    def texts(self) -> list[Candidate]:
        """The sound candidates that differ between records, and are no addresses."""
        varied = (c for c in self.candidates if len(set(c.values)) > 1 and not c.column.holds_urls)
        return list(filter(is_sound, varied))

    def readings(self, column: Column) -> Iterator[Candidate]:
        return (each for each in super().readings(column) if not each.is_list or _is_a_list(each))

    def promising(self, columns: Sequence[Column], depth: int) -> dict[Column, None]:
        varied = [c for c in columns if self._varies(c) and self.site.is_brief(c)]
        promise = {column: self._promise(column) for column in varied}
        ranked = sorted(varied, key=promise.__getitem__, reverse=True)
        most = PARAMETERS.discovery_shortlist[depth]
        if depth:
            return dict.fromkeys(ranked[:most])
        signs: list[Sign] = [self._has_a_label, self._has_a_name, self._has_a_type]
        signs += [self._is_repeated, self.is_titled, lambda column: column.is_declared]
        readings = PARAMETERS.readings_of_a_spot
        spots = [c for sign in signs for c in _by_spot(filter(sign, ranked), most, readings)]
        spots += _by_spot(filter(self._has_a_set_off_label, ranked), 2 * most, readings)
        # A record is small, so each of the boxes that start at a spot can be tried.
        boxes = 2 * readings if self.site.records else readings
        spots += _by_spot(filter(self.site.is_shown, ranked), 2 * most, boxes)
        return dict.fromkeys([*spots, *(c for c in varied if c.rule.paragraphs)])

    def cleanings(self, column: Column) -> Iterator[Column]:
        yield from super().cleanings(column)
        values = self.site.glimpse(column)
        if column.parent or column.holds_urls or column.rule.paragraphs:
            return
        for target in () if self.site.records else vocabulary_targets():
            marking = target.general or target
            if mean(0 < marking.familiarity(value) < 1 for value in values) >= PARAMETERS.usual:
                cuts = (cut for cut in finding(column, target) if not _picks_any(cut, target))
                yield from (column.cut(*cut) for cut in cuts)
        for step in (OneOf(term.values) for term in self._terms(column) if term.values):
            if mean(len(step.apply([value])) == 1 for value in values) >= PARAMETERS.usual:
                yield column.cut(step)

    def parts(self, column: Column) -> Iterator[Column]:
        """Only at marks that part fields. With no example, nothing speaks for any other cut."""
        if not column.holds_urls and not kind_of(self.site.glimpse(column)):
            cuts = (cut for cut in self.site.partings(column) if all(map(_parts_fields, cut)))
            # In a box of many texts, only a label or a unit says where a value is.
            node = column.places[0].first
            is_box = self.site.records and node.text_count > (
                _TEXTS_OF_A_LINE if node.parent else 1
            )
            cuts = (cut for cut in cuts if not is_box or isinstance(cut[0], Counted | Labelled))
            yield from (column.cut(*cut) for cut in cuts)

    def splits(self, column: Column) -> list[Column]:
        is_part = any(not isinstance(step, Labelled | RemovePrefix) for step in column.rule.steps)
        return [] if is_part and self.site.records else super().splits(column)

    def _varies(self, column: Column) -> bool:
        if column.parent:
            return len(self.site.glimpse(column)) > 1
        texts = map(column.texts, range(column.size))
        first = next(texts)
        return any(other != first for other in texts)

    def _promise(self, column: Column) -> float:
        """Full, near the heading, and set off by the template's author."""
        is_varied = len(self.site.glimpse(column)) > 1
        steadiness = 1 + (column.fragility + Fragility.CLASS * column.route.positions) / _HALVING
        fullness = self.site.coverage(column) * (1 + is_varied)
        return fullness / steadiness / math.sqrt(1 + self.site.distance(column))

    def _terms(self, column: Column) -> list[Term]:
        marked = (term for name in self.site.names(column).own for term in terms_in_markup(name))
        labelled = (term for label in self.site.labels(column) for term in terms_named(label))
        return [*marked, *labelled]

    def _has_a_name(self, column: Column) -> bool:
        named = any(not term.is_vague for term in self._terms(column))
        return named or any(map(term_called, self.site.units(column)))

    def _has_a_type(self, column: Column) -> bool:
        return bool(kind_of(self.site.glimpse(column)))

    def _has_a_label(self, column: Column) -> bool:
        return any(place.route.is_labelled for place in column.places)

    def _has_a_set_off_label(self, column: Column) -> bool:
        labels = (place.route.labels.get(place.first.tree) for place in column.places)
        return any(is_set_off(label.tree.texts[label.first_text]) for label in labels if label)

    def _is_repeated(self, column: Column) -> bool:
        return len({(p.first.tree.source, p.first.first_text) for p in column.places}) > 1


def _is_a_list(candidate: Candidate) -> bool:
    """Its entries are of one kind, and are not several fields in a row."""
    if traits.splits(candidate):
        if mean(map(len, candidate.flat)) > PARAMETERS.longest_label:  # These are clauses.
            return False
        is_named = any(term.is_list for term in features.names(candidate))
        return is_named or traits.splits_a_true_list(candidate) >= 1 - PARAMETERS.usual
    return (
        2 * max(traits.stands_as_a_list(candidate), entries_have_one_slot(Layout(candidate))) >= 1
    )


def _by_spot(ranked: Iterator[Column], most: int, readings: int) -> Iterator[Column]:
    """The first few columns that start at each of the best spots. One spot has dozens."""
    claims: Counter[object] = Counter()
    for column in ranked:
        place = column.places[0]
        starts = [
            (node.tree, (node.order, place.attribute) if place.attribute else node.first_text)
            for node, *_ in place.nodes.values()
        ]
        usual = sorted(claims[start] for start in starts)[len(starts) // 2]
        if usual == 0:
            most -= 1
        if most < 0:
            return
        if usual < readings:
            claims.update(starts)
            yield column


def _picks_any(cut: Cut, target: Target) -> bool:
    """A model is known by the make before it. Any word or number may be some car's model."""
    return target.general is not None and isinstance(cut[0], OneOf)


def _parts_fields(step: Step) -> bool:
    if isinstance(step, After | AfterLast | Before | BeforeLast):
        return step.text == "\n" or (
            " " in step.text and bool(step.text.strip(" .")) and not step.text.strip().isalpha()
        )
    return not isinstance(step, AfterType | Join | Take)
