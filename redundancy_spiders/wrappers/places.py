"""Where on its page a record stands, and where each of its cells was read."""

from __future__ import annotations

import json
from collections.abc import Iterable
from copy import deepcopy
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

from lxml import etree

from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.reader import seen_text
from redundancy_spiders.pages.text import Element, squeeze, text_of
from redundancy_spiders.wrappers.engine import read_field
from redundancy_spiders.wrappers.model import Field
from redundancy_spiders.wrappers.paths import (
    JsonPath,
    Path,
    documents,
    follow,
    general_key,
    json_descendants,
)
from redundancy_spiders.wrappers.records import Records
from redundancy_spiders.wrappers.rules import Rule

Spot: TypeAlias = Element | JsonPath
"""One node of a page, or one value of its JSON."""

_NUMBER = "data-node-number"


class Place(NamedTuple):
    page: Page
    elements: tuple[Element, ...] = ()
    """In the page's own tree. A list's cell has one for each value, and a group for each child."""
    attribute: str | None = None
    """Such as `href`, where the value is no text of the element."""
    data: str | None = None
    """The JSON that holds the value, as a rule names it, or `comments`."""
    paths: tuple[JsonPath, ...] = ()
    """The keys and indexes that lead there, from the list of that source's documents."""

    @property
    def spots(self) -> tuple[Spot, ...]:
        return (*self.elements, *self.paths)


class Places:
    """The places of one page's records, which are counted as `Records.nodes` gives them.

    Some records are copies of the page's rows. So the rules run on a twin of the page whose
    elements are numbered, and a copy keeps its number.
    """

    def __init__(self, page: Page, records: Records | None) -> None:
        self._page, self._records = page, records
        self._elements = list(page.root.iter(etree.Element))
        self._twin = Page(page.url, deepcopy(page.root), page.is_json)
        for number, element in enumerate(self._twin.root.iter(etree.Element)):
            element.set(_NUMBER, str(number))
        self._nodes = records.nodes(self._twin) if records else [self._twin.root]

    def of_record(self, position: int) -> Place:
        node, records = self._nodes[position], self._records
        if records and records.are_json:
            path = self._paths.get(node.text or "")
            return Place(self._page, data=records.data, paths=(path,) if path else ())
        return Place(self._page, self._originals([node]), data=records.data if records else None)

    def of_cell(self, position: int, field: Field) -> Place | None:
        """None if the cell is empty, or is implied by another."""
        node = self._nodes[position]
        if field.records and field.records.are_json:
            return self._in_json(position, field.records.data, field.records.path, None)
        if field.records:
            children = self._originals(field.records.within(node))
            return Place(self._page, children) if children else None
        if not (found := read_field(field, self._twin, node)):
            return None
        rule = found.rule
        if rule.path:
            return self._in_json(position, rule.data, rule.path, None if field.is_list else 1)
        if rule.data:
            return Place(self._page, data=rule.data)
        sources = _sources(rule, node, field.is_list)
        attribute = getattr(sources[0], "attrname", None) if sources else None
        return Place(self._page, self._originals(filter(_exists, map(_holder, sources))), attribute)

    def position_of(self, spot: Spot) -> int | None:
        """Which record holds a spot."""
        if not isinstance(spot, tuple):
            return self._copies[spot][0] if spot in self._copies else None
        if not self._records:
            return 0
        held = ((at, self._paths.get(node.text or "")) for at, node in enumerate(self._nodes))
        return next((at for at, path in held if path and spot[: len(path)] == path), None)

    def as_read(self, element: Element) -> tuple[Element, Element]:
        """The node that rules start from, and an element of that record as they find it."""
        position, copy = self._copies[element]
        return self._nodes[position], copy

    @cached_property
    def _copies(self) -> dict[Element, tuple[int, Element]]:
        return {
            self._elements[int(number)]: (position, copy)
            for position, node in enumerate(self._nodes)
            for copy in node.iter(etree.Element)
            if (number := copy.get(_NUMBER))
        }

    @cached_property
    def _paths(self) -> dict[str, JsonPath]:
        """Where the page's JSON has each record's object, by the text of the record's node."""
        records, root = self._records, self._twin.root
        if not records or not records.are_json:
            return {}
        known = _objects(documents(records.data, root))
        objects = reversed(follow(records.path, records.data, root))
        return {json.dumps(each): known[id(each)] for each in objects if id(each) in known}

    def _in_json(self, position: int, data: str | None, path: Path, most: int | None) -> Place:
        paths = _paths_to(path, data, self._nodes[position])[:most]
        if data is None:  # It starts from the record, which is its own only document.
            record = self.of_record(position)
            return record._replace(paths=tuple(r + p[1:] for r in record.paths for p in paths))
        return Place(self._page, data=data, paths=paths)

    def _originals(self, copies: Iterable[Any]) -> tuple[Element, ...]:
        """An element that was made to hold a record's rows stands for those."""
        parts = (part for each in copies for part in ([each] if each.get(_NUMBER) else each))
        numbers = dict.fromkeys(filter(None, (part.get(_NUMBER) for part in parts)))
        return tuple(self._elements[int(number)] for number in numbers)


def origin(rule: Rule, node: Element) -> Element | None:
    """The element that is, or that holds, the first thing with any text that a rule selects."""
    selected = None if rule.data or rule.path else node.xpath(rule.xpath)
    for found in selected if isinstance(selected, list) else ():
        if etree.iselement(found) or (hasattr(found, "getparent") and found.strip()):
            return _holder(found)
    return None


def _sources(rule: Rule, node: Element, is_list: bool) -> list[Any]:
    """The selected nodes that give the rule's values. If none does alone, all do together."""
    selected = node.xpath(rule.xpath)
    if not isinstance(selected, list):
        return [node]
    values = rule.apply(node)
    wanted = set(values if is_list else values[:1])
    read = seen_text if rule.as_seen else text_of
    texts = (squeeze(each) if isinstance(each, str) else read(each) for each in selected)
    filled = [(each, text) for each, text in zip(selected, texts, strict=True) if text]
    giving = [each for each, text in filled if wanted.intersection(rule.refine([text]))]
    return giving[: None if is_list else 1] or [each for each, _ in filled]


def _holder(selected: Any) -> Element | None:
    if etree.iselement(selected):
        return selected
    parent: Element | None = selected.getparent()
    return parent.getparent() if parent is not None and selected.is_tail else parent


def _exists(element: Element | None) -> bool:
    return element is not None


def _paths_to(path: Path, data: str | None, node: Element) -> tuple[JsonPath, ...]:
    """Up to the path's last key. JSON that is packed in a string has no place of its own."""
    keys = [(at, step) for at, step in enumerate(path) if isinstance(step, str)]
    if not keys:
        return ()
    last, key = keys[-1]
    known = _objects(documents(data, node))
    return tuple(
        (*known[id(holder)], name)
        for holder in follow(path[:last], data, node)
        if isinstance(holder, dict) and id(holder) in known
        for name, value in holder.items()
        if value is not None and (name == key or ("*" in key and general_key(name) == key))
    )


def _objects(value: Any) -> dict[int, JsonPath]:
    """The path of each object in some JSON, by its identity."""
    return {id(each): path for path, each in json_descendants(value) if isinstance(each, dict)}
