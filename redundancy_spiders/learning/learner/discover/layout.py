"""The slots of a site's template, and where among them a candidate lies."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from redundancy_spiders.learning.learner.discover.overlaps import Span, places_of, spans_in
from redundancy_spiders.learning.learner.knowledge.words import words_of
from redundancy_spiders.learning.learner.parameters import PARAMETERS
from redundancy_spiders.learning.learner.propose.candidates import Candidate
from redundancy_spiders.learning.learner.propose.site import Site
from redundancy_spiders.learning.learner.samples import mean, spread
from redundancy_spiders.learning.learner.trees.nodes import TEXT, Node, Tree
from redundancy_spiders.pages.text import LINE_TAGS
from redundancy_spiders.tables.domains.lexicon import word_list

SLOT_DEPTH = 3
SCOPES_READ = 16
_DIGITS = re.compile(r"\d+")
_WORD = re.compile(r"\d+|[^\W\d]+")


class Template:
    """The slots of a site's records, and the words that it prints in all of them."""

    def __init__(self, site: Site) -> None:
        self.size = len(site.scopes)
        self.slots: dict[Node, Hashable] = {}
        self.texts: dict[Hashable, list[Node]] = defaultdict(list)
        self.by_position: dict[Hashable, set[Tree]] = defaultdict(set)
        for scope in site.scopes:
            for text in scope.tree.texts:
                self.slots[text] = slot = _slot(text)
                self.texts[slot].append(text)
                self.by_position[position_of(text)].add(text.tree)
        self.printed = Counter(t for s in site.scopes for t in {n.text for n in s.tree.texts})
        """In how many scopes each text stands."""

    @classmethod
    def of(cls, site: Site) -> Template:
        return site.recall(cls.of, cls, site)

    def is_fixed(self, text: Node) -> bool:
        """Nearly all the records have it, or all that have its slot."""
        fellows = len(self.texts[self.slots.get(text)])
        printed = self.printed[text.text]
        return printed >= PARAMETERS.nearly_all * min(self.size, max(fellows, SLOT_DEPTH))

    def is_label(self, text: str) -> bool:
        return self.printed[text] > 1 and any(map(str.isalpha, text)) and not _DIGITS.search(text)


class Joint(NamedTuple):
    """How a value meets the nearest text on one side that has letters or digits."""

    text: str = ""
    is_inline: bool = False
    """They are in one block."""
    is_fixed: bool = False
    is_fellow: bool = False
    """They have one slot."""
    mark: str = ""


class Layout:
    """A candidate in some scopes, at the place where a reader sees it."""

    def __init__(self, candidate: Candidate) -> None:
        self.candidate = candidate
        self.template = Template.of(candidate.search.site)
        self.place = place = places_of(candidate)[0]
        filled = [at for at, values in enumerate(candidate.values) if values and at in place.nodes]
        self.scopes = spread(filled, SCOPES_READ)
        found = (
            sorted(spans_in(place, at, candidate.values[at]), key=_start) for at in self.scopes
        )
        self.spans = [] if place.attribute else [s for s in found if s and s[0].start >= 0]
        self.texts = [texts for spans in self.spans if (texts := _texts_under(spans))]
        """The texts that it touches, by scope."""

    @cached_property
    def holders(self) -> list[list[Node]]:
        """In a few scopes, the elements around its first text, from the nearest."""
        firsts = [texts[0] for texts in self.texts] or [self.place.first]
        return [[n for n in (t, *t.ancestors()) if n.tag != TEXT] for t in spread(firsts, 3)]

    @cached_property
    def slots(self) -> Counter[Hashable]:
        return Counter(self.template.slots.get(texts[0]) for texts in self.texts)

    @cached_property
    def slot_texts(self) -> list[Node]:
        return self.template.texts.get(self.slots.most_common(1)[0][0], []) if self.slots else []

    @cached_property
    def margins(self) -> list[tuple[str, str]]:
        """The letters that it leaves of its first text and of its last."""
        margins = []
        for spans in self.spans:
            tree, start, stop = spans[0].tree, spans[0].start, spans[-1].stop
            before = tree.offsets[bisect_right(tree.offsets, start) - 1]
            after = tree.offsets[min(bisect_left(tree.offsets, stop), len(tree.offsets) - 1)]
            margins.append((tree.letters[before:start], tree.letters[stop:after]))
        return margins

    @cached_property
    def before(self) -> list[Joint]:
        return [joint_of(texts[0], -1, self.template) for texts in self.texts]

    @cached_property
    def after(self) -> list[Joint]:
        return [joint_of(texts[-1], +1, self.template) for texts in self.texts]

    @cached_property
    def fixed_words(self) -> list[list[bool]]:
        """For each value, whether nearly all the others have each of its words."""
        values = [_WORD.findall(v[: PARAMETERS.long_text]) for v in set(self.candidate.flat)]
        counts = Counter(word for words in values for word in set(words))
        least = max(2, PARAMETERS.usual * len(values))
        return [[counts[w] >= least and not w.isdigit() for w in ws] for ws in values if ws]

    def share(self, pattern: str) -> float:
        """Of its values, those that are wholly so."""
        return mean(bool(re.fullmatch(pattern, value)) for value in self.candidate.flat)

    def is_within(self, *tags: str) -> float:
        return mean(any(node.tag in tags for node in nodes) for nodes in self.holders)

    def is_marked(self, words: str, levels: int) -> float:
        """Whether the names of the elements around it have a word of one of the lexicon's lists."""
        around = (islice(nodes[:-1] or nodes, levels) for nodes in self.holders)
        return mean(any(not word_list(words).isdisjoint(_marks(n)) for n in ns) for ns in around)


def joint_of(text: Node, side: int, template: Template) -> Joint:
    texts, mark = text.tree.texts, ""
    edge = text.text[-1:] if side > 0 else text.text[:1]
    for at in range(text.first_text + side, text.first_text + side * SLOT_DEPTH, side):
        if not 0 <= at < len(texts):
            break
        other = texts[at]
        if any(map(str.isalnum, other.text)):
            near = other.text[:1] if side > 0 else other.text[-1:]
            return Joint(
                other.text,
                block_of(other) is block_of(text),
                template.is_fixed(other),
                template.slots.get(other) == template.slots.get(text)
                and other.parent is not text.parent,
                mark or next((each for each in (edge, near) if not each.isalnum()), ""),
            )
        mark = other.text
    return Joint(mark=mark)


def position_of(text: Node) -> Hashable:
    return tuple((node.tag, node.nth) for node in (text, *text.ancestors()) if node.parent)


def _slot(text: Node) -> Hashable:
    """A text's place in the template: the nearest elements around it, and its table cell."""
    around = list(text.ancestors())[:-1]
    classes = ("" if n.element is None else n.element.get("class", "") for n in around)
    styles = (_DIGITS.sub("", each).strip().partition(" ")[0] for each in classes)
    cell = next((node.nth for node in around if node.tag == "td"), 0)
    return text.tag, cell, *zip((node.tag for node in around[:SLOT_DEPTH]), styles, strict=False)


def _start(span: Span) -> int:
    return span.start


def _texts_under(spans: Sequence[Span]) -> list[Node]:
    tree = spans[0].tree
    ranges = (
        (bisect_right(tree.offsets, span.start) - 1, bisect_left(tree.offsets, span.stop))
        for span in spans
    )
    return list(dict.fromkeys(text for first, last in ranges for text in tree.texts[first:last]))


def block_of(text: Node) -> Node:
    return next((node for node in text.ancestors() if node.tag in LINE_TAGS), text.tree.root)


def _marks(node: Node) -> tuple[str, ...]:
    names = ("class", "role", "id", "data-testid")
    return (
        () if node.element is None else words_of(" ".join(node.element.get(n, "") for n in names))
    )
