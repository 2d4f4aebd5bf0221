"""Noticing that a rule reads a neighbour's text where a record has no value of its own.

`./p[1]` reads an award in the cards that have one, and in the others whatever has moved up.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

from lxml import etree
from msgspec.structs import replace

from redundancy_spiders.learning.learner.knowledge.words import words_of
from redundancy_spiders.learning.training.correcting.answers import ShownRecord
from redundancy_spiders.pages.paths import literal
from redundancy_spiders.pages.reader import is_struck
from redundancy_spiders.pages.text import Element, text_of
from redundancy_spiders.wrappers.model import Field
from redundancy_spiders.wrappers.rules import select_elements

_WITHIN_ELEMENT = re.compile(r"(?:/(?:text\(\)|@[\w-]+)(?:\[[^\[\]]*\])*)?$")
_LABEL_TAGS = ("dt", "th")


class _Kind(NamedTuple):
    """What tells an element from those beside it, other than its position."""

    tag: str
    classes: str
    label: str


def borrowing(
    field: Field, name: str, answered: Collection[ShownRecord], records: Sequence[ShownRecord]
) -> set[ShownRecord]:
    """The records where a field reads a kind of element that an answer has passed over."""
    chosen = [each for record in answered if (each := _element(field, record)) is not None]
    passed_over = {
        _kind(other)
        for element in chosen
        for other in _neighbours(element)
        # A `price` beside an offer's is the record's own price where there is no offer.
        if not is_struck(other) and not set(words_of(name)) <= set(words_of(other.get("class", "")))
    } - set(map(_kind, chosen))
    read = ((record, _element(field, record)) for record in records)
    return {record for record, each in read if each is not None and _kind(each) in passed_over}


def narrowed(field: Field, answered: Collection[ShownRecord]) -> Field:
    """The field, where its element has the class that it has in the answers."""
    chosen = (_element(field, record) for record in answered)
    classes = sorted({each.get("class", "") for each in chosen if each is not None})
    test = " or ".join(f"@class={literal(each)}" if each else "not(@class)" for each in classes)
    rule, *others = field.rules
    xpath = _WITHIN_ELEMENT.sub(lambda end: f"[{test}]{end[0]}", rule.xpath, count=1)
    return replace(field, rules=(replace(rule, xpath=xpath), *others))


def _element(field: Field, record: ShownRecord) -> Element | None:
    if not field.rules or field.rules[0].data or field.rules[0].path or not record.read(field):
        return None
    xpath = _WITHIN_ELEMENT.sub("", field.rules[0].xpath, count=1)
    found = select_elements(xpath, record.node)
    return found[0] if len(found) == 1 and found[0] is not record.node else None


def _neighbours(element: Element) -> list[Element]:
    """Its siblings, and the cells of other rows if it has a label."""
    parent = element.getparent()
    if parent is None:
        return []
    table = parent.getparent() if _kind(element).label else None
    return list(parent.iterchildren(etree.Element) if table is None else table.iter("td", "dd"))


def _kind(element: Element) -> _Kind:
    before = next(element.itersiblings(etree.Element, preceding=True), None)
    label = text_of(before) if before is not None and before.tag in _LABEL_TAGS else ""
    return _Kind(str(element.tag), element.get("class", ""), label)
