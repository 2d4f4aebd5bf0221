"""Steps 4 and 5: dropping the weak rules, and grouping the rest into one mapping an attribute."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from redundancy_spiders.methods.weir.columns import Column
from redundancy_spiders.methods.weir.pairs import Pair, cell_distance
from redundancy_spiders.methods.weir.parameters import Parameters
from redundancy_spiders.values.distance import word_shares


@dataclass(eq=False)
class Group:
    """The rules that read one attribute, by site. The paper calls it a mapping."""

    columns: dict[str, Column]
    is_complete: bool = False
    is_list: bool = False


def without_weak_rules(pairs: Sequence[Pair], parameters: Parameters) -> list[Pair]:
    """The pairs of correct rules. A rule is weak if it overlaps one with a nearer partner."""
    correct: dict[str, list[Column]] = {}

    @cache
    def clash(one: Column, other: Column) -> bool:
        return one is not other and overlap(one, other, parameters)

    kept = []
    for pair in pairs:
        both = pair.first, pair.second
        if not any(clash(new, old) for new in both for old in correct.get(new.site, ())):
            kept.append(pair)
            for column in both:
                if column not in correct.setdefault(column.site, []):
                    correct[column.site].append(column)
    return kept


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
    for group in groups:
        is_repeat = any(
            overlap(column, earlier.columns[site], parameters)
            for earlier in kept
            for site, column in group.columns.items()
            if site in earlier.columns
        )
        if not is_repeat and any(_is_regular(c, parameters) for c in group.columns.values()):
            kept.append(group)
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
