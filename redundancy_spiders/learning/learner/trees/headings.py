"""The rows that head a table, and what they call its columns."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice, takewhile

from redundancy_spiders.learning.learner.parameters import PARAMETERS
from redundancy_spiders.pages.grid import grid_of, is_banner, table_of
from redundancy_spiders.pages.reader import seen_text
from redundancy_spiders.pages.text import Element, squeeze

_MOST_HEADER_ROWS = 5
_FIRST_ROWS = f"(tr | */tr)[position() <= {_MOST_HEADER_ROWS + 1}]"
_LEAST_PLAIN_COLUMNS = 3


def column_headings(row: Element) -> list[str]:
    """For each column of a row's table, the texts above it, if its first rows name the columns."""
    columns = zip(*header_rows(row).values(), strict=False)
    lines = (dict.fromkeys(line for cell in cells for line in _lines(cell)) for cells in columns)
    return [squeeze(" ".join(own)) for own in lines]


def header_rows(row: Element) -> dict[Element, list[Element]]:
    """Those of a row's table that stand above it, each with a cell for every column."""
    table = table_of(row)
    grid = grid_of([] if table is None else table.xpath(_FIRST_ROWS))
    grid = {r: cells for r, cells in grid.items() if len(set(cells)) > 1 and not is_banner(cells)}
    above = list(islice(takewhile(lambda each: each is not row, grid), _MOST_HEADER_ROWS))
    headers = [each for each in above if _is_marked_as_header(each, grid[each])]
    if above and not headers and _names_columns(*grid.values()):
        headers = above[:1]
    width = max((len(grid[each]) for each in headers), default=0)
    return {r: grid[r] for r in headers if len(grid[r]) == width and any(map(seen_text, grid[r]))}


def is_emphasised(cell: Element) -> bool:
    marked = (each for each in cell.iter("th", "b", "strong") if seen_text(each))
    return seen_text(next(marked, cell.makeelement("b"))) == seen_text(cell)


def _lines(cell: Element) -> list[str]:
    """A long heading goes on with a menu for sorting, or with an explanation."""
    text = seen_text(cell)
    return text.split("\n")[: 1 if len(text) > PARAMETERS.longest_label else None]


def _is_marked_as_header(row: Element, cells: Sequence[Element]) -> bool:
    """A row of filters or buttons names nothing."""
    is_in_head = any(group.tag == "thead" for group in islice(row.iterancestors(), 1))
    is_marked = is_in_head or all(cell.tag == "th" for cell in cells[1:])
    return is_marked and not (row.getprevious() is not None and row.xpath(".//input | .//select"))


def _names_columns(first: Sequence[Element], *later: Sequence[Element]) -> bool:
    """Old pages head their columns with ordinary cells. These differ from those below them."""

    def look(cells: Sequence[Element]) -> tuple[object, ...]:
        row = cells[-1].getparent()
        styles = () if row is None else (row.get(n) for n in ("class", "bgcolor", "style"))
        return *styles, cells[-1].get("class"), all(map(is_emphasised, cells))

    def has_digits(cells: Sequence[Element]) -> bool:
        return any(character.isdigit() for cell in cells for character in seen_text(cell))

    if all(map(is_emphasised, first)) and not any(
        all(map(is_emphasised, row)) for row in later[-1:]
    ):
        return True
    if len(first) < _LEAST_PLAIN_COLUMNS:
        return False
    if has_digits(first):  # As in `Unit 1`, above numbers.
        columns = zip(first, *later, strict=False)
        worded = ([any(map(str.isalpha, seen_text(cell))) for cell in own] for own in columns)
        return len(later) > 1 and 2 * sum(own[0] and not any(own[1:]) for own in worded) > len(
            first
        )
    differing = [has_digits(cells) or look(cells) != look(first) for cells in later]
    return 2 * sum(differing) > len(differing)
