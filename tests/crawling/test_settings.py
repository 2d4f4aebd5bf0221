"""Scrapy's settings work, or are refused by name."""

import pytest

from tests.crawling.films import crawl, film, numbers_in, page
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
