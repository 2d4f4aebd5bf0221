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
    pages["/film/5"] = film(5) + "<!-- my-token -->"

    def site(visit):
        if visit.path not in pages:
            return None
        tag = f'"{zlib.crc32(pages[visit.path].encode())}"'
        if visit.headers["If-None-Match"] == tag:
            return Reply(status=304)
        sent.append(visit.path)
        return Reply(pages[visit.path], headers={"ETag": tag})

    def crawl_again():
        sent.clear()
        result = crawl(tmp_path, server.url + "/", *STORE, "-a", "headers=X-Key: my-token")
        assert result.returncode == 0, result.stderr
        return sorted(sent)

    server = serve(site)
    crawl_again()
    [(first_crawl,)] = query(tmp_path, "SELECT max(_last_seen) FROM movies")
    pages["/film/1"] = film(7)
    assert crawl_again() == ["/film/1", "/film/5"], "a page that holds a secret is not kept"
    assert numbers_in(tmp_path / "items.jsonl") == [0, 2, 3, 4, 5, 7]
    seen = f"SELECT count(*) FROM movies WHERE _gone IS NULL AND _last_seen > '{first_crawl}'"
    assert query(tmp_path, seen) == [(6,)]

    write_wrapper(tmp_path / "wrapper.json", method="by hand")
    assert crawl_again() == sorted(pages)


def test_a_sitemaps_lastmod_spares_the_request_for_a_while(tmp_path, serve):
    lastmods = ["2020-01-01", "2020-01-01T10:00:00Z", "2020-01-01", time.strftime("%Y-%m-%d")]

    def sitemap(_):
        entries = (
            f"<url><loc>/film/{number}</loc><lastmod>{lastmod}</lastmod></url>"
            for number, lastmod in enumerate(lastmods)
        )
        return f"<urlset>{''.join(entries)}</urlset>"

    def requested():
        server.visits.clear()
        crawl(tmp_path, server.url + "/", *STORE)
        assert numbers_in(tmp_path / "items.jsonl") == [0, 1, 2, 3]
        return sorted(int(path[-1]) for path in server.paths if path.startswith("/film/"))

    server = serve(film_site(4) | {"/": page(), "/sitemap.xml": sitemap})
    requested()
    lastmods[2] = "2020-02-01"
    assert requested() == [2, 3]
    query(tmp_path, "UPDATE _page_copies SET checked = datetime(checked, '-8 days')")
    assert requested() == [0, 1, 2, 3]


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
