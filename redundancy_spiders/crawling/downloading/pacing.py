"""Waiting when the site asks us to."""

from __future__ import annotations

import logging
import time
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.robotstxt import RobotParser

from redundancy_spiders.crawling.components import Component
from redundancy_spiders.crawling.downloading.robots import LONGEST_PAUSE, robots_name
from redundancy_spiders.crawling.outcome import abort

logger = logging.getLogger(__name__)

_WORTH_A_WARNING = 10
_LEAST_DELAY = 0.001
_LONGEST_BACKOFF = 60  # Seconds, where the site does not say how long to wait.
_TOO_MANY_REQUESTS, _UNAVAILABLE = 429, 503


class Pacing(Component):
    """Obeys `Crawl-delay` in robots.txt, and holds every request to a host for a `Retry-After`."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._crawl_delays: dict[str, float] = {}
        crawler.signals.connect(self.robots_parsed, signals.robots_parsed)
        crawler.signals.connect(self.keep_the_delay, signals.request_reached_downloader)
        crawler.signals.connect(self.response_downloaded, signals.response_downloaded)

    def robots_parsed(self, robotparser: RobotParser, request: Request) -> None:
        delay = robotparser.crawl_delay(robots_name(self._crawler)) or 0
        if not 0 < delay <= LONGEST_PAUSE:  # A longer one has closed the host.
            return
        if delay >= _WORTH_A_WARNING:
            logger.warning("robots.txt asks for %g seconds between requests.", delay)
        downloader = self._crawler.engine.downloader
        key = downloader.get_slot_key(request)
        self._crawl_delays[key] = max(delay, self._crawl_delays.get(key, 0))
        if slot := downloader.slots.get(key):  # The first page, too, comes after a pause.
            slot.lastseen = max(slot.lastseen, time.monotonic())

    def keep_the_delay(self, request: Request) -> None:
        """Again and again, since AutoThrottle lowers a slot's delay and idle slots are dropped."""
        key = request.meta.get("download_slot", "")
        slot = self._crawler.engine.downloader.slots.get(key)
        if slot and (delay := self._crawl_delays.get(key)):
            slot.delay, slot.jitter = max(slot.delay, delay), 0

    def response_downloaded(self, response: Response, request: Request) -> None:
        slot = self._crawler.engine.downloader.slots.get(request.meta.get("download_slot", ""))
        if slot is None:
            return
        self.keep_the_delay(request)
        pause = _pause_asked(response, request.meta.get("retry_times", 0))
        if pause > LONGEST_PAUSE:
            abort(
                self._crawler,
                f"The site asks us to stay away for {pause / 60:,.0f} minutes "
                f"(HTTP {response.status}). Try again then, with -s DOWNLOAD_DELAY=5.",
            )
        elif pause > 0:
            self._crawler.stats.inc_value("pacing/pauses")
            level = logging.WARNING if pause >= _WORTH_A_WARNING else logging.INFO
            logger.log(level, "Waiting %.0f seconds after HTTP %d.", pause, response.status)
            # A slot waits until its delay, if it has one, has passed since `lastseen`.
            slot.delay = slot.delay or _LEAST_DELAY
            slot.lastseen = max(slot.lastseen, time.monotonic() + pause)


def _pause_asked(response: Response, retries: int) -> float:
    if response.status not in (_TOO_MANY_REQUESTS, _UNAVAILABLE):
        return 0
    asked = (response.headers.get("Retry-After") or b"").decode("latin-1").strip()
    with suppress(ValueError, OverflowError):
        date = parsedate_tz(asked)
        return mktime_tz(date) - time.time() if date else float(asked)
    if response.status == _UNAVAILABLE:
        return 0
    return min(1 << retries, _LONGEST_BACKOFF)
