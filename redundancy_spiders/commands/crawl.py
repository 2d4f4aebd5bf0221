"""`scrapy crawl`, with a summary and an exit status that tells the truth."""

from __future__ import annotations

import argparse
import gc
import sys

from scrapy.crawler import Crawler
from scrapy.exceptions import UsageError
from scrapy.utils.conf import feed_process_params_from_cli

from redundancy_spiders.cli.base import INTERRUPTED, JSON_NEEDS_OUTPUT
from redundancy_spiders.cli.fetching import ScraperCommand
from redundancy_spiders.errors import UserError
from redundancy_spiders.scraper.fetchers.interface import FEED_FORMATS, Crawl
from redundancy_spiders.scraper.fetchers.local import ending_of, quieten
from redundancy_spiders.scraper.fetchers.reactor import prepare_reactor


class Command(ScraperCommand):
    usage = "[options] <spider>"
    summary = "Run a spider, and write its items to a feed or a database"
    has_json = True

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument(
            "-O",
            "--overwrite-output",
            metavar="FILE",
            action="append",
            help=f"write the items to FILE (.{', .'.join(FEED_FORMATS)}), or to FILE:FORMAT",
        )
        parser.add_argument(
            "-o",
            "--output",
            metavar="FILE",
            action="append",
            help="append the items to FILE; -o -:jsonl prints them",
        )

    def read_options(self, opts: argparse.Namespace) -> None:
        super().read_options(opts)
        if opts.output or opts.overwrite_output:
            feeds = feed_process_params_from_cli(
                self.settings, opts.output, overwrite_output=opts.overwrite_output
            )
            self.settings.set("FEEDS", feeds, "cmdline")
        if opts.json and self.prints_rows():
            raise UsageError(JSON_NEEDS_OUTPUT)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        spiders = sorted(self.crawler_process.spider_loader.list())
        if len(args) != 1:
            raise UsageError(f"Name one spider: {', '.join(spiders)}.")
        if args[0] not in spiders:
            raise UserError(f"There is no spider {args[0]}. Choose from {', '.join(spiders)}.")
        crawler = self.crawler_process.create_crawler(args[0])
        quieten(crawler)
        self._run(crawler, opts.spargs)
        crawl = ending_of(crawler)
        self.result |= crawl.as_json()
        self.report(crawl)

    def _run(self, crawler: Crawler, arguments: dict[str, str]) -> None:
        """In the main thread, as Scrapy would, so that Ctrl-C closes the spider in good order."""
        prepare_reactor(self.settings)
        gc.freeze()  # What is loaded by now stays, so no collection need look at it again.
        crawling = self.crawler_process.crawl(crawler, **arguments)
        self.crawler_process.start()
        if not crawling.done() or crawling.cancelled():
            raise KeyboardInterrupt
        crawling.result()

    def saves_rows(self) -> bool:
        return bool(self.settings.getdict("FEEDS") or self.settings["STORE"])

    def prints_rows(self) -> bool:
        return any(str(uri).startswith("stdout:") for uri in self.settings.getdict("FEEDS"))

    def report(self, crawl: Crawl) -> None:
        for line in crawl.summary:
            print(line, file=sys.stderr)
        if crawl.failure:
            raise UserError(crawl.failure)
        if crawl.is_stopped:
            can_resume = self.settings["JOBDIR"] or self.settings["REDIS_URL"]
            advice = "The same command resumes." if can_resume else "-s JOBDIR=DIR lets one resume."
            self.fail(f"The crawl was interrupted. {advice}")
            self.exitcode = INTERRUPTED
        elif not self.saves_rows():
            print("The items were not saved. Add -O items.csv to keep them.", file=sys.stderr)
