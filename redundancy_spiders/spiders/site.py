"""The spider that applies a wrapper to every page of a source."""

from __future__ import annotations

from collections.abc import AsyncIterator
from typing import Any

from scrapy import Request
from scrapy.http import Response

from redundancy_spiders.errors import UserError
from redundancy_spiders.sources import LiveSite
from redundancy_spiders.spiders.base import SourceSpider
from redundancy_spiders.wrappers.files import load_wrapper


class SiteSpider(SourceSpider):
    name = "site"

    def __init__(self, wrapper: str | None = None, **arguments: Any) -> None:
        if not wrapper:
            raise UserError("No wrapper is given. Add -a wrapper=FILE; `scrapy train` makes one.")
        self.wrapper = load_wrapper(wrapper)
        origin = self.wrapper.source
        remembered = {"source": origin.location, "allow": origin.allow, "deny": origin.deny}
        super().__init__(**remembered | arguments)

    async def parse(self, response: Response) -> AsyncIterator[Request]:
        if isinstance(self.source, LiveSite) and (page := await self.read(response)):
            for url in self.links(page):
                yield self.request(url)
