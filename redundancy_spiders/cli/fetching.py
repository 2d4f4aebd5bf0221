"""The base of the commands that make requests."""

from __future__ import annotations

import argparse
import gc
import signal
from collections.abc import Iterator
from contextlib import closing, contextmanager

from scrapy.crawler import AsyncCrawlerProcess
from scrapy.exceptions import UsageError
from scrapy.utils.conf import arglist_to_dict

from redundancy_spiders.cli.base import BaseCommand
from redundancy_spiders.cli.options import add_repeatable
from redundancy_spiders.errors import UserError
from redundancy_spiders.scraper.fetchers.local import LocalFetcher
from redundancy_spiders.scraper.fetchers.reactor import Reactor, prepare_reactor


class ScraperCommand(BaseCommand):
    """`opts.spargs` holds its `-a` arguments."""

    requires_project = requires_crawler_process = True
    crawler_process: AsyncCrawlerProcess

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        meaning = "set a spider argument, such as cookies=FILE"
        add_repeatable(parser, "-a", "NAME=VALUE", meaning, dest="spargs")

    def read_options(self, opts: argparse.Namespace) -> None:
        try:
            opts.spargs = arglist_to_dict(opts.spargs)
        except ValueError:
            raise UsageError("Write -a as -a NAME=VALUE.") from None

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


@contextmanager
def leaving_as_it_was(wrapper: object) -> Iterator[None]:
    """An error in here says that the wrapper's file has not changed."""
    try:
        yield
    except UserError as error:
        raise UserError(f"{wrapper} is left as it was. {error}") from None
