"""Attributes of which one implies the other, as a model implies its make.

Listings write them side by side, often in one heading with more words after them. So they are
labelled together, and HDC fills in the general one where a record leaves it out.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from redundancy_spiders.domains.model import Domain
from redundancy_spiders.methods.deepel.columns import Column, Labelling, share
from redundancy_spiders.methods.deepel.knowledge import Concept, Dependency
from redundancy_spiders.methods.deepel.listing import Listing
from redundancy_spiders.methods.deepel.parameters import PARAMETERS
from redundancy_spiders.methods.deepel.wording import Sign, judge, signs_of_heading
from redundancy_spiders.values.phrases import phrase_key
from redundancy_spiders.values.types import find_all
from redundancy_spiders.wrappers.records import Implication
from redundancy_spiders.wrappers.steps.cutting import Split, Take
from redundancy_spiders.wrappers.steps.vocabulary import AfterOneOf, AfterType, FirstWord, OneOf


class _Reading(NamedTuple):
    """A way to read the specific attribute, and the general one if it is in the same text."""

    specific: Column
    general: tuple[Column, ...] = ()


def label_pair(
    pair: Dependency, columns: Sequence[Column], listing: Listing
) -> dict[str, Labelling]:
    """The best reading of the specific attribute, then of the general one."""
    general, specific = pair
    columns = [column for column in columns if any(_may_hold(each, column) for each in pair)]
    readings = {
        reading: judge(specific, reading.specific, listing, *_signs_of_place(reading, listing))
        for column in columns
        for reading in _readings(pair, column)
    }
    found = {}
    best = max(readings, key=lambda reading: readings[reading].score, default=None)
    if best and readings[best].score >= PARAMETERS.least_evidence:
        found[specific.name] = readings[best]
        if best.general:
            rules = tuple(column.rule for column in best.general)
            found[general.name] = replace(judge(general, best.general[0], listing), rules=rules)
            return found
    taken = [labelling.values for labelling in found.values()]
    options = (judge(general, _general_form(general, column), listing) for column in columns)
    own = max((o for o in options if o.values not in taken), key=lambda o: o.score, default=None)
    if own and own.score >= PARAMETERS.least_evidence:
        found[general.name] = own
    return found


def _signs_of_place(reading: _Reading, listing: Listing) -> Iterator[Sign]:
    """What follows a known general value is a specific one, though none of them is known."""
    if reading.general and AfterOneOf in map(type, reading.specific.steps):
        # A dealer's name may hold a make too, but does not head the record.
        prominence = sum(
            weight for _, weight in signs_of_heading(Column(reading.specific.slot), listing)
        )
        yield "it follows a known value", reading.general[0].coverage * (0.5 + prominence / 2)


def _may_hold(concept: Concept, column: Column) -> bool:
    """A quick test that spares most columns a judgement."""
    if (column.label or "") in concept.labels or concept.is_named_by(column.slot.words):
        return True
    known = share(column.firsts, lambda t: concept.knows(t) or concept.telling_phrases.first(t))
    return known > 0 and column.share_with("\n") < PARAMETERS.usual


def _general_form(general: Concept, column: Column) -> Column:
    """The whole text, unless known values usually stand in it among other words."""
    inside = share(column.firsts, lambda t: t not in general.phrases and general.phrases.first(t))
    return column.then(OneOf(general.telling_values)) if inside >= PARAMETERS.usual else column


def _readings(pair: Dependency, column: Column) -> Iterator[_Reading]:
    """The specific value is the first word, the word after the general value, or anywhere."""
    general, specific = pair
    heading = column
    if share(column.firsts, lambda text: _year_leads(pair, text)) >= PARAMETERS.usual:
        heading = column.then(AfterType("year"))
    first_word = _first_word(specific)
    yield _Reading(heading.then(first_word, label=heading.label))

    known: tuple[Column, ...] = ()
    is_one_text = share(heading.values, lambda texts: len(texts) > 1) < PARAMETERS.usual
    if is_one_text and any(map(general.telling_phrases.first, heading.firsts)):
        known = (heading.then(OneOf(general.telling_values)),)
        place = _place_of_unknown(pair, heading.firsts)
        by_place = () if place is None else (heading.then(Split((" ",)), Take(place)),)
        after = AfterOneOf(general.telling_values, else_words=0 if place is None else place + 1)
        yield _Reading(heading.then(after, first_word), known + by_place)
    if specific.telling_values:
        yield _Reading(column.then(OneOf(specific.telling_values)), known)


def _year_leads(pair: Dependency, text: str) -> bool:
    years = find_all("year", text)
    spans = [span for concept in pair if (span := concept.telling_phrases.first(text))]
    return bool(years) and years[0].start < (min(spans)[0] if spans else len(text) / 2)


def _first_word(specific: Concept) -> FirstWord:
    phrases = sorted(value for value in specific.values if " " in value)
    openers = {word for p in phrases if (word := p.split()[0]) not in specific.phrases}
    return FirstWord(tuple(phrases), tuple(sorted(filter(str.isalpha, openers))))


def _place_of_unknown(pair: Dependency, headings: Sequence[str]) -> int | None:
    """Which word is the general value, if the headings without a known one still have one."""
    general, specific = pair
    places: Counter[int] = Counter()
    others = []
    for heading in headings:
        if span := general.telling_phrases.first(heading):
            places[len(heading[: span[0]].split())] += 1
        else:
            others.append(heading.split())
    place = places.most_common(1)[0][0]
    rests = (" ".join(words[place:]) for words in others)
    is_left_out = any((span := specific.phrases.first(rest)) and span[0] == 0 for rest in rests)
    return place if others and not is_left_out else None


def implication(pair: Dependency, domain: Domain) -> Implication | None:
    """HDC: what each known value implies. One that goes with several values implies none."""
    general, specific = pair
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
