"""The spider that applies a wrapper to every page of a source."""

from __future__ import annotations

import os
from collections.abc import AsyncIterator, Iterable, Iterator, Mapping
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Self, cast

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from twisted.python.failure import Failure

from redundancy_spiders.crawling import configuration, misses
from redundancy_spiders.crawling.exploring import Explorer
from redundancy_spiders.crawling.job import kept
from redundancy_spiders.crawling.lists import WALK, Lists
from redundancy_spiders.crawling.misses import Missed, MissReason
from redundancy_spiders.crawling.outcome import records_sighted
from redundancy_spiders.crawling.parser_threads import ReadAhead
from redundancy_spiders.crawling.reading import SentPage, encoding_of, why_unread
from redundancy_spiders.crawling.repeats import Repeats
from redundancy_spiders.errors import UserError
from redundancy_spiders.feeds.groups import GroupLayout
from redundancy_spiders.items import KNOWN_ROWS, PAGE_NUMBER, records_of
from redundancy_spiders.pages.decoding import is_json
from redundancy_spiders.pages.page import JSON, Page
from redundancy_spiders.pages.sessions import TOKEN, without_session
from redundancy_spiders.pages.text import text_of
from redundancy_spiders.sites import urls
from redundancy_spiders.sites.links import next_links
from redundancy_spiders.sites.pagination.surroundings import is_a_notice
from redundancy_spiders.sites.pagination.turns import Certainty, Turn
from redundancy_spiders.sites.pagination.walk import Walk
from redundancy_spiders.sites.scope import CrawlScope
from redundancy_spiders.sites.sources import LiveSite
from redundancy_spiders.spiders.joining import RECORD_KEY, JoiningSpider
from redundancy_spiders.wrappers.engine import Item, is_empty
from redundancy_spiders.wrappers.files import format_wrapper, load_wrapper
from redundancy_spiders.wrappers.identity import record_key
from redundancy_spiders.wrappers.model import Wrapper

_SHOWN = "shown"


class SiteSpider(JoiningSpider):
    """Goes to every page. The middleware and the pipeline make the items."""

    name = "site"
    visits_every_page = True  # So the store may take a record that it did not give for gone.

    def __init__(
        self,
        wrapper: Wrapper | str | os.PathLike[str] | None = None,
        rows: str | None = None,
        **arguments: Any,
    ) -> None:
        if not wrapper:
            raise UserError("No wrapper is given. Add -a wrapper=FILE; `scrapy train` makes one.")
        if isinstance(wrapper, Wrapper):
            self.wrapper, self.wrapper_text = wrapper, format_wrapper(wrapper).encode()
        else:
            self.wrapper = load_wrapper(wrapper)
            self.wrapper_text = Path(wrapper).expanduser().read_bytes()
        self.rows_of_group = GroupLayout.of(self.wrapper, rows).rows  # The feeds look here.
        origin = self.wrapper.source
        remembered = {"source": origin.location, "allow": origin.allow, "deny": origin.deny}
        given: dict[str, Any] = remembered | arguments
        super().__init__(**given)
        if "allow" not in arguments and self._reads_other_files(origin.location):
            self.allow = ()  # It was written for the site's URLs, or for another folder's.
        self.scope = CrawlScope(self.start_urls, self.allow, self.deny, origin.url_shapes)
        self._list_start = self._start_of_list()

    @classmethod
    def from_crawler(cls, crawler: Crawler, *args: Any, **kwargs: Any) -> Self:
        if crawler.settings["WRAPPER"] and not args:
            kwargs.setdefault("wrapper", crawler.settings["WRAPPER"])
        spider = super().from_crawler(crawler, *args, **kwargs)
        if crawler.settings["REDIS_URL"]:
            configuration.configure_sharing(crawler.settings)
        keeps_pages = crawler.settings["STORE"] and crawler.settings.getbool("STORE_PAGES", True)
        if keeps_pages and spider.start_urls:
            configuration.configure_revisiting(crawler.settings)
        if crawler.settings["IMAGES_STORE"]:
            configuration.configure_pictures(crawler.settings, spider.wrapper.attributes)
        elif spider.wrapper.records:
            configuration.configure_lists(crawler.settings)
        crawler.signals.connect(spider._page_lost, misses.page_lost)
        if isinstance(spider.source, LiveSite) and not spider._list_start:
            crawler.signals.connect(spider._page_redirected, misses.page_redirected)
            crawler.signals.connect(spider._count_losses, signals.spider_closed)
        return spider

    async def start(self) -> AsyncIterator[Any]:
        if self._list_start:
            yield self.request(self._list_start, callback=self.parse_list)
            return
        async for request in super().start():
            yield request
        if not self._may_read_an_api:
            async for request in self._sitemap_requests():
                yield request
        if self.archive is not None and (others := self.archive.count_others()):
            self.crawler.stats.set_value("pages/stored_others", others)

    async def parse(self, response: Response) -> Iterable[Request]:
        page = await self.read(response)
        if not isinstance(self.source, LiveSite):
            # The user chose any files, so each of them counts.
            if page and not page.url.startswith("file:"):
                self._skip_if_repeated(response, page, self._record_keys(response, page))
            return []
        if page is None:
            if response.status >= 400:
                self._explorer.losses.came_empty(response.url, response.meta, frozenset())
            return []
        if page.is_json:
            return await self.parse_list(response)
        if self._may_read_an_api and "trail" not in response.meta:  # The start is HTML after all.
            listed = [request async for request in self._sitemap_requests()]
            return [*self._explore(response, page), *listed]
        return self._explore(response, page)

    async def parse_list(self, response: Response) -> Iterable[Request]:
        """Go from one page of a list to the next, until it has ended or a page is lost."""
        walk = _walk_of(cast(Request, response.request))
        if not (page := await self.read(response)):
            return self._turn(self._lists.past(walk, why_unread(response)), response.meta)
        found = records_of(response, self.wrapper, page)
        nodes = [each.node for each in found if not is_empty(self.wrapper, each.values)]
        rows = len(nodes) - self._shown_again(response, page)
        if not self._repeats.are_new(self._record_keys(response, page)):
            rows = 0
            response.meta["dont_extract"] = bool(nodes or walk.pages)
            if nodes and walk.turn.certainty is not Certainty.GUESSED:
                self._skip(response)
        walk = self._lists.after(walk, SentPage.of(response, page), nodes, max(rows, 0))
        return self._turn(walk, response.meta, page if rows else None)

    def download_failed(self, failure: Failure) -> Request | None:
        request: Request = failure.request  # type: ignore[attr-defined]
        if not request.meta.get(PAGE_NUMBER) or request.callback != self.parse_list:
            return super().download_failed(failure)
        missed = misses.of_exception(failure.value or Exception())
        if missed.reason is MissReason.NO_ROBOTS:
            return super().download_failed(failure)
        return next(
            iter(self._turn(self._lists.past(_walk_of(request), missed), request.meta)), None
        )

    def _turn(self, walk: Walk, meta: dict[str, Any], before: Page | None = None) -> list[Request]:
        self._lists.report(walk)
        if walk.is_over:
            return []
        options = self._lists.options(walk, before)
        options["meta"] |= {PAGE_NUMBER: meta.get(PAGE_NUMBER, 0) + 1, _SHOWN: meta.get(_SHOWN)}
        return [self.request(walk.turn.url, callback=self.parse_list, **options)]

    def _shown_again(self, response: Response, page: Page) -> int:
        """How many rows are those of the page before, which "load more" has left in place."""
        keys = list(map(record_key, self._values(response, page)))
        count, digest = response.meta.get(_SHOWN) or (0, b"")
        response.meta[KNOWN_ROWS] = count if urls.digest(repr(keys[:count])) == digest else 0
        response.meta[_SHOWN] = len(keys), urls.digest(repr(keys))
        return int(response.meta[KNOWN_ROWS])

    async def _sitemap_requests(self) -> AsyncIterator[Request]:
        async for url, sitemap in self.sitemap_urls():
            url, options = self._explorer.from_sitemap(url, sitemap)
            yield self.request(url, **options)

    def _explore(self, response: Response, page: Page) -> Iterator[Request]:
        records = self._record_keys(response, page)
        if self._skip_if_repeated(response, page, records) and TOKEN.search(page.url):
            return  # Its links are the same too, but for a new token.
        self._explorer.idle.visit(page.url, _content(page, records))
        links = self.links(page, encoding_of(response))
        if self.wrapper.follow:  # Those pages are requested with their rows.
            found = records_of(response, self.wrapper, page)
            own_pages = {self.record_page(str(each.values["link"] or "")) for each in found}
            links = [link for link in links if link.url not in own_pages]
        are_new = self._repeats.are_new(records)
        after = None
        if records and self.wrapper.records and are_new:
            found_next = next_links(page, encoding_of(response), "")
            after = next(map(without_session, found_next), None)
        if not records and response.meta.get(misses.NEXT_PAGE) and is_a_notice(page):
            misses.count(self.crawler, page.url, Missed(MissReason.NO_LIST), response.meta)
        steps = self._explorer.from_page(
            page.url, response.meta, links, bool(records), are_new, after
        )
        for url, options in steps:
            yield self.request(url, **options)

    def admit(self, request: Request) -> None:
        super().admit(request)
        self._explorer.admit(request.url, request.meta)

    def _start_of_list(self) -> str | None:
        """Where a paged list starts. A stored source that lacks that page is read whole."""
        origin = self.wrapper.source
        if origin.paged and isinstance(self.source, LiveSite):
            return self.start_urls[0]
        if not origin.paged or not origin.location or self.archive is None:
            return None
        start = self.archive.get(origin.location)
        # Stored JSON is read whole, since the headers that named its next pages are not kept.
        return origin.location if start and not is_json(start.body) else None

    def _read_ahead(self, response: Response) -> ReadAhead | None:
        """A detail page's time goes to XPaths. A list's goes to Python, and so needs the GIL."""
        return None if self.wrapper.records else partial(self._values, response)

    def _values(self, response: Response, page: Page) -> list[Item]:
        return [record.values for record in records_of(response, self.wrapper, page)]

    def _record_keys(self, response: Response, page: Page) -> list[bytes]:
        found = self._values(response, page)
        every = list(map(record_key, found))
        number = response.meta.get(PAGE_NUMBER, 0)
        self.crawler.signals.send_catch_log(
            records_sighted, url=page.url, page_number=number, records=every
        )
        keys = [key for key, v in zip(every, found, strict=True) if not is_empty(self.wrapper, v)]
        if not keys and (missing := response.meta.get("missing_part")):
            misses.count(
                self.crawler, page.url, Missed(MissReason.NOT_DRAWN, missing), response.meta
            )
        return keys

    def _reads_other_files(self, trained_on: str | None) -> bool:
        if self.archive is None or not self.allow or self.location == trained_on:
            return False
        return next(self.archive.urls(), "").startswith("file:")

    @cached_property
    def _explorer(self) -> Explorer:
        return Explorer(self, self.wrapper.source.url_shapes, bool(self.wrapper.records))

    @property
    def _may_read_an_api(self) -> bool:
        return bool(self.wrapper.records and self.wrapper.records.data == JSON)

    @cached_property
    def _lists(self) -> Lists:
        def is_new(turn: Turn) -> bool:
            """A form may be sent again, since the session may hold the page's number."""
            key = urls.digest(turn.url, str(turn.presses))
            return turn.body is not None or self._repeats.are_new([key])

        return Lists(self.crawler, is_new)

    @cached_property
    def _repeats(self) -> Repeats:
        return kept(self, "repeats", Repeats())

    def _skip_if_repeated(self, response: Response, page: Page, records: list[bytes]) -> bool:
        if not records and not (isinstance(self.source, LiveSite) and TOKEN.search(page.url)):
            return False
        shared_claim = getattr(self.crawler.engine.scheduler, "claim", None)
        if is_repeat := self._repeats.is_repeat(page, _content(page, records), shared_claim):
            self._skip(response)
        return is_repeat

    def _skip(self, response: Response) -> None:
        response.meta["dont_extract"] = True
        self.crawler.stats.inc_value("pages/repeated")

    def _page_lost(self, url: str, missed: Missed, meta: Mapping[str, Any]) -> None:
        if RECORD_KEY in meta or self._list_start or not isinstance(self.source, LiveSite):
            self.crawler.stats.inc_value("pages/lost")
        else:
            self._explorer.losses.lose(url, f"{url} was {missed}", meta)

    def _page_redirected(self, url: str, target: str, meta: Mapping[str, Any]) -> None:
        if RECORD_KEY not in meta:
            self._explorer.losses.redirect(url, target, meta)

    def _count_losses(self) -> None:
        """For the verdict. Only now is it known which shapes of URL give records."""
        stats, losses = self.crawler.stats, self._explorer.losses
        fruitful = self._explorer.frontier.fruitful_shapes
        diverted = losses.diverted_records(fruitful)
        for target, _ in diverted.most_common(1):
            stats.set_value(MissReason.DIVERTED.stat, diverted.total())
            stats.set_value(f"{MissReason.DIVERTED.stat}/first", f"those sent to {target}")
        stats.set_value("losses/records", losses.lost_records(fruitful) + diverted.total())
        for stat, causes in (("doubt", losses.doubts), ("list", losses.lost_lists)):
            if cause := next(causes(fruitful), None):
                stats.set_value(f"losses/{stat}", cause)


def _walk_of(request: Request) -> Walk:
    kind = request.headers.get("Content-Type")
    turn = Turn(
        request.url,
        None if request.method == "GET" else request.body,
        kind.decode() if kind else None,
    )
    walk: Walk = request.meta.get(WALK) or Walk(
        turn, is_from_start=not request.meta.get(PAGE_NUMBER)
    )
    return walk


def _content(page: Page, records: list[bytes]) -> bytes:
    return urls.digest(repr(sorted(records)) if records else text_of(page.root))
