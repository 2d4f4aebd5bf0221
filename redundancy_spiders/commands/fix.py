"""`scrapy fix`: give the right values for one page, and have only those attributes learned."""

from __future__ import annotations

import argparse
from math import inf

from redundancy_spiders.cli.fetching import ScraperCommand, leaving_as_it_was


class Command(ScraperCommand):
    usage = "WRAPPER PAGE ATTR=VALUE... [options]"
    summary = "Correct a wrapper with the right values for one page"
    details = (
        "Only the named attributes are learned again. PAGE is a URL or an HTML file. ATTR= says "
        "that the page has none, a new name adds a column, and | parts the values of a list."
    )
    argument_count = 3, inf
    has_json = True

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
        from redundancy_spiders.scraper.core import Scraper
        from redundancy_spiders.scraper.report.corrections import print_fixed
        from redundancy_spiders.scraper.report.results import correction_as_json
        from redundancy_spiders.scraper.report.terminal import say

        path, page, *assignments = args
        with self.fetcher(opts) as fetcher:
            scraper = Scraper.load(path, fetcher=fetcher)
            with leaving_as_it_was(path):
                done = scraper.correct(page, *assignments, forget=opts.forget)
            if not opts.dry_run:
                scraper.save()  # First, since `| head` cuts the printing short.
        self.result |= {"wrapper": path, "saved": not opts.dry_run, **correction_as_json(done)}
        print_fixed(done.old, done.fixed, done.names, done.changes)
        if not done.is_tried:
            say(("check: ", "yellow"), "no other page of the site was at hand to try the rules on")
        say(f"A dry run: {path} is left as it was." if opts.dry_run else f"Wrote {path}")
