"""Reading an xlsx workbook, with each cell as its owner sees it."""

import datetime
import re
import warnings
import zipfile
from collections.abc import Iterator
from io import BytesIO
from itertools import count, islice
from typing import Any

from redundancy_spiders.tables.cells import cell_text, guard, join_values
from redundancy_spiders.tables.grid import TOP_LINES, has_known_header
from redundancy_spiders.tables.model import Line, Numeral, TableError

MAIN_SHEET = "items"
VERBATIM_FORMAT = "@_|"
"""Marks a text in which a bar parts no list. It shows as any text, and survives being saved."""
MONTH_FORMAT = "yyyy-mm"
CONTINUED = "{} (part {})"
"""The header of a column that takes what is too long for the cell before."""

_LARGEST_UNPACKED = 2_000_000_000
_FIXED_DIGITS = re.compile(r"(0+)(?:\.(0+))?")


def workbook_lines(body: bytes) -> Iterator[Line]:
    """The lines of the first visible sheet that holds a table rather than notes."""
    from openpyxl import load_workbook  # Slow to import, and most tables are text.

    try:
        parts = zipfile.ZipFile(BytesIO(body)).infolist()
        if sum(part.file_size for part in parts) > _LARGEST_UNPACKED:
            raise TableError("it unpacks to more than 2 GB. Save a part of it as CSV.")
        with warnings.catch_warnings(action="ignore"):  # About styles and extensions.
            workbook = load_workbook(BytesIO(body), read_only=True, data_only=True)
            sheets = {s.title: s for s in workbook.worksheets if s.sheet_state == "visible"}
            tops = {title: list(islice(_lines(s), TOP_LINES)) for title, s in sheets.items()}
            best = max(tops, key=lambda title: _likeness_to_a_table(title, tops[title]))
            yield from _lines(sheets[best])
            for number in count(2):
                title = further_sheet(best, number)
                if best != MAIN_SHEET or title not in sheets or tops[title][:1] != tops[best][:1]:
                    return
                yield from islice(_lines(sheets[title]), 1, None)
    except TableError:
        raise
    except Exception as error:  # openpyxl passes on whatever its parsers raise.
        raise TableError("it is not a whole xlsx workbook. Save it as xlsx or CSV.") from error


def further_sheet(title: str, number: int) -> str:
    """Where a table goes on when a sheet is full."""
    return f"{title} {number}"


def _lines(sheet: Any) -> Iterator[Line]:
    sheet.reset_dimensions()  # Some programs state a size of one cell.
    continuing: list[int] = []
    for number, cells in enumerate(sheet.iter_rows(), start=1):
        texts = [_text(cell) for cell in cells]
        if number == 1:
            continuing = _continuing(texts)
        for place in reversed(continuing):
            if place < len(texts) and (rest := texts[place]):
                texts[place - 1], texts[place] = texts[place - 1] + rest * (number > 1), ""
        for place, cell in enumerate(cells):
            if cell.data_type == "s" and cell.number_format == VERBATIM_FORMAT:
                texts[place] = guard(join_values([texts[place]]))
        if any(map(str.strip, texts)):
            yield number, texts


def _continuing(header: list[str]) -> list[int]:
    """The places of the columns that each go on with the one before."""
    places, start = [], 0
    for place, text in enumerate(header):
        if text == CONTINUED.format(header[start], place - start + 1):
            places.append(place)
        else:
            start = place
    return places


def _likeness_to_a_table(title: str, top: list[Line]) -> tuple[bool, ...]:
    lines = [cells for _, cells in top]
    is_wide = sum(sum(map(bool, cells)) > 1 for cells in lines) > 1
    return len(lines) > 1, title == MAIN_SHEET, any(map(has_known_header, lines)), is_wide


def _text(cell: Any) -> str:
    value = cell.value
    if value is None or cell.data_type == "e":
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return _number(value, cell.number_format or "")
    if isinstance(value, datetime.datetime):
        if cell.number_format.lower().replace("\\", "") == MONTH_FORMAT and value.day == 1:
            return f"{value:%Y-%m}"
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return str(value)


def _number(value: float, number_format: str) -> Numeral:
    """A format such as `0.00` or `0000000000` shows zeros that the number itself lacks."""
    plain = cell_text(int(value) if value == int(value) else float(f"{value:.15g}"))
    whole, _, fraction = plain.partition(".")
    if digits := _FIXED_DIGITS.fullmatch(number_format):
        whole, fraction = whole.zfill(len(digits[1])), fraction.ljust(len(digits[2] or ""), "0")
    return Numeral(f"{whole}.{fraction}" if fraction else whole)
