"""Where things stand on a site's pages, in reading order, and which texts are labels."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate

from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.template import texts_by_tag_path
from redundancy_spiders.pages.text import Element, TextNode, squeeze, text_of
from redundancy_spiders.values.spelling import fold

LONGEST_LABEL = 50
LEAST_LABEL_SHARE = 0.08

_LETTER = re.compile(r"[^\W\d_]")
_TITLE_METAS = "//meta[@property='og:title' or @name='title']/@content"


class Outline:
    """One page as a row of texts, each known by its index."""

    def __init__(self, page: Page, labels: frozenset[str]) -> None:
        self.page = page
        self.texts = page.texts
        self.labels = labels
        self._element_texts: dict[Element, str] = {}

    def text_of(self, element: Element) -> str:
        if element not in self._element_texts:
            self._element_texts[element] = text_of(element)
        return self._element_texts[element]

    def extent(self, element: Element) -> range:
        """The indexes of the texts inside an element."""
        first, last = self._ends
        return range(first[element], last[element] + 1) if element in first else range(0)

    def index_of(self, parent: Element, raw: str) -> int | None:
        return self._indexes.get((parent, raw))

    def caption(self, index: int) -> int | None:
        """The index of the last text before this one that is more than punctuation."""
        earlier = range(index - 1, max(-1, index - 4), -1)
        return next((at for at in earlier if self.folded[at]), None)

    def label_before(self, index: int) -> str | None:
        at = self.caption(index)
        return self.texts[at].text if at is not None and self.is_label(at) else None

    def is_label(self, index: int) -> bool:
        return self.texts[index].text in self.labels

    def find(self, folded: str) -> Iterator[range]:
        """The texts that each occurrence of these words runs over."""
        words, starts = self._words
        at = words.find(f" {folded} ") if folded else -1
        while at >= 0:
            yield range(bisect_right(starts, at + 1) - 1, bisect_right(starts, at + len(folded)))
            at = words.find(f" {folded} ", at + 1)

    def shows(self, folded: str) -> bool:
        return f" {folded} " in self._words[0]

    @cached_property
    def folded(self) -> list[str]:
        return [fold(node.text) for node in self.texts]

    @cached_property
    def paths(self) -> list[str]:
        """For each text, its index-free path and its class."""
        paths = {n: path for path, nodes in texts_by_tag_path(self.page).items() for n in nodes}
        return [f"{paths[node]}.{node.parent.get('class', '')}" for node in self.texts]

    @cached_property
    def slots(self) -> list[str]:
        """For each text, its place in the template: its path and its label."""
        return [f"{path} {self.label_before(at) or ''}" for at, path in enumerate(self.paths)]

    @cached_property
    def slot_sizes(self) -> Counter[str]:
        return Counter(self.slots)

    @cached_property
    def whole_texts(self) -> frozenset[str]:
        """The texts of the body."""
        return frozenset(node.text for node in self.texts if node.parent.tag != "title")

    @cached_property
    def titles(self) -> list[str]:
        """What the page calls itself in its head."""
        root = self.page.root
        declared = [root.findtext(".//title") or "", *root.xpath(_TITLE_METAS)]
        return [text for text in map(squeeze, declared) if text]

    @cached_property
    def heading(self) -> int:
        """The index of the main heading: the body text that repeats most of the page's title."""
        title = f" {fold(self.titles[0])} " if self.titles else ""

        def merit(index: int) -> float:
            tags = {above.tag for above in _upwards(self.texts[index], 3)}
            weight = 0 if "title" in tags else 4 if "h1" in tags else 2 if "h2" in tags else 1
            return weight * len(self.folded[index]) / (10 if self.is_label(index) else 1)

        echoes = [at for at, words in enumerate(self.folded) if words and f" {words} " in title]
        if echoes and merit(best := max(echoes, key=merit)):
            return best
        extents = (self.extent(h) for tag in ("h1", "h2") for h in self.page.root.iter(tag))
        return next((each[0] for each in extents if each and not self.is_label(each[0])), 0)

    @cached_property
    def _words(self) -> tuple[str, list[int]]:
        pieces = [f"{words} " if words else "" for words in self.folded]
        return " " + "".join(pieces), list(accumulate(map(len, pieces), initial=1))

    @cached_property
    def _indexes(self) -> dict[tuple[Element, str], int]:
        return {(n.parent, n.raw): at for at, n in reversed(list(enumerate(self.texts)))}

    @cached_property
    def _ends(self) -> tuple[dict[Element, int], dict[Element, int]]:
        numbered = list(enumerate(self.texts))
        return _first_inside(numbered), _first_inside(numbered[::-1])


def outlines_of(pages: Sequence[Page]) -> list[Outline]:
    """Outlines that take a short text for a label if it recurs across the pages.

    This is looser than a template text: an optional row has a label on few pages.
    """
    support = Counter(text for page in pages for text in {node.text for node in page.texts})
    least = min(len(pages), max(2, LEAST_LABEL_SHARE * len(pages)))
    labels = frozenset(
        text
        for text, count in support.items()
        if (count >= least or text.endswith(":"))
        and len(text) <= LONGEST_LABEL
        and text.isprintable()
        and _LETTER.search(text)
    )
    return [Outline(page, labels) for page in pages]


def _upwards(node: TextNode, levels: int) -> list[Element]:
    return [node.parent, *node.parent.iterancestors()][:levels]


def _first_inside(numbered: list[tuple[int, TextNode]]) -> dict[Element, int]:
    first: dict[Element, int] = {}
    for index, node in numbered:
        element: Element | None = node.parent
        while element is not None and element not in first:
            first[element] = index
            element = element.getparent()
    return first
