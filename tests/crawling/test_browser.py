"""A site that JavaScript draws, in a real Chromium."""

import json
import shutil

import pytest

from tests.crawling.films import crawl, numbers_in, page
from tests.support.runner import error_of, read_items
from tests.support.server import Reply, redirect

pytest.importorskip("scrapy_playwright")
pytestmark = [
    pytest.mark.service,
    pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not installed"),
]

BROWSER = ["-s", "PLAYWRIGHT_ENABLED=1"]
DRAW = """fetch("/api" + location.pathname).then(r => r.json()).then(drawn => {
    document.getElementById("root").innerHTML = drawn;
});"""
FILMS = [("Amélie", 2001), ("Brazil", 1985), ("Casablanca", 1942), ("Dune", 1984), ("Fargo", 1996)]


def script(code):
    return Reply(code, headers={"Content-Type": "text/javascript"})


def drawn_site(contents, scripts=("/app.js",)):
    shell = page('<div id="root"></div>' + "".join(f'<script src="{s}"></script>' for s in scripts))
    data = {
        f"/api{path}": Reply(json.dumps(html), headers={"Content-Type": "application/json"})
        for path, html in contents.items()
    }
    return dict.fromkeys(contents, shell) | data | {"/app.js": script(DRAW)}


def test_one_setting_trains_and_crawls_a_drawn_site(tmp_path, serve, scrapy):
    films = {
        f"/film/{number}": f"<h1>{title}</h1><dl><dt>Year</dt><dd>{year}</dd></dl>"
        for number, (title, year) in enumerate(FILMS)
    }
    home = "<ul>" + "".join(f'<li><a href="{path}">More</a></li>' for path in films) + "</ul>"
    server = serve(drawn_site({"/": home, **films}))
    seeds = "".join(f"{title},{year}\n" for title, year in [("title", "year"), *FILMS[:3]])
    (tmp_path / "seeds.csv").write_text(seeds, "utf-8")
    train = ["train", "movies", f"drawn={server.url}/", "--seeds", "seeds.csv"]

    assert "-s PLAYWRIGHT_ENABLED=1" in error_of(scrapy(*train))
    trained = scrapy(*train, *BROWSER)
    assert trained.returncode == 0, trained.stderr
    scrapy("crawl", "movies", "-a", "site=drawn", "-O", "items.jsonl", *BROWSER)
    assert [(item["title"], item["year"]) for item in read_items(tmp_path / "items.jsonl")] == FILMS


def test_scripts_reach_only_allowed_hosts_and_take_no_credential_there(tmp_path, serve):
    other, cdn = serve({}), serve({"/app.js": script(DRAW)})
    wander = f"""fetch("{other.url}/fetch"); fetch("/hop"); new Image().src = "{other.url}/image";
        new WebSocket("{other.url.replace("http", "ws")}/socket"); window.open("{other.url}/popup");
        setTimeout(() => location = "{other.url}/go", 200);"""
    site = drawn_site({"/": "<div id=film><h1>Film 1</h1></div>"}, [f"{cdn.url}/app.js", "/w.js"])
    server = serve(site | {"/w.js": script(wander), "/hop": redirect(f"{other.url}/redirect")})
    cdn_host = cdn.url.removeprefix("http://")

    assert f"PLAYWRIGHT_ALLOWED_HOSTS={cdn_host}" in error_of(crawl(tmp_path, server.url, *BROWSER))
    assert cdn.visits == []
    server.visits.clear()
    allowed = ["-s", f"PLAYWRIGHT_ALLOWED_HOSTS={cdn_host}", "-a", "headers=X-Key: secret"]
    crawl(tmp_path, server.url, *BROWSER, *allowed)

    assert numbers_in(tmp_path / "items.jsonl") == [1]
    assert "/hop" in server.paths
    assert other.visits == []
    assert {visit.headers["X-Key"] for visit in server.visits} == {"secret"}
    assert {visit.headers["X-Key"] for visit in cdn.visits} == {None}
