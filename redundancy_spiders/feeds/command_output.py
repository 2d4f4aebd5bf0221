"""Writing rows outside a crawl, in the formats and with the safety of a crawl's feeds."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import IO, Any, TypeAlias
from urllib.parse import urlparse

from scrapy.extensions.feedexport import FileFeedStorage
from scrapy.settings import BaseSettings
from scrapy.utils.conf import (
    feed_complete_default_values_from_settings,
    feed_process_params_from_cli,
)
from scrapy.utils.misc import load_object

from redundancy_spiders.errors import UserError
from redundancy_spiders.feeds.files import FeedFile
from redundancy_spiders.feeds.groups import GroupLayout

Rows: TypeAlias = Iterable[Mapping[str, object]]


class Outputs:
    """The `-O` files of a command that is no crawl. All are checked before any work is done."""

    def __init__(
        self, given: list[str], settings: BaseSettings, inputs: Sequence[str] = ()
    ) -> None:
        feeds = feed_process_params_from_cli(settings, [], overwrite_output=given)
        self._writers = [FeedWriter(uri, options, settings) for uri, options in feeds.items()]
        for file in filter(None, (writer.file for writer in self._writers)):
            file.spare(inputs)

    @staticmethod
    def add_option(parser: argparse.ArgumentParser, what: str) -> None:
        parser.add_argument(
            "-O",
            "--overwrite-output",
            dest="outputs",
            action="append",
            default=[],
            metavar="FILE",
            help=f"write {what} to FILE, in the format of its extension or of FILE:FORMAT "
            "(may be repeated; -O-:csv is standard output)",
        )

    def write(self, rows: Callable[[], Rows], groups: Mapping[str, Sequence[str]]) -> None:
        for writer in self._writers:
            writer.write(rows(), GroupLayout(groups))

    def report(self, summary: Iterable[str]) -> None:
        """It keeps off standard output if the rows went there."""
        files = [writer.file.path for writer in self._writers if writer.file]
        output = sys.stdout if len(files) == len(self._writers) else sys.stderr
        print(*summary, *(f"Wrote {file}" for file in files), sep="\n", file=output)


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

    def write(self, rows: Rows, layout: GroupLayout) -> None:
        if self.file is None:
            self._print(rows, layout)
            return
        try:
            with self.file.open() as file:
                self._export(rows, layout, file)
        except OSError as error:
            self.file.partial.unlink(missing_ok=True)
            self.file.release()
            raise self.file.unwritable(error) from error
        self.file.commit()

    def _print(self, rows: Rows, layout: GroupLayout) -> None:
        try:
            with open(sys.stdout.fileno(), "wb", closefd=False) as output:
                self._export(rows, layout, output)
        except OSError as error:
            raise UserError(f"Cannot write to standard output: {error.strerror}.") from error

    def _export(self, rows: Rows, layout: GroupLayout, file: IO[bytes]) -> None:
        exporter = self._exporter(
            file,
            fields_to_export=self._options["fields"],
            encoding=self._options["encoding"] or "utf-8",
            indent=self._options["indent"],
        )
        exporter.layout = layout
        exporter.start_exporting()
        for row in rows:
            exporter.export_item(row)
        exporter.finish_exporting()
