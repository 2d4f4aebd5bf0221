"""A site's scopes with their columns, and what can be said of a column whatever is sought."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import cached_property, wraps
from statistics import median
from typing import Any, NamedTuple, TypeVar

from redundancy_spiders.learning.learner.parameters import PARAMETERS
from redundancy_spiders.learning.learner.propose.columns import Column, Place, Proposal, propose
from redundancy_spiders.learning.learner.propose.context import Beside, Names, beside, names_of
from redundancy_spiders.learning.learner.propose.cuts import (
    Cut,
    inner_labels,
    parting,
    splitting,
    tidying,
)
from redundancy_spiders.learning.learner.propose.index import TextIndex
from redundancy_spiders.learning.learner.samples import spread
from redundancy_spiders.learning.learner.trees.scopes import Scope
from redundancy_spiders.values.phrases import phrase_key
from redundancy_spiders.wrappers.records import Records

T = TypeVar("T")

_FAR = 1000
"""Texts between a heading and what no reader sees."""


def remembered(method: Callable[[Site, Column], T]) -> Callable[[Site, Column], T]:
    """Every attribute asks the same questions of a column."""

    @wraps(method)
    def answer(site: Site, column: Column) -> T:
        if (found := column.answers.get(method)) is None:
            found = column.answers[method] = method(site, column)
        known: T = found
        return known

    return answer


class Offer(NamedTuple):
    column: Column
    is_list: bool
    confidence: float


class Prospect(NamedTuple):
    """What is made of a column where nothing is asked for."""

    chance: float
    """That a person would keep it."""
    roles: Mapping[str, float]


class Site:
    def __init__(self, scopes: Sequence[Scope], records: Records | None) -> None:
        self.scopes = scopes
        self.records = records
        """Where the scopes are, unless each is a page."""
        self.offers: dict[str, Offer] = {}
        """The columns that it would have if nothing were asked for. Names choose among them."""
        self.prospects: dict[Column, Prospect] = {}
        self._answers: dict[Hashable, Any] = {}
        self._indexes: dict[int, TextIndex] = {}

    @property
    def columns(self) -> list[Column]:
        return self._proposal.columns

    @property
    def large(self) -> list[Place]:
        return self._proposal.large

    @cached_property
    def _proposal(self) -> Proposal:
        return propose(self.scopes)

    def recall(self, question: Hashable, work_out: Callable[..., T], *arguments: object) -> T:
        if (answer := self._answers.get(question)) is None:
            answer = self._answers[question] = work_out(*arguments)
        found: T = answer
        return found

    def beside(self, column: Column, scope: int, value: str) -> Beside:
        return self.recall((column.origin, scope, value), beside, column, scope, value)

    def index(self, scope: int) -> TextIndex:
        if scope not in self._indexes:
            self._indexes[scope] = TextIndex(self.columns, scope)
        return self._indexes[scope]

    @remembered
    def tidyings(self, column: Column) -> list[Cut]:
        return list(tidying(column))

    @remembered
    def splits(self, column: Column) -> list[Cut]:
        return list(splitting(column))

    @remembered
    def partings(self, column: Column) -> list[Cut]:
        return list(parting(column))

    @remembered
    def is_brief(self, column: Column) -> bool:
        """Whether it may be a value, as it is or cut, and is no menu or block of the page."""
        if column.rule.paragraphs:
            return True
        texts = [text for scope in column.probes[:3] for text in column.texts(scope)]
        is_constant = (
            len({column.texts(scope) for scope in column.probes}) == 1 < len(column.probes)
        )
        lines = sum(text.count("\n") + 1 for text in texts) / len(column.probes[:3])
        return lines <= (2 if is_constant else PARAMETERS.most_texts)

    @remembered
    def count(self, column: Column) -> float:
        """How many values it has in a scope."""
        return sum(len(column.texts(scope)) for scope in column.probes) / len(column.probes)

    @remembered
    def glimpse(self, column: Column) -> list[str]:
        """A few of its distinct values."""
        return spread(list(dict.fromkeys(column.probed)), PARAMETERS.probes // 2)

    @remembered
    def coverage(self, column: Column) -> float:
        """The share of scopes in which it has a value, going by its probes."""
        reached = len(column.places[0].nodes) / len(self.scopes)
        return reached * sum(bool(column.texts(at)) for at in column.probes) / len(column.probes)

    @remembered
    def variety(self, column: Column) -> float:
        """Its coverage, lessened if its values are few."""
        distinct = len({column.texts(scope) for scope in column.probes})
        return self.coverage(column) * math.sqrt(distinct / len(column.probes))

    def names(self, column: Column) -> Names:
        return self._names(column.origin)

    @remembered
    def _names(self, column: Column) -> Names:
        return names_of(column, self.scopes)

    @remembered
    def labels(self, column: Column) -> list[str]:
        """The texts that may label it: before it, or above it."""
        before = [self.beside(column, at, value).before for at, value in self._firsts(column)]
        return list(dict.fromkeys([*before, self.names(column).heading]))

    @remembered
    def inner_labels(self, column: Column) -> list[str]:
        return [] if column.parent else inner_labels(self.glimpse(column))

    @remembered
    def units(self, column: Column) -> list[str]:
        """The words that follow it, or that end it."""
        after = (self.beside(column, at, value).after for at, value in self._firsts(column))
        ends = (value.rpartition(" ")[2] for value in column.probed[:2] if value[0].isdigit())
        return list(dict.fromkeys([*after, *ends]))

    @remembered
    def is_shown(self, column: Column) -> bool:
        """Whether a reader sees it."""
        return any(
            not (place.attribute or place.first.tree.source or place.first.is_hidden)
            and place.first.tag != "title"
            for place in column.places
        )

    def distance(self, column: Column) -> float:
        """The logarithm of how many texts stand between it and the heading."""
        return self._distance(column.origin)

    @remembered
    def _distance(self, column: Column) -> float:
        distances = [float(_FAR)]
        for place in column.places:
            if place.first.tree.source is None and (place.first.size or place.first.tag != "meta"):
                gaps = [
                    abs(nodes[0].first_text - (heading.first_text if heading else 0))
                    for at in column.probes
                    if (nodes := place.nodes.get(at))
                    for heading in [self.scopes[at].heading]
                ]
                distances.append(median(gaps or [_FAR]))
        return math.log1p(min(distances))

    @remembered
    def echo(self, column: Column) -> float:
        """How much of the scope's title its value is."""
        shares = []
        for at, value in self._firsts(column):
            key, titles = phrase_key(value), self.scopes[at].title.split()
            shares.append(max((len(key) / len(t) for t in titles if key in t), default=0))
        return sum(shares) / max(len(shares), 1)

    def _firsts(self, column: Column) -> list[tuple[int, str]]:
        return [(at, values[0]) for at in column.probes[::3] if (values := column.values(at))]
