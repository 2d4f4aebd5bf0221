"""From ranked candidates to fields: one reading for each attribute, with fall-back rules."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import msgspec

from redundancy_spiders.methods.auto.likeness import mean
from redundancy_spiders.methods.auto.refining import Candidate, Refiner
from redundancy_spiders.methods.auto.scoring import Judge, Values
from redundancy_spiders.methods.auto.sources import sources_for
from redundancy_spiders.methods.base import RunnerUp, field_for
from redundancy_spiders.wrappers.model import Field
from redundancy_spiders.wrappers.rules import Rule

_RUNNERS_UP = 3


@dataclass(frozen=True)
class Choice:
    field: Field
    values: Values
    support: float
    runners_up: list[RunnerUp]


Choices: TypeAlias = dict[str, Choice | str]
"""A choice for each attribute, or the reason for none."""


def choose(rankings: Mapping[Judge, Sequence[Candidate]]) -> Choices:
    """The best supported attribute chooses first.

    A later one may not read the same words unless the records bear it out.
    """

    def best_support(judge: Judge) -> float:
        return _support(judge, rankings[judge][0]) if rankings[judge] else 0.0

    choices: dict[Judge, Choice | str] = {}
    taken: list[Values] = []
    for judge in sorted(rankings, key=best_support, reverse=True):
        free = [
            candidate
            for candidate in rankings[judge]
            if candidate.evidence.agreement > 0.6
            or candidate.placement.is_named
            or not any(_overlap(candidate.values, values) > 0.6 for values in taken)
        ]
        choices[judge] = choice = _choose_one(judge, free)
        if isinstance(choice, Choice):
            taken.append(choice.values)
    return {judge.wanted.attribute.name: choices[judge] for judge in rankings}


def _choose_one(judge: Judge, ranking: Sequence[Candidate]) -> Choice | str:
    least = judge.parameters.least_support
    best = next((each for each in ranking[:5] if _support(judge, each) >= least), None)
    if best is None:
        return _why_not(judge)
    rules, values = _with_fall_backs(judge, best, ranking)
    support = _support(judge, best)
    confidence = 1 - math.exp(-support / 2)
    field = field_for(judge.wanted.attribute, rules, confidence, list(_reasons(judge, best)))
    if judge.wanted.type == "url":  # Only a link can be made absolute.
        field = msgspec.structs.replace(field, type="url")
    others = [each for each in ranking if each.values != best.values and each.score < best.score]
    runners_up = [RunnerUp(each.rule, max(0.0, each.score / best.score)) for each in others]
    return Choice(field, values, support, runners_up[:_RUNNERS_UP])


def _with_fall_backs(
    judge: Judge, best: Candidate, ranking: Sequence[Candidate]
) -> tuple[list[Rule], Values]:
    refiner = Refiner(judge)
    rules: list[Rule] = []
    values: Values = ((),) * len(judge.site)
    candidate: Candidate | None = best
    while candidate and len(rules) < judge.parameters.most_rules:
        candidate = refiner.without_placeholders(refiner.polished(candidate))
        rules.append(candidate.rule)
        values = tuple(own or other for own, other in zip(values, candidate.values, strict=True))
        ranking = [each for each in ranking if each.source is not candidate.source]
        candidate = next((e for e in ranking if _fills_gaps(judge, e, best, values)), None)
    return rules, values


def _support(judge: Judge, candidate: Candidate) -> float:
    return judge.support(candidate.evidence, candidate.placement)


def _overlap(values: Values, others: Values) -> float:
    """The share of a rule's values that another gives on the same pages."""
    same = sum(len(set(own) & set(other)) for own, other in zip(values, others, strict=True))
    return same / max(1, sum(map(len, values)))


def _fills_gaps(judge: Judge, spare: Candidate, best: Candidate, values: Values) -> bool:
    """Whether a rule reads the same attribute on pages where the rules so far find nothing.

    It is judged on those pages alone: a rule that counts positions does well on all the others,
    and in a gap it reads the neighbour's value.
    """
    pairs = list(zip(values, spare.values, strict=True))
    gaps = [page for page, (own, other) in enumerate(pairs) if other and not own]
    if not gaps:
        return False
    there = Judge(judge.site.narrowed(gaps), judge.wanted, judge.parameters)
    sources = sources_for(there, spare.source.ways[:1])
    if not sources:
        return False
    added = Refiner(there).candidate(sources[0], spare.steps)
    evidence, usual = added.evidence, best.evidence
    if evidence.fit < 0.75 * usual.fit:
        return False
    is_closed_set = usual.known_values >= 0.8 and not judge.wanted.attribute.identifies
    if is_closed_set and evidence.known_values < 0.6:
        return False
    shared = [not set(own).isdisjoint(other) for own, other in pairs if own and other]
    if len(shared) > 2 and mean(shared) < 0.3 and evidence.known_values < 0.8:
        return False
    if there.known and evidence.agreement >= max(0.6, 0.8 * usual.agreement_where_given):
        return True
    if len(there.known) > 1 and evidence.agreement < 0.3 * usual.agreement_where_given:
        return False
    if evidence.known_values < 0.5 * usual.known_values - 0.1:
        return False
    concurs = bool(shared) and mean(shared) >= 0.8
    if added.placement.is_named:
        return concurs or (len(gaps) > 1 and (len(shared) < 3 or evidence.known_values >= 0.6))
    is_template_text = any(judge.site.text_shares.get(v[0], 0) > 0.8 for v in added.values if v)
    is_own_kind = max(evidence.known_values, evidence.typed, evidence.headline) >= 0.7
    is_elsewhere = not shared and evidence.headline >= 0.7
    return is_own_kind and not is_template_text and (concurs or is_elsewhere)


def _reasons(judge: Judge, candidate: Candidate) -> Iterator[str]:
    evidence, placement = candidate.evidence, candidate.placement
    agreeing = sum(judge.agreement(page, candidate.values[page]) >= 0.5 for page in judge.known)
    if evidence.agreement >= 0.35 and agreeing < 0.2 * len(judge.known):
        yield "is in proportion to the known records, as in another unit"
    elif agreeing:
        yield f"agrees with known records on {agreeing} of {len(judge.known)} pages"
    if placement.label >= 0.4:
        yield "stands beside a matching label"
    if placement.declared >= 0.4:
        yield "is named so in the markup"
    if evidence.known_values >= 0.1:
        yield f"{evidence.known_values:.0%} of its values are known"
    elif evidence.known_words >= 0.4:
        yield f"{evidence.known_words:.0%} of its words occur in known values"
    if evidence.typed >= 0.5:
        yield "its values have the expected form"
    if evidence.headline >= 0.4:
        yield "is in the page's title or heading"


def _why_not(judge: Judge) -> str:
    if judge.known:
        return (
            f"nothing agrees with the known value on the {len(judge.known)} pages about known "
            "records, and no label points to one"
        )
    return "no label, markup or known value on the pages points to it"
