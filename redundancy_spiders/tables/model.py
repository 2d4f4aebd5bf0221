"""A table in memory."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

Cell: TypeAlias = tuple[str, ...]
Row: TypeAlias = dict[str, Cell]

PROVENANCE = ("url", "site", "link")


class Numeral(str):
    """A number that its file marked as one, spelled with a decimal point and no grouping."""

    __slots__ = ()


@dataclass(frozen=True)
class Column:
    name: str
    """The header in lower case, with `_` for spaces."""
    type: str | None = None
    """The type that the header declares, as in `price:money`."""
    is_list: bool | None = None
    """What the header or the file's own structure says, if either does."""


@dataclass(frozen=True)
class Table:
    columns: tuple[Column, ...]
    rows: list[Row]
    """Each row's values by column name. An empty cell has no entry."""

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def values(self, name: str) -> list[str]:
        return [value for row in self.rows for value in row.get(name, ())]

    def holds_lists(self, column: Column) -> bool:
        if column.is_list is not None:
            return column.is_list
        return any(len(row.get(column.name, ())) > 1 for row in self.rows)


def is_attribute(name: str) -> bool:
    """Whether a column describes the entity, rather than where or how its row was read."""
    return name not in PROVENANCE and not name.startswith("_")
