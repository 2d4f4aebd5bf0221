"""The edit distance between trees of tags, where whole subtrees are inserted and deleted.

It is found by simple tree matching (Yang, 1991), which MDR's authors took up in its second version.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from benchmarks.baselines.regions import children_of
from redundancy_spiders.pages.text import Element


@dataclass(frozen=True, eq=False)
class Shape:
    """A subtree's tags. Equal subtrees of a page share one shape."""

    tag: str
    children: tuple[Shape, ...]
    size: int
    height: int


class Trees:
    """Compares the subtrees of one page."""

    def __init__(self, root: Element) -> None:
        self.shapes: dict[Element, Shape] = {}
        self._matches: dict[tuple[Shape, Shape], int] = {}
        distinct: dict[tuple[str, tuple[Shape, ...]], Shape] = {}
        for element in reversed(list(root.iter("*"))):
            tag = str(element.tag)
            children = tuple(self.shapes[child] for child in children_of(element))
            size = 1 + sum(child.size for child in children)
            height = 1 + max((child.height for child in children), default=0)
            shape = Shape(tag, children, size, height)
            self.shapes[element] = distinct.setdefault((tag, children), shape)

    def size(self, elements: Sequence[Element]) -> int:
        return sum(self.shapes[element].size for element in elements)

    def distance(self, first: Sequence[Element], second: Sequence[Element]) -> float:
        """The share of the tags in two rows of siblings that have no partner in the other."""
        one, other = ([self.shapes[element] for element in row] for row in (first, second))
        return 1 - 2 * self._matched_in_order(one, other) / (self.size(first) + self.size(second))

    def _matched(self, one: Shape, other: Shape) -> int:
        if one is other:
            return one.size
        if one.tag != other.tag:
            return 0
        if (one, other) not in self._matches:
            self._matches[one, other] = 1 + self._matched_in_order(one.children, other.children)
        return self._matches[one, other]

    def _matched_in_order(self, first: Sequence[Shape], second: Sequence[Shape]) -> int:
        above = [0] * (len(second) + 1)
        for one in first:
            row = [0]
            for at, other in enumerate(second):
                row.append(max(row[at], above[at + 1], above[at] + self._matched(one, other)))
            above = row
        return above[-1]
