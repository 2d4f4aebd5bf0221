"""The spider behind `scrapy extract`, which fetches the page that it is given."""

from __future__ import annotations

from collections.abc import AsyncIterator
from typing import Any

from redundancy_spiders.pages.page import Page
from redundancy_spiders.spiders.base import SourceSpider


class PagesSpider(SourceSpider):
    """The class has no name, so that `scrapy list` and `scrapy crawl` do not offer it."""

    def __init__(self, **arguments: Any) -> None:
        self.name = "pages"
        super().__init__(**arguments)
        self.page: Page | None = None

    async def start(self) -> AsyncIterator[Any]:
        self.page = await self.fetch(self.start_urls[0])
        return
        yield

    def why_no_page(self) -> str:
        return self.obstacle() or f"{self.location} gave no page. Check the URL."
