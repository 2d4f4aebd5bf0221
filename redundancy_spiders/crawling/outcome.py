"""Deciding whether a crawl succeeded. The feeds and the exit status follow the verdict."""

from __future__ import annotations

import logging

from scrapy import Spider, signals
from scrapy.crawler import Crawler
from scrapy.utils.defer import deferred_from_coro
from twisted.python.failure import Failure

from redundancy_spiders.crawling import misses
from redundancy_spiders.crawling.components import Component
from redundancy_spiders.crawling.job import SPOILED, kept
from redundancy_spiders.errors import UserError
from redundancy_spiders.wrappers.baseline import DriftCheck
from redundancy_spiders.wrappers.model import Wrapper

logger = logging.getLogger(__name__)

FAILURE = "failure"
"""The stat that holds the first reason why a crawl failed."""

UNJOINED = "pages/unjoined"
"""The stat that counts the rows whose own page gave nothing."""
SHORTFALL = "pages/shortfall"
"""The stat that says how far a list was read, why no further, and what to try."""
STATED_TOTAL = "pages/stated_total"
LEFT_AT = "pages/left_at"
"""The stat that holds a list's next page which the user excluded, or did not save."""
NO_PICTURE = "pictures/missed"

page_examined = object()
"""The signal for a page that a wrapper was tried on. It carries `url` and `has_records`."""

records_sighted = object()
"""The signal for a page's records, repeats too. It carries `url`, `page_number` and `records`."""

write_now = object()
"""The signal that asks for the items which wait in a batch to be written."""

LIMITS = ("closespider_itemcount", "closespider_pagecount", "closespider_timeout")
"""The reasons to stop early that the user asked for."""

_LOST_PAGES, _LOST_SHARE = 5, 0.25
"""A feed is too short to replace the last one if both are reached among the records' pages."""
_MOST = 0.5  # Of a handful, too.


def wrapper_of(crawler: Crawler) -> Wrapper | None:
    """Someone else's spider may have none, and one of ours may learn it as it goes."""
    wrapper = getattr(crawler.spider, "wrapper", None)
    return wrapper if isinstance(wrapper, Wrapper) else None


def fail(crawler: Crawler, cause: str) -> None:
    if not crawler.stats.get_value(FAILURE):
        crawler.stats.set_value(FAILURE, cause)


def abort(crawler: Crawler, cause: str) -> None:
    """Fail, and stop as soon as the requests under way have ended."""
    fail(crawler, cause)
    deferred_from_coro(_close(crawler))


async def _close(crawler: Crawler) -> None:
    """By now the crawl may have ended, or another fault may be ending it."""
    if crawler.engine.spider is not None and not crawler.stats.get_value("aborted"):
        crawler.stats.set_value("aborted", True)
        await crawler.engine.close_spider_async(reason="failed")


def check_shrinking(crawler: Crawler, name: str, earlier_size: int, size: int) -> None:
    """Fail a crawl that may have lost pages, if its feed is much smaller than the earlier one.

    Nobody can tell what lay behind a page that is the only one of its kind, or whether an empty
    page ends its list.
    """
    stats = crawler.stats
    if stats.get_value("finish_reason") != "finished" or size >= earlier_size * (1 - _LOST_SHARE):
        return
    shrinking = f"{name} would shrink by {1 - size / earlier_size:.0%}"
    advice = "If the site has shrunk, delete the feed first."
    if reason := misses.worst(stats):
        fail(crawler, f"{shrinking}. {misses.explain(stats, reason)} {advice}")
    elif doubt := stats.get_value("losses/doubt"):
        fail(crawler, f"{shrinking}, and {doubt}. Try again later. {advice}")


class Outcome(Component):
    """Watches the crawl, and at the end puts any reason to distrust them in the stats."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._drift: DriftCheck | None = None
        self.is_redesigned = False
        """The crawl has failed because the wrapper no longer fits the pages."""
        crawler.signals.connect(self.spider_opened, signals.spider_opened)
        crawler.signals.connect(self.page_examined, page_examined)
        crawler.signals.connect(self.raised, signals.spider_error)
        crawler.signals.connect(self.raised, signals.item_error)
        crawler.signals.connect(self.spider_closed, signals.spider_closed)

    @property
    def wrapper(self) -> Wrapper | None:
        return wrapper_of(self._crawler)

    @property
    def drift(self) -> DriftCheck | None:
        """None without a wrapper, which a spider may learn as it goes."""
        if self._drift is None and (wrapper := self.wrapper) and (spider := self._crawler.spider):
            self._drift = kept(spider, "drift", DriftCheck(wrapper.baseline, wrapper.attributes))
        return self._drift

    @property
    def items(self) -> int:
        """How many the whole job has given."""
        stats = self._crawler.stats
        return int(
            stats.get_value("item_scraped_count", 0) + stats.get_value("journal/restored", 0)
        )

    def spider_opened(self, spider: Spider) -> None:
        """A resumed job is judged as a whole, so it takes over the earlier runs' counts."""
        stats = self._crawler.stats.get_stats()
        earlier = kept(spider, "stats", stats)
        stats.update({name: n for name, n in earlier.items() if name.startswith("pages/")})
        getattr(spider, "state", {})["stats"] = stats

    def page_examined(self, url: str, has_records: bool) -> None:
        self._crawler.stats.inc_value("pages/with_records", has_records)
        if drift := self.drift:
            drift.add_page(url, has_records)

    def raised(self, failure: Failure, response: object) -> None:
        if isinstance(failure.value, UserError):
            if response is not None:
                self._crawler.stats.set_value(SPOILED, True)
            abort(self._crawler, str(failure.value))
        else:
            self._crawler.stats.inc_value("pages/errors")

    def spider_closed(self, reason: str) -> None:
        if reason != "shutdown" and (cause := self._judge(reason)):
            fail(self._crawler, cause)
        if self.wrapper and (cause := self._crawler.stats.get_value(FAILURE)):
            logger.error("%s", cause, extra={"is_verdict": True})

    def _judge(self, reason: str) -> str | None:
        stats = self._crawler.stats
        if errors := stats.get_value("pages/errors"):
            return f"{errors:,} pages or items raised an error. The log above shows where."
        if not self.items and not stats.get_value("sharing/has_items"):
            return misses.obstacle(stats) or self._why_no_item()
        if reason != "finished" and reason not in LIMITS:
            return f"The crawl was stopped early ({reason}). Add -L INFO to see why."
        if reason not in LIMITS and (shortfall := stats.get_value(SHORTFALL)):
            return str(shortfall)
        if lost_list := stats.get_value("losses/list"):
            return (
                f"A list was lost, with the records that it leads to: {lost_list}. "
                "Try again later, or leave it out with -a deny=PATTERN."
            )
        lost = stats.get_value("pages/lost", 0) + stats.get_value("losses/records", 0)
        share = lost / max(lost + stats.get_value("pages/with_records", 0), 1)
        is_too_many = share > _MOST or (lost >= _LOST_PAGES and share >= _LOST_SHARE)
        if is_too_many and (worst := misses.worst(stats)):
            return f"{share:.0%} of the wanted pages were lost. {misses.explain(stats, worst)}"
        if self.drift and (alarm := self.drift.alarm()):
            self.is_redesigned = True
            return f"The site seems to have changed: {alarm}. Run `scrapy repair` on the wrapper."
        return None

    def _why_no_item(self) -> str:
        read = self._crawler.stats.get_value("pages/read", 0)
        if not self.wrapper:
            return "The crawl gave no item. Add -L INFO to see what it did."
        if not read:
            return "No page was read. Check the source, and the allow and deny patterns."
        self.is_redesigned = True
        return (
            f"None of the {read:,} pages read is like those that the wrapper was trained on, so "
            f"these broke: {', '.join(self.wrapper.attributes)}. Check the source; if the site "
            "has changed, run `scrapy repair` on the wrapper."
        )
