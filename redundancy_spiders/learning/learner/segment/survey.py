"""Some pages that may list records, and what can be said of them however they are cut."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from heapq import nlargest
from typing import TypeAlias

from redundancy_spiders.learning.learner.parameters import PARAMETERS
from redundancy_spiders.learning.learner.trees.nodes import TEXT, Node
from redundancy_spiders.learning.learner.trees.scopes import Scope
from redundancy_spiders.tables.domains.model import Domain, Record

Shape: TypeAlias = frozenset[str]
"""What a record is made of, as XPath tests that hold for it."""

_NODES_IN_A_SHAPE = 250


class Survey:
    """Some pages, with what is known of the records that they may list."""

    def __init__(
        self,
        scopes: Sequence[Scope],
        domain: Domain,
        children: Mapping[int, Sequence[Record]] | None = None,
    ) -> None:
        self.scopes, self.domain = scopes, domain
        self.children = children
        """For a group, its known children in each scope."""
        self._shapes: dict[Node, Shape] = {}
        self.starts_by_tag: dict[str, dict[Node, None]] = defaultdict(dict)
        """The nodes at which the records of any segmentation start."""
        self.shown: dict[str, frozenset[str]] = {}
        """The attributes of which each text seems to hold a value, as far as was asked."""

    def examples_in(self, scope: int) -> Sequence[Record]:
        return self.domain.examples if self.children is None else self.children.get(scope, ())

    def shape(self, node: Node) -> Shape:
        if node not in self._shapes:
            self._shapes[node] = frozenset(_tests(node))
        return self._shapes[node]

    @cached_property
    def shared_texts(self) -> frozenset[str]:
        """The texts that every page has, and which are therefore no record's own."""
        texts = [{node.text for node in scope.tree.texts} for scope in self.scopes]
        return frozenset(set.intersection(*texts) if len(texts) > 1 else ())

    @cached_property
    def own_counts(self) -> list[list[int]]:
        """For each page, how many of its own texts come before each text."""
        counts = []
        for scope in self.scopes:
            running = [0]
            for node in scope.tree.texts:
                running.append(
                    running[-1] + (not node.is_chrome and node.text not in self.shared_texts)
                )
            counts.append(running)
        return counts

    @cached_property
    def longest_texts(self) -> list[list[Node]]:
        own = (
            (n for n in scope.tree.texts if n.text not in self.shared_texts)
            for scope in self.scopes
        )
        return [
            nlargest(PARAMETERS.most_records, texts, key=lambda node: node.size) for texts in own
        ]

    def note_starts(self, nodes: Iterable[Node]) -> None:
        for node in nodes:
            self.starts_by_tag[node.tag][node] = None


def _tests(node: Node) -> Iterator[str]:
    if node.tree.is_json:
        yield from (inner.tag for inner in node.first_descendants(_NODES_IN_A_SHAPE))
        return
    yield from (anchor.test for anchor in node.anchors if anchor.test)
    for child in node.children:
        if child.tag != TEXT and (child.nth == 1 or child.tag == "td"):
            yield child.tag if child.nth == 1 else f"td[{child.nth}]"
    for inner in node.first_descendants(_NODES_IN_A_SHAPE):
        yield from (f".//{anchor.step}" for anchor in inner.anchors)
