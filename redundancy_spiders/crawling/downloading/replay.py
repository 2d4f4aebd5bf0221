"""Answering requests from a stored source instead of the network."""

from __future__ import annotations

from scrapy import Request
from scrapy.core.downloader.handlers.base import BaseDownloadHandler
from scrapy.http import HtmlResponse, Response

from redundancy_spiders.crawling.components import spider_of
from redundancy_spiders.crawling.misses import Missed, MissReason
from redundancy_spiders.errors import UserError


class ReplayHandler(BaseDownloadHandler):
    """Serves the spider's `archive` under the original URLs. What it lacks is a 404."""

    async def download_request(self, request: Request) -> Response:
        archive = spider_of(self.crawler).archive
        try:
            stored = None if archive is None else archive.get(request.url)
        except UserError as error:
            raise Missed(MissReason.UNREADABLE, str(error)) from None
        if stored is None:
            return Response(request.url, status=404)
        headers = {"Location": stored.location} if stored.location else {}
        if stored.content_type or stored.charset:
            charset = f"; charset={stored.charset}" if stored.charset else ""
            headers["Content-Type"] = f"{stored.content_type or 'text/html'}{charset}"
        return HtmlResponse(
            stored.url, status=stored.status, headers=headers, body=stored.body, flags=["replayed"]
        )
