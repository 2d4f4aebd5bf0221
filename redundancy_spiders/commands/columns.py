"""`scrapy columns`: see a wrapper's columns, and add, drop, rename, order or retype them."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING

from redundancy_spiders.cli.fetching import ScraperCommand, leaving_as_it_was
from redundancy_spiders.errors import UserError

if TYPE_CHECKING:
    from redundancy_spiders.scraper.core import Scraper


class Command(ScraperCommand):
    usage = "WRAPPER [options]"
    summary = "List a wrapper's columns, or add, drop, rename, order and retype them"
    details = (
        "It makes no request. The changes are made in the order --drop, --rename, --add, --keep, "
        "--key. They stay when the site is learned again. WRAPPER is the JSON file that `table` or "
        "`train` wrote."
    )
    argument_count = 1, 1
    has_json = True

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        for option, metavar, meaning in (
            ("--keep", "NAMES", "only these, in this order and of these types: title,price:money"),
            ("--drop", "NAMES", "leave these out"),
            ("--rename", "OLD=NEW", "give a column another name (may be repeated)"),
            ("--add", "ID[=NAME]", "take a column that is left out (may be repeated)"),
            ("--key", "NAMES", "the columns that identify a row from crawl to crawl"),
        ):
            parser.add_argument(option, action="append", default=[], metavar=metavar, help=meaning)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from redundancy_spiders.scraper.core import Scraper
        from redundancy_spiders.scraper.report import preview
        from redundancy_spiders.scraper.report.results import table_as_json
        from redundancy_spiders.scraper.report.terminal import say

        with self.fetcher(opts) as fetcher:
            scraper = Scraper.load(args[0], fetcher=fetcher)
            before = scraper.wrapper.attributes
            if is_changed := any([opts.keep, opts.drop, opts.rename, opts.add, opts.key]):
                with leaving_as_it_was(args[0]):
                    _change(scraper, opts)
                scraper.save()
        if opts.json:
            self.result |= table_as_json(scraper, preview.ROWS)
        elif is_changed:
            changed = [
                n for n, field in scraper.wrapper.attributes.items() if field != before.get(n)
            ]
            preview.print_table(scraper, scraper.trained, preview.ROWS, changed)
            say(f"Wrote {args[0]}")
        else:
            preview.print_columns(scraper)


def _change(scraper: Scraper, opts: argparse.Namespace) -> None:
    from redundancy_spiders.scraper.changes import split_names

    if opts.drop:
        scraper.drop(*opts.drop)
    names: dict[str, str] = {}
    for pair in split_names(opts.rename):
        old, _, new = map(str.strip, pair.partition("="))
        if not old or not new or old in names:
            raise UserError(f"Cannot read --rename {pair}. Write OLD=NEW, once for each column.")
        names[old] = new
    if names:
        scraper.rename(names)
    for pair in split_names(opts.add):
        column, _, name = map(str.strip, pair.partition("="))
        scraper.add(column, name or None)
    if opts.keep:
        # A column that this command renames may be named either way.
        former = {old: new for old, new in names.items() if old not in scraper.wrapper.attributes}
        headers = (each.partition(":") for each in split_names(opts.keep))
        scraper.keep(former.get(name, name) + colon + kind for name, colon, kind in headers)
    if opts.key:
        scraper.identify_by(opts.key)
