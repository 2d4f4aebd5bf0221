"""Settling, from all of a column's texts, how its type is to read them."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import TypeVar

from msgspec.structs import replace

from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.text import Element
from redundancy_spiders.tables.domains.model import Attribute, Domain
from redundancy_spiders.tables.model import Numeral
from redundancy_spiders.values.conversion import fits
from redundancy_spiders.values.notation import guessed_notation, infer_notation
from redundancy_spiders.values.ranges import range_around
from redundancy_spiders.values.reading import Notation
from redundancy_spiders.values.types import TYPES, read
from redundancy_spiders.wrappers.engine import record_list
from redundancy_spiders.wrappers.model import Field, ValueField, Wrapper
from redundancy_spiders.wrappers.records import RecordList
from redundancy_spiders.wrappers.rules import Rule
from redundancy_spiders.wrappers.steps.reading import Find
from redundancy_spiders.wrappers.steps.vocabulary import Counted

AnyField = TypeVar("AnyField", bound=ValueField)


def with_types_settled(wrapper: Wrapper, pages: Sequence[Page], domain: Domain) -> Wrapper:
    """Each attribute with the site's notation, and marked if its type is only a guess."""
    lists = [record_list(wrapper, page) for page in pages]
    nodes = [node for each in lists for node in each.nodes]
    typed = [f for f in wrapper.attributes.values() if f.type != "text" and not f.is_pinned]
    for each in lists:
        each.texts([rule for field in typed for rule in field.rules])  # In one pass.

    def of_attribute(name: str, field: Field) -> Field:
        attribute = domain.attributes.get(name, Attribute(name))
        if not field.records:
            examples = [text for each in domain.examples for text in each.values.get(name, ())]
            return settled(field, nodes, attribute.type != "text", examples, lists)
        children = [child for node in nodes for child in field.records.within(node)]
        known = [child for each in domain.examples for child in each.groups.get(name, ())]
        declared = {each.name for each in attribute.fields if each.type != "text"}
        fields = {
            n: settled(each, children, n in declared, [t for c in known for t in c.get(n, ())])
            for n, each in field.fields.items()
        }
        return replace(field, fields=fields)

    fields = {name: of_attribute(name, field) for name, field in wrapper.attributes.items()}
    return replace(wrapper, attributes=fields)


def settled(
    field: AnyField,
    nodes: Sequence[Element],
    is_declared: bool,
    examples: Collection[str],
    lists: Sequence[RecordList] = (),
) -> AnyField:
    """`lists` may hold the same nodes, and spare reading them again."""
    if not field.rules or field.is_pinned:
        return field
    if field.type == "text":
        return _with_later_ranges(field, nodes, examples)
    columns = (c for each in lists or [RecordList(nodes)] for c in each.texts(field.rules))
    texts = [text for column in columns for cell in column for text in cell]
    spelled = [text for text in texts if not isinstance(text, Numeral)]
    notation = field.notation
    if notation == Notation():
        notation = infer_notation(field.type, spelled)
    if not is_declared:
        language = nodes[0].getroottree().getroot().get("lang", "") if nodes else ""
        guess = guessed_notation(field.type, spelled, notation, language)
        # Examples that drop a part of the page's text say that the user wants it dropped.
        fitting = sum(_fits(field.type, text, guess) for text in spelled) if examples else 0
        if not examples or fitting >= len(spelled) - fitting:
            return _with_later_ranges(replace(field, notation=guess, guessed=True), nodes, examples)
    field = replace(field, notation=notation, guessed=False)
    if _shows_one_end(field, examples, nodes):
        return replace(field, one_end=True)
    return replace(field, rules=tuple(_keeping_ranges(rule, field) for rule in field.rules))


def _with_later_ranges(
    field: AnyField, nodes: Sequence[Element], examples: Collection[str]
) -> AnyField:
    """Rules that find a number keep a range whole, unless the column is meant to be one end."""
    whole = replace(field, rules=tuple(_keeping_ranges(rule, field) for rule in field.rules))
    if whole == field:
        return field
    pairs = zip(field.rules, whole.rules, strict=True)
    firsts = [(a.apply(node)[:1], b.apply(node)[:1]) for a, b in pairs for node in nodes]
    ends = [one[0] for one, other in firsts if one != other]
    singles = [one[0] for one, other in firsts if one and one == other]
    is_an_end = len(ends) > len(singles) or not set(examples).isdisjoint(set(ends) - set(singles))
    return field if is_an_end else whole


def _fits(type_name: str, text: str, notation: Notation) -> bool:
    reading = read(type_name, text, notation)
    return reading is not None and fits(reading, type_name, text, notation)


def _shows_one_end(field: ValueField, examples: Collection[str], nodes: Sequence[Element]) -> bool:
    """Whether an example gives one end, where its record has a range."""
    kind, notation = field.type, field.notation
    wanted = {
        reading.value
        for text in examples
        if (reading := read(kind, text)) and not range_around(reading, kind, text, notation)
    }
    rules = [_keeping_ranges(rule, field) for rule in field.rules] if wanted else []
    ends: set[object] = set()
    singles: set[object] = set()
    for text in (text for node in nodes for rule in rules for text in rule.apply(node)):
        if reading := read(kind, text, notation):
            (ends if range_around(reading, kind, text, notation) else singles).add(reading.value)
    return bool(wanted & (ends - singles))


def _keeping_ranges(rule: Rule, field: ValueField) -> Rule:
    last = rule.steps[-1] if rule.steps and not field.is_list else None
    if isinstance(last, Counted) or (
        isinstance(last, Find) and (last.type == field.type or TYPES[last.type].has_decimals)
    ):
        return replace(rule, steps=(*rule.steps[:-1], replace(last, ranges=True)))
    return rule
