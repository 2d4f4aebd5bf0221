"""Crawling a site for the second time."""

import random
import sqlite3
import time
import zlib
from contextlib import closing

from tests.crawling.films import (
    crawl,
    film,
    film_site,
    listed_films,
    numbers_in,
    page,
    write_following_wrapper,
    write_wrapper,
    years_in,
)
from tests.support.server import Reply

STORE = ["-s", "STORE=items.db"]


def query(folder, statement):
    with closing(sqlite3.connect(folder / "items.db")) as database, database:
        return database.execute(statement).fetchall()


def test_only_changed_pages_are_downloaded_again(tmp_path, serve):
    pages, sent = film_site(5), []
    pages["/film/4"] = film(4, ["/film/5"])
    pages["/film/5"] = film(5)

    def site(visit):
        if visit.path not in pages:
            return None
        tag = f'"{zlib.crc32(pages[visit.path].encode())}"'
        if visit.headers["If-None-Match"] == tag:
            return Reply(status=304)
        sent.append(visit.path)
        return Reply(pages[visit.path], headers={"ETag": tag})

    def crawl_again(*options):
        sent.clear()
        result = crawl(tmp_path, server.url + "/", *STORE, *options)
        assert result.returncode == 0, result.stderr
        return sorted(sent)

    server = serve(site)
    query(
        tmp_path, "CREATE TABLE _page_copies (url_digest, crawl, headers, lastmod, checked, body)"
    )
    crawl_again("-a", "headers=X-Key: my-token")
    assert query(tmp_path, "SELECT variant FROM _page_copies") == []
    crawl_again()
    [(first_crawl,)] = query(tmp_path, "SELECT max(_last_seen) FROM movies")
    pages["/film/1"] = film(7)
    assert crawl_again() == ["/", "/film/1"], "a page without a record is not kept"
    assert numbers_in(tmp_path / "items.jsonl") == [0, 2, 3, 4, 5, 7]
    seen = f"SELECT count(*) FROM movies WHERE _gone IS NULL AND _last_seen > '{first_crawl}'"
    assert query(tmp_path, seen) == [(6,)]

    write_wrapper(tmp_path / "wrapper.json", method="by hand")
    assert crawl_again() == sorted(pages)


def test_a_copy_stands_only_for_the_page_that_the_site_confirms(tmp_path, serve):
    """The site compares dates alone, so it answers 304 to every conditional request."""
    first = {"Last-Modified": "Tue, 02 Jan 2024 10:00:00 GMT"}
    older = {"Last-Modified": "Mon, 01 Jan 2024 10:00:00 GMT"}
    listed = "<li><a href=/film/{0}>Film {0}</a></li>".format
    pages = {
        "/": (page("".join(map(listed, range(4)))), first),
        "/film/0": (film(0), first),
        "/film/1": (page("<p>Back soon.</p>"), first),
        "/film/2": (film(2), first | {"Vary": "Accept-Encoding, Accept-Language"}),
        "/film/3": (film(3), first),
    }

    def site(visit):
        if visit.path not in pages:
            return None
        body, headers = pages[visit.path]
        is_conditional = visit.headers["If-Modified-Since"]
        return Reply(status=304, headers=headers) if is_conditional else Reply(body, 200, headers)

    server = serve(site)
    write_following_wrapper(tmp_path, paged=True)
    crawl(tmp_path, server.url + "/", *STORE, "-a", "headers=Accept-Language: en")
    pages |= {
        "/": ("", first | {"Link": "</more>; rel=next"}),
        "/more": (page(listed(4)), {}),
        "/film/1": (film(1), first),
        "/film/2": (film(52), pages["/film/2"][1]),
        "/film/3": (film(53), older),
        "/film/4": (film(4), {}),
    }
    result = crawl(tmp_path, server.url + "/", *STORE, "-a", "headers=Accept-Language: pt")
    assert years_in(tmp_path) == [1900, 1901, 1952, 1953, 1904]
    assert "Read 2 unchanged pages" in result.stderr


def test_feeds_are_the_same_bytes_whichever_page_answers_first(tmp_path, serve):
    pages, slow, chance = listed_films(12), [], random.Random(1)
    pages["/"] += "<a href='/?sort=year'>By year</a>"
    pages["/?sort=year"] = pages["/?page=2"] + "<li><a href=/film/0>Film 0</a></li>"

    def site(visit):
        time.sleep(0.3 if visit.target in slow else chance.random() / 50)
        return pages.get(visit.target)

    server, feeds = serve(site), []
    write_following_wrapper(tmp_path)
    for slow[:] in (["/?page=2"], ["/?sort=year"]):
        crawl(tmp_path, server.url + "/", "-O", "items.csv", "-O", "items.xlsx")
        assert years_in(tmp_path) == list(range(1900, 1912))
        feeds.append([path.read_bytes() for path in sorted(tmp_path.glob("items.*"))])
    assert feeds[0] == feeds[1]
