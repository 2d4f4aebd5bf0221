"""`scrapy grow`: adding what crawls have found to a domain's knowledge."""

import argparse
from math import inf
from pathlib import Path

from redundancy_spiders.cli.base import BaseCommand

_VALUES_SHOWN = 3


class Command(BaseCommand):
    usage = "DOMAIN FEED... --out FOLDER"
    summary = "Add the records and values in feeds to a domain of your own"
    argument_count = 2, inf

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument(
            "--out",
            type=Path,
            metavar="FOLDER",
            help="the grown domain: a copy of DOMAIN at first, and added to after that",
        )

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from redundancy_spiders.tables.domains.growing import grow

        if not opts.out:
            raise self.misused()
        growth = grow(args[0], [Path(feed) for feed in args[1:]], opts.out.expanduser())
        print(f"New records: {len(growth.records):,}")
        for name, values in growth.values.items():
            shown = ", ".join(values[:_VALUES_SHOWN])
            print(f"New values of {name}: {len(values):,}, such as {shown}")
        folder = opts.out if opts.out.parent.name else f"./{opts.out}"
        print(f"To use it, give {folder} as the domain.")
