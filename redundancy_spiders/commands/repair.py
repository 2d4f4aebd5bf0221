"""`scrapy repair`: learn a redesigned site again, and replace its wrapper if that is better."""

from __future__ import annotations

import argparse
from pathlib import Path

from scrapy.exceptions import UsageError

from redundancy_spiders.commands.train import add_sampling_options, patterns
from redundancy_spiders.errors import UserError
from redundancy_spiders.scraper.fetchers.command import ScraperCommand


class Command(ScraperCommand):
    def syntax(self) -> str:
        return "WRAPPER [LOCATION] [options]"

    def short_desc(self) -> str:
        return "Learn a redesigned site again from the records that its wrapper kept"

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument(
            "--seeds",
            action="append",
            default=[],
            type=Path,
            metavar="FEED",
            help="a good earlier feed, to learn from instead",
        )
        add_sampling_options(parser)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        if len(args) not in (1, 2):
            raise UsageError("Write: scrapy repair WRAPPER [LOCATION]", print_help=False)
        from redundancy_spiders.scraper.core import Scraper
        from redundancy_spiders.scraper.files import back_up
        from redundancy_spiders.scraper.report.progress import ProgressDisplay
        from redundancy_spiders.scraper.report.terminal import print_comparison, say

        path, (allow, deny) = Path(args[0]), patterns(opts)
        with self.fetcher(opts) as fetcher, ProgressDisplay().shown(say) as show:
            scraper = Scraper.load(path, fetcher=fetcher)
            old = scraper.wrapper
            try:
                comparison = scraper.repair(
                    *args[1:],
                    seeds=opts.seeds,
                    allow=allow,
                    deny=deny,
                    method=opts.method,
                    sample=opts.sample,
                    budget=opts.budget,
                    on_progress=show,
                )
            except UserError as error:
                raise UserError(f"{path} is left as it was. {error}") from None
        if not comparison:
            say(f"{path} does as well as a new wrapper would, and is left as it was.")
            return
        print_comparison(old, scraper.trained, comparison)
        backup = back_up(path)
        scraper.save()
        say(f"Wrote {path}. The old wrapper is kept as {backup}.")
