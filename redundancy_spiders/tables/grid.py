"""From the lines of a sheet to a table: finding the header, and the rows under it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from redundancy_spiders.tables.cells import read_cell
from redundancy_spiders.tables.headers import is_naming, read_header
from redundancy_spiders.tables.model import Column, Line, Row, Table, TableError

TOP_LINES = 60
"""How many lines are looked at to find the header."""

_VALUE = re.compile(r"[-+$€£]?\d[\d.,/ -]*|(?:https?|file)://.*")


def table_from_lines(lines: Iterable[Line]) -> Table:
    """The table in the lines that are not blank."""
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
    columns = [read_header(cell) for cell in header]
    rows = list(_rows(chain(top[start + 1 :], filled), [column.name for column in columns]))
    return Table(distinct_columns(columns), rows)


def has_known_header(cells: Iterable[str]) -> bool:
    words = (cell.partition(":")[0].strip() for cell in cells if not cell.rstrip().endswith(":"))
    return any(word.lower() == "url" or is_naming(word) for word in words)


def distinct_columns(columns: Iterable[Column]) -> tuple[Column, ...]:
    """Columns of one name are one column. One without a name, such as row numbers, is none."""
    by_name: dict[str, Column] = {}
    for column in columns:
        by_name.setdefault(column.name, column)
    return tuple(column for column in by_name.values() if column.name)


def _header_position(top: Sequence[Line]) -> int:
    """Titles and export details are narrower than the table, or a blank line sets them off."""
    wide = [position for position in range(len(top)) if _heads_the_rest(top, position)]
    after_a_gap = [p for p in wide[1:] if top[p][0] > top[p - 1][0] + 1]
    # A header may be narrower than its rows too, and then the rows are at fault.
    narrow = [p for p in range(wide[0]) if len(_filled(top[p])) > 1]
    is_one_column = all(len(_filled(line)) == 1 for line in top)
    for position in [wide[0], *after_a_gap, *narrow[-1:], *(wide[1:3] if is_one_column else [])]:
        if has_known_header(top[position][1]) and (position < wide[0] or top[position + 1 :]):
            is_detail = position < wide[0] and top[position + 1][0] > top[position][0] + 1
            if not is_detail:
                return position
    return 1 if is_one_column and after_a_gap[:1] == [1] and len(top) > 3 else wide[0]


def _heads_the_rest(top: Sequence[Line], position: int) -> bool:
    named, below = _filled(top[position]), [_filled(line) for line in top[position + 1 :]]
    if len(named) == 1 and any(len(cells) > 1 for cells in below[:2]):
        return False
    # The first column may hold row numbers, under no header.
    overflowing = sum(bool(cells - named - {0}) for cells in below)
    return overflowing <= len(below) / 2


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
                row[name] = tuple(dict.fromkeys(row[name] + cell)) if name in row else cell
        if row:
            yield row
