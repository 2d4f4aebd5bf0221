"""Tables, training and extracting in one call each. Scrapy is never imported here."""

from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, TypeAlias

from redundancy_spiders.errors import UserError
from redundancy_spiders.pages.decoding import decode, saved_charset
from redundancy_spiders.pages.page import Page
from redundancy_spiders.wrappers import engine
from redundancy_spiders.wrappers.model import Wrapper

if TYPE_CHECKING:
    from pandas import DataFrame

    from redundancy_spiders.scraper.inputs import Columns, Location, Seeds
    from redundancy_spiders.sites.sources import Source

Html: TypeAlias = str | bytes


def table(
    location: Location,
    *,
    columns: Columns = (),
    seeds: Seeds | None = None,
    follow: bool = False,
    limit: int | None = None,
    settings: Mapping[str, object] | None = None,
) -> DataFrame:
    """The records at a URL, or in a folder or file, as `scrapy table` finds them.

    It warns of columns that are doubtful or were not found, and raises UserError, with the
    cause, if there are no records. `settings` are Scrapy's.
    """
    # Imported here, because every crawl imports this module and none of them learns.
    from redundancy_spiders.scraper.core import Scraper
    from redundancy_spiders.scraper.inputs import check_count
    from redundancy_spiders.scraper.report.progress import ProgressDisplay

    check_count("limit", limit)
    with ProgressDisplay().shown() as show:
        scraper = Scraper.learn(
            location,
            columns=columns,
            seeds=seeds,
            follow=follow,
            settings=settings,
            on_progress=show,
        )
        frame = scraper.crawl(limit=limit, on_progress=show)
    for doubt in scraper.doubts:
        warnings.warn(doubt, stacklevel=2)
    return frame


def train(
    domain: Location,
    pages: Location | Iterable[Html] | Mapping[str, Html],
    *,
    seeds: Seeds | None = None,
    method: str = "auto",
    site: str = "site",
    columns: Columns = (),
    discover: bool = False,
    settings: Mapping[str, object] | None = None,
) -> Wrapper:
    """Learn a wrapper from one site: its location, its HTML texts, or those by their URLs.

    The other arguments are those of `scrapy train`. `seeds` is a file, a DataFrame, or a mapping
    for each known record. Raises UserError, with the cause, if nothing can be learned.
    """
    from redundancy_spiders.learning.methods.base import Failed
    from redundancy_spiders.learning.training.sites import TrainingSite
    from redundancy_spiders.learning.training.trainer import Options
    from redundancy_spiders.scraper.core import Scraper
    from redundancy_spiders.scraper.fetchers.child import ChildFetcher
    from redundancy_spiders.scraper.inputs import domain_of
    from redundancy_spiders.scraper.report.progress import ProgressDisplay

    sites = {TrainingSite(site, *_source(pages)): None}
    known = domain_of(os.fspath(domain), seeds, columns, discover)
    with ProgressDisplay().shown() as show:
        fetcher = ChildFetcher(settings=settings)
        outcome = Scraper.train(sites, known, Options(method), fetcher, on_progress=show)[site]
    if isinstance(outcome, Failed):
        raise UserError(outcome.reason)
    return outcome.wrapper


def extract(wrapper: Wrapper, html: Html, url: str = "") -> list[dict[str, Any]]:
    """A page's items: one for a detail page, many for a result page, none for any other.

    `url` goes into the items, and makes the page's links absolute.
    """
    return engine.extract(wrapper, Page.parse(url, _text(html)))


def _source(pages: Location | Iterable[Html] | Mapping[str, Html]) -> tuple[str | None, Source]:
    """The location, if the pages are given by one, and the source."""
    from redundancy_spiders.sites.sources import locate
    from redundancy_spiders.sites.sources.memory import InMemory

    if isinstance(pages, bytes) or (isinstance(pages, str) and "<" in pages):
        raise UserError("pages is one text. Give a list of pages, or a mapping from URL to page.")
    if isinstance(pages, str | os.PathLike):
        return os.fspath(pages), locate(os.fspath(pages))
    if isinstance(pages, Mapping):
        archive = InMemory({url: _text(html) for url, html in pages.items()})
    else:
        archive = InMemory.of_unnamed(map(_text, pages))
    if not any(archive.urls()):
        raise UserError(
            "There are no pages. Give a few of the site's pages, or better some dozens."
        )
    return None, archive


def _text(html: Html) -> str:
    if not isinstance(html, str | bytes):
        raise UserError(f"A page is {type(html).__name__}. Give its HTML, as str or bytes.")
    return html if isinstance(html, str) else decode(html, saved_charset(html))
