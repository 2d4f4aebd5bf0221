"""`scrapy table`: from an address to a table."""

from __future__ import annotations

import argparse
import os
import re
import shlex
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, redirect_stdout
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import UsageError

from redundancy_spiders.commands import crawl, train
from redundancy_spiders.crawling.configuration import add_component, override
from redundancy_spiders.crawling.remembering import Responses
from redundancy_spiders.errors import UserError
from redundancy_spiders.pipelines import RowLimit
from redundancy_spiders.program import program
from redundancy_spiders.report.progress import ProgressDisplay
from redundancy_spiders.sources import Archive, LiveSite
from redundancy_spiders.sources.passwords import (
    bare,
    keys_in,
    masked,
    shown_setting,
    without_password,
)
from redundancy_spiders.spiders.sample import SampleSpider
from redundancy_spiders.spiders.site import SiteSpider

if TYPE_CHECKING:
    from redundancy_spiders.crawling.sampling import TrainingRun
    from redundancy_spiders.domains.model import Domain
    from redundancy_spiders.methods.base import Failed
    from redundancy_spiders.training.sites import TrainingSite
    from redundancy_spiders.training.trainer import Trained

DOMAIN = "records"

_LONGEST_FOLDER = 80
_SECRET_ARGUMENTS = ("cookies", "headers")


class Command(crawl.Command):
    def syntax(self) -> str:
        return "LOCATION [-O FILE] [options]"

    def short_desc(self) -> str:
        return "Turn a site into a table, with nothing but its address"

    def long_desc(self) -> str:
        return (
            f"{self.short_desc()}. LOCATION is the URL of a list, of one record's page or of a "
            "home page; or an HTTrack mirror, a folder of HTML files, one such file, a WARC file "
            "or a file of URLs. Without -O it shows the first rows and stops."
        )

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        add = parser.add_argument
        add("--columns", default="", metavar="NAMES", help="only these, such as title,price:money")
        add(
            "--seeds",
            action="append",
            default=[],
            type=Path,
            metavar="FILE",
            help="a table of records that you know (may be repeated)",
        )
        train.add_follow_option(parser)
        add("--limit", type=train.positive, metavar="ROWS", help="stop after so many rows")
        add("--like", metavar="PAGE", help="take the pages like this one, of a stored source")
        add(
            "--out",
            type=Path,
            metavar="DIR",
            help="where the wrapper and the report go (default: output/tables/NAME)",
        )
        add("--fresh", action="store_true", help="learn from new pages, not from cached ones")
        train.add_sampling_options(parser)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        if len(args) != 1:
            raise UsageError("Write: scrapy table LOCATION [-O FILE]", print_help=False)
        self._location, self._opts = args[0], opts
        self._progress = ProgressDisplay()
        with self._progress.shown():
            self._progress.show(masked(self._location), "opening")
            self._tabulate()

    def _tabulate(self) -> None:
        # Imported here, because Scrapy imports every command to run any of them.
        from redundancy_spiders.crawling.sampling import Fetching, TrainingRun
        from redundancy_spiders.domains.loading import load_domain
        from redundancy_spiders.training.sites import (
            name_and_location,
            open_site,
            with_corrected_pages,
        )
        from redundancy_spiders.training.trainer import Options

        opts = self._opts
        domain = load_domain(DOMAIN, opts.seeds, opts.columns, not (opts.seeds or opts.columns))
        site = open_site(*name_and_location(self._location, domain), domain, *train.patterns(opts))
        if opts.like and isinstance(site.source, LiveSite):
            raise UserError(f"--like is for stored sources. Write `scrapy table {opts.like}`.")
        folder: Path = opts.out or Path("output", "tables", _folder_name(site))
        train.check_writable(folder)
        path = folder / f"{site.name}.json"
        earlier = train.with_own_work(path)
        site = with_corrected_pages(site, earlier)
        options = Options(
            opts.method, opts.sample, opts.budget, scouts=True, like=opts.like, follow=opts.follow
        )
        arguments = {name: value for name, value in opts.spargs.items() if name != "rows"}
        responses = Responses()
        fetching = Fetching(self, SampleSpider, arguments, opts.fresh, responses)
        with self._talking():
            run = TrainingRun([site], domain, options, fetching, self._progress)

        async def learn_and_crawl() -> Crawler | None:
            outcome = (await run.learn_async({site.name: earlier} if earlier else {}))[site.name]
            self._progress.stop()
            with self._talking():
                self._present(run, site, domain, _succeeded(outcome, site), path)
            return await self._crawl(site, path, responses) if self._saves_rows() else None

        crawler = self.run_reactor(learn_and_crawl)
        self._progress.stop()
        if crawler:
            self._report(crawler)
        if not self.exitcode:
            with self._talking():
                self._say_how_to_go_on(path)

    def _present(
        self, run: TrainingRun, site: TrainingSite, domain: Domain, trained: Trained, path: Path
    ) -> None:
        """Save the wrapper and the report, and show the first rows."""
        from redundancy_spiders.files import write_atomically
        from redundancy_spiders.report.corrections import print_questions
        from redundancy_spiders.report.page import render_report
        from redundancy_spiders.report.preview import (
            ROWS,
            first_rows,
            print_other_kinds,
            print_preview,
        )
        from redundancy_spiders.report.terminal import say
        from redundancy_spiders.wrappers.files import save_wrapper

        save_wrapper(trained.wrapper, path)
        report = path.with_name(train.REPORT)
        write_atomically(report, render_report(domain.name, {site.name: trained}, path.parent))
        limit = self._opts.limit or ROWS
        print_preview(
            trained,
            list(islice(first_rows(trained), min(limit, ROWS) if self._saves_rows() else limit)),
        )
        print_questions(trained, path)
        kinds = run.training.samplers[site].other_kinds()
        print_other_kinds({kind: self._command_for(kind.example.url, site) for kind in kinds})
        say(f"Wrote {path} and {report}")

    async def _crawl(self, site: TrainingSite, wrapper: Path, responses: Responses) -> Crawler:
        crawler = self.crawler_process.create_crawler(SiteSpider)
        if not isinstance(site.source, Archive):
            responses.share_with(crawler, adds=False)
        if self._opts.limit:
            override(crawler.settings, {"CLOSESPIDER_ITEMCOUNT": self._opts.limit})
            add_component(crawler.settings, "ITEM_PIPELINES", RowLimit, 1)

        def opened() -> None:
            self._progress.show(site.name, lambda: _crawled(crawler))

        crawler.signals.connect(opened, signals.spider_opened)
        self._progress.start()
        arguments = {**self._opts.spargs, "wrapper": wrapper, "source": site.location}
        await self.run_crawler(crawler, arguments)
        return crawler

    def _saves_rows(self) -> bool:
        return bool(self.settings.getdict("FEEDS") or self.settings["STORE"])

    def _talking(self) -> AbstractContextManager[object]:
        """A feed on standard output has that to itself."""
        is_taken = any(str(uri).startswith("stdout:") for uri in self.settings.getdict("FEEDS"))
        return redirect_stdout(sys.stderr if is_taken else sys.stdout)

    def _say_how_to_go_on(self, wrapper: Path) -> None:
        from redundancy_spiders.report.terminal import say

        feeds = [part for feed in self._opts.overwrite_output or () for part in ("-O", feed)]
        feeds += [part for feed in self._opts.output or () for part in ("-o", feed)]
        if not self._saves_rows():
            feeds = ["-O", "table.csv"]
        words = ["crawl", "site", "-a", f"wrapper={wrapper}", *self._fetching_options()]
        if keys_in(self._location):
            words += ["-a", f"source={masked(self._location)}"]
        is_whole = self._saves_rows() and not self._opts.limit
        say(f"To get {'it again' if is_whole else 'the whole table'}, without learning:")
        say("  ", (shlex.join([program(), *words, *map(without_password, feeds)]), "cyan"))

    def _command_for(self, url: str, site: TrainingSite) -> str:
        """The command that takes the records of another page."""
        is_live = isinstance(site.source, LiveSite)
        where = [url] if is_live else [self._location, "--like", url]
        return shlex.join([program(), "table", *where, *self._fetching_options()])

    def _fetching_options(self) -> Iterator[str]:
        """The user's -a and -s. What is printed may be kept in a log, so it holds no secret."""
        for name, value in self._opts.spargs.items():
            is_secret = name in _SECRET_ARGUMENTS and not os.path.isfile(value)  # noqa: PTH113 - It may be very long.
            yield from ("-a", f"{name}={'...' if is_secret else value}")
        for setting in self._opts.set:
            yield from ("-s", shown_setting(setting))


def _succeeded(outcome: Trained | Failed, site: TrainingSite) -> Trained:
    from redundancy_spiders.methods.base import Failed

    if isinstance(outcome, Failed):
        raise UserError(f"{site.name}: {outcome.reason}")
    return outcome


def _crawled(crawler: Crawler) -> str:
    counts = crawler.stats.get_stats()
    rows, pages = (counts.get(name, 0) for name in ("item_scraped_count", "pages/read"))
    return f"crawling; pages read: {pages:,}; rows: {rows:,}"


def _folder_name(site: TrainingSite) -> str:
    """Two lists of one site are two tables."""
    parts = urlsplit(bare(site.source.start_url) if isinstance(site.source, LiveSite) else "")
    words = re.findall(r"\w+", f"{parts.path} {parts.query}")
    return "-".join([site.name, *words])[:_LONGEST_FOLDER]
