"""Scrapy's exporters, made to know groups. In a spreadsheet, text from a page stays text."""

from __future__ import annotations

import errno
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import datetime
from functools import cached_property
from io import BytesIO
from typing import IO, Any, ClassVar, Self
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from itemadapter import ItemAdapter
from lxml import etree
from scrapy import exporters
from scrapy.crawler import Crawler
from scrapy.exporters import BaseItemExporter

from redundancy_spiders.crawling.outcome import wrapper_of
from redundancy_spiders.feeds.layout import GroupLayout
from redundancy_spiders.tables.cells import cell_text, guard, read_cell, split_values
from redundancy_spiders.tables.groups import children_of
from redundancy_spiders.values.characters import writable

_ROWS_A_SHEET = 1_048_576
_NO_TIME = datetime(1980, 1, 1)  # The earliest that a ZIP file can hold.
_LONGEST_CELL = 32_767
_EXACT_BELOW = 10**15  # A spreadsheet keeps 15 digits of a number.


class _WithGroups(BaseItemExporter):
    """Reshapes each item by its `layout`, for the exporter that comes next among the bases."""

    has_columns: ClassVar[bool] = False
    _crawler: Crawler | None = None

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        exporter = cls(*args, **kwargs)
        exporter._crawler = crawler
        return exporter

    @cached_property
    def layout(self) -> GroupLayout:
        """Not before the first item: a spider may learn its wrapper as it goes."""
        if not self._crawler or not (wrapper := wrapper_of(self._crawler)):
            return GroupLayout()
        return GroupLayout.of(wrapper, getattr(self._crawler.spider, "rows_of_group", None))

    def export_item(self, item: Any) -> None:
        export: Callable[[Any], None] = super().export_item  # type: ignore[safe-super]
        if not self.layout.groups:
            export(item)
            return
        self._spread_chosen_fields()
        for row in self.layout.split(ItemAdapter(item)):
            export(dict(self.layout.aligned(row) if self.has_columns else row))

    def _spread_chosen_fields(self) -> None:
        """In FEED_EXPORT_FIELDS, `cast` stands for all of its columns."""
        chosen = self.fields_to_export or ()
        spread = [g for g in self.layout.groups if self.has_columns or g == self.layout.rows]
        if not any(group in chosen for group in spread):
            return
        headers = {}
        for name in chosen:
            header = chosen[name] if isinstance(chosen, Mapping) else name
            for column in self.layout.columns_of(name) if name in spread else [name]:
                headers[column] = header + column.removeprefix(name)
        self.fields_to_export = headers


class JsonExporter(_WithGroups, exporters.JsonItemExporter):
    pass


class JsonLinesExporter(_WithGroups, exporters.JsonLinesItemExporter):
    pass


class MarshalExporter(_WithGroups, exporters.MarshalItemExporter):
    pass


class PickleExporter(_WithGroups, exporters.PickleItemExporter):
    pass


class XmlExporter(_WithGroups, exporters.XmlItemExporter):
    def serialize_field(self, field: Mapping[str, Any], name: str, value: Any) -> Any:
        """A label comes from a page, and may be no name for an element."""
        return super().serialize_field(field, name, self._with_pairs_listed(name, value))

    def _with_pairs_listed(self, name: str, value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        if name in self.layout.groups:
            return children_of(value)
        return {inner: self._with_pairs_listed(inner, each) for inner, each in value.items()}


class CsvExporter(_WithGroups, exporters.CsvItemExporter):
    """Joins lists with `|`, and puts an apostrophe before what looks like a formula."""

    has_columns = True

    def serialize_field(self, field: Mapping[str, Any], name: str, value: Any) -> str:
        return guard(cell_text(BaseItemExporter.serialize_field(self, field, name, value)))


class _TimelessZip(ZipFile):
    """The same rows give the same bytes."""

    def open(self, name: str | ZipInfo, *args: Any, **kwargs: Any) -> IO[bytes]:
        if isinstance(name, ZipInfo):
            name.date_time = _NO_TIME.timetuple()[:6]
        return super().open(name, *args, **kwargs)


class _WorkbookExporter(BaseItemExporter):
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
        with self._writing():
            if not self._rows_left:
                self._start_sheet(list(fields))
            self._sheet.append([self._cell(value) for value in fields.values()])
        self._rows_left -= 1

    def finish_exporting(self) -> None:
        from openpyxl.writer.excel import ExcelWriter

        if self._sheet is None:
            self._workbook.create_sheet()
        self._workbook.properties.created = self._workbook.properties.modified = _NO_TIME
        with self._writing():
            ExcelWriter(self._workbook, _TimelessZip(self._file, "w", ZIP_DEFLATED)).save()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        """Rows wait in a temporary file, and lxml has an error of its own for a full disk."""
        try:
            yield
        except etree.SerialisationError as error:
            with suppress(Exception):
                self._sheet.close()
            raise OSError(errno.EIO, f"its temporary file failed ({error})") from error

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
        if not (text := writable(cell_text(value))):
            return None
        # The cell's type keeps a formula from running, so few texts need the apostrophe.
        reads_back = read_cell(text) == split_values(text.strip())
        cell = WriteOnlyCell(self._sheet, (text if reads_back else guard(text))[:_LONGEST_CELL])
        cell.data_type = "s"
        cell.number_format = "@"
        return cell


class XlsxExporter(_WithGroups, _WorkbookExporter):
    has_columns = True
