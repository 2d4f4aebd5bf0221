"""`scrapy fix`: give the right values for one page, and have only those attributes learned."""

from __future__ import annotations

import argparse

from scrapy.exceptions import UsageError

from redundancy_spiders.errors import UserError
from redundancy_spiders.scraper.fetchers.command import ScraperCommand


class Command(ScraperCommand):
    has_json = True

    def syntax(self) -> str:
        return "WRAPPER PAGE ATTR=VALUE... [options]"

    def short_desc(self) -> str:
        return "Correct a wrapper with the right values for one page"

    def long_desc(self) -> str:
        return (
            f"{self.short_desc()}. Only the named attributes are learned again. PAGE is a URL or "
            "an HTML file. ATTR= says that the page has none, a new name adds a column, and | "
            "parts the values of a list."
        )

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument(
            "--dry-run", action="store_true", help="show what would change, and write nothing"
        )
        parser.add_argument(
            "--forget",
            action="store_true",
            help="drop the earlier examples and corrections of these attributes",
        )

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        if len(args) < 3:
            raise UsageError("Write: scrapy fix WRAPPER PAGE ATTR=VALUE...", print_help=False)
        from redundancy_spiders.scraper.core import Scraper
        from redundancy_spiders.scraper.report.corrections import print_fixed
        from redundancy_spiders.scraper.report.results import correction_as_json
        from redundancy_spiders.scraper.report.terminal import say

        path, page, *assignments = args
        with self.fetcher(opts) as fetcher:
            scraper = Scraper.load(path, fetcher=fetcher)
            try:
                done = scraper.correct(page, *assignments, forget=opts.forget)
            except UserError as error:
                raise UserError(f"{path} is left as it was. {error}") from None
            if not opts.dry_run:
                scraper.save()  # First, since `| head` cuts the printing short.
        self.result |= {"wrapper": path, "saved": not opts.dry_run, **correction_as_json(done)}
        print_fixed(done.old, done.fixed, done.names, done.changes)
        if not done.is_tried:
            say(("check: ", "yellow"), "no other page of the site was at hand to try the rules on")
        say(f"A dry run: {path} is left as it was." if opts.dry_run else f"Wrote {path}")
