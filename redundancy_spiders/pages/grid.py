"""A table's cells in the columns where a browser draws them, and copies of them as records."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from copy import deepcopy
from math import inf

from redundancy_spiders.pages.reader import seen_text
from redundancy_spiders.pages.text import Element, squeeze

HEADING = "data-heading"
"""On a copied row, the text of the banner above it. On a turned cell, its row's label."""

_MOST_COLUMNS = 1000  # The HTML Standard's limit on `colspan`.


def grid_of(rows: Iterable[Element]) -> dict[Element, list[Element]]:
    """For each of a table's rows, the cell that covers each column. A cell may recur."""
    grid: dict[Element, list[Element]] = {}
    reaching: dict[int, tuple[Element, float]] = {}
    group = None
    for row in rows:
        if row.getparent() is not group:  # No cell reaches out of its `thead` or `tbody`.
            group, reaching = row.getparent(), {}
        covered = {column: cell for column, (cell, _) in reaching.items()}
        reaching = {at: (cell, left - 1) for at, (cell, left) in reaching.items() if left > 1}
        column = 0
        for cell in row.iterchildren("td", "th"):
            while column in covered:
                column += 1
            for at in range(column, min(column + (_span(cell, "colspan") or 1), _MOST_COLUMNS)):
                covered[at] = cell
                if (height := _span(cell, "rowspan") or inf) > 1:
                    reaching[at] = cell, height - 1
        grid[row] = [covered[at] for at in sorted(covered)]
    return grid


def table_of(row: Element) -> Element | None:
    return next(row.iterancestors("table"), None)


def rows_of(table: Element | None) -> list[Element]:
    """Not those of the tables inside it."""
    children = () if table is None else table.iterchildren("*")
    return [row for each in children for row in _as_rows(each)]


def is_banner(cells: Sequence[Element]) -> bool:
    """Whether a row of a grid is one cell across several columns."""
    return len(cells) > 1 and cells[0] is cells[1] and not any(map(seen_text, _others(cells)))


def filled_rows(rows: list[Element]) -> list[Element]:
    """Copies of table rows with one cell for each column.

    A cell that reaches down is in each of its rows. One that reaches across is followed by blanks.
    """
    wanted, copies = set(rows), {}
    for table in dict.fromkeys(map(table_of, rows)):
        banner = ""
        for row, cells in grid_of(rows_of(table)).items():
            if row in wanted:
                copies[row] = _filled(row, cells)
                if banner:
                    copies[row].set(HEADING, banner)
            elif is_banner(cells):
                banner = squeeze(seen_text(cells[0])) or banner
    return [copies.get(row, row) for row in rows]


def parted_row(row: Element, width: int) -> Iterator[Element]:
    """The records that stand side by side in a filled row, each of so many cells."""
    cells = list(row)
    for start in range(0, len(cells), width):
        part = row.makeelement("tr", dict(row.items()))
        part.extend(cells[start : start + width])
        yield part


def turned_table(table: Element) -> list[Element]:
    """A row for each column but the first, which labels the cells."""
    grid = [cells for cells in grid_of(rows_of(table)).values() if cells and not is_banner(cells)]
    records = [table.makeelement("tr") for _ in range(max(map(len, grid), default=1) - 1)]
    for label, *cells in grid:
        heading = squeeze(seen_text(label))
        for record, cell in zip(records, cells, strict=False):
            copy = deepcopy(cell)
            copy.tag, copy.tail = "td", None
            copy.attrib.pop("colspan", "")
            copy.set(HEADING, heading)
            record.append(copy)
    return records


def _as_rows(child: Element) -> Iterable[Element]:
    return [child] if child.tag == "tr" else child.iterchildren("tr")


def _others(cells: Sequence[Element]) -> Iterator[Element]:
    return (cell for cell in cells if cell is not cells[0])


def _filled(row: Element, cells: list[Element]) -> Element:
    copy = row.makeelement("tr")
    if cells == list(row):  # As most rows are. One copy costs less than one for each cell.
        copy.extend(list(deepcopy(row)))
        return copy
    for before, cell in zip([None, *cells], cells, strict=False):
        copy.append(row.makeelement("td") if cell is before else deepcopy(cell))
    return copy


def _span(cell: Element, name: str) -> int:
    """A `rowspan` of 0 reaches to the end."""
    value = cell.get(name, "1").strip()
    return int(value) if value.isdecimal() and len(value) < 6 else 1
