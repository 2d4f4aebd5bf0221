"""Rank: the fitted weights that turn features into probabilities."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import files
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from redundancy_spiders.learning.learner.measuring import Matrix, Measured

ALWAYS = "always"
WEIGHTS_VARIABLE = "REDUNDANCY_SPIDERS_WEIGHTS"
"""Names other weights than the shipped ones, such as those fitted without some domain."""


class Model(msgspec.Struct, frozen=True, dict=True):
    def scores(self, measured: Measured) -> Matrix:
        """As log-odds."""
        raise NotImplementedError

    def chances(self, measured: Measured) -> Matrix:
        """For rivals of which at most one is to be chosen. What is left is the chance of none."""
        scores = np.append(self.scores(measured), 0)
        odds = np.exp(scores - scores.max())
        return np.asarray(odds[:-1] / odds.sum())

    def probabilities(self, measured: Measured) -> Matrix:
        """For things that are each right or wrong by themselves."""
        return np.asarray((1 + np.tanh(self.scores(measured) / 2)) / 2)


class Ranker(Model, frozen=True):
    """A logistic model. A feature has a weight that always holds, and others for some situations.

    A situation is itself a feature, from 0 to 1: agreement counts for more under `typed_examples`.
    """

    weights: Mapping[str, Mapping[str, float]]

    def scores(self, measured: Measured) -> Matrix:
        columns = dict(zip(measured.names, measured.matrix.T, strict=True))
        columns[ALWAYS] = np.ones(len(measured.matrix))
        total = np.zeros(len(measured.matrix))
        for situation, weights in self.weights.items():
            total += columns[situation] * sum(w * columns[name] for name, w in weights.items())
        return total


class Forest(Model, frozen=True):
    """Gradient-boosted decision trees. A score is the sum of the leaves that a row reaches."""

    features: tuple[str, ...]
    roots: tuple[int, ...]
    splits: tuple[tuple[int, float, int, int], ...]
    """A feature, a threshold, and the nodes for values up to it and above. `~n` is leaf n."""
    leaves: tuple[float, ...]

    def scores(self, measured: Measured) -> Matrix:
        rows = measured.matrix[:, [measured.names.index(name) for name in self.features]]
        feature, threshold, below, above, leaves = self._arrays
        nodes = np.tile(self.roots, (len(rows), 1))
        while len((inner := np.nonzero(nodes >= 0))[0]):
            at = nodes[inner]
            is_below = rows[inner[0], feature[at]] <= threshold[at]
            nodes[inner] = np.where(is_below, below[at], above[at])
        return np.asarray(leaves[~nodes].sum(axis=1))

    @cached_property
    def _arrays(self) -> list[NDArray[Any]]:
        parts = zip(*self.splits, strict=True) if self.splits else [()] * 4
        return [*map(np.array, parts), np.array(self.leaves)]


class Weights(msgspec.Struct, frozen=True):
    segments: Ranker
    columns: Ranker
    confidence: Ranker
    """Whether the chosen column is right. It is fitted on choices made for left-out domains."""
    cover: Forest
    """Whether a candidate is a column that a person would make of a list's records."""
    page_cover: Forest
    """The same for detail pages, of whose many facts a person takes few."""
    cover_confidence: Ranker
    """Whether a discovered column is right, once the others are chosen."""
    roles: dict[str, Forest]
    """For each of the commonest names of a column, whether a person would call it so."""

    def cover_of(self, is_a_page: bool) -> Forest:
        return self.page_cover if is_a_page else self.cover


@dataclass
class Ranking:
    """The candidates for one attribute."""

    ranker: Ranker
    measured: Measured
    overlaps: Matrix

    @cached_property
    def chances(self) -> Matrix:
        return self.ranker.chances(self.measured)

    @cached_property
    def expected(self) -> Matrix:
        """The F1 to expect of each. Candidates that nearly agree lend each other their chances."""
        return np.asarray((self.overlaps * self.chances).sum(axis=1))

    @cached_property
    def order(self) -> list[int]:
        return list(map(int, np.argsort(-(self.expected + self.chances), kind="stable")))

    def standing(self, at: int) -> Measured:
        """A candidate's features, and how it fared against its rivals."""
        close = self.chances[self.overlaps[at] >= _CLOSE].sum()
        shares = np.clip([self.expected[at], close, self.chances.sum()], _SUREST, 1 - _SUREST)
        row = np.append(self.measured.matrix[at], np.log(shares / (1 - shares)))
        return Measured((*self.measured.names, *STANDING), row[None, :])


STANDING = ("expected_f1", "chance_of_close_rivals", "chance_of_any_rival")
"""As log-odds."""
_CLOSE = 0.9
_SUREST = 0.002


@cache
def shipped_weights() -> Weights:
    other = os.environ.get(WEIGHTS_VARIABLE)
    source = Path(other) if other else files("redundancy_spiders.learning.learner") / "weights.json"
    return msgspec.json.decode(source.read_bytes(), type=Weights)
