"""Attributes of which one implies the other, as a model implies its make.

Listings write them side by side, often in one heading with more words after them. So they are
labelled together, and HDC fills in the implied one where a record leaves it out.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

from redundancy_spiders.domains.model import Domain
from redundancy_spiders.methods.deepel.columns import Column
from redundancy_spiders.methods.deepel.knowledge import Concept
from redundancy_spiders.methods.deepel.parameters import PARAMETERS
from redundancy_spiders.methods.deepel.slots import Listing
from redundancy_spiders.methods.deepel.wording import Labelling, judge
from redundancy_spiders.values.phrases import phrase_key
from redundancy_spiders.wrappers.records import Implication
from redundancy_spiders.wrappers.steps import Step
from redundancy_spiders.wrappers.steps.vocabulary import AfterOneOf, AfterType, FirstWord, OneOf


def label_pair(
    general: Concept, specific: Concept, columns: Sequence[Column], listing: Listing
) -> dict[str, Labelling]:
    """The best reading of each. `specific` implies `general`."""
    columns = [c for c in columns if any(_may_hold(each, c) for each in (general, specific))]
    found = {
        general.name: [
            judge(general, form, listing) for c in columns for form in _general_forms(general, c)
        ],
        specific.name: [
            judge(specific, form, listing)
            for column in columns
            for form in _specific_forms(general, specific, column)
        ],
    }
    best = {name: max(each, key=lambda one: one.score) for name, each in found.items() if each}
    return {name: one for name, one in best.items() if one.score >= PARAMETERS.least_evidence}


def _may_hold(concept: Concept, column: Column) -> bool:
    """A quick test that spares most columns a judgement."""
    if (column.label or "") in concept.labels or concept.is_named_by(column.slot.words):
        return True
    values = set(column.firsts)
    return any(value in concept.phrases or concept.telling_phrases.first(value) for value in values)


def _general_forms(general: Concept, column: Column) -> Iterator[Column]:
    yield column
    if any(map(general.telling_phrases.first, column.firsts)):
        yield column.then(OneOf(general.telling_values))


def _specific_forms(general: Concept, specific: Concept, column: Column) -> Iterator[Column]:
    """The words after the general value: a known phrase, or else the one word in that place."""
    phrases = tuple(value for value in specific.values if " " in value)
    skips: list[Step] = []
    if any(general.telling_phrases.first(text) for text in column.firsts):
        skips.append(AfterOneOf(general.telling_values))
    yield column.then(*skips, FirstWord(phrases), label=column.label)
    yield column.then(AfterType("year"), *skips, FirstWord(phrases))


def implication(general: Concept, specific: Concept, domain: Domain) -> Implication | None:
    """HDC: what each known value implies. One that goes with several values implies none."""
    implied: dict[str, dict[str, str]] = defaultdict(dict)
    spellings: dict[str, str] = {}
    for record in domain.records:
        for given in record.values.get(specific.name, ()):
            spellings.setdefault(phrase_key(given), given)
            for value in record.values.get(general.name, ()):
                implied[phrase_key(given)].setdefault(phrase_key(value), value)
    table = defaultdict(list)
    for key, values in implied.items():
        if len(values) == 1:
            table[next(iter(values.values()))].append(spellings[key])
    ordered = {value: tuple(sorted(table[value])) for value in sorted(table)}
    return Implication(specific.name, ordered) if ordered else None
