"""Cutting slots into columns: one clean text, or one list of texts, for each record."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from redundancy_spiders.methods.deepel.listing import Listing
from redundancy_spiders.methods.deepel.parameters import PARAMETERS
from redundancy_spiders.methods.deepel.slots import Slot
from redundancy_spiders.wrappers.rules import Rule, refine
from redundancy_spiders.wrappers.steps import Step
from redundancy_spiders.wrappers.steps.cutting import Before, RemovePrefix, Split, Take
from redundancy_spiders.wrappers.steps.vocabulary import Labelled

T = TypeVar("T")

FIELD_SEPARATORS = ("\n", " / ", "|", "·", "•")
"""Marks that stand between fields. The weaker ones may also stand inside one."""
_WEAK_SEPARATORS = (" - ", " – ", " — ", ", ", "; ", " (", ": ", " : ")
_MOST_PIECES = 5
_STEP_COST = 0.03


@dataclass(frozen=True, eq=False)
class Column:
    slot: Slot
    steps: tuple[Step, ...] = ()
    label: str | None = None
    """The text that stands just before its values."""

    @property
    def rule(self) -> Rule:
        return Rule(self.slot.xpath, self.steps)

    @property
    def cost(self) -> float:
        return self.slot.cost + _STEP_COST * len(self.steps)

    @cached_property
    def raw(self) -> list[list[str]]:
        """Each record's texts, with their line breaks."""
        texts = self.slot.texts
        for step in self.steps:
            texts = [step.apply(each) if each else each for each in texts]
        return texts

    @cached_property
    def values(self) -> list[list[str]]:
        return [refine(texts, ()) for texts in self.raw]

    @cached_property
    def firsts(self) -> list[str]:
        """The first value of each record that has one."""
        return [values[0] for values in self.values if values]

    @property
    def every(self) -> list[str]:
        return [value for values in self.values for value in values]

    @property
    def coverage(self) -> float:
        return len(self.firsts) / len(self.values)

    def then(self, *steps: Step, label: str | None = None) -> Column:
        return Column(self.slot, (*self.steps, *steps), label)

    def share_with(self, mark: str) -> float:
        """The share of its records whose first text holds a mark."""
        return share([texts[0] for texts in self.raw if texts], lambda text: mark in text)


@dataclass(frozen=True)
class Labelling:
    """The rules for an attribute, what they read from each record, and why they were chosen."""

    rules: tuple[Rule, ...]
    values: list[list[str]]
    score: float
    evidence: tuple[str, ...]

    @property
    def confidence(self) -> float:
        """From 0 to 1. It is one half where the evidence is half as much again as the least."""
        return self.score / (self.score + 1.5 * PARAMETERS.least_evidence)


def share(items: Sequence[T], test: Callable[[T], object]) -> float:
    """The share of the items that pass a test, or 0 if there are none."""
    return sum(bool(test(item)) for item in items) / len(items) if items else 0.0


def columns_of(slots: Sequence[Slot], listing: Listing) -> list[Column]:
    """Every slot, and its pieces after a label, on a line and between separators."""
    distinct: dict[object, Column] = {}
    for slot in slots:
        whole = Column(slot, label=slot.label)
        for field in [whole, *_after_labels(whole, listing)]:
            if len(field.firsts) and _is_short(field):
                for column in [field, *_pieces(field, listing)]:
                    key = tuple(map(tuple, column.values)), column.label
                    if column.firsts and (key not in distinct or column.cost < distinct[key].cost):
                        distinct[key] = column
    return list(distinct.values())


def _is_short(column: Column) -> bool:
    lengths = sorted(map(len, column.firsts))
    return lengths[len(lengths) // 2] <= 2 * PARAMETERS.longest_value


def _after_labels(column: Column, listing: Listing) -> Iterator[Column]:
    """One column for each attribute whose labels the slot holds, whichever of them it uses."""
    texts = [text for texts in column.raw for text in texts]
    held = [label for label in listing.labels if any(label in text for text in texts)]
    for concept in listing.knowledge.texts:
        if own := [label for label in held if label in concept.labels]:
            others = tuple(
                label for label in held if label not in own and _shares_line(label, texts)
            )
            yield column.then(Labelled(tuple(own), others), label=own[0])


def _shares_line(label: str, texts: Sequence[str]) -> bool:
    return any(line.find(label) > 0 for text in texts for line in text.split("\n"))


def _pieces(column: Column, listing: Listing) -> Iterator[Column]:
    """The column without a constant first word, and cut at each mark that most values hold."""
    openings = Counter(re.findall(r"^\S+(?= )", "\n".join(column.firsts), re.MULTILINE))
    for opening, count in openings.most_common(1):
        if count == len(column.firsts) > 2 and (opening.islower() or opening in listing.labels):
            column = column.then(RemovePrefix(opening), label=opening)
            yield column
    joiners = [
        f" {label} "
        for c in listing.knowledge.texts
        for label in _joining_words(c.attribute.labels)
    ]
    for mark in (*FIELD_SEPARATORS, *_WEAK_SEPARATORS, *joiners):
        if column.share_with(mark) < PARAMETERS.usual:
            continue
        yield column.then(Before(mark), label=column.label)
        counts = Counter(texts[0].count(mark) + 1 for texts in column.raw if texts)
        pieces = counts.most_common(1)[0][0]
        for index in [
            *range(1, min(pieces, _MOST_PIECES)),
            *range(-1, -min(pieces, _MOST_PIECES), -1),
        ]:
            label = mark.strip() if mark in joiners and index == 1 else None
            yield column.then(Split((mark,)), Take(index), label=label)


def _joining_words(labels: Sequence[str]) -> Iterator[str]:
    """Labels so short that they may stand in a sentence, as `by` does."""
    return (label.lower() for label in labels if len(label) <= 3 and label.isascii())
