"""The fetcher that runs Scrapy in this process."""

from __future__ import annotations

import asyncio
import logging
import pickle
from collections.abc import Callable, Coroutine, Iterator, Mapping, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import UsageError
from scrapy.settings import Settings
from scrapy.utils.conf import feed_process_params_from_cli

from redundancy_spiders.crawling.configuration import add_component, override
from redundancy_spiders.crawling.downloading.remembering import Responses
from redundancy_spiders.crawling.outcome import FAILURE, STATED_TOTAL, Outcome
from redundancy_spiders.crawling.summary import summary
from redundancy_spiders.errors import UserError
from redundancy_spiders.learning.sampling.visits import Visited
from redundancy_spiders.pipelines import RowLimit
from redundancy_spiders.scraper.fetchers.interface import Crawl, CrawlOrder, Entries, SampleOrder
from redundancy_spiders.scraper.fetchers.reactor import Reactor
from redundancy_spiders.sites.sources import LiveSite
from redundancy_spiders.spiders.sample import SampleSpider
from redundancy_spiders.spiders.site import SiteSpider

if TYPE_CHECKING:
    from redundancy_spiders.learning.sampling.cache import SampleCache
    from redundancy_spiders.wrappers.records import Records

_T = TypeVar("_T")


class LocalFetcher:
    """Any number of these share one reactor. `arguments` are a spider's, as `-a` gives them."""

    def __init__(
        self,
        reactor: Reactor,
        arguments: Mapping[str, str] | None = None,
        settings: Mapping[str, object] | None = None,
    ) -> None:
        self._reactor, self._arguments = reactor, arguments or {}
        self._settings = reactor.process.settings.copy()
        self._settings.setdict(dict(settings or {}), "cmdline")

    @contextmanager
    def session(self) -> Iterator[LocalSession]:
        session = LocalSession(self._reactor, self._arguments, self._settings)
        try:
            yield session
        finally:
            session.close()


class LocalSession:
    """The methods are those of `Session`. The crawler is touched only in the reactor's thread."""

    _crawler: Crawler
    _spider: SampleSpider

    def __init__(self, reactor: Reactor, arguments: Mapping[str, str], settings: Settings) -> None:
        self._reactor, self._arguments, self._settings = reactor, arguments, settings
        self._responses = Responses()
        self._running: Future[None] | None = None
        self._awaited: Future[Any] | None = None

    def open_sample(self, order: SampleOrder) -> Entries:
        cache = self.cache_of(order.location, order.fresh)
        opened: Future[SampleSpider] = Future()

        def prepare(crawler: Crawler) -> None:
            self._responses.share_with(crawler, adds=True)

        given = {"source": order.location, "allow": order.allow, "deny": order.deny}
        arguments = {**self._sample_arguments, **given, "cache": cache, "opened": opened}
        running = self._start(SampleSpider, prepare, arguments)
        either: list[Future[Any]] = [opened, running]
        wait(either, return_when="FIRST_COMPLETED")
        if not opened.done():
            running.result()
            raise UserError("Scrapy closed the spider before it began. Add -L INFO to see why.")
        self._spider = spider = opened.result()
        start = spider.start_urls[0] if isinstance(spider.source, LiveSite) else None
        listed = [] if start else list(spider.entry_urls())
        is_inside = spider.in_source if start else set(listed).__contains__
        examples = [url for url in order.seed_urls if is_inside(url) and spider.scope.wants(url)]
        return Entries(start, listed, examples, cache.earlier_urls, cache.age)

    def visit(self, urls: Sequence[str]) -> list[Visited]:
        return self._await(self._spider.visit(urls))

    def sitemap(self) -> list[str]:
        return self._await(self._spider.sitemap())

    def api(self, records: Records | None) -> str | None:
        return self._await(self._spider.api(records))

    def obstacle(self) -> str | None:
        return self._spider.obstacle()

    def save_cache(self) -> None:
        self._spider.cache.save()

    def responses(self) -> bytes:
        kept = self._responses.by_request
        return pickle.dumps({key: each.replace(certificate=None) for key, each in kept.items()})

    def cache_of(self, location: str, fresh: bool = False) -> SampleCache:
        from redundancy_spiders.crawling.sample_cache import (
            sample_cache,  # A crawl needs no sampler.
        )

        return sample_cache(location, self._settings, self._sample_arguments, fresh)

    def start_crawl(self, order: CrawlOrder) -> None:
        try:
            feeds = feed_process_params_from_cli(
                self._settings, [], overwrite_output=list(order.feeds)
            )
        except UsageError as error:
            raise UserError(str(error)) from None

        def prepare(crawler: Crawler) -> None:
            if order.feeds:
                override(crawler.settings, {"FEEDS": feeds})
            if order.responses:
                self._responses.by_request = pickle.loads(order.responses)
                self._responses.share_with(crawler, adds=False)
            if order.limit:
                override(crawler.settings, {"CLOSESPIDER_ITEMCOUNT": order.limit})
                add_component(crawler.settings, "ITEM_PIPELINES", RowLimit, 1)

        source = {"source": order.source} if order.source else {}
        self._start(SiteSpider, prepare, {**self._arguments, **source, "wrapper": order.wrapper})

    def wait(self, seconds: float) -> Crawl:
        assert self._running
        if wait([self._running], seconds).done:
            self._running.result()
            return ending_of(self._crawler)
        return self._await(self._state())

    def stop_crawl(self) -> None:
        self._reactor.submit(self._stop())

    def close(self) -> None:
        if self._awaited:
            self._awaited.cancel()
        if self._running and not self._running.done():
            self._reactor.submit(self._stop())
            wait([self._running])

    @property
    def _sample_arguments(self) -> dict[str, str]:
        return {name: value for name, value in self._arguments.items() if name != "rows"}

    def _await(self, work: Coroutine[Any, Any, _T]) -> _T:
        self._awaited = awaited = self._reactor.submit(work)
        return awaited.result()

    def _start(
        self, spider: type[Spider], prepare: Callable[[Crawler], None], arguments: Mapping[str, Any]
    ) -> Future[None]:
        async def run() -> None:
            self._started = asyncio.Event()
            self._crawler = crawler = Crawler(spider, self._settings)
            crawler.signals.connect(self._started.set, signals.engine_started)
            prepare(crawler)
            quieten(crawler)
            await self._reactor.process.crawl(crawler, **arguments)

        self._running = self._reactor.submit(run())
        return self._running

    async def _state(self) -> Crawl:
        return _counts_of(self._crawler) if self._started.is_set() else Crawl()

    async def _stop(self) -> None:
        await self._started.wait()  # An engine that is still starting cannot be stopped.
        await self._crawler.stop_async()


def quieten(crawler: Crawler) -> None:
    """Scrapy otherwise builds two log records for each page, for its handler to throw away."""
    logging.getLogger("scrapy").setLevel(crawler.settings["LOG_LEVEL"])


def ending_of(crawler: Crawler) -> Crawl:
    """How a crawler that has finished did."""
    stats, outcome = crawler.stats, crawler.get_extension(Outcome)
    counts = _counts_of(crawler)
    return Crawl(
        counts.pages,
        outcome.items if outcome else counts.rows,
        is_over=True,
        is_stopped=stats.get_value("finish_reason") == "shutdown",
        failure=stats.get_value(FAILURE),
        is_redesigned=bool(outcome and outcome.is_redesigned),
        written=list(map(str, stats.get_value("feeds/written", []))),
        partial=list(map(str, stats.get_value("feeds/partial", []))),
        fill_rates=outcome.drift.fill_rates() if outcome and outcome.drift else None,
        summary=list(summary(crawler, outcome)) if outcome else [],
        stated_total=counts.stated_total,
    )


def _counts_of(crawler: Crawler) -> Crawl:
    stats = crawler.stats
    return Crawl(
        stats.get_value("pages/read", 0),
        stats.get_value("item_scraped_count", 0),
        stated_total=stats.get_value(STATED_TOTAL),
    )
