"""The pauses are read from the downloader's slot, so nothing here waits."""

import time
from email.utils import formatdate
from types import SimpleNamespace

import pytest
from scrapy import Request
from scrapy.core.downloader import Slot
from scrapy.http import Response
from scrapy.robotstxt import ProtegoRobotParser
from scrapy.settings import Settings
from scrapy.signalmanager import SignalManager

from redundancy_spiders.crawling.downloading.pacing import Pacing

REQUEST = Request("https://example.com/", meta={"download_slot": "site", "retry_times": 5})


def slot_after(status, headers=None, robots=b""):
    slot = Slot(concurrency=2, delay=0, jitter=0.5)
    engine = SimpleNamespace(
        downloader=SimpleNamespace(slots={"site": slot}, get_slot_key=lambda _: "site")
    )
    stats = SimpleNamespace(inc_value=lambda _: None)
    pacing = Pacing(
        SimpleNamespace(engine=engine, settings=Settings(), signals=SignalManager(), stats=stats)
    )
    pacing.robots_parsed(ProtegoRobotParser(robots, None), REQUEST)
    pacing.response_downloaded(Response(REQUEST.url, status, headers), REQUEST)
    return slot


@pytest.mark.parametrize(
    ("status", "asked", "pause"), [(429, "300", 300), (503, "date", 300), (429, "soon", 32)]
)
def test_the_whole_host_is_held_for_as_long_as_it_asks(status, asked, pause):
    before = time.monotonic()
    asked = formatdate(time.time() + pause + 1, usegmt=True) if asked == "date" else asked
    slot = slot_after(status, {"Retry-After": asked})
    assert slot.delay > 0
    assert before + pause <= slot.lastseen <= time.monotonic() + pause + 1


def test_an_ordinary_answer_holds_nothing_up():
    assert slot_after(200, {"Retry-After": "300"}).lastseen == 0


def test_crawl_delay_is_obeyed():
    assert slot_after(200, robots=b"User-agent: *\nCrawl-delay: 4").download_delay() == 4
