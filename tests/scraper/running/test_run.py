"""`scrapy run` on sites that change, break and hang."""

import csv
import json
import signal
import threading
import time

from tests.scraper.board import board, tile
from tests.support.runner import error_of, finish, read_items, start_scrapy
from tests.support.server import Reply

RULES = {"title": {"rules": [{"xpath": "h3"}]}, "pay": {"rules": [{"xpath": "b"}]}}


def write_wrapper(path, location):
    records = {"xpath": "//li", "link": {"xpath": "h3/a/@href"}}
    wrapper = {"format": 3, "site": "jobs", "domain": "jobs", "method": "by hand"}
    wrapper |= {"attributes": RULES, "records": records}
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(wrapper | {"source": {"location": location, "paged": True}}))


def results(run):
    return {each["name"]: each for each in json.loads(run.stdout)["scrapers"]}


def counts(result):
    return [result[name] for name in ("rows", "previous_rows", "added", "changed", "removed")]


def test_two_nights_of_scrapers_that_change_fail_and_log_in(scrapy, serve, tmp_path):
    meeting, events = threading.Barrier(2, timeout=20), []

    def beside_the_other(visit):
        meeting.wait()  # Neither site answers until both are asked.
        return board()

    def noted(visit):
        events.append(visit.path)
        return board() if visit.path in ("/a", "/b") else None

    changing, private = serve({"/": beside_the_other}), serve({"/": beside_the_other})
    shared, scrapers = serve(noted), tmp_path / "scrapers"
    write_wrapper(scrapers / "changing.json", changing.url)
    write_wrapper(scrapers / "private.json", f"{private.url}/?api_key=...")
    write_wrapper(scrapers / "a/jobs.json", f"{shared.url}/a")
    write_wrapper(scrapers / "b/jobs.json", f"{shared.url}/b")
    (scrapers / "feed.json").write_text("[]")
    (scrapers / "token.txt").write_text("Authorization: Bearer hush-4711")
    own = f'\ufeffsource = "{private.url}/?api_key=hush-4712"\r\nheaders = "token.txt"\r\n'
    (scrapers / "private.run.toml").write_text(own)

    first = scrapy("run", "scrapers", "scrapers/changing.json", "--json", "--format", "csv")
    assert first.returncode == 0, first.stderr
    assert {name: counts(each) for name, each in results(first).items()} == {
        name: [12, None, None, None, None] for name in ("jobs", "jobs-2", "changing", "private")
    }
    assert events == ["/robots.txt", "/a", "/robots.txt", "/b"]
    assert private.visits[-1].headers["Authorization"] == "Bearer hush-4711"
    assert private.visits[-1].fields == {"api_key": "hush-4712"}
    assert not any("hush" in f"{v.headers}{v.target}" for v in changing.visits + shared.visits)
    runs = tmp_path / "output/runs"
    assert not any(b"hush" in file.read_bytes() for file in runs.rglob("*.*"))
    assert (runs / "jobs/rows.csv").read_text("utf-8").count("fitter") == 12

    changing.site = {"/": board(range(2, 13)).replace("£24,000", "£25,000")}
    private.site = {"/": Reply("Down", 403)}
    (scrapers / "cut.json").write_text('{"format": 3, "si')
    names = ["b/jobs", "changing", "private", "cut", "missing"]
    second = scrapy("run", *(f"scrapers/{name}.json" for name in names))
    assert error_of(second) == "Error: 3 of 5 scrapers failed: private, cut, missing."
    lines = [" ".join(line.split()) for line in second.stdout.splitlines()]
    assert lines[1:3] == ["jobs-2 12 12 0 0 0", "changing 11 12 1 1 2"]
    assert lines[3].startswith("private - 12 - - - Failed:")
    assert "HTTP 403" in lines[3]
    assert "not valid JSON" in lines[4]
    assert "hush" not in second.stdout + second.stderr
    assert len(read_items(runs / "private/rows.jsonl")) == 12
    (changes,) = runs.glob("*/changes/*")
    kinds = [row["_change"] for row in csv.DictReader(changes.read_text("utf-8-sig").splitlines())]
    assert kinds == ["changed", "added", "removed", "removed"]

    refused = scrapy("run", "scrapers", "-a", "headers=scrapers/token.txt")
    assert "every scraper" in error_of(refused)


def test_a_redesign_is_repaired_and_a_notice_is_not(scrapy, serve, tmp_path):
    site = serve({"/": board()})
    learned = json.loads(scrapy("table", site.url, "--out", "jobs", "--json").stdout)
    wrapper = tmp_path / learned["wrapper"]
    before = wrapper.read_bytes()
    assert scrapy("run", "jobs").returncode == 0

    site.site = {"/": "<h1>Closed</h1><p>We are back on Monday.</p>"}
    (closed,) = results(scrapy("run", "jobs", "--json")).values()
    assert "A repair was tried" in closed["error"]
    assert wrapper.read_bytes() == before

    site.site = {"/": board(range(13), tile)}
    (repaired,) = results(scrapy("run", "jobs", "--json")).values()
    assert (repaired["error"], repaired["is_repaired"]) == (None, True)
    assert counts(repaired) == [13, 12, 1, 0, 0]
    assert wrapper.with_suffix(".json.old").read_bytes() == before != wrapper.read_bytes()


def test_a_run_is_alone_and_loses_nothing_when_it_is_stopped(scrapy, serve, tmp_path):
    asked, released = threading.Event(), threading.Event()

    def hang(visit):
        asked.set()
        released.wait(30)
        return board(range(3))

    site, folder = serve({"/": board()}), tmp_path / "output/runs/jobs"
    write_wrapper(tmp_path / "jobs.json", site.url)
    assert scrapy("run", "jobs.json").returncode == 0
    site.site = {"/": hang}
    running = start_scrapy("run", "jobs.json", cwd=tmp_path)
    assert asked.wait(60)
    assert "Another run" in error_of(scrapy("run", "jobs.json"))
    while running.poll() is None:  # The first signal waits for the page, and the second does not.
        running.send_signal(signal.SIGTERM)
        time.sleep(0.2)
    assert finish(running).returncode == -signal.SIGTERM
    released.set()
    assert len(read_items(folder / "rows.jsonl")) == 12

    # As if the kill had come between a crawl's end and the writing of its changes.
    site.site = {"/": board(range(14))}
    scrapy("crawl", "site", "-a", "wrapper=jobs.json", "-O", folder / "rows.jsonl")
    assert counts(results(scrapy("run", "jobs.json", "--json"))["jobs"]) == [14, 12, 2, 0, 0]
    assert sorted(path.name for path in folder.glob("[!.]*")) == ["changes", "rows.jsonl"]
