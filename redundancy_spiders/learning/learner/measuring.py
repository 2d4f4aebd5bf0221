"""Features: named measurements, kept in registries."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")
Matrix: TypeAlias = NDArray[np.float64]

AGAINST_BEST = "_against_best"


class Measured(NamedTuple):
    """A row for each thing, and a column for each feature."""

    names: tuple[str, ...]
    matrix: Matrix

    def beside(self, other: Measured) -> Measured:
        return Measured(self.names + other.names, np.hstack([self.matrix, other.matrix]))

    def only(self, names: Sequence[str]) -> Measured:
        return Measured(tuple(names), self.matrix[:, [self.names.index(name) for name in names]])


class Feature(NamedTuple, Generic[T]):
    measure: Callable[[T], float]
    sign: int
    """+1 if more of it can never be worse, -1 if never better, and 0 if it may be either."""
    relative: bool
    """How far it falls short of the best among the rivals is a feature too."""


class Features(Generic[T]):
    """The named measurements of one kind of thing."""

    def __init__(self) -> None:
        self._features: dict[str, Feature[T]] = {}

    def __or__(self, other: Features[T]) -> Features[T]:
        both: Features[T] = Features()
        both._features = self._features | other._features
        return both

    def add(
        self, sign: int, relative: bool = False
    ) -> Callable[[Callable[[T], float]], Callable[[T], float]]:
        def register(measure: Callable[[T], float]) -> Callable[[T], float]:
            self._features[measure.__name__] = Feature(measure, sign, relative)
            return measure

        return register

    @property
    def signs(self) -> dict[str, int]:
        """By name, in the order of `measure`'s columns."""
        own = {name: each.sign for name, each in self._features.items()}
        relative = (name for name, each in self._features.items() if each.relative)
        return own | {name + AGAINST_BEST: own[name] for name in relative}

    def measure(self, rivals: Sequence[T]) -> Measured:
        """A row for each of some things of which one is to be chosen."""
        return self.of_rows(list(map(self.row, rivals)))

    def row(self, thing: T) -> list[float]:
        return [each.measure(thing) for each in self._features.values()]

    def of_rows(self, rows: Sequence[Sequence[float]]) -> Measured:
        features = self._features.values()
        own = np.array(rows, dtype=float).reshape(len(rows), len(features))
        relative = own[:, np.array([each.relative for each in features], dtype=bool)]
        signs = np.array([each.sign for each in features if each.relative])
        best = np.where(
            signs < 0, relative.min(axis=0, initial=np.inf), relative.max(axis=0, initial=-np.inf)
        )
        return Measured(tuple(self.signs), np.hstack([own, relative - best]).round(4))
