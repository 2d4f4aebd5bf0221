"""Learning the test by which a wrapper recognises its pages.

A marker is an element or a label that the detail pages have and the others lack. Where no other
page was seen, the ones close around the values are the least likely to be on a list or a form.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from lxml import etree

from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.paths import literal, name_test, normalize_space
from redundancy_spiders.pages.text import Element, TextNode
from redundancy_spiders.wrappers.recognition import PageTest

_NAMING_ATTRIBUTES = ("itemprop", "itemtype", "property", "data-testid", "id", "class")
_MARKERS = 6
_MOST_MARKERS = 12
_LONGEST = 60
_COMMON_TAGS = frozenset({"a", "div", "li", "span", "td", "tr"})
_UNMARKED_TAGS = frozenset(
    {"dl", "table", "tr", "ul", "ol", "article", "section", "h1", "h2", "h3"}
)
_PLAIN = re.compile(r"(?!.*\d{3})[^\x00-\x1f]+")


class Landmarks(NamedTuple):
    """The elements of a detail page that hold its name, and those that hold its other values."""

    headlines: Sequence[Element]
    values: Sequence[Element]


def learn_page_test(details: Mapping[Page, Landmarks], others: Sequence[Page]) -> PageTest:
    """A test that all the detail pages pass and, as far as can be, none of the others."""
    present = {page: _markers_on(page) for page in details}
    counts = Counter(marker for markers in present.values() for marker in markers)
    near = Counter(m for page, marks in details.items() for m in _markers_near(page, marks))
    around = {m for marks in details.values() for e in marks.headlines for m in _markers_above(e)}
    elsewhere = Counter(marker for page in others for marker in _markers_on(page))

    def preference(marker: str) -> tuple[float, ...]:
        is_near = 2 * near[marker] >= counts[marker]
        is_slow = marker.partition("[")[0].rpartition(":")[2] in _COMMON_TAGS
        return elsewhere[marker], not is_near, marker not in around, -counts[marker], is_slow

    recurring = [m for m, count in counts.items() if count >= min(2, len(details))]
    ranked = sorted(sorted(recurring), key=preference)
    close = [m for m in ranked if near[m] and not elsewhere[m] and 2 * counts[m] >= len(details)]
    for minimum in (2, 1):
        telling = [m for m in ranked if not elsewhere[m] and (others or near[m] or minimum == 1)]
        if markers := _cover(close[:_MARKERS], telling, present, minimum):
            return PageTest(markers, minimum)
    # Some other page has all that a detail page has. Losing items would be the worse fault.
    markers = _cover(close[:_MARKERS], ranked, present, 1)
    return PageTest(markers, 1) if markers else PageTest()


def _cover(
    first: Sequence[str], ranked: Sequence[str], present: Mapping[Page, set[str]], minimum: int
) -> tuple[str, ...]:
    """The first markers, and enough more for every page to have `minimum`; or else none."""
    chosen = list(first)
    for markers in sorted(present.values(), key=len):
        lacking = minimum - len(markers.intersection(chosen))
        more = [m for m in ranked if m in markers and m not in chosen] if lacking > 0 else []
        if len(more) < lacking:
            return ()
        chosen += more[:lacking]
    return tuple(chosen) if len(chosen) <= _MOST_MARKERS else ()


def _markers_on(page: Page) -> set[str]:
    found = {marker for element in page.root.iter(etree.Element) for marker in _markers_of(element)}
    return found.union(filter(None, map(_label_marker, page.texts)))


def _markers_near(page: Page, landmarks: Landmarks) -> set[str]:
    """The markers of the values, of their labels, and of what holds them but not the headline."""
    headlines, values = landmarks
    general = {above for element in headlines for above in (element, *element.iterancestors())}
    holders = {above for e in values for above in (e, *e.iterancestors())} - general
    found = {marker for element in holders for marker in _markers_of(element)}
    for before, node in zip(page.texts, page.texts[1:], strict=False):
        if node.parent in values or node.parent.getparent() in values:
            found.update(filter(None, [_label_marker(before)]))
    return found


def _markers_above(element: Element) -> Iterator[str]:
    for holder in (element, *element.iterancestors()):
        yield from _markers_of(holder)


def _markers_of(element: Element) -> Iterator[str]:
    # `descendant::` with `[1]` stops at the first find, where `//` would read the whole page.
    for attribute, value in element.items():
        if attribute in _NAMING_ATTRIBUTES and len(value) <= _LONGEST and _PLAIN.fullmatch(value):
            yield f"descendant::{name_test(element)}[@{attribute}={literal(value)}][1]"
    if element.tag in _UNMARKED_TAGS and (parent := element.getparent()) is not None:
        yield f"descendant::{name_test(element)}[parent::{name_test(parent)}][1]"


def _label_marker(node: TextNode) -> str | None:
    text = normalize_space(node.raw) if len(node.text) <= _LONGEST // 2 else ""
    if node.position > 1 or not _PLAIN.fullmatch(text) or not any(map(str.isalpha, text)):
        return None
    return f"descendant::{name_test(node.parent)}[normalize-space(text())={literal(text)}][1]"
