"""`scrapy train`: sample sites, learn their wrappers, and show what was learned."""

from __future__ import annotations

import argparse
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING

from redundancy_spiders.cli.fetching import ScraperCommand
from redundancy_spiders.cli.options import add_learning_options, add_repeatable, sampling_options
from redundancy_spiders.errors import UserError
from redundancy_spiders.files import refuse_replacing, write_atomically
from redundancy_spiders.scraper.garbage import kept_until_exit

if TYPE_CHECKING:
    from redundancy_spiders.learning.methods.base import Failed
    from redundancy_spiders.learning.training.finishing import Trained
    from redundancy_spiders.learning.training.sites import TrainingSite
    from redundancy_spiders.scraper.core import Scraper
    from redundancy_spiders.tables.domains.model import Domain

REPORT = "report.html"


class Command(ScraperCommand):
    usage = "DOMAIN SITE... [options]"
    summary = "Learn a wrapper for each site from a sample of its pages"
    details = (
        "DOMAIN is a built-in domain, a folder like theirs, or a new name given with --seeds, "
        "--columns or --discover. SITE is NAME=LOCATION, a LOCATION, or the name of a site "
        "profile. LOCATION is a URL, an HTTrack mirror, a folder of HTML files, a WARC file or a "
        "file of URLs."
    )
    argument_count = 2, inf

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        add_learning_options(parser)
        add = parser.add_argument
        add("--discover", action="store_true", help="find and name the columns that the site has")
        where = "where to write (default: output/wrappers/DOMAIN)"
        add("--out", type=Path, metavar="DIR", help=where)
        add_repeatable(parser, "--label", "ATTR=TEXT", "the text beside an attribute's value")

    @kept_until_exit()
    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from redundancy_spiders.learning.training.trainer import Options
        from redundancy_spiders.scraper.core import Scraper
        from redundancy_spiders.scraper.report.progress import ProgressDisplay
        from redundancy_spiders.scraper.report.terminal import say
        from redundancy_spiders.tables.domains.loading import load_domain

        domain = load_domain(args[0], opts.seeds, opts.columns, opts.discover)
        folder: Path = opts.out or Path("output", "wrappers", domain.name)
        if not (sites := self._open_sites(args[1:], domain, folder, opts)):
            return
        options = Options(
            opts.method, opts.sample, opts.budget, follow=opts.follow, columns=opts.columns
        )
        with self.fetcher(opts) as fetcher, ProgressDisplay().shown(say) as show:
            scrapers = Scraper.train(sites, domain, options, fetcher, opts.fresh, show)
        self._write(scrapers, domain, folder)

    def _open_sites(
        self, arguments: list[str], domain: Domain, folder: Path, opts: argparse.Namespace
    ) -> dict[TrainingSite, Path]:
        """The sites that can be trained on, each with its wrapper's file."""
        from redundancy_spiders.learning.training.sites import name_and_location, open_site
        from redundancy_spiders.scraper.files import with_own_work

        labels = _labels(opts.label, domain)
        sampling = sampling_options(opts)
        allow, deny = sampling["allow"], sampling["deny"]
        named = [name_and_location(argument, domain) for argument in arguments]
        names = [name.casefold() for name, _ in named]  # As some file systems compare them.
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise UserError(f"Two sites are called {twice}. Name each one: NAME=LOCATION.")
        sites = {}
        for name, location in named:
            try:
                with_own_work(path := folder / f"{name}.json")  # A broken one fails only its site.
                for output in (path, folder / REPORT):
                    refuse_replacing(output, [location or "", *opts.seeds])
                sites[open_site(name, location, domain, allow, deny, labels)] = path
            except UserError as error:
                self.fail(f"{name}: {error}")
        return sites

    def _write(self, scrapers: dict[str, Scraper | Failed], domain: Domain, folder: Path) -> None:
        from redundancy_spiders.learning.methods.base import Failed
        from redundancy_spiders.scraper.files import wrapper_at
        from redundancy_spiders.scraper.report.corrections import print_review
        from redundancy_spiders.scraper.report.page import render_report
        from redundancy_spiders.scraper.report.terminal import print_trained, say

        outcomes: dict[str, Trained | Failed] = {}
        for name, scraper in scrapers.items():
            path = folder / f"{name}.json"
            replaced = wrapper_at(path)
            try:
                if isinstance(scraper, Failed):
                    raise UserError(scraper.reason)
                scraper.save()
            except UserError as error:
                self.fail(f"{name}: {error}")
                outcomes[name] = Failed(str(error))
            else:
                outcomes[name] = trained = scraper.trained
                print_trained(trained, path)
                print_review(trained, replaced, path)
        if not all(isinstance(outcome, Failed) for outcome in outcomes.values()):
            write_atomically(folder / REPORT, render_report(domain.name, outcomes, folder))
            say(f"The report is in {folder / REPORT}")


def _labels(arguments: list[str], domain: Domain) -> dict[str, str]:
    labels = {}
    for argument in arguments:
        attribute, _, text = argument.partition("=")
        if not text:
            raise UserError(f"--label {argument} gives no text. Write --label ATTR=TEXT.")
        if attribute not in domain.attributes:
            raise UserError(
                f"--label names {attribute!r}, which {domain.name} does not have. "
                f"Choose from {', '.join(domain.attributes)}."
            )
        labels[attribute] = text
    return labels
