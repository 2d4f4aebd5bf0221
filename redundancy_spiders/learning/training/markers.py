"""Learning the test by which a wrapper recognises its pages.

A marker is an element or a label that the detail pages have and the others lack. A folder may
hold no other page, and its wrapper must still refuse the lists of the live site. So the markers
that stand close around the values come first: they are the least likely to be on other pages.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import islice, pairwise, product
from statistics import median_high
from typing import NamedTuple

from lxml import etree

from redundancy_spiders.learning.sampling.templates import PageLayout
from redundancy_spiders.pages.generated_names import is_generated
from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.paths import literal, name_test, normalize_space
from redundancy_spiders.pages.text import Element, TextNode
from redundancy_spiders.values.shares import is_majority
from redundancy_spiders.wrappers.recognition import PageTest

_MARKERS = 6
_MOST_MARKERS = 12
_USUAL = 0.9
_PAGES_RANKED_ON = 15
_PAGES_THINNED = 3
_ROW_HEIGHT = 2
_RECORDS_EXAMINED = 30
_LONGEST_NAME = 60
_LONGEST_LABEL = 30
_NAMING_ATTRIBUTES = frozenset({"itemprop", "itemtype", "property", "data-testid", "id", "class"})
_STRUCTURES = frozenset({"dl", "table", "ul", "ol", "article", "section", "h1", "h2", "h3", "p"})
_LASTING = re.compile(r"(?!.*\d{3})[^\x00-\x1f\ufffe\uffff]+")


class Rank(IntEnum):
    """How surely a marker belongs to detail pages alone, the surest first."""

    AT_A_VALUE = 0
    AT_OWN_TEXT = 1
    AROUND_THE_CONTENT = 2
    ANYWHERE = 3


class ValueElements(NamedTuple):
    """The elements of a detail page that hold its name, and those that hold its other values."""

    headlines: Sequence[Element]
    values: Sequence[Element]


def learn_page_test(
    details: Mapping[PageLayout, ValueElements], others: Sequence[Page]
) -> PageTest:
    """A test that all the detail pages pass and, as far as can be, none of the others.

    So does a detail page that lacks any one of the attributes, though the sample has no such page.
    """
    present = [_markers_on(layout.page) for layout in details]
    counts = Counter(marker for markers in present for marker in markers)
    costs = {marker: cost for markers in present for marker, cost in markers.items()}
    elsewhere = Counter(marker for page in others for marker in _markers_on(page))
    ranks = _ranks(details)

    def preference(marker: str) -> tuple[int, int, int, int, str]:
        rank = ranks.get(marker, Rank.ANYWHERE)
        return elsewhere[marker], rank, -counts[marker], costs[marker], marker

    ranked = sorted((m for m in counts if counts[m] >= min(2, len(details))), key=preference)
    telling = [marker for marker in ranked if not elsewhere[marker]]
    close = [marker for marker in telling if ranks.get(marker, Rank.ANYWHERE) <= Rank.AT_OWN_TEXT]
    usual = [marker for marker in close if counts[marker] >= _USUAL * len(details)][:_MARKERS]
    fullest = sorted(details, key=lambda layout: -len(details[layout].values))[:_PAGES_THINNED]
    thinned = [thin for layout in fullest for thin in _thinned(layout.page, details[layout])]
    strict = ((close, 2), (close, 1), (telling, 2), (telling, 1))
    # The last resort lets some other page through, since losing items is the worse fault.
    attempts = [*product([present + thinned, present], strict), (present, (ranked, 1))]
    for pages, (spare, minimum) in attempts:
        if markers := _cover(usual, spare, pages, minimum):
            return PageTest(tuple(sorted(markers, key=lambda m: (-counts[m], costs[m]))), minimum)
    return PageTest()


def learn_list_test(lists: Mapping[Page, Sequence[Element]], others: Sequence[Page]) -> PageTest:
    """A test for result pages, given with their records. On the `others` its XPath matches too.

    What recurs in the records comes first, since a batch that is loaded later has nothing else.
    The elements around them tell a list from a "related" box of the same cards.
    """
    present = [_markers_on(page) for page in lists]
    elsewhere = {marker for page in others for marker in _markers_on(page)}
    records = [node for nodes in lists.values() for node in nodes[:_RECORDS_EXAMINED]]
    inside = Counter(m for node in records for m in _names_in(node.iter(etree.Element)))
    recurring = sorted(
        (m for m in inside if inside[m] >= _USUAL * len(records)), key=lambda m: (-inside[m], m)
    )
    frame = [
        m
        for m in _frame_of(*next(iter(lists.items())))
        if is_majority(sum(m in each for each in present), len(present))
    ]
    shared = [m for m in present[0] if len(present) > 1 and all(m in each for each in present)]
    for candidates in (recurring, frame, shared if others else []):
        telling = [marker for marker in candidates if marker not in elsewhere]
        if telling and (
            markers := _cover(telling[: _MARKERS // 2], [*telling, *recurring], present, 1)
        ):
            return PageTest(tuple(markers), 1)
    return PageTest()


def _frame_of(page: Page, records: Sequence[Element]) -> list[str]:
    """The markers of what holds a page's records: its table's headings, or its nearest names."""
    above = [element for element in records[0].iterancestors() if element.getparent() is not None]
    headings = {cell for element in above[:_ROW_HEIGHT] for cell in element.iter("th")}
    headings -= {cell for record in records for cell in record.iter("th")}
    labels = (_label_of(node) for node in page.thinned_texts if node.parent in headings)
    names = (marker for element in above[: _ROW_HEIGHT + 1] for marker in _names_of(element))
    return list(dict.fromkeys(filter(None, labels))) or list(dict.fromkeys(names))


def _names_in(elements: Iterable[Element]) -> set[str]:
    return {marker for element in elements for marker in _names_of(element)}


def _thinned(page: Page, landmarks: ValueElements) -> Iterator[dict[str, int]]:
    """For each value, the markers that would be left without it, its label and its row."""
    for value in landmarks.values:
        staying = _with_ancestors(
            e for e in (*landmarks.headlines, *landmarks.values) if e is not value
        )
        rows = [e for e in (value, *islice(value.iterancestors(), _ROW_HEIGHT)) if e not in staying]
        if rows:
            before = [e for e in [rows[-1].getprevious()] if e is not None and e not in staying]
            yield _markers_on(page, {e for row in (rows[-1], *before) for e in row.iter()})


def _cover(
    first: Sequence[str], spare: Sequence[str], present: Sequence[Mapping[str, int]], minimum: int
) -> list[str]:
    """The first markers, and enough spare ones for every page to have `minimum`; or else none."""
    chosen = list(first)
    for markers in sorted(present, key=len):
        lacking = max(minimum - sum(marker in markers for marker in chosen), 0)
        more = list(islice((m for m in spare if m in markers and m not in chosen), lacking))
        if len(more) < lacking:
            return []
        chosen += more
    return chosen if len(chosen) <= _MOST_MARKERS else []


def _ranks(details: Mapping[PageLayout, ValueElements]) -> dict[str, Rank]:
    seen: dict[str, list[Rank]] = defaultdict(list)
    layouts = list(details)
    for layout in layouts[:: 1 + len(layouts) // _PAGES_RANKED_ON] + layouts[-3:]:
        for marker, rank in _ranks_on(layout, details[layout]).items():
            seen[marker].append(rank)
    return {marker: median_high(ranks) for marker, ranks in seen.items()}


def _ranks_on(layout: PageLayout, landmarks: ValueElements) -> dict[str, Rank]:
    own = set(layout.own)
    content = _with_ancestors(node.parent for node in own)
    at_values = _with_ancestors(landmarks.values)
    at_headline = _with_ancestors(landmarks.headlines)
    frame = _with_ancestors(n.parent for n in layout.page.thinned_texts if n not in own) - content
    in_frame = {marker for element in frame - at_values for marker in _names_of(element)}

    ranks: dict[str, Rank] = {}

    def note(marker: str | None, rank: Rank) -> None:
        if marker:
            ranks[marker] = min(rank, ranks.get(marker, rank))

    for element in content | at_values:
        note(_structure_of(element), Rank.AROUND_THE_CONTENT)
        rank = Rank.AT_A_VALUE if element in at_values else Rank.AT_OWN_TEXT
        for marker in _names_of(element):
            is_general = element in at_headline or marker in in_frame
            note(marker, Rank.AROUND_THE_CONTENT if is_general else rank)
    for label, node in pairwise(layout.page.thinned_texts):
        holders = {node.parent, *islice(node.parent.iterancestors(), 2)}
        is_value = not holders.isdisjoint(landmarks.values)
        if (is_value or node in own) and _is_beside(label, holders):
            note(_label_of(label), Rank.AT_A_VALUE if is_value else Rank.AT_OWN_TEXT)
    return ranks


def _is_beside(label: TextNode, holders: set[Element]) -> bool:
    """Whether a text can be a value's label, and is not just the end of the menu before it."""
    is_link = label.parent.tag == "a" and not label.text.endswith(":")
    return not is_link and not holders.isdisjoint(
        [label.parent, *islice(label.parent.iterancestors(), 2)]
    )


def _with_ancestors(elements: Iterable[Element]) -> set[Element]:
    found: set[Element] = set()
    for start in elements:
        element: Element | None = start
        while element is not None and element not in found:
            found.add(element)
            element = element.getparent()
    return found


def _markers_on(page: Page, without: Container[Element] = ()) -> dict[str, int]:
    """A page's markers, each with its cost: how many elements of its tag are tested to find it."""
    labels = {node.parent: _label_of(node) for node in page.thinned_texts if node.position == 1}
    found: dict[str, int] = {}
    passed: Counter[object] = Counter()
    for element in page.thinned_elements():
        if element in without:
            continue
        passed[element.tag] += 1
        for marker in (*_names_of(element), _structure_of(element), labels.get(element)):
            if marker and marker not in found:
                found[marker] = passed[element.tag]
    return found


def _names_of(element: Element) -> Iterator[str]:
    for attribute, value in element.items():
        if attribute in _NAMING_ATTRIBUTES and len(value) <= _LONGEST_NAME and _lasts(value):
            yield _marker(element, f"@{attribute}={literal(value)}")


@lru_cache(maxsize=1 << 12)
def _lasts(names: str) -> bool:
    return bool(_LASTING.fullmatch(names)) and not any(map(is_generated, names.split()))


def _structure_of(element: Element) -> str | None:
    """All that there is to go by on a page without classes or labels."""
    parent = element.getparent() if element.tag in _STRUCTURES else None
    return None if parent is None else _marker(element, f"parent::{name_test(parent)}")


def _label_of(node: TextNode) -> str | None:
    if node.position > 1 or len(node.text) > _LONGEST_LABEL or not any(map(str.isalpha, node.text)):
        return None
    text = normalize_space(node.raw)
    is_lasting = _LASTING.fullmatch(text)
    return _marker(node.parent, f"normalize-space(text())={literal(text)}") if is_lasting else None


def _marker(element: Element, condition: str) -> str:
    # `descendant::` with `[1]` stops at the first find, where `//` would test the whole page.
    return f"descendant::{name_test(element)}[{condition}][1]"
