"""robots.txt, as RFC 9309 describes it."""

from __future__ import annotations

import asyncio
import re
import time
from collections import defaultdict
from typing import NamedTuple

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.robotstxt import RobotParser
from scrapy.utils.misc import build_from_crawler, load_object

from redundancy_spiders.crawling import misses
from redundancy_spiders.crawling.components import Component
from redundancy_spiders.crawling.downloading.auxiliary import download_anywhere
from redundancy_spiders.crawling.misses import Missed, MissReason
from redundancy_spiders.sites.urls import origin_of

LONGEST_PAUSE = 600
"""A site that asks for more seconds than this between two requests is not crawled."""

_TOKEN = re.compile(r"([\w.-]+)")
_BEHIND_MOZILLA = re.compile(r"Mozilla/.*?\bcompatible; *([\w.-]+)")
_BYTES_READ = 1 << 20  # Section 2.5 asks for 500 KiB at least.
_SECONDS_KEPT = 24 * 60 * 60  # Section 2.4.
_NO_RULES = {MissReason.NOT_FOUND, MissReason.BLOCKED, MissReason.REDIRECT_LOOP}  # Section 2.3.1.3.


class _RobotsRules(NamedTuple):
    text: bytes
    parser: RobotParser
    read_at: float


class RobotsMiddleware(Component):
    """Refuses what a host's robots.txt forbids, and all of a host whose file cannot be had.

    Scrapy's own takes a server error or a time-out for permission.
    """

    def __init__(self, crawler: Crawler) -> None:
        if not crawler.settings.getbool("ROBOTSTXT_OBEY"):
            raise NotConfigured
        super().__init__(crawler)
        self._rules: dict[str, _RobotsRules] = {}
        self._faults: dict[str, str] = {}
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def process_request(self, request: Request) -> None:
        if request.meta.get("dont_obey_robotstxt") or not request.url.startswith("http"):
            return
        rules = await self.rules_for(request)
        if not rules.parser.allowed(request.url, robots_name(self._crawler)):
            self._crawler.stats.inc_value("robotstxt/forbidden")
            raise Missed(MissReason.ROBOTS)

    async def rules_for(self, request: Request) -> _RobotsRules:
        origin = origin_of(request.url)
        async with self._turns[origin]:
            rules = self._rules.get(origin)
            is_due = rules is None or time.monotonic() - rules.read_at > _SECONDS_KEPT
            if is_due and origin not in self._faults:
                await self._read(origin, request)
        if origin not in self._rules:  # An old copy may serve while the file is unreachable.
            raise Missed(MissReason.NO_ROBOTS, self._faults[origin])
        return self._rules[origin]

    async def _read(self, origin: str, request: Request) -> None:
        try:
            text = await download_robots(self._crawler, origin)
        except Missed as missed:
            self._faults[origin] = f"{origin}/robots.txt was {missed}"
            return
        parser_class = load_object(self._crawler.settings["ROBOTSTXT_PARSER"])
        parser = build_from_crawler(parser_class, self._crawler, text)
        if (delay := parser.crawl_delay(robots_name(self._crawler)) or 0) > LONGEST_PAUSE:
            self._faults[origin] = f"its Crawl-delay is {delay:g}; the limit is {LONGEST_PAUSE}"
            return
        self._rules[origin] = _RobotsRules(text, parser, time.monotonic())
        self._crawler.signals.send_catch_log(
            signals.robots_parsed, robotparser=parser, request=request
        )


def robots_name(crawler: Crawler) -> str:
    """The product token, which alone chooses a group (section 2.2.1)."""
    agent = str(crawler.settings["ROBOTSTXT_USER_AGENT"] or crawler.settings["USER_AGENT"])
    found = _BEHIND_MOZILLA.match(agent) or _TOKEN.search(agent)
    return found[1] if found else agent


async def robots_text(crawler: Crawler, url: str) -> bytes:
    """The robots.txt of this URL's host, without a second request where it is obeyed."""
    if robots := crawler.get_downloader_middleware(RobotsMiddleware):
        return (await robots.rules_for(Request(url))).text
    return await download_robots(crawler, origin_of(url))


async def download_robots(crawler: Crawler, origin: str) -> bytes:
    """The file's whole lines, or none if there is no file. Raises `Missed` if it is unreachable."""
    request = Request(f"{origin}/robots.txt", meta={"dont_obey_robotstxt": True})
    try:
        response = await download_anywhere(crawler, request)
        if response.status >= 300:
            raise misses.of_status(response.status)
    except Missed as missed:
        if missed.reason in _NO_RULES:
            return b""
        if missed.reason is MissReason.CERTIFICATE:
            missed.detail = missed.reason.advice
        raise
    if len(response.body) > _BYTES_READ:
        return response.body[:_BYTES_READ].rpartition(b"\n")[0]
    return response.body
