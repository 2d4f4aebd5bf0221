"""Merging groups. Sites' children cannot be matched safely, so one site's are taken whole."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from redundancy_spiders.tables.groups import pairs_of
from redundancy_spiders.tables.merge.comparable import comparable
from redundancy_spiders.tables.merge.mentions import (
    AttributeShape,
    Feed,
    Mention,
    attribute_shape,
    typed,
)
from redundancy_spiders.tables.merge.voting import Trust
from redundancy_spiders.tables.model import LABEL, ColumnHeader, Group, Row, Table


@dataclass(frozen=True)
class GroupShape:
    fields: Mapping[str, AttributeShape]
    is_pairs: bool


def find_group_shapes(feeds: Sequence[Feed]) -> dict[str, GroupShape]:
    shapes = {}
    for name, groups in _groups_by_name(feeds).items():
        tables = [group.table for group in groups]
        fields = dict.fromkeys(field for table in tables for field in table.names)
        is_pairs = all(group.is_pairs for group in groups)
        shapes[name] = GroupShape({f: attribute_shape(f, tables, None) for f in fields}, is_pairs)
    return shapes


def with_lists_as_groups(feeds: Sequence[Feed]) -> list[Feed]:
    """Where one site's `cast` is a group, another's list of names fills the likeliest field."""
    groups_by_name = _groups_by_name(feeds)
    alike = []
    for feed_name, table in feeds:
        for name, groups in groups_by_name.items():
            if name in table.names:
                table = _as_group(table, name, groups)
        alike.append(Feed(feed_name, table))
    return alike


def merged_group(mentions: Sequence[Mention], name: str, shape: GroupShape, trust: Trust) -> object:
    """The children of the site that gives most values. Pairs take each label from any site."""
    giving = [mention for mention in mentions if mention.groups.get(name)]
    if not giving:
        return None
    giving.sort(key=lambda mention: -trust.overall.get(mention.site, 1))
    if not shape.is_pairs:
        fullest = max(giving, key=lambda mention: sum(map(len, mention.groups[name])))
        return [_typed(child, shape) for child in fullest.groups[name]]
    by_label: dict[str, Row] = {}
    for child in (child for mention in giving for child in mention.groups[name]):
        if LABEL in child:
            by_label.setdefault(comparable(child[LABEL][0]), child)
    return pairs_of(_typed(child, shape) for child in by_label.values())


def _groups_by_name(feeds: Sequence[Feed]) -> dict[str, list[Group]]:
    found: dict[str, list[Group]] = {}
    for feed in feeds:
        for name, group in feed.table.groups.items():
            found.setdefault(name, []).append(group)
    return found


def _as_group(table: Table, name: str, models: Sequence[Group]) -> Table:
    own = set(map(comparable, table.values(name)))
    shared = {
        field: len(own.intersection(map(comparable, known.values(field))))
        for known in (model.table for model in models)
        for field in known.names
    }
    field = max(shared, key=shared.__getitem__)
    children: list[list[Row]] = [
        [{field: (value,)} for value in row.get(name, ())] for row in table.rows
    ]
    group = Group((ColumnHeader(field),), children, is_pairs=not own and models[0].is_pairs)
    columns = tuple(column for column in table.columns if column.name != name)
    return replace(table, columns=columns, groups={**table.groups, name: group})


def _typed(child: Row, group: GroupShape) -> dict[str, object]:
    values: dict[str, object] = dict.fromkeys(group.fields)
    for name, cell in child.items():
        shape = group.fields[name]
        read = [typed(shape, text) for text in cell]
        values[name] = read if shape.is_list else read[0]
    return values
