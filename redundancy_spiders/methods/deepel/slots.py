"""The places that the records of a site share, each as an XPath from a record."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from lxml import etree

from redundancy_spiders.methods.deepel.knowledge import Knowledge, markup_words, words_of
from redundancy_spiders.methods.deepel.locating import own_tests
from redundancy_spiders.methods.deepel.marks import relevant, values_in
from redundancy_spiders.methods.deepel.parameters import PARAMETERS
from redundancy_spiders.pages.paths import (
    indexed_step,
    lineage,
    literal,
    name_test,
    normalize_space,
)
from redundancy_spiders.pages.text import Element, TextNode, squeeze, text_nodes, text_of
from redundancy_spiders.wrappers.rules import select_texts

_BEFORE_COLON = re.compile(r"(?:[^\W\d][^\s:：]* ){0,2}[^\W\d][^\s:：]*(?= ?[:：](?!//))")
_LONGEST_LABEL = 30
_EXAMPLES = 30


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
        around = [e for e in list(self.element.iterancestors())[:3] if text_of(e) == text]
        inside = [e for e in self.element.iter(etree.Element) if text_of(e) == text]
        return [*around, *inside]

    @cached_property
    def words(self) -> frozenset[str]:
        """What the markup calls it."""
        return frozenset().union(*map(markup_words, self.wrapping))


class Listing:
    """A site's records, aligned."""

    def __init__(self, records: Sequence[Element], knowledge: Knowledge) -> None:
        self.records = records
        self.knowledge = knowledge
        self.nodes = [relevant(text_nodes(record)) for record in records]
        self.fewest = max(1, round(PARAMETERS.least_coverage * len(records)))
        """The number of records in which a rule must find a value."""

    @cached_property
    def constants(self) -> frozenset[str]:
        """The short texts that recur in records, as labels and buttons do."""
        counts = Counter(text for nodes in self.nodes for text in {node.text for node in nodes})
        fewest = max(2, self.fewest)
        return frozenset(t for t, n in counts.items() if n >= fewest and len(t) <= _LONGEST_LABEL)

    @cached_property
    def labels(self) -> list[str]:
        """The recurring words before a colon, and the domain's labels at the start of a text."""
        counts = Counter(
            label
            for nodes in self.nodes
            for label in {each for node in nodes for each in self._possible_labels(node.text)}
        )
        texts = [node.text for nodes in self.nodes for node in nodes]
        openings = {text.partition(":")[0].strip() for text in texts}
        recurring = {label for label, count in counts.items() if count >= max(2, self.fewest)}
        labels = {label for label in counts if self.knowledge.labelled(label)} & openings
        for label in recurring:
            # `Pub Date` is one label if `Date` is seldom seen alone, unlike `Sams ISBN`.
            last_word = label.rpartition(" ")[2]
            is_whole = label in openings or counts[label] >= 0.9 * counts[last_word]
            if is_whole or self.knowledge.labelled(label):
                labels.add(label)
        return sorted(labels)

    def _possible_labels(self, text: str) -> Iterator[str]:
        if len(text) > 2 * PARAMETERS.longest_value:
            return
        for match in _BEFORE_COLON.finditer(text):
            words = match[0].split()
            yield from (" ".join(words[first:]) for first in range(len(words)))
        words = text.lstrip("|·•-–—,( ").split(maxsplit=3)
        starts = (" ".join(words[:count]).rstrip(":： ") for count in (3, 2, 1))
        if label := next(filter(self.knowledge.labelled, starts), None):
            yield label

    @cached_property
    def slots(self) -> list[Slot]:
        """The cheapest XPath for each distinct column of texts, cheapest first."""
        proposed: dict[str, tuple[float, Element]] = {}
        labels: dict[str, Counter[str | None]] = defaultdict(Counter)
        step = max(1, len(self.records) // _EXAMPLES)
        for record, nodes in zip(self.records[::step], self.nodes[::step], strict=True):
            for xpath, cost, element, label in self._proposals(record, nodes):
                proposed.setdefault(xpath, (cost, element))
                labels[xpath][label] += 1
        distinct: dict[object, Slot] = {}
        for xpath, (cost, element) in sorted(proposed.items(), key=lambda p: (p[1][0], p[0])):
            texts = [select_texts(xpath, record) for record in self.records]
            if any(texts):
                label = max(
                    labels[xpath], key=lambda each: labels[xpath][each] * (2 if each else 1)
                )
                slot = Slot(xpath, cost, texts, element, label)
                distinct.setdefault(tuple(map(tuple, texts)), slot)
        return list(distinct.values())

    def _proposals(
        self, record: Element, nodes: Sequence[TextNode]
    ) -> Iterator[tuple[str, float, Element, str | None]]:
        yield ".", 0.1, record, None
        seen = {record}
        ranks: Counter[Element] = Counter()
        for index, node in enumerate(nodes):
            label = self.label_before(nodes, index)
            ranks[node.parent] += 1
            for element in lineage(node.parent, record):
                if element not in seen:
                    seen.add(element)
                    for xpath, cost in self._xpaths(element, record):
                        yield xpath, cost, element, label
            if len(node.parent) and text_of(node.parent) != node.text:
                own_text = f"text()[normalize-space()][{ranks[node.parent]}]"
                for xpath, cost in self._xpaths(node.parent, record):
                    yield f"{xpath}/{own_text}", cost + 0.04, node.parent, label

    def label_before(self, nodes: Sequence[TextNode], index: int) -> str | None:
        """The label of a record's text: its column's heading, or a constant just before it."""
        before = nodes[index - 1].text if index else ""
        is_label = before in self.constants or bool(self.knowledge.labelled(before))
        return _column_heading(nodes[index].parent) or (before if is_label else None)

    def _xpaths(self, element: Element, record: Element) -> Iterator[tuple[str, float]]:
        """By position from the record, and from the nearest element with a name or a label."""
        chain = lineage(element, record)
        anchors = [(".", 0.05, 0)]
        for depth in range(len(chain), max(0, len(chain) - 3), -1):
            if named := list(self._anchors(chain[depth - 1])):
                anchors += [(xpath, cost, depth) for xpath, cost in named]
                break
        for xpath, cost, depth in anchors:
            below = chain[depth:]
            cost += 0.005 * len(below)
            yield "/".join([xpath, *map(indexed_step, below)]), cost
            if 0 < len(below) <= 3:  # For lists, and for rows that move.
                yield "/".join([xpath, *map(name_test, below)]), cost - 0.002

    def _anchors(self, element: Element) -> Iterator[tuple[str, float]]:
        tag = name_test(element)
        tests = list(own_tests(element))
        # A class that says what the text is outlives one that says how it looks.
        for test in sorted(tests, key=lambda test: not _names_attribute(test, self.knowledge))[:3]:
            yield f".//{tag}[{test}]", 0.0 if _names_attribute(test, self.knowledge) else 0.02
        if len(element.get("class", "").split()) > 1:
            yield f".//{tag}[@class={literal(element.get('class', ''))}]", 0.03
        if tag in ("h1", "h2", "h3", "h4", "h5", "h6", "ins"):
            yield f".//{tag}", 0.01
        before = next(element.itersiblings(etree.Element, preceding=True), None)
        if before is not None and not squeeze(before.tail or "") and self._is_label(before):
            label = literal(normalize_space("".join(map(str, before.itertext()))))
            yield f".//{name_test(before)}[normalize-space()={label}]/following-sibling::*[1]", 0.01

    def _is_label(self, element: Element) -> bool:
        text = text_of(element)
        row = element.getparent()
        heads_pair = element.tag in ("th", "dt") or (
            row is not None and row.tag == "tr" and len(row) == 2
        )
        return (
            text in self.constants
            and not values_in(text, self.knowledge)
            and (heads_pair or text.endswith(":") or text in self.labels)
        )


@lru_cache(maxsize=1 << 12)
def _names_attribute(test: str, knowledge: Knowledge) -> bool:
    words = words_of(
        test.replace("concat(' ', normalize-space(@class), ' ')", "").partition("'")[2]
    )
    return any(concept.is_named_by(words) for concept in knowledge)


def _column_heading(element: Element) -> str | None:
    """The text above an element's cell, in its table's first row."""
    cell = element if element.tag == "td" else next(element.iterancestors("td"), None)
    if cell is None or (row := cell.getparent()) is None:
        return None
    table = next(row.iterancestors("table"), None)
    first = None if table is None else table.find(".//tr")
    if first is None or first is row:
        return None
    cells, headings = row.findall("td") + row.findall("th"), first.findall("th") or list(first)
    if len(cells) != len(headings) or len(cells) < 3:
        return None
    texts = [text_of(heading) for heading in headings]
    if any(len(text) > _LONGEST_LABEL for text in texts) or any(map(str.isdigit, "".join(texts))):
        return None
    return texts[sum(e.tag in ("td", "th") for e in cell.itersiblings(preceding=True))]
