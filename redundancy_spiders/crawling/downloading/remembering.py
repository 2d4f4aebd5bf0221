"""Handing a sample's responses on to the crawl that follows it, so that none is fetched twice."""

from __future__ import annotations

from typing import Self

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.utils.request import fingerprint

from redundancy_spiders.crawling.components import Component
from redundancy_spiders.crawling.configuration import add_component, override
from redundancy_spiders.crawling.downloading.auxiliary import AUXILIARY


class Responses:
    """What a site has answered, for as long as one command runs."""

    def __init__(self) -> None:
        self.by_request: dict[bytes, Response] = {}

    def __deepcopy__(self, memo: object) -> Self:
        """Scrapy copies its settings, and the crawlers have to share this."""
        return self

    def share_with(self, crawler: Crawler, adds: bool) -> None:
        """A sample `adds` its responses. A crawl's own would fill the memory."""
        override(crawler.settings, {"REMEMBERED": self, "REMEMBERS": adds})
        # Beneath the redirects and the robots, which then treat a response as they did before.
        add_component(crawler.settings, "DOWNLOADER_MIDDLEWARES", RememberingMiddleware, 940)


class RememberingMiddleware(Component):
    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._responses: dict[bytes, Response] = crawler.settings["REMEMBERED"].by_request
        self._adds = crawler.settings.getbool("REMEMBERS")
        self._passing = set(map(int, crawler.settings.getlist("RETRY_HTTP_CODES")))

    def process_request(self, request: Request) -> Response | None:
        # A redirect that has set a cookie and led back expects another answer now.
        if request.url in request.meta.get("redirect_urls", ()) or request.meta.get("dont_cache"):
            return None
        response = self._responses.get(fingerprint(request))
        return response.copy() if response else None

    def process_response(self, request: Request, response: Response) -> Response:
        if self._adds and request.method != "GET" and not request.meta.get(AUXILIARY):
            # A form belongs to a session, so the crawl has to start its own.
            self._responses.clear()
            self._adds = False
        if self._adds and response.status not in self._passing:
            self._responses[fingerprint(request)] = response.replace(request=None)
        return response
