"""`scrapy crawl`, with a summary and an exit status that tells the truth."""

from __future__ import annotations

import argparse
import logging
import sys
from collections.abc import Mapping

from scrapy.crawler import Crawler
from scrapy.exceptions import UsageError
from scrapy.utils.conf import feed_process_params_from_cli

from redundancy_spiders.crawling.command import INTERRUPTED, FetchingCommand
from redundancy_spiders.crawling.outcome import FAILURE, Outcome
from redundancy_spiders.crawling.summary import summary
from redundancy_spiders.errors import UserError


class Command(FetchingCommand):
    requires_project = True

    def syntax(self) -> str:
        return "[options] <spider>"

    def short_desc(self) -> str:
        return "Run a spider, and write its items to a feed or a database"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument(
            "-O",
            "--overwrite-output",
            metavar="FILE",
            action="append",
            help="write the items to FILE (.csv, .json, .jsonl, .xlsx, .xml), or to FILE:FORMAT",
        )
        parser.add_argument(
            "-o",
            "--output",
            metavar="FILE",
            action="append",
            help="append the items to FILE; -o -:jsonl prints them",
        )

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        super().process_options(args, opts)
        if opts.output or opts.overwrite_output:
            feeds = feed_process_params_from_cli(
                self.settings, opts.output, overwrite_output=opts.overwrite_output
            )
            self.settings.set("FEEDS", feeds, "cmdline")

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        spiders = sorted(self.crawler_process.spider_loader.list())
        if len(args) != 1:
            raise UsageError(f"Name one spider: {', '.join(spiders)}.", print_help=False)
        if args[0] not in spiders:
            raise UserError(f"There is no spider {args[0]}. Choose from {', '.join(spiders)}.")
        crawler = self.crawler_process.create_crawler(args[0])
        self.run_reactor(lambda: self.run_crawler(crawler, opts.spargs))
        self._report(crawler)

    async def run_crawler(self, crawler: Crawler, arguments: Mapping[str, object]) -> None:
        # Scrapy otherwise builds two log records for each page, for its handler to throw away.
        logging.getLogger("scrapy").setLevel(crawler.settings["LOG_LEVEL"])
        await self.crawler_process.crawl(crawler, **arguments)

    def _report(self, crawler: Crawler) -> None:
        if outcome := crawler.get_extension(Outcome):
            print(*summary(crawler, outcome), sep="\n", file=sys.stderr)
        if cause := crawler.stats.get_value(FAILURE):
            raise UserError(cause)
        if crawler.stats.get_value("finish_reason") == "shutdown":
            can_resume = self.settings["JOBDIR"] or self.settings["REDIS_URL"]
            advice = "The same command resumes." if can_resume else "-s JOBDIR=DIR lets one resume."
            self.fail(f"The crawl was interrupted. {advice}")
            self.exitcode = INTERRUPTED
        elif not (self.settings.getdict("FEEDS") or self.settings["STORE"]):
            print("The items were not saved. Add -O items.csv to keep them.", file=sys.stderr)
