"""Steps 4 and 5: dropping the weak rules, and grouping the rest into one mapping an attribute."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass
from itertools import chain

from redundancy_spiders.methods.weir.columns import Column
from redundancy_spiders.methods.weir.pairs import Pair, cell_distance
from redundancy_spiders.methods.weir.parameters import Parameters
from redundancy_spiders.values.distance import landmarks, word_shares


@dataclass(eq=False)
class Group:
    """The rules that read one attribute, by site. The paper calls it a mapping."""

    columns: dict[str, Column]
    is_complete: bool = False
    is_list: bool = False


def without_weak_rules(pairs: Sequence[Pair], parameters: Parameters) -> list[Pair]:
    """The pairs of correct rules. A rule is weak if it overlaps one with a nearer partner."""
    correct: defaultdict[str, _Rules] = defaultdict(lambda: _Rules(parameters))
    weak: set[Column] = set()
    kept = []
    for pair in pairs:
        both = {pair.first, pair.second}
        if weak.isdisjoint(both):
            weak.update(column for column in both if correct[column.site].overlaps(column))
        if weak.isdisjoint(both):
            kept.append(pair)
            for column in both:
                correct[column.site].add(column)
    return kept


class _Rules:
    """Rules of one site, indexed so that a new one is compared only with those it may overlap."""

    def __init__(self, parameters: Parameters) -> None:
        self._parameters = parameters
        self._members: set[Column] = set()
        self._holders: defaultdict[object, list[Column]] = defaultdict(list)

    def __contains__(self, column: Column) -> bool:
        return column in self._members

    def add(self, column: Column) -> None:
        if column not in self._members:
            self._members.add(column)
            for key in chain(*column.places, *_landmarks(column)):
                self._holders[key].append(column)

    def overlaps(self, column: Column) -> bool:
        """Whether a rule that is no member overlaps one."""
        if column in self._members:
            return False
        parameters = self._parameters
        likely = chain(
            self._sharing(column, column.places, parameters.same_node_share),
            self._sharing(column, _landmarks(column), parameters.same_value_share),
        )
        return any(overlap(column, member, parameters) for member in likely)

    def _sharing(
        self, column: Column, rows: Iterable[Set[object]], share: float
    ) -> Iterator[Column]:
        """The members that have one of the rule's keys on this share of the pages."""
        pages: Counter[Column] = Counter()
        for keys in rows:
            pages.update(set().union(*(self._holders.get(key, ()) for key in keys)))
        yield from (
            m for m, count in pages.items() if count >= share * min(m.filled, column.filled)
        )


def _landmarks(column: Column) -> Iterator[set[tuple[int, str]]]:
    for row, values in enumerate(column.values):
        yield {(row, key) for value in values for key in landmarks(value)}


def overlap(one: Column, other: Column, parameters: Parameters) -> bool:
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


def create_mappings(pairs: Sequence[Pair]) -> list[Group]:
    """Merge the nearest rules first. A group is complete once it would hold two of one site."""
    groups: dict[Column, Group] = {}
    for pair in pairs:
        one, other = (groups.setdefault(c, Group({c.site: c})) for c in (pair.first, pair.second))
        if one is other:
            continue
        if one.is_complete or other.is_complete or one.columns.keys() & other.columns.keys():
            one.is_complete = other.is_complete = True
        else:
            one.columns |= other.columns
            groups |= dict.fromkeys(other.columns.values(), one)
    return [group for group in dict.fromkeys(groups.values()) if len(group.columns) > 1]


def telling(groups: Sequence[Group], parameters: Parameters) -> list[Group]:
    """The groups that are attributes, and neither repeats nor scraps of a text that sites share."""
    kept: list[Group] = []
    earlier: defaultdict[str, _Rules] = defaultdict(lambda: _Rules(parameters))
    for group in groups:
        columns = group.columns.values()
        is_regular = any(_is_regular(column, parameters) for column in columns)
        if is_regular and not any(
            c in earlier[c.site] or earlier[c.site].overlaps(c) for c in columns
        ):
            kept.append(group)
            for column in columns:
                earlier[column.site].add(column)
    return kept


def _is_regular(column: Column, parameters: Parameters) -> bool:
    is_labelled = any(rule.length <= 1 for rule in column.labels)
    return is_labelled or column.filled >= parameters.unlabelled_filled * len(column.cells)


def _equal(one: Column, other: Column, row: int) -> bool:
    """As `2h 5min` and `125 min` are."""
    is_typed = one.type == other.type != "text"
    return is_typed and cell_distance(one.values[row], other.values[row]) == 0


def _nested(first: Sequence[str], second: Sequence[str]) -> bool:
    one, other = ({w for text in cell for w in word_shares(text)} for cell in (first, second))
    return one <= other or other <= one
