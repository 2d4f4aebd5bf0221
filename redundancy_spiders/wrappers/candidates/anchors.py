"""Selectors that hang on an anchor, and running thousands of them without searching each page."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache
from itertools import chain, islice
from typing import Literal, NamedTuple, TypeAlias

from lxml import etree

from redundancy_spiders.pages.outline import Outline
from redundancy_spiders.pages.paths import literal, normalize_space
from redundancy_spiders.pages.text import Element, squeeze

FIRST_TEXT = "normalize-space(text())"
ANY_TEXT = "text()"
MOST_NODES = 60
_MOST_TEXTS = 150
"""An element with more texts is a part of the page, not a value."""

Holders: TypeAlias = dict[str, list[tuple[int, Element]]]
"""The elements that have each text, numbered in document order."""


class Anchor(NamedTuple):
    """The elements of one tag whose `subject`, an attribute or their text, passes a test."""

    tag: str
    subject: str = ""
    values: tuple[str, ...] = ()
    test: Literal["=", "starts-with", "contains"] = "="

    @property
    def labels(self) -> tuple[str, ...]:
        return self.values if self.subject in (FIRST_TEXT, ANY_TEXT) else ()

    @property
    def predicate(self) -> str:
        if not self.subject:
            return ""
        subject = "normalize-space()" if self.subject == ANY_TEXT else self.subject
        tests = " or ".join(
            f"{subject}={value}" if self.test == "=" else f"{self.test}({subject}, {value})"
            for value in map(literal, self.values)
        )
        return f"[text()[{tests}]]" if self.subject == ANY_TEXT else f"[{tests}]"

    @property
    def xpath(self) -> str:
        return "/html" if self == ROOT else f"//{self.tag}{self.predicate}"

    def accepts(self, text: str) -> bool:
        if self.test == "starts-with":
            return text.startswith(self.values)
        return text in self.values if self.test == "=" else any(v in text for v in self.values)


ROOT = Anchor("html")


class Selector(NamedTuple):
    anchor: Anchor
    route: str = "."
    first_only: bool = False
    """Only the first anchor on a page counts."""

    @property
    def xpath(self) -> str:
        start = f"({self.anchor.xpath})[1]" if self.first_only else self.anchor.xpath
        return start if self.route == "." else f"{start}/{self.route}".replace("/.//", "//", 1)


class Piece(NamedTuple):
    """A selected node."""

    text: str
    element: Element
    """The node itself, or the one that holds this text or attribute."""
    extent: range
    """Its place among the page's texts. An attribute has none."""


class Finder:
    """Runs selectors on one page. An anchor is looked up in an index, and only once."""

    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self._subjects: dict[tuple[str, str], Holders] = {}
        self._anchored: dict[Anchor, list[Element]] = {}
        self._followed: dict[tuple[Element, str], tuple[Piece, ...]] = {}

    def select(self, selector: Selector) -> tuple[Piece, ...] | None:
        """The nodes with text that a selector gives, or None if they are too many for a value."""
        starts = self.anchored(selector.anchor)[: 1 if selector.first_only else None]
        if len(starts) > MOST_NODES:
            return None
        found = [self._follow(start, selector.route) for start in starts]
        pieces = found[0] if len(found) == 1 else tuple(dict.fromkeys(chain(*found)))
        return pieces if len(pieces) <= MOST_NODES else None

    def _follow(self, start: Element, route: str) -> tuple[Piece, ...]:
        if (pieces := self._followed.get((start, route))) is None:
            nodes = [start] if route == "." else _route(route)(start)
            enough = islice(filter(None, map(self._piece, nodes)), MOST_NODES + 1)
            pieces = self._followed[start, route] = tuple(enough)
        return pieces

    def anchored(self, anchor: Anchor) -> list[Element]:
        if anchor not in self._anchored:
            holders = self._holders(anchor.tag, anchor.subject)
            is_exact = anchor.test == "="
            texts = (anchor.values or ("",)) if is_exact else filter(anchor.accepts, holders)
            found = dict(pair for text in texts for pair in holders.get(text, ()))
            self._anchored[anchor] = [found[order] for order in sorted(found)]
        return self._anchored[anchor]

    def _holders(self, tag: str, subject: str) -> Holders:
        if (holders := self._subjects.get((tag, subject))) is None:
            holders = self._subjects[tag, subject] = {}
            for order, element in enumerate(self.outline.page.root.iter(tag)):
                for text in _subject_texts(element, subject):
                    holders.setdefault(text, []).append((order, element))
        return holders

    def _piece(self, node: Element | etree._ElementUnicodeResult) -> Piece | None:
        if not isinstance(node, str):
            extent = self.outline.extent(node)
            is_value = 0 < len(extent) <= _MOST_TEXTS
            return Piece(self.outline.text_of(node), node, extent) if is_value else None
        owner = node.getparent()
        holder = owner.getparent() if owner is not None and node.is_tail else owner
        if holder is None or not (text := squeeze(node)):
            return None
        index = None if node.is_attribute else self.outline.index_of(holder, node)
        return Piece(text, holder, range(0) if index is None else range(index, index + 1))


def own_texts(element: Element) -> list[str]:
    """An element's child text nodes, as `normalize-space` gives them."""
    raws = (element.text, *(child.tail for child in element))
    return [normalize_space(raw) for raw in raws if raw]


def _subject_texts(element: Element, subject: str) -> Iterable[str]:
    if subject.startswith("@"):
        value = element.get(subject[1:])
        return () if value is None else (value,)
    if not subject:
        return ("",)
    return own_texts(element)[: 1 if subject == FIRST_TEXT else None]


@cache
def _route(route: str) -> etree.XPath:
    return etree.XPath(route, regexp=False)
