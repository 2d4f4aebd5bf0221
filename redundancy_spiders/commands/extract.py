"""`scrapy extract`: try a wrapper on one page, and show which rule gave each value."""

from __future__ import annotations

import argparse

from scrapy.exceptions import UsageError

from redundancy_spiders.crawling.command import FetchingCommand
from redundancy_spiders.errors import UserError
from redundancy_spiders.pages.page import Page
from redundancy_spiders.sites.sources import LiveSite, locate
from redundancy_spiders.sites.sources.locating import only_page
from redundancy_spiders.spiders.pages import PagesSpider


class Command(FetchingCommand):
    requires_project = True

    def syntax(self) -> str:
        return "WRAPPER PAGE [options]"

    def short_desc(self) -> str:
        return "Try a wrapper on one URL or HTML file, and show which rule gave each value"

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        if len(args) != 2:
            raise UsageError("Write: scrapy extract WRAPPER PAGE", print_help=False)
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
        from redundancy_spiders.learning.sampling.survey import read_stored

        source = locate(location)
        if isinstance(source, LiveSite):
            return self.run_reactor(lambda: self._fetch(location, arguments))
        if not (stored := read_stored(*only_page(source, location))):
            raise UserError(f"{location} is not HTML that can be read. Give a saved web page.")
        return Page.parse(stored.url, stored.html)

    async def _fetch(self, url: str, arguments: dict[str, str]) -> Page:
        crawler = self.crawler_process.create_crawler(PagesSpider)
        await self.crawler_process.crawl(crawler, **{**arguments, "source": url})
        spider = crawler.spider
        assert isinstance(spider, PagesSpider)
        if spider.page is None:
            raise UserError(spider.why_no_page())
        return spider.page
