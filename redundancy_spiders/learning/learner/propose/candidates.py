"""The few ways to read an attribute that are worth measuring, out of thousands of columns."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from heapq import nlargest
from typing import TypeAlias

from redundancy_spiders.learning.learner.knowledge.agreement import (
    Agreement,
    Match,
    agreement,
    holds,
    is_abridged,
    match,
)
from redundancy_spiders.learning.learner.knowledge.targets import Target, reading_of
from redundancy_spiders.learning.learner.link import Example, say_little
from redundancy_spiders.learning.learner.parameters import PARAMETERS
from redundancy_spiders.learning.learner.propose.columns import Column, Texts
from redundancy_spiders.learning.learner.propose.context import Beside, Names
from redundancy_spiders.learning.learner.propose.cuts import finding
from redundancy_spiders.learning.learner.propose.prose import is_long_text, known_texts, main_texts
from redundancy_spiders.learning.learner.propose.site import Site
from redundancy_spiders.learning.learner.samples import mean, spread
from redundancy_spiders.learning.learner.trees.anchors import Fragility
from redundancy_spiders.wrappers.steps.cutting import Split
from redundancy_spiders.wrappers.steps.vocabulary import SplitNames

Sign: TypeAlias = Callable[[Column], float]
"""How much promise of one kind a column shows."""

_FIRST_VALUES = 5
_VALUES_MEASURED = 30
_CONTEXTS_MEASURED = 12


class Search:
    """One attribute, sought in one site's columns."""

    def __init__(self, site: Site, target: Target, examples: Mapping[int, Example]) -> None:
        self.site, self.target = site, target
        name = target.name
        self.known = {at: e.values[name] for at, e in examples.items() if e.values.get(name)}
        """Its values in the scopes where they are known."""
        self.typed = [at for at in self.known if examples[at].is_typed]
        self.blank = [at for at, e in examples.items() if e.is_typed and at not in self.known]
        self.stated_blank = [
            at for at in self.blank if examples[at].record.url and site.records is None
        ]
        self.offers = site.offers if name and say_little(examples) else {}
        self.trust = 1 if self.typed else len(self.known) / (len(self.known) + 2)
        """One or two linked records may be chance."""
        self._probes = (self.typed or spread(list(self.known), PARAMETERS.probes))[
            : PARAMETERS.probes
        ]

    def agreement(self, given: Texts, scope: int) -> Agreement:
        is_declared = self.target.attribute.type != "text"
        return agreement(given, self.known[scope], self.target.kind, is_declared)

    @cached_property
    def candidates(self) -> list[Candidate]:
        """Each sign names its best columns. Those are cut, and the signs name the best cuts."""
        columns = self._columns()
        chosen: dict[Column, None] = {}
        for depth in range(len(PARAMETERS.shortlist)):
            best = self.promising(columns, depth)
            cleaned = _distinct(cut for column in best for cut in self.cleanings(column))
            cleaned += _distinct(
                cut for column in cleaned for cut in self.splits(column) if depth < 2
            )
            chosen |= best | dict.fromkeys(cleaned)
            parts = (part for column in best for part in self.parts(column))
            columns = _distinct([*cleaned, *parts]) if depth + 1 < len(PARAMETERS.shortlist) else []
        chosen |= dict.fromkeys(offer.column for offer in self.offers.values())
        found = self._distinct(c for column in chosen for c in self.readings(column))
        return self._distinct([*found, *self._with_fallbacks(found)])

    def _columns(self) -> list[Column]:
        known = {at: self.known[at][0] for at in self._probes}
        if any(map(is_abridged, known.values())):
            return [*known_texts(self.site, known)] or self.site.columns
        if any(map(is_long_text, known.values())):
            return [*known_texts(self.site, known), *self.site.columns]
        return self.site.columns if known else [*self.site.columns, *main_texts(self.site)]

    @cached_property
    def votes(self) -> list[Counter[Texts]]:
        """For each scope, what the candidates give that agree best with the known records."""
        merits = {c: sum(each.likeness for each in c.agreements) for c in self.candidates}
        best = max(merits.values(), default=0)
        voters = [c for c, merit in merits.items() if merit >= PARAMETERS.nearly_all * best]
        return [
            Counter(c.values[scope.index] for c in voters if c.values[scope.index])
            for scope in self.site.scopes
        ]

    def readings(self, column: Column) -> Iterator[Candidate]:
        """One value in each example does not prove that there is never a second."""
        attribute = self.target.attribute
        is_split = any(isinstance(step, Split | SplitNames) for step in column.rule.steps)
        if attribute.is_list or not is_split:
            yield Candidate(self, (column,), attribute.is_list)
        several = (len(set(column.values(scope))) > 1 for scope in range(column.size))
        if not attribute.is_list and self._may_be_list and any(several):
            yield Candidate(self, (column,), is_list=True)

    @cached_property
    def _may_be_list(self) -> bool:
        target = self.target
        is_open = not target.attribute.is_declared and target.attribute.type == "text"
        return target.attribute.is_list or (
            is_open and not target.is_name and target.kind == "text"
        )

    def cleanings(self, column: Column) -> Iterator[Column]:
        if not column.rule.paragraphs and (self.typed or not column.origin.holds_urls):
            cuts = (*self.site.tidyings(column), *finding(column, self.target))
            yield from (*(column.cut(*cut) for cut in cuts), *self.splits(column))

    def parts(self, column: Column) -> Iterator[Column]:
        return (column.cut(*cut) for cut in self.site.partings(column))

    def splits(self, column: Column) -> list[Column]:
        return [column.cut(*cut) for cut in self.site.splits(column)] if self._may_be_list else []

    def promising(self, columns: Sequence[Column], depth: int) -> dict[Column, None]:
        most = PARAMETERS.shortlist[depth]
        best: list[Column] = []
        if self.known:
            suspects = self._suspects(columns) if depth == 0 else columns
            best += self.best(suspects, self._holds_known, most, self._tightness)
            longest = max(len(self.known[scope]) for scope in self._probes)
            fitting = (c for c in suspects if self.site.count(c) <= 2 * longest + _FIRST_VALUES)
            best += self.best(fitting, self._is_like_known, most)
        if len(self.typed) < 2:
            wants_urls = self.target.kind == "url"
            brief = [
                c for c in columns if self.site.is_brief(c) and c.origin.holds_urls == wants_urls
            ]
            share = most // 2 if self.known else most
            best += [
                column for sign in self._signs(depth) for column in self.best(brief, sign, share)
            ]
            if depth == 0 and (self.target.is_name or not self.known):
                best += self.best(brief, self.is_prominent, 2 * most)
        return dict.fromkeys(best)

    def _signs(self, depth: int) -> Iterator[Sign]:
        """Those that need no known record."""
        target = self.target
        yield from (self._is_labelled, self._is_named)
        if target.is_name and not depth:
            yield self._has_wider_label
        if target.keys:
            yield self._has_known_values
        if target.is_formed:
            yield self._has_type
        if any(term.words for term in target.meanings):
            yield self._holds_telling_words
        if target.kind == "text" and (target.is_name or not depth):
            yield self.is_titled

    def best(
        self, columns: Iterable[Column], sign: Sign, most: int, then: Sign | None = None
    ) -> list[Column]:
        promising = [(promise, column) for column in columns if (promise := sign(column)) > 0]
        least = min(nlargest(most, (promise for promise, _ in promising)), default=0)

        def order(pair: tuple[float, Column]) -> tuple[float, ...]:
            promise, column = pair
            return (
                promise,
                then(column) if then else 0,
                self.site.variety(column),
                -column.fragility,
            )

        finalists = (pair for pair in promising if pair[0] >= least)
        return [column for _, column in nlargest(most, finalists, key=order)]

    def _suspects(self, columns: Sequence[Column]) -> list[Column]:
        """The columns that share a word or a near number with a known value, where it is known."""
        found = {column for column in columns if column.rule.paragraphs}
        for scope in self._probes:
            for value in self.known[scope][:_FIRST_VALUES]:
                found.update(self.site.index(scope).columns_like(value, self.target.kind))
        return [column for column in columns if column in found]

    def _holds_known(self, column: Column) -> float:
        held: float = 0
        for scope in self._probes:
            if texts := column.texts(scope):
                known = self.known[scope][:_FIRST_VALUES]
                held += sum(holds(texts, value, self.target.kind) for value in known) / len(known)
        return held

    def _tightness(self, column: Column) -> float:
        texts = [text for scope in self._probes for text in column.texts(scope)]
        return -sum(map(len, texts)) - PARAMETERS.probes * len(texts)

    def _is_like_known(self, column: Column) -> float:
        most = None if self.target.attribute.is_list else 1
        found = (self.agreement(column.values(scope)[:most], scope) for scope in self._probes)
        return sum(each.likeness + each.exact for each in found)

    def _has_known_values(self, column: Column) -> float:
        values = set(column.probed) if self.site.records else self.site.glimpse(column)
        return sum(map(self.target.familiarity, values)) / (len(values) + 1)

    def _holds_telling_words(self, column: Column) -> float:
        first = self.target.telling_words.first
        return mean(bool(first(v[: PARAMETERS.longest_label])) for v in self.site.glimpse(column))

    def _has_type(self, column: Column) -> float:
        values = self.site.glimpse(column)
        # The root, so that a value with words around it still comes before a rare one.
        fits = sum(math.sqrt(self.target.fit(value)) for value in values)
        return fits and fits / len(values) * self.site.variety(column)

    def _is_labelled(self, column: Column) -> float:
        target, labels = self.target, self.site.labels(column)
        said = max(
            target.labels.best(labels),
            target.unit_words.best(self.site.units(column)),
            max(
                target.wider_labels.best(labels), target.labels.best(self.site.inner_labels(column))
            )
            / 2,
        )
        return said and said * math.sqrt(self.site.coverage(column))

    def _has_wider_label(self, column: Column) -> float:
        return self.target.wider_labels.best(self.site.labels(column)) * self.site.variety(column)

    def _is_named(self, column: Column) -> float:
        names, labels = self.site.names(column), self.target.labels
        named = labels.best(names.own) + labels.best(names.around) / 2
        return named and named * self.site.variety(column)

    def is_prominent(self, column: Column) -> float:
        return (
            self.site.is_shown(column)
            * self.site.variety(column)
            / (1 + self.site.distance(column))
        )

    def is_titled(self, column: Column) -> float:
        return (echo := self.site.echo(column)) and echo * self.site.variety(column)

    def _with_fallbacks(self, found: Sequence[Candidate]) -> Iterator[Candidate]:
        """A second rule, where known records show values that the first has no way to.

        It must be right about most of the gaps that it fills, or it fills them from elsewhere.
        """
        right = {c: {at for at in self.known if c.agrees(at)} for c in found}
        for first in nlargest(PARAMETERS.shortlist[-2], right, key=lambda c: len(right[c])):
            gaps = {at for at in self.known if not first.values[at]}
            fitting = [
                second
                for second in right
                if second.is_list == first.is_list and not second.column.origin.holds_urls
                if len(right[second] & gaps) >= (1 if self.typed else 2)
                if len(right[second] & gaps)
                >= PARAMETERS.usual * sum(bool(second.values[at]) for at in gaps)
                if right[first] and not right[first] <= right[second]
            ]
            for second in nlargest(2, fitting, key=lambda c: (len(right[c] & gaps), -c.filled)):
                yield Candidate(self, first.columns + second.columns, first.is_list)

    def _distinct(self, candidates: Iterable[Candidate]) -> list[Candidate]:
        """Of those that give the same values, the one with the sturdiest rule speaks for all."""
        alike: dict[tuple[Texts, ...], list[Candidate]] = {}
        for candidate in candidates:
            if candidate.filled:
                alike.setdefault(candidate.values, []).append(candidate)
        distinct = []
        for twins in alike.values():
            best = min(twins, key=lambda twin: twin.precedence)
            best.twins = list(dict.fromkeys(c for twin in [best, *twins] for c in twin.twins))
            distinct.append(best)
        return distinct


@dataclass(eq=False)
class Candidate:
    """One way to read an attribute: a column and any that stand in for it."""

    search: Search
    columns: tuple[Column, ...]
    is_list: bool

    def __post_init__(self) -> None:
        self.column = self.columns[0]
        self.twins = [self.column]
        """The columns that give the same values."""

    @cached_property
    def values(self) -> tuple[Texts, ...]:
        """By scope. Of a text that is read as a type, the piece that is read."""
        return self.search.site.recall(
            self.identity, tuple, map(self._values, range(self.column.size))
        )

    @property
    def identity(self) -> Hashable:
        """All that its values depend on."""
        return self.columns, self.is_list, self.search.target.attribute.type

    @cached_property
    def filled(self) -> int:
        return sum(map(bool, self.values))

    @cached_property
    def flat(self) -> list[str]:
        """A spread of its values."""
        return spread(
            [v for values in self.values for v in values[:_FIRST_VALUES]], _VALUES_MEASURED
        )

    @property
    def first_reading(self) -> tuple[str, Texts]:
        """Its first value, and the texts that this was cut from."""
        at = next(at for at, values in enumerate(self.values) if values)
        return self.values[at][0], self.column.origin.texts(at)

    @cached_property
    def agreements(self) -> list[Agreement]:
        return [self.search.agreement(self.values[at], at) for at in self.search.known]

    @cached_property
    def besides(self) -> list[Beside]:
        """In a few scopes, from the twin that a reader sees."""
        column = next((twin for twin in self.twins if self.search.site.is_shown(twin)), self.column)
        filled = [at for at, values in enumerate(self.values) if values]
        return [
            self.search.site.beside(column, at, self.values[at][0])
            for at in spread(filled, _CONTEXTS_MEASURED)
        ]

    @cached_property
    def names(self) -> Names:
        names = [self.search.site.names(twin) for twin in self.twins[: PARAMETERS.probes]]
        return Names(
            tuple(name for each in names for name in each.own),
            tuple(name for each in names for name in each.around),
            next((each.heading for each in names if each.heading), ""),
            tuple(name for each in names for name in each.icons),
            tuple(name for each in names for name in each.in_links),
        )

    @cached_property
    def surplus(self) -> float:
        """The share of its column's texts that reading a type throws away."""
        if self.search.target.attribute.type == "text":
            return 0
        scopes = self.column.probes
        read = sum(len(value) for at in scopes for value in self.values[at][:1])
        whole = sum(len(value) for at in scopes for value in self.column.values(at)[:1])
        return max(0, 1 - read / whole) if whole else 0

    @property
    def precedence(self) -> tuple[float, ...]:
        fragility = sum(column.fragility for column in self.columns)
        is_first_of_many = not self.is_list and any(
            self.column.values(at)[1:] for at in self.column.probes
        )
        fragility += Fragility.STYLE * is_first_of_many
        return len(self.columns), self.is_list, self.surplus > PARAMETERS.usual, fragility

    @cached_property
    def type(self) -> str:
        """The declared one, or that which turns the page's spelling into the examples'."""
        search, target = self.search, self.search.target
        if target.attribute.type != "text":
            return target.attribute.type
        if target.kind == "url" or (self.column.holds_urls and not self.column.rule.steps):
            return "url"
        pairs = [(v, k) for at in search.typed for v in self.values[at] for k in search.known[at]]
        respelled = (k for v, k in pairs if match(v, k, target.kind, False) is Match.RESPELLED)
        return next(("date" if k.count("-") == 2 else "number" for k in respelled), "text")

    def replayed(self) -> Candidate:
        """As the engine reads it. A route may reach more than was foreseen."""
        columns = tuple(column.replay(self.search.site.scopes) for column in self.columns)
        return self if columns == self.columns else Candidate(self.search, columns, self.is_list)

    def agrees(self, scope: int) -> bool:
        found = self.search.agreement(self.values[scope], scope)
        return found.recall == found.precision == 1

    def _values(self, scope: int) -> Texts:
        kind = self.search.target.attribute.type
        for column in self.columns:
            values = column.values(scope)
            if kind != "text":
                values = tuple(r.text for value in values if (r := reading_of(kind, value)))
            if values:
                return tuple(dict.fromkeys(values)) if self.is_list else values[:1]
        return ()


def _distinct(columns: Iterable[Column]) -> list[Column]:
    """Without the cuts that leave nothing, and those that change nothing."""
    return [
        column
        for column in dict.fromkeys(columns)
        if column.probed and column.parent and _differs(column, column.parent)
    ]


def _differs(one: Column, other: Column) -> bool:
    return any(one.texts(scope) != other.texts(scope) for scope in one.places[0].nodes)
