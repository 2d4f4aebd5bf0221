"""A site that JavaScript draws, in a real Chromium."""

import json
import shutil
import time

import pytest

from tests.crawling.films import crawl, numbers_in, page, write_wrapper
from tests.support.runner import error_of, read_items
from tests.support.server import Reply, redirect

pytest.importorskip("scrapy_playwright")
pytestmark = [
    pytest.mark.slow,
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
        location = "{other.url}/go";"""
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


APP = """const sheet = Object.assign(document.createElement("link"), {rel: "stylesheet"});
sheet.href = "/missing.css";
sheet.onload = async () => {
    document.cookie = "mine=2";
    await fetch("/private").catch(() => {});
    for (const part of "abc") await fetch("/part/" + part);
    const answer = await fetch("/data", {headers: {"X-Seen": document.cookie}});
    root.innerHTML = `<div id=film><h1>Film ${answer.headers.get("X-Number")}</h1></div>`;
};
document.head.append(sheet);"""


# On Windows, scrapy-playwright always runs the browser's event loop in a thread of its own.
@pytest.mark.parametrize("as_on_windows", [0, 1])
def test_an_app_gets_what_it_needs_under_the_crawls_rules(tmp_path, serve, as_on_windows):
    shell = page('<div id="root"></div><script src="/app.js"></script>')
    pages = {
        "/robots.txt": "User-agent: *\nDisallow: /private\nCrawl-delay: 0.2",
        "/": Reply(shell, headers={"Set-Cookie": "token=1"}),
        "/app.js": Reply(APP, headers={"Set-Cookie": "hidden=3; HttpOnly"}),
        "/data": Reply(headers={"X-Number": "7"}),
    }
    times = []

    def site(visit):
        times.append(time.monotonic())
        return pages.get(visit.path)

    server = serve(site)
    crawl(tmp_path, server.url, *BROWSER, "-s", f"_PLAYWRIGHT_THREADED_LOOP={as_on_windows}")

    assert numbers_in(tmp_path / "items.jsonl") == [7]
    assert "/private" not in server.paths
    assert all(at - times[0] >= 0.2 * number for number, at in enumerate(times))
    asked = server.visits[server.paths.index("/data")].headers
    assert sorted(asked["X-Seen"].split("; ")) == ["mine=2", "token=1"]
    assert sorted(asked["Cookie"].split("; ")) == ["hidden=3", "mine=2", "token=1"]


def test_a_page_whose_data_fails_is_a_lost_page(tmp_path, serve):
    films = {f"/film/{n}": f"<div id=film><h1>Film {n}</h1></div>" for n in range(3)}
    down = dict.fromkeys(["/api/film/1", "/api/film/2"], Reply(status=500))
    server = serve(drawn_site(films) | down | {"/": page(links=films)})
    error = error_of(crawl(tmp_path, server.url + "/", *BROWSER, "-s", "RETRY_TIMES=0"))
    assert "67% of the wanted pages were lost" in error


def test_the_request_that_holds_the_records_is_named(tmp_path, serve):
    draw = """fetch("/menu"); fetch("/api?page=1").then(r => r.json()).then(({films}) => {
        document.getElementById("root").innerHTML = films.map(f => `<p>${f.title}`).join("");
    });"""
    answers = {
        "/api": {"films": [{"title": title} for title, _ in FILMS]},
        "/menu": [{"label": label} for label in ("Home", "Films", "Contact us by post")],
    }
    site = {path: json.dumps(answer) for path, answer in answers.items()}
    server = serve(site | {"/": page(f'<div id="root"></div><script>{draw}</script>')})
    said = crawl(tmp_path, server.url + "/", *BROWSER).stderr
    assert f"without a browser: {server.url}/api?page=1" in said


TOWNS = "Arlow Belmoor Carrick Dunvale Eastby".split()
BOATS = [{"boat": f"{a} {b}", "port": b} for a in ("Gull", "Tern", "Skua") for b in TOWNS]


def boats(start):
    cards = "<li><h3>{boat}</h3><p class=port>{port}</p></li>"
    return "".join(cards.format(**boat) for boat in BOATS[start : start + 6])


def harbour(more, answer):
    """Six boats, and a button whose script gets the next six."""
    code = f"""let at = 0; go.onclick = async () => {{
        const answer = await fetch("/more?offset=" + (at += 6)); {more}; go.disabled = at > 6; }}"""
    html = f"<h1>Boats</h1><p>15 boats<ul id=all>{boats(0)}</ul><button id=go>Load more</button>"
    return {
        "/boats": page(f"{html}<script>{code}</script>"),
        "/more": lambda visit: answer(int(visit.fields["offset"])),
    }


def test_a_button_is_pressed_and_rows_that_stay_are_given_once(tmp_path, serve):
    server = serve(harbour("all.innerHTML += await answer.text()", boats))
    titles = {"title": {"rules": [{"xpath": "h3"}]}}
    parts = {"records": {"xpath": "//li"}, "attributes": titles, "source": {"paged": True}}
    write_wrapper(tmp_path / "wrapper.json", format=2, pages={}, **parts)
    assert crawl(tmp_path, server.url + "/boats").returncode == 0
    found = [item["title"] for item in read_items(tmp_path / "items.jsonl")]
    assert found == [boat["boat"] for boat in BOATS]


def test_the_api_behind_a_button_is_learned_in_its_place(tmp_path, serve, scrapy):
    draw = """all.innerHTML = (await answer.json()).map(
        each => `<li><h3>${each.boat}</h3><p class=port>${each.port}</p></li>`).join("")"""
    server = serve(harbour(draw, lambda start: json.dumps(BOATS[start : start + 6])))
    result = scrapy("table", server.url + "/boats", "--out", "table", "-O", "boats.jsonl")
    assert len(read_items(tmp_path / "boats.jsonl")) == len(BOATS), result.stderr
    [wrapper] = (tmp_path / "table").glob("*.json")
    assert json.loads(wrapper.read_text())["source"]["location"] == server.url + "/more?offset=0"
