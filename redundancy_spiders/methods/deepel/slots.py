"""The places that the records of a site share, each as an XPath from a record."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import islice
from typing import NamedTuple

from lxml import etree

from redundancy_spiders.methods.deepel.knowledge import (
    Knowledge,
    link_words,
    markup_words,
    words_of,
)
from redundancy_spiders.methods.deepel.listing import Listing
from redundancy_spiders.methods.deepel.locating import own_names
from redundancy_spiders.methods.deepel.marks import HEADING_TAGS
from redundancy_spiders.pages.paths import (
    indexed_step,
    lineage,
    literal,
    name_test,
    normalize_space,
)
from redundancy_spiders.pages.text import Element, TextNode, squeeze, text_of
from redundancy_spiders.wrappers.rules import select_texts

_EXAMPLES = 30  # Records that propose XPaths. All records then judge them.
_REACH = 3  # Steps from a named element down to a text.


@dataclass(frozen=True, eq=False)
class Slot:
    xpath: str
    cost: float
    """How likely it is to fail on another page: least for a name, most for a long path."""
    texts: list[list[str]]
    """What it selects in each record."""
    element: Element
    """One element that it selects, or whose text it selects."""
    label: str | None
    """The constant text before it, or the heading of its column."""

    @cached_property
    def wrapping(self) -> list[Element]:
        """The element, and those around and inside it that hold no other text."""
        text = text_of(self.element)
        near = [*islice(self.element.iterancestors(), _REACH), *self.element.iter(etree.Element)]
        return [element for element in near if text_of(element) == text]

    @cached_property
    def words(self) -> frozenset[str]:
        """What the markup calls it."""
        return frozenset().union(*map(markup_words, self.wrapping), *map(link_words, self.wrapping))


class _Way(NamedTuple):
    xpath: str
    cost: float


def slots_of(listing: Listing) -> list[Slot]:
    """The cheapest XPath for each distinct column of texts, cheapest first."""
    elements: dict[_Way, Element] = {}
    labels: dict[_Way, Counter[str | None]] = defaultdict(Counter)
    step = max(1, len(listing.records) // _EXAMPLES)
    for record, nodes in zip(listing.records[::step], listing.nodes[::step], strict=True):
        for way, element, label in _proposals(record, nodes, listing):
            elements.setdefault(way, element)
            labels[way][label] += 2 if label else 1  # In a list, only the first has the label.
    distinct: dict[object, Slot] = {}
    for way in sorted(elements, key=lambda way: (way.cost, way.xpath)):
        texts = [select_texts(way.xpath, record) for record in listing.records]
        if any(texts):
            slot = Slot(*way, texts, elements[way], labels[way].most_common(1)[0][0])
            distinct.setdefault(tuple(map(tuple, texts)), slot)
    return list(distinct.values())


def _proposals(
    record: Element, nodes: Sequence[TextNode], listing: Listing
) -> Iterator[tuple[_Way, Element, str | None]]:
    """The ways to each element that holds text, and to each text that has tags beside it."""
    yield _Way(".", 0.1), record, None
    ways = {record: [_Way(".", 0.05)]}
    ranks: Counter[Element] = Counter()
    for index, node in enumerate(nodes):
        label = listing.label_before(nodes, index)
        for element in lineage(node.parent, record):
            if element not in ways:
                ways[element] = list(_ways_to(element, record, listing))
                yield from ((way, element, label) for way in ways[element])
        ranks[node.parent] += 1
        if len(node.parent) and text_of(node.parent) != node.text:
            own_text = f"text()[normalize-space()][{ranks[node.parent]}]"
            for xpath, cost in ways[node.parent]:
                yield _Way(f"{xpath}/{own_text}", cost + 0.04), node.parent, label


def _ways_to(element: Element, record: Element, listing: Listing) -> Iterator[_Way]:
    """By position from the record, and from the nearest element with a name or a label."""
    path = lineage(element, record)
    starts = [(_Way(".", 0.05), path)]
    for depth in range(len(path), max(0, len(path) - _REACH), -1):
        if anchors := list(_anchors(path[depth - 1], listing)):
            starts += [(anchor, path[depth:]) for anchor in anchors]
            break
    for (xpath, cost), below in starts:
        cost += 0.005 * len(below)
        yield _Way("/".join([xpath, *map(indexed_step, below)]), cost)
        if below:  # For lists, which may be longer on other pages.
            steps = [*map(indexed_step, below[:-1]), name_test(below[-1])]
            yield _Way("/".join([xpath, *steps]), cost - 0.001)
        if 1 < len(below) <= _REACH:  # For rows that move.
            yield _Way("/".join([xpath, *map(name_test, below)]), cost - 0.002)


def _anchors(element: Element, listing: Listing) -> Iterator[_Way]:
    tag = name_test(element)
    # A class that says what the text is outlives one that says how it looks.
    named = [
        _Way(f".//{tag}[{test}]", 0.0 if _names_attribute(name, listing.knowledge) else 0.02)
        for name, test in own_names(element)
    ]
    yield from sorted(named, key=lambda way: way.cost)[:3]
    if len(element.get("class", "").split()) > 1:
        yield _Way(f".//{tag}[@class={literal(element.get('class', ''))}]", 0.03)
    if tag in HEADING_TAGS or tag == "ins":
        yield _Way(f".//{tag}", 0.01)
    before = next(element.itersiblings(etree.Element, preceding=True), None)
    if before is not None and not squeeze(before.tail or "") and listing.is_label(before):
        label = literal(normalize_space("".join(before.itertext())))
        anchor = f".//{name_test(before)}[normalize-space()={label}]"
        yield _Way(f"{anchor}/following-sibling::*[1]", 0.01)


@lru_cache(maxsize=1 << 12)
def _names_attribute(name: str, knowledge: Knowledge) -> bool:
    return any(concept.is_named_by(words_of(name)) for concept in knowledge)
