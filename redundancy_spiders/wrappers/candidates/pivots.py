"""XPaths that reach a text node from a pivot: a template text near it, usually its label."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from functools import cache
from typing import NamedTuple, TypeAlias

from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.paths import literal, name_test, normalize_space, tag_path
from redundancy_spiders.pages.text import Element, TextNode
from redundancy_spiders.wrappers.candidates.positional import steps_down

_Child: TypeAlias = Element | TextNode


class PivotPath(NamedTuple):
    pivot: TextNode
    anchor: str
    """The XPath of the pivot's text node, such as `//th/text()[normalize-space()='Size']`."""
    route: str
    """The steps from there, such as `../following-sibling::td[1]/text()[1]`."""
    distance: int
    pivot_first: bool
    """The pivot comes before the value, as a label does."""

    @property
    def xpath(self) -> str:
        return f"{self.anchor}/{self.route}"


def pivot_paths(
    page: Page, template: Sequence[TextNode], max_distance: int, lengths: range
) -> dict[TextNode, list[PivotPath]]:
    """For each text node of a page, the paths to it from the template texts, the shortest first.

    A step to a parent, a child or the next sibling costs 1, but is free between a parent and its
    only child. A path may end at another pivot, since a very common value looks like one, but
    never crosses it. A pivot has one of these `lengths`.
    """
    pivots = [node for node in template if _can_be_pivot(node, lengths)]
    outline = _Outline(page, pivots)
    namesakes = Counter((node.parent.tag, node.text) for node in page.texts)
    paths: dict[TextNode, list[PivotPath]] = {}
    for pivot in pivots:
        is_unique = namesakes[pivot.parent.tag, pivot.text] == 1
        parent = f"//{name_test(pivot.parent)}" if is_unique else tag_path(pivot.parent)
        anchor = f"{parent}/{_text_step(pivot)}"
        for node, route, distance, pivot_first in outline.walk(pivot, max_distance):
            path = PivotPath(pivot, anchor, route, distance, pivot_first)
            paths.setdefault(node, []).append(path)
    for found in paths.values():
        found.sort(key=lambda path: (path.distance, not path.pivot_first, path.xpath))
    return paths


def pivot_holders(page: Page, pivots: Container[str]) -> dict[str, list[Element]]:
    """The parents of what each anchor on one of these texts selects: one walk serves them all."""
    holders: dict[str, list[Element]] = {}
    for node in page.texts:
        if node.text in pivots:
            step = _text_step(node)
            for parent in (tag_path(node.parent), f"//{name_test(node.parent)}"):
                found = holders.setdefault(f"{parent}/{step}", [])
                if node.parent not in found:
                    found.append(node.parent)
    return holders


def _can_be_pivot(node: TextNode, lengths: range) -> bool:
    if len(node.text) not in lengths or not any(map(str.isalpha, node.text)):
        return False
    # XPath cannot spell control characters.
    return min(normalize_space(node.raw)) >= " "


def _text_step(pivot: TextNode) -> str:
    return f"text()[normalize-space()={literal(normalize_space(pivot.raw))}]"


class _Outline:
    """A page's tree with only the nodes that hold visible text."""

    def __init__(self, page: Page, pivots: Sequence[TextNode]) -> None:
        self._pivots = set(pivots)
        self._child_nodes = cache(_child_nodes)
        self._children: dict[Element, list[_Child]] = {}
        self._places: dict[_Child, tuple[Element, int]] = {}
        for text in page.texts:
            node: _Child = text
            parent: Element | None = text.parent
            while parent is not None and node not in self._places:
                siblings = self._children.setdefault(parent, [])
                self._places[node] = parent, len(siblings)
                siblings.append(node)
                node, parent = parent, parent.getparent()

    def walk(self, pivot: TextNode, limit: int) -> Iterator[tuple[TextNode, str, int, bool]]:
        """Each text within the limit, the route to it, its distance, and whether it is later."""
        node: _Child = pivot
        climb, climbed = "", 0
        while node in self._places and climbed < limit:
            parent, index = self._places[node]
            siblings = self._children[parent]
            later, earlier = siblings[index + 1 : index + 1 + limit], siblings[:index][::-1]
            for axis, row in (("following", later), ("preceding", earlier)):
                for distance, sibling in enumerate(row[: limit - climbed], climbed + 1):
                    target = _sibling_step(node, sibling, self._child_nodes(parent))
                    step = f"{climb}{axis}-sibling::{target}"
                    for text, total in self._descend(sibling, distance, limit):
                        down = "" if isinstance(sibling, TextNode) else steps_down(sibling, text)
                        yield text, f"{step}/{down}".rstrip("/"), total, row is later
                    if self._is_pivot(sibling):
                        break
            node, climb, climbed = parent, f"{climb}../", climbed + (len(siblings) > 1)

    def _descend(self, node: _Child, distance: int, limit: int) -> Iterator[tuple[TextNode, int]]:
        node = self._innermost(node)
        if isinstance(node, TextNode):
            yield node, distance
        elif distance < limit:
            for child in self._children[node]:
                yield from self._descend(child, distance + 1, limit)
                if self._is_pivot(child):
                    break

    def _is_pivot(self, node: _Child) -> bool:
        return self._innermost(node) in self._pivots

    def _innermost(self, node: _Child) -> _Child:
        while not isinstance(node, TextNode) and len(self._children[node]) == 1:
            node = self._children[node][0]
        return node


def _sibling_step(start: _Child, end: _Child, siblings: Sequence[Element | int]) -> str:
    """The node test and position that pick `end` on a sibling axis from `start`."""
    first, last = (
        siblings.index(node.position if isinstance(node, TextNode) else node)
        for node in (start, end)
    )
    passed = siblings[first + 1 : last + 1] if first < last else siblings[last:first]
    if isinstance(end, TextNode):
        return f"text()[{sum(isinstance(node, int) for node in passed)}]"
    namesakes = sum(not isinstance(node, int) and node.tag == end.tag for node in passed)
    return f"{name_test(end)}[{namesakes}]"


def _child_nodes(parent: Element) -> list[Element | int]:
    """An element's children as XPath sees them. A text node stands as its position."""
    nodes: list[Element | int] = [1] if parent.text else []
    position = len(nodes)
    for child in parent:
        nodes.append(child)
        if child.tail:
            position += 1
            nodes.append(position)
    return nodes
