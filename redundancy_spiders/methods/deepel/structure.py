"""HER: the repeated structure that holds the most matches is the list of records."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import sqrt
from statistics import fmean, median_low

from lxml import etree

from redundancy_spiders.methods.deepel.knowledge import Knowledge
from redundancy_spiders.methods.deepel.marks import MarkedPage
from redundancy_spiders.methods.deepel.parameters import PARAMETERS
from redundancy_spiders.pages.text import Element
from redundancy_spiders.wrappers.records import rows_from

Shape = frozenset[str]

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
        weights = {
            s: self._weight(s) for starts in self._repetitions() for s in self._spans(starts)
        }
        best, best_score = None, 0.0
        for candidate in sorted(weights, key=weights.__getitem__, reverse=True):
            # Comparing shapes is slow, and a much lighter structure can no longer win.
            if weights[candidate] <= best_score / 2:
                break
            forms = list(self._spans(self._completed(candidate.starts)))
            for form in [*forms, candidate] if candidate.rows > 1 else forms:
                if (score := self._weight(form) * self.likeness(form)) > best_score:
                    best, best_score = form, score
        return best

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
        is_start = set(starts)
        spans = rows_from(starts, PARAMETERS.most_rows)
        closed = [rows for rows in spans if _next_element(rows[-1]) in is_start]
        adding = [rows for rows in closed if self._adds_text(rows)]
        if adding and len(adding) >= (len(starts) - 1) / 3:
            usual = median_low(map(len, adding))
            yield Structure(starts, max(len(rows) for rows in adding if len(rows) <= 2 * usual))

    def _adds_text(self, rows: Sequence[Element]) -> bool:
        """Whether later rows tell more of a record. One that repeats the first is another."""
        page = self._pages[self._order[rows[0]][0]]
        signs = page.signs_in(rows[:1])
        repeats = len(signs) > 1 and any(
            row.tag == rows[0].tag
            and len(signs & page.signs.get(row, set())) >= max(2, len(signs) - 1)
            for row in rows[1:]
        )
        return page.size_of(rows) > page.size[rows[0]] and not repeats

    def _weight(self, structure: Structure) -> float:
        """Each record counts by the attributes that it shows, and less so by its length."""
        total = 0.0
        for rows in structure.records:
            page = self._pages[self._order[rows[0]][0]]
            size = min(page.size_of(rows), PARAMETERS.full_record)
            weight = max(0, len(page.signs_in(rows)) - 0.5) ** 1.5 * sqrt(size)
            total += weight / 4 if _is_menu_entry(rows, page) else weight
        return total / _SPAN_GAIN if structure.rows > 1 else total

    def likeness(self, structure: Structure) -> float:
        """How alike each record's shape is to that of the next two, as rows may alternate."""
        shapes = [Shape().union(*map(self._shape, rows)) for rows in structure.records]
        return fmean(
            max(len(shape & other) / (len(shape | other) or 1) for other in shapes[i + 1 : i + 3])
            for i, shape in enumerate(shapes[:-1])
        )

    def _completed(self, starts: tuple[Element, ...]) -> tuple[Element, ...]:
        """The elements like these, though they match nothing known, less those unlike the rest."""
        template = _template(map(self._shape, starts))
        paths, classes = set(map(self._path, starts)), _shared_classes(starts)
        found = set(starts)
        outer = {above for start in starts for above in start.iterancestors()}

        def belongs(element: Element) -> bool:
            is_named = bool(classes) and classes.issubset(element.get("class", "").split())
            if element in outer or not (is_named or self._path(element) in paths):
                return False
            if element not in found and not found.isdisjoint(element.iterancestors()):
                return False
            least = (
                PARAMETERS.resemblance / 2
                if is_named and element in found
                else PARAMETERS.resemblance
            )
            return _resembles(self._shape(element), template, least) and not self._is_header(
                element
            )

        tag = str(starts[0].tag)
        return _innermost(
            [e for page in self._pages for e in page.page.root.iter(tag) if belongs(e)]
        )

    def _is_header(self, element: Element) -> bool:
        """Whether a row only names the columns. Nothing but a title may stand above it."""
        page = self._page_of.get(element)
        earlier = element.itersiblings(str(element.tag), preceding=True)
        if page is None or any(len(row) >= len(element) for row in earlier):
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


def _is_menu_entry(rows: Sequence[Element], page: MarkedPage) -> bool:
    """Filters and menus list known values too, but beside the results or with nothing more."""
    is_aside = next(rows[0].iterancestors("nav", "aside", "footer"), None) is not None
    return is_aside or (len(rows) == 1 and len(page.held.get(rows[0], ())) < 2)


def _next_element(element: Element) -> Element | None:
    return next(element.itersiblings(etree.Element), None)


def _template(shapes: Iterable[Shape]) -> Shape:
    """What most of the shapes have."""
    every = list(shapes)
    counts = Counter(feature for shape in every for feature in shape)
    return Shape(f for f, count in counts.items() if count >= PARAMETERS.usual * len(every))


def _shared_classes(elements: Iterable[Element]) -> Shape:
    return _template(Shape(element.get("class", "").split()) for element in elements)


def _resembles(shape: Shape, template: Shape, least: float) -> bool:
    shared = len(shape & template)
    return shared >= max(1, least * len(template), len(shape) / 4)
