"""Downloading what is no page of the site: robots.txt, sitemaps, scripts and pictures."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from urllib.parse import urljoin

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from w3lib.url import safe_url_string

from redundancy_spiders.crawling import misses
from redundancy_spiders.crawling.misses import Missed, MissReason
from redundancy_spiders.sites import urls

AUXILIARY = "auxiliary"
"""The meta key of a request for robots.txt, a sitemap or a script, which may be on another site."""
PICTURE = "picture"
"""The meta key of a request for a picture that is wanted."""

_MOST_REDIRECTS = 10
_KEEP_THE_METHOD = (307, 308)


async def download_anywhere(
    crawler: Crawler, request: Request, may_request: Callable[[str], bool] = lambda _: True
) -> Response:
    """Download past the scheduler, following redirects to any site. Raises only `Missed`."""
    request.meta.update({AUXILIARY: True, "dont_redirect": True})
    for _ in range(_MOST_REDIRECTS + 1):
        if not urls.site_of(request.url) or urls.logs_out(request.url):
            raise Missed(MissReason.NOT_FOUND)
        if not may_request(request.url):
            raise Missed(MissReason.OFF_SITE)
        try:
            response = await crawler.engine.download_async(request.copy())
        except Exception as error:
            raise misses.of_exception(error) from None
        location = response.headers.get("Location")
        if not (location and 300 <= response.status < 400):
            return response
        try:
            request = request.replace(url=urljoin(request.url, safe_url_string(location)))
        except ValueError:
            raise Missed(MissReason.NOT_FOUND, "it redirects to a malformed URL") from None
        if response.status not in _KEEP_THE_METHOD:
            request = request.replace(method="GET", body=b"")
    raise Missed(MissReason.REDIRECT_LOOP)


def sites_named(hosts: Iterable[str]) -> set[str | None]:
    """The sites of a setting's `HOST` or `HOST:PORT`s."""
    return {urls.site_of(f"https://{host.strip()}") for host in hosts} - {None}
