"""Answering requests from a stored source instead of the network."""

from __future__ import annotations

from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response

from redundancy_spiders.sources import Archive


class ReplayHandler(BaseDownloadHandler):
    """Serves the spider's `archive` under the original URLs. What it lacks is a 404."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._archive: Archive = crawler.spider.archive  # type: ignore[union-attr]

    async def download_request(self, request: Request) -> Response:
        stored = self._archive.get(request.url)
        if stored is None:
            return Response(request.url, status=404)
        headers = {"Location": stored.location} if stored.location else {}
        if stored.content_type or stored.charset:
            charset = f"; charset={stored.charset}" if stored.charset else ""
            headers["Content-Type"] = f"{stored.content_type or 'text/html'}{charset}"
        return HtmlResponse(stored.url, status=stored.status, headers=headers, body=stored.body)
