"""A list's records, each joined with its own page."""

import shutil
import sqlite3
import subprocess
from contextlib import closing

import pytest

from redundancy_spiders import UserError, load_wrapper
from tests.crawling.films import crawl, listed_films, page, write_following_wrapper, years_in
from tests.support.runner import read_items
from tests.support.server import Reply, redirect


def by_title(folder):
    return sorted((item["title"], item["year"]) for item in read_items(folder / "items.jsonl"))


@pytest.mark.parametrize("paged", [True, False])
def test_a_row_outlives_its_page_and_the_store_keeps_what_it_knew(tmp_path, serve, paged):
    server, other = serve(listed_films(8)), serve({})
    write_following_wrapper(tmp_path, paged=paged)
    options = ["-s", "STORE=items.db", "-s", "RETRY_TIMES=0"]
    assert crawl(tmp_path, server.url + "/", *options).returncode == 0
    assert by_title(tmp_path) == [(f"Film {n}", 1900 + n) for n in range(8)]
    assert sum(path.startswith("/film/") for path in server.paths) == 8

    server.site |= {
        "/film/0": Reply(status=500),
        "/film/1": None,
        "/film/2": page("<p class=year>2020</p>"),
        "/film/3": redirect(other.url),
        "/film/4": redirect("/film/5"),
    }
    result = crawl(tmp_path, server.url + "/", *options)
    assert "Kept 4 rows with only what the list gave" in result.stderr
    assert [year for _, year in by_title(tmp_path)] == [None] * 4 + [1905, 1905, 1906, 1907]
    assert not other.visits
    with closing(sqlite3.connect(tmp_path / "items.db")) as database:
        assert database.execute("SELECT count(year) FROM movies").fetchone() == (8,)


def test_a_paused_job_gives_each_row_once(tmp_path, serve):
    server = serve(listed_films(40))
    write_following_wrapper(tmp_path, paged=True)
    crawl(tmp_path, server.url + "/", "-s", "JOBDIR=job", "-s", "CLOSESPIDER_ITEMCOUNT=3")
    assert len(years_in(tmp_path)) < 40
    crawl(tmp_path, server.url + "/", "-s", "JOBDIR=job")
    assert years_in(tmp_path) == list(range(1900, 1940))
    assert sum(path.startswith("/film/") for path in server.paths) == 40


@pytest.mark.skipif(not shutil.which("httrack"), reason="httrack is not installed")
def test_a_mirror_gives_the_list_that_the_wrapper_is_for(tmp_path, serve):
    site = listed_films(6)
    site["/film/0"] += "<a href=/others>Others</a>"
    site["/others"] = page("<li><a href=/film/1>Another list</a></li>")
    server = serve(site)
    copying = ["httrack", server.url + "/", "-O", "mirror", "-q", "-%N0", "-%!", "-%c0", "-A0"]
    subprocess.run(copying, cwd=tmp_path, capture_output=True, timeout=120)
    assert "/others" in server.paths
    write_following_wrapper(tmp_path, paged=True, location=server.url + "/")
    crawl(tmp_path, "mirror")
    assert by_title(tmp_path) == [(f"Film {n}", 1900 + n) for n in range(6)]


def test_follow_names_only_attributes_of_the_wrapper(tmp_path):
    path = write_following_wrapper(tmp_path)
    path.write_text(path.read_text().replace('["year"]', '["yaer"]'))
    with pytest.raises(UserError, match="follow names 'yaer'"):
        load_wrapper(path)
