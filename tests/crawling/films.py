"""A small site about films, and a wrapper for it."""

import json
import re

from tests.support.runner import read_items, run_scrapy


def film(number, links=(), year="<p class=year>{}</p>"):
    content = f"<div id=film><h1>Film {number}</h1>{year.format(1900 + number % 100)}</div>"
    return page(content, links)


def page(content="<p>Welcome.</p>", links=()):
    anchors = "".join(f'<a href="{link}">More</a>' for link in links)
    return f"<html><body>{content}{anchors}</body></html>"


def film_site(count, links=()):
    """A home page that links to `count` films, and to `links` after them."""
    films = {f"/film/{number}": film(number, ["/"]) for number in range(count)}
    return {"/": page(links=[*films, *links]), **films}


def write_films(folder, numbers, **options):
    folder.mkdir(parents=True, exist_ok=True)
    for number in numbers:
        (folder / f"{number}.html").write_text(film(number, **options))
    return folder


def write_wrapper(path, **changes):
    wrapper = {
        "format": 1,
        "site": "films",
        "domain": "movies",
        "method": "auto",
        "attributes": {
            "title": {"rules": [{"xpath": "//h1"}]},
            "year": {"rules": [{"xpath": "//p[@class='year']"}], "type": "year"},
        },
        "pages": {"markers": ["//div[@id='film']"], "minimum": 1},
        "source": {"url_shapes": ["/film/*"]},
    }
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(wrapper | changes))
    return path


def command(folder, source, *arguments):
    """The arguments that crawl a source into `folder`/items.jsonl."""
    if not (folder / "wrapper.json").exists():
        write_wrapper(folder / "wrapper.json")
    usual = ["-a", f"source={source}", "-a", "wrapper=wrapper.json", "-O", "items.jsonl"]
    return ["crawl", "site", *usual, *arguments]


def crawl(folder, source, *arguments, **options):
    return run_scrapy(*command(folder, source, *arguments), cwd=folder, **options)


def numbers_in(feed):
    return sorted(int(item["title"].removeprefix("Film ")) for item in read_items(feed))


def skipped(result):
    """The summary's counts, by their words."""
    lines = re.findall(r"^Skipped (\d+): (.*?)(?:, such as .*)?$", result.stderr, re.MULTILINE)
    return {words: int(count) for count, words in lines}


def listed_films(count):
    """A list on two pages, and a page for each of its films."""
    rows = [f"<li><a href=/film/{number}>Film {number}</a></li>" for number in range(count)]
    first, second = "".join(rows[: count // 2]), "".join(rows[count // 2 :])
    lists = {"/": page(first, ["/?page=2"]), "/?page=2": page(second)}
    return film_site(count) | lists


def write_following_wrapper(folder, **source):
    return write_wrapper(
        folder / "wrapper.json",
        format=2,
        records={"xpath": "//li", "link": {"xpath": "a/@href"}},
        attributes={
            "title": {"rules": [{"xpath": "a"}]},
            "year": {"rules": [{"xpath": "//p[@class='year']"}], "type": "year"},
        },
        pages={},
        follow={"attributes": ["year"], "pages": {"markers": ["//*[@id='film']"], "minimum": 1}},
        source=source,
    )


def years_in(folder):
    """In the feed's own order."""
    return [json.loads(line)["year"] for line in (folder / "items.jsonl").read_text().splitlines()]
