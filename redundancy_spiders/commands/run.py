"""`scrapy run`: refresh many scrapers' feeds, and say what changed."""

from __future__ import annotations

import argparse
import sys
from contextlib import nullcontext
from dataclasses import asdict
from math import inf
from pathlib import Path

from redundancy_spiders.cli.base import INTERRUPTED
from redundancy_spiders.cli.fetching import ScraperCommand
from redundancy_spiders.cli.options import add_repeatable
from redundancy_spiders.errors import UserError
from redundancy_spiders.scraper.fetchers.interface import FEED_FORMATS
from redundancy_spiders.scraper.progress import ignore
from redundancy_spiders.scraper.report.progress import ProgressDisplay

_OUT = Path("output", "runs")


class Command(ScraperCommand):
    usage = "WRAPPER|FOLDER... [--out DIR] [options]"
    summary = "Crawl with many wrappers, and keep each one's newest feed and its changes"
    details = (
        "Different sites are crawled side by side, and a wrapper is repaired if its site was "
        "redesigned. A scraper's own cookies, headers and settings go in NAME.run.toml, beside its "
        "wrapper. The exit status is 1 if any has failed."
    )
    argument_count = 1, inf
    has_json = True

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        where = f"where each scraper gets its folder (default: {_OUT})"
        parser.add_argument("--out", type=Path, default=_OUT, metavar="DIR", help=where)
        also = f"beside rows.jsonl, write the rows as one of {', '.join(FEED_FORMATS)}"
        add_repeatable(parser, "--format", "FORMAT", also, choices=FEED_FORMATS)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from redundancy_spiders.scraper.report.terminal import say
        from redundancy_spiders.scraper.running.entries import entry_for, find_wrappers
        from redundancy_spiders.scraper.running.scheduling import Run, only_run_in
        from redundancy_spiders.scraper.running.summary import summary

        wrappers = find_wrappers(args)
        if len(wrappers) > 1:
            self._refuse_what_cannot_be_shared(opts)
        # A log would get a line for each scraper every few seconds.
        progress = ProgressDisplay().shown() if sys.stderr.isatty() else nullcontext(ignore)
        with only_run_in(opts.out), self.reactor() as reactor, progress as show:
            run = Run(reactor, opts.spargs, opts.format, show)
            results = run.refresh([entry_for(wrapper, opts.out) for wrapper in wrappers])
        self.result["scrapers"] = list(map(asdict, results))
        for line in summary(results):
            say(line)
        say(f"The feeds and their changes are in {opts.out}")
        if run.stop.is_set():
            self.fail("The run was interrupted. The unfinished scrapers keep their earlier feeds.")
            self.exitcode = INTERRUPTED
        elif failed := [result.name for result in results if result.error]:
            self.fail(f"{len(failed)} of {len(results)} scrapers failed: {', '.join(failed)}.")

    def _refuse_what_cannot_be_shared(self, opts: argparse.Namespace) -> None:
        from redundancy_spiders.scraper.running.entries import OPTIONS_SUFFIX

        shared = [f"-a {name}" for name in opts.spargs]
        shared += [name for name in ("JOBDIR", "REDIS_URL") if self.settings[name]]
        if shared:
            raise UserError(
                f"{shared[0]} would apply to every scraper and its site. "
                f"Put it in NAME{OPTIONS_SUFFIX}, beside the wrapper that it is for."
            )
