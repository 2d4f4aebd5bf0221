"""Telling the pages that a wrapper is for from the rest of a site."""

from __future__ import annotations

from redundancy_spiders.pages.page import Page
from redundancy_spiders.wrappers.part import Part
from redundancy_spiders.wrappers.rules import compiled


class PageTest(Part, frozen=True):
    """A page passes when at least `minimum` of the marker XPaths find something in it."""

    markers: tuple[str, ...] = ()
    minimum: int = 0

    def passes(self, page: Page) -> bool:
        return sum(bool(compiled(marker)(page.root)) for marker in self.markers) >= self.minimum

    def xpaths(self) -> tuple[str, ...]:
        return self.markers
