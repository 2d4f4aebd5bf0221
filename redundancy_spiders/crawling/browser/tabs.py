"""A list in a browser's tab, whose button is pressed or which is scrolled to its end."""

from __future__ import annotations

import asyncio
import sys
from contextlib import AsyncExitStack, suppress
from threading import Thread
from typing import Self

from playwright.async_api import Error as BrowserError
from playwright.async_api import Route, async_playwright
from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from redundancy_spiders.crawling import misses
from redundancy_spiders.crawling.browser.drawing import Drawing, in_loop, not_drawn
from redundancy_spiders.crawling.browser.parts import PageParts, SharedParts
from redundancy_spiders.crawling.components import spider_of
from redundancy_spiders.crawling.configuration import launch_options
from redundancy_spiders.crawling.downloading.auxiliary import download_anywhere
from redundancy_spiders.crawling.misses import Missed, MissReason
from redundancy_spiders.crawling.reading import html_of
from redundancy_spiders.forms.model import forms_of
from redundancy_spiders.forms.pagination import may_be_pressed
from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.text import Element, text_of
from redundancy_spiders.sites.pagination.numbers import path_of
from redundancy_spiders.sites.pagination.surroundings import scripted_control
from redundancy_spiders.wrappers.records import Records

_GLANCE_SECONDS = 0.1
_GLANCES_TO_SETTLE = 3
_GLANCES_FOR_A_CHANGE = 30
_MOST_GLANCES = 150  # A list that changes for ever is taken as it stands.
_MARK = "data-redundancy-spiders"
# The parser's tree is not the browser's, so each control is known by a number.
_MARKED_HTML = f"""() => {{
    const all = [...document.body.querySelectorAll("*")];
    window.marked = all;
    const copy = document.documentElement.cloneNode(true);
    copy.querySelectorAll("body *").forEach((each, n) => {{
        each.setAttribute("{_MARK}", n);
        if (all[n].matches("a, button, input, [role=button]") && !all[n].checkVisibility())
            each.hidden = true;
    }});
    return copy.outerHTML;
}}"""
_SCROLL = """() => {
    for (const each of document.querySelectorAll("*")) each.scrollTop = each.scrollHeight;
}"""


class ListTab(Drawing):
    """The browser has an event loop of its own, since on Windows Scrapy's cannot start programs."""

    def __init__(
        self, crawler: Crawler, start: str, response: Response, records: Records | None
    ) -> None:
        self._shared = SharedParts(crawler)
        super().__init__(crawler, response, PageParts(crawler, self._shared))
        self.start, self.url, self.presses = start, response.url, 0
        self.answers: list[Response] = []
        """The JSON that the page has got for plain GETs, in its latest step."""
        self._crawler, self._records = crawler, records
        self._under_way = 0
        self._is_open = False
        self._closing = AsyncExitStack()
        if sys.platform == "win32":
            self._loop = asyncio.ProactorEventLoop()
        else:
            self._loop = asyncio.new_event_loop()
        Thread(target=self._loop.run_forever, daemon=True).start()

    @classmethod
    async def load(cls, crawler: Crawler, url: str, records: Records | None) -> Self:
        request = Request(url, meta={"dont_cache": True})  # Its scripts may need its cookies.
        response = await download_anywhere(crawler, request, spider_of(crawler).in_source)
        if response.status != 200:
            raise misses.of_status(response.status)
        return cls(crawler, url, response, records)

    async def after(self, presses: int) -> str:
        """The page's HTML. Raises `Missed` if it stayed as it was for want of something."""
        try:
            return await in_loop(self._loop, self._after(presses))
        except BrowserError as error:
            raise not_drawn(error) from None

    async def aclose(self) -> None:
        with suppress(BrowserError):
            await in_loop(self._loop, self._closing.aclose())
        self._loop.call_soon_threadsafe(self._loop.stop)

    async def _after(self, presses: int) -> str:
        if not self._is_open:
            await self._launch()
        while self.presses < presses:
            before = await self._rows()
            await self._press()
            self.presses += 1
            if await self._settled_rows(before) in ("", before) and (cause := self._refusal()):
                raise Missed(MissReason.NOT_DRAWN, cause)
            self.answers = self._parts.answers
            self._parts = PageParts(self._crawler, self._shared)
        await self._take_cookies()
        self.url = self._tab.url
        return await self._tab.content()

    async def _launch(self) -> None:
        self._is_open = True
        playwright = await self._closing.enter_async_context(async_playwright())
        browser = await playwright.chromium.launch(**launch_options(self._crawler.settings))
        self._closing.push_async_callback(browser.close)
        await self._attach(await browser.new_page(service_workers="block"))
        await self._tab.goto(self.url, wait_until="commit")
        await self._settle(self._tab)
        self.answers = list(self._parts.answers)

    def _refusal(self) -> str | None:
        """What the page did not get. Once a press has worked, other hosts are not to blame."""
        hosts = ",".join(self._crawler.stats.get_value("playwright/refused_hosts", []))
        if hosts and self.presses == 1 and not self._parts.refused:
            return (
                f"it needs other hosts; if you trust them, add -s PLAYWRIGHT_ALLOWED_HOSTS={hosts}"
            )
        return self._parts.refused

    async def _press(self) -> None:
        html = await self._tab.evaluate(_MARKED_HTML)
        page = Page.parse(self.url, html)
        records = self._nodes(page)
        button = scripted_control(page, records, self.presses + 1) if records else None
        if button is None:
            await self._tab.evaluate(_SCROLL)
        elif may_be_pressed(button, forms_of(page, html)):
            await self._tab.evaluate("n => marked[n].click()", int(button.get(_MARK, 0)))

    def _nodes(self, page: Page) -> list[Element]:
        return self._records.nodes(page) if self._records else []

    async def _rows(self) -> str:
        with suppress(BrowserError):  # The next page is replacing this one.
            page = Page.parse(self.url, await self._tab.content())
            return "\n".join(map(text_of, self._nodes(page)))
        return ""

    async def _settled_rows(self, before: str) -> str:
        """Wait until other rows have come and stay. The time of a request does not count."""
        rows, calm = before, 0
        for _ in range(_MOST_GLANCES):
            await asyncio.sleep(_GLANCE_SECONDS)
            while self._under_way and rows in ("", before):
                await asyncio.sleep(_GLANCE_SECONDS)
            latest = await self._rows()
            rows, calm = latest, calm + 1 if latest == rows else 0
            if calm >= (_GLANCES_FOR_A_CHANGE if rows in ("", before) else _GLANCES_TO_SETTLE):
                break
        return rows

    async def _answer(self, route: Route) -> None:
        """A script may turn the page by going to another. What it posts must stay on this one."""
        asked = route.request
        self._under_way += 1
        try:
            is_a_turn = asked.is_navigation_request() and self._unsent_html is None
            may_go = asked.method == "GET" or path_of(asked.url) == path_of(self.url)
            scope = spider_of(self._crawler).scope
            if is_a_turn and may_go and scope.lets_rows_lead_to(asked.url):
                with suppress(BrowserError):
                    if asked.frame is self._tab.main_frame and (part := await self._part(route)):
                        self._unsent_html = html_of(part)
            await super()._answer(route)
        finally:
            self._under_way -= 1
