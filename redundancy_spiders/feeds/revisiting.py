"""Crawling again into a store without downloading the pages that have not changed."""

from __future__ import annotations

import logging
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from typing import Any, Self

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import Headers, Response
from scrapy.responsetypes import responsetypes

from redundancy_spiders.crawling import urls
from redundancy_spiders.crawling.fetching import AUXILIARY, spider_of
from redundancy_spiders.crawling.job import crawl_identity
from redundancy_spiders.crawling.misses import Missed, MissReason
from redundancy_spiders.errors import UserError
from redundancy_spiders.feeds.copies import Copies, Copy
from redundancy_spiders.feeds.database import connect

logger = logging.getLogger(__name__)

LASTMOD_TRUSTED_FOR = timedelta(days=7)
"""Many sitemaps do not notice a new price, so the site itself is asked at least this often."""

_LONGEST_DAY = timedelta(hours=36)  # A date without a time, in any time zone.
_CONDITIONS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}
_KEPT_HEADERS = ("Content-Type", "Link", *_CONDITIONS)
_SHORTEST_SECRET = 6
_UNASKED = "unasked"


class RevisitMiddleware:
    """Answers with the store's copy of a page, if the site or its sitemap says that it still holds.

    The spider reads a copy as it would the page. So the page's rows are seen and go to the feeds,
    and its links are followed.
    """

    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._engine = connect(str(crawler.settings["STORE"]))
        self._copies = Copies(self._engine)
        self._identity = crawl_identity(crawler)
        self._is_broken = False

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        middleware = cls(crawler)
        crawler.signals.connect(middleware.spider_closed, signals.spider_closed)
        return middleware

    def process_request(self, request: Request) -> Response | None:
        if not self._is_for_a_page(request):
            return None
        for condition in _CONDITIONS.values():  # A redirect brings those of another URL.
            request.headers.pop(condition, None)
        if not (copy := self._copy_for(request)):
            return None
        if _is_vouched_for(copy, self._lastmod(request)):
            return _response(request, copy, flags=[_UNASKED])
        for validator, condition in _CONDITIONS.items():
            if validator in copy.headers:
                request.headers[condition] = copy.headers[validator].encode("latin-1")
        return None

    def process_response(self, request: Request, response: Response) -> Response:
        if not self._is_for_a_page(request):
            return response
        if _UNASKED in response.flags:
            self._crawler.stats.inc_value("pages/unchanged")
        elif response.status == 304:
            if not (copy := self._copy_for(request)):
                raise Missed(MissReason.UNREADABLE, "the store has lost its copy")
            self._crawler.stats.inc_value("pages/unchanged")
            if lastmod := self._lastmod(request):
                self._keep(request, copy._replace(lastmod=lastmod, checked=datetime.now(UTC)))
            return _response(request, copy)
        elif response.status == 200:
            self._keep(request, self._copy_of(request, response))
        elif response.status in (404, 410):
            self._keep(request, None)
        return response

    def spider_closed(self) -> None:
        with self._if_possible():
            self._copies.write()
        self._engine.dispose()

    def _copy_of(self, request: Request, response: Response) -> Copy | None:
        """None if nothing could show later that it holds, or if it must not be kept."""
        headers = {
            name: b", ".join(values).decode("latin-1")
            for name in _KEPT_HEADERS
            if (values := response.headers.getlist(name))
        }
        if not _is_settled(response.headers):
            headers.pop("Last-Modified", None)
        lastmod = self._lastmod(request)
        if not (lastmod or headers.keys() & _CONDITIONS) or "download_stopped" in response.flags:
            return None
        secrets = spider_of(self._crawler).credentials.secrets
        content = response.body + repr(headers).encode()
        has_secret = any(s.encode() in content for s in secrets if len(s) >= _SHORTEST_SECRET)
        if has_secret or b"no-store" in b",".join(response.headers.getlist("Cache-Control")):
            return None
        body = zlib.compress(response.body)
        return Copy(self._identity, headers, lastmod, datetime.now(UTC), body)

    def _copy_for(self, request: Request) -> Copy | None:
        copy = None
        with self._if_possible():
            copy = self._copies.get(request.url)
        return copy if copy and copy.crawl == self._identity else None

    def _keep(self, request: Request, copy: Copy | None) -> None:
        if not self._is_broken:
            with self._if_possible():
                self._copies.put(request.url, copy)

    @contextmanager
    def _if_possible(self) -> Iterator[None]:
        """Copies only save time. Whether the rows can be stored is for the pipeline to say."""
        try:
            yield
        except UserError as error:
            if not self._is_broken:
                logger.warning("No copies of pages are kept. %s", error)
            self._is_broken = True

    def _is_for_a_page(self, request: Request) -> bool:
        is_plain = request.method == "GET" and request.url.startswith("http")
        return is_plain and not request.meta.get(AUXILIARY)

    def _lastmod(self, request: Request) -> str | None:
        spider: Any = self._crawler.spider
        lastmod: str | None = spider.lastmods.get(urls.digest(request.url))
        return lastmod


def _is_vouched_for(copy: Copy, lastmod: str | None) -> bool:
    """Whether the sitemap's time is as it was, and was over when the copy was made."""
    if not lastmod or lastmod != copy.lastmod:
        return False
    with suppress(ValueError, OverflowError):
        changed = datetime.fromisoformat(lastmod)
        if changed.tzinfo is None:
            changed = changed.replace(tzinfo=UTC) + _LONGEST_DAY
        return changed < copy.checked and datetime.now(UTC) - copy.checked < LASTMOD_TRUSTED_FOR
    return False


def _is_settled(headers: Headers) -> bool:
    """A page may change again within the second that `Last-Modified` names (RFC 9110, 8.8.2.2)."""
    with suppress(ValueError, TypeError):
        texts = ((headers.get(name) or b"").decode() for name in ("Last-Modified", "Date"))
        modified, sent = map(parsedate_to_datetime, texts)
        return modified < sent
    return False


def _response(request: Request, copy: Copy, flags: list[str] | None = None) -> Response:
    headers, body = Headers(copy.headers, encoding="latin-1"), zlib.decompress(copy.body)
    kind = responsetypes.from_args(headers=headers, url=request.url, body=body)
    return kind(request.url, headers=headers, body=body, flags=flags)
