"""Choosing the rules for a typed attribute.

A mention's merit is mostly the mean over the same place in all records. So a dealer's distance is
no mileage even in a record that has no other length. The rules that read the most merit win.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from math import log
from statistics import fmean
from typing import NamedTuple

from redundancy_spiders.methods.deepel.columns import Column, Labelling
from redundancy_spiders.methods.deepel.knowledge import Concept
from redundancy_spiders.methods.deepel.listing import Listing
from redundancy_spiders.methods.deepel.mentions import Mention, look_measured, mentions_in, signs
from redundancy_spiders.methods.deepel.parameters import PARAMETERS
from redundancy_spiders.methods.deepel.slots import Slot
from redundancy_spiders.values.types import read
from redundancy_spiders.wrappers.rules import select_texts
from redundancy_spiders.wrappers.steps import Step
from redundancy_spiders.wrappers.steps.cutting import Take
from redundancy_spiders.wrappers.steps.reading import Find
from redundancy_spiders.wrappers.steps.vocabulary import Counted, JoinCents, Labelled

_MOST_RULES = 3
_DECISIVE = -2.0
_STRAY = -1.0  # The merit of a value that is no plausible mention.


class Judged(NamedTuple):
    merit: float
    mention: Mention
    reasons: tuple[str, ...]


Merits = Mapping[object, Judged]
"""A record's best mention of each value."""


def label_quantity(
    concept: Concept, slots: Sequence[Slot], listing: Listing, taken: Sequence[Labelling]
) -> Labelling | None:
    """The rules for a typed attribute, or None if the records do not show it."""
    mentions = [list(mentions_in(listing, i, concept)) for i in range(len(listing.records))]
    merits = _merits(concept, mentions, taken)
    readings = {
        column: [_value(concept, texts) for texts in column.values]
        for column in _candidates(concept, slots, listing, mentions)
    }
    chosen = _best_columns(readings, merits)
    if not chosen:
        return None
    values = _first_values([readings[column] for column in chosen])
    picked = [in_record.get(value) for in_record, value in zip(merits, values, strict=True)]
    judged = [each for each in picked if each]
    score = 2 * fmean(each.merit for each in judged)
    if len(judged) < listing.fewest or score < PARAMETERS.least_evidence:
        return None
    reasons = Counter(reason for each in judged for reason in each.reasons)
    return Labelling(
        rules=tuple(column.rule for column in chosen),
        values=[[each.mention.reading.text] if each else [] for each in picked],
        score=score,
        evidence=tuple(reason for reason, count in reasons.items() if 2 * count >= len(judged)),
    )


def _merits(
    concept: Concept, mentions: Sequence[Sequence[Mention]], taken: Sequence[Labelling]
) -> list[Merits]:
    weighed: dict[Mention, dict[str, float]] = {}
    places: dict[object, list[Mention]] = defaultdict(list)
    for index, in_record in enumerate(mentions):
        others = [value for labelling in taken for value in labelling.values[index]]
        for mention in in_record:
            weighed[mention] = dict(signs(concept, mention, in_record, others))
            # What is plainly something else says nothing of the others in its place.
            is_ruled_out = min(weighed[mention].values()) <= _DECISIVE
            places[mention.place, is_ruled_out].append(mention)
    judged = {}
    for there in places.values():
        if there[0].is_bare and look_measured(concept, there):
            for mention in there:
                weighed[mention]["its numbers have the right size and form"] = 1.3
        pooled = fmean(sum(weighed[mention].values()) for mention in there)
        for mention in there:
            merit = 0.7 * pooled + 0.3 * sum(weighed[mention].values())
            reasons = tuple(reason for reason, weight in weighed[mention].items() if weight > 0)
            judged[mention] = Judged(merit, mention, reasons)
    return [_best_of_each_value([judged[m] for m in in_record]) for in_record in mentions]


def _best_of_each_value(in_record: Sequence[Judged]) -> Merits:
    """Other things being equal, what a record says first is what it means."""
    earlier = [each._replace(merit=each.merit - 0.02 * rank) for rank, each in enumerate(in_record)]
    ranked = sorted(earlier, key=lambda each: each.merit)
    return {each.mention.reading.value: each for each in ranked}


def _candidates(
    concept: Concept, slots: Sequence[Slot], listing: Listing, mentions: Sequence[Sequence[Mention]]
) -> Iterator[Column]:
    """For each slot that holds a mention: its first value, second, last, and labelled ones."""
    kind = concept.attribute.type
    befores = Counter(m.before.strip(":： ") for m in chain.from_iterable(mentions))
    labels = [
        label
        for label, count in befores.items()
        if any(map(str.isalpha, label)) and (count >= listing.fewest or label in concept.labels)
    ]
    for slot in slots:
        held = [
            mention
            for texts, in_record in zip(slot.texts, mentions, strict=True)
            for mention in in_record
            if any(mention.node.text in text for text in texts)
        ]
        if not held:
            continue
        finders: list[tuple[Step, ...]] = [] if kind == "number" else [(Find(kind),)]
        finders += [(concept.counted,)] if concept.counted else []
        finders += [()] if any(mention.is_bare for mention in held) else []
        for whole in _wholes(slot, held, listing):
            for finder in finders:
                yield (found := whole.then(*finder))
                if finder and any(len(values) > 1 for values in found.values):
                    yield from (found.then(Take(index)) for index in (1, -1))
                for label in filter(whole.share_with, labels):
                    yield whole.then(Labelled((label,)), *finder)


def _wholes(slot: Slot, held: Sequence[Mention], listing: Listing) -> Iterator[Column]:
    """A slot's text, and the same with a decimal mark where the cents have their own tag."""
    yield Column(slot)
    is_divided = any(mention.reading.text not in mention.node.text for mention in held)
    if is_divided and len(slot.element) and "text()" not in slot.xpath:
        xpath = f"{slot.xpath}//text()"
        texts = [select_texts(xpath, record) for record in listing.records]
        yield Column(replace(slot, xpath=xpath, texts=texts), (JoinCents(),))


def _value(concept: Concept, texts: Sequence[str]) -> object:
    """What the engine would make of a rule's texts."""
    return next((found.value for t in texts if (found := read(concept.attribute.type, t))), None)


def _first_values(readings: Sequence[Sequence[object]]) -> list[object]:
    return [next((v for v in row if v is not None), None) for row in zip(*readings, strict=True)]


def _best_columns(
    readings: Mapping[Column, Sequence[object]], merits: Sequence[Merits]
) -> list[Column]:
    """The best rule, then one before or after it for as long as that reads more merit."""
    costs = {column: _cost(column) for column in readings}

    def worth(columns: Sequence[Column]) -> float:
        values = _first_values([readings[column] for column in columns])
        gained = sum(
            in_record[value].merit if value in in_record else _STRAY
            for in_record, value in zip(merits, values, strict=True)
            if value is not None
        )
        return gained / len(values) - sum(costs[column] for column in columns)

    sound = [column for column in readings if worth([column]) > 0]
    chosen: list[Column] = []
    while sound and len(chosen) < _MOST_RULES:
        trials = (each for column in sound for each in ([*chosen, column], [column, *chosen]))
        better = max(trials, key=worth)
        if chosen and worth(better) <= worth(chosen):
            break
        chosen = better
    return chosen


def _cost(column: Column) -> float:
    """A rule should be simple, should check its value's form, and should select little else."""
    length = fmean(len("".join(texts)) for texts in column.slot.texts if texts)
    unchecked = not any(isinstance(step, Find | Counted) for step in column.steps)
    return (column.cost + 0.04 * unchecked + 0.02 * log(length)) / 10
