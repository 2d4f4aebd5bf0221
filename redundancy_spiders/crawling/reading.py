"""From a response to a parsed page."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple, cast
from weakref import WeakKeyDictionary

from lxml import etree
from scrapy.crawler import Crawler
from scrapy.http import Response
from w3lib.encoding import http_content_type_encoding

from redundancy_spiders.crawling import misses
from redundancy_spiders.crawling.misses import Missed, MissReason
from redundancy_spiders.crawling.parser_threads import ReadAhead, parsed
from redundancy_spiders.errors import UserError
from redundancy_spiders.pages.decoding import decode, is_json, is_page
from redundancy_spiders.pages.page import Page
from redundancy_spiders.sites.pagination.batches import framed

MAX_DEPTH = 2000
"""libxml2 gives up, without a word, a little deeper than this."""
FRAME = "frame"
"""The meta key of a request for a batch. It holds the page that the batch is to be shown in."""
MAY_BE_JSON = "may_be_json"
"""The meta key of a request that a page of JSON led to."""
UNCOUNTED = "uncounted"
"""The meta key of a request whose failure may be no fault. Its spider asks `why_unread`."""

_PAGES_EXAMINED = 20  # Enough to tell why a crawl that gives nothing does so.
_SHELL_LETTERS = 150
_RUNS_SCRIPTS = etree.XPath("boolean(//script[not(contains(@type, 'json'))])")
_HAS_EMPTY_MOUNT = etree.XPath(
    "boolean(//app-root[not(*)] | //div[@id='root' or @id='app' or @id='__next'][not(*)])"
)
_ASKS_FOR_PASSWORD = etree.XPath("boolean(//input[@type='password'])")

_pages: WeakKeyDictionary[Response, Page | Missed] = WeakKeyDictionary()


class SentPage(NamedTuple):
    """A page as it was sent."""

    page: Page
    html: str
    encoding: str
    headers: Mapping[str, str]
    """By their names in lower case."""

    @classmethod
    def of(cls, response: Response, page: Page) -> SentPage:
        return cls(page, html_of(response), encoding_of(response), headers_of(response))


async def read_page(
    response: Response,
    crawler: Crawler,
    takes_json: bool = False,
    read_ahead: ReadAhead | None = None,
) -> Page | None:
    """A response's page, or None if it is an error or no page. Parsed and counted only once.

    JSON is a page only with `takes_json`, since ordinary sites have stray files of it.
    """
    if response not in _pages:
        try:
            page = await _parse(response, crawler, takes_json, read_ahead)
        except Missed as missed:
            # A new one, since this one's traceback would keep the response alive.
            _pages[response] = Missed(missed.reason, missed.detail, missed.status)
            if not (meta := meta_of(response)).get(UNCOUNTED):
                misses.count(crawler, meta.get("redirect_urls", [response.url])[0], missed, meta)
        else:
            _pages[response] = page
            crawler.stats.inc_value("pages/read")
            if crawler.stats.get_value("pages/read") <= _PAGES_EXAMINED:
                _note_suspicions(response, page, crawler)
    found = _pages[response]
    return found if isinstance(found, Page) else None


def why_unread(response: Response) -> Missed:
    """Why `read_page` gave None."""
    return cast(Missed, _pages[response])


def meta_of(response: Response) -> dict[str, Any]:
    return response.request.meta if response.request else {}


def content_type(response: Response) -> str | None:
    return (response.headers.get("Content-Type") or b"").decode("latin-1") or None


def headers_of(response: Response) -> dict[str, str]:
    """By their names in lower case. Scrapy's own reading fails on bytes that are not UTF-8."""
    return {
        name.decode("latin-1").lower(): b", ".join(values).decode("latin-1")
        for name, values in response.headers.items()
    }


def html_of(response: Response) -> str:
    """The response's text. That of a "load more" batch is set in the page that it is for."""
    text = decode(response.body, http_content_type_encoding(content_type(response)))
    frame = meta_of(response).get(FRAME)
    return framed(response.url, text, frame) if frame else text


def encoding_of(response: Response) -> str:
    return getattr(response, "encoding", "utf-8")


def _is_allowed(status: int, crawler: Crawler) -> bool:
    codes = map(int, crawler.settings.getlist("HTTPERROR_ALLOWED_CODES"))
    return crawler.settings.getbool("HTTPERROR_ALLOW_ALL") or status in codes


async def _parse(
    response: Response, crawler: Crawler, takes_json: bool, read_ahead: ReadAhead | None
) -> Page:
    if response.status >= 300 and not _is_allowed(response.status, crawler):
        raise misses.of_status(response.status)
    is_html = is_page(response.body, content_type(response))
    is_batch = FRAME in meta_of(response)
    if is_batch and not response.body.strip():
        return Page.parse(response.url, "")
    if not is_html and not ((takes_json or is_batch) and is_json(response.body)):
        raise Missed(MissReason.NOT_A_PAGE)
    try:
        page = await parsed(response.url, html_of(response), read_ahead)
    except UserError as error:
        raise Missed(MissReason.JSON_PAST_LIMITS, f"it is {error.__cause__}") from None
    if page.is_json and not takes_json:
        raise Missed(MissReason.NOT_A_PAGE)
    if takes_json and not is_html and not page.is_json:
        raise Missed(MissReason.BROKEN_JSON)
    if _depth_at_end(page) > MAX_DEPTH:
        raise Missed(MissReason.TOO_DEEP, f"the limit is {MAX_DEPTH:,} levels")
    return page


def _depth_at_end(page: Page) -> int:
    """Where the parser gave up, its last element is the deepest."""
    depth, last = 0, page.root
    while (child := next(last.iterchildren(reversed=True), None)) is not None:
        depth, last = depth + 1, child
    return depth


def _note_suspicions(response: Response, page: Page, crawler: Crawler) -> None:
    """Signs that prove nothing alone, but would explain a crawl without items."""
    if "replayed" in response.flags or response.request is None:
        return
    if response.meta.get("redirect_times") and _ASKS_FOR_PASSWORD(page.root):
        crawler.stats.set_value("pages/login_form", page.url)
    if _RUNS_SCRIPTS(page.root):
        letters = sum(len(node.text) for node in page.texts)
        if letters < _SHELL_LETTERS or _HAS_EMPTY_MOUNT(page.root):
            crawler.stats.set_value("pages/empty_shell", page.url)
