"""Data in scripts, groups, long text and pictures: learned, saved, and crawled."""

import json

import pytest

from tests.learning.learner.museum import (
    HOST,
    PIECES,
    catalogue,
    column,
    details,
    every,
    fee,
    framed,
    learned,
    painter,
    room,
    rows,
    title,
    typed,
)
from tests.learning.training.library import word, write_folder


def facts(n):
    return json.dumps({"id": n, "work": {"painter": painter(n), "room": room(n)}})


@pytest.mark.parametrize(
    "carrier",
    [
        lambda n: f"<script id='__NEXT_DATA__' type='application/json'>{facts(n)}</script>",
        lambda n: f"<script>window.state = {{cache: {{'Work:{n}0': {facts(n)}}}}};</script>",
        lambda n: f"<div data-props='{facts(n)}'></div>",
        lambda n: f"<!-- <p>Painter: <b>{painter(n)}</b></p> -->",
    ],
    ids=["JSON script", "assignment with a serial key", "data attribute", "comment"],
)
def test_a_value_that_no_visitor_sees(carrier):
    pages = details(lambda n: f"<p>{room(n)}</p>{carrier(n)}")
    wrapper = learned(pages, typed(title=title, painter=painter))
    assert column(wrapper, pages, "painter") == every(painter)


def test_an_array_of_objects_is_a_list_of_records():
    works = [{"name": title(n), "by": {"name": painter(n)}, "url": f"/piece/{n}"} for n in PIECES]
    script = f"<script type='application/json'>{json.dumps({'works': works})}</script>"
    pages = {f"{HOST}/works": framed("All works", f"<div id='app'></div>{script}")}
    wrapper = learned(pages, rows(title=title, painter=painter))
    assert column(wrapper, pages, "painter") == every(painter)
    assert column(wrapper, pages, "link") == list(details(str))


def loans(n):
    """The second loan of each piece has no town."""
    return [
        {"gallery": f"{word(n + k)} Gallery", "town": word(k + 9 * n + 500) if k != 1 else None}
        for k in range(3 + n % 3)
    ]


def measures(n):
    return {"Height": f"{40 + n} cm", "Medium": word(n), word(n % 3 + 700): word(n + 5)}


def story(n):
    return [
        f"{painter(n + k)} saw {title(n + k)} in the {room(k)}, and wrote of it for {n + k} days."
        for k in range(12 + n % 4)
    ]


def full_page(n):
    def loan(each):
        town = f"<span class='town'>{each['town']}</span>" if each["town"] else ""
        return f"<li><b>{each['gallery']}</b> {town}</li>"

    sheet = "".join(f"<tr><th>{name}</th><td>{v}</td></tr>" for name, v in measures(n).items())
    parts = [f"<p>{part}</p>" for part in story(n)]
    parts.insert(4, f"<div class='more'>Read also: <a href='/{n}'>{title(n + 70)}</a></div>")
    parts.insert(8, "<div class='share'>Tell a friend about this page</div>")
    return f"""<img class='scan' src='/img/spacer.gif' data-src='/scans/{n + 100}.jpg'>
    <table>{sheet}</table><h2>Loans</h2><ul class='loans'>{"".join(map(loan, loans(n)))}</ul>
    <div class='story'>{"".join(parts)}</div>"""


def test_a_crawl_gives_groups_pairs_long_text_and_pictures(scrapy, tmp_path):
    pages = {url.removeprefix(HOST): html for url, html in details(full_page).items()}
    folder = write_folder(tmp_path / "pages", pages)
    seeds = [
        {
            "url": (folder / f"piece_{n}.html").as_uri(),
            "title": title(n),
            "scan": f"/scans/{n + 100}.jpg",
            "story": f"{story(n)[0][:40]} … {story(n)[-1][-40:]}",
            "loans": loans(n)[:2],
            "measures:pairs": measures(n),
        }
        for n in range(3)
    ]
    (tmp_path / "seeds.json").write_text(json.dumps(seeds))
    scrapy("train", "things", f"m={folder}", "--seeds", tmp_path / "seeds.json", "--out", tmp_path)
    scrapy("crawl", "site", "-a", f"wrapper={tmp_path / 'm.json'}", "-O", tmp_path / "out.json")

    items = {item["title"]: item for item in json.loads((tmp_path / "out.json").read_text())}
    for n in PIECES:
        item = items[title(n)]
        assert item["scan"] == f"file:///scans/{n + 100}.jpg"
        assert item["story"] == "\n\n".join(story(n))
        assert item["loans"] == loans(n)
        assert item["measures"] == measures(n)


def test_a_result_page_gives_its_pictures():
    def entry(n):
        scan = f"<img src='data:,' data-original='/scans/{n + 100}.jpg'>"
        return f"<div>{scan}<a href='/piece/{n}'>{title(n)}</a><p>€{fee(n):.2f}</p></div>"

    def scan(n):
        return f"{HOST}/scans/{n + 100}.jpg"

    pages = catalogue(entry)
    assert column(learned(pages, rows(title=title, scan=scan)), pages, "scan") == every(scan)
