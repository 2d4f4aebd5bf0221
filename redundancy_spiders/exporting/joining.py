"""Completing the rows of a list from their own pages, where the wrapper asks for that."""

from __future__ import annotations

from collections.abc import Iterator

from scrapy import Request
from scrapy.http import Response
from twisted.python.failure import Failure

from redundancy_spiders.crawling import urls
from redundancy_spiders.crawling.reading import html_of
from redundancy_spiders.crawling.scope import CrawlScope
from redundancy_spiders.pages.page import Page
from redundancy_spiders.wrappers.engine import Item, joined
from redundancy_spiders.wrappers.model import Wrapper


def completed(wrapper: Wrapper, item: Item, scope: CrawlScope) -> Item | Request:
    """The item, or the request for the page that has the rest of it."""
    if not wrapper.follow:
        return item
    url = urls.without_session(str(item["link"] or ""))
    if not scope.is_on_site(url) or scope.denies(url) or scope.acts(url) or urls.names_a_file(url):
        return item
    arguments = {"wrapper": wrapper, "listed": item}
    # Two rows may share a page.
    return Request(url, _joined_row, errback=_listed_row, cb_kwargs=arguments, dont_filter=True)


def _joined_row(response: Response, wrapper: Wrapper, listed: Item) -> Iterator[Item]:
    yield joined(wrapper, listed, Page.parse(response.url, html_of(response))) or listed


def _listed_row(failure: Failure) -> Iterator[Item]:
    """A row whose page fails is kept, with what the list gave."""
    yield failure.request.cb_kwargs["listed"]  # type: ignore[attr-defined]
