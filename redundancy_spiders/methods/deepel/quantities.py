"""Labelling by pattern: which of a record's numbers, amounts and codes is which attribute.

Every reading gets a merit from what stands around it. Merits are then averaged over the readings
in the same place of all records, so a dealer's distance is no mileage even in a record that
has no other length. The rules that read the most merit win.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from math import log
from statistics import fmean, median

from redundancy_spiders.methods.deepel.columns import Column
from redundancy_spiders.methods.deepel.knowledge import Concept, markup_words
from redundancy_spiders.methods.deepel.parameters import PARAMETERS
from redundancy_spiders.methods.deepel.slots import Listing
from redundancy_spiders.methods.deepel.wording import Labelling
from redundancy_spiders.pages.paths import lineage
from redundancy_spiders.pages.text import Element, TextNode, text_of
from redundancy_spiders.values import qualifiers
from redundancy_spiders.values.numbers import NUMBER
from redundancy_spiders.values.reading import Reading
from redundancy_spiders.values.types import read
from redundancy_spiders.wrappers.steps import Step
from redundancy_spiders.wrappers.steps.cutting import Take
from redundancy_spiders.wrappers.steps.reading import Find
from redundancy_spiders.wrappers.steps.vocabulary import Counted, Labelled

_BARE_NUMBER = re.compile(rf"{NUMBER}(?:[.,][-–])?\*?")
_CLAUSE_END = re.compile(r"[|·•~;]|, |\d")
_CONTEXT = 30
_MOST_RULES = 3


@dataclass(eq=False)
class Mention:
    """A reading in a record, and what stands around it."""

    reading: Reading
    node: TextNode
    place: object
    before: str
    after: str
    around: list[Element]
    """The elements that hold it and little else."""
    is_bare: bool
    signs: dict[str, float] = field(default_factory=dict)

    @property
    def size(self) -> float:
        return self.reading.magnitude or 0.0

    @property
    def words(self) -> list[str]:
        return sorted(frozenset().union(*map(markup_words, self.around)))


def label_quantity(
    concept: Concept, listing: Listing, taken: Sequence[Labelling]
) -> Labelling | None:
    """The rules for a typed attribute, or None if the records do not show it."""
    mentions = [list(_mentions(concept, listing, i)) for i in range(len(listing.records))]
    places: dict[object, list[Mention]] = defaultdict(list)
    for mention in chain.from_iterable(mentions):
        places[mention.place].append(mention)
    measured = {place for place, there in places.items() if _look_measured(concept, there)}
    for index, in_record in enumerate(mentions):
        others = [value for labelling in taken for value in labelling.values[index]]
        for mention in in_record:
            mention.signs = dict(_signs(concept, mention, in_record, others))
            if mention.is_bare and mention.place in measured:
                mention.signs["its numbers are of the right size and form"] = 1.3
    return _best_rules(concept, listing, mentions)


def _mentions(concept: Concept, listing: Listing, index: int) -> Iterator[Mention]:
    record, nodes = listing.records[index], listing.nodes[index]
    for position, node in enumerate(nodes):
        if not any(map(str.isdigit, node.text)):
            continue
        path = lineage(node.parent, record)
        around = [
            e for e in path[-3:] if e is node.parent or len(text_of(e)) <= len(node.text) + _CONTEXT
        ]
        text, readings, is_bare = _readings(concept, node, around)
        for rank, reading in enumerate(readings):
            start = readings[rank - 1].end if rank else 0
            before = _CLAUSE_END.split(text[start : reading.start])[-1][-_CONTEXT:].strip()
            after = _CLAUSE_END.split(text[reading.end :])[0][:_CONTEXT].strip()
            if not rank and not any(map(str.isalpha, text[: reading.start])):
                before = f"{listing.label_before(nodes, position) or ''}{before}"
            if not after and position + 1 < len(nodes) and nodes[position + 1].text.startswith("/"):
                after = nodes[position + 1].text
            cell = next((e.getparent().index(e) for e in path[:1] if e.tag == "td"), None)
            place = (
                tuple(e.tag for e in path),
                node.parent.get("class"),
                cell,
                node.position,
                rank,
                is_bare,
            )
            yield Mention(reading, node, place, before, after, around, is_bare)


def _readings(
    concept: Concept, node: TextNode, around: Sequence[Element]
) -> tuple[str, list[Reading], bool]:
    """The readings in a text. A bare number may have its unit in the next tag, or none at all."""
    if readings := concept.readings(node.text):
        return node.text, readings, False
    if not _BARE_NUMBER.search(node.text):
        return node.text, [], False
    for text in map(text_of, reversed(around)):
        if readings := [each for each in concept.readings(text) if node.text in each.text]:
            return text, readings, False
    number = read(concept.attribute.type, node.text)
    is_alone = _BARE_NUMBER.fullmatch(node.text.rpartition(":")[2].strip())
    is_labelled = number and node.text[: number.start] in concept.labels
    if number and (is_alone or is_labelled) and concept.is_plausible(number):
        return node.text, [number], True
    return node.text, [], False


def _signs(
    concept: Concept, mention: Mention, in_record: Sequence[Mention], others: Sequence[str]
) -> Iterator[tuple[str, float]]:
    kind = concept.attribute.type
    text = mention.node.text
    if not mention.is_bare:
        yield f"its values have the form of {kind}", 1.2
    else:
        yield "bare", -0.3
    if concept.labels.first(mention.before) or (
        mention.is_bare and mention.after in concept.labels
    ):
        yield "it is labelled", 1.5
    if concept.is_named_by(mention.words):
        yield "the markup names it", 1.5 if mention.is_bare else 0.5
    if len(text) > PARAMETERS.longest_value:
        yield "prose", -2
    if any(mention.reading.text in other and other in text for other in others):
        yield "another attribute", -2
    if kind == "money":
        yield from _signs_of_price(
            mention, [m for m in in_record if not m.is_bare or concept.is_named_by(m.words)]
        )
    elif kind in ("length", "mass", "duration"):
        yield from _signs_of_measure(mention, in_record)
    elif kind == "year" and _is_count(mention):
        yield "a count", -1.5


def _look_measured(concept: Concept, mentions: Sequence[Mention]) -> bool:
    """Whether bare numbers look like values of this kind, rather than like serial numbers."""
    texts = [mention.reading.text for mention in mentions]
    if concept.attribute.type == "money":
        return all(re.search(r"[.,]\d\d$", text) for text in texts) and max(map(len, texts)) > 4
    if not concept.attribute.bounds or concept.attribute.type == "number":
        return False
    is_large = median(mention.size for mention in mentions) >= concept.attribute.bounds[1] / 500
    rounded = sum(text.endswith("00") or not text.isdigit() for text in texts)
    return is_large and (len(set(map(len, texts))) > 1 or 3 * rounded >= len(texts))


def _is_count(mention: Mention) -> bool:
    start = mention.reading.start
    is_joined = re.search(r"\d{3}[ -]$|[#©] ?$", mention.node.text[:start])
    return bool(is_joined or re.match(r"(?:cc|cm|km|mi|kg|p)\w{0,4}\b", mention.after))


def _signs_of_price(mention: Mention, in_record: Sequence[Mention]) -> Iterator[tuple[str, float]]:
    if _is_aside(mention):
        yield "an instalment or a saving", -4
        return
    rivals = [other for other in in_record if other.size != mention.size and not _is_aside(other)]
    if not rivals:
        return
    context = " ".join([mention.before, *mention.words])
    if _is_struck(mention) or qualifiers.FORMER.first(context):
        yield "an old price", -2.5
    elif qualifiers.CURRENT.first(context):
        yield "it is the current price", 1.5
    alike = [
        other.size
        for other in rivals
        if other.reading.unit == mention.reading.unit and not _is_struck(other)
    ]
    if any(mention.size / 2 <= size < mention.size for size in alike):
        yield "the higher of two", -0.8
    if any(mention.size < size / 4 for size in alike):
        yield "a fraction of another", -0.8


def _is_aside(mention: Mention) -> bool:
    after = "" if mention.after.endswith(":") or mention.after.startswith("+") else mention.after
    near = f"{mention.before} {' '.join(after.split()[:2])}"
    is_product = re.search(r"\d ?[x×](?: de)? ?$", mention.node.text[: mention.reading.start])
    own_words = " ".join(markup_words(mention.node.parent) - {"md", "pm"})
    return bool(
        is_product
        or mention.before.endswith(("+", "−"))
        or qualifiers.RECURRING.first(f"{near} {own_words}")
        or qualifiers.SIDE_AMOUNT.first(near)
    )


def _is_struck(mention: Mention) -> bool:
    return any(
        element.tag in ("del", "s", "strike") or "line-through" in element.get("style", "")
        for element in mention.around
    )


def _signs_of_measure(
    mention: Mention, in_record: Sequence[Mention]
) -> Iterator[tuple[str, float]]:
    is_bracketed = mention.before.endswith("(") and mention.after.startswith(")")
    if is_bracketed or qualifiers.REMOTE.first(f"{mention.before} {mention.after}"):
        yield "a distance", -2.5
    if any(other.size > mention.size and not other.is_bare for other in in_record):
        yield "the smaller of two", -1.6


def _best_rules(
    concept: Concept, listing: Listing, mentions: Sequence[Sequence[Mention]]
) -> Labelling | None:
    by_place = defaultdict(list)
    for mention in (mention for in_record in mentions for mention in in_record):
        by_place[mention.place].append(sum(mention.signs.values()))
    pooled = {place: fmean(merits) for place, merits in by_place.items()}
    merits: list[dict[object, float]] = []
    best: list[dict[object, Mention]] = []
    for in_record in mentions:
        ranked = sorted(
            (
                (0.7 * pooled[m.place] + 0.3 * sum(m.signs.values()) - 0.01 * rank, rank, m)
                for rank, m in enumerate(in_record)
            ),
        )
        merits.append({m.reading.value: merit for merit, _, m in ranked})
        best.append({m.reading.value: m for _, _, m in ranked})
    kind = concept.attribute.type
    readings = {}
    for column in _candidates(concept, listing, mentions):
        readings[column] = [
            next((found.value for text in values if (found := read(kind, text))), None)
            for values in column.values
        ]

    costs = {column: _cost(column) for column in readings}

    def values_of(columns: Sequence[Column]) -> list[object]:
        return [
            next((value for value in row if value is not None), None)
            for row in zip(*(readings[column] for column in columns), strict=True)
        ]

    def total(columns: Sequence[Column]) -> float:
        values = values_of(columns)
        gained = sum(
            merit.get(v, -1) for merit, v in zip(merits, values, strict=True) if v is not None
        )
        return gained / len(values) - sum(costs[column] for column in columns)

    sound = [column for column in readings if total([column]) > 0]
    chosen: list[Column] = []
    for _ in range(_MOST_RULES):
        trials = [each for column in sound for each in ([*chosen, column], [column, *chosen])]
        better = max(trials, key=total, default=None)
        if better is None or (chosen and total(better) <= total(chosen)):
            break
        chosen = better
    if not chosen:
        return None
    values = values_of(chosen)
    read_here = [(m[v], b[v]) for m, b, v in zip(merits, best, values, strict=True) if v in m]
    score = fmean(merit for merit, _ in read_here)
    if len(read_here) < listing.fewest or score < 0.6 * PARAMETERS.least_evidence:
        return None
    reasons = Counter(r for _, m in read_here for r, weight in m.signs.items() if weight > 0)
    return Labelling(
        tuple(column.rule for column in chosen),
        [[b[v].reading.text] if v in b else [] for b, v in zip(best, values, strict=True)],
        2 * score,
        tuple(reason for reason, count in reasons.items() if 2 * count >= len(read_here)),
    )


def _cost(column: Column) -> float:
    """A rule should be simple, should check its value's form, and should select little else."""
    length = fmean(len("".join(texts)) for texts in column.slot.texts if texts)
    unchecked = not any(isinstance(step, Find | Counted) for step in column.steps)
    return (column.cost + 0.04 * unchecked + 0.02 * log(length)) / 10


def _candidates(
    concept: Concept, listing: Listing, mentions: Sequence[Sequence[Mention]]
) -> Iterator[Column]:
    """For each slot that holds a reading: the first, the second, the last, and each labelled one."""
    kind = concept.attribute.type
    every = [mention for in_record in mentions for mention in in_record]
    counts = Counter(m.before.rstrip(":： ") for m in every if any(map(str.isalpha, m.before)))
    labels = [label for label, count in counts.items() if count >= max(2, listing.fewest)]
    finders: list[tuple[Step, ...]] = [] if kind == "number" else [(Find(kind),)]
    finders += [(concept.counted,)] if concept.counted else []
    bare = {mention.node.text for mention in every if mention.is_bare}
    for slot in listing.slots:
        if not any(
            mention.reading.text in text
            for texts, in_record in zip(slot.texts, mentions, strict=True)
            for text in texts
            for mention in in_record
        ):
            continue
        whole = Column(slot)
        is_bare = any(
            text in whole.firsts or any(text in first for first in whole.firsts[:3])
            for text in bare
        )
        for finder in [*finders, ()] if is_bare else finders:
            yield (found := whole.then(*finder))
            if finder and any(len(values) > 1 for values in found.values):
                yield from (found.then(Take(index)) for index in (1, -1))
            for label in labels:
                if whole.share_with(label):
                    yield whole.then(Labelled((label,)), *finder)
