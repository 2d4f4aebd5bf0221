"""`scrapy repair`: learn a redesigned site again, and replace its wrapper if that is better."""

from __future__ import annotations

import argparse
from itertools import count
from pathlib import Path

from scrapy.exceptions import UsageError

from redundancy_spiders.commands.train import add_sampling_options, patterns
from redundancy_spiders.crawling.command import FetchingCommand
from redundancy_spiders.errors import UserError
from redundancy_spiders.spiders.sample import SampleSpider


class Command(FetchingCommand):
    requires_project = True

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
        from redundancy_spiders.crawling.sampling import Fetching, TrainingRun
        from redundancy_spiders.files import write_atomically
        from redundancy_spiders.methods.base import Failed, Learned
        from redundancy_spiders.report.terminal import print_comparison, say
        from redundancy_spiders.training.correcting.repair import compare, known_domain
        from redundancy_spiders.training.following import with_rows_joined
        from redundancy_spiders.training.sites import open_site, with_corrected_pages
        from redundancy_spiders.training.trainer import Options
        from redundancy_spiders.wrappers.files import load_wrapper, save_wrapper

        path = Path(args[0])
        old = load_wrapper(path)
        location = args[1] if len(args) == 2 else old.source.location
        if not location:
            raise UserError(f"{path} does not say where its site is. Add the LOCATION.")
        domain = known_domain(old, opts.seeds)
        allow, deny = patterns(opts)
        site = open_site(
            old.site, location, domain, allow or old.source.allow, deny or old.source.deny
        )
        site = with_corrected_pages(site, old)
        options = Options(opts.method, opts.sample, opts.budget, follow=bool(old.follow))
        run = TrainingRun([site], domain, options, Fetching(self, SampleSpider, opts.spargs, True))

        new = run.learn({old.site: old})[old.site]
        if isinstance(new, Failed):
            raise UserError(f"{path} is left as it was. {new.reason}")
        comparison = compare(old, new.wrapper, list(new.items), domain, new.linked)
        if not comparison.is_better and not comparison.alarm:
            say(f"{path} does as well as a new wrapper would, and is left as it was.")
            return
        repaired = run.training.finish(site, Learned(comparison.merged))
        if not comparison.is_better or isinstance(repaired, Failed):
            raise UserError(
                f"{path} is broken ({comparison.alarm}), but no better wrapper was found, so it is "
                "left as it was. Give a good earlier feed with --seeds FEED."
            )
        if new.linked:
            repaired = with_rows_joined(repaired, new.linked)
        print_comparison(old, repaired, comparison)
        backups = (path.with_name(f"{path.name}.old{number or ''}") for number in count())
        backup = next(name for name in backups if not name.exists())
        write_atomically(backup, path.read_bytes())
        save_wrapper(repaired.wrapper, path)
        say(f"Wrote {path}. The old wrapper is kept as {backup}.")
