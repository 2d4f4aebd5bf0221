"""Step 2: what each rule reads on a site's pages, without the rules that cannot be attributes."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import islice
from statistics import median
from typing import TypeAlias, cast

from lxml import etree

from redundancy_spiders.learning.methods.cleaning import cuts, without_placeholders
from redundancy_spiders.learning.methods.weir.generation import CandidateRule, starts
from redundancy_spiders.learning.methods.weir.parameters import Parameters
from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.text import Element, squeeze
from redundancy_spiders.values.distance import TELLING_TYPES, Value, infer_type, parse
from redundancy_spiders.values.notation import infer_notation
from redundancy_spiders.values.reading import Notation
from redundancy_spiders.values.types import find_all
from redundancy_spiders.wrappers.rules import Rule, refine
from redundancy_spiders.wrappers.steps import Step
from redundancy_spiders.wrappers.steps.cutting import LIST_SEPARATORS, Split, Take
from redundancy_spiders.wrappers.steps.reading import Find

TextKey: TypeAlias = tuple[Element, bool]
"""A text node as lxml knows it: an element, and whether the text is its tail."""
Cells: TypeAlias = tuple[tuple[str, ...], ...]
"""The values on each page."""


@dataclass(eq=False)
class Vector:
    """A rule of one site, with what it reads."""

    site: str
    candidate: CandidateRule
    steps: tuple[Step, ...]
    cells: Cells
    places: tuple[frozenset[TextKey], ...]
    labels: list[CandidateRule] = field(default_factory=list)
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
    def values(self) -> list[tuple[Value, ...]]:
        notation = infer_notation(self.type, self.texts)
        return [_parsed(cell, self.type, notation) for cell in self.cells]

    def then(self, *steps: Step) -> Vector:
        cells = tuple(tuple(refine(list(cell), steps)) for cell in self.cells)
        return replace(self, steps=self.steps + steps, cells=cells, labels=list(self.labels))


@lru_cache(maxsize=1 << 15)
def _parsed(cell: tuple[str, ...], type_name: str, notation: Notation) -> tuple[Value, ...]:
    """Many rules agree on some page, and so share one copy of its values."""
    return tuple(parse(text, type_name, notation) for text in cell)


def read_vectors(
    site: str, candidates: Sequence[CandidateRule], pages: Sequence[Page], parameters: Parameters
) -> list[Vector]:
    """The plausible vectors and their pieces. Of those that read the same, the preferred stays."""
    pivots = {candidate.pivot for candidate in candidates}
    readers = [_PageReader(starts(page, pivots)) for page in pages]
    whole = (_read(site, candidate, readers) for candidate in candidates)
    vectors = _distinct(_bare(vector) for vector in whole if _is_plausible(vector, parameters))
    fresh = vectors
    for _ in range(parameters.most_cuts):
        pieces = (piece for vector in fresh for piece in _pieces(vector, parameters))
        known = len(vectors)
        vectors = _distinct([*vectors, *(p for p in pieces if _is_plausible(p, parameters))])
        fresh = vectors[known:]
    return vectors


class _PageReader:
    """Runs rules on a page. Those that reach the same texts share one copy of them."""

    def __init__(self, starts: Mapping[str, Sequence[Element]]) -> None:
        self._starts = starts
        self._read: dict[object, tuple[tuple[str, ...], frozenset[TextKey]]] = {}

    def read(
        self, candidate: CandidateRule, follow: etree.XPath
    ) -> tuple[tuple[str, ...], frozenset[TextKey]]:
        found = (node for start in self._starts.get(candidate.anchor, ()) for node in follow(start))
        nodes = [node for node in found if not node.isspace()]
        places = [cast(TextKey, (node.getparent(), node.is_tail)) for node in nodes]
        key = candidate.steps, *places
        if key not in self._read:
            cell = refine(list(map(squeeze, nodes)), candidate.steps) if nodes else ()
            self._read[key] = tuple(cell), frozenset(places)
        return self._read[key]


def _read(site: str, candidate: CandidateRule, pages: Sequence[_PageReader]) -> Vector:
    follow = etree.XPath(candidate.from_start, regexp=False)
    cells, places = zip(*(page.read(candidate, follow) for page in pages), strict=True)
    labels = [candidate] if candidate.label else []
    vector = Vector(site, candidate, candidate.steps, cells, places, labels)
    dropping = without_placeholders(vector.texts)
    return vector.then(*dropping) if dropping else vector


def _bare(vector: Vector) -> Vector:
    """Typed values without the brackets that the template puts around them."""
    if not all(t[0] in "([" for t in vector.texts) or vector.is_list or vector.type == "text":
        return vector
    return vector.then(Find(vector.type), Take(0))


def _is_plausible(vector: Vector, parameters: Parameters) -> bool:
    filled = [cell for cell in vector.cells if cell]
    return (
        len(filled) >= parameters.least_filled * len(vector.cells)
        and len(set(filled)) > 1
        and not all(text.endswith(":") for text in vector.texts)
        and median(map(len, filled)) <= parameters.longest_list
        and median(map(len, vector.texts)) <= parameters.longest_value
    )


def _distinct(vectors: Iterable[Vector]) -> list[Vector]:
    kept: dict[Cells, Vector] = {}
    for vector in vectors:
        first = kept.setdefault(vector.cells, vector)
        first.labels += [label for label in vector.labels if label not in first.labels]
    return list(kept.values())


def _pieces(vector: Vector, parameters: Parameters) -> Iterator[Vector]:
    """The vectors that stand inside this one's texts."""
    if vector.type != "text":  # A date holds a year, and so does `1997 · 1 hr 47 min`.
        inside = dict.fromkeys([vector.type, *_types_inside(vector, parameters)])
        yield from (vector.then(Find(name), Take(0)) for name in inside)
        return
    yield from (vector.then(cut) for cut in cuts(vector.texts, parameters.cleaning))
    if vector.is_list:
        yield vector.then(Take(0))
    if median(map(len, vector.texts)) > parameters.short_text:
        return
    yield from (vector.then(Find(name), Take(0)) for name in _types_inside(vector, parameters))
    marks = Counter(mark for text in vector.texts for mark in LIST_SEPARATORS if mark in text)
    least = parameters.separated_texts
    if separators := tuple(mark for mark in LIST_SEPARATORS if marks[mark] >= least):
        members = vector.then(Split(separators))
        if median(len(text.split()) for text in members.texts) <= parameters.member_words:
            yield members


def _types_inside(vector: Vector, parameters: Parameters) -> list[str]:
    """The types, other than a bare number, of which most pages show a value somewhere."""
    probes = [" | ".join(cell) for cell in vector.cells if cell][: parameters.probed_texts]
    numeric = [text for text in probes if any(map(str.isdigit, text))]
    spare = len(numeric) - math.floor(parameters.typed_share * len(probes)) - 1
    if spare < 0:
        return []
    return [name for name in TELLING_TYPES if name != "number" and _hold(numeric, name, spare)]


def _hold(texts: Sequence[str], type_name: str, spare: int) -> bool:
    """Whether all but `spare` of the texts hold a value of the type. It stops once it knows."""
    lacking = (text for text in texts if not find_all(type_name, text))
    return next(islice(lacking, spare, None), None) is None
