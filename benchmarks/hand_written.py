"""The spider that a Scrapy user would write for the speed benchmark's site. Ours races it.

scrapy runspider benchmarks/hand_written.py -a folder=PAGES -O books.jsonl
"""

from collections.abc import AsyncIterator, Iterator
from pathlib import Path

from scrapy import Request, Spider
from scrapy.http import Response


class HandWrittenSpider(Spider):
    name = "hand-written"
    custom_settings = {
        "LOG_LEVEL": "WARNING",
        "TELNETCONSOLE_ENABLED": False,
        "REMOTE_CONTROL_ENABLED": False,
    }
    folder: str

    async def start(self) -> AsyncIterator[Request]:
        for path in sorted(Path(self.folder).absolute().glob("*.html")):
            yield Request(path.as_uri())

    def parse(self, response: Response) -> Iterator[dict[str, object]]:
        def after(label: str) -> str:
            path = "//b[text()=$label]/following-sibling::text()[1]"
            return response.xpath(path, label=label).get("").strip()

        yield {
            "url": response.url,
            "title": response.xpath("//h1/text()").get(),
            "author": response.xpath("//div[@class='product-author']/a/text()").getall(),
            "publisher": after("Vendor:"),
            "year": after("Publication Date:"),
            "isbn": after("ISBN-13:"),
        }
