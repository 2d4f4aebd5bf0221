"""Pages drawn by JavaScript, through scrapy-playwright."""

from __future__ import annotations

import asyncio
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any, TypeVar

from playwright.async_api import Error as BrowserError
from playwright.async_api import Page as Tab
from playwright.async_api import Route
from playwright.async_api import TimeoutError as BrowserTimeout
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response
from scrapy_playwright.page import PageMethod

from redundancy_spiders.crawling.browser.endpoints import note_endpoint
from redundancy_spiders.crawling.browser.parts import PageParts, SharedParts
from redundancy_spiders.crawling.components import Component, spider_of
from redundancy_spiders.crawling.downloading.auxiliary import AUXILIARY
from redundancy_spiders.crawling.misses import Missed, MissReason
from redundancy_spiders.crawling.outcome import abort
from redundancy_spiders.crawling.reading import html_of
from redundancy_spiders.pages.decoding import is_page

_T = TypeVar("_T")

_UTF_8 = "text/html; charset=utf-8"
_NEEDED = {"script", "xhr", "fetch", "stylesheet"}  # Pictures and fonts change no text.
_ONLY_FOR_THE_WIRE = {"content-encoding", "content-length", "transfer-encoding", "connection"}
_SETTLING_SECONDS = 10
_LOADING_SECONDS = 30
# A page that sets off for another stops loading, and never says that it has loaded.
_STAY = """window.navigation?.addEventListener("navigate", event => {
    if (!event.destination.sameDocument) event.preventDefault();
});"""


class BrowserMiddleware(Component):
    """Scrapy fetches and the browser only draws.

    A browser follows redirects and scripts wherever they lead, with our headers. So it is given
    no network: each of its requests goes through Scrapy's downloader, under the crawl's rules.
    """

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._shared = SharedParts(crawler)

    async def process_response(self, request: Request, response: Response) -> Response:
        is_html = isinstance(response, HtmlResponse) and is_page(response.body, "text/html")
        is_stored = "replayed" in response.flags
        if request.meta.get(AUXILIARY) or is_stored or response.status != 200 or not is_html:
            return response
        parts = PageParts(self._crawler, self._shared)
        drawn = await self._draw(Drawing(self._crawler, response, parts).request())
        request.meta["missing_part"] = parts.missing
        note_endpoint(self._crawler, response.url, drawn.text, parts.answers)
        response.headers["Content-Type"] = _UTF_8
        return response.replace(body=drawn.text.encode(errors="replace"), encoding="utf-8")

    async def _draw(self, request: Request) -> Response:
        try:
            # Straight to the handler: drawing asks nothing of the site, so it waits for no turn.
            return await self._crawler.engine.downloader.handlers.download_request_async(request)
        except BrowserError as error:
            missed = not_drawn(error)
            if missed.reason is MissReason.NO_BROWSER:
                abort(
                    self._crawler,
                    f"The browser does not start ({missed.detail}). {missed.reason.advice}.",
                )
            raise missed from None


def not_drawn(error: BrowserError) -> Missed:
    cause = error.message.splitlines()[0]
    return Missed(
        MissReason.NO_BROWSER if "BrowserType.launch" in cause else MissReason.NOT_DRAWN, cause
    )


async def in_loop(loop: asyncio.AbstractEventLoop, work: Coroutine[Any, Any, _T]) -> _T:
    """Await work that has to run in another thread's event loop."""
    return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, loop))


class Drawing:
    """One page in one tab.

    On Windows scrapy-playwright runs the tab's callbacks in a thread with an event loop of its
    own. So whatever touches the crawl runs `in_loop`.
    """

    def __init__(self, crawler: Crawler, response: Response, parts: PageParts) -> None:
        self._url = response.url
        self._html: str | None = html_of(response)
        self._parts = parts
        self._credentials = spider_of(crawler).credentials
        self._user_agent = crawler.settings["USER_AGENT"]
        self._crawl_loop = asyncio.get_running_loop()

    def request(self) -> Request:
        meta = {
            "playwright": True,
            "playwright_context_kwargs": {"service_workers": "block"},
            "playwright_page_init_callback": self._open,
            "playwright_page_goto_kwargs": {"wait_until": "commit"},
            "playwright_page_methods": [PageMethod(self._settle)],
        }
        return Request(self._url, meta=meta)

    async def _open(self, tab: Tab, _: Request) -> None:
        await tab.add_init_script(_STAY)
        await self._attach(tab)

    async def _attach(self, tab: Tab) -> None:
        self._tab = tab
        self._unsent_html = self._html
        await tab.route("**", self._answer)
        await self._show_cookies()

    async def _settle(self, tab: Tab) -> None:
        """Wait for the page's requests to end. One that polls for ever is taken as it stands."""
        await self._wait_for("load", _LOADING_SECONDS)
        await self._wait_for("networkidle", _SETTLING_SECONDS)
        await self._take_cookies()

    async def _wait_for(self, state: Any, seconds: int) -> None:
        """The time that the page's requests spend waiting for their turn does not count."""
        while seconds:
            with suppress(BrowserTimeout):
                await self._tab.wait_for_load_state(state, timeout=1000)
                return
            if not await in_loop(self._crawl_loop, self._parts.are_held_up()):
                seconds -= 1

    async def _answer(self, route: Route) -> None:
        asked = route.request
        with suppress(BrowserError):  # The tab may have closed meanwhile.
            if asked.is_navigation_request():
                html, self._unsent_html = self._unsent_html, None
                status = 204 if html is None else 200  # 204 leaves the tab where it is.
                await route.fulfill(status=status, body=html, content_type=_UTF_8)
            elif asked.resource_type in _NEEDED and (part := await self._part(route)):
                await route.fulfill(status=part.status, body=part.body, headers=_headers(part))
            elif asked.resource_type == "stylesheet":  # Apps wait for one, and stop if it fails.
                await route.fulfill(body="", content_type="text/css")
            else:
                await route.abort()

    async def _part(self, route: Route) -> Response | None:
        asked = route.request
        headers = asked.headers | {"user-agent": self._user_agent}
        for name in ("cookie", "accept-encoding"):
            headers.pop(name, None)
        request = Request(asked.url, None, asked.method, headers, asked.post_data_buffer)
        await self._take_cookies()
        part = await in_loop(self._crawl_loop, self._parts.get(request, asked.resource_type))
        await self._show_cookies()
        return part

    async def _show_cookies(self) -> None:
        async def changed() -> list[Any]:
            return self._credentials.cookies_for_scripts(self._url)

        for cookie in await in_loop(self._crawl_loop, changed()):
            with suppress(BrowserError):  # Chromium refuses some names and values.
                await self._tab.context.add_cookies([cookie])

    async def _take_cookies(self) -> None:
        async def keep(cookies: list[Any]) -> None:
            self._credentials.take_from_scripts(self._url, cookies)

        await in_loop(self._crawl_loop, keep(await self._tab.context.cookies()))


def _headers(response: Response) -> dict[str, str]:
    headers = response.headers.to_unicode_dict().items()
    return {str(name): text for name, text in headers if name.lower() not in _ONLY_FOR_THE_WIRE}
