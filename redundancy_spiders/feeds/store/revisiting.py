"""Crawling again into a store without downloading the pages that have not changed."""

from __future__ import annotations

import logging
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from email.utils import parsedate_to_datetime
from typing import Any
from weakref import WeakKeyDictionary

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import NotConfigured
from scrapy.http import Headers, Response
from scrapy.responsetypes import responsetypes

from redundancy_spiders.crawling.components import Component, spider_of
from redundancy_spiders.crawling.downloading.auxiliary import AUXILIARY
from redundancy_spiders.crawling.job import crawl_identity
from redundancy_spiders.crawling.outcome import page_examined, wrapper_of
from redundancy_spiders.crawling.reading import headers_of
from redundancy_spiders.errors import UserError
from redundancy_spiders.feeds.store.copies import Copies, Copy
from redundancy_spiders.feeds.store.database import connect
from redundancy_spiders.sites import urls

logger = logging.getLogger(__name__)

_CONDITIONS = {"etag": "If-None-Match", "last-modified": "If-Modified-Since"}
_NOT_KEPT = {  # They are about one message, or about the body before it was unpacked.
    *("age", "connection", "date", "expires", "keep-alive"),
    *("content-encoding", "content-length", "transfer-encoding"),
}
_UNCONDITIONAL = "unconditional"


class RevisitMiddleware(Component):
    """Asks the site for every page, and answers with the store's copy if it says 304 (RFC 9111).

    The spider reads a copy as it would the page. Scrapy's own cache policy does not serve here:
    it ignores `Vary`, and gives a copy that it takes for fresh without asking.
    """

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._engine = connect(str(crawler.settings["STORE"]))
        self._copies = Copies(self._engine)
        self._identity = crawl_identity(crawler)
        self._credentials = spider_of(crawler).credentials
        self._is_broken = False
        self._asked: WeakKeyDictionary[Request, tuple[Headers, Copy | None]] = WeakKeyDictionary()
        self._unproven: WeakKeyDictionary[Request, Copy] = WeakKeyDictionary()
        """A copy is kept once its page has given a record, so that no notice of an outage is."""
        if self._credentials.secrets:  # Others may read the store.
            self.spider_closed()
            raise NotConfigured
        crawler.signals.connect(self.page_examined, page_examined)
        crawler.signals.connect(self.item_scraped, signals.item_scraped)
        crawler.signals.connect(self.spider_closed, signals.spider_closed)

    def process_request(self, request: Request) -> None:
        if not self._is_for_a_page(request):
            return
        for condition in _CONDITIONS.values():  # A redirect brings those of another URL.
            request.headers.pop(condition, None)
        signed = request.copy()
        self._credentials.sign(signed)
        copy = None if request.meta.get(_UNCONDITIONAL) else self._copy_for(request)
        if copy and copy.variant != _variant(copy.headers, signed.headers):
            copy = None
        self._asked[request] = signed.headers, copy
        for validator, condition in _CONDITIONS.items():
            if copy and validator in copy.headers:
                request.headers[condition] = copy.headers[validator].encode("latin-1")

    def process_response(self, request: Request, response: Response) -> Request | Response:
        if request not in self._asked:
            return response
        (sent, copy), headers = self._asked.pop(request), _lasting(response)
        if response.status == 304 and copy:
            if not _confirms(headers, copy.headers):
                meta = request.meta | {_UNCONDITIONAL: True}
                return request.replace(meta=meta, dont_filter=True)
            self._crawler.stats.inc_value("pages/unchanged")
            headers.pop("content-type", None)  # Servers put their default in a 304.
            headers = copy.headers | headers
            if headers != copy.headers:
                copy = copy._replace(headers=headers, variant=_variant(headers, sent))
                self._keep(request, copy if _may_be_kept(headers) else None)
            return _response(request, copy)
        if response.status == 200 and _may_be_kept(headers):
            if "download_stopped" not in response.flags:
                body = zlib.compress(response.body)
                self._unproven[request] = Copy(
                    self._identity, headers, _variant(headers, sent), body
                )
        elif response.status in (200, 404, 410):
            self._keep(request, None)
        return response

    def page_examined(self, url: str, has_records: bool) -> None:
        for request in [each for each in self._unproven if each.url == url]:
            copy = self._unproven.pop(request)
            self._keep(request, copy if has_records else None)

    def item_scraped(self, item: Mapping[str, Any], response: object) -> None:
        """A record's own page is not examined, but joined with its row."""
        wrapper = wrapper_of(self._crawler)
        if wrapper and wrapper.follow and isinstance(response, Response):
            has_values = any(item.get(name) is not None for name in wrapper.followed)
            self.page_examined(response.url, has_values)

    def spider_closed(self) -> None:
        with self._if_possible():
            self._copies.write()
        self._engine.dispose()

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


def _lasting(response: Response) -> dict[str, str]:
    """The headers that belong with a copy."""
    found = headers_of(response)
    if not _is_settled(found):
        found.pop("last-modified", None)
    return {name: value for name, value in found.items() if name not in _NOT_KEPT}


def _may_be_kept(headers: Mapping[str, str]) -> bool:
    """Only with a validator can the site say later that the copy holds."""
    control = headers.get("cache-control", "").lower()
    is_forbidden = "no-store" in control or "private" in control or "*" in headers.get("vary", "")
    return not is_forbidden and not headers.keys().isdisjoint(_CONDITIONS)


def _variant(headers: Mapping[str, str], sent: Headers) -> str:
    """A copy is unpacked, so it serves whatever `Accept-Encoding` was sent."""
    names = {name.strip() for name in headers.get("vary", "").lower().split(",")}
    values = [(name, sent.getlist(name)) for name in sorted(names - {"", "accept-encoding"})]
    return urls.digest(repr(values)).hex()


def _confirms(headers: Mapping[str, str], kept: Mapping[str, str]) -> bool:
    """Whether a 304 is about the copy. A page that was put back from a backup has an older date."""
    for validator in _CONDITIONS:
        if validator in headers and validator in kept:
            return headers[validator].removeprefix("W/") == kept[validator].removeprefix("W/")
    return True


def _is_settled(headers: Mapping[str, str]) -> bool:
    """A page may change again within the second that `Last-Modified` names (RFC 9110, 8.8.2.2)."""
    with suppress(KeyError, ValueError, TypeError):
        modified, sent = (parsedate_to_datetime(headers[n]) for n in ("last-modified", "date"))
        return modified < sent
    return False


def _response(request: Request, copy: Copy) -> Response:
    headers, body = Headers(copy.headers, encoding="latin-1"), zlib.decompress(copy.body)
    kind = responsetypes.from_args(headers=headers, url=request.url, body=body)
    return kind(request.url, headers=headers, body=body)
