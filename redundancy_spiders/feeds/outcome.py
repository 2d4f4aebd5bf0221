"""How a crawl ended, as its components tell each other through its stats."""

from scrapy.crawler import Crawler

FAILURE = "failure"
"""The stat that holds the first reason why a crawl failed."""

_LIMITS = {"closespider_itemcount", "closespider_pagecount", "closespider_timeout"}


def fail(crawler: Crawler, cause: str) -> None:
    if not crawler.stats.get_value(FAILURE):
        crawler.stats.set_value(FAILURE, cause)


def has_succeeded(crawler: Crawler) -> bool:
    """Nothing failed, and the crawl ran to its end or to a limit that the user set."""
    reason = crawler.stats.get_value("finish_reason")
    return (reason == "finished" or reason in _LIMITS) and not crawler.stats.get_value(FAILURE)


def will_resume(crawler: Crawler) -> bool:
    is_finished = crawler.stats.get_value("finish_reason") == "finished"
    return bool(crawler.settings["JOBDIR"]) and not is_finished
