"""From ranked candidates to fields: one reading for each attribute, with fall-back rules."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import msgspec

from redundancy_spiders.methods.auto.scoring import Judge, Values
from redundancy_spiders.methods.auto.search import Candidate, Search
from redundancy_spiders.methods.base import RunnerUp, field_for
from redundancy_spiders.wrappers.model import Field

_RUNNERS_UP = 3


@dataclass(frozen=True)
class Choice:
    field: Field
    values: Values
    support: float
    runners_up: list[RunnerUp]


def choose(
    searches: Mapping[str, Search], rankings: Mapping[str, Sequence[Candidate]]
) -> dict[str, Choice | str]:
    """A choice for each attribute, or the reason for none.

    The best supported attribute chooses first, and no later one may read the same values.
    """

    def best_support(name: str) -> float:
        return _support(searches[name].judge, rankings[name][0]) if rankings[name] else 0.0

    choices: dict[str, Choice | str] = {}
    taken: list[Values] = []
    for name in sorted(searches, key=best_support, reverse=True):
        judge = searches[name].judge
        free = [
            candidate
            for candidate in rankings[name]
            if judge.has_examples or not any(_overlap(candidate.values, v) > 0.6 for v in taken)
        ]
        choices[name] = choice = _choose_one(searches[name], free)
        if isinstance(choice, Choice):
            taken.append(choice.values)
    return {name: choices[name] for name in searches}


def _choose_one(search: Search, ranking: Sequence[Candidate]) -> Choice | str:
    judge = search.judge
    least = judge.parameters.least_support
    best = next((each for each in ranking[:5] if _support(judge, each) >= least), None)
    if best is None:
        return _why_not(judge)
    best = search.polished(best)
    rules, values = [best.rule], best.values
    while len(rules) < judge.parameters.most_rules:
        spare = next((each for each in ranking if _fills_gaps(judge, each, best, values)), None)
        if spare is None:
            break
        spare = search.polished(spare)
        rules.append(spare.rule)
        values = tuple(own or other for own, other in zip(values, spare.values, strict=True))
    support = _support(judge, best)
    confidence = 1 - math.exp(-support / 2)
    field = field_for(judge.wanted.attribute, rules, confidence, list(_reasons(judge, best)))
    if judge.wanted.type == "url":  # Only a link can be made absolute.
        field = msgspec.structs.replace(field, type="url")
    others = (each for each in ranking if each.rule not in rules and each.values != best.values)
    runners_up = [RunnerUp(each.rule, max(0.0, each.score / best.score)) for each in others]
    return Choice(field, values, support, runners_up[:_RUNNERS_UP])


def _support(judge: Judge, candidate: Candidate) -> float:
    return judge.support(candidate.evidence, candidate.placement)


def _overlap(values: Values, others: Values) -> float:
    """The share of a rule's values that another gives on the same pages."""
    same = sum(len(set(own) & set(other)) for own, other in zip(values, others, strict=True))
    return same / max(1, sum(map(len, values)))


def _fills_gaps(judge: Judge, spare: Candidate, best: Candidate, values: Values) -> bool:
    """Whether a rule reads the same attribute on pages where the rules so far find nothing."""
    pairs = list(zip(values, spare.values, strict=True))
    added = tuple(() if own else other for own, other in pairs)
    if not any(added):
        return False
    evidence = judge.weigh(added)
    if evidence.fit < 0.8 * best.evidence.fit:
        return False
    linked = [page for page in judge.known if added[page]]
    if linked and evidence.agreement_where_given >= max(
        0.6, 0.8 * best.evidence.agreement_where_given
    ):
        return True
    if (
        len(linked) >= 2
        and evidence.agreement_where_given < 0.3 * best.evidence.agreement_where_given
    ):
        return False
    shared = [(own, other) for own, other in pairs if own and other]
    is_named = spare.placement.label >= 0.75 or spare.placement.declared >= 0.75
    if len(shared) < 3:
        return is_named
    concord = sum(not set(own).isdisjoint(other) for own, other in shared) / len(shared)
    # A rule that counts positions agrees too, but in a gap it reads the neighbour's value.
    is_own_kind = (
        is_named or evidence.known_values >= 0.8 or evidence.typed + evidence.headline >= 0.8
    )
    return concord >= 0.8 and is_own_kind


def _reasons(judge: Judge, candidate: Candidate) -> Iterator[str]:
    evidence, placement = candidate.evidence, candidate.placement
    agreeing = sum(judge.agreement(page, candidate.values[page]) >= 0.5 for page in judge.known)
    if agreeing:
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
