"""Writing a workbook that is ready to use, and that `xlsx_reading.py` reads back unchanged."""

from __future__ import annotations

import datetime
import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import count, islice, zip_longest
from typing import IO, Any, TypeAlias
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Font, NamedStyle, PatternFill
from openpyxl.utils import get_column_letter
from openpyxl.writer.excel import ExcelWriter

from redundancy_spiders.tables.cells import cell_text, guard, iso_date, read_cell, split_values
from redundancy_spiders.tables.formats.xlsx_reading import (
    CONTINUED,
    MAIN_SHEET,
    MONTH_FORMAT,
    VERBATIM_FORMAT,
    further_sheet,
)
from redundancy_spiders.tables.model import is_attribute
from redundancy_spiders.values.characters import writable

Rows: TypeAlias = Callable[[], Iterator[Mapping[str, Any]]]
"""Gives the rows from their start, each time that it is called."""

# Excel's limits.
ROWS_A_SHEET = 1_048_576
LINKS_A_SHEET = 65_530
_LONGEST_CELL = 32_767  # In units of UTF-16.
_LONGEST_LINK = 2_079
_EXACT_BELOW = 10**15
_FIRST_SURE_DAY = datetime.date(1900, 3, 1)  # Programs count the days before it differently.
_LONGEST_TITLE = 24  # Of 31, which leaves room for a number.

_NO_TIME = datetime.datetime(1980, 1, 1)  # The earliest that a ZIP file can hold.
_WIDEST_TEXT, _WIDEST_LINK, _FILTER_BUTTON = 60, 40, 4  # In characters.
_MOST_LINES, _POINTS_A_LINE = 8, 15
_MOST_DECIMALS = 6
_ADDRESS = re.compile(r"\w+://\S*$")
_WEB_ADDRESS = re.compile(r"https?://[^\s<>\"]+", re.IGNORECASE)
_CURRENCY = re.compile(r'[^"\\;\d]{1,5}')
_NOT_IN_A_TITLE = re.compile(r"[][:*?/\\']")


def write_workbook(
    file: IO[bytes],
    names: Sequence[str],
    rows: Rows,
    types: Mapping[str, str],
    groups: Mapping[str, Sequence[str]],
) -> None:
    """`types` are those that a wrapper declares, and `groups` are each group's aligned columns."""
    workbook = Workbook(write_only=True)
    for style in _styles():
        workbook.add_named_style(style)
    _write_table(workbook, MAIN_SHEET, names, rows, types)
    parent = [name for name in names if is_attribute(name) and "." not in name][:1]
    origin = [name for name in ("link", "url") if name in names]
    for group, columns in groups.items():
        title = _NOT_IN_A_TITLE.sub("_", writable(group))[:_LONGEST_TITLE]
        children = partial(_children, rows, columns)
        _write_table(workbook, title, [*parent, *columns, *origin], children, types)
    workbook.properties.created = workbook.properties.modified = _NO_TIME
    ExcelWriter(workbook, _TimelessZip(file, "w", ZIP_DEFLATED)).save()


def _styles() -> list[NamedStyle]:
    plain, top = Font(name="Calibri", size=11), Alignment(vertical="top")
    bold = Font(name="Calibri", size=11, bold=True)
    link = Font(name="Calibri", size=11, color="0563C1", underline="single")
    return [
        NamedStyle("Header", bold, PatternFill("solid", fgColor="E7ECF2")),
        NamedStyle("Value", plain, alignment=top),
        NamedStyle("Long text", plain, alignment=Alignment(vertical="top", wrap_text=True)),
        NamedStyle("Link", link, alignment=top),
    ]


def _children(rows: Rows, columns: Sequence[str]) -> Iterator[Mapping[str, Any]]:
    for row in rows():
        for values in zip_longest(*(row.get(name) or () for name in columns)):
            yield {**row, **dict(zip(columns, values, strict=True))}


@dataclass
class _Column:
    """What must be known of a column before its first cell is written."""

    name: str
    type: str | None
    width: int = 0
    decimals: int = 0
    cells: int = 1
    """How many its longest text takes."""

    def measure(self, value: object) -> None:
        text = _text(value)
        width = len(text) + sum(character > "\u2e7f" for character in text[:_WIDEST_TEXT])
        if _is_number(value):
            self.decimals = max(self.decimals, len(text.partition(".")[2]))
            width += len(text) // 3 + len(" USD.00") * (self.type == "money")
        widest = _WIDEST_LINK if _ADDRESS.match(text) else _WIDEST_TEXT
        self.width = max(self.width, min(width, widest))
        self.cells = max(self.cells, len(_pieces(text)))

    def headers(self) -> list[str]:
        name = writable(self.name)
        return [name, *(CONTINUED.format(name, part) for part in range(2, self.cells + 1))]

    def number_format(self, currency: object) -> str:
        """Only money is grouped, since a plain number may be a postcode."""
        if self.decimals > _MOST_DECIMALS:
            return "General"
        if self.type != "money":
            return f"#0.{'0' * self.decimals}" if self.decimals else "#0"
        amount = f"#,##0.{'0' * max(self.decimals, 2)}" if self.decimals else "#,##0"
        if not isinstance(currency, str) or not _CURRENCY.fullmatch(sign := writable(currency)):
            return amount
        return f'{amount} "{sign}"' if sign[-1].isalpha() else f'"{sign}"{amount}'


def _write_table(
    workbook: Workbook, title: str, names: Sequence[str], rows: Rows, types: Mapping[str, str]
) -> None:
    """On as many sheets as it takes."""
    columns = [
        _Column(name, "money" if f"_{name}_currency" in names else types.get(name))
        for name in names
    ]
    length = 0
    for row in rows():
        length += 1
        for column in columns:
            column.measure(row.get(column.name))
    waiting = rows()
    for number in count(1):
        sheet = _Sheet(workbook, further_sheet(title, number) if number > 1 else title, columns)
        sheet.write(islice(waiting, ROWS_A_SHEET - 1))
        if number * (ROWS_A_SHEET - 1) >= length:
            return


class _Sheet:
    def __init__(self, workbook: Workbook, title: str, columns: Sequence[_Column]) -> None:
        self._sheet: Any = workbook.create_sheet(title)
        self._columns = columns
        self._links = 0

    def write(self, rows: Iterator[Mapping[str, Any]]) -> None:
        sheet = self._sheet
        headers = [(text, column) for column in self._columns for text in column.headers()]
        if not headers:
            return
        for number, (text, column) in enumerate(headers, start=1):
            width = max(column.width + 2, min(len(text), _WIDEST_TEXT) + _FILTER_BUTTON)
            sheet.column_dimensions[get_column_letter(number)].width = width
        sheet.freeze_panes = "A2"
        sheet.append([self._text_cell(text, "Header", "@") for text, _ in headers])
        number = 1
        for number, row in enumerate(rows, start=2):
            cells = [cell for column in self._columns for cell in self._cells(column, row)]
            texts = (cell.value for cell in cells if cell is not None and cell.data_type == "s")
            if (lines := max(map(_lines, texts), default=1)) > 1:  # Not every program fits a row.
                sheet.row_dimensions[number].height = min(lines, _MOST_LINES) * _POINTS_A_LINE
            sheet.append(cells)
            sheet.row_dimensions.pop(number, None)
        sheet.auto_filter.ref = f"A1:{get_column_letter(len(headers))}{number}"

    def _cells(self, column: _Column, row: Mapping[str, Any]) -> list[Any]:
        value = row.get(column.name)
        if isinstance(value, bool):
            cells = [self._cell(value, "Value", "General")]
        elif _is_number(value):
            currency = row.get(f"_{column.name}_currency")
            cells = [self._cell(value, "Value", column.number_format(currency))]
        elif dated := _as_date(value, column.type):
            cells = [self._cell(dated[0], "Value", dated[1])]
        else:
            cells = self._text_cells(value)
        return cells + [None] * (column.cells - len(cells))

    def _text_cells(self, value: object) -> list[Any]:
        text = _text(value)
        if _WEB_ADDRESS.fullmatch(text) and len(text) <= _LONGEST_LINK and not _is_several(value):
            cell = self._text_cell(text, "Value", _text_format(value, text))
            if self._links < LINKS_A_SHEET:
                self._links += 1
                cell.style, cell.number_format, cell.hyperlink = "Link", cell.number_format, text
            return [cell]
        style = "Long text" if _lines(text) > 1 else "Value"
        return [self._text_cell(piece, style, _text_format(value, text)) for piece in _pieces(text)]

    def _text_cell(self, text: str, style: str, number_format: str) -> Any:
        cell = self._cell(text, style, number_format)
        cell.data_type = "s"  # So it is never a formula.
        return cell

    def _cell(self, value: Any, style: str, number_format: str) -> Any:
        cell = WriteOnlyCell(self._sheet, value)
        cell.style, cell.number_format = style, number_format
        return cell


def _is_number(value: object) -> bool:
    return isinstance(value, int | float) and abs(value) < _EXACT_BELOW


def _is_several(value: object) -> bool:
    return isinstance(value, list | tuple) and len(value) != 1


def _text(value: object) -> str:
    """One value stands as it is. Several are joined with bars, as in CSV."""
    if _is_several(value):
        text = writable(cell_text(value))
        return text if read_cell(text) == split_values(text.strip()) else guard(text)
    one = value[0] if isinstance(value, list | tuple) else value
    return writable(one if isinstance(one, str) else "|".join(split_values(cell_text([one]))))


def _text_format(value: object, text: str) -> str:
    """A text that a reader would split, or take for no value, is marked to be read as it is."""
    return "@" if _is_several(value) or read_cell(text) == (text,) else VERBATIM_FORMAT


def _pieces(text: str) -> list[str]:
    pieces, start = [], 0
    while start < len(text):
        piece = text[start : start + _LONGEST_CELL]
        if (units := len(piece.encode("utf-16-le")) // 2) > _LONGEST_CELL:
            piece = piece[: max(len(piece) - (units - _LONGEST_CELL), _LONGEST_CELL // 2)]
        pieces.append(piece)
        start += len(piece)
    return pieces


def _as_date(value: object, type_name: str | None) -> tuple[datetime.date, str] | None:
    """A date and its format. `2010-11` may be a season, unless it is declared to be a date."""
    if not isinstance(value, str):
        return None
    day, date_format = iso_date(value), "yyyy-mm-dd"
    if not day and type_name == "date":
        day, date_format = iso_date(f"{value}-01"), MONTH_FORMAT
    return (day, date_format) if day and day >= _FIRST_SURE_DAY else None


def _lines(text: str) -> int:
    """About how many it takes when wrapped. An address is not wrapped."""
    if _ADDRESS.match(text):
        return 1
    lines = text.split("\n", _MOST_LINES)
    return sum(math.ceil(len(line) / _WIDEST_TEXT) or 1 for line in lines)


class _TimelessZip(ZipFile):
    """The same rows give the same bytes."""

    def open(self, name: str | ZipInfo, *args: Any, **kwargs: Any) -> IO[bytes]:
        if isinstance(name, ZipInfo):
            name.date_time = _NO_TIME.timetuple()[:6]
        return super().open(name, *args, **kwargs)
