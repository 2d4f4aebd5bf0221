"""Each failure is one line, with the cause and what to try, and an exit status."""

import json
import socket

import pytest

from tests.crawling.films import (
    crawl,
    film,
    film_site,
    numbers_in,
    page,
    write_films,
    write_wrapper,
)
from tests.support.runner import error_of
from tests.support.server import Reply, redirect

SHELL = page('<div id="root"></div><script src="/app.js"></script>')
BASELINE = {"size": 20, "attributes": {"title": {"fill_rate": 1.0}, "year": {"fill_rate": 1.0}}}


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["-a", "source=nowhere"], "nowhere"),
        (["-a", "wrapper=none.json"], "no wrapper at none.json"),
        (["-a", "wrapper=future.json"], "format 99"),
        (["-O", "future.json/items.csv"], "items.csv"),
        (["-s", "JOBDIR=future.json/job"], "JOBDIR future.json/job cannot be written"),
        (["-a", "alow=x"], "no argument alow"),
        (["-a", "deny=("], "not a regular expression"),
        (["-a", "deny=."], "No page was read"),
    ],
)
def test_a_mistake_in_the_command(tmp_path, arguments, words):
    (tmp_path / "future.json").write_text(json.dumps({"format": 99}))
    result = crawl(tmp_path, write_films(tmp_path / "pages", [1]), *arguments)
    assert words in error_of(result)


def test_a_mistyped_option_is_not_taken_for_a_spider(scrapy):
    result = scrapy("crawl", "site", "--outptu", "x.csv")
    assert result.returncode == 2
    assert "Did you mean --output?" in result.stderr


@pytest.mark.parametrize(
    ("site", "words"),
    [
        (lambda _: Reply(status=403), "blocked by the site"),
        ({"/robots.txt": "User-agent: *\nDisallow: /"}, "forbidden by robots.txt"),
        ({"/": redirect("/account/login?next=/")}, "redirected to a login page"),
        ({"/": redirect("/door"), "/door": page("<input type=password>")}, "login page"),
        ({"/": Reply(status=429, headers={"Retry-After": "7200"})}, "120 minutes"),
        ({"/": SHELL}, "-s PLAYWRIGHT_ENABLED=1"),
    ],
)
def test_a_site_that_keeps_us_out(tmp_path, serve, site, words):
    assert words in error_of(crawl(tmp_path, serve(site).url))


def test_a_site_that_is_down(tmp_path):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # Bound but not listening, so it refuses.
        result = crawl(tmp_path, f"http://127.0.0.1:{ours.getsockname()[1]}/")
    assert "unreachable" in error_of(result)


def test_a_block_in_mid_crawl_does_not_replace_the_earlier_feed(tmp_path, serve):
    (tmp_path / "items.jsonl").write_text("earlier")
    site = film_site(12) | {f"/film/{number}": Reply(status=403) for number in range(6, 12)}
    assert "50% of the wanted pages were lost" in error_of(crawl(tmp_path, serve(site).url))
    assert (tmp_path / "items.jsonl").read_text() == "earlier"
    assert numbers_in(tmp_path / "items.partial.jsonl") == list(range(6))


def test_a_redesign_names_the_broken_attribute_and_keeps_the_rest(tmp_path):
    write_wrapper(tmp_path / "wrapper.json", baseline=BASELINE)
    pages = write_films(tmp_path / "pages", range(20), year="<time>{}</time>")
    error = error_of(crawl(tmp_path, pages))
    assert "year is filled in 0%" in error
    assert "title" not in error
    assert numbers_in(tmp_path / "items.partial.jsonl") == list(range(20))


def test_pages_that_no_longer_match_name_every_attribute(tmp_path):
    (tmp_path / "new.html").write_text(film(1).replace("id=film", "id=movie"))
    error = error_of(crawl(tmp_path, "new.html"))
    assert "title, year" in error
    assert "scrapy repair" in error
