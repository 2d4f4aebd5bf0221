"""Noticing that a page which a browser draws gets its records from a JSON API."""

from __future__ import annotations

import logging
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from scrapy.crawler import Crawler
from scrapy.http import Response

from redundancy_spiders.crawling.reading import html_of
from redundancy_spiders.errors import UserError
from redundancy_spiders.pages.data.parsing import json_document
from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.sessions import without_session
from redundancy_spiders.pages.text import squeeze
from redundancy_spiders.wrappers.paths import json_descendants, json_members

logger = logging.getLogger(__name__)

ENDPOINT = "playwright/endpoint"
"""The stat that holds the URL."""

_PAGES_EXAMINED = 20
_FEWEST_RECORDS = 3
_LEAST_SHARE = 0.2  # Of the page's text. A menu or a list of languages makes up less.


def note_endpoint(crawler: Crawler, url: str, html: str, answers: Sequence[Response]) -> None:
    """Say, once, which of the answers to a page's own requests holds most of what it shows."""
    stats = crawler.stats
    is_late = stats.get_value("pages/read", 0) > _PAGES_EXAMINED
    if not answers or is_late or stats.get_value(ENDPOINT):
        return
    if endpoint := endpoint_of(url, html, answers):
        stats.set_value(ENDPOINT, endpoint)
        logger.warning(
            "The records of %s come as JSON. This address gives them without a browser: %s",
            url,
            endpoint,
        )


def endpoint_of(url: str, html: str, answers: Sequence[Response]) -> str | None:
    shown = " ".join(node.text for node in Page.parse(url, html).texts)
    lengths = ((_shown_length(answer, shown), answer.url) for answer in answers)
    length, endpoint = max(lengths, default=(0, ""))
    return without_session(endpoint) if length > _LEAST_SHARE * len(shown) else None


def _shown_length(answer: Response, shown: str) -> int:
    """How much of the text comes from one array of objects in the answer."""
    with suppress(UserError):  # JSON past the limits would be of no use as a source.
        arrays = _arrays(json_document(html_of(answer)))
        texts = (
            {squeeze(v) for _, v in json_descendants(array) if isinstance(v, str)}
            for array in arrays
        )
        return max((sum(len(text) for text in each if text in shown) for each in texts), default=0)
    return 0


def _arrays(value: Any) -> Iterator[list[Any]]:
    if isinstance(value, list) and sum(isinstance(each, dict) for each in value) >= _FEWEST_RECORDS:
        yield value
    else:
        yield from (array for _, inner in json_members(value) for array in _arrays(inner))
