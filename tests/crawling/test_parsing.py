import asyncio
import threading

from redundancy_spiders.crawling.parser_threads import parsed

LARGE = "<h1>Alien</h1>" + "<p>In space</p>" * 2000


def test_large_pages_are_read_aside_and_come_back_in_their_order_whatever_fails(monkeypatch):
    monkeypatch.setattr("redundancy_spiders.crawling.parser_threads._in_turn", asyncio.Lock())
    third_has_started, read, returned = threading.Event(), [], []

    def read_ahead(page):
        if page.url == "third":
            third_has_started.set()
        if page.url == "first":
            third_has_started.wait(10)  # So the second is over.
        read.append(page.url)
        raise ValueError("a rule fails")

    async def parse(url):
        page = await parsed(url, LARGE, read_ahead)
        returned.append((page.url, page.root.findtext(".//h1")))

    async def parse_all():
        await asyncio.gather(*map(parse, ["first", "second", "third"]))

    asyncio.run(parse_all())
    assert read[0] == "second"
    assert returned == [("first", "Alien"), ("second", "Alien"), ("third", "Alien")]
