"""The few lines that end a crawl."""

from __future__ import annotations

from collections.abc import Iterator

from scrapy.crawler import Crawler
from scrapy.statscollectors import StatsCollector

from redundancy_spiders.crawling import misses
from redundancy_spiders.crawling.outcome import LEFT_AT, NO_PICTURE, STATED_TOTAL, UNJOINED, Outcome
from redundancy_spiders.wording import counted

_OTHER_COUNTS = {
    "pages/stored_others": "stored files that are not pages",
    "pages/repeated": "the same page again under another URL",
    "items/repeated": "the same record again on another page",
}


def summary(crawler: Crawler, outcome: Outcome) -> Iterator[str]:
    stats = crawler.stats
    seconds = stats.get_value("elapsed_time_seconds", 0)
    pages = stats.get_value("pages/read" if outcome.wrapper else "response_received_count", 0)
    share = ", this worker's share" if stats.get_value("sharing/has_items") is not None else ""
    yield f"{counted(pages, 'page')}, {counted(outcome.items, 'item')} in {seconds:,.1f} s{share}"
    if total := stats.get_value(STATED_TOTAL):
        yield f"That is {outcome.items:,} of {total:,} rows that the site states."
    if restored := stats.get_value("journal/restored"):
        yield f"Resumed with {counted(restored, 'item')} from before."
    yield from _fill_rates(outcome)
    yield from _shortfalls(stats)
    if unchanged := stats.get_value("pages/unchanged"):
        yield f"Read {counted(unchanged, 'unchanged page')} from the store."
    if retries := stats.get_value("retry/count"):
        yield f"Tried again {counted(retries, 'time')}."
    for path in stats.get_value("feeds/written", []):
        yield f"Wrote {path}"
    for path in stats.get_value("feeds/partial", []):
        yield f"Kept the items so far in {path}"
    if stored := stats.get_value("store/items"):
        yield f"Stored {counted(stored, 'item')} in the table {stats.get_value('store/table')}."
    if gone := stats.get_value("store/gone"):
        yield f"Marked {counted(gone, 'record')} as gone."


def _shortfalls(stats: StatsCollector) -> Iterator[str]:
    for reason, count in misses.counts_by_reason(stats).items():
        yield f"Skipped {count:,}: {reason.words}, such as {misses.first(stats, reason)}"
    for stat, words in _OTHER_COUNTS.items():
        if count := stats.get_value(stat):
            yield f"Skipped {count:,}: {words}"
    if url := stats.get_value(LEFT_AT):
        yield f"The list may go on at {url}, which is excluded or not stored."
    if count := stats.get_value(UNJOINED):
        example = stats.get_value(f"{UNJOINED}/first")
        yield f"Kept {counted(count, 'row')} with only what the list gave, such as {example}"
    if count := stats.get_value(NO_PICTURE):
        example = stats.get_value(f"{NO_PICTURE}/first")
        advice = "Another host must be named in IMAGES_ALLOWED_HOSTS."
        yield f"Did not get {counted(count, 'picture')}, such as {example}. {advice}"


def _fill_rates(outcome: Outcome) -> Iterator[str]:
    if not (outcome.drift and outcome.drift.items):
        return
    rates = outcome.drift.fill_rates()
    doubtful = outcome.wrapper.doubtful if outcome.wrapper else []
    width = max(map(len, rates), default=0)
    for name, rate in rates.items():
        remark = "  doubtful" if name in doubtful else ""
        yield f"  {name:<{width}}  {_percentage(rate):>4}{remark}"
    if doubtful:
        yield f"These columns are doubtful, so check them: {', '.join(doubtful)}"


def _percentage(share: float) -> str:
    """Only all is 100%, and only none is 0%."""
    percent = round(100 * share)
    if 0 < share < 1:
        percent = min(max(percent, 1), 99)
    return f"{percent}%"
