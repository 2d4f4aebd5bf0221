"""Attributes with several values. Sites agree best on the first, so its rule wins the mapping."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from redundancy_spiders.methods.weir.columns import Column
from redundancy_spiders.methods.weir.generation import Family
from redundancy_spiders.methods.weir.mappings import Group
from redundancy_spiders.methods.weir.pairs import Site
from redundancy_spiders.methods.weir.parameters import Parameters
from redundancy_spiders.values.spelling import fold


def widened(group: Group, sites: Mapping[str, Site], parameters: Parameters) -> Group:
    """The group with each rule replaced by the list that its value is a member of, if any is."""
    if any(column.type != "text" for column in group.columns.values()):
        return group
    options = {
        site: [column, *_lists_around(column, sites[site], parameters)]
        for site, column in group.columns.items()
    }
    vocabulary = {fold(text) for column in group.columns.values() for text in column.texts}
    columns = dict(group.columns)
    for site, column in group.columns.items():
        elsewhere: dict[str, set[str]] = {}
        for other in options.keys() - {site}:
            for key, row in sites[other].rows.items():
                texts = (text for option in options[other] for text in option.cells[row])
                elsewhere.setdefault(key, set()).update(map(fold, texts))
        best = 0.0
        for option in options[site][1:]:
            further = [
                fold(text) in vocabulary or fold(text) in elsewhere.get(key, ())
                for key, row in sites[site].rows.items()
                for text in option.cells[row]
                if text not in column.cells[row]
            ]
            gain = sum(further) - parameters.confirmed_share * len(further)
            if gain > best:
                best, columns[site] = gain, option
    return Group(columns, is_list=any(column.is_list for column in columns.values()))


def _lists_around(column: Column, site: Site, parameters: Parameters) -> Iterator[Column]:
    for other in site.lists_sharing_a_node(column):
        if other is not column and _keeps_to_label(column, other):
            contained = sum(
                bool(cell) and set(cell) <= set(wider) and not places.isdisjoint(wider_places)
                for cell, wider, places, wider_places in zip(
                    column.cells, other.cells, column.places, other.places, strict=True
                )
            )
            if contained >= parameters.contained_share * column.filled:
                yield other


def _keeps_to_label(column: Column, wider: Column) -> bool:
    """A value with a label of its own is no member of the list of a whole section."""
    own, shared = (_nearest_label(each) for each in (column, wider))
    return own is None or own == shared or column.candidate.family is not Family.LABEL


def _nearest_label(column: Column) -> str | None:
    return min(column.labels, key=lambda rule: rule.length).label if column.labels else None
