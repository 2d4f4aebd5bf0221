"""Step 2: what each rule reads on a site's pages, without the rules that cannot be attributes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from statistics import median
from typing import TypeAlias, cast

from lxml import etree

from redundancy_spiders.methods.cleaning import cuts, without_placeholders
from redundancy_spiders.methods.weir.generation import Candidate, starts
from redundancy_spiders.methods.weir.parameters import Parameters
from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.text import Element, squeeze
from redundancy_spiders.values.distance import TELLING_TYPES, Value, infer_type, parse
from redundancy_spiders.values.notation import infer_notation
from redundancy_spiders.values.types import find_all
from redundancy_spiders.wrappers.rules import Rule, refine
from redundancy_spiders.wrappers.steps import Step
from redundancy_spiders.wrappers.steps.cutting import LIST_SEPARATORS, Split, Take
from redundancy_spiders.wrappers.steps.reading import Find

Place: TypeAlias = tuple[Element, bool]
"""A text node as lxml knows it: an element, and whether the text is its tail."""
Cells: TypeAlias = tuple[tuple[str, ...], ...]
"""The values on each page."""


@dataclass(eq=False)
class Column:
    """A rule of one site, with what it reads."""

    site: str
    candidate: Candidate
    steps: tuple[Step, ...]
    cells: Cells
    places: tuple[frozenset[Place], ...]
    labels: list[Candidate] = field(default_factory=list)
    """The rules from a label that read the same."""

    @property
    def rule(self) -> Rule:
        return Rule(self.candidate.xpath, self.steps)

    @cached_property
    def texts(self) -> list[str]:
        return [text for cell in self.cells for text in cell]

    @cached_property
    def filled(self) -> int:
        return sum(map(bool, self.cells))

    @property
    def is_list(self) -> bool:
        return len(self.texts) > self.filled

    @cached_property
    def type(self) -> str:
        return infer_type(set(self.texts))

    @cached_property
    def values(self) -> list[list[Value]]:
        notation = infer_notation(self.type, self.texts)
        return [[parse(text, self.type, notation) for text in cell] for cell in self.cells]

    def then(self, *steps: Step) -> Column:
        cells = tuple(tuple(refine(list(cell), steps)) for cell in self.cells)
        return replace(self, steps=self.steps + steps, cells=cells, labels=list(self.labels))


def read_columns(
    site: str, candidates: Iterable[Candidate], pages: Sequence[Page], parameters: Parameters
) -> list[Column]:
    """The plausible columns and their pieces. Of those that read the same, the preferred stays."""
    readers = [_PageReader(page) for page in pages]
    whole = (_read(site, candidate, readers) for candidate in candidates)
    columns = _distinct(_bare(column) for column in whole if _is_plausible(column, parameters))
    fresh = columns
    for _ in range(parameters.most_cuts):
        pieces = (piece for column in fresh for piece in _pieces(column, parameters))
        known = len(columns)
        columns = _distinct([*columns, *(p for p in pieces if _is_plausible(p, parameters))])
        fresh = columns[known:]
    return columns


class _PageReader:
    """Runs rules on a page. Those that reach the same texts share one copy of them."""

    def __init__(self, page: Page) -> None:
        self._starts = starts(page)
        self._read: dict[object, tuple[tuple[str, ...], frozenset[Place]]] = {}

    def read(
        self, candidate: Candidate, follow: etree.XPath
    ) -> tuple[tuple[str, ...], frozenset[Place]]:
        found = (node for start in self._starts.get(candidate.anchor, ()) for node in follow(start))
        nodes = [node for node in found if not node.isspace()]
        places = [cast(Place, (node.getparent(), node.is_tail)) for node in nodes]
        key = candidate.steps, *places
        if key not in self._read:
            cell = refine(list(map(squeeze, nodes)), candidate.steps) if nodes else ()
            self._read[key] = tuple(cell), frozenset(places)
        return self._read[key]


def _read(site: str, candidate: Candidate, pages: Sequence[_PageReader]) -> Column:
    follow = etree.XPath(candidate.from_start)
    cells, places = zip(*(page.read(candidate, follow) for page in pages), strict=True)
    labels = [candidate] if candidate.label else []
    column = Column(site, candidate, candidate.steps, cells, places, labels)
    dropping = without_placeholders(column.texts)
    return column.then(*dropping) if dropping else column


def _bare(column: Column) -> Column:
    """Typed values without the brackets that the template puts around them."""
    if not all(t[0] in "([" for t in column.texts) or column.is_list or column.type == "text":
        return column
    return column.then(Find(column.type), Take(0))


def _is_plausible(column: Column, parameters: Parameters) -> bool:
    filled = [cell for cell in column.cells if cell]
    return (
        len(filled) >= parameters.least_filled * len(column.cells)
        and len(set(filled)) > 1
        and not all(text.endswith(":") for text in column.texts)
        and median(map(len, filled)) <= parameters.longest_list
        and median(map(len, column.texts)) <= parameters.longest_value
    )


def _distinct(columns: Iterable[Column]) -> list[Column]:
    kept: dict[Cells, Column] = {}
    for column in columns:
        first = kept.setdefault(column.cells, column)
        first.labels += [label for label in column.labels if label not in first.labels]
    return list(kept.values())


def _pieces(column: Column, parameters: Parameters) -> Iterator[Column]:
    """The columns that stand inside this one's texts."""
    if column.type == "date":
        yield column.then(Find("year"), Take(0))
    if column.type != "text":
        yield column.then(Find(column.type), Take(0))
        return
    yield from (column.then(cut) for cut in cuts(column.texts))
    if column.is_list:
        yield column.then(Take(0))
    if median(map(len, column.texts)) > parameters.short_text:
        return
    yield from (column.then(Find(name), Take(0)) for name in _types_inside(column, parameters))
    marks = Counter(mark for text in column.texts for mark in LIST_SEPARATORS if mark in text)
    if separators := tuple(mark for mark in LIST_SEPARATORS if marks[mark] > 1):
        members = column.then(Split(separators))
        if median(len(text.split()) for text in members.texts) <= parameters.member_words:
            yield members


def _types_inside(column: Column, parameters: Parameters) -> list[str]:
    """The types, other than a bare number, of which most pages show a value somewhere."""
    probes = [" | ".join(cell) for cell in column.cells if cell][: parameters.probed_texts]
    numeric = [text for text in probes if any(map(str.isdigit, text))]
    if 2 * len(numeric) <= len(probes):
        return []
    return [
        name
        for name in TELLING_TYPES
        if name != "number" and 2 * sum(bool(find_all(name, t)) for t in numeric) > len(probes)
    ]
