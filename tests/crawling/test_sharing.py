"""Two workers, a real Redis and one SQL store."""

import shutil
import socket
import sqlite3
import subprocess
import threading
import time
from collections import Counter
from contextlib import ExitStack, closing

import pytest

from tests.crawling.films import (
    crawl,
    film_site,
    listed_films,
    numbers_in,
    write_following_wrapper,
    write_wrapper,
    years_in,
)
from tests.support.runner import error_of, finish, start_scrapy

redis = pytest.importorskip("redis")
pytestmark = [
    pytest.mark.slow,
    pytest.mark.service,
    pytest.mark.skipif(not shutil.which("redis-server"), reason="redis-server is not installed"),
]

FILMS = 80


@pytest.fixture
def redis_url(tmp_path):
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert any("Ready to accept" in line for line in server.stdout)
            yield f"redis://127.0.0.1:{port}"
        finally:
            server.terminate()


@pytest.fixture
def two_workers(tmp_path, serve, redis_url):
    """Both are at work, and the site holds its answers until `go` is set."""
    pages, asked, go = (
        film_site(FILMS),
        {name: threading.Event() for name in "ab"},
        threading.Event(),
    )

    def site(visit):
        if visit.path.startswith("/film/"):
            asked[visit.headers["X-Worker"]].set()
            go.wait()
        return pages.get(visit.path)

    server, wrapper = serve(site), write_wrapper(tmp_path / "wrapper.json")
    shared = ["crawl", "site", "-a", f"source={server.url}/", "-a", f"wrapper={wrapper}"]
    shared += ["-s", f"REDIS_URL={redis_url}", "-s", "STORE=sqlite:///items.db"]
    with ExitStack() as cleanup:
        cleanup.callback(go.set)
        workers = []
        for name in asked:
            workers.append(start_scrapy(*shared, "-a", f"headers=X-Worker: {name}", cwd=tmp_path))
            cleanup.callback(workers[-1].kill)
            assert asked[name].wait(50)
        yield server, workers, go


def stored_titles(folder):
    with closing(sqlite3.connect(folder / "items.db")) as database:
        return Counter(title for (title,) in database.execute("SELECT title FROM movies"))


EACH_ONCE = Counter(f"Film {number}" for number in range(FILMS))


def test_two_workers_fetch_and_store_each_item_once(tmp_path, two_workers, redis_url):
    server, workers, go = two_workers
    go.set()
    results = [finish(worker) for worker in workers]
    assert [result.returncode for result in results] == [0, 0], results
    assert stored_titles(tmp_path) == EACH_ONCE
    assert sum(path.startswith("/film/") for path in server.paths) == FILMS

    crawl(tmp_path, server.url + "/", "-s", f"REDIS_URL={redis_url}", "-a", "headers=X-Worker: a")
    assert numbers_in(tmp_path / "items.jsonl") == list(range(FILMS)), "a new crawl starts afresh"


def test_a_killed_workers_pages_are_done_by_the_other(tmp_path, two_workers, redis_url):
    _, (killed, survivor), go = two_workers
    killed.kill()
    finish(killed)
    client = redis.Redis.from_url(redis_url)
    # As if its silence had already lasted. The survivor's next heartbeat renews its own key.
    client.delete(*client.keys("*:alive:*"))
    go.set()
    result = finish(survivor)
    assert result.returncode == 0, result.stderr
    assert "A worker has died" in result.stderr
    assert stored_titles(tmp_path) == EACH_ONCE


def test_losing_redis_is_one_line(two_workers, redis_url):
    _, workers, go = two_workers
    redis.Redis.from_url(redis_url, retry=None).shutdown(nosave=True)
    go.set()
    for worker in workers:
        assert "Check REDIS_URL" in error_of(finish(worker))


def test_a_worker_killed_while_it_waits_for_work_has_stored_its_items(tmp_path, serve, redis_url):
    pages, is_held, go = film_site(FILMS), threading.Event(), threading.Event()

    def site(visit):
        if visit.path.startswith("/film/") and not is_held.is_set():
            is_held.set()
            go.wait()
        return pages.get(visit.path)

    server, client = serve(site), redis.Redis.from_url(redis_url)
    shared = ["crawl", "site", "-a", f"source={server.url}/", "-s", "CONCURRENT_REQUESTS=1"]
    shared += ["-a", f"wrapper={write_wrapper(tmp_path / 'wrapper.json')}"]
    shared += ["-s", f"REDIS_URL={redis_url}", "-s", "STORE=items.db"]
    with ExitStack() as cleanup:
        cleanup.callback(go.set)
        cleanup.callback((held := start_scrapy(*shared, cwd=tmp_path)).kill)
        assert is_held.wait(50)
        cleanup.callback((idle := start_scrapy(*shared, cwd=tmp_path)).kill)
        (busy,) = client.keys("*:busy")
        while idle.poll() is None and (len(set(server.paths)) < FILMS or client.scard(busy) > 1):
            time.sleep(0.01)
        idle.kill()
        finish(idle)
        go.set()
        assert finish(held).returncode == 0
    assert stored_titles(tmp_path) == EACH_ONCE


def test_a_worker_whose_store_fails_gives_its_pages_back(tmp_path, serve, redis_url):
    arguments = tmp_path, serve(film_site(FILMS)).url + "/", "-s", f"REDIS_URL={redis_url}"
    with closing(sqlite3.connect(tmp_path / "taken.db")) as database:
        database.execute("CREATE TABLE movies (mine)")
    assert "no crawl made" in error_of(crawl(*arguments, "-s", "STORE=taken.db"))
    assert crawl(*arguments, "-s", "STORE=items.db").returncode == 0
    assert stored_titles(tmp_path) == EACH_ONCE


def test_a_row_that_one_worker_listed_is_joined_by_another(tmp_path, serve, redis_url):
    server = serve(listed_films(40))
    write_following_wrapper(tmp_path)
    shared = ["-s", f"REDIS_URL={redis_url}"]
    crawl(tmp_path, server.url + "/", *shared, "-s", "CLOSESPIDER_ITEMCOUNT=3")
    first = years_in(tmp_path)
    crawl(tmp_path, server.url + "/", *shared)
    assert 0 < len(first) < 40
    assert sorted(first + years_in(tmp_path)) == list(range(1900, 1940))
