"""`scrapy export`: a wrapper as a spider of its own."""

import argparse
import shlex
from pathlib import Path

from redundancy_spiders.cli.base import BaseCommand
from redundancy_spiders.errors import UserError
from redundancy_spiders.files import refuse_replacing, write_atomically


class Command(BaseCommand):
    usage = "WRAPPER -O SPIDER.py [--package | --no-package]"
    summary = "Write a wrapper as a Scrapy spider in one short file"
    argument_count = 1, 1

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument(
            "-O",
            "--overwrite-output",
            dest="output",
            type=Path,
            metavar="SPIDER.py",
            help="the file to write, in place of any that is there",
        )
        parser.add_argument(
            "--package",
            action=argparse.BooleanOptionalAction,
            help="whether the spider imports this package (default: only to stay short)",
        )

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from redundancy_spiders.scraper.exporting.spider import exported_spider, start_url
        from redundancy_spiders.wrappers.files import load_wrapper

        if not opts.output:
            raise self.misused()
        output = opts.output.expanduser()
        if output.suffix != ".py":
            raise UserError(f"Scrapy would not run {output}. Give a name that ends in .py.")
        refuse_replacing(output, args)
        wrapper = load_wrapper(Path(args[0]).expanduser())
        spider = exported_spider(wrapper, opts.package)
        write_atomically(output, spider.source)
        print(f"Wrote {output}, which needs {', '.join(spider.libraries)}.")
        if spider.reasons:
            print(f"It imports this package for: {', '.join(spider.reasons)}.")
        if doubtful := wrapper.doubtful:
            print(f"Doubtful, and marked so in the file: {', '.join(doubtful)}")
        if spider.stands_alone and wrapper.source.distinct and not wrapper.source.paged:
            print("Unlike our crawl, it gives a record again for each page that shows it.")
        address = "" if start_url(wrapper) else " -a source=URL"
        print(f"To run it: scrapy runspider {shlex.quote(str(output))}{address} -O items.csv")
