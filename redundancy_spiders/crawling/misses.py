"""Why a URL gave no page: counting the causes, and naming the one that stopped a crawl."""

from __future__ import annotations

import logging
from collections.abc import Mapping
from enum import Enum
from http import HTTPStatus
from typing import Any

from scrapy import exceptions
from scrapy.crawler import Crawler
from scrapy.statscollectors import StatsCollector

logger = logging.getLogger(__name__)

page_lost = object()
"""The signal for a page that exists, as far as we know, but was not got.

It carries `url`, `missed` and the request's `meta`.
"""
page_redirected = object()
"""The signal for a redirect. It carries the first `url`, the `target` and the request's `meta`."""

NEXT_PAGE = "is_next_page"
"""The meta key of the link to a list's next page, in a crawl that follows every link."""
NO_SUCH_PAGE = (404, 410, 416)

_REFUSALS = (401, 402, 403, 405, 406, 407, 418, 451, 999)
_SLOW_DOWN = "Slow down with -s DOWNLOAD_DELAY=5"
_LOG_IN = "Log in with a browser and give its cookies with -a cookies=FILE"


class MissReason(Enum):
    """Each has its words for the summary, then what to try if it stops a whole crawl."""

    NOT_A_PAGE = "not HTML", "Give a source that holds HTML pages"
    NOT_FOUND = "not found", "Check the address"
    OFF_SITE = "redirected off the site", "Start from the address that it redirects to"
    NEXT_OFF_SITE = "named as the next page, off the site", "Start from that address"
    UNWANTED = "redirected to an excluded URL", "Check the deny patterns"
    ROBOTS = "forbidden by robots.txt", "Ask the site's owner for access"
    ENDLESS = "left in an endless series", "Name the wanted URLs with -a allow=PATTERN"
    NOTHING_NEW = "sorted, filtered or tagged to no effect", "Start from one of those URLs"
    ACTS = "a link that acts", "Name such links with -a allow=PATTERN if they are safe"
    NO_ROBOTS = "out of bounds for want of a usable robots.txt", "Try again later"
    DIVERTED = "redirected to a page without their record", "Try again later, or give a login"
    TOO_LARGE = "too large", "Check that the source holds ordinary pages"
    TOO_DEEP = "nested too deeply", "Check that the source holds ordinary pages"
    JSON_PAST_LIMITS = "JSON past a limit", "Ask for a smaller part of it"
    BROKEN_JSON = "JSON that is malformed or cut short", "Try again later"
    ERROR_REPLY = "answered with an error in place of records", "Try again later"
    NO_LIST = (
        "answered with another page, such as a challenge or a notice",
        f"{_SLOW_DOWN}, or give a browser's cookies with -a cookies=FILE",
    )
    NEEDS_BROWSER = (
        "the last page that can be read without a browser, since a script leads on from it",
        "Run: pip install 'redundancy-spiders[playwright]'",
    )
    UNREADABLE = "unreadable", "Check the file and its permissions"
    NOT_DRAWN = "not drawn by the browser", "Check that it opens in Chromium"
    NO_BROWSER = (
        "not drawn, since the browser does not start",
        "Install Chromium, or run `playwright install chromium`",
    )
    LOGIN = "redirected to a login page", _LOG_IN
    BLOCKED = "blocked by the site", f"{_SLOW_DOWN}, or give a login with -a cookies=FILE"
    RATE_LIMITED = "refused as too many requests", _SLOW_DOWN
    SERVER_ERROR = "answered with a server error", "Try again later"
    REDIRECT_LOOP = "caught in a redirect loop", "Check that it opens in a browser"
    TIMED_OUT = "not answered in time", "Try again later, or raise -s DOWNLOAD_TIMEOUT"
    UNREACHABLE = "unreachable", "Check the address, the network and the proxy variables"
    PRIVATE = "at a private address", "If it is your own site, allow its host"
    CERTIFICATE = (
        "served with a certificate that is not trusted",
        "Name the authority that signed it in the SSL_CERT_FILE variable",
    )

    def __init__(self, words: str, advice: str) -> None:
        self.words = words
        self.advice = advice

    @property
    def stat(self) -> str:
        return f"pages/missed/{self.name.lower()}"

    @property
    def loses_a_page(self) -> bool:
        return self not in _HARMLESS


_HARMLESS = {
    MissReason.NOT_A_PAGE,
    MissReason.NOT_FOUND,
    MissReason.OFF_SITE,
    MissReason.UNWANTED,
    MissReason.ROBOTS,
    MissReason.ENDLESS,
    MissReason.NOTHING_NEW,
    MissReason.ACTS,
}
"""Every site has these, and nothing that we should have got is behind them."""


class Missed(exceptions.IgnoreRequest):
    """Raised to give up a request for a known cause."""

    def __init__(self, reason: MissReason, detail: str = "", status: int | None = None) -> None:
        super().__init__(reason.words)
        self.reason = reason
        self.detail = detail
        self.status = status

    def __str__(self) -> str:
        return f"{self.reason.words}: {self.detail}" if self.detail else self.reason.words


def of_status(status: int) -> Missed:
    if status == HTTPStatus.TOO_MANY_REQUESTS:
        reason = MissReason.RATE_LIMITED
    elif status in _REFUSALS:
        reason = MissReason.BLOCKED
    elif status >= HTTPStatus.INTERNAL_SERVER_ERROR or status == HTTPStatus.REQUEST_TIMEOUT:
        reason = MissReason.SERVER_ERROR
    else:
        reason = MissReason.NOT_FOUND
    return Missed(reason, f"HTTP {status}", status)


def of_exception(error: BaseException) -> Missed:
    """Scrapy tells several of its causes apart only by their messages."""
    message = str(error)
    if isinstance(error, Missed):
        return error
    if "max redirections" in message:
        return Missed(MissReason.REDIRECT_LOOP)
    if isinstance(error, exceptions.DownloadCancelledError) or "DOWNLOAD_MAXSIZE" in message:
        return Missed(MissReason.TOO_LARGE)
    if "Timeout" in type(error).__name__:
        return Missed(MissReason.TIMED_OUT)
    if "certificate" in message.lower() or "VerificationError" in message:
        return Missed(MissReason.CERTIFICATE)
    return Missed(MissReason.UNREACHABLE, type(error).__name__)


def count(
    crawler: Crawler, url: str, missed: Missed, meta: Mapping[str, Any] | None = None
) -> None:
    """Count a URL that gave no page, and keep the first of each kind as an example."""
    note(crawler, missed.reason.stat, f"{url} ({missed.detail})" if missed.detail else url)
    # A refusal is harmless for most pages, but not for a list's next one.
    is_refused = missed.reason is MissReason.ROBOTS or missed.status not in (None, *NO_SUCH_PAGE)
    if missed.reason.loses_a_page or (is_refused and meta and meta.get(NEXT_PAGE)):
        crawler.signals.send_catch_log(page_lost, url=url, missed=missed, meta=meta or {})


def counts_by_reason(stats: StatsCollector) -> dict[MissReason, int]:
    """How often each reason applied, the most frequent first."""
    counts = {reason: n for reason in MissReason if (n := stats.get_value(reason.stat))}
    return dict(sorted(counts.items(), key=lambda pair: -pair[1]))


def first(stats: StatsCollector, reason: MissReason) -> str:
    return str(stats.get_value(f"{reason.stat}/first"))


def worst(stats: StatsCollector) -> MissReason | None:
    """The most frequent of the reasons that lose pages."""
    return next((reason for reason in counts_by_reason(stats) if reason.loses_a_page), None)


def explain(stats: StatsCollector, reason: MissReason) -> str:
    """One line: the cause, then what to try."""
    number, example = stats.get_value(reason.stat), first(stats, reason)
    if number == 1:
        return f"{example} was {reason.words}. {reason.advice}."
    return f"{number:,} URLs were {reason.words}, first {example}. {reason.advice}."


def obstacle(stats: StatsCollector) -> str | None:
    """Why a crawl got little or nothing, if fetching is to blame."""
    read, counts = stats.get_value("pages/read", 0), counts_by_reason(stats)
    for reason in (worst(stats), MissReason.ROBOTS):
        if reason and counts.get(reason, 0) >= max(read, 1):
            return explain(stats, reason)
    if not read and counts:
        return explain(stats, next(iter(counts)))
    if url := stats.get_value("pages/login_form"):
        return f"The site redirects to a login page, {url}. {_LOG_IN}."
    if url := stats.get_value("pages/empty_shell"):
        if hosts := ",".join(stats.get_value("playwright/refused_hosts", [])):
            return (
                f"{url} stays empty, and it asks for {hosts}, off the site. "
                f"Name the hosts that you trust, as in -s PLAYWRIGHT_ALLOWED_HOSTS={hosts}."
            )
        if not stats.get_value("playwright/page_count"):
            return (
                f"{url} is an empty shell that JavaScript fills. Install "
                "redundancy-spiders[playwright] and add -s PLAYWRIGHT_ENABLED=1."
            )
    return explain(stats, MissReason.LOGIN) if MissReason.LOGIN in counts else None


def note(crawler: Crawler, stat: str, example: str) -> None:
    """Count something for the summary, and keep the first example."""
    logger.info("Counted in %s: %s", stat, example)
    crawler.stats.inc_value(stat)
    if crawler.stats.get_value(f"{stat}/first") is None:
        crawler.stats.set_value(f"{stat}/first", example)
