"""Labelling by similarity: which column of text is which attribute.

Each sign is a share of the column's records. So a few known values label the whole column, and
with it the unknown values in the same place.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice
from math import prod, sqrt
from statistics import fmean

from redundancy_spiders.methods.deepel.columns import FIELD_SEPARATORS, Column, Labelling, share
from redundancy_spiders.methods.deepel.knowledge import Concept
from redundancy_spiders.methods.deepel.listing import Listing
from redundancy_spiders.methods.deepel.marks import HEADING_TAGS, values_in
from redundancy_spiders.methods.deepel.parameters import PARAMETERS
from redundancy_spiders.wrappers.steps.cutting import RemoveNotes, Split
from redundancy_spiders.wrappers.steps.vocabulary import OneOf, SplitNames

Sign = tuple[str, float]
"""A reason, and how much it speaks for a label."""


def label_texts(
    concepts: Sequence[Concept],
    columns: Sequence[Column],
    listing: Listing,
    taken: Sequence[Labelling],
) -> dict[str, Labelling]:
    """The best pairs of attribute and column first, so that no text gets two labels."""
    pairs = [
        (concept, labelling)
        for concept in concepts
        for column in columns
        if len(column.firsts) >= listing.fewest
        for form in _forms(concept, column)
        if (labelling := judge(concept, form, listing)).score >= PARAMETERS.least_evidence
    ]
    by_score = sorted(pairs, key=lambda pair: -pair[1].score)
    # A heading may hold more than the name, which shows only if the others choose first.
    name_last = sorted(by_score, key=lambda pair: pair[0].attribute.identifies)
    choices = [_assigned(order, taken) for order in (by_score, name_last)]
    return max(choices, key=lambda chosen: sum(each.score for each in chosen.values()))


def _assigned(
    pairs: Sequence[tuple[Concept, Labelling]], taken: Sequence[Labelling]
) -> dict[str, Labelling]:
    chosen: dict[str, Labelling] = {}
    for concept, labelling in pairs:
        rivals = [*taken, *chosen.values()]
        if concept.name not in chosen and not any(_overlap(labelling, each) for each in rivals):
            chosen[concept.name] = labelling
    return chosen


def judge(concept: Concept, column: Column, listing: Listing, *more: Sign) -> Labelling:
    """The signs for a label, less for a column that is untidy, sparse or hard to reach."""
    every = [*_signs(concept, column, listing), *more]
    signs = {reason: weight for reason, weight in every if weight > 0}
    score = sum(signs.values())
    if score:
        score *= prod(1 - flaw for flaw in _flaws(concept, column, listing)) * sqrt(column.coverage)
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
        inside = share(column.firsts, concept.telling_phrases.first)
        if inside >= PARAMETERS.usual > share(column.firsts, concept.knows):
            cut = column.then(OneOf(concept.telling_values))
            yield from [cut] if len(set(cut.firsts)) > 2 else []


def _as_list(concept: Concept, column: Column) -> Column:
    if column.share_with("(") or column.share_with("["):
        column = column.then(RemoveNotes(), label=column.label)
    if any(len(values) > 1 for values in column.values):  # The markup has split it.
        return column
    if not concept.holds_names:
        return column.then(Split((",", ";", "|", " / ", "\n")), label=column.label)
    one_comma = share(column.firsts, lambda text: text.partition(";")[0].count(",") == 1)
    return column.then(SplitNames(surname_first=one_comma > 0.8), label=column.label)


def _signs(concept: Concept, column: Column, listing: Listing) -> Iterator[Sign]:
    attribute = concept.attribute
    values = column.every if attribute.is_list else column.firsts
    if not values:
        return
    distinct = len(set(values))
    # What is cut out because it is known is always known, which proves less.
    is_cut_out = not attribute.implied_by and OneOf in map(type, column.steps)
    known = share(values, concept.knows)
    yield f"{known:.0%} of its values are known", (1.5 if is_cut_out else 3) * sqrt(known)
    yield "its values match the pattern", 2 * share(values, concept.has_form)
    if column.label and column.label in concept.labels:
        yield f"it is labelled {column.label!r}", 3
    if concept.is_named_by(column.slot.words) and (known or distinct > 1):
        # `name` and `color` are in many a class that says nothing of the text.
        is_common = attribute.identifies or not (known or concept.holds_names)
        yield "the markup names it", 0.7 if is_common else 1.5
    if attribute.identifies:
        weight = min(1.0, 0.4 + distinct / len(values)) if distinct > 1 else 0.1
        yield from ((reason, weight * each) for reason, each in signs_of_heading(column, listing))
    elif distinct > 2 and not is_cut_out:
        familiarity = fmean(map(concept.familiarity, values))
        yield "its words are like those of known values", 1.5 * familiarity
        if attribute.mandatory and attribute.is_list and concept.holds_names:
            variety = min(1.0, 3 * distinct / len(values))
            yield "its values look like names", 1.3 * variety * share(values, _is_name_like)


def signs_of_heading(column: Column, listing: Listing) -> Iterator[Sign]:
    """What names the entity is a record's heading, its link and the first thing in it."""
    slot = column.slot
    tags = {element.tag for element in (*slot.wrapping, *islice(slot.element.iterancestors(), 2))}
    yield "it is a heading", 1.2 if tags & HEADING_TAGS else 0.3 * bool(tags & {"b", "strong"})
    yield "it is a link", 1.0 * ("a" in tags)
    firsts = [
        1.0
        if values[0].startswith(lead) or lead.startswith(values[0])
        else 0.7 * (values[0] in lead)
        for values, lead in zip(column.values, listing.leads, strict=True)
        if values and lead
    ]
    yield "it comes first", 1.3 * fmean(firsts or [0])


def _flaws(concept: Concept, column: Column, listing: Listing) -> Iterator[float]:
    """From 0 to 1, each sign that a column holds more than one field, or another one."""
    attribute, values, knowledge = concept.attribute, column.firsts, listing.knowledge
    typed = {
        c.name for c in knowledge.typed if c.attribute.type != "year" or not attribute.identifies
    }
    yield 0.7 * max(map(column.share_with, FIELD_SEPARATORS))
    yield 0.7 * share(
        values, lambda text: values_in(text, knowledge) & typed and text not in concept.phrases
    )
    yield 0.7 * share(values, listing.holds_label)
    yield share(values, lambda text: concept.has_form(text) is False)
    if concept.shuns_digits:
        yield 0.7 * share(values, lambda text: any(map(str.isdigit, text)))
    if attribute.identifies:
        yield share(values, lambda text: not any(map(str.isalpha, text)))
    else:
        yield share(values, lambda text: len(text) > PARAMETERS.longest_value / 2)
    if attribute.is_list:
        yield 0.1 * all(len(each) < 2 for each in column.values)
    else:
        yield 0.1 * share(column.values, lambda each: len(each) > 1)


def _is_name_like(text: str) -> bool:
    words = text.split()
    is_capitalised = words[0][0].isupper() and words[-1][0].isupper()
    return 2 <= len(words) <= 5 and is_capitalised and not any(map(str.isdigit, text))


def _overlap(one: Labelling, other: Labelling) -> bool:
    """Whether most of the two's values are cut from the same text."""
    pairs = [(a, b) for a, b in zip(one.values, other.values, strict=True) if a and b]
    shared = share(pairs, lambda pair: any(a in b or b in a for a in pair[0] for b in pair[1]))
    return shared >= PARAMETERS.usual
