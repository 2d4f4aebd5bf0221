"""Labelling by pattern: the numbers, amounts and codes of a record, and what speaks for each."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import median

from redundancy_spiders.methods.deepel.knowledge import Concept, markup_words
from redundancy_spiders.methods.deepel.listing import Listing
from redundancy_spiders.methods.deepel.parameters import PARAMETERS
from redundancy_spiders.pages.paths import indexed_step, lineage
from redundancy_spiders.pages.text import Element, TextNode, text_nodes, text_of
from redundancy_spiders.values import qualifiers
from redundancy_spiders.values.numbers import NUMBER
from redundancy_spiders.values.reading import Reading
from redundancy_spiders.values.types import read
from redundancy_spiders.wrappers.steps.vocabulary import JoinCents

Sign = tuple[str, float]
"""A reason, and how much it speaks for or against."""

_BARE_NUMBER = re.compile(rf"{NUMBER}(?:[.,][-–]?)?\*?")
_CENTS = re.compile(r"[.,]?\d\d(?!\d)")
_CLAUSE_END = re.compile(r"[|·•~;]|, |\d")
_CONTEXT = 30  # Characters on each side of a value that may tell what it is.


@dataclass(frozen=True, eq=False)
class Mention:
    """A reading in a record, and what stands around it."""

    reading: Reading
    node: TextNode
    place: object
    """Equal for the mentions that stand in the same place of different records."""
    before: str
    after: str
    around: Sequence[Element]
    """The elements that hold it and little else."""
    is_bare: bool
    """It is a number without a unit."""

    @property
    def size(self) -> float:
        return self.reading.magnitude or 0.0

    @cached_property
    def words(self) -> list[str]:
        """What the markup calls it."""
        return sorted(frozenset().union(*map(markup_words, self.around)))


def mentions_in(listing: Listing, index: int, concept: Concept) -> Iterator[Mention]:
    """Whatever could be a value of this attribute in one record."""
    record, nodes = listing.records[index], listing.nodes[index]
    cents = None
    for position, node in enumerate(nodes):
        if node is cents or not any(map(str.isdigit, node.text)):
            continue
        path = lineage(node.parent, record)
        around = _close_around(node, path)
        following = nodes[position + 1] if position + 1 < len(nodes) else None
        if concept.attribute.type == "money" and (joined := _with_cents(node, following, around)):
            text, cents = joined, following
            readings, is_bare = _readings(concept, text)
        else:
            text = _with_unit(concept, node, around)
            readings, is_bare = _readings(concept, text)
        spot = (_spot(path), node.position, is_bare)
        for rank, reading in enumerate(readings):
            start = readings[rank - 1].end if rank else 0
            end = readings[rank + 1].start if rank + 1 < len(readings) else None
            before = _CLAUSE_END.split(text[start : reading.start])[-1][-_CONTEXT:].strip()
            after = _CLAUSE_END.split(text[reading.end : end])[0][:_CONTEXT].strip()
            if not any(map(str.isalnum, text[: reading.start])):
                before = (listing.label_before(nodes, position) or "") + before
            if not after and following and following.text.startswith("/"):
                after = following.text
            yield Mention(reading, node, (spot, rank), before, after, around, is_bare)


def _spot(path: Sequence[Element]) -> tuple[str, ...]:
    """An element's classes from its record down, or its position where it has none."""
    return tuple(element.get("class") or indexed_step(element) for element in path[-2:])


def _close_around(node: TextNode, path: Sequence[Element]) -> list[Element]:
    around = list(path[-1:])
    for element in reversed(path[-3:-1]):
        if len(text_of(element)) > len(node.text) + _CONTEXT:
            break
        around.append(element)
    return around


def _with_cents(
    node: TextNode, following: TextNode | None, around: Sequence[Element]
) -> str | None:
    """The whole amount, where a shop prints its cents in a tag of their own."""
    if following is None or not _CENTS.match(following.text) or "%" in following.text:
        return None
    for element in around:
        texts = text_nodes(element)
        if any(t.parent is following.parent for t in texts) and "\n" not in text_of(element):
            pieces = [each.text for each in texts]
            joined = JoinCents().apply(pieces)[0]
            return joined if joined != " ".join(pieces) else None
    return None


def _with_unit(concept: Concept, node: TextNode, around: Sequence[Element]) -> str:
    """A text, or that of the element around it if the number's unit is in another tag."""
    if _BARE_NUMBER.fullmatch(node.text) and not concept.readings(node.text):
        for text in map(text_of, around):
            if any(node.text in reading.text for reading in concept.readings(text)):
                return text
    return node.text


def _readings(concept: Concept, text: str) -> tuple[list[Reading], bool]:
    """The readings in a text, and whether it is only a number, alone or after a label."""
    if readings := concept.readings(text):
        return readings, False
    number = read(concept.attribute.type, text)
    if number is None or number.unit or not concept.is_plausible(number):
        return [], False
    label, rest = text[: number.start].strip(), text[number.start :]
    is_alone = _BARE_NUMBER.fullmatch(rest) and (not label or label.endswith(":"))
    return [number] if is_alone or label in concept.labels else [], True


def signs(
    concept: Concept, mention: Mention, in_record: Sequence[Mention], taken: Sequence[str]
) -> Iterator[Sign]:
    """What speaks for and against a mention. `taken` are the record's other values."""
    kind, text = concept.attribute.type, mention.node.text
    yield ("it has no unit", -0.3) if mention.is_bare else (f"it has the form of {kind}", 1.2)
    if mention.reading.value in concept.example_values:
        yield "an example has its value", 6
    if concept.labels.first(mention.before):
        yield "it is labelled", 1.5
    if concept.is_named_by(mention.words):
        yield "the markup names it", 1.5 if mention.is_bare else 0.5
    if len(text) > PARAMETERS.longest_value:
        yield "it stands in prose", -2
    if any(mention.reading.text in value and value in text for value in taken):
        yield "it is part of another attribute", -2
    rivals = [
        other
        for other in in_record
        if other.size != mention.size and (not other.is_bare or concept.is_named_by(other.words))
    ]
    if kind == "money":
        yield from _signs_of_price(mention, rivals)
    elif kind in ("length", "mass", "duration"):
        yield from _signs_of_measure(mention, rivals)
    elif kind == "year" and _is_no_year(mention):
        yield "it counts something", -1.5


def look_measured(concept: Concept, mentions: Sequence[Mention]) -> bool:
    """Whether the bare numbers of one place look like values, rather than like serial numbers."""
    texts = [mention.reading.text for mention in mentions]
    kind, bounds = concept.attribute.type, concept.attribute.bounds
    if kind == "money":
        return all(re.search(r"[.,]\d\d$", text) for text in texts) and max(map(len, texts)) > 4
    if not bounds or kind == "number":
        return False
    is_large = median(mention.size for mention in mentions) >= bounds[1] / 500
    rounded = sum(text.endswith("00") or not text.isdigit() for text in texts)
    return is_large and (len(set(map(len, texts))) > 1 or 3 * rounded >= len(texts))


def _is_no_year(mention: Mention) -> bool:
    """The end of a phone number, a serial number, or an engine's size."""
    is_joined = re.search(r"\d{3}[ -]$|[#©] ?$", mention.node.text[: mention.reading.start])
    return bool(is_joined or re.match(r"(?:ccm?|cm|km|mi|miles|kg|pp|pages)\b", mention.after))


def _signs_of_price(mention: Mention, rivals: Sequence[Mention]) -> Iterator[Sign]:
    if _is_aside(mention):
        yield "it is an instalment, a saving or a charge", -4
        return
    rivals = [other for other in rivals if not _is_aside(other)]
    if not rivals:
        return
    if _is_former(mention):
        yield "it is an old price", -2.5
    elif qualifiers.CURRENT.first(" ".join([mention.before, *mention.words])):
        yield "it is the current price", 1.5
    unit = mention.reading.unit
    sizes = [m.size for m in rivals if m.reading.unit == unit and not _is_former(m)]
    if any(mention.size / 2 <= size < mention.size for size in sizes):
        yield "it is the higher of two", -0.8
    if any(mention.size < size / 4 for size in sizes):
        yield "it is a fraction of another", -1.6


def _is_aside(mention: Mention) -> bool:
    belongs_to_next = mention.after.endswith(":") or mention.after.startswith("+")
    after = [] if belongs_to_next else mention.after.split()[:2]
    near = " ".join([mention.before, *after])
    return bool(
        re.search(r"\d ?[x×](?: de)? ?$", mention.node.text[: mention.reading.start])
        or mention.before.endswith(("+", "−"))
        or qualifiers.RECURRING.first(near)
        or qualifiers.SIDE_AMOUNT.first(near)
        or any(len(word) > 3 and word in qualifiers.RECURRING for word in mention.words)
    )


def _is_former(mention: Mention) -> bool:
    return bool(qualifiers.FORMER.first(" ".join([mention.before, *mention.words]))) or any(
        element.tag in ("del", "s", "strike") or "line-through" in element.get("style", "")
        for element in mention.around
    )


def _signs_of_measure(mention: Mention, rivals: Sequence[Mention]) -> Iterator[Sign]:
    is_bracketed = mention.before.endswith("(") and mention.after.startswith(")")
    if is_bracketed or qualifiers.REMOTE.first(f"{mention.before} {mention.after}"):
        yield "it is a distance", -2.5
    if any(other.size > mention.size for other in rivals):
        yield "it is the smaller of two", -1.6
