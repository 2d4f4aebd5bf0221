"""Learning one attribute again, so that it gives every answer and loses little that was right."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import TypeAlias

from msgspec import structs

from redundancy_spiders.learning.learner.asking import Option, options, scopes_at
from redundancy_spiders.learning.learner.knowledge.agreement import plain
from redundancy_spiders.learning.learner.knowledge.targets import Target, shape_of
from redundancy_spiders.learning.learner.parameters import PARAMETERS
from redundancy_spiders.learning.learner.propose.columns import Texts
from redundancy_spiders.learning.learner.propose.site import Site
from redundancy_spiders.learning.learner.samples import spread
from redundancy_spiders.learning.learner.segment.records import page_scopes
from redundancy_spiders.learning.training.correcting.answers import ShownRecord
from redundancy_spiders.learning.training.correcting.knowledge import (
    built_in_knowledge,
    kept_records,
)
from redundancy_spiders.learning.training.correcting.neighbours import borrowing, narrowed
from redundancy_spiders.learning.training.types import settled
from redundancy_spiders.pages.page import Page
from redundancy_spiders.tables.domains.model import Attribute, Domain, Record
from redundancy_spiders.values.reading import Notation
from redundancy_spiders.values.shares import is_half_or_more
from redundancy_spiders.wrappers.model import Field, Wrapper
from redundancy_spiders.wrappers.records import Records
from redundancy_spiders.wrappers.rules import Rule
from redundancy_spiders.wrappers.steps.cutting import Drop
from redundancy_spiders.wrappers.steps.vocabulary import OneOf


@dataclass(frozen=True)
class Thresholds:
    options: int = 25
    """How far down the ranking a rule is sought. Further down, one fits an answer by accident."""
    partners: int = 3
    """The same for a rule that is to stand beside the old ones."""
    plausible: float = 0.1
    """The share of the likeliest rule's chance from which another may be preferred to it."""
    most: float = 0.7
    """The share of the old values that a rule gives if it mends a column, and is no other."""
    rare: float = 0.3
    """A rule that fills fewer records than this, beside the old one, reads an exception."""


THRESHOLDS = Thresholds()

Proposals: TypeAlias = dict[Records | None, tuple[Site, list[tuple[Page, int]]]]
"""For each list, its proposed columns and the records that they are from. Keep it between
corrections of one sample, and each after the first takes less time."""


class Relearning:
    """One site's sample. Its columns are proposed once, for all the attributes to be learned."""

    def __init__(
        self,
        wrapper: Wrapper,
        records: Sequence[ShownRecord],
        answered: Iterable[ShownRecord],
        proposals: Proposals | None = None,
    ) -> None:
        self.wrapper, self.records = wrapper, records
        self._answered = list(dict.fromkeys(answered))
        self._proposals = {} if proposals is None else proposals
        self._knowledge = built_in_knowledge(wrapper)

    def options(
        self,
        attribute: Attribute,
        typed: Mapping[ShownRecord, Texts],
        presumed: Mapping[ShownRecord, Texts] | None = None,
        among: Sequence[ShownRecord] = (),
    ) -> list[Option]:
        """The likeliest ways to read an attribute, in the whole sample or `among` a few records."""
        site, records = self._site_of(among) if among else self._whole
        target = Target(attribute, self._domain(attribute, typed.values()))
        by_scope = [
            {at: given[record] for at, record in enumerate(records) if record in given}
            for given in (typed, presumed or {})
        ]
        found = options(site, target, by_scope[0], by_scope[1], self._knowledge)
        answers = {plain(text) for texts in typed.values() for text in texts}
        general = (o for o in found if not any(self._recites(r, answers) for r in o.field.rules))
        return list(islice(general, THRESHOLDS.options))

    def _recites(self, rule: Rule, answers: Set[str]) -> bool:
        """Whether a rule only looks for the typed values, and so would fit any answer."""
        if not any(isinstance(step, OneOf) for step in rule.steps):
            return False
        return all(
            plain(text) in answers for record in self.records for text in rule.apply(record.node)
        )

    @cached_property
    def _whole(self) -> tuple[Site, Sequence[ShownRecord]]:
        by_place = {(record.page, record.position): record for record in self.records}
        if known := self._proposals.get(self.wrapper.records):
            site, places = known
            records = [by_place[place] for place in places if place in by_place]
            if len(records) == len(places) and set(records).issuperset(self._answered):
                return site, records
        others = [record for record in self.records if record not in self._answered]
        if self.wrapper.records:
            others = spread(others, PARAMETERS.most_records)
        site, read = self._site_of([*self._answered, *others])
        self._proposals[self.wrapper.records] = site, [(each.page, each.position) for each in read]
        return site, read

    def _site_of(self, records: Sequence[ShownRecord]) -> tuple[Site, Sequence[ShownRecord]]:
        if record_rule := self.wrapper.records:
            scopes = scopes_at(record_rule, [(record.page, record.position) for record in records])
        else:
            scopes = page_scopes((record.page for record in records), PARAMETERS.most_pages)
        return Site(scopes, record_rule), records[: len(scopes)]

    def _domain(self, attribute: Attribute, typed: Iterable[Texts]) -> Domain:
        """The answers, and the other columns' values, which this one should not take."""
        name = attribute.name
        answers = (Record({name: texts}, from_seeds=True) for texts in typed if texts)
        others = (
            Record({other: texts for other, texts in record.values.items() if other != name})
            for record in kept_records(self.wrapper)
        )
        return replace(
            self._knowledge,
            attributes={**self._knowledge.attributes, name: attribute},
            records=(*answers, *others, *self._knowledge.records),
        )


class FieldSearch:
    """One attribute. `binding` answers must come out, and `hints` only guide the ranker."""

    def __init__(
        self,
        sample: Relearning,
        attribute: Attribute,
        old: Field | None,
        binding: Mapping[ShownRecord, Texts],
        hints: Mapping[ShownRecord, Texts],
    ) -> None:
        self._sample, self._attribute, self._old, self._binding = sample, attribute, old, binding
        self._typed = {**hints, **binding}
        self._read: dict[object, dict[ShownRecord, Texts]] = {}
        self._before = self._values(old)
        self._unmet = [record for record, typed in binding.items() if not record.gives(old, typed)]

    def field(self) -> Field | None:
        """The first proposal that the engine shows to give every binding answer."""
        for proposal in self._proposals():
            if self._gives_all(field := self._settled(proposal)):
                return field
        return None

    def _proposals(self) -> Iterator[Field]:
        old = self._old
        if old and not self._unmet:
            yield self._confirmed(old) if old.is_doubtful else old
        if old and not any(self._binding[record] for record in self._unmet):
            yield from self._emptied(old)
        if any(self._binding.values()):
            yield from self._replaced()
            if old and old.rules:
                yield from self._extended(old)

    @cached_property
    def _options(self) -> list[Option]:
        return self._sample.options(self._attribute, self._typed)

    def _confirmed(self, old: Field) -> Field:
        """The same rules, and less doubt if the answer speaks for them."""
        twins = (o.field for o in self._options if self._values(o.field) == self._before)
        if not (twin := next(twins, None)) or twin.is_doubtful:
            return old
        return structs.replace(old, confidence=twin.confidence, evidence=twin.evidence)

    def _replaced(self) -> Iterator[Field]:
        """Of the rules that give every answer the likeliest, or a near rival that changes less."""
        options = (o._replace(field=self._unborrowed(o.field)) for o in self._options)
        fitting = [option for option in options if self._gives_all(option.field)]
        fields = [option.field for option in fitting]
        if (old := self._old) and not old.is_doubtful and fitting:
            fields[:0] = [f for f in _plausible(fitting) if self._kept(f) >= THRESHOLDS.most]
            if self._reads_an_exception(fields[0]):
                yield from _combinations(old, fields[0])
        yield from fields

    def _unborrowed(self, field: Field) -> Field:
        """The field or, if it fills its gaps from a neighbour, one that leaves them empty."""
        answered = [record for record, typed in self._typed.items() if typed]
        if not (gaps := borrowing(field, self._attribute.name, answered, self._sample.records)):
            return field
        own = {record: texts for record, texts in self._values(field).items() if record not in gaps}
        rivals = [*(option.field for option in self._options), narrowed(field, answered)]
        exact = (rival for rival in rivals if self._values(rival) == own)
        return structs.replace(field, rules=next(exact, field).rules)

    def _reads_an_exception(self, new: Field) -> bool:
        """Whether a rule is for other records than the old one is, so that both are needed."""
        after = self._values(new)
        both = [record for record in after if record in self._before]
        clashes = sum(after[record] != self._before[record] for record in both)
        loses_values = len(both) < PARAMETERS.nearly_all * len(self._before)
        is_rare = len(after) < THRESHOLDS.rare * len(self._before)
        return loses_values and (is_rare or not clashes)

    def _extended(self, old: Field) -> Iterator[Field]:
        """The old rules and one more, for records of a design too rare for the whole sample."""
        unmet = {record: self._binding[record] for record in self._unmet if self._binding[record]}
        if not unmet:
            return
        others = [record for record in self._sample.records if record not in unmet]
        others.sort(key=lambda record: (record not in self._binding, record in self._before))
        for among in ((), [*unmet, *others][: PARAMETERS.probes]):
            found = self._sample.options(self._attribute, unmet, among=among)
            for partner in _plausible(found)[: THRESHOLDS.partners]:
                yield from _combinations(old, partner)

    def _emptied(self, old: Field) -> Iterator[Field]:
        """Where a record has no value: a stricter rule, or the old ones without a placeholder."""
        wrong = tuple(dict.fromkeys(text for record in self._unmet for text in record.read(old)))
        presumed = {s: texts for s, texts in self._before.items() if texts[0] not in wrong}
        if self._are_placeholders(wrong, presumed):
            rules = (structs.replace(r, steps=(*r.steps, Drop(wrong))) for r in old.rules)
            yield structs.replace(old, rules=tuple(rules))
        yield from (field for field in _plausible(self._options) if not field.is_doubtful)
        if presumed and not old.is_doubtful:
            for option in self._sample.options(self._attribute, self._typed, presumed):
                after = self._values(option.field)
                same = sum(after[record] == presumed.get(record) for record in after)
                if same >= THRESHOLDS.most * len(after) and is_half_or_more(same, len(presumed)):
                    yield structs.replace(old, rules=option.field.rules)

    def _are_placeholders(self, wrong: Texts, others: Mapping[ShownRecord, Texts]) -> bool:
        """Whether the rule reads nothing else that is out of place, and these are such as `TBA`."""
        fitting = (f for f in _plausible(self._options) if not f.is_doubtful and self._gives_all(f))
        if not others or any(self._kept(field) >= THRESHOLDS.rare for field in fitting):
            return False
        count = len(self._before) - len(others)
        shapes = {shape_of(text) for texts in others.values() for text in texts}
        return count > len(wrong) or shapes.isdisjoint(map(shape_of, wrong))

    def _settled(self, field: Field) -> Field:
        """With the site's notation, and what the old field took from another attribute."""
        if self._old and field.rules == self._old.rules and field.type == self._old.type:
            return structs.replace(
                self._old,
                is_list=field.is_list,
                confidence=field.confidence,
                evidence=field.evidence,
            )
        nodes = [record.node for record in self._sample.records]
        was_guessed = self._old is not None and self._old.guessed and self._old.type == field.type
        is_declared = self._attribute.type != "text" and not was_guessed
        examples = [text for texts in self._typed.values() for text in texts]
        field = settled(structs.replace(field, notation=Notation()), nodes, is_declared, examples)
        return structs.replace(field, implied=self._old.implied if self._old else None)

    def _gives_all(self, field: Field) -> bool:
        return all(record.gives(field, typed) for record, typed in self._binding.items())

    def _kept(self, field: Field) -> float:
        """The share of the old values, where no answer overrules them, that a field gives too."""
        trusted = [record for record in self._before if record not in self._unmet]
        return sum(s.read(field) == self._before[s] for s in trusted) / max(len(trusted), 1)

    def _values(self, field: Field | None) -> dict[ShownRecord, Texts]:
        key = field and (field.rules, field.type, field.is_list, field.notation, field.guessed)
        if key not in self._read:
            read = ((record, record.read(field)) for record in self._sample.records)
            self._read[key] = {record: texts for record, texts in read if texts}
        return self._read[key]


def _plausible(found: Sequence[Option]) -> list[Field]:
    least = THRESHOLDS.plausible * max((option.chance for option in found), default=0)
    return [option.field for option in found if option.chance >= least]


def _combinations(old: Field, new: Field) -> Iterator[Field]:
    """The new rules where the old find nothing, or else before them."""
    evidence = (*old.evidence[:-1], "a correction added a rule")
    for rules in ((*old.rules, *new.rules), (*new.rules, *old.rules)):
        yield structs.replace(
            old,
            rules=tuple(dict.fromkeys(rules)),
            is_list=old.is_list or new.is_list,
            evidence=evidence,
        )
