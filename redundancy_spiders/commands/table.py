"""`scrapy table`: from an address to a table."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING

from redundancy_spiders.cli.options import add_learning_options, positive, sampling_options
from redundancy_spiders.commands import crawl, train
from redundancy_spiders.feeds.local import spare_inputs
from redundancy_spiders.files import refuse_replacing, write_atomically
from redundancy_spiders.program import command_line
from redundancy_spiders.scraper.garbage import kept_until_exit
from redundancy_spiders.scraper.report.hints import crawl_command, shown_options
from redundancy_spiders.scraper.report.progress import ProgressDisplay
from redundancy_spiders.sites.sources import LiveSite
from redundancy_spiders.sites.sources.passwords import masked, without_password

if TYPE_CHECKING:
    from redundancy_spiders.learning.training.sites import TrainingSite
    from redundancy_spiders.scraper.core import Scraper
    from redundancy_spiders.scraper.fetchers.interface import Fetcher


class Command(crawl.Command):
    usage = "[NAME=]LOCATION [-O FILE] [options]"
    summary = "Turn a site into a table, with nothing but its address"
    details = (
        "LOCATION is the URL of a list, of one record's page or of a home page; or an HTTrack "
        "mirror, a folder of HTML files, one such file, a WARC file or a file of URLs. Without -O "
        "it shows the first rows and stops. What it learns is saved as a wrapper, NAME.json, which "
        "the other commands take."
    )
    argument_count = 1, 1

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        add = parser.add_argument
        add("--list", type=positive, metavar="N", help="take another of the page's lists")
        add("--limit", type=positive, metavar="ROWS", help="stop after so many rows")
        add("--like", metavar="PAGE", help="of saved pages, take those like this one")
        where = "where the wrapper and the report go (default: a folder in output/tables)"
        add("--out", type=Path, metavar="DIR", help=where)
        add_learning_options(parser)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        self._location, self._opts = args[0], opts
        with self.fetcher(opts) as fetcher:
            with self._talking(), kept_until_exit():
                scraper = self._learn(fetcher)
                path = scraper.save()
                self._present(scraper, path)
            if self.saves_rows():
                with ProgressDisplay().shown() as show:
                    done = scraper.crawl_to(limit=opts.limit, on_progress=show)
                self.result["crawl"] = done.as_json()
                self.report(done)
        if not self.exitcode:
            with self._talking():
                self._say_how_to_go_on(path)

    def _learn(self, fetcher: Fetcher) -> Scraper:
        progress, opts = ProgressDisplay(), self._opts
        progress.show(masked(self._location), "opening")
        progress.start()
        try:
            # Imported here, because Scrapy imports every command to run any of them.
            from redundancy_spiders.scraper.core import Scraper
            from redundancy_spiders.scraper.report.terminal import say
        finally:
            progress.stop()
        with progress.shown(say) as show:
            return Scraper.learn(
                self._location,
                columns=opts.columns,
                seeds=opts.seeds or None,
                follow=opts.follow,
                list_number=opts.list,
                like=opts.like,
                fresh=opts.fresh,
                path=self._path_for,
                fetcher=fetcher,
                on_progress=show,
                **sampling_options(opts),
            )

    def _path_for(self, site: TrainingSite) -> Path:
        from redundancy_spiders.scraper.files import table_folder

        self._is_live = isinstance(site.source, LiveSite)
        self._address = site.location or ""
        folder: Path = self._opts.out or table_folder(site, self._opts.list, self._opts.like)
        path = folder / f"{site.name}.json"
        inputs = [self._address, *self._opts.seeds, *self._opts.spargs.values()]
        spare_inputs(self.settings, inputs)
        for output in (path, folder / train.REPORT):
            refuse_replacing(output, inputs)
        return path

    def _present(self, scraper: Scraper, path: Path) -> None:
        """Write the report, and show the first rows and what else could be had."""
        from redundancy_spiders.scraper.report import preview
        from redundancy_spiders.scraper.report.corrections import print_questions
        from redundancy_spiders.scraper.report.page import render_report
        from redundancy_spiders.scraper.report.results import table_as_json
        from redundancy_spiders.scraper.report.terminal import say

        trained, wrapper, limit = scraper.trained, scraper.wrapper, self._opts.limit or preview.ROWS
        report = path.with_name(train.REPORT)
        write_atomically(report, render_report("records", {wrapper.site: trained}, path.parent))
        shown = min(limit, preview.ROWS) if self.saves_rows() else limit
        if self._opts.json:
            self.result |= table_as_json(scraper, shown) | {"report": report}
            return
        preview.print_table(scraper, trained, shown)
        print_questions(trained, path)
        preview.print_best_left_out(scraper, path)
        preview.print_other_lists(
            {each: self._command_for_list(each.number) for each in scraper.lists}
        )
        kinds = scraper.other_kinds
        preview.print_other_kinds({kind: self._command_for(kind.example.url) for kind in kinds})
        say(f"Wrote the wrapper {path} and the report {report}")

    def _talking(self) -> AbstractContextManager[object]:
        """A feed on standard output has that to itself."""
        return redirect_stdout(sys.stderr if self.prints_rows() else sys.stdout)

    def _say_how_to_go_on(self, wrapper: Path) -> None:
        from redundancy_spiders.scraper.report.terminal import say

        feeds = [part for feed in self._opts.overwrite_output or () for part in ("-O", feed)]
        feeds += [part for feed in self._opts.output or () for part in ("-o", feed)]
        if not self.saves_rows():
            feeds = ["-O", "table.csv"]
        options = [*self._fetching_options(), *map(without_password, feeds)]
        is_whole = self.saves_rows() and not self._opts.limit
        say(f"To get {'it again' if is_whole else 'the whole table'}, without learning:")
        say("  ", (crawl_command(wrapper, self._address, options), "cyan"))

    def _command_for_list(self, number: int) -> str:
        """It keeps the options that decide which pages are read, and how lists are numbered."""
        opts, words = self._opts, [masked(self._location), "--list", str(number)]
        for name in ("like", "columns", "sample", "budget", "seeds", "allow", "deny"):
            given = getattr(opts, name)
            for value in filter(None, given if isinstance(given, list) else [given]):
                words += [f"--{name}", str(value)]
        return command_line("table", *words, *self._fetching_options())

    def _fetching_options(self) -> Iterator[str]:
        return shown_options(self._opts.spargs, self._opts.set)

    def _command_for(self, url: str) -> str:
        """The command that takes the records of another page."""
        where = [url] if self._is_live else [self._address, "--like", url]
        return command_line("table", *where, *self._fetching_options())
