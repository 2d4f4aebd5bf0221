"""HEI and HAM: the texts of a page that matter, and which attributes each one shows."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from redundancy_spiders.methods.deepel.knowledge import Knowledge, markup_words
from redundancy_spiders.methods.deepel.parameters import PARAMETERS
from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.text import Element, TextNode, squeeze

# Text nodes already leave out `script` and `select`; an `option` can also stand in a `datalist`.
IRRELEVANT_TAGS = frozenset({"option", "textarea", "title"})
HEADING_TAGS = frozenset({"h1", "h2", "h3", "h4", "h5", "h6"})

_DIGIT = re.compile(r"\d")


def relevant(texts: Iterable[TextNode]) -> list[TextNode]:
    """HEI: the texts that are not code or the choices of a form field."""
    return [node for node in texts if node.parent.tag not in IRRELEVANT_TAGS]


class MarkedPage:
    """A page, with the attributes that each of its elements shows signs of."""

    def __init__(self, page: Page, knowledge: Knowledge) -> None:
        self.page = page
        self._knowledge = knowledge
        self.texts = relevant(page.texts)
        self.values = {node: values_in(node.text, knowledge) for node in self.texts}
        """For each text, the attributes that it holds a value of."""
        self.signs: dict[Element, set[str]] = defaultdict(set)
        """For each element, the attributes of which it holds a value, a label or a name."""
        self.held: dict[Element, list[TextNode]] = defaultdict(list)
        self.size: Counter[Element] = Counter()
        for node in self.texts:
            signs = self.values[node] | labels_in(node.text, knowledge) | _named(node, knowledge)
            for element in (node.parent, *node.parent.iterancestors()):
                self.signs[element] |= signs
                self.held[element].append(node)
                self.size[element] += len(node.text)

    def signs_in(self, rows: Sequence[Element]) -> set[str]:
        """The signs in a record's rows, and in the loose text between them."""
        signs = set().union(*(self.signs.get(row, ()) for row in rows))
        for text in loose_texts(rows):
            signs |= values_in(text, self._knowledge) | labels_in(text, self._knowledge)
        return signs

    def size_of(self, rows: Sequence[Element]) -> int:
        return sum(self.size[row] for row in rows) + sum(map(len, loose_texts(rows)))


def loose_texts(rows: Sequence[Element]) -> list[str]:
    return [text for row in rows if len(rows) > 1 and (text := squeeze(row.tail or ""))]


@lru_cache(maxsize=1 << 15)
def values_in(text: str, knowledge: Knowledge) -> frozenset[str]:
    """HAM: the attributes of which a text holds a known value, or a value of the right form."""
    if len(text) > PARAMETERS.longest_value:
        return frozenset()
    found = [c for c in knowledge.mandatory if c.telling_phrases.first(text) or c.knows(text)]
    found += [c for c in knowledge.texts if c.has_form(text)]
    if _DIGIT.search(text):
        found += [concept for concept in knowledge.typed if concept.readings(text)]
    return frozenset(concept.name for concept in found)


@lru_cache(maxsize=1 << 15)
def labels_in(text: str, knowledge: Knowledge) -> frozenset[str]:
    """The attributes whose label a text is, or starts with before a colon."""
    label = text.partition(":")[0]
    concepts = knowledge.labelled(label) if len(label) < PARAMETERS.longest_value else []
    return frozenset(concept.name for concept in concepts)


def _named(node: TextNode, knowledge: Knowledge) -> frozenset[str]:
    """The attributes that the markup around a text names. A heading names the entity."""
    around = [e for e in (node.parent, node.parent.getparent()) if e is not None]
    is_heading = any(element.tag in HEADING_TAGS for element in around)
    return _concepts_named(tuple(map(markup_words, around)), is_heading, knowledge)


@lru_cache(maxsize=1 << 13)
def _concepts_named(
    words: Sequence[frozenset[str]], is_heading: bool, knowledge: Knowledge
) -> frozenset[str]:
    return frozenset(
        concept.name
        for concept in knowledge
        if any(map(concept.is_named_by, words)) or (is_heading and concept.attribute.identifies)
    )
