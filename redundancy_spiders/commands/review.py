"""`scrapy review`: shape a table in the browser, by pointing at the page."""

from __future__ import annotations

import argparse
import sys
import time
import webbrowser
from contextlib import closing, suppress
from threading import Thread

from scrapy.exceptions import UsageError

from redundancy_spiders.cli.fetching import ScraperCommand

_HIGHEST_PORT = 65535


class Command(ScraperCommand):
    usage = "[WRAPPER | LOCATION] [options]"
    summary = "Shape a table in the browser, by pointing at the page"
    details = (
        "Every change is saved to the wrapper at once. Without an argument it asks for an address, "
        "and lists the scrapers that are saved."
    )
    argument_count = 0, 1

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        add = parser.add_argument
        add("--port", type=int, default=0, metavar="N", help="listen here (default: any free port)")
        add("--no-browser", action="store_true", help="only print the address")

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        if not 0 <= opts.port <= _HIGHEST_PORT:
            raise UsageError(f"--port takes a number up to {_HIGHEST_PORT}.")
        if opts.spargs and not args:
            raise UsageError("-a is for one site, so name that site too.")
        from redundancy_spiders.review.server import serve
        from redundancy_spiders.review.state import ReviewState

        with self.reactor() as reactor, closing(ReviewState(reactor, opts.set)) as state:
            address = reactor.submit(serve(state, opts.port)).result()
            if args:
                state.begin_with(args[0], opts.spargs)
            print(address, flush=True)
            print("Open that address in a browser. Ctrl-C ends the review.", file=sys.stderr)
            if not opts.no_browser:  # Some browsers keep their caller waiting.
                Thread(target=webbrowser.open, args=[address], daemon=True).start()
            with suppress(KeyboardInterrupt):
                while True:
                    time.sleep(60)
