"""`scrapy fix`: give the right values for one page, and have only those attributes learned."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from scrapy.exceptions import UsageError

from redundancy_spiders.crawling.command import FetchingCommand
from redundancy_spiders.errors import UserError
from redundancy_spiders.sources import LiveSite, UrlList
from redundancy_spiders.sources.passwords import with_secrets_of
from redundancy_spiders.spiders.pages import PagesSpider
from redundancy_spiders.wrappers.files import load_wrapper, save_wrapper

if TYPE_CHECKING:
    from redundancy_spiders.pages.page import Page
    from redundancy_spiders.training.correcting.fixing import Correction
    from redundancy_spiders.training.correcting.kept import KeptSample
    from redundancy_spiders.wrappers.model import Wrapper


class Command(FetchingCommand):
    requires_project = True

    def syntax(self) -> str:
        return "WRAPPER PAGE ATTR=VALUE... [options]"

    def short_desc(self) -> str:
        return "Correct a wrapper with the right values for one page"

    def long_desc(self) -> str:
        return (
            f"{self.short_desc()}. Only the named attributes are learned again. PAGE is a URL or "
            "an HTML file. ATTR= says that the page has none, a new name adds a column, and | "
            "parts the values of a list."
        )

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument(
            "--dry-run", action="store_true", help="show what would change, and write nothing"
        )
        parser.add_argument(
            "--forget",
            action="store_true",
            help="drop the earlier examples and corrections of these attributes",
        )

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        if len(args) < 3:
            raise UsageError("Write: scrapy fix WRAPPER PAGE ATTR=VALUE...", print_help=False)
        from redundancy_spiders.report.corrections import print_fixed
        from redundancy_spiders.report.terminal import say
        from redundancy_spiders.training.correcting.changes import changes
        from redundancy_spiders.training.correcting.fixing import (
            fix,
            is_about_own_page,
            own_page_part,
            read_correction,
        )

        path = Path(args[0])
        old = load_wrapper(path)
        correction = read_correction(args[2:], old)
        kept = self._kept_sample(old, args[1], opts.spargs)
        try:
            page = self._read(args[1], kept, correction, opts.spargs)
            is_own_page = is_about_own_page(old, page, correction)
            before = own_page_part(old) if is_own_page else old
            pages = [page, *(each for each in kept.pages(before) if each.url != page.url)]
            fixed = fix(old, page, pages, correction, opts.forget)
        except UserError as error:
            raise UserError(f"{path} is left as it was. {error}") from None
        after = own_page_part(fixed.wrapper) if is_own_page else fixed.wrapper
        if not opts.dry_run:
            save_wrapper(fixed.wrapper, path)  # First, since `| head` cuts the printing short.
        print_fixed(old, fixed, correction.values, changes(before, after, pages))
        if len(pages) == 1 and not before.records:
            say(("check: ", "yellow"), "no other page of the site was at hand to try the rules on")
        say(f"A dry run: {path} is left as it was." if opts.dry_run else f"Wrote {path}")

    def _kept_sample(self, wrapper: Wrapper, page: str, arguments: dict[str, str]) -> KeptSample:
        from redundancy_spiders.crawling.sampling import sample_cache
        from redundancy_spiders.training.correcting.kept import KeptSample, source_of

        source = source_of(wrapper)
        if not isinstance(source, LiveSite | UrlList):
            return KeptSample(wrapper, source, None)
        location = with_secrets_of(wrapper.source.location or "", page)
        cache = sample_cache(location, self.settings, arguments)
        return KeptSample(wrapper, source, cache)

    def _read(
        self,
        location: str,
        kept: KeptSample,
        correction: Correction,
        arguments: dict[str, str],
    ) -> Page:
        """The page, and what the sample lacks. A cached copy may be older than the values."""
        url = kept.url_of(location)
        page = kept.page(url)
        wanted = [each for each in kept.lacking() if each != url]
        is_old = page and kept.is_cached(url) and not correction.is_shown_on(page)
        if not url.startswith("file:") and (not page or is_old):
            spider = self._fetch(location, wanted, kept, arguments)
            if not (page := spider.page or page):
                raise UserError(spider.why_no_page())
        elif page and wanted:
            self._fetch(with_secrets_of(wanted[0], location), wanted[1:], kept, arguments)
        if not page:
            raise UserError(f"{location} is not HTML that can be read. Give a saved web page.")
        return page

    def _fetch(
        self, url: str, others: list[str], kept: KeptSample, arguments: dict[str, str]
    ) -> PagesSpider:
        crawler = self.crawler_process.create_crawler(PagesSpider)
        given = {**arguments, "source": url, "others": others}
        self.run_reactor(lambda: self.crawler_process.crawl(crawler, **given))
        spider = crawler.spider
        assert isinstance(spider, PagesSpider)
        for each, page in {**spider.others, spider.start_urls[0]: spider.page}.items():
            if page:
                kept.add(each, page)
        return spider
