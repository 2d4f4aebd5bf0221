"""Groups in a sheet: a column `cast.actor` for each field, with a place for each child."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from redundancy_spiders.tables.cells import read_cell, read_places
from redundancy_spiders.tables.model import (
    LABEL,
    VALUE,
    ColumnHeader,
    Group,
    Row,
    TableError,
    is_attribute,
    is_feed,
)
from redundancy_spiders.values.types import PAIRS

PAIR_COLUMNS = (ColumnHeader(LABEL), ColumnHeader(VALUE))

_FIELD_COLUMN = re.compile(r"([^.]+)\.([^\W\d_][^.]*)")


def children_of(value: Any) -> Sequence[Mapping[str, Any]]:
    """The children in an item's group. Pairs give one for each label."""
    if isinstance(value, Mapping):
        return [{LABEL: label, VALUE: each} for label, each in value.items()]
    return value or ()


def pairs_of(children: Iterable[Mapping[str, Any]]) -> dict[str, Any]:
    """The inverse of `children_of`. Of two values with one label, the first stays."""
    pairs: dict[str, Any] = {}
    for child in children:
        if child.get(LABEL) is not None and child.get(VALUE) is not None:
            pairs.setdefault(str(child[LABEL]), child[VALUE])
    return pairs


def dotted_groups(names: Sequence[str]) -> dict[str, list[str]]:
    """The fields of each group among a header's names. One dotted name alone is no group."""
    fields = defaultdict(list)
    for match in filter(None, map(_FIELD_COLUMN.fullmatch, dict.fromkeys(names))):
        fields[match[1]].append(match[2])
    return {
        group: found
        for group, found in fields.items()
        if len(found) > 1 and group not in names and is_attribute(group)
    }


def sheet_groups(
    columns: Sequence[ColumnHeader], lines: Sequence[Sequence[str]]
) -> tuple[dict[str, Group], set[str]]:
    """The groups in a sheet's lines, and the names of the columns that they take up."""
    names = [column.name for column in columns]

    def texts(name: str) -> list[str]:
        place = names.index(name)
        return [cells[place] if place < len(cells) else "" for cells in lines]

    groups: dict[str, Group] = {}
    taken: set[str] = set()
    for group, fields in dotted_groups(names).items():
        own = {field: f"{group}.{field}" for field in fields}
        cells = {field: texts(name) for field, name in own.items()}
        # A feed's attribute may have a dot in its name, and `-a rows` gives such columns too.
        has_several = any("|" in text for found in cells.values() for text in found)
        is_pairs = set(fields) == {LABEL, VALUE}
        if is_feed(names) and not has_several and not is_pairs:
            continue
        declared = tuple(replace(columns[names.index(own[f])], name=f) for f in fields)
        children = [_children(fields, line) for line in zip(*cells.values(), strict=True)]
        groups[group] = Group(declared, children, is_pairs=is_pairs)
        taken.update(own.values())
    for column in columns:
        if column.type == PAIRS:
            children = [read_pairs(column.name, text) for text in texts(column.name)]
            groups[column.name] = Group(PAIR_COLUMNS, children, is_pairs=True)
            taken.add(column.name)
    return groups, taken


def read_pairs(name: str, text: str) -> list[Row]:
    """The pairs in a cell: a JSON object, or `Weight: 2 kg|Colour: red`."""
    try:
        if text.lstrip().startswith("{"):
            pairs = json.loads(text, parse_int=str, parse_float=str)
        else:
            pairs = dict(pair.split(":", 1) for pair in read_cell(text))
    except (ValueError, RecursionError):
        raise TableError(
            f"the header says that {name} holds pairs, but {text!r:.40} is none. "
            'Write them like {"Weight": "2 kg"}, or like Weight: 2 kg|Colour: red.'
        ) from None
    return [{LABEL: (k.strip(),), VALUE: (str(v).strip(),)} for k, v in pairs.items() if k and v]


def _children(fields: Sequence[str], texts: Sequence[str]) -> list[Row]:
    places = zip_longest(*map(read_places, texts), fillvalue=())
    children = (
        {f: cell for f, cell in zip(fields, cells, strict=True) if cell} for cells in places
    )
    return list(filter(None, children))
