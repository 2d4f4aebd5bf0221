"""Pages drawn by JavaScript, through scrapy-playwright."""

from __future__ import annotations

import logging
from contextlib import suppress
from functools import partial
from urllib.parse import urljoin

from playwright.async_api import Error as BrowserError
from playwright.async_api import Page as Tab
from playwright.async_api import Route
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.httpproxy import HttpProxyMiddleware
from scrapy.http import HtmlResponse, Response
from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler
from scrapy_playwright.page import PageMethod

from redundancy_spiders.crawling.fetching import spider_of
from redundancy_spiders.crawling.mishaps import Mishap, Missed
from redundancy_spiders.crawling.outcome import abort
from redundancy_spiders.crawling.reading import content_type, html_of
from redundancy_spiders.crawling.urls import logs_out, site_of
from redundancy_spiders.pages.decoding import is_page

logger = logging.getLogger(__name__)

_UTF_8 = "text/html; charset=utf-8"
_NEEDED = {"script", "xhr", "fetch"}  # Pictures, styles and fonts change no text.
_SETTLING_MILLISECONDS = 10_000
_MOST_REDIRECTS = 5
_SCRIPTS_KEPT = 200


class BrowserHandler(ScrapyPlaywrightDownloadHandler):  # type: ignore[misc]
    """Scrapy fetches and the browser only draws.

    A browser follows redirects and scripts wherever they lead, with our headers. So it is given
    no network: each of its requests is answered here, under the rules of the crawl.
    """

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._scope = spider_of(crawler).scope
        self._credentials = spider_of(crawler).credentials
        hosts = crawler.settings.getlist("PLAYWRIGHT_ALLOWED_HOSTS")
        self._other_sites = {site_of(f"https://{host.strip()}") for host in hosts} - {None}
        self._scripts: dict[str, Response] = {}

    async def download_request(self, request: Request) -> Response:
        request.headers.pop("Accept-Encoding", None)  # Nothing has unpacked the body yet.
        response: Response = await super().download_request(request)
        is_html = isinstance(response, HtmlResponse)
        if response.status != 200 or not is_html or not is_page(response.body, "text/html"):
            return response
        self._credentials.take_cookies(request, response)
        drawn = await self._draw(response)
        response.headers["Content-Type"] = _UTF_8
        return response.replace(body=drawn.text.encode(errors="replace"), encoding="utf-8")

    async def _draw(self, response: Response) -> Response:
        async def intercept(tab: Tab, _: Request) -> None:
            await tab.route("**", partial(self._answer, [response]))

        meta = {
            "playwright": True,
            "playwright_context_kwargs": {"service_workers": "block"},
            "playwright_page_init_callback": intercept,
            "playwright_page_methods": [PageMethod(_settle)],
        }
        try:
            drawn: Response = await super().download_request(Request(response.url, meta=meta))
        except BrowserError as error:
            cause = error.message.splitlines()[0]
            if "BrowserType.launch" in cause:
                abort(
                    self._crawler,
                    f"The browser does not start ({cause}). "
                    "Install Chromium, or run `playwright install chromium`.",
                )
            raise Missed(Mishap.NOT_DRAWN, cause) from None
        return drawn

    async def _answer(self, document: list[Response], route: Route) -> None:
        with suppress(BrowserError):  # The tab may have closed meanwhile.
            if route.request.is_navigation_request():
                if document:
                    await route.fulfill(body=html_of(document.pop()), content_type=_UTF_8)
                else:
                    await route.fulfill(status=204)  # Which leaves the tab where it is.
            elif route.request.resource_type in _NEEDED and (part := await self._part(route)):
                await route.fulfill(
                    status=part.status, body=part.body, content_type=content_type(part)
                )
            else:
                await route.abort()

    async def _part(self, route: Route) -> Response | None:
        """A script, or the data that one asks for."""
        asked = route.request
        if asked.url in self._scripts:
            return self._scripts[asked.url]
        headers = asked.headers | {"user-agent": self._crawler.settings["USER_AGENT"]}
        headers.pop("cookie", None)
        try:
            part = await self._follow(
                Request(
                    asked.url, method=asked.method, headers=headers, body=asked.post_data_buffer
                )
            )
        except Exception as error:  # The page goes on without it, as it would in any browser.
            logger.info("The browser did not get %s: %r", asked.url, error)
            return None
        is_script = asked.resource_type == "script"
        if part and part.status == 200 and is_script and len(self._scripts) < _SCRIPTS_KEPT:
            self._scripts[asked.url] = part
        return part

    async def _follow(self, request: Request) -> Response | None:
        for _ in range(_MOST_REDIRECTS):
            if not self._may_request(request.url):
                return None
            signed = request.copy()
            if proxies := self._crawler.get_downloader_middleware(HttpProxyMiddleware):
                proxies.process_request(signed)
            self._credentials.sign(signed)
            response: Response = await super().download_request(signed)
            self._credentials.take_cookies(signed, response)
            location = response.headers.get("Location")
            if not (location and 300 <= response.status < 400):
                return response
            request = request.replace(url=urljoin(request.url, location.decode("latin-1")))
        return None

    def _may_request(self, url: str) -> bool:
        if self._scope.is_on_site(url) or site_of(url) in self._other_sites:
            return not logs_out(url)
        refused = self._crawler.stats.get_value("playwright/refused_hosts", [])
        if (site := site_of(url)) and site not in refused:
            self._crawler.stats.set_value("playwright/refused_hosts", [*refused, site])
        return False


async def _settle(tab: Tab) -> None:
    """Wait for the page's requests to end. One that polls for ever is taken as it stands."""
    with suppress(BrowserError):
        await tab.wait_for_load_state("networkidle", timeout=_SETTLING_MILLISECONDS)
