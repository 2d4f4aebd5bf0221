"""`scrapy crawl`, with a summary and an exit status that tells the truth."""

from __future__ import annotations

import argparse

from scrapy.commands import BaseRunSpiderCommand
from scrapy.exceptions import UsageError

from redundancy_spiders.crawling.command import FetchingCommand


class Command(FetchingCommand, BaseRunSpiderCommand):
    requires_project = True

    def syntax(self) -> str:
        return "[options] <spider>"

    def short_desc(self) -> str:
        return "Run a spider: site, movies, forge or search"

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        if len(args) != 1:
            raise UsageError("Name one spider. `scrapy list` shows them.", print_help=False)
        crawler = self._create_crawler(args[0])
        self.run_reactor(lambda: self.crawler_process.crawl(crawler, **opts.spargs))
