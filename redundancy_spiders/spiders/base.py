"""The spider that knows how to fetch from any source."""

from __future__ import annotations

import os
from collections.abc import AsyncIterator, Iterator, Sequence
from typing import Any, Self

from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from twisted.python.failure import Failure

from redundancy_spiders.crawling import configuration, misses, sitemaps
from redundancy_spiders.crawling.credentials import Credentials
from redundancy_spiders.crawling.downloading.copied_requests import copied_headers, first_turn
from redundancy_spiders.crawling.downloading.keyed_requests import configure_keys
from redundancy_spiders.crawling.lists import sending
from redundancy_spiders.crawling.misses import Missed, MissReason
from redundancy_spiders.crawling.outcome import FAILURE, abort, fail
from redundancy_spiders.crawling.parser_threads import ReadAhead
from redundancy_spiders.crawling.reading import (
    FRAME,
    MAY_BE_JSON,
    UNCOUNTED,
    SentPage,
    content_type,
    meta_of,
    read_page,
)
from redundancy_spiders.errors import UserError
from redundancy_spiders.items import PAGE_NUMBER
from redundancy_spiders.pages.decoding import is_json_type
from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.sessions import without_session
from redundancy_spiders.sites import urls
from redundancy_spiders.sites.actions import link_acts
from redundancy_spiders.sites.links import Link, links_of
from redundancy_spiders.sites.pagination.batches import frame_of
from redundancy_spiders.sites.scope import CrawlScope
from redundancy_spiders.sites.sources import Archive, LiveSite, UrlList, locate
from redundancy_spiders.sites.sources.folder import Files
from redundancy_spiders.sites.sources.index import escaped
from redundancy_spiders.sites.sources.passwords import masked, without_password

_QUEUED_AT_ONCE = 256  # Of a stored source's or a list's URLs, so that memory stays flat.


class SourceSpider(Spider):
    """Fetches from a live site, a list of URLs or a stored source, each in the same way.

    `allow` and `deny` choose the links that are followed and the stored or listed pages that
    are read. A subclass either gives callbacks to `request`, or awaits `fetch`.
    """

    def __init__(
        self,
        source: str | os.PathLike[str] | None = None,
        allow: str | Sequence[str] = (),
        deny: str | Sequence[str] = (),
        cookies: str | None = None,
        headers: str | None = None,
        **others: Any,
    ) -> None:
        # scrapyd adds `_job`.
        if unknown := [name for name in others if not name.startswith("_")]:
            raise UserError(
                f"There is no argument {unknown[0]} for -a. docs/settings.md lists those there are."
            )
        super().__init__(**others)
        if not source:
            raise UserError("No source is given. Add -a source=URL, or a folder or file.")
        self.source = locate(os.fspath(source))
        self.location = masked(os.fspath(source))
        self.keyed_location = without_password(os.fspath(source))
        """Only for digests: two keys may open two accounts' records."""
        self.inputs: list[str | os.PathLike[str]] = [source]
        """What may be files that it reads, which no feed may replace."""
        self.archive: Archive | None = None
        starts: Sequence[str] = ()
        if isinstance(self.source, LiveSite):
            starts = [self.source.start_url]
        elif isinstance(self.source, UrlList):
            starts, self.archive = self.source.urls, self.source.files
        else:
            self.archive = self.source
        self.credentials = Credentials(starts, cookies, headers, copied_headers(self.source))
        keys = self.credentials.address_keys
        self.start_urls = [keys.taken_from(without_password(url)) for url in starts]
        self.allow = (allow,) if isinstance(allow, str) else tuple(allow)
        self.deny = (deny,) if isinstance(deny, str) else tuple(deny)
        self.scope = CrawlScope(self.start_urls, self.allow, self.deny)
        self._logouts: set[str] = set()
        self._counted: set[bytes] = set()
        self._meta_for: dict[str, dict[str, Any]] = {}
        """What the page that named a further page knew of it, until that is requested."""

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        spider = super().from_crawler(crawler, *args, **kwargs)
        spider.inputs += [each for each in kwargs.values() if isinstance(each, str | os.PathLike)]
        configure = (
            configuration.configure_live if spider.start_urls else configuration.configure_replay
        )
        configure(crawler.settings)
        if spider.credentials.address_keys.fields:
            configure_keys(crawler.settings)
        spider.credentials.keeps_cookies = crawler.settings.getbool("COOKIES_ENABLED")
        if spider.credentials.has_cookies and not spider.credentials.keeps_cookies:
            raise UserError("Cookies are given, but COOKIES_ENABLED is off. Leave out either.")
        return spider

    async def start(self) -> AsyncIterator[Any]:
        is_listed = isinstance(self.source, UrlList | Files)  # The user gave them an order.
        for number, url in enumerate(self.entry_urls(), start=1):
            yield self.request(url, meta={PAGE_NUMBER: number} if is_listed else {})
            if number % _QUEUED_AT_ONCE == 0:
                await self.crawler.signals.wait_for(signals.scheduler_empty)

    def entry_urls(self) -> Iterator[str]:
        """A live site's start URL, or else every listed and stored page that is wanted."""
        if isinstance(self.source, LiveSite):
            yield from self.start_urls
            return
        yield from filter(self.scope.wants, self.start_urls)
        if self.archive is not None:
            yield from filter(self.scope.wants, self.archive.urls())

    async def sitemap_urls(self) -> AsyncIterator[tuple[str, str]]:
        """The wanted pages in a live site's sitemaps, each with the sitemap that lists it."""
        if isinstance(self.source, LiveSite):
            async for sitemap, listed in sitemaps.read_sitemaps(self.crawler, self.start_urls[0]):
                for url in filter(self._is_followed, map(_plain, listed.pages)):
                    yield url, sitemap

    def links(self, page: Page, encoding: str = "utf-8") -> list[Link]:
        """The pages to go to from this one. None holds a session id, is a file, or acts."""
        found: dict[str, Link] = {}
        harmless: set[str] = set()
        for link in links_of(page, encoding):
            url = _plain(link.url) if self.start_urls else link.url
            if self.credentials.secrets and urls.says_log_out(link.text):
                self._logouts.add(url)
            # A "Buy" button may lead to the same page as the product's name does.
            if url not in harmless and not link_acts(link.element, link.text, url, page.url):
                harmless.add(url)
            if url not in found or not found[url].text or link.is_batch:
                found[url] = link._replace(url=url)
        links = [each for url, each in found.items() if self._is_followed(url, url not in harmless)]
        for link in links:
            if link.is_batch:
                self._meta_for[link.url] = {FRAME: frame_of(page)}
        return links

    def record_page(self, link: str | None) -> str | None:
        """The URL to request for a record's link, if any."""
        url = _plain(link or "")
        return url if url and self.in_source(url) and self.scope.lets_rows_lead_to(url) else None

    def in_source(self, url: str) -> bool:
        return self.scope.is_on_site(url) or (self.archive is not None and url in self.archive)

    def request(self, url: str, **options: Any) -> Request:
        """A request whose failure is counted."""
        if not self.start_urls or url.startswith("file:"):
            stored = {"download_slot": configuration.STORED_SLOT}
            options["meta"] = stored | options.get("meta", {})
        if "method" not in options and url in self.start_urls[:1]:
            options |= sending(first_turn(self.source, url))
        if known := self._meta_for.pop(url, None):
            options["meta"] = known | options.get("meta", {})
        return Request(url, **{"errback": self.download_failed, **options})

    def admit(self, request: Request) -> None:
        """The last word on a request to a live site, whoever made it: raise `Missed` to refuse."""
        if not self.in_source(request.url):
            raise Missed(MissReason.OFF_SITE)

    async def read(self, response: Response) -> Page | None:
        """A response's page. None, and counted, if it is an error or no page."""
        takes_json, read_ahead = self._takes_json(response), self._read_ahead(response)
        return await read_page(response, self.crawler, takes_json, read_ahead)

    async def fetch(self, url: str, **options: Any) -> SentPage | None:
        """Download and read a page, past the scheduler and its duplicate filter."""
        request = self.request(url, **options)
        try:
            response = await self.crawler.engine.download_async(request)
        except Exception as error:
            if not request.meta.get(UNCOUNTED):
                misses.count(self.crawler, url, misses.of_exception(error))
            return None
        page = await self.read(response)
        return SentPage.of(response, page) if page else None

    def download_failed(self, failure: Failure) -> Request | None:
        request: Request = failure.request  # type: ignore[attr-defined]
        url = request.meta.get("redirect_urls", [request.url])[0]
        missed = misses.of_exception(failure.value or Exception())
        if missed.reason is MissReason.NO_ROBOTS and (again := self._stay_out(request, missed)):
            return again
        misses.count(self.crawler, url, missed, request.meta)
        return None

    def obstacle(self) -> str | None:
        """One line on why little or nothing was got, if fetching is to blame."""
        stats = self.crawler.stats
        return stats.get_value(FAILURE) or misses.obstacle(stats)

    def _read_ahead(self, response: Response) -> ReadAhead | None:
        return None

    def _takes_json(self, response: Response) -> bool:
        """JSON is a page where the user named it, or where a page of JSON leads to it."""
        if "replayed" in response.flags:
            return is_json_type(content_type(response))  # Only a page is stored with its body.
        meta = meta_of(response)
        if not isinstance(self.source, LiveSite) or meta.get(MAY_BE_JSON):
            return True
        return bool(meta.get("redirect_urls", [response.url])[0] == escaped(self.start_urls[0]))

    def _stay_out(self, request: Request, missed: Missed) -> Request | None:
        """Fail if the user named the host. A live site's request is put off for the next run."""
        cause = f"The site may not be crawled: {missed.detail}. Check the address, or try later."
        if not isinstance(self.source, LiveSite):
            fail(self.crawler, cause)
        elif urls.origin_of(request.url) == urls.origin_of(self.start_urls[0]):
            abort(self.crawler, cause)
            return request.replace(dont_filter=True, meta=request.meta | {"retry_times": 0})
        return None

    def _is_followed(self, url: str, link_acts: bool = False) -> bool:
        if not self.in_source(url) or not self.scope.wants(url):
            return False
        if self.start_urls and urls.names_a_file(url):
            reason = MissReason.NOT_A_PAGE
        elif self.scope.acts(url, link_acts or url in self._logouts):
            reason = MissReason.ACTS
        else:
            return True
        if urls.digest(url) not in self._counted:
            self._counted.add(urls.digest(url))
            misses.count(self.crawler, url, Missed(reason))
        return False


def _plain(url: str) -> str:
    return without_session(without_password(url))
