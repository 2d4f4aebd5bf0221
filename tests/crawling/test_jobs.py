"""JOBDIR, with real signals."""

import csv
import json
import shutil
import signal
import threading
from pathlib import Path

import openpyxl

from tests.crawling.films import command, crawl, film_site, numbers_in, write_films
from tests.support.runner import error_of, finish, start_scrapy

FILMS = 60
JOB = ["-s", "JOBDIR=job"]


def interrupt(folder, serve, with_signal, *arguments):
    """Crawl, and send the signal when the site has had its 20th request."""
    pages, is_under_way, may_go_on = film_site(FILMS), threading.Event(), threading.Event()

    def site(visit):
        if len(server.visits) >= 20:
            is_under_way.set()
            may_go_on.wait()
        return pages.get(visit.path)

    server = serve(site)
    process = start_scrapy(*command(folder, server.url, *JOB, *arguments), cwd=folder)
    try:
        assert is_under_way.wait(120)
        rival = crawl(folder, server.url, *JOB)
        process.send_signal(with_signal)
    finally:
        may_go_on.set()
    assert "Another crawl is using" in error_of(rival)
    return server, finish(process)


def test_ctrl_c_then_the_same_command_gives_each_item_once_in_every_format(tmp_path, serve):
    feeds = ["-O", "items.csv", "-O", "items.json", "-O", "items.xlsx"]
    server, stopped = interrupt(tmp_path, serve, signal.SIGINT, *feeds)
    assert "The same command resumes" in error_of(stopped)
    assert stopped.returncode == 130
    assert not (tmp_path / "items.jsonl").exists()
    assert 0 < len(numbers_in(tmp_path / "items.partial.jsonl")) < FILMS

    assert "another source" in error_of(crawl(tmp_path, server.url + "/film/1", *JOB))
    resumed = crawl(tmp_path, server.url, *JOB, *feeds)

    assert resumed.stderr.startswith(f"{FILMS + 1} pages, {FILMS} items")
    assert numbers_in(tmp_path / "items.jsonl") == list(range(FILMS))
    assert len(json.loads((tmp_path / "items.json").read_text())) == FILMS
    assert len(list(csv.reader((tmp_path / "items.csv").read_text().splitlines()))) == FILMS + 1
    assert openpyxl.load_workbook(tmp_path / "items.xlsx").active.max_row == FILMS + 1
    assert sum(path.startswith("/film/") for path in server.paths) == FILMS


def test_after_a_hard_kill_the_crawl_says_so_and_starts_again(tmp_path, serve):
    server, _ = interrupt(tmp_path, serve, signal.SIGKILL)
    again = crawl(tmp_path, server.url, *JOB)
    assert "cannot be resumed" in again.stderr
    assert again.returncode == 0
    assert numbers_in(tmp_path / "items.jsonl") == list(range(FILMS))


def test_a_replay_resumes_and_a_finished_job_starts_afresh(tmp_path):
    pages = write_films(tmp_path / "pages", range(300))
    (tmp_path / "job").mkdir()
    (tmp_path / "job" / "notes.txt").write_text("mine")
    crawl(tmp_path, pages, *JOB, "-s", "CLOSESPIDER_ITEMCOUNT=10")
    assert len(numbers_in(tmp_path / "items.jsonl")) < 300
    crawl(tmp_path, pages, *JOB)
    assert numbers_in(tmp_path / "items.jsonl") == list(range(300))

    (pages / "0.html").unlink()
    afresh = crawl(tmp_path, pages, *JOB)
    assert afresh.stderr.startswith("299 pages, 299 items")
    assert (tmp_path / "job" / "notes.txt").exists()


def test_a_job_that_the_first_release_paused_resumes(tmp_path, serve):
    """Its queue holds whole URLs, so the server stands in for their host as a proxy."""
    shutil.copytree(Path(__file__).with_name("job-0.1"), tmp_path / "job")
    done = len((tmp_path / "job" / "items.jl").read_text().splitlines())
    proxy = serve(film_site(20))
    through = {"http_proxy": proxy.url}

    assert "another source" in error_of(crawl(tmp_path, proxy.url, *JOB))
    resumed = crawl(tmp_path, "http://films.test/", *JOB, env=through)

    assert resumed.returncode == 0, resumed.stderr
    assert numbers_in(tmp_path / "items.jsonl") == list(range(20))
    assert sum(path.startswith("/film/") for path in proxy.paths) == 20 - done
