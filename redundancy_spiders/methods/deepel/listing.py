"""A site's records side by side, and the texts that they share: constants and labels."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

from redundancy_spiders.methods.deepel.knowledge import Knowledge
from redundancy_spiders.methods.deepel.marks import relevant, values_in
from redundancy_spiders.methods.deepel.parameters import PARAMETERS
from redundancy_spiders.pages.text import Element, TextNode, text_nodes, text_of
from redundancy_spiders.values.phrases import Phrases

_BEFORE_COLON = re.compile(r"(?:[^\W\d][^\s:：]* ){0,2}[^\W\d][^\s:：]*(?= ?[:：](?!//))")
_LONGEST_LABEL = 30
_CELLS = ("td", "th")


class Listing:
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
        return frozenset(text for text in self._recurring(counts) if len(text) <= _LONGEST_LABEL)

    @cached_property
    def labels(self) -> list[str]:
        """The recurring words before a colon, and the domain's labels at the start of a text."""
        counts = Counter(
            label
            for nodes in self.nodes
            for label in {each for node in nodes for each in self._possible_labels(node.text)}
        )
        openings = {node.text.partition(":")[0].strip() for nodes in self.nodes for node in nodes}
        known = set(filter(self.knowledge.labelled, counts))
        recurring = {
            label
            for label in self._recurring(counts)
            # `Pub Date` is one label if `Date` is seldom seen alone, unlike `Sams ISBN`.
            if label in openings | known or counts[label] >= 0.9 * counts[label.split()[-1]]
        }
        return sorted(recurring | (known & openings))

    @cached_property
    def leads(self) -> list[str | None]:
        """Each record's first text that has words and is not a constant."""
        return [
            next((node.text for node in nodes if self._is_wording(node.text)), None)
            for nodes in self.nodes
        ]

    def holds_label(self, text: str) -> bool:
        """Whether a text starts with a label, or has one and its colon further on."""
        spans = self._label_phrases.spans(text)
        return any(start == 0 or text[end:].startswith(":") for start, end in spans)

    def label_before(self, nodes: Sequence[TextNode], index: int) -> str | None:
        """The label of a record's text: its column's heading, or a constant just before it."""
        earlier = [node.text for node in nodes[max(0, index - 2) : index] if node.text != ":"]
        before = earlier[-1] if earlier else ""
        is_label = before in self.constants or bool(self.knowledge.labelled(before))
        return _column_heading(nodes[index].parent) or (before if is_label else None)

    def is_label(self, element: Element) -> bool:
        """Whether an element is the label of the next one."""
        text, row = text_of(element), element.getparent()
        heads_pair = element.tag in ("th", "dt") or (row is not None and len(row) == 2)
        return (
            text in self.constants
            and not values_in(text, self.knowledge)
            and (text.endswith(":") or text in self.labels or (heads_pair and self._is_usual(text)))
        )

    @cached_property
    def _label_phrases(self) -> Phrases:
        return Phrases(self.labels)

    def _is_wording(self, text: str) -> bool:
        return sum(map(str.isalpha, text)) > 1 and text not in self.constants

    def _is_usual(self, text: str) -> bool:
        holding = sum(any(node.text == text for node in nodes) for nodes in self.nodes)
        return holding >= PARAMETERS.usual * len(self.records)

    def _recurring(self, counts: Counter[str]) -> list[str]:
        return [text for text, count in counts.items() if count >= max(2, self.fewest)]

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


def _column_heading(element: Element) -> str | None:
    """The text above an element's cell, if the first full row of its table names the columns."""
    cell = element if element.tag in _CELLS else next(element.iterancestors(*_CELLS), None)
    if cell is None or (row := cell.getparent()) is None:
        return None
    table, cells = next(row.iterancestors("table"), None), list(row.iterchildren(*_CELLS))
    rows = () if table is None else (list(each.iterchildren(*_CELLS)) for each in table.iter("tr"))
    # A title across the whole table may stand above the headings.
    heads = next((each for each in rows if len(each) == len(cells)), cells)
    if heads == cells or len(cells) < 3 or cell not in cells:
        return None
    headings = [text_of(head) for head in heads]
    is_data = any(len(h) > _LONGEST_LABEL or any(map(str.isdigit, h)) for h in headings)
    return None if is_data else headings[cells.index(cell)]
