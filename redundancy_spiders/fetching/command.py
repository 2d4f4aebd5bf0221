"""The base of the commands that work through a `Scraper`."""

from __future__ import annotations

import argparse
import gc
import signal
from collections.abc import Iterator
from contextlib import closing, contextmanager

from redundancy_spiders.crawling.command import FetchingCommand, prepare_reactor
from redundancy_spiders.fetching.local import LocalFetcher
from redundancy_spiders.fetching.reactor import Reactor


class ScraperCommand(FetchingCommand):
    requires_project = True

    @contextmanager
    def reactor(self) -> Iterator[Reactor]:
        """Only once in a process. SIGTERM then does what Ctrl-C does, as it would in Scrapy."""
        prepare_reactor(self.settings)
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.default_int_handler)
        gc.freeze()  # What is loaded by now stays, so no collection need look at it again.
        with closing(Reactor(self.crawler_process)) as reactor:
            yield reactor

    @contextmanager
    def fetcher(self, opts: argparse.Namespace) -> Iterator[LocalFetcher]:
        with self.reactor() as reactor:
            yield LocalFetcher(reactor, opts.spargs)
