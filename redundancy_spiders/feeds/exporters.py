"""Exporters for the formats that spreadsheets open. Text from a page stays text in both."""

from __future__ import annotations

import re
from collections.abc import Mapping
from io import BytesIO
from typing import Any

from itemadapter import ItemAdapter
from scrapy.exporters import BaseItemExporter, CsvItemExporter

from redundancy_spiders.tables.cells import cell_text, guard, read_cell, split_values

_ROWS_A_SHEET = 1_048_576
_LONGEST_CELL = 32_767
_EXACT_BELOW = 10**15  # A spreadsheet keeps 15 digits of a number.
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class CsvExporter(CsvItemExporter):
    """Joins lists with `|`, and puts an apostrophe before what looks like a formula."""

    def serialize_field(self, field: Mapping[str, Any], name: str, value: Any) -> str:
        return guard(cell_text(BaseItemExporter.serialize_field(self, field, name, value)))


class XlsxExporter(BaseItemExporter):
    """Writes a workbook row by row, and goes on to another sheet when one is full."""

    def __init__(self, file: BytesIO, **kwargs: Any) -> None:
        from openpyxl import Workbook  # Every crawl imports every exporter.

        super().__init__(dont_fail=True, **kwargs)
        self._file = file
        self._workbook = Workbook(write_only=True)
        self._sheet: Any = None
        self._rows_left = 0

    def export_item(self, item: Any) -> None:
        if self.fields_to_export is None:
            self.fields_to_export = list(ItemAdapter(item).field_names())
        fields = dict(self.get_serialized_fields(item, include_empty=True))
        if not self._rows_left:
            self._start_sheet(list(fields))
        self._sheet.append([self._cell(value) for value in fields.values()])
        self._rows_left -= 1

    def finish_exporting(self) -> None:
        self._workbook.save(self._file)

    def _start_sheet(self, header: list[str]) -> None:
        number = len(self._workbook.worksheets) + 1
        self._sheet = self._workbook.create_sheet("items" if number == 1 else f"items {number}")
        self._sheet.freeze_panes = "A2"
        self._sheet.append([self._cell(name) for name in header])
        self._rows_left = _ROWS_A_SHEET - 1

    def _cell(self, value: object) -> object:
        from openpyxl.cell import WriteOnlyCell

        if isinstance(value, int | float) and abs(value) < _EXACT_BELOW:
            return value
        if not (text := _NOT_IN_XML.sub("", cell_text(value))):
            return None
        # The cell's type keeps a formula from running, so few texts need the apostrophe.
        reads_back = read_cell(text) == split_values(text.strip())
        cell = WriteOnlyCell(self._sheet, (text if reads_back else guard(text))[:_LONGEST_CELL])
        cell.data_type = "s"
        cell.number_format = "@"
        return cell
