"""Reading an xlsx workbook, with each cell as its owner sees it."""

import datetime
import re
import warnings
import zipfile
from collections.abc import Iterator
from io import BytesIO
from itertools import chain, islice
from typing import Any

from redundancy_spiders.tables.cells import cell_text
from redundancy_spiders.tables.grid import TOP_LINES, has_known_header
from redundancy_spiders.tables.model import Line, Numeral, TableError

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
            sheets = [_lines(s) for s in workbook.worksheets if s.sheet_state == "visible"]
            tops = [list(islice(lines, TOP_LINES)) for lines in sheets]
            best = max(
                range(len(sheets)), key=lambda position: _likeness_to_a_table(tops[position])
            )
            yield from chain(tops[best], sheets[best])
    except TableError:
        raise
    except Exception as error:  # openpyxl passes on whatever its parsers raise.
        raise TableError("it is not a whole xlsx workbook. Save it as xlsx or CSV.") from error


def _lines(sheet: Any) -> Iterator[Line]:
    sheet.reset_dimensions()  # Some programs state a size of one cell.
    for number, cells in enumerate(sheet.iter_rows(), start=1):
        texts = [_text(cell) for cell in cells]
        if any(map(str.strip, texts)):
            yield number, texts


def _likeness_to_a_table(top: list[Line]) -> tuple[bool, bool, bool]:
    lines = [cells for _, cells in top]
    is_wide = sum(sum(map(bool, cells)) > 1 for cells in lines) > 1
    return len(lines) > 1, any(map(has_known_header, lines)), is_wide


def _text(cell: Any) -> str:
    value = cell.value
    if value is None or cell.data_type == "e":
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return _number(value, cell.number_format or "")
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return str(value)


def _number(value: float, number_format: str) -> Numeral:
    """A format such as `0.00` or `0000000000` shows zeros that the number itself lacks."""
    plain = cell_text(int(value) if value == int(value) else float(f"{value:.15g}"))
    whole, _, fraction = plain.partition(".")
    if digits := _FIXED_DIGITS.fullmatch(number_format):
        whole, fraction = whole.zfill(len(digits[1])), fraction.ljust(len(digits[2] or ""), "0")
    return Numeral(f"{whole}.{fraction}" if fraction else whole)
