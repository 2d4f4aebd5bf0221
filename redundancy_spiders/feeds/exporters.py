"""Scrapy's exporters, made to know groups. In a spreadsheet, text from a page stays text."""

from __future__ import annotations

import errno
import pickle
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from tempfile import TemporaryFile
from typing import IO, Any, ClassVar, Self

from itemadapter import ItemAdapter
from lxml import etree
from scrapy import exporters
from scrapy.crawler import Crawler
from scrapy.exporters import BaseItemExporter

from redundancy_spiders.crawling.outcome import wrapper_of
from redundancy_spiders.feeds.files import check_format
from redundancy_spiders.feeds.groups import GroupLayout
from redundancy_spiders.tables.cells import cell_text, guard
from redundancy_spiders.tables.groups import children_of
from redundancy_spiders.tables.model import is_attribute
from redundancy_spiders.values.types import PAIRS
from redundancy_spiders.wrappers.model import Field, ValueField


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

    def fields(self) -> dict[str, ValueField]:
        """The wrapper's attributes, and its groups' fields by names such as `cast.actor`."""
        wrapper = wrapper_of(self._crawler) if self._crawler else None
        attributes = wrapper.attributes if wrapper else {}
        inner = {f"{g}.{n}": f for g, group in attributes.items() for n, f in group.fields.items()}
        return {**attributes, **inner}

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
    _plain_columns: list[str] | None = None

    def export_item(self, item: Any) -> None:
        """A row that has just the first one's columns needs no adapter, which takes far longer."""
        if type(item) is dict and list(item) == self._plain_columns:
            self.csv_writer.writerow(map(guard, map(cell_text, item.values())))
            return
        super().export_item(item)
        if not self.layout.groups and not isinstance(self.fields_to_export, Mapping):
            self._plain_columns = list(self.fields_to_export or ())

    def serialize_field(self, field: Mapping[str, Any], name: str, value: Any) -> str:
        return guard(cell_text(BaseItemExporter.serialize_field(self, field, name, value)))


class _SpoolingExporter(BaseItemExporter):
    """For a format that must know every value of a column before it writes the first."""

    def __init__(self, file: IO[bytes], **kwargs: Any) -> None:
        super().__init__(dont_fail=True, **kwargs)
        self.file = file
        self.names: dict[str, None] = {}
        self._spool = TemporaryFile()  # noqa: SIM115 - `finish_exporting` closes it.
        self._count = 0

    def export_item(self, item: Any) -> None:
        row = dict(self.get_serialized_fields(item, include_empty=True))
        self.names.update(dict.fromkeys(row))
        pickle.dump(row, self._spool)
        self._count += 1

    def finish_exporting(self) -> None:
        with self._spool:
            self.write()

    def rows(self) -> Iterator[dict[str, Any]]:
        self._spool.seek(0)
        return (pickle.load(self._spool) for _ in range(self._count))

    def header(self, name: str) -> str:
        chosen = self.fields_to_export
        return chosen.get(name, name) if isinstance(chosen, Mapping) else name

    def write(self) -> None:
        raise NotImplementedError


class XlsxExporter(_WithGroups, _SpoolingExporter):
    has_columns = True

    def write(self) -> None:
        # Every crawl imports every exporter, and openpyxl is slow to load.
        from redundancy_spiders.tables.formats.xlsx_writing import write_workbook

        names = list(self.names)
        if not self.fields_to_export:
            names.sort(key=lambda name: not is_attribute(name))
        types = {self.header(name): field.type for name, field in self.fields().items()}
        groups = {}
        for group in self.layout.groups:
            columns = [c for c in map(self.header, self.layout.columns_of(group)) if c in names]
            if columns and group != self.layout.rows:
                groups[group] = columns
        try:
            write_workbook(self.file, names, self.rows, types, groups)
        except etree.SerialisationError as error:  # How lxml tells of a full disk.
            raise OSError(errno.EIO, f"its temporary file failed ({error})") from error


class ParquetExporter(_WithGroups, _SpoolingExporter):
    def start_exporting(self) -> None:
        check_format("parquet")

    def write(self) -> None:
        from redundancy_spiders.tables.formats.parquet import write_parquet

        types = {self.header(name): _declared(field) for name, field in self.fields().items()}
        write_parquet(self.file, list(self.names), self.rows, types)


def _declared(field: ValueField) -> object:
    if isinstance(field, Field) and field.fields and field.type != PAIRS:
        return [{name: _declared(each) for name, each in field.fields.items()}]
    return [field.type] if field.is_list and field.type != PAIRS else field.type
