"""The spider behind `scrapy extract` and `scrapy fix`, which fetches the pages that it is given."""

from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Sequence
from typing import Any

from redundancy_spiders.pages.page import Page
from redundancy_spiders.spiders.base import SourceSpider


class PagesSpider(SourceSpider):
    """The class has no name, so that `scrapy list` and `scrapy crawl` do not offer it."""

    def __init__(self, others: Sequence[str] = (), **arguments: Any) -> None:
        """`others` are fetched too, if they are on the site of the page at `source`."""
        self.name = "pages"
        super().__init__(**arguments)
        self.page: Page | None = None
        self.others: dict[str, Page] = {}
        self._wanted = list(filter(self.in_source, others))

    async def start(self) -> AsyncIterator[Any]:
        self.page = await self.fetch(self.start_urls[0])
        pages = await asyncio.gather(*map(self.fetch, self._wanted))
        self.others = {url: page for url, page in zip(self._wanted, pages, strict=True) if page}
        return
        yield

    def why_no_page(self) -> str:
        return self.obstacle() or f"{self.location} gave no page. Check the URL."
