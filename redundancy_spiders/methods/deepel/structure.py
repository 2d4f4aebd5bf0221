"""HER: the repeated structure that holds the most matches is the list of records."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from math import sqrt
from statistics import fmean, median_low

from lxml import etree

from redundancy_spiders.methods.deepel.knowledge import Knowledge
from redundancy_spiders.methods.deepel.marks import MarkedPage
from redundancy_spiders.methods.deepel.parameters import PARAMETERS
from redundancy_spiders.pages.text import Element
from redundancy_spiders.wrappers.records import rows_from

Shape = frozenset[str]

_FINALISTS = 10  # Comparing shapes is slow, so only the heaviest structures get that far.
_SPAN_GAIN = 1.03  # Rows must add more than a rule or a stray advertisement does.


@dataclass(frozen=True)
class Structure:
    """The records of some pages: the element that starts each, and the most rows of one."""

    starts: tuple[Element, ...]
    rows: int = 1

    @cached_property
    def records(self) -> list[list[Element]]:
        return list(rows_from(self.starts, self.rows))


class StructureFinder:
    def __init__(self, pages: Sequence[MarkedPage], knowledge: Knowledge) -> None:
        self._knowledge = knowledge
        self._pages = pages
        self._page_of = {element: page for page in pages for element in page.held}
        self._order = {
            element: (number, position)
            for number, page in enumerate(pages)
            for position, element in enumerate(page.page.root.iter(etree.Element))
        }
        self._shapes: dict[Element, Shape] = {}
        self._paths: dict[Element | None, int] = {None: 0}

    def most_repeated(self) -> Structure | None:
        """The structure whose records are many and alike, and each show several attributes."""
        candidates = [each for starts in self._repetitions() for each in self._spans(starts)]
        finalists = sorted(candidates, key=self._weight, reverse=True)[:_FINALISTS]
        completed = [each for f in finalists for each in self._spans(self._completed(f.starts))]
        scores = {
            each: self._weight(each) * self.likeness(each) for each in [*completed, *finalists]
        }
        best = max(scores, key=scores.__getitem__, default=None)
        if best is None or not scores[best]:
            return None
        # A structure without its heading row weighs a little less, and is the better one.
        whole = Structure(self._completed(best.starts), best.rows)
        return whole if best.rows == 1 and len(whole.starts) > 1 else best

    def _repetitions(self) -> Iterator[tuple[Element, ...]]:
        """Climb from texts that share a path, and stop wherever the next step would merge some."""
        groups: dict[object, dict[Element, None]] = defaultdict(dict)
        for page in self._pages:
            for node in page.texts:
                parent, values = node.parent, page.values[node]
                groups[self._path(parent), parent.get("class")][parent] = None
                groups[self._path(parent), values][parent] = None
                for name in values:  # Unclosed tags put each record deeper than the last.
                    groups[parent.tag, parent.get("class"), name][parent] = None
        seen: set[tuple[Element, ...]] = set()
        for group in groups.values():
            level = tuple(group)
            while level not in seen and self._repeats(level):
                seen.add(level)
                above = _parents(level)
                if len(above) < len(level):
                    yield level
                level = above

    def _repeats(self, elements: Sequence[Element]) -> bool:
        return len(elements) > len({self._order[element][0] for element in elements})

    def _spans(self, starts: tuple[Element, ...]) -> Iterator[Structure]:
        """The starts as whole records, and as the first of the rows that lie between them."""
        if not self._repeats(starts):
            return
        yield Structure(starts)
        spans = list(rows_from(starts, PARAMETERS.most_rows + 1))
        is_start = set(starts)
        closed = [len(rows) for rows in spans if _next_element(rows[-1]) in is_start]
        if 2 * len(closed) >= len(starts) - 1 and closed and (usual := median_low(closed)) > 1:
            yield Structure(starts, max(count for count in closed if count <= 2 * usual))

    def _weight(self, structure: Structure) -> float:
        """Each record counts by the attributes that it shows, and less so by its length."""
        total = 0.0
        for rows in structure.records:
            page = self._pages[self._order[rows[0]][0]]
            size = min(page.size_of(rows), PARAMETERS.full_record)
            total += max(0, len(page.signs_in(rows)) - 0.5) * sqrt(size)
        return total / _SPAN_GAIN if structure.rows > 1 else total

    def likeness(self, structure: Structure) -> float:
        """The mean Jaccard similarity of the shapes of neighbouring records."""
        shapes = [Shape().union(*map(self._shape, rows)) for rows in structure.records]
        return fmean(len(a & b) / (len(a | b) or 1) for a, b in pairwise(shapes))

    def _completed(self, starts: tuple[Element, ...]) -> tuple[Element, ...]:
        """The elements like these, though they match nothing known, less those unlike the rest."""
        template = _template(map(self._shape, starts))
        paths = set(map(self._path, starts))
        classes = _shared_classes(starts)
        alike = {
            element
            for page in self._pages
            for element in page.page.root.iter(starts[0].tag)
            if self._path(element) in paths
            or (classes and classes.issubset(element.get("class", "").split()))
            if _resembles(self._shape(element), template) and not self._is_header(element)
        }
        return tuple(sorted(_innermost(alike), key=self._order.__getitem__))

    def _is_header(self, element: Element) -> bool:
        """Whether a row only names the columns."""
        page = self._page_of.get(element)
        if (
            page is None
            or next(element.itersiblings(element.tag, preceding=True), None) is not None
        ):
            return False
        texts = page.held[element]
        labels = sum(bool(self._knowledge.labelled(node.text)) for node in texts)
        return labels > 1 and not any(c.isdigit() for node in texts for c in node.text)

    def _shape(self, element: Element) -> Shape:
        """The paths from an element to its texts, their classes and the types of value in them."""
        if element not in self._shapes:
            page = self._page_of.get(element)
            self._shapes[element] = Shape(self._features(element, page) if page else ())
        return self._shapes[element]

    def _features(self, element: Element, page: MarkedPage) -> Iterator[str]:
        if element.tag == "tr":
            yield f"{len(element.findall('td'))} cells"
        for node in page.held[element]:
            path, step = "", node.parent
            while step is not element:
                path, step = f"{step.tag!s}/{path}", step.getparent()  # type: ignore[assignment]
            yield path
            if name := node.parent.get("class"):
                yield f".{name}"
            yield from (f"={c.name}" for c in self._knowledge.typed if c.name in page.values[node])

    def _path(self, element: Element) -> int:
        """A number for an element's path of tags from the root."""
        if element not in self._paths:
            for step in [*reversed(list(element.iterancestors())), element]:
                self._paths[step] = hash((self._paths[step.getparent()], step.tag))
        return self._paths[element]


def _parents(elements: Sequence[Element]) -> tuple[Element, ...]:
    """The distinct parents that have the commonest tag among them."""
    parents = dict.fromkeys(p for element in elements if (p := element.getparent()) is not None)
    tags = Counter(parent.tag for parent in parents).most_common(1)
    return _innermost([parent for parent in parents if parent.tag == tags[0][0]])


def _innermost(elements: Collection[Element]) -> tuple[Element, ...]:
    """The elements that hold none of the others."""
    outer: set[Element] = set()
    for element in elements:
        for above in element.iterancestors():
            if above in outer:
                break
            outer.add(above)
    return tuple(element for element in elements if element not in outer)


def _next_element(element: Element) -> Element | None:
    return next(element.itersiblings(etree.Element), None)


def _template(shapes: Iterable[Shape]) -> Shape:
    """What most of the shapes have."""
    every = list(shapes)
    counts = Counter(feature for shape in every for feature in shape)
    return Shape(f for f, count in counts.items() if count >= PARAMETERS.usual * len(every))


def _shared_classes(elements: Iterable[Element]) -> Shape:
    return _template(Shape(element.get("class", "").split()) for element in elements)


def _resembles(shape: Shape, template: Shape) -> bool:
    shared = len(shape & template)
    return shared >= max(1, PARAMETERS.resemblance * len(template), len(shape) / 4)
