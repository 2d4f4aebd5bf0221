"""One site's sample, ready to be searched."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import TypeAlias

from redundancy_spiders.methods.auto.linking import Link
from redundancy_spiders.pages.outline import outlines_of
from redundancy_spiders.pages.page import Page
from redundancy_spiders.wrappers.candidates.anchors import Finder, Piece, Selector

Column: TypeAlias = tuple[tuple[Piece, ...], ...]
"""What a selector gives on each page."""
Place: TypeAlias = tuple[int, int]
"""The index of a page, and of a text on it."""


class Site:
    def __init__(self, pages: Sequence[Page], most_nodes: int) -> None:
        self.outlines = outlines_of(pages)
        self.links: dict[int, Link] = {}
        self._finders = [Finder(outline) for outline in self.outlines]
        self._most_nodes = most_nodes
        self._columns: dict[Selector, Column | None] = {}

    def __len__(self) -> int:
        return len(self.outlines)

    def column(self, selector: Selector) -> Column | None:
        """None for a selector that takes too much, or that holds on too few pages to be a rule."""
        if selector not in self._columns:
            self._columns[selector] = self._select(selector)
        return self._columns[selector]

    def _select(self, selector: Selector) -> Column | None:
        counts = [len(finder.anchored(selector.anchor)) for finder in self._finders]
        if selector.first_only and max(counts) == 1:
            return None
        if sum(map(bool, counts)) < min(2, len(self) // 3):
            return None
        column = []
        for finder, count in zip(self._finders, counts, strict=True):
            pieces = finder.select(selector, self._most_nodes) if count else ()
            if pieces is None:
                return None
            column.append(pieces)
        return tuple(column) if any(column) else None

    @cached_property
    def places(self) -> dict[str, list[Place]]:
        """Where each distinct text stands."""
        places = defaultdict(list)
        for page, outline in enumerate(self.outlines):
            for index, node in enumerate(outline.texts):
                places[node.text].append((page, index))
        return places

    @cached_property
    def text_shares(self) -> dict[str, float]:
        """The share of the pages that show each text."""
        return {
            text: len({page for page, _ in places}) / len(self)
            for text, places in self.places.items()
        }

    @cached_property
    def slot_counts(self) -> list[Counter[str]]:
        return [Counter(outline.slots) for outline in self.outlines]
