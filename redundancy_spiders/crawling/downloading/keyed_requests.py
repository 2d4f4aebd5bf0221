"""Adding an address's key to each download, and taking it out of whatever comes back."""

from __future__ import annotations

from typing import Any
from urllib.parse import urlsplit

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.settings import BaseSettings
from scrapy.utils.misc import build_from_crawler, load_object

from redundancy_spiders.crawling.components import Component, spider_of

_HANDLERS = "KEYLESS_DOWNLOAD_HANDLERS"
_SCHEMES = ("http", "https")


def configure_keys(settings: BaseSettings) -> None:
    handlers = settings.getwithbase("DOWNLOAD_HANDLERS")
    settings.set(_HANDLERS, {scheme: handlers[scheme] for scheme in _SCHEMES}, "cmdline")
    settings["DOWNLOAD_HANDLERS"].setdict(dict.fromkeys(_SCHEMES, KeyedHandler), "cmdline")
    # After the unpacking of the body, and before any copy is made of it.
    settings["DOWNLOADER_MIDDLEWARES"].set(ScrubbingMiddleware, 587, "spider")


class KeyedHandler(Component):
    """Stands before the usual handlers. A middleware would send the new URL through the queue."""

    lazy = False  # The browser's handler has to hear that the engine starts.

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._keys = spider_of(crawler).credentials.address_keys
        paths = crawler.settings.getdict(_HANDLERS)
        self._built: dict[Any, Any] = {
            path: build_from_crawler(load_object(path), crawler) for path in set(paths.values())
        }
        self._handlers = {scheme: self._built[path] for scheme, path in paths.items()}

    async def download_request(self, request: Request) -> Response:
        handler = self._handlers[urlsplit(request.url).scheme]
        is_drawn = request.meta.get("playwright")  # The browser is handed what was fetched.
        sent = request if is_drawn else request.replace(url=self._keys.added_to(request.url))
        try:
            response: Response = await handler.download_request(sent)
        except Exception as error:  # A timeout quotes the URL, and retries log it.
            error.args = tuple(map(self._without_keys, error.args))
            raise
        finally:
            request.meta.update(sent.meta)
        for name, values in list(response.headers.items()):
            response.headers.setlist(name, list(map(self._keys.scrubbed, values)))
        return response if is_drawn else response.replace(url=request.url, request=None)

    async def close(self) -> None:
        for handler in self._built.values():
            await handler.close()

    def _without_keys(self, said: object) -> object:
        return self._keys.scrubbed(said.encode()).decode() if isinstance(said, str) else said


class ScrubbingMiddleware(Component):
    """Replies repeat a key, most often in the link to their next page."""

    def process_response(self, request: Request, response: Response) -> Response:
        body = spider_of(self._crawler).credentials.address_keys.scrubbed(response.body)
        return response if body == response.body else response.replace(body=body)
