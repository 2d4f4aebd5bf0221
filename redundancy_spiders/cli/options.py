"""Options that several commands take."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import Any

from redundancy_spiders.errors import UserError


def add_repeatable(
    parser: argparse.ArgumentParser, option: str, metavar: str, meaning: str, **more: Any
) -> None:
    text = f"{meaning} (may be repeated)"
    parser.add_argument(option, action="append", default=[], metavar=metavar, help=text, **more)


def add_key_option(parser: argparse.ArgumentParser, meaning: str) -> None:
    def names(text: str) -> list[str]:
        return [name for name in text.split(",") if name.strip()]

    text = f"{meaning}, with commas between (default: worked out)"
    parser.add_argument("--key", type=names, default=[], metavar="NAMES", help=text)


def add_learning_options(parser: argparse.ArgumentParser) -> None:
    """Those of `table` and `train`."""
    add = parser.add_argument
    add(
        "--columns",
        default="",
        metavar="NAMES",
        help="the columns that you want, such as title,price:money,tags:list",
    )
    add_repeatable(parser, "--seeds", "FILE", "a table of records that you know", type=Path)
    add("--follow", action="store_true", help="join each record of a list with its own page")
    add("--fresh", action="store_true", help="learn from new pages, not from cached ones")
    add_sampling_options(parser)


def add_sampling_options(parser: argparse.ArgumentParser) -> None:
    """Those of `table`, `train` and `repair`."""
    add = parser.add_argument
    add("--method", default="auto", help="auto (the default), aerd, findattrpos, weir or deepel")
    add("--sample", type=positive, metavar="PAGES", help="detail pages to learn from (default: 60)")
    budget = "the most pages to read of a site (default: 300 of a live one)"
    add("--budget", type=positive, metavar="REQUESTS", help=budget)
    add_repeatable(parser, "--allow", "RE", "read only URLs that match")
    add_repeatable(parser, "--deny", "RE", "read no URL that matches")


def sampling_options(opts: argparse.Namespace) -> dict[str, Any]:
    """As a `Scraper` takes them. `allow` and `deny` may also be given with `-a`, as to a crawl."""
    if "source" in opts.spargs:
        raise UserError("This command takes no -a source. Give the location as an argument.")
    for name in {"allow", "deny"} & opts.spargs.keys():
        getattr(opts, name).append(opts.spargs.pop(name))
    return {name: getattr(opts, name) for name in ("method", "sample", "budget", "allow", "deny")}


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)
