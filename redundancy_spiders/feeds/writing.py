"""Writing rows outside a crawl, in the formats and with the safety of a crawl's feeds."""

from __future__ import annotations

import sys
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import IO, Any
from urllib.parse import urlparse

from scrapy.extensions.feedexport import FileFeedStorage
from scrapy.settings import BaseSettings
from scrapy.utils.conf import feed_complete_default_values_from_settings
from scrapy.utils.misc import load_object

from redundancy_spiders.errors import UserError
from redundancy_spiders.feeds.files import FeedFile


class FeedWriter:
    """One entry of Scrapy's FEEDS: a local file, or standard output."""

    def __init__(self, uri: str, options: dict[str, Any], settings: BaseSettings) -> None:
        self._options = feed_complete_default_values_from_settings(options, settings, uri)
        self._exporter = load_object(settings.getwithbase("FEED_EXPORTERS")[options["format"]])
        self.file: FeedFile | None = None
        if uri != "stdout:":
            if "://" in uri and not uri.startswith("file:"):
                scheme = urlparse(uri).scheme
                raise UserError(f"Only a crawl can write to {scheme}. Name a local file.")
            self.file = FeedFile(Path(FileFeedStorage(uri).path), options["format"])
            self.file.check()

    def write(self, rows: Iterable[Mapping[str, object]]) -> None:
        if self.file is None:
            self._print(rows)
            return
        try:
            with self.file.open() as file:
                self._export(rows, file)
        except OSError as error:
            self.file.partial.unlink(missing_ok=True)
            self.file.release()
            raise self.file.unwritable(error) from error
        self.file.commit()

    def _print(self, rows: Iterable[Mapping[str, object]]) -> None:
        try:
            with open(sys.stdout.fileno(), "wb", closefd=False) as output:
                self._export(rows, output)
        except OSError as error:
            raise UserError(f"Cannot write to standard output: {error.strerror}.") from error

    def _export(self, rows: Iterable[Mapping[str, object]], file: IO[bytes]) -> None:
        exporter = self._exporter(
            file,
            fields_to_export=self._options["fields"],
            encoding=self._options["encoding"] or "utf-8",
            indent=self._options["indent"],
        )
        exporter.start_exporting()
        for row in rows:
            exporter.export_item(row)
        exporter.finish_exporting()
