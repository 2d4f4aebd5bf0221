"""A table's cells in the columns where a browser draws them, through `rowspan` and `colspan`."""

from __future__ import annotations

from collections.abc import Iterable
from copy import deepcopy

from redundancy_spiders.pages.text import Element

_MOST_COLUMNS = 1000  # The HTML Standard's limit on `colspan`.


def grid_of(rows: Iterable[Element]) -> dict[Element, list[Element]]:
    """For each of a table's rows, the cell that covers each column. A cell may recur."""
    grid: dict[Element, list[Element]] = {}
    reaching: dict[int, tuple[Element, int]] = {}
    for row in rows:
        covered = {column: cell for column, (cell, _) in reaching.items()}
        reaching = {at: (cell, left - 1) for at, (cell, left) in reaching.items() if left > 1}
        column = 0
        for cell in row.iterchildren("td", "th"):
            while column in covered:
                column += 1
            for at in range(column, min(column + _span(cell, "colspan"), _MOST_COLUMNS)):
                covered[at] = cell
                if (height := _span(cell, "rowspan")) > 1:
                    reaching[at] = cell, height - 1
        grid[row] = [covered[at] for at in sorted(covered)]
    return grid


def table_of(row: Element) -> Element | None:
    return next(row.iterancestors("table"), None)


def filled_rows(rows: list[Element]) -> list[Element]:
    """Copies of table rows with one cell for each column.

    A cell that reaches down is in each of its rows. One that reaches across is followed by blanks.
    """
    grid: dict[Element, list[Element]] = {}
    for table in dict.fromkeys(map(table_of, rows)):
        grid |= grid_of(() if table is None else table.xpath("tr | */tr"))
    return [_filled(row, grid[row]) if row in grid else row for row in rows]


def _filled(row: Element, cells: list[Element]) -> Element:
    copy = row.makeelement("tr")
    if cells == list(row):  # As most rows are. One copy costs less than one for each cell.
        copy.extend(list(deepcopy(row)))
        return copy
    for before, cell in zip([None, *cells], cells, strict=False):
        copy.append(row.makeelement("td") if cell is before else deepcopy(cell))
    return copy


def _span(cell: Element, name: str) -> int:
    if (value := cell.get(name)) is None:
        return 1
    value = value.strip()
    return max(int(value), 1) if value.isdecimal() and len(value) < 6 else 1
