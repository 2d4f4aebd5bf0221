"""Scrapy's settings work, or are refused by name."""

import asyncio

import pytest
from scrapy import signals
from twisted.internet.defer import Deferred

from tests.crawling.films import crawl, film, numbers_in, page, write_films
from tests.support.runner import error_of
from tests.support.server import Reply


def test_settings_of_the_components_that_we_replace(tmp_path, serve):
    home = Reply(page(links=["/film/1"]), headers={"Set-Cookie": "a=1"})
    robots = "User-agent: *\nDisallow: /\n\nUser-agent: friend\nAllow: /"
    server = serve({"/": home, "/film/1": Reply(film(1), status=410), "/robots.txt": robots})
    settings = ["COOKIES_ENABLED=0", "HTTPERROR_ALLOWED_CODES=410", "ROBOTSTXT_USER_AGENT=friend"]
    crawl(tmp_path, server.url + "/", *(f"--set={setting}" for setting in settings))
    assert numbers_in(tmp_path / "items.jsonl") == [1]
    assert {visit.headers["Cookie"] for visit in server.visits} == {None}


class Listeners:
    """A component with each kind of receiver that Scrapy allows."""

    @classmethod
    def from_crawler(cls, crawler):
        crawler.spider.listeners = listeners = cls()  # Signals hold them only weakly.
        for receiver in (listeners.failing, listeners.waiting, listeners.deferring):
            crawler.signals.connect(receiver, signals.item_scraped)
        return listeners

    def failing(self):
        raise ValueError("a receiver fails")

    async def waiting(self, item, response):
        await asyncio.sleep(0.01)
        print("waited for", item["title"], response.status)

    def deferring(self, item):
        done = Deferred.fromFuture(asyncio.ensure_future(asyncio.sleep(0.01)))
        return done.addCallback(lambda _: print("deferred", item["title"]))


def test_every_receiver_hears_of_every_item_though_one_fails(tmp_path):
    component = 'DOWNLOADER_MIDDLEWARES={"tests.crawling.test_settings.Listeners": 0}'
    result = crawl(tmp_path, write_films(tmp_path / "pages", [1, 2]), "-s", component)
    assert numbers_in(tmp_path / "items.jsonl") == [1, 2]
    assert sorted(result.stdout.splitlines()) == [
        "deferred Film 1",
        "deferred Film 2",
        "waited for Film 1 200",
        "waited for Film 2 200",
    ]
    assert result.stderr.count("ValueError: a receiver fails") == 2


@pytest.mark.parametrize(
    "setting",
    [
        "TWISTED_REACTOR_ENABLED=0",
        "TWISTED_REACTOR=twisted.internet.selectreactor.SelectReactor",
        "FORCE_CRAWLER_PROCESS=1",
        "COOKIES_ENABLED=0",
        "COOKIES_DEBUG=1",
    ],
)
def test_a_setting_that_cannot_work_is_refused(tmp_path, serve, setting):
    result = crawl(tmp_path, serve({}).url, "-s", setting, "-a", "headers=Cookie: a=1")
    assert setting.partition("=")[0] in error_of(result)
