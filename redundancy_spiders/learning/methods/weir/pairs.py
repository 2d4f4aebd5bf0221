"""The distance between the rules of two sites, over the entities that both describe."""

from __future__ import annotations

from array import array
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, combinations
from statistics import fmean
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from redundancy_spiders.learning.methods.weir.parameters import Parameters
from redundancy_spiders.learning.methods.weir.vectors import TextKey, Vector
from redundancy_spiders.values.distance import Value, distance, landmarks

_RULES_AT_ONCE = 64  # Bounds the memory of a product.


@dataclass(frozen=True)
class SiteVectors:
    rows: Mapping[str, int]
    """Where each entity's page stands in the vectors."""
    vectors: Sequence[Vector]

    def lists_sharing_a_node(self, vector: Vector) -> list[Vector]:
        numbers = {n for place in chain(*vector.places) for n in self._lists_at.get(place, ())}
        return [self.vectors[number] for number in sorted(numbers)]

    @cached_property
    def _lists_at(self) -> dict[TextKey, list[int]]:
        found: dict[TextKey, list[int]] = {}
        for number, vector in enumerate(self.vectors):
            for place in chain(*vector.places) if vector.is_list else ():
                found.setdefault(place, []).append(number)
        return found


class Pair(NamedTuple):
    first: Vector
    second: Vector
    distance: float
    rank: float


def close_pairs(sites: Sequence[SiteVectors], parameters: Parameters) -> list[Pair]:
    """The pairs of rules from different sites that are near enough, the nearest first."""
    pairs = []
    for one, other in combinations(sites, 2):
        rows = [(row, other.rows[key]) for key, row in one.rows.items() if key in other.rows]
        if len(rows) >= parameters.least_shared:
            likely = _worth_measuring(one, other, rows, parameters)
            measured = (_measure(*each, rows, parameters) for each in likely)
            pairs += [p for p in measured if p and p.distance <= parameters.most_distance]
    return sorted(pairs, key=lambda pair: pair.rank)


def cell_distance(first: Sequence[Value], second: Sequence[Value]) -> float:
    """The mean distance from each value to the nearest on the other side, or 1 if there is none."""
    if not first or not second:
        return 1.0
    if first == second:
        return 0.0
    if len(first) == len(second) == 1:
        return distance(first[0], second[0])
    table = [[distance(one, other) for other in second] for one in first]
    return fmean([*map(min, table), *map(min, zip(*table, strict=True))])


def _worth_measuring(
    one: SiteVectors, other: SiteVectors, rows: Sequence[tuple[int, int]], parameters: Parameters
) -> Iterator[tuple[Vector, Vector]]:
    """Each rule with the few that share most words or sizes with it about the same entities.

    All pairs would be millions, and a rule's mapping is settled by its nearest partners.
    """
    first, second = _landmark_tables(one, other, rows)
    pairs = set(_nearest(first, second, parameters))
    pairs.update((i, j) for j, i in _nearest(second, first, parameters))
    return ((one.vectors[i], other.vectors[j]) for i, j in sorted(pairs))


def _landmark_tables(
    one: SiteVectors, other: SiteVectors, rows: Sequence[tuple[int, int]]
) -> tuple[csr_array[np.int32], csr_array[np.int32]]:
    """For each site, a row for each rule, with a 1 for each landmark of each entity's values."""
    keys = _Keys(len(rows))
    own_rows, other_rows = zip(*rows, strict=True)
    firsts = [keys.of(vector, own_rows) for vector in one.vectors]
    seconds = [keys.of(vector, other_rows) for vector in other.vectors]
    return _incidence(firsts, keys.count), _incidence(seconds, keys.count)


def _nearest(
    own: csr_array[np.int32], others: csr_array[np.int32], parameters: Parameters
) -> Iterator[tuple[int, int]]:
    """For each row of keys, the other rows with the highest Dice coefficients."""
    by_key, sizes, other_sizes = others.T.tocsr(), np.diff(own.indptr), np.diff(others.indptr)
    for start in range(0, len(sizes), _RULES_AT_ONCE):
        block = (own[start : start + _RULES_AT_ONCE] @ by_key).toarray()
        for number, shared in enumerate(block, start):
            (partners,) = np.nonzero(shared >= parameters.least_agreements)
            dice = 2 * shared[partners] / (sizes[number] + other_sizes[partners])
            best = np.argsort(-dice, kind="stable")[: parameters.most_partners]
            yield from (
                (number, int(j)) for j in partners[best[dice[best] >= parameters.least_dice]]
            )


def _incidence(rows: Sequence[array[int]], width: int) -> csr_array[np.int32]:
    keys = np.frombuffer(b"".join(rows), dtype=np.intc)
    ends = np.cumsum([0, *map(len, rows)], dtype=np.intc)
    return csr_array((np.ones(len(keys), dtype=np.int32), keys, ends), shape=(len(rows), width))


class _Keys:
    """Numbers each pair of an entity and a landmark of its values."""

    def __init__(self, entities: int) -> None:
        self._entities = entities
        self._landmarks: dict[str, int] = {}
        self._firsts: dict[Value, tuple[int, ...]] = {}
        """The keys that a value has for the first entity. The others' follow them."""

    @property
    def count(self) -> int:
        return self._entities * len(self._landmarks)

    def of(self, vector: Vector, rows: Sequence[int]) -> array[int]:
        keys = {
            first + entity
            for entity, row in enumerate(rows)
            for value in vector.values[row]
            for first in self._firsts.get(value) or self._number(value)
        }
        return array("i", keys)

    def _number(self, value: Value) -> tuple[int, ...]:
        known = self._landmarks
        keys = (known.setdefault(key, self.count) for key in landmarks(value))
        return self._firsts.setdefault(value, tuple(keys))


def _measure(
    first: Vector, second: Vector, rows: Sequence[tuple[int, int]], parameters: Parameters
) -> Pair | None:
    shown = [(i, j) for i, j in rows if first.cells[i] or second.cells[j]]
    distances = [cell_distance(first.values[i], second.values[j]) for i, j in shown]
    agreed = [
        row for row, each in zip(shown, distances, strict=True) if each <= parameters.agreeing
    ]
    variety = min(
        len({first.cells[i] for i, _ in agreed}), len({second.cells[j] for _, j in agreed})
    )
    if len(agreed) < parameters.least_agreements or variety < parameters.least_variety:
        return None
    imagined = parameters.imagined_disagreements
    rank = (sum(distances) + imagined) / (len(distances) + imagined)
    rank += _cost(first, parameters) + _cost(second, parameters)
    return Pair(first, second, fmean(distances), rank)


def _cost(vector: Vector, parameters: Parameters) -> float:
    """Settles near ties for whole texts, the preferred family, fewer steps and fuller vectors."""
    empty = 1 - vector.filled / len(vector.cells)
    family = vector.candidate.family
    steps = len(vector.steps) + min(vector.candidate.length, parameters.pivot_distance)
    return (
        parameters.piece_cost * (vector.steps != vector.candidate.steps)
        + parameters.family_cost * family
        + parameters.step_cost * steps
        + parameters.empty_cost * empty
    )
