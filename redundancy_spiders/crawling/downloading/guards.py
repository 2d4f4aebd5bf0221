"""Downloader middlewares that keep a crawl and its credentials on its own site."""

from __future__ import annotations

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.redirect import MetaRefreshMiddleware, RedirectMiddleware
from scrapy.exceptions import StopDownload
from scrapy.http import Headers, Response

from redundancy_spiders.crawling import misses
from redundancy_spiders.crawling.components import Component, spider_of
from redundancy_spiders.crawling.downloading.auxiliary import AUXILIARY, PICTURE
from redundancy_spiders.crawling.misses import Missed, MissReason
from redundancy_spiders.pages.sessions import without_session
from redundancy_spiders.sites import urls
from redundancy_spiders.sites.sources.passwords import without_password

_NEVER_PAGES = (b"image/", b"video/", b"audio/", b"font/", b"application/pdf", b"application/zip")


class OnSiteMiddleware(Component):
    """Refuses a request for another site. Scrapy's own ignores ports and `dont_filter` requests."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._spider = spider_of(crawler)
        crawler.signals.connect(self.headers_received, signals.headers_received)

    def process_request(self, request: Request) -> None:
        if not request.meta.get(AUXILIARY):
            self._spider.admit(request)

    def headers_received(self, headers: Headers, request: Request) -> None:
        if request.meta.get(PICTURE):
            return
        if (headers.get("Content-Type") or b"").lower().startswith(_NEVER_PAGES):
            raise StopDownload(fail=False)


class CredentialsMiddleware(Component):
    """Signs a request at the last moment and wipes it at the first.

    So no retry, redirect, job folder, queue or cache holds a secret. It stands in for Scrapy's
    cookie middleware, which downloads the public suffix list; a jar for each site needs none.
    """

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._credentials = spider_of(crawler).credentials

    def process_request(self, request: Request) -> None:
        self._credentials.sign(request)

    def process_response(self, request: Request, response: Response) -> Response:
        self._credentials.take_cookies(request, response)
        self._wipe(request)
        return response

    def process_exception(self, request: Request, exception: Exception) -> None:
        self._wipe(request)

    def _wipe(self, request: Request) -> None:
        self._credentials.unsign(request)
        if request.meta.pop("_scheme_proxy", None):  # Scrapy takes it from the environment again.
            request.headers.pop("Proxy-Authorization", None)
            request.meta.pop("_auth_proxy", None)
            request.meta.pop("proxy", None)


class CheckedRedirects(RedirectMiddleware):
    def process_response(self, request: Request, response: Response) -> Request | Response:  # type: ignore[override]
        try:
            result = super().process_response(request, response)
        except ValueError:
            raise Missed(MissReason.NOT_FOUND, "it redirects to a malformed URL") from None
        return _checked(request, result, self.crawler) if isinstance(result, Request) else result


class CheckedRefreshes(MetaRefreshMiddleware):
    def process_response(self, request: Request, response: Response) -> Request | Response:  # type: ignore[override]
        try:
            result = super().process_response(request, response)
        except ValueError:
            return response
        if not isinstance(result, Request) or result.url == request.url:
            return response  # A page that reloads itself is a page all the same.
        return _checked(request, result, self.crawler)


def _checked(request: Request, redirect: Request, crawler: Crawler) -> Request:
    """The redirect, unless it leads to a login, off the site or round in a circle."""
    spider, target = spider_of(crawler), without_password(redirect.url)
    shown = f"to {without_session(target).partition('?')[0]}"
    earlier = [without_session(url) for url in redirect.meta["redirect_urls"]]
    if urls.logs_in(target) and not urls.logs_in(earlier[0]):
        raise Missed(MissReason.LOGIN, shown)
    crawler.signals.send_catch_log(
        misses.page_redirected, url=earlier[0], target=target, meta=request.meta
    )
    if not spider.in_source(target):
        raise Missed(MissReason.OFF_SITE, shown)
    if spider.scope.acts(target) or spider.scope.denies(target):
        raise Missed(MissReason.UNWANTED, shown)
    # One return is no loop: a site may set a cookie or a session id, and send us back.
    returns = earlier.count(without_session(target))
    if returns > 1:
        raise Missed(MissReason.REDIRECT_LOOP)
    if returns:
        return redirect.replace(url=target, dont_filter=True)
    # A retry skips the duplicate filter, and so did a return. Where they lead must not.
    was_exempted = "retry_times" in request.meta or len(set(earlier)) < len(earlier)
    return redirect.replace(url=target, dont_filter=redirect.dont_filter and not was_exempted)
