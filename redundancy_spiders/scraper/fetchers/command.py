"""The base of the commands that work through a `Scraper`."""

from __future__ import annotations

import argparse
import gc
import os
import signal
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager

from redundancy_spiders.crawling.command import FetchingCommand, prepare_reactor
from redundancy_spiders.scraper.fetchers.local import LocalFetcher
from redundancy_spiders.scraper.fetchers.reactor import Reactor
from redundancy_spiders.sites.sources.passwords import shown_setting

_SECRET_ARGUMENTS = ("cookies", "headers")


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


def shown_options(arguments: Mapping[str, str], settings: Iterable[str]) -> Iterator[str]:
    """The user's -a and -s. What is printed may be kept in a log, so it holds no secret."""
    for name, value in arguments.items():
        is_secret = name in _SECRET_ARGUMENTS and not os.path.isfile(value)  # noqa: PTH113 - It may be very long.
        yield from ("-a", f"{name}={'...' if is_secret else value}")
    for setting in settings:
        yield from ("-s", shown_setting(setting))
