"""Scopes: the places in which one record each lives."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import islice

from redundancy_spiders.learning.learner.trees.headings import column_headings
from redundancy_spiders.learning.learner.trees.nodes import Node, Tree, trees_of
from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.text import Element, squeeze
from redundancy_spiders.values.phrases import phrase_key

_HEADING_TAGS = ("h1", "h2", "h3", "h4", "h5")
_HEADINGS_TRIED = 5
_LONG_NAME = 12
_TITLE_CLASS = re.compile(r"(?:^| |__)title(?: |$)")


class Scope:
    """A page, a run of sibling nodes, or a JSON object."""

    def __init__(
        self, index: int, page: Page, element: Element, origin: Element | None = None,
        is_json: bool = False, is_thinned: bool = False,
    ) -> None:  # fmt: skip
        self.index, self.page = index, page
        self.element = element
        """What rules start from."""
        self.origin = element if origin is None else origin
        """Its first element in the page, where `element` is a copy."""
        self.trees: list[Tree] = trees_of(index, element, is_json, is_thinned)
        self.column_headings = cache(column_headings)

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
        """The node that names the record."""
        return next(self.possible_headings(), None)

    def possible_headings(self) -> Iterator[Node]:
        """The highest heading that the title repeats, then ever weaker signs of a name."""
        nodes = (
            n for n in self.tree.nodes if n.tag in _HEADING_TAGS and n.size and not n.is_chrome
        )
        headings = sorted(nodes, key=lambda node: node.tag)
        yield from (node for node in headings if phrase_key(node.text) in self.title)
        yield from (node for node in headings if node.tag == "h1" or not self.is_page)
        texts = (n for n in self.tree.texts if n.parent and n.parent.tag != "title")
        echoes = (node for node in texts if node.size > 1 and phrase_key(node.text) in self.title)
        yield from sorted(echoes, key=lambda node: -node.size)
        yield from headings
        yield from (node for node in self.tree.nodes if _is_called_title(node))
        links = [node for node in self.tree.nodes if node.tag == "a" and node.size > 2][:3]
        yield from sorted(links, key=lambda node: -min(node.size, _LONG_NAME))


def _is_called_title(node: Node) -> bool:
    if node.element is None or not node.size:
        return False
    return bool(_TITLE_CLASS.search(node.element.get("class", "")))


def with_own_headings(scopes: list[Scope]) -> list[Scope]:
    """A heading that most scopes share is the site's logo, or a category."""
    options = [list(islice(scope.possible_headings(), _HEADINGS_TRIED)) for scope in scopes]
    counts = Counter(text for nodes in options for text in {node.text for node in nodes})
    most = max(2, len(scopes) // 2)
    for scope, nodes in zip(scopes, options, strict=True):
        scope.heading = next((n for n in nodes if counts[n.text] <= most), next(iter(nodes), None))
    return scopes
