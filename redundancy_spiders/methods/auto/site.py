"""One site's sample, ready to be searched."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import TypeAlias

from redundancy_spiders.methods.auto.linking import Link
from redundancy_spiders.wrappers.candidates.anchors import Finder, Piece, Selector

Column: TypeAlias = tuple[tuple[Piece, ...], ...]
"""What a selector gives on each page."""
Place: TypeAlias = tuple[int, int]
"""The index of a page, and of a text on it."""


class Site:
    def __init__(self, finders: Sequence[Finder], links: Mapping[int, Link]) -> None:
        self.finders = finders
        self.outlines = [finder.outline for finder in finders]
        self.links = links

    def __len__(self) -> int:
        return len(self.outlines)

    def narrowed(self, pages: Iterable[int]) -> Site:
        """The same site with fewer pages. What was found on them is shared."""
        kept = sorted(set(pages))
        links = {new: self.links[old] for new, old in enumerate(kept) if old in self.links}
        return Site([self.finders[page] for page in kept], links)

    def spread(self, count: int) -> range:
        """About so many pages, evenly spaced."""
        return range(0, len(self), max(1, round(len(self) / count)))

    def column(self, selector: Selector) -> Column | None:
        """None for a selector that takes nothing, or too much."""
        if selector.first_only and all(len(f.anchored(selector.anchor)) < 2 for f in self.finders):
            return None
        column = []
        for finder in self.finders:
            if (pieces := finder.select(selector)) is None:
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
