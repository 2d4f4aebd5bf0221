"""The distance between the rules of two sites, over the entities that both describe."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from statistics import fmean
from typing import NamedTuple

from redundancy_spiders.methods.weir.columns import Column
from redundancy_spiders.methods.weir.parameters import Parameters
from redundancy_spiders.values.distance import Value, distance, landmarks

_AGREEING = 0.4  # Two cells this near agree.
_LEAST_AGREEMENTS = 3  # Different ones: a constant agrees with any constant like it.
_FAMILY_COST = 0.008
_EMPTY_COST = 0.03
_STEP_COST = 0.004
_LONG_ROUTE = 4


class Site(NamedTuple):
    name: str
    rows: Mapping[str, int]
    """Where each entity's page stands in the columns."""
    columns: Sequence[Column]


class Pair(NamedTuple):
    first: Column
    second: Column
    distance: float
    rows: Sequence[tuple[int, int]]
    """Where the shared entities stand in the two columns."""
    rank: float


def close_pairs(sites: Sequence[Site], parameters: Parameters) -> list[Pair]:
    """The pairs of rules from different sites that are near enough, the nearest first."""
    pairs = []
    for one, other in combinations(sites, 2):
        rows = [(row, other.rows[key]) for key, row in one.rows.items() if key in other.rows]
        if len(rows) >= parameters.least_shared:
            measured = (_measure(*each, rows) for each in _worth_measuring(one, other, rows))
            pairs += [p for p in measured if p and p.distance <= parameters.most_distance]
    return sorted(pairs, key=lambda pair: pair.rank)


def cell_distance(first: Sequence[Value], second: Sequence[Value]) -> float:
    """The mean distance from each value to the nearest on the other side, or 1 if there is none."""
    if not first or not second:
        return 1.0
    if len(first) == len(second) == 1:
        return distance(first[0], second[0])
    table = [[distance(one, other) for other in second] for one in first]
    return fmean([*map(min, table), *map(min, zip(*table, strict=True))])


def _worth_measuring(
    one: Site, other: Site, rows: Sequence[tuple[int, int]]
) -> Iterator[tuple[Column, Column]]:
    """The pairs that share words or sizes about the same entities. All pairs would be millions."""
    holders: defaultdict[tuple[int, str], list[int]] = defaultdict(list)
    sizes = []
    for number, column in enumerate(other.columns):
        keys = _keys(column, [row for _, row in rows])
        sizes.append(len(keys))
        for key in keys:
            holders[key].append(number)
    for column in one.columns:
        keys = _keys(column, [row for row, _ in rows])
        shared = Counter(number for key in keys for number in holders.get(key, ()))
        for number in sorted(shared):
            if shared[number] >= max(_LEAST_AGREEMENTS, (len(keys) + sizes[number]) / 10):
                yield column, other.columns[number]


def _keys(column: Column, rows: Sequence[int]) -> set[tuple[int, str]]:
    return {
        (entity, key)
        for entity, row in enumerate(rows)
        for value in column.values[row]
        for key in landmarks(value)
    }


def _measure(first: Column, second: Column, rows: Sequence[tuple[int, int]]) -> Pair | None:
    shown = [(i, j) for i, j in rows if first.cells[i] or second.cells[j]]
    distances = [cell_distance(first.values[i], second.values[j]) for i, j in shown]
    agreed = [row for row, each in zip(shown, distances, strict=True) if each <= _AGREEING]
    variety = min(
        len({first.cells[i] for i, _ in agreed}), len({second.cells[j] for _, j in agreed})
    )
    if len(agreed) < _LEAST_AGREEMENTS or variety < 2:
        return None
    # One imagined disagreement keeps a few lucky rows from beating many good ones.
    rank = (sum(distances) + 1) / (len(distances) + 1) + _cost(first) + _cost(second)
    return Pair(first, second, fmean(distances), rows, rank)


def _cost(column: Column) -> float:
    """Settles near ties for the preferred family, fewer steps and fuller columns."""
    empty = 1 - column.filled / len(column.cells)
    family = column.candidate.family
    steps = len(column.steps) + min(column.candidate.length, _LONG_ROUTE)
    return _FAMILY_COST * family + _STEP_COST * steps + _EMPTY_COST * empty
