"""Scopes: the places in which one record each lives."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import TypeVar

from redundancy_spiders.learner.trees import Node, Tree, trees_of
from redundancy_spiders.pages.grid import grid_of, table_of
from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.reader import seen_text
from redundancy_spiders.pages.text import Element, squeeze
from redundancy_spiders.values.phrases import phrase_key

T = TypeVar("T")

_HEADING_TAGS = ("h1", "h2", "h3", "h4", "h5")
_MOST_HEADER_ROWS = 4


class Scope:
    """A page, a run of sibling nodes, or a JSON object."""

    def __init__(
        self, index: int, page: Page, element: Element, origin: Element | None = None,
        is_json: bool = False,
    ) -> None:  # fmt: skip
        self.index, self.page = index, page
        self.element = element
        """What rules start from."""
        self.origin = element if origin is None else origin
        """Its first element in the page, where `element` is a copy."""
        self.trees: list[Tree] = trees_of(index, element, is_json)

    def renumbered(self, index: int) -> Scope:
        return Scope(index, self.page, self.element, self.origin, self.tree.is_json)

    @property
    def is_page(self) -> bool:
        return self.element is self.page.root

    @property
    def tree(self) -> Tree:
        return self.trees[0]

    @cached_property
    def letters(self) -> str:
        """Those of all that it shows and of all the data that it carries."""
        return " ".join(tree.letters for tree in self.trees)

    @cached_property
    def headlines(self) -> list[str]:
        return [*self._titles, *([self.heading.text] if self.heading else [])]

    @cached_property
    def title(self) -> str:
        """The letters of its titles, with a space between two."""
        return " ".join(map(phrase_key, self._titles))

    @cached_property
    def _titles(self) -> list[str]:
        """What the scope calls itself: a page's title, or that of a record's picture or link."""
        if self.is_page:
            declared = self.element.xpath("(.//title)[1]/text()")
            declared += self.element.xpath(".//meta[@property='og:title']/@content")
        else:
            declared = self.element.xpath("(.//img/@alt | .//a/@title)[position() < 3]")
        return list(map(squeeze, declared))

    @cached_property
    def heading(self) -> Node | None:
        """The node that names the record: the highest heading that the title repeats."""
        nodes = [
            n for n in self.tree.nodes if n.tag in _HEADING_TAGS and n.size and not n.is_chrome
        ]
        echoed = [node for node in nodes if phrase_key(node.text) in self.title]
        if not echoed and self.is_page:
            texts = (n for n in self.tree.texts if n.parent and n.parent.tag != "title")
            echoes = [node for node in texts if phrase_key(node.text) in self.title]
            echoed = [max(echoes, key=lambda node: node.size)] if echoes else []
            echoed = [node for node in nodes if node.tag == "h1"][:1] or echoed
        links = [node for node in self.tree.nodes if node.tag == "a" and node.size > 2][:1]
        return min(echoed or nodes or links, key=lambda node: node.tag, default=None)


def column_headings(row: Element) -> list[str]:
    """For each column of a row's table, the text above it, if its first rows name the columns."""
    table = table_of(row)
    rows = [] if table is None else table.xpath(f"(tr | */tr)[position() <= {_MOST_HEADER_ROWS}]")
    rows = rows[: rows.index(row)] if row in rows else rows
    grid = {each: cells for each, cells in grid_of(rows).items() if len(set(cells)) > 1}
    headers = [cells for cells in grid.values() if all(cell.tag == "th" for cell in cells[1:])]
    if not headers:  # Old pages head their columns with ordinary cells.
        first = next(iter(grid.values()), [])
        is_data = any(character.isdigit() for cell in first for character in seen_text(cell))
        headers = [] if is_data or len(first) < 3 else [first]
    return [seen_text(cell).replace("\n", " ") for cell in headers[-1]] if headers else []


def spread(items: Sequence[T], most: int) -> list[T]:
    """At most so many of the items, from all along the sequence."""
    if len(items) <= most:
        return list(items)
    return [items[at * len(items) // most] for at in range(most)]
