"""Disks that fill up, stores that fail and crawls that are killed."""

import random
import resource
import signal
import sqlite3
import threading
from contextlib import closing

import pytest

from tests.crawling.films import command, crawl, film, film_site, numbers_in, page, write_films
from tests.support.runner import error_of, finish, start_scrapy

FILMS = 60
JOB = ["-s", "JOBDIR=job", "-s", "STORE=items.db"]


def query(folder, statement):
    with closing(sqlite3.connect(folder / "items.db", timeout=60)) as database, database:
        return database.execute(statement).fetchall()


@pytest.mark.parametrize(
    ("arguments", "room", "words"),
    [
        ([], 2_000, "The feed"),
        (["-O", "items.csv", "-s", "CLOSESPIDER_ITEMCOUNT=20"], 1_000, "The feed"),
        (["-s", "JOBDIR=job"], 2_000, "The JOBDIR job"),
    ],
)
def test_a_full_disk_stops_the_crawl_with_one_line(tmp_path, serve, arguments, room, words):
    pages, is_limited = film_site(400), threading.Event()
    server = serve(lambda visit: is_limited.wait() and pages.get(visit.path))
    (tmp_path / "items.jsonl").write_text("earlier")
    process = start_scrapy(
        *command(tmp_path, server.url + "/", *arguments),
        cwd=tmp_path,
        env={"PYTHONDONTWRITEBYTECODE": "1"},
    )
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (room, room))
    is_limited.set()
    assert words in error_of(finish(process))
    assert len(server.visits) < 200
    assert (tmp_path / "items.jsonl").read_text() == "earlier"
    assert not (tmp_path / "job" / "paused").exists()


@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(1, 5))]
)
def test_whatever_stops_a_job_it_ends_with_each_item_once(tmp_path, serve, seed):
    chance = random.Random(seed)
    pages = {f"/film/{n}": film(n) for n in range(FILMS)}
    for n in range(FILMS // 5):
        further = [f"/?page={n + 1}"] * (5 * n + 5 < FILMS)
        pages[f"/?page={n}"] = page(links=[*list(pages)[5 * n : 5 * n + 5], *further])
    is_due, may_go_on, due_at = threading.Event(), threading.Event(), 0

    def site(visit):
        if len(server.visits) >= due_at:
            is_due.set()
            may_go_on.wait()
        return pages.get(visit.target)

    server = serve(site)
    start = f"{server.url}/?page=0"
    may_go_on.set()
    crawl(tmp_path, start, *JOB, "-s", "CLOSESPIDER_ITEMCOUNT=1")  # It makes the table.

    signals = chance.sample([signal.SIGINT, signal.SIGKILL], 2) + [signal.SIGINT] * seed
    for fault in [*signals[:3], "store"]:
        due_at = len(server.visits) + chance.randint(4, 12)
        is_due.clear()
        may_go_on.clear()
        process = start_scrapy(*command(tmp_path, start, *JOB), cwd=tmp_path)
        try:
            assert is_due.wait(120)
            if fault == "store":
                refuse = "BEGIN SELECT RAISE(ABORT, 'full'); END"
                query(tmp_path, f"CREATE TRIGGER full BEFORE INSERT ON movies {refuse}")
            else:
                process.send_signal(fault)
        finally:
            may_go_on.set()
        assert finish(process).returncode != 0
        query(tmp_path, "DROP TRIGGER IF EXISTS full")

    result = crawl(tmp_path, start, *JOB)
    assert result.returncode == 0, result.stderr
    assert numbers_in(tmp_path / "items.jsonl") == list(range(FILMS))
    assert query(tmp_path, "SELECT count(*), count(DISTINCT title) FROM movies") == [(FILMS, FILMS)]


def test_a_store_that_still_fails_stops_the_resumed_job_and_costs_it_nothing(tmp_path):
    pages = write_films(tmp_path / "pages", range(300))
    query(tmp_path, "CREATE TABLE movies (mine)")
    for _ in range(2):
        assert "no crawl made" in error_of(crawl(tmp_path, pages, *JOB))
    query(tmp_path, "DROP TABLE movies")
    assert "Resumed with" in crawl(tmp_path, pages, *JOB).stderr
    assert query(tmp_path, "SELECT count(*) FROM movies") == [(300,)]
    assert numbers_in(tmp_path / "items.jsonl") == list(range(300))
