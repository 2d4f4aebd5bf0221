"""Training and extracting from plain Python, without Scrapy."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from redundancy_spiders.errors import UserError
from redundancy_spiders.pages.decoding import decode, saved_charset
from redundancy_spiders.pages.page import Page
from redundancy_spiders.wrappers import engine
from redundancy_spiders.wrappers.model import Wrapper

if TYPE_CHECKING:
    from redundancy_spiders.domains.model import Domain

Html = str | bytes
Seeds = str | os.PathLike[str] | Iterable[Mapping[str, Any]]


def train(
    domain: str | os.PathLike[str],
    pages: Iterable[Html] | Mapping[str, Html],
    *,
    seeds: Seeds | None = None,
    method: str = "auto",
    site: str = "site",
) -> Wrapper:
    """Learn a wrapper from one site's pages: HTML texts, or a mapping from URL to HTML.

    `domain` and `method` are those of `scrapy train`. `seeds` is a file, or a mapping for each
    known record. Raises UserError, with the cause, if nothing can be learned.
    """
    # Imported here, because every crawl imports this module and none of them trains.
    from redundancy_spiders.methods.base import Failed
    from redundancy_spiders.sources.memory import InMemory
    from redundancy_spiders.training.trainer import train_archives

    if isinstance(pages, str | bytes):
        raise UserError("pages is one text. Give a list of pages, or a mapping from URL to page.")
    if isinstance(pages, Mapping):
        archive = InMemory({url: _text(html) for url, html in pages.items()})
    else:
        archive = InMemory.of_unnamed(map(_text, pages))
    if not any(archive.urls()):
        raise UserError(
            "There are no pages. Give a few of the site's pages, or better some dozens."
        )
    outcome = train_archives({site: archive}, _domain(os.fspath(domain), seeds), method)[site]
    if isinstance(outcome, Failed):
        raise UserError(outcome.reason)
    return outcome.wrapper


def extract(wrapper: Wrapper, html: Html, url: str = "") -> list[dict[str, Any]]:
    """A page's items: one for a detail page, many for a result page, none for any other.

    `url` goes into the items, and makes the page's links absolute.
    """
    return engine.extract(wrapper, Page.parse(url, _text(html)))


def _text(html: Html) -> str:
    if not isinstance(html, str | bytes):
        raise UserError(f"A page is {type(html).__name__}. Give its HTML, as str or bytes.")
    return html if isinstance(html, str) else decode(html, saved_charset(html))


def _domain(name: str, seeds: Seeds | None) -> Domain:
    from redundancy_spiders.domains.loading import load_domain
    from redundancy_spiders.tables.model import TableError
    from redundancy_spiders.tables.objects import json_records, table_from_records

    if seeds is None:
        return load_domain(name)
    if isinstance(seeds, str | os.PathLike):
        return load_domain(name, [Path(seeds)])
    records = [seeds] if isinstance(seeds, Mapping) else list(seeds)
    try:
        # By way of JSON, so that records mean what they would in a file: NaN is null, say.
        text = json.dumps(records, default=_as_json)
        return load_domain(name, [table_from_records(list(json_records(text)))])
    except TableError as error:
        raise UserError(f"Cannot read the seeds: {error}") from error


def _as_json(value: object) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    return sorted(value) if isinstance(value, set | frozenset) else str(value)
