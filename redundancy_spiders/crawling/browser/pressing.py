"""Getting a list's further pages from a browser, where only a script leads to them."""

from __future__ import annotations

from contextlib import aclosing, suppress
from importlib.util import find_spec
from typing import TYPE_CHECKING

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http import HtmlResponse, Response

from redundancy_spiders.crawling.browser.endpoints import endpoint_of
from redundancy_spiders.crawling.components import Component
from redundancy_spiders.crawling.downloading.auxiliary import AUXILIARY
from redundancy_spiders.crawling.lists import WALK
from redundancy_spiders.crawling.misses import Missed
from redundancy_spiders.crawling.outcome import wrapper_of
from redundancy_spiders.sites.pagination.api import first_page
from redundancy_spiders.wrappers.records import Records

if TYPE_CHECKING:
    from redundancy_spiders.crawling.browser.tabs import ListTab


class PressingMiddleware(Component):
    """Answers a turn that takes presses with the page as the browser then shows it.

    No browser starts before a list needs one. The request says all that is needed, so a resumed
    job or another worker presses its way to the same page.
    """

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._tab: ListTab | None = None
        crawler.signals.connect(self.close, signals.spider_closed)

    async def process_request(self, request: Request) -> Response | None:
        walk = request.meta.get(WALK)
        if not walk or not walk.turn.presses:
            return None
        from redundancy_spiders.crawling.browser.tabs import ListTab  # Playwright is an extra.

        presses = walk.turn.presses
        if not self._tab or self._tab.start != request.url or self._tab.presses >= presses:
            await self.close()
            wrapper = wrapper_of(self._crawler)
            self._tab = await ListTab.load(
                self._crawler, request.url, wrapper.records if wrapper else None
            )
        html = await self._tab.after(presses)
        request.meta[AUXILIARY] = True  # It is neither drawn again nor kept as the site's copy.
        headers = {"Content-Type": "text/html; charset=utf-8"}
        return HtmlResponse(self._tab.url, headers=headers, body=html.encode(errors="replace"))

    async def close(self) -> None:
        tab, self._tab = self._tab, None
        if tab:
            await tab.aclose()


async def api_behind(crawler: Crawler, url: str, records: Records | None) -> str | None:
    """The first page of the JSON that a page draws its rows from, at once or after one press."""
    if not find_spec("playwright") or crawler.settings.getbool("PLAYWRIGHT_ENABLED"):
        return None  # With the setting, the user has asked for the pages as they are drawn.
    from redundancy_spiders.crawling.browser.tabs import ListTab

    with suppress(Missed):
        async with aclosing(await ListTab.load(crawler, url, records)) as tab:
            if endpoint := endpoint_of(url, await tab.after(0), tab.answers):
                return endpoint
            if records and (endpoint := endpoint_of(url, await tab.after(1), tab.answers)):
                return first_page(endpoint)
    return None
