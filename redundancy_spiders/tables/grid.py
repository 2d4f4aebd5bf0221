"""From the lines of a sheet to a table: finding the header, and the rows under it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from redundancy_spiders.tables.cells import read_cell
from redundancy_spiders.tables.groups import dotted_groups, sheet_groups
from redundancy_spiders.tables.headers import is_naming, read_header, refuse_repeated_headers
from redundancy_spiders.tables.model import (
    ColumnHeader,
    Group,
    Line,
    Row,
    Table,
    TableError,
    without_empty_rows,
)
from redundancy_spiders.values.shares import is_majority
from redundancy_spiders.values.types import PAIRS

TOP_LINES = 60
"""How many lines are looked at to find the header."""

_FEWEST_LINES_WITH_A_TITLE = 4  # The title, the header and two values.
_VALUE = re.compile(r"[-+$€£]?\d[\d.,/ -]*|(?:https?|file)://.*")


def table_from_lines(lines: Iterable[Line], with_groups: bool = True) -> Table:
    """The table in the lines that are not blank.

    People put titles and export details above a table, so the header is first looked for among
    the top lines. The lines under it are the rows, and dotted columns such as `cast.actor` are
    taken out of them as groups.
    """
    filled = iter(lines)
    top = list(islice(filled, TOP_LINES))
    if not top:
        raise TableError("it is empty. Give it a header, then a record a row.")
    start = _header_position(top)
    number, header = top[start]
    if not has_known_header(header) and (value := next(filter(_VALUE.fullmatch, header), None)):
        raise TableError(
            f"line {number} should name the columns, but it holds the value {value!r:.40}. "
            "Add a header above it."
        )
    refuse_repeated_headers(header)
    columns = [read_header(cell) for cell in header]
    names = [column.name for column in columns]
    body: Iterable[Line] = chain(top[start + 1 :], filled)
    groups: dict[str, Group] = {}
    if with_groups and (dotted_groups(names) or any(c.type == PAIRS for c in columns)):
        body = list(body)
        groups, taken = sheet_groups(columns, [cells for _, cells in body])
        names = ["" if name in taken else name for name in names]
    plain = distinct_columns(column for column in columns if column.name in names)
    return without_empty_rows(Table(plain, list(_rows(body, names)), groups=groups))


def has_known_header(cells: Iterable[str]) -> bool:
    words = (cell.partition(":")[0].strip() for cell in cells if not cell.rstrip().endswith(":"))
    return any(word.lower() == "url" or is_naming(word) for word in words)


def distinct_columns(columns: Iterable[ColumnHeader]) -> tuple[ColumnHeader, ...]:
    """Columns of one name are one column. One without a name, such as row numbers, is none."""
    by_name: dict[str, ColumnHeader] = {}
    for column in columns:
        by_name.setdefault(column.name, column)
    return tuple(column for column in by_name.values() if column.name)


def _header_position(top: Sequence[Line]) -> int:
    """Titles and export details are narrower than the table, or a blank line sets them off."""
    after_a_gap = [p for p in range(1, len(top)) if top[p][0] > top[p - 1][0] + 1]
    if all(len(_filled(line)) == 1 for line in top):
        has_title = 1 in after_a_gap and len(top) >= _FEWEST_LINES_WITH_A_TITLE
        first = 1 if has_title else 0
        likely = [0, 1, 2]
    else:
        first, *wide = [p for p in range(len(top)) if _heads_the_rest(top, p)]
        likely = [first, *(p for p in wide if p in after_a_gap)]
        if first and first not in after_a_gap and len(_filled(top[first - 1])) > 1:
            likely.append(first - 1)  # Narrower than its rows, which are then at fault.
    return next((p for p in likely if p < len(top) - 1 and has_known_header(top[p][1])), first)


def _heads_the_rest(top: Sequence[Line], position: int) -> bool:
    named, below = _filled(top[position]), [_filled(line) for line in top[position + 1 :]]
    if len(named) == 1 and any(len(cells) > 1 for cells in below[:2]):
        return False
    # The first column may hold row numbers, under no header.
    overflowing = sum(bool(cells - named - {0}) for cells in below)
    return not is_majority(overflowing, len(below))


def _filled(line: Line) -> set[int]:
    return {position for position, cell in enumerate(line[1]) if cell.strip()}


def _rows(lines: Iterable[Line], names: Sequence[str]) -> Iterator[Row]:
    for number, cells in lines:
        if len(cells) > len(names) and any(map(str.strip, cells[len(names) :])):
            raise TableError(
                f"line {number} has {len(cells)} cells, and the header has {len(names)}. "
                "Name every column, and put quotes around a value that holds the separator."
            )
        row: Row = {}
        for name, text in zip(names, cells, strict=False):
            if name and text and (cell := read_cell(text)):
                if name in row:  # Two columns have this name.
                    cell = tuple(dict.fromkeys(row[name] + cell))
                row[name] = cell
        yield row
