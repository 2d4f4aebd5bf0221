"""Labelling by similarity: which column of text is which attribute.

Each sign is a share of the column's records. So a few known values label the whole column, and
with it the unknown values in the same place.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean

from redundancy_spiders.methods.deepel.columns import FIELD_SEPARATORS, Column
from redundancy_spiders.methods.deepel.knowledge import Concept
from redundancy_spiders.methods.deepel.marks import HEADING_TAGS, values_in
from redundancy_spiders.methods.deepel.parameters import PARAMETERS
from redundancy_spiders.methods.deepel.slots import Listing
from redundancy_spiders.values.phrases import Phrases
from redundancy_spiders.wrappers.rules import Rule
from redundancy_spiders.wrappers.steps.cutting import RemoveNotes, Split
from redundancy_spiders.wrappers.steps.vocabulary import OneOf, SplitNames


@dataclass(frozen=True)
class Labelling:
    """The rules for an attribute, what they read from each record, and why they were chosen."""

    rules: tuple[Rule, ...]
    values: list[list[str]]
    score: float
    evidence: tuple[str, ...]

    @property
    def confidence(self) -> float:
        """One half at the least evidence that is accepted plus as much again."""
        return self.score / (self.score + 1.5 * PARAMETERS.least_evidence)


def label_texts(
    concepts: Sequence[Concept],
    columns: Sequence[Column],
    listing: Listing,
    taken: Sequence[Labelling] = (),
) -> dict[str, Labelling]:
    """The best pairs of attribute and column first, so that no text gets two labels."""
    ranked = sorted(
        (
            (judge(concept, form, listing), concept, form)
            for concept in concepts
            for column in columns
            for form in _forms(concept, column)
        ),
        key=lambda each: -each[0].score,
    )
    chosen: dict[str, Labelling] = {}
    for labelling, concept, column in ranked:
        if labelling.score < PARAMETERS.least_evidence:
            break
        rivals = [*taken, *(other for name, other in chosen.items() if name != concept.name)]
        if any(_overlap(labelling, rival) for rival in rivals):
            continue
        if concept.name not in chosen and len(column.firsts) >= listing.fewest:
            chosen[concept.name] = labelling
    return chosen


def judge(concept: Concept, column: Column, listing: Listing) -> Labelling:
    signs = {reason: weight for reason, weight in _signs(concept, column, listing) if weight > 0}
    score = sum(signs.values())
    if score:
        score *= _cleanness(concept, column, listing) * column.coverage**0.5
    return Labelling((column.rule,), column.values, score - column.cost, tuple(signs))


def _forms(concept: Concept, column: Column) -> Iterator[Column]:
    """The column as this attribute would read it."""
    if concept.attribute.is_list:
        yield _as_list(concept, column)
        return
    yield column
    # Known values are cut out of a longer text only if most records have one, since the
    # wrapper could read no others.
    if not column.steps and not concept.attribute.identifies and concept.values:
        inside = _share(column.firsts, concept.telling_phrases.first)
        if inside >= PARAMETERS.usual > _share(column.firsts, concept.knows):
            cut = column.then(OneOf(concept.telling_values))
            yield from [cut] if len(set(cut.firsts)) > 2 else []


def _as_list(concept: Concept, column: Column) -> Column:
    if column.share_with("(") or column.share_with("["):
        column = column.then(RemoveNotes(), label=column.label)
    if any(len(values) > 1 for values in column.values):  # The markup has split it.
        return column
    if not concept.holds_names:
        return column.then(Split((",", ";", "|", " / ", "\n")), label=column.label)
    one_comma = _share(column.firsts, lambda text: text.partition(";")[0].count(",") == 1)
    return column.then(SplitNames(surname_first=one_comma > 0.8), label=column.label)


def _signs(concept: Concept, column: Column, listing: Listing) -> Iterator[tuple[str, float]]:
    slot = column.slot
    values = column.every if concept.attribute.is_list else column.firsts
    if not values:
        return
    known = _share(values, concept.knows)
    is_cut_out = not concept.attribute.implied_by and OneOf in map(type, column.steps)
    yield f"{known:.0%} of its values are known", (1.5 if is_cut_out else 3) * known**0.5
    if column.label and column.label in concept.labels:
        yield f"it is labelled {column.label!r}", 3
    variety = len(set(values)) / len(values)
    if concept.is_named_by(slot.words) and (known or len(set(values)) > 1):
        # `name` and `color` are in many a class that says nothing of the text.
        is_common = concept.attribute.identifies or not (known or concept.holds_names)
        yield "the markup names it", 0.7 if is_common else 1.5
    yield "its values match the pattern", 2 * _share(values, concept.has_form)
    if concept.attribute.identifies:
        yield from _signs_of_heading(column, listing, variety)
    elif not is_cut_out and len(set(values)) > 2:
        yield (
            "its words are like those of known values",
            1.5 * fmean(map(concept.familiarity, values)),
        )
        if concept.attribute.mandatory and concept.attribute.is_list and concept.holds_names:
            yield "its values look like names", min(1, 2 * variety) * _share(values, _is_name_like)


def _signs_of_heading(
    column: Column, listing: Listing, variety: float
) -> Iterator[tuple[str, float]]:
    """What names the entity is a record's heading, its link and the first thing in it."""
    element = column.slot.element
    tags = {e.tag for e in (*column.slot.wrapping, *list(element.iterancestors())[:2])}
    weight = min(1.0, 0.4 + variety) if variety * len(column.firsts) > 1 else 0.1
    yield (
        "it is a heading",
        weight * (1.2 if tags & HEADING_TAGS else 0.3 * bool(tags & {"b", "strong"})),
    )
    yield "it is a link", weight * ("a" in tags)
    leads = [
        values[0].startswith(first[: len(values[0])])
        for values, nodes in zip(column.values, listing.nodes, strict=True)
        if values
        for first in [next((n.text for n in nodes if _is_wording(n.text, listing)), "\n")]
    ]
    yield "it comes first", weight * 1.3 * fmean(leads)


def _is_wording(text: str, listing: Listing) -> bool:
    return sum(map(str.isalpha, text)) > 3 and text not in listing.constants


def _cleanness(concept: Concept, column: Column, listing: Listing) -> float:
    """1 for a column that holds one field, and less for each sign that it holds more or less."""
    values = column.firsts
    knowledge = listing.knowledge
    typed = {
        c.name
        for c in knowledge.typed
        if not concept.attribute.identifies or c.attribute.type != "year"
    }
    labels = Phrases(listing.labels)
    flaws = [
        0.7 * max(column.share_with(mark) for mark in FIELD_SEPARATORS),
        0.7 * _share(values, lambda text: values_in(text, knowledge) & typed),
        0.7
        * _share(
            values,
            lambda text: (
                (span := labels.first(text)) and (span[0] == 0 or text[span[1] :].startswith(":"))
            ),
        ),
        _share(values, lambda text: not any(map(str.isalpha, text))),
        _share(values, lambda text: concept.has_form(text) is False),
    ]
    if not concept.attribute.identifies:
        flaws.append(_share(values, lambda text: len(text) > PARAMETERS.longest_value / 2))
    if concept.attribute.is_list:
        flaws.append(0.1 * all(len(each) < 2 for each in column.values))
    else:
        flaws.append(0.1 * fmean(len(each) > 1 for each in column.values))
    cleanness = 1.0
    for flaw in flaws:
        cleanness *= 1 - flaw
    return cleanness


def _is_name_like(text: str) -> bool:
    words = text.split()
    return (
        2 <= len(words) <= 5
        and not any(map(str.isdigit, text))
        and text[0].isupper()
        and words[-1][0].isupper()
    )


def _overlap(one: Labelling, other: Labelling) -> bool:
    """Whether most of the two's values are cut from the same text."""
    pairs = [(a[0], b[0]) for a, b in zip(one.values, other.values, strict=True) if a and b]
    return bool(pairs) and _share(pairs, lambda p: p[0] in p[1] or p[1] in p[0]) >= PARAMETERS.usual


def _share(values: Sequence, test: Callable[..., object]) -> float:
    return sum(bool(test(value)) for value in values) / len(values) if values else 0.0
