"""`scrapy repair`: learn a redesigned site again, and replace its wrapper if that is better."""

from __future__ import annotations

import argparse
from pathlib import Path

from redundancy_spiders.cli.fetching import ScraperCommand, leaving_as_it_was
from redundancy_spiders.cli.options import add_repeatable, add_sampling_options, sampling_options


class Command(ScraperCommand):
    usage = "WRAPPER [LOCATION] [options]"
    summary = "Learn a redesigned site again from the records that its wrapper kept"
    argument_count = 1, 2

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        meaning = "a good earlier feed, to learn from instead"
        add_repeatable(parser, "--seeds", "FEED", meaning, type=Path)
        add_sampling_options(parser)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from redundancy_spiders.scraper.core import Scraper
        from redundancy_spiders.scraper.files import back_up
        from redundancy_spiders.scraper.report.progress import ProgressDisplay
        from redundancy_spiders.scraper.report.terminal import print_comparison, say

        path, sampling = Path(args[0]), sampling_options(opts)
        with self.fetcher(opts) as fetcher, ProgressDisplay().shown(say) as show:
            scraper = Scraper.load(path, fetcher=fetcher)
            old = scraper.wrapper
            with leaving_as_it_was(path):
                comparison = scraper.repair(
                    *args[1:], seeds=opts.seeds, on_progress=show, **sampling
                )
        if not comparison:
            say(f"{path} does as well as a new wrapper would, and is left as it was.")
            return
        print_comparison(old, scraper.trained, comparison)
        backup = back_up(path)
        scraper.save()
        say(f"Wrote {path}. The old wrapper is kept as {backup}.")
