"""A table in memory."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import TypeAlias

Cell: TypeAlias = tuple[str, ...]
Row: TypeAlias = dict[str, Cell]
Line: TypeAlias = tuple[int, list[str]]
"""The cells of a line as the file has them, after the line's number."""

PROVENANCE = ("url", "site", "link")
FILLED = "_filled"
"""The column that names the attributes which a crawl filled in rather than read."""
SOURCES = "_sources"
"""The column in which a merged row names its sites."""
LABEL, VALUE = "label", "value"
"""The fields of pairs, where they are spelled as a group."""


class TableError(ValueError):
    """Why a file holds no table: the cause, then what to try. The file is named later."""


class Numeral(str):
    """A number that its file marked as one, spelled with a decimal point and no grouping."""

    __slots__ = ()


@dataclass(frozen=True)
class ColumnHeader:
    name: str
    """The header in lower case, with `_` for spaces."""
    type: str | None = None
    """The type that the header declares, as in `price:money`."""
    is_list: bool = False
    """The header declares a list, as in `cast:list`."""


@dataclass(frozen=True)
class Table:
    columns: tuple[ColumnHeader, ...]
    rows: list[Row]
    """Each row's values by column name. An empty cell has no entry."""
    arrays: frozenset[str] = frozenset()
    """The columns that the file itself holds as lists, however short."""
    groups: Mapping[str, Group] = field(default_factory=dict)
    """The records inside the rows. They are not among the columns."""

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def values(self, name: str) -> list[str]:
        return [value for row in self.rows for value in row.get(name, ())]

    def holds_lists(self, column: ColumnHeader) -> bool:
        if column.is_list or column.name in self.arrays:
            return True
        return any(len(row.get(column.name, ())) > 1 for row in self.rows)


@dataclass(frozen=True)
class Group:
    """The records inside each row of a table, such as a film's cast."""

    columns: tuple[ColumnHeader, ...]
    children: list[list[Row]]
    """Those of each row of the table, in the rows' order."""
    arrays: frozenset[str] = frozenset()
    is_pairs: bool = False
    """Its columns are `label` and `value`, and items hold it as one object."""

    @property
    def table(self) -> Table:
        """All the children as one table."""
        return Table(self.columns, [row for rows in self.children for row in rows], self.arrays)


def without_empty_rows(table: Table) -> Table:
    groups = table.groups
    kept = [
        number
        for number, row in enumerate(table.rows)
        if row or any(group.children[number] for group in groups.values())
    ]
    return replace(
        table,
        rows=[table.rows[number] for number in kept],
        groups={n: replace(g, children=[g.children[i] for i in kept]) for n, g in groups.items()},
    )


def is_attribute(name: str) -> bool:
    """Whether a column describes the entity, rather than where or how its row was read."""
    return name not in PROVENANCE and not name.startswith("_")


def is_feed(names: Collection[str]) -> bool:
    """Whether these are the columns of a crawl or a merge, whose values are exactly as meant."""
    return ("url" in names and "site" in names) or SOURCES in names
