"""Which pages a crawl was to read, and whether it got them all. Only then is a record gone."""

from __future__ import annotations

from hashlib import blake2b
from pathlib import Path
from typing import Any, NamedTuple

from scrapy.crawler import Crawler

from redundancy_spiders.crawling import misses
from redundancy_spiders.crawling.outcome import FAILURE, wrapper_of
from redundancy_spiders.sites.sources.passwords import masked
from redundancy_spiders.wrappers.identity import KEY_LENGTH


class Coverage(NamedTuple):
    source: str
    """A digest of the site's name, the location and the patterns."""
    trained_site: str | None
    """The site's name, if those are the wrapper's own."""


def coverage_of(crawler: Crawler) -> Coverage | None:
    """None for a search or someone else's spider, which need not come to every record."""
    spider: Any = crawler.spider
    if not getattr(spider, "visits_every_page", False) or not (wrapper := wrapper_of(crawler)):
        return None
    location = spider.keyed_location
    if "://" not in location:
        location = str(Path(location).expanduser().resolve())
    given, origin = (location, spider.allow, spider.deny), wrapper.source
    digest = blake2b(ascii((wrapper.site, *given)).encode(), digest_size=KEY_LENGTH // 2)
    own = masked(origin.location or ""), origin.allow, origin.deny
    is_own = (masked(location), *given[1:]) == own
    return Coverage(digest.hexdigest(), wrapper.site if is_own else None)


def is_complete(crawler: Crawler) -> bool:
    """A worker that shares a crawl cannot know what the others lost."""
    stats, settings = crawler.stats, crawler.settings
    return (
        stats.get_value("finish_reason") == "finished"
        and not stats.get_value(FAILURE)
        and not any(reason.loses_a_page for reason in misses.counts_by_reason(stats))
        and not settings.getint("DEPTH_LIMIT")
        and not settings["REDIS_URL"]
    )
