"""A key in the start address, such as `?api_key=…`, which only the download itself gets to see."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, Self
from urllib.parse import quote, unquote, urlsplit

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.settings import BaseSettings
from scrapy.utils.misc import build_from_crawler, load_object

from redundancy_spiders.crawling.urls import site_of
from redundancy_spiders.errors import UserError
from redundancy_spiders.sites.sources import passwords

_HANDLERS = "KEYLESS_DOWNLOAD_HANDLERS"
_SCHEMES = ("http", "https")
_AND = rb"(?:&amp;|&#0*38;|\\u0026|&)"


class AddressKeys:
    """Each site's keys. A field whose value differs between a site's URLs names pages instead."""

    def __init__(self, starts: Sequence[str]) -> None:
        found: defaultdict[str | None, dict[str, None]] = defaultdict(dict)
        for url in starts:
            found[site_of(url)].update(dict.fromkeys(passwords.keys_in(url)))
        self._by_site = {site: _constant(list(fields)) for site, fields in found.items()}
        self._in_the_clear = {site_of(url) for url in starts if not url.startswith("https:")}
        self.fields = sorted({field for fields in self._by_site.values() for field in fields})
        for name, _, value in (field.partition("=") for field in self.fields):
            if value == passwords.MASK:
                raise UserError(
                    f"The address needs its {name}, which no wrapper keeps. Give the whole "
                    f"address, in a crawl as -a 'source={passwords.masked(starts[0])}' "
                    "with the key in place of the dots."
                )

    def taken_from(self, url: str) -> str:
        return passwords.without_fields(url, self.fields)

    def added_to(self, url: str) -> str:
        site = site_of(url)
        is_downgrade = not url.startswith("https:") and site not in self._in_the_clear
        if is_downgrade or not self._by_site.get(site) or urlsplit(url).path == "/robots.txt":
            return url
        return passwords.with_fields(url, self._by_site[site])

    def scrubbed(self, text: bytes) -> bytes:
        """A header or a body without the keys. Its links stay valid, and get them when sent."""
        for name, _, value in (field.partition("=") for field in self.fields):
            spellings = {value, unquote(value), quote(unquote(value), safe="")}
            key = b"(?:%b)" % b"|".join(re.escape(each.encode()) for each in sorted(spellings))
            field = re.escape(name.encode()) + b"=" + key + rb"(?![\w%])"
            text = re.sub(rb"(?<=\?)" + field + _AND, b"", text)
            text = re.sub(rb"(?:\?|" + _AND + b")" + field, b"", text)
            if passwords.looks_like_token(value):
                text = re.sub(key, b"", text)
        return text


def configure_keys(settings: BaseSettings) -> None:
    handlers = settings.getwithbase("DOWNLOAD_HANDLERS")
    settings.set(_HANDLERS, {scheme: handlers[scheme] for scheme in _SCHEMES}, "cmdline")
    settings["DOWNLOAD_HANDLERS"].setdict(dict.fromkeys(_SCHEMES, KeyedHandler), "cmdline")
    # After the unpacking of the body, and before any copy is made of it.
    settings["DOWNLOADER_MIDDLEWARES"].set(ScrubbingMiddleware, 587, "spider")


class KeyedHandler:
    """Stands before the usual handlers. A middleware would send the new URL through the queue."""

    lazy = False  # The browser's handler has to hear that the engine starts.

    def __init__(self, crawler: Crawler) -> None:
        self._keys = _keys_of(crawler)
        paths = crawler.settings.getdict(_HANDLERS)
        self._built: dict[Any, Any] = {
            path: build_from_crawler(load_object(path), crawler) for path in set(paths.values())
        }
        self._handlers = {scheme: self._built[path] for scheme, path in paths.items()}

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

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


class ScrubbingMiddleware:
    """Replies repeat a key, most often in the link to their next page."""

    def __init__(self, keys: AddressKeys) -> None:
        self._keys = keys

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(_keys_of(crawler))

    def process_response(self, request: Request, response: Response) -> Response:
        body = self._keys.scrubbed(response.body)
        return response if body == response.body else response.replace(body=body)


def _keys_of(crawler: Crawler) -> AddressKeys:
    spider: Any = crawler.spider
    keys: AddressKeys = spider.credentials.address_keys
    return keys


def _constant(fields: list[str]) -> list[str]:
    counts = Counter(field.partition("=")[0] for field in fields)
    return [field for field in fields if counts[field.partition("=")[0]] == 1]
