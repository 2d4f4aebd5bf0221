"""The few records about which an answer would settle most of a training's doubt."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from msgspec import structs

from redundancy_spiders.learning.training.correcting.answers import (
    ShownRecord,
    record_of,
    records_on,
)
from redundancy_spiders.learning.training.finishing import Trained
from redundancy_spiders.wrappers.model import Field
from redundancy_spiders.wrappers.rules import Rule

Doubt: TypeAlias = tuple[str, Rule | None]
"""An attribute and a rule that may be its right one. None stands for any that was not ranked."""

_MOST_QUESTIONS = 3
_MOST_RECORDS = 200
_LEAST_DOUBT = 0.15
"""The chance that an answer changes a column, from which a question is worth the user's time."""


class RuleResult(NamedTuple):
    """What one of the competing rules gives."""

    field: Field
    texts: tuple[str, ...]


class Question(NamedTuple):
    record: ShownRecord
    readings: Mapping[str, Sequence[RuleResult]]
    """For each attribute to check, the wrapper's own first."""


def questions(trained: Trained) -> list[Question]:
    """Each is the record on which the likeliest rivals that are left differ from the wrapper."""
    wrapper = trained.wrapper
    doubts = dict(_doubts(trained))
    worthwhile = _worth(list(doubts), doubts)
    doubts = {doubt: chance for doubt, chance in doubts.items() if doubt[0] in worthwhile}
    if not doubts:
        return []
    records = [record for page in trained.items for record in records_on(wrapper, page)]
    answered = {
        (record_of(answer, records), name)
        for answer in (*wrapper.examples, *wrapper.corrections)
        for name in answer.values
    }
    settles = {
        record: _settled(record, [d for d in doubts if (record, d[0]) not in answered], trained)
        for record in records[:_MOST_RECORDS]
    }
    asked: list[Question] = []
    while settles and len(asked) < _MOST_QUESTIONS:
        worth = {record: _worth(settled, doubts) for record, settled in settles.items()}
        record = max(worth, key=lambda each: sum(worth[each].values()))
        if not (names := worth[record]):
            break
        settled = [doubt for doubt in settles.pop(record) if doubt[0] in names and doubt in doubts]
        asked.append(Question(record, {n: _readings(record, n, settled, trained) for n in names}))
        doubts = {doubt: chance for doubt, chance in doubts.items() if doubt not in settled}
    return asked


def _doubts(trained: Trained) -> Iterator[tuple[Doubt, float]]:
    """The chance that a column is wrong, shared out among its runners-up."""
    wrapper = trained.wrapper
    for name, field in wrapper.attributes.items():
        if field.confidence is None or not field.rules or name in wrapper.followed:
            continue
        rivals = trained.runners_up.get(name, ())
        total = 1 + sum(rival.share for rival in rivals)
        for rival in rivals:
            yield (name, rival.rule), min(rival.share / total, 1 - field.confidence)
        if field.is_doubtful:
            yield (name, None), 1 - field.confidence


def _settled(record: ShownRecord, doubts: Sequence[Doubt], trained: Trained) -> list[Doubt]:
    fields = trained.wrapper.attributes
    own = {name: record.read(fields[name]) for name in dict(doubts)}

    def differs(name: str, rule: Rule | None) -> bool:
        if rule is None:
            return bool(own[name])
        return own[name] != record.read(structs.replace(fields[name], rules=(rule,)))

    return [doubt for doubt in doubts if differs(*doubt)]


def _worth(settled: Sequence[Doubt], doubts: Mapping[Doubt, float]) -> dict[str, float]:
    worth: dict[str, float] = {}
    for doubt in settled:
        worth[doubt[0]] = worth.get(doubt[0], 0) + doubts.get(doubt, 0)
    return {name: chance for name, chance in worth.items() if chance >= _LEAST_DOUBT}


def _readings(
    record: ShownRecord, name: str, settled: Sequence[Doubt], trained: Trained
) -> list[RuleResult]:
    field = trained.wrapper.attributes[name]
    rivals = (structs.replace(field, rules=(rule,)) for n, rule in settled if rule and n == name)
    by_texts: dict[tuple[str, ...], Field] = {}
    for each in (field, *rivals):
        by_texts.setdefault(record.read(each), each)
    return [RuleResult(each, texts) for texts, each in by_texts.items()]
