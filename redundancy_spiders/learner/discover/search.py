"""Discovery: the columns that a person would keep, where nobody has said which."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from redundancy_spiders.domains.lexicon import Term, terms_for
from redundancy_spiders.domains.model import Attribute, Domain
from redundancy_spiders.learner.knowledge.targets import Target, readings_in, vocabulary_targets
from redundancy_spiders.learner.measure.traits import measure_traits
from redundancy_spiders.learner.measuring import Features, Measured
from redundancy_spiders.learner.parameters import PARAMETERS
from redundancy_spiders.learner.propose.candidates import Candidate, Search, Sign
from redundancy_spiders.learner.propose.columns import Column
from redundancy_spiders.learner.propose.cuts import finding
from redundancy_spiders.learner.propose.site import Site
from redundancy_spiders.learner.samples import mean
from redundancy_spiders.wrappers.steps import Step
from redundancy_spiders.wrappers.steps.cutting import (
    After,
    AfterLast,
    Before,
    BeforeLast,
    Join,
    Take,
)
from redundancy_spiders.wrappers.steps.vocabulary import AfterType

FEATURES: Features[Candidate] = Features()
feature = FEATURES.add

KINDS = ("money", "date", "duration", "length", "year", "number")
_NOTHING_KNOWN = Domain("", {"": Attribute("")})
_LONGEST_VALUE = 60


class Discovery(Search):
    """The search for any attribute at all."""

    def __init__(self, site: Site) -> None:
        super().__init__(site, Target(_NOTHING_KNOWN.attributes[""], _NOTHING_KNOWN), {})

    def promising(self, columns: Sequence[Column], depth: int) -> dict[Column, None]:
        varied = [c for c in columns if self._varies(c) and self.site.is_brief(c)]
        signs: list[Sign] = [self._has_a_name, self._has_a_type, self._has_a_label]
        signs += (
            [self.is_prominent, self._is_repeated, self.is_titled]
            if depth == 0
            else [self._is_part_of_heading]
        )
        most = PARAMETERS.discovery_shortlist[depth]
        return dict.fromkeys(c for sign in signs for c in self.best(varied, sign, most))

    def cleanings(self, column: Column) -> Iterator[Column]:
        yield from super().cleanings(column)
        values = self.site.glimpse(column)
        for target in vocabulary_targets() if not column.parent else ():
            marking = target.general or target
            if mean(marking.familiarity(value) == 0.5 for value in values) >= PARAMETERS.usual:
                yield from (column.cut(*cut) for cut in finding(column, target))

    def parts(self, column: Column) -> Iterator[Column]:
        """Only at marks that part fields. With no example, nothing speaks for any other cut."""
        if not column.holds_urls and not kind_of(self.site.glimpse(column)):
            cuts = (cut for cut in self.site.partings(column) if all(map(_parts_fields, cut)))
            yield from (column.cut(*cut) for cut in cuts)

    def _varies(self, column: Column) -> bool:
        return len(self.site.glimpse(column)) > 1

    def _near(self, column: Column) -> float:
        return self.site.variety(column) / math.sqrt(1 + self.site.distance(column))

    def _has_a_name(self, column: Column) -> float:
        names = [
            *self.site.labels(column)[:2],
            *self.site.units(column),
            *self.site.names(column).own,
        ]
        return any(map(term_called, names)) and self._near(column)

    def _has_a_type(self, column: Column) -> float:
        return bool(kind_of(self.site.glimpse(column))) and self._near(column)

    def _has_a_label(self, column: Column) -> float:
        is_labelled = any(place.route.is_labelled for place in column.places)
        return bool(is_labelled or self.site.names(column).heading) and self._near(column)

    def _is_repeated(self, column: Column) -> float:
        spots = {(place.first.tree.source, place.first.first_text) for place in column.places}
        return (len(spots) - 1) * self.site.variety(column)

    def _is_part_of_heading(self, column: Column) -> float:
        return self.is_prominent(column) / len(column.rule.steps)


def _parts_fields(step: Step) -> bool:
    if isinstance(step, After | AfterLast | Before | BeforeLast):
        return step.text == "\n" or (
            " " in step.text and bool(step.text.strip(" .")) and not step.text.strip().isalpha()
        )
    return not isinstance(step, AfterType | Join | Take)


def term_called(text: str) -> Term | None:
    return next(iter(terms_for(text)), None) if 0 < len(text) <= _LONGEST_VALUE else None


def kind_of(values: Sequence[str]) -> str | None:
    """The type that nearly all of some values wholly are."""
    if any(len(value) > _LONGEST_VALUE for value in values[:2]):
        return None
    for kind in KINDS:
        whole = (
            any(len(r.text) >= PARAMETERS.usual * len(v) for r in readings_in(kind, v))
            for v in values
        )
        if mean(whole) >= PARAMETERS.nearly_all:
            return kind
    return None


def measure(candidates: Sequence[Candidate]) -> Measured:
    return FEATURES.measure(candidates).beside(measure_traits(candidates))


@feature(+1)
def label_is_in_lexicon(c: Candidate) -> float:
    return max(
        bool(term_called(c.names.heading)), mean(bool(term_called(b.before)) for b in c.besides[:4])
    )


@feature(+1)
def unit_is_in_lexicon(c: Candidate) -> float:
    return mean(bool(term_called(each.after)) for each in c.besides[:4])


@feature(+1)
def markup_is_in_lexicon(c: Candidate) -> float:
    return any(map(term_called, c.names.own))


@feature(+1)
def has_type_of_its_name(c: Candidate) -> float:
    terms = filter(None, map(term_called, [c.names.heading, c.besides[0].before, *c.names.own]))
    kind = kind_of(c.flat[: PARAMETERS.probes]) or ("url" if c.column.holds_urls else "text")
    return any(term.type == kind or (kind == "number" != term.type != "text") for term in terms)


@feature(+1)
def is_list_by_its_name(c: Candidate) -> float:
    terms = filter(None, map(term_called, [c.names.heading, c.besides[0].before, *c.names.own]))
    return any(term.is_list for term in terms) and c.is_list


@feature(+1)
def has_column_heading(c: Candidate) -> float:
    return bool(c.names.heading)


@feature(+1)
def is_price(c: Candidate) -> float:
    return kind_of(c.flat[: PARAMETERS.probes]) == "money"


@feature(0)
def is_date(c: Candidate) -> float:
    return kind_of(c.flat[: PARAMETERS.probes]) in ("date", "year")


@feature(0)
def is_quantity(c: Candidate) -> float:
    return kind_of(c.flat[: PARAMETERS.probes]) in ("number", "duration", "length")


@feature(0)
def is_picture(c: Candidate) -> float:
    return c.column.holds_urls and any(
        p.first.tag == "img" or "image" in " ".join(c.names.own) for p in c.column.places
    )


@feature(0)
def words_in_a_value(c: Candidate) -> float:
    return min(mean(len(value.split()) for value in c.flat), PARAMETERS.most_values)


@feature(0)
def texts_in_its_element(c: Candidate) -> float:
    return min(place.first.text_count for twin in c.twins for place in twin.places)


@feature(0)
def rank_in_its_scope(c: Candidate) -> float:
    """How far into the record it stands."""
    first = c.column.places[0].first
    return first.first_text / max(len(first.tree.texts), 1)
