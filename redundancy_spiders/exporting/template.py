"""A Scrapy spider for one site.

    scrapy runspider THIS_FILE -O items.csv [-a source=URL] [-a allow=REGEX] [-a deny=REGEX]

`selectors` says where each attribute is, and `extract` reads one page without a crawl. Below the
spider stand the helpers that these need.
"""

from __future__ import annotations

from collections.abc import AsyncIterator, Iterable, Iterator, Sequence
from functools import cache
from typing import Any, ClassVar, Self

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest, UsageError
from scrapy.http import Response, TextResponse
from scrapy.settings import BaseSettings
from scrapy.spiders import SitemapSpider

from redundancy_spiders.crawling import urls
from redundancy_spiders.crawling.actions import link_acts
from redundancy_spiders.crawling.links import links_of, next_links
from redundancy_spiders.crawling.reading import FRAME, encoding_of, html_of, link_header
from redundancy_spiders.crawling.repeats import Repeats, record_key
from redundancy_spiders.crawling.scope import CrawlScope
from redundancy_spiders.exporting.joining import completed
from redundancy_spiders.pages.decoding import decode, saved_charset
from redundancy_spiders.pages.page import Page
from redundancy_spiders.pagination.batches import frame_of
from redundancy_spiders.wrappers import engine
from redundancy_spiders.wrappers.model import Wrapper


@cache
def selectors() -> Wrapper:
    """Where each attribute is. The first of its rules that finds a value wins."""
    return Wrapper("", "", "", {})  # Filled in: selectors


def extract(html: str | bytes, url: str = "") -> list[engine.Item]:
    """A page's items: one for a detail page, many for a result page, none for any other."""
    text = html if isinstance(html, str) else decode(html, saved_charset(html))
    return engine.extract(selectors(), Page.parse(url, text))


class ScopedSpider(Spider):
    """Where the crawl starts, and what it may request."""

    source: str | None = None  # Filled in: source
    allow: str | Sequence[str] = ()  # Filled in: allow
    deny: str | Sequence[str] = ()  # Filled in: deny
    # Pages with URLs of these shapes hold records, even if one is called "vote" or "cart".
    record_shapes: Sequence[str] = ()  # Filled in: shapes
    custom_settings: ClassVar[dict[str, Any]] = {}  # type: ignore  # Filled in: settings

    def __init__(self, **arguments: Any) -> None:
        super().__init__(**arguments)
        if not self.source or not urls.site_of(self.source):
            raise UsageError("Give the address to start at: -a source=URL", print_help=False)
        allow, deny = ([p] if isinstance(p, str) else p for p in (self.allow, self.deny))
        self.start_urls = [self.source]
        self.scope = CrawlScope(self.start_urls, allow, deny, self.record_shapes)
        self.repeats = Repeats()

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        super().update_settings(settings)
        # It stands before the one that asks for robots.txt.
        middlewares = settings.getdict("DOWNLOADER_MIDDLEWARES") | {ScopeMiddleware: 50}
        settings.set("DOWNLOADER_MIDDLEWARES", middlewares, "spider")

    async def start(self) -> AsyncIterator[Any]:
        yield Request(self.start_urls[0])

    def follows(self, url: str, seems_to_act: bool = False) -> bool:
        is_wanted = self.scope.is_on_site(url) and self.scope.wants(url)
        return is_wanted and not urls.names_a_file(url) and not self.scope.acts(url, seems_to_act)


class SiteSpider(ScopedSpider, SitemapSpider):
    """Goes to every page of the site that a harmless link or a sitemap leads to."""

    name = ""  # Filled in: name

    async def start(self) -> AsyncIterator[Any]:
        async for request in super().start():
            yield request
        origin = urls.origin_of(self.start_urls[0])
        self.sitemap_urls = [f"{origin}/robots.txt", f"{origin}/sitemap.xml"]
        async for request in SitemapSpider.start(self):
            yield request

    def sitemap_filter(self, entries: Any) -> Iterable[dict[str, Any]]:
        return [e for e in entries if entries.type == "sitemapindex" or self.follows(e["loc"])]

    def parse(self, response: Response) -> Iterator[engine.Item | Request]:
        if not isinstance(response, TextResponse):
            return
        page = Page.parse(response.url, response.text)
        items = engine.extract(selectors(), page)
        content = urls.digest(repr(sorted(map(record_key, items))))
        if items and not self.repeats.is_repeat(page, content):
            yield from (completed(selectors(), item, self.scope) for item in items)
        for link in links_of(page, response.encoding):
            url = urls.without_session(link.url)
            if self.follows(url, link_acts(link.element, link.text, url, page.url)):
                yield Request(url)


class ListSpider(ScopedSpider):
    """Goes from one page of a list to the next, until one has no new record."""

    name = ""  # Filled in: name

    def parse(self, response: Response) -> Iterator[engine.Item | Request]:
        page = Page.parse(response.url, html_of(response))
        items = engine.extract(selectors(), page)
        if not self.repeats.are_new(list(map(record_key, items))):
            return
        yield from (completed(selectors(), item, self.scope) for item in items)
        links = next_links(page, encoding_of(response), link_header(response))
        if url := next(filter(self.follows, map(urls.without_session, links)), None):
            # "Load more" may give a bare run of records, which is then read in this page.
            yield Request(url, meta={} if page.is_json else {FRAME: frame_of(page)})


class ScopeMiddleware:
    """A redirect or robots.txt may point to where no link would be followed."""

    def __init__(self, spider: Any) -> None:
        self.scope: CrawlScope = spider.scope

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler.spider)

    def process_request(self, request: Request) -> None:
        if request.meta.get("dont_obey_robotstxt"):
            return  # It is for robots.txt itself.
        url, is_redirect = request.url, "redirect_urls" in request.meta
        is_barred = is_redirect and (self.scope.denies(url) or self.scope.acts(url))
        if is_barred or not self.scope.is_on_site(url):
            raise IgnoreRequest
