"""Steps 4 and 5: dropping the weak rules, and grouping the rest into one mapping an attribute."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain

from redundancy_spiders.learning.methods.weir.pairs import Pair, cell_distance
from redundancy_spiders.learning.methods.weir.parameters import Parameters
from redundancy_spiders.learning.methods.weir.vectors import Vector
from redundancy_spiders.values.distance import landmarks, word_shares


@dataclass(eq=False)
class RuleMapping:
    """The rules that read one attribute, by site."""

    vectors: dict[str, Vector]
    is_complete: bool = False
    is_list: bool = False


def without_weak_rules(pairs: Sequence[Pair], parameters: Parameters) -> list[Pair]:
    """The pairs of correct rules. A rule is weak if it overlaps one with a nearer partner."""
    correct: defaultdict[str, _Rules] = defaultdict(lambda: _Rules(parameters))
    weak: set[Vector] = set()
    kept = []
    for pair in pairs:
        both = {pair.first, pair.second}
        if weak.isdisjoint(both):
            weak.update(vector for vector in both if correct[vector.site].overlaps(vector))
        if weak.isdisjoint(both):
            kept.append(pair)
            for vector in both:
                correct[vector.site].add(vector)
    return kept


class _Rules:
    """Rules of one site, indexed so that a new one is compared only with those it may overlap."""

    def __init__(self, parameters: Parameters) -> None:
        self._parameters = parameters
        self._members: set[Vector] = set()
        self._holders: defaultdict[object, list[Vector]] = defaultdict(list)

    def __contains__(self, vector: Vector) -> bool:
        return vector in self._members

    def add(self, vector: Vector) -> None:
        if vector not in self._members:
            self._members.add(vector)
            for key in chain(*vector.places, *_landmarks(vector)):
                self._holders[key].append(vector)

    def overlaps(self, vector: Vector) -> bool:
        """Whether a rule that is no member overlaps one."""
        if vector in self._members:
            return False
        parameters = self._parameters
        likely = chain(
            self._sharing(vector, vector.places, parameters.same_node_share),
            self._sharing(vector, _landmarks(vector), parameters.same_value_share),
        )
        return any(overlap(vector, member, parameters) for member in likely)

    def _sharing(
        self, vector: Vector, rows: Iterable[Set[object]], share: float
    ) -> Iterator[Vector]:
        """The members that have one of the rule's keys on this share of the pages."""
        pages: Counter[Vector] = Counter()
        for keys in rows:
            pages.update(set().union(*(self._holders.get(key, ()) for key in keys)))
        yield from (
            m for m, count in pages.items() if count >= share * min(m.filled, vector.filled)
        )


def _landmarks(vector: Vector) -> Iterator[set[tuple[int, str]]]:
    for row, values in enumerate(vector.values):
        yield {(row, key) for value in values for key in landmarks(value)}


def overlap(one: Vector, other: Vector, parameters: Parameters) -> bool:
    """Whether two rules of a site often take the same value, or one a piece of the other's."""
    if {one.type, other.type} == {"date", "year"}:
        return False
    same_value = same_node = 0
    for row, (first, second) in enumerate(zip(one.cells, other.cells, strict=True)):
        if first and second and (_nested(first, second) or _equal(one, other, row)):
            same_value += 1
            same_node += not one.places[row].isdisjoint(other.places[row])
    pages = min(one.filled, other.filled)
    return (
        same_node >= parameters.same_node_share * pages
        or same_value >= parameters.same_value_share * pages
    )


def create_mappings(pairs: Sequence[Pair]) -> list[RuleMapping]:
    """Merge the nearest rules first. A mapping is complete once it would hold two of one site."""
    mappings: dict[Vector, RuleMapping] = {}
    for pair in pairs:
        one, other = (
            mappings.setdefault(c, RuleMapping({c.site: c})) for c in (pair.first, pair.second)
        )
        if one is other:
            continue
        if one.is_complete or other.is_complete or one.vectors.keys() & other.vectors.keys():
            one.is_complete = other.is_complete = True
        else:
            one.vectors |= other.vectors
            mappings |= dict.fromkeys(other.vectors.values(), one)
    return [mapping for mapping in dict.fromkeys(mappings.values()) if len(mapping.vectors) > 1]


def telling(mappings: Sequence[RuleMapping], parameters: Parameters) -> list[RuleMapping]:
    """The mappings that are attributes, and neither repeats nor scraps of a shared text."""
    kept: list[RuleMapping] = []
    earlier: defaultdict[str, _Rules] = defaultdict(lambda: _Rules(parameters))
    for mapping in mappings:
        vectors = mapping.vectors.values()
        is_regular = any(_is_regular(vector, parameters) for vector in vectors)
        if is_regular and not any(
            c in earlier[c.site] or earlier[c.site].overlaps(c) for c in vectors
        ):
            kept.append(mapping)
            for vector in vectors:
                earlier[vector.site].add(vector)
    return kept


def _is_regular(vector: Vector, parameters: Parameters) -> bool:
    is_labelled = any(rule.length <= parameters.adjacent for rule in vector.labels)
    return is_labelled or vector.filled >= parameters.unlabelled_filled * len(vector.cells)


def _equal(one: Vector, other: Vector, row: int) -> bool:
    """As `2h 5min` and `125 min` are."""
    is_typed = one.type == other.type != "text"
    return is_typed and cell_distance(one.values[row], other.values[row]) == 0


def _nested(first: tuple[str, ...], second: tuple[str, ...]) -> bool:
    one, other = _words(first), _words(second)
    return one <= other or other <= one


@lru_cache(maxsize=1 << 11)
def _words(cell: tuple[str, ...]) -> frozenset[str]:
    return frozenset[str]().union(*map(word_shares, cell))
