"""What a scraper asks of Scrapy. Only plain data goes in and comes out."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

from redundancy_spiders.settings import FEED_EXPORTERS

if TYPE_CHECKING:
    from redundancy_spiders.learning.sampling.cache import SampleCache
    from redundancy_spiders.learning.sampling.visits import Visited
    from redundancy_spiders.wrappers.records import Records


FEED_FORMATS = sorted(FEED_EXPORTERS.keys() - {"jl", "jsonlines", "marshal", "pickle"})
"""Those that the commands and the agent's tools offer, each under one name."""


class SampleOrder(NamedTuple):
    """A live site or a list of URLs, to be sampled."""

    location: str
    allow: Sequence[str] = ()
    deny: Sequence[str] = ()
    seed_urls: Sequence[str] = ()
    fresh: bool = False


class Entries(NamedTuple):
    """Where a sample starts."""

    start: str | None
    listed: list[str]
    examples: list[str]
    """The seeds' own pages that are in the source."""
    cached: frozenset[str]
    cache_age: float | None


class CrawlOrder(NamedTuple):
    wrapper: Path
    source: str | None = None
    feeds: Sequence[str] = ()
    """As `-O` takes them. With none, the setting FEEDS holds."""
    limit: int | None = None
    responses: bytes = b""
    """What `Session.responses` gave. These pages are not requested again."""


@dataclass(frozen=True)
class Crawl:
    """How a crawl stands, or how it ended."""

    pages: int = 0
    rows: int = 0
    is_over: bool = False
    is_stopped: bool = False
    failure: str | None = None
    """Why the rows are not to be trusted. The earlier feeds are then left as they were."""
    is_redesigned: bool = False
    """It has failed because the wrapper no longer fits the pages, so a repair may help."""
    written: Sequence[str] = ()
    partial: Sequence[str] = ()
    """The files that hold the rows of a crawl that failed or was stopped."""
    fill_rates: Mapping[str, float] | None = None
    summary: Sequence[str] = ()
    stated_total: int | None = None
    """How many rows the site says that there are."""

    def as_json(self) -> dict[str, object]:
        names = ("pages", "rows", "stated_total", "written", "partial", "fill_rates", "summary")
        return {name: getattr(self, name) for name in names}


class Session(Protocol):
    """One sample or one crawl. Every call blocks, and any thread may make it."""

    def open_sample(self, order: SampleOrder) -> Entries: ...

    def visit(self, urls: Sequence[str]) -> list[Visited]:
        """What each URL gives, from the cache or from the site."""

    def sitemap(self) -> list[str]: ...

    def api(self, records: Records | None) -> str | None:
        """The address of the JSON that a browser fills the start with, if it is an empty shell or
        lists these records."""

    def obstacle(self) -> str | None:
        """One line on why little or nothing was got, if fetching is to blame."""

    def save_cache(self) -> None: ...

    def responses(self) -> bytes:
        """What the site has answered, for the crawl that follows."""

    def cache_of(self, location: str) -> SampleCache:
        """The pages that an earlier sample left. It makes no request."""

    def start_crawl(self, order: CrawlOrder) -> None: ...

    def wait(self, seconds: float) -> Crawl:
        """The crawl's state when it ends, or after so long."""

    def stop_crawl(self) -> None:
        """Let the requests under way finish, and make no more."""


class Fetcher(Protocol):
    """Scrapy, with one user's settings and credentials."""

    def session(self) -> AbstractContextManager[Session]: ...
