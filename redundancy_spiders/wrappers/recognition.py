"""Telling the pages that a wrapper is for from the rest of a site."""

from __future__ import annotations

import re
from urllib.parse import urlsplit

from redundancy_spiders.pages.page import Page
from redundancy_spiders.wrappers.part import Part
from redundancy_spiders.wrappers.rules import compiled

_SECTION = re.compile(r"[^\W\d]+(?:-[^\W\d]+)?")
_LANGUAGE = re.compile(r"[a-z]{2}(?:[-_][A-Za-z]{2})?")
_ENDING = re.compile(r"\.(?:[sx]?html?|php|aspx?|jsp|cfm|cgi)$")


class PageTest(Part, frozen=True):
    """A page passes when at least `minimum` of the marker XPaths find something in it."""

    markers: tuple[str, ...] = ()
    minimum: int = 0

    def passes(self, page: Page) -> bool:
        needed = self.minimum
        for marker in self.markers:
            if needed <= 0:
                break
            needed -= bool(compiled(marker)(page.root))
        return needed <= 0


def canonical_url(page: Page) -> str | None:
    """The URL that a page gives as its own."""
    for link in page.root.iter("link"):
        if "canonical" in link.get("rel", "").lower().split() and (href := link.get("href")):
            return page.absolute(href)
    return None


def url_shape(url: str) -> str:
    """A URL without what names one page: `/film/alien.html?tab=2` gives `/film/*.html?tab`."""
    parts = urlsplit(url)
    *folders, last = parts.path.rstrip("/").split("/")
    keys = sorted({pair.partition("=")[0] for pair in parts.query.split("&") if pair})
    if parts.scheme != "file":
        sections = 3 if folders[1:] and _LANGUAGE.fullmatch(folders[1]) else 2
        folders[1:] = [
            folder if depth < sections and _SECTION.fullmatch(folder) else "*"
            for depth, folder in enumerate(folders[1:], start=1)
        ]
    ending = found[0] if (found := _ENDING.search(last)) else ""
    deepest = 1 if "htm" in ending else 2
    is_script = keys and len(folders) <= deepest and _SECTION.fullmatch(last.removesuffix(ending))
    if last and not is_script:
        last = f"*{ending}"
    return ("/".join([*folders, last]) or "/") + ("?" + "&".join(keys) if keys else "")
