"""Grouping a site's pages by the template that made them.

Menus and footers are on every page and so tell nothing. What tells templates apart is where a
page's own text stands, and after which labels.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from weakref import WeakKeyDictionary

from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.text import Element, TextNode
from redundancy_spiders.values.shares import is_majority

_SLOT_DEPTH = 3
_LONGEST_LABEL = 40
_LONGEST_LABELLED = 80  # A label and its value in one text.
_LABEL_PAGES_A_VALUE = 2  # A label is on so many times the pages that its value is on.
_PAGES_TO_SHOW_A_BOX = 5
_NEARLY_ALL = 0.9
_SMALLER_PART = 0.5
_DIGITS = re.compile(r"\d+")


@dataclass(frozen=True)
class Thresholds:
    first_overlap: float = 0.6
    """A template starts from the pages whose features have this Jaccard index with its first."""
    core: float = 0.6
    """The share of a template's pages that have each of its core features."""
    coverage: float = 0.75
    """A page with this much of the core fits."""
    sparse_coverage: float = 0.4
    """So does a sparser one, if its coverage and familiarity add up to `sparse_sum`."""
    sparse_sum: float = 1.2
    bare_familiarity: float = 0.9
    """A page too bare to fit may still be the template's."""
    repeats: int = 3
    """A place with so many texts on one page is part of a list."""
    smoothing: int = 5
    """Added to a page's features, so that a nearly empty page is not the most typical."""


THRESHOLDS = Thresholds()

_placed: WeakKeyDictionary[Page, list[tuple[str, str]]] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class PageLayout:
    """Where one page's own text stands."""

    page: Page
    own: list[TextNode]
    """The texts that most of the site's pages lack."""
    slots: Counter[str]
    """How many of them stand in each place."""
    labels: Counter[str]
    """The texts that lead up to them, and that other pages have too."""
    has_site_wide_box: bool = False

    @cached_property
    def features(self) -> frozenset[str]:
        return frozenset([*self.labels, *self.slots])

    @property
    def stated_once(self) -> list[str]:
        """Its short texts that may be labels. The records of a list would repeat theirs."""
        own = Counter(node.text for node in self.own if len(node.text) <= _LONGEST_LABELLED)
        return [text for text, count in (own | self.labels).items() if count == 1]

    @property
    def is_bare_index(self) -> bool:
        """Whether what it lists is links, with one text each."""
        most = max(self.slots.values(), default=0)
        crowded_slots = sum(is_majority(count, most) for count in self.slots.values())
        return crowded_slots == 1 and is_majority(self.link_share, 1)

    @cached_property
    def link_share(self) -> float:
        """The share of its own texts that are links: near 1 on an index."""
        linked = sum(_is_in_link(node.parent) for node in self.own)
        return linked / len(self.own) if self.own else 1

    @property
    def repeated_share(self) -> float:
        repeated = sum(count for count in self.slots.values() if count >= THRESHOLDS.repeats)
        return repeated / (self.slots.total() or 1)


@dataclass(frozen=True, eq=False)
class Template:
    layouts: Sequence[PageLayout]

    @property
    def pages(self) -> list[Page]:
        return [layout.page for layout in self.layouts]

    @cached_property
    def usage(self) -> dict[str, float]:
        """The share of its pages that have each feature."""
        counts = Counter(feature for layout in self.layouts for feature in layout.features)
        return {feature: count / len(self.layouts) for feature, count in counts.items()}

    @cached_property
    def core(self) -> frozenset[str]:
        return frozenset(
            feature for feature, share in self.usage.items() if share >= THRESHOLDS.core
        )

    @cached_property
    def link_share(self) -> float:
        return fmean(layout.link_share for layout in self.layouts)

    @cached_property
    def facts(self) -> float:
        """How many of its places and labels a page uses just once."""
        return fmean(
            sum(each.slots[feature] + each.labels[feature] == 1 for feature in self.core)
            for each in self.layouts
        )

    @cached_property
    def repeated_share(self) -> float:
        """The share of a page's own texts that stand in places which recur on it."""
        return fmean(layout.repeated_share for layout in self.layouts)

    def coverage(self, layout: PageLayout) -> float:
        """How much of this template a page has. A sparse page has little."""
        return len(self.core & layout.features) / len(self.core) if self.core else 0

    def familiarity(self, layout: PageLayout) -> float:
        """How much of a page this template explains. It explains all of a sparse page."""
        known = sum(count for slot, count in layout.slots.items() if slot in self.usage)
        return known / layout.slots.total() if layout.slots else 0

    def fits(self, layout: PageLayout) -> bool:
        coverage = self.coverage(layout)
        if coverage >= THRESHOLDS.coverage:
            return True
        if coverage < THRESHOLDS.sparse_coverage:
            return False
        return coverage + self.familiarity(layout) >= THRESHOLDS.sparse_sum

    def may_have_made(self, layout: PageLayout) -> bool:
        """Whether a page that is too bare to fit still has nothing that this template lacks."""
        return self.familiarity(layout) >= THRESHOLDS.bare_familiarity


def find_templates(pages: Iterable[Page]) -> list[Template]:
    """The pages in groups. Each grows from the most typical page that is left."""
    left = _layouts(sorted(pages, key=lambda page: page.url))
    templates = []
    while left:
        first = _most_typical(left)
        template = Template([first])
        joining = [each for each in left if _overlap(each, first) >= THRESHOLDS.first_overlap]
        while joining:
            taken = {*template.layouts, *joining}
            template = Template([each for each in left if each in taken])
            joining = [each for each in left if each not in taken and template.fits(each)]
        templates.append(template)
        left = [each for each in left if each not in template.layouts]
    return templates


def _layouts(pages: Sequence[Page]) -> list[PageLayout]:
    counts = Counter(placed for page in pages for placed in set(_placed_texts(page)))
    most = max(1, len(pages) // 2)
    layouts = [_layout(page, counts, most) for page in pages]
    if not (boxes := _site_wide_boxes(layouts)):
        return layouts
    return [_layout(page, counts, most, boxes.get(page, ())) for page in pages]


def _site_wide_boxes(layouts: Sequence[PageLayout]) -> dict[Page, set[Element]]:
    """The elements of boxes, such as "best sellers", whose links change from page to page.

    They are on pages of every kind, as the menu is, and are the smaller part of most.
    """
    if len(layouts) < _PAGES_TO_SHOW_A_BOX or len({_heading_slot(e.page) for e in layouts}) == 1:
        return {}
    rows = Counter(slot for each in layouts for slot, count in each.slots.items() if count > 1)
    boxes: dict[Page, set[Element]] = defaultdict(set)
    for slot in (slot for slot in rows if rows[slot] >= _NEARLY_ALL * len(layouts)):
        found = {each: _box_of_links(each.page, slot) for each in layouts}
        shares = (
            fmean([node.parent in box for node in each.own] or [0]) for each, box in found.items()
        )
        if is_majority(sum(0 < share < _SMALLER_PART for share in shares), len(layouts)):
            for each, box in found.items():
                boxes[each.page] |= box
    return boxes


def _box_of_links(page: Page, slot: str) -> set[Element]:
    """All that is in the smallest element around a slot's texts, if they are links."""
    placed = zip(page.thinned_texts, _placed_texts(page), strict=True)
    holders = [node.parent for node, (own, _) in placed if own == slot]
    if not holders or not all(map(_is_in_link, holders)):
        return set()
    around_last = set(holders[-1].iterancestors())
    box = next(each for each in holders[0].iterancestors() if each in around_last)
    return set(box.iter()) if box.find(".//h1") is None else set()


def _heading_slot(page: Page) -> tuple[str, ...]:
    heading = page.root.find(".//h1")
    path = () if heading is None else (heading, *heading.iterancestors())
    return tuple(map(signature, path[:_SLOT_DEPTH]))


def _layout(
    page: Page, counts: Counter[tuple[str, str]], most: int, boxed: Container[Element] = ()
) -> PageLayout:
    own: list[TextNode] = []
    slots: Counter[str] = Counter()
    labels: Counter[str] = Counter()
    previous_text, previous_count = "", 0
    for node, (slot, text) in zip(page.thinned_texts, _placed_texts(page), strict=True):
        if node.parent in boxed:
            continue
        count = counts[slot, text]
        if count <= most:
            own.append(node)
            slots[slot] += 1
        if previous_count >= _LABEL_PAGES_A_VALUE * count and len(previous_text) <= _LONGEST_LABEL:
            labels[previous_text] += 1
        previous_text, previous_count = text, count
    return PageLayout(page, own, slots, labels, bool(boxed))


def _placed_texts(page: Page) -> list[tuple[str, str]]:
    """Each text of a page, after the name of its place. Each round of sampling asks again."""
    if page not in _placed:
        paths: dict[Element | None, tuple[str, ...]] = {None: ()}
        for node in page.thinned_texts:
            chain = []
            element: Element | None = node.parent
            while element is not None and element not in paths:
                chain.append(element)
                element = element.getparent()
            path = paths[element]
            for below in reversed(chain):
                path = paths[below] = (*path[1 - _SLOT_DEPTH :], signature(below))
        _placed[page] = [("/".join(paths[node.parent]), node.text) for node in page.thinned_texts]
    return _placed[page]


def signature(element: Element) -> str:
    """The tag and first class. Later classes and numbers tend to differ from page to page."""
    names = (element.get("class") or "").split(maxsplit=1)
    if not names or element.tag in ("html", "body"):
        return str(element.tag)
    return f"{element.tag!s}.{_DIGITS.sub('', names[0])}"


def _most_typical(layouts: Sequence[PageLayout]) -> PageLayout:
    counts = Counter(feature for layout in layouts for feature in layout.features)

    def typicality(layout: PageLayout) -> float:
        total = sum(counts[feature] for feature in layout.features)
        return total / (len(layout.features) + THRESHOLDS.smoothing)

    return max(layouts, key=typicality)


def _overlap(one: PageLayout, other: PageLayout) -> float:
    either = len(one.features | other.features)
    return len(one.features & other.features) / either if either else 1


def _is_in_link(element: Element) -> bool:
    return element.tag == "a" or next(element.iterancestors("a"), None) is not None
