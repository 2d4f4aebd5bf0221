"""The scripts, styles and data that a page asks for while a browser draws it."""

from __future__ import annotations

import asyncio
import logging
from collections import defaultdict

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from redundancy_spiders.crawling import misses
from redundancy_spiders.crawling.components import spider_of
from redundancy_spiders.crawling.downloading.auxiliary import download_anywhere, sites_named
from redundancy_spiders.crawling.misses import Missed, MissReason
from redundancy_spiders.pages.decoding import is_json
from redundancy_spiders.sites.urls import site_of

logger = logging.getLogger(__name__)

_PARTS_OF_A_PAGE = 200
_FILES_KEPT = 500
_FILES = ("script", "stylesheet")


class SharedParts:
    """What all the pages of a crawl have in common: the hosts, and the files fetched so far."""

    def __init__(self, crawler: Crawler) -> None:
        self._other_sites = sites_named(crawler.settings.getlist("PLAYWRIGHT_ALLOWED_HOSTS"))
        self._crawler = crawler
        self._files: dict[str, Response] = {}
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def download(self, request: Request) -> Response:
        return await download_anywhere(self._crawler, request, self._may_request)

    async def download_once(self, request: Request) -> Response:
        async with self._turns[request.url]:
            response = self._files.get(request.url) or await self.download(request)
            if response.status == 200 and len(self._files) < _FILES_KEPT:
                self._files[request.url] = response
        self._turns.pop(request.url, None)
        return response

    def _may_request(self, url: str) -> bool:
        return spider_of(self._crawler).scope.is_on_site(url) or site_of(url) in self._other_sites


class PageParts:
    """One page's requests. They obey robots.txt and wait their turn, as pages do."""

    def __init__(self, crawler: Crawler, shared: SharedParts) -> None:
        self.missing: str | None = None
        """A script or data that the site failed to give. It may be why the page has no record."""
        self.refused: str | None = None
        """The same, or one that was forbidden or not found. It may be why a button does nothing."""
        self.answers: list[Response] = []
        """The JSON that it got for a plain GET."""
        self._crawler = crawler
        self._shared = shared
        self._asked = 0
        self._seen: set[tuple[str, bytes]] = set()
        self._awaited: list[str] = []

    async def get(self, request: Request, kind: str) -> Response | None:
        """What the browser is to be given, or None. A failure that may cost a record is noted."""
        self._asked += 1
        if self._asked > _PARTS_OF_A_PAGE:
            self.missing = f"it makes more than {_PARTS_OF_A_PAGE} requests"
            return None
        is_polling = (request.url, request.body) in self._seen
        self._seen.add((request.url, request.body))
        self._awaited.append(awaited := "" if is_polling else request.url)
        request.meta["dont_retry"] = request.method != "GET"
        download = self._shared.download_once if kind in _FILES else self._shared.download
        try:
            response = await download(request)
        except Missed as missed:
            if kind != "stylesheet":
                self._note(request.url, missed)
            return None
        finally:
            self._awaited.remove(awaited)
        if response.status < 400:
            if request.method == "GET" and kind not in _FILES and is_json(response.body):
                self.answers.append(response)
            return response
        if kind == "stylesheet":
            return None
        self._note(request.url, misses.of_status(response.status))
        return response

    async def are_held_up(self) -> bool:
        """Whether the page waits for something new, while requests queue for their turn."""
        slots = self._crawler.engine.downloader.slots.values()
        queued = {request.url for slot in slots for request, _ in slot.queue}
        return not queued.isdisjoint(self._awaited)

    def _note(self, url: str, missed: Missed) -> None:
        logger.info("The browser did not get %s: %s", url, missed)
        stats = self._crawler.stats
        if missed.reason is not MissReason.OFF_SITE:
            self.refused = f"{url} was {missed}"
        if missed.reason is MissReason.OFF_SITE:
            refused = stats.get_value("playwright/refused_hosts", [])
            if (site := site_of(url)) and site not in refused:
                stats.set_value("playwright/refused_hosts", [*refused, site])
        elif missed.reason is MissReason.ROBOTS:
            misses.count(self._crawler, url, missed)
        elif missed.reason.loses_a_page and missed.reason is not MissReason.BLOCKED:
            self.missing = f"{url} was {missed}"  # A visitor without a login is often refused.
