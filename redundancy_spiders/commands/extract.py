"""`scrapy extract`: try a wrapper on one page, and show which rule gave each value."""

from __future__ import annotations

import argparse

from redundancy_spiders.cli.fetching import ScraperCommand
from redundancy_spiders.errors import UserError
from redundancy_spiders.learning.sampling.visits import read_stored
from redundancy_spiders.pages.page import Page
from redundancy_spiders.sites.sources import LiveSite, locate
from redundancy_spiders.sites.sources.locating import only_page
from redundancy_spiders.spiders.idle import IdleSpider, open_idle


class Command(ScraperCommand):
    usage = "WRAPPER PAGE [options]"
    summary = "Try a wrapper on one URL or HTML file, and show which rule gave each value"
    argument_count = 2, 2

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        from redundancy_spiders.scraper.report.terminal import print_extraction
        from redundancy_spiders.wrappers.engine import extract
        from redundancy_spiders.wrappers.files import load_wrapper

        wrapper = load_wrapper(args[0])
        page = self._read(args[1], opts.spargs)
        print_extraction(wrapper, page)
        if not wrapper.pages.passes(page):
            raise UserError(
                "The page lacks the wrapper's markers, so a crawl gives no item for it. Try a "
                "detail page of its site, or `scrapy repair` if the site has changed."
            )
        if not extract(wrapper, page):
            raise UserError("No rule finds a value on the page. Try `scrapy repair`.")

    def _read(self, location: str, arguments: dict[str, str]) -> Page:
        source = locate(location)
        if isinstance(source, LiveSite):
            with self.reactor() as reactor:
                return reactor.submit(self._fetch({**arguments, "source": location})).result()
        if not (stored := read_stored(*only_page(source, location))):
            raise UserError(f"{location} is not HTML that can be read. Give a saved web page.")
        return stored.parsed()

    async def _fetch(self, arguments: dict[str, str]) -> Page:
        process = self.crawler_process
        spider = await open_idle(process, process.create_crawler(IdleSpider), **arguments)
        if not (sent := await spider.fetch(spider.start_urls[0])):
            raise UserError(spider.obstacle() or f"{spider.location} gave no page. Check the URL.")
        return sent.page
