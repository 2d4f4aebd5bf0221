"""Groups: the records inside a record, which are learned as those of a result page are."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain

from redundancy_spiders.learning.learner.knowledge.targets import targets_of
from redundancy_spiders.learning.learner.link import Example, link
from redundancy_spiders.learning.learner.parameters import PARAMETERS
from redundancy_spiders.learning.learner.propose.site import Site
from redundancy_spiders.learning.learner.segment.records import likely_lists, record_scopes
from redundancy_spiders.learning.learner.segment.segmentation import Segmentation
from redundancy_spiders.learning.learner.segment.survey import Survey
from redundancy_spiders.learning.learner.select.choosing import select
from redundancy_spiders.learning.learner.select.fields import contradictions, field_of
from redundancy_spiders.learning.learner.trees.scopes import Scope
from redundancy_spiders.tables.domains.model import Attribute, Contradiction, Domain, Record
from redundancy_spiders.values.types import PAIRS
from redundancy_spiders.wrappers.model import Field, ValueField


def learn_group(
    group: Attribute, parents: Sequence[Scope], examples: Mapping[int, Example]
) -> tuple[Field, list[Contradiction]] | None:
    """A group's field, from the children that the examples give."""
    known = {
        parents[at]: [Record(c, parents[at].page.url, True) for c in e.record.groups[group.name]]
        for at, e in examples.items()
        if e.record.groups.get(group.name)
    }
    taught = list(known)[: 2 * PARAMETERS.pages_to_segment]
    if not taught:
        return None
    domain = children_domain(group, [child for scope in taught for child in known[scope]])
    surveyed = [scope.renumbered(at) for at, scope in enumerate(taught)]
    survey = Survey(surveyed, domain, {at: known[scope] for at, scope in enumerate(taught)})
    likely = chain(likely_lists(survey, _opens_with_examples), likely_lists(survey))
    if (records := next((each.records for each in likely), None)) is None:
        return None
    others = [scope for scope in parents if scope not in taught]
    places = [(scope.page, scope.element) for scope in (*taught, *others)]
    site = Site(record_scopes(records, places, domain.records), records)
    choices = select(site, targets_of(domain), link(site.scopes, domain), {})
    if not choices or (group.type == PAIRS and len(choices) < len(group.fields)):
        return None
    learned = {name: field_of(choices[name]) for name in domain.attributes if name in choices}
    fields = {
        name: ValueField(
            each.rules,
            each.type,
            each.is_list,
            each.notation,
            confidence=each.confidence,
            evidence=each.evidence,
        )
        for name, each in learned.items()
    }
    lacking = [f"{name} was not found" for name in domain.attributes if name not in fields]
    field = Field(
        type=PAIRS if group.type == PAIRS else "text",
        records=records,
        fields=fields,
        confidence=0 if lacking else min(each.confidence or 0 for each in fields.values()),
        evidence=(f"{len(site.scopes)} children were compared", *lacking),
    )
    wrong = (
        c
        for each in choices.values()
        for c in contradictions(each.candidate.search, each.candidate)
    )
    return field, [replace(each, attribute=f"{group.name}.{each.attribute}") for each in wrong]


def _opens_with_examples(segmentation: Segmentation) -> bool:
    """An example gives a group's first children, so nothing comes before them."""
    firsts = {run[0].tree.scope: run for run in reversed(segmentation.runs)}
    shown = (run for share, run in segmentation.example_shares if share >= PARAMETERS.usual)
    return len(set(shown) & set(firsts.values())) == len(segmentation.survey.scopes)


def children_domain(group: Attribute, children: Sequence[Record]) -> Domain:
    attributes = {each.name: replace(each, identifies=False) for each in group.fields}
    return Domain(group.name, attributes, tuple(children[: PARAMETERS.most_children]))
