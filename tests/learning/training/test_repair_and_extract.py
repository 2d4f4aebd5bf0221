import shutil

import pytest

from redundancy_spiders.wrappers.files import load_wrapper
from tests.learning.training.library import (
    book,
    modern,
    path_of,
    site,
    write_folder,
    write_seeds,
)
from tests.support.runner import error_of, read_items, run_scrapy

CLASSIC, MODERN = site(range(12)), site(range(12), modern)


@pytest.fixture(scope="module")
def trained(serve, tmp_path_factory):
    home, server = tmp_path_factory.mktemp("trained"), serve(CLASSIC)
    seeds = write_seeds(home / "seeds.csv", [book(n) for n in (1, 4, 7)])
    run_scrapy("train", "library", f"a={server.url}", "--seeds", seeds, "--out", ".", cwd=home)
    return home, server


@pytest.fixture
def server(trained, tmp_path):
    """The site as it was at training, with its wrapper and its cache in the test's folder."""
    home, server = trained
    shutil.copytree(home, tmp_path, dirs_exist_ok=True)
    server.site = CLASSIC
    return server


def test_a_redesign_is_found_and_repaired_from_the_kept_records(scrapy, server, tmp_path):
    old = (tmp_path / "a.json").read_bytes()
    old_rule = load_wrapper(tmp_path / "a.json").attributes["author"].rules[0]
    server.site = MODERN
    crawl = ("crawl", "site", "-a", "wrapper=a.json", "-a", f"source={server.url}", "-O", "a.jsonl")
    assert "scrapy repair" in error_of(scrapy(*crawl))

    result = scrapy("repair", "a.json")
    new_rule = load_wrapper(tmp_path / "a.json").attributes["author"].rules[0]
    assert f"old {old_rule}\n" in result.stdout
    assert f"new {new_rule}\n" in result.stdout
    assert (tmp_path / "a.json.old").read_bytes() == old
    assert scrapy(*crawl).returncode == 0
    authors = {item["author"] for item in read_items(tmp_path / "a.jsonl")}
    assert authors == {book(n)["author"] for n in range(12)}


def test_only_the_broken_attribute_changes_and_a_feed_serves_as_seeds(scrapy, server, tmp_path):
    old = load_wrapper(tmp_path / "a.json").attributes
    row = "<tr><th>Author:</th><td>{}</td></tr>"
    pages = {}
    for n in range(20, 30):
        html, author = site([n])[path_of(n)], book(n)["author"]
        pages[path_of(n)] = html.replace(row.format(author), "").replace(
            "<footer>", f"<address>{author}</address><footer>"
        )
    feed = write_seeds(tmp_path / "feed.csv", [book(n) for n in range(20, 25)])
    result = scrapy("repair", "a.json", write_folder(tmp_path / "new", pages), "--seeds", feed)
    new = load_wrapper(tmp_path / "a.json").attributes
    assert "author is filled in 0% of items" in result.stdout
    assert [name for name in old if old[name].rules != new[name].rules] == ["author"]


def test_a_wrapper_that_works_is_left_alone(scrapy, server, tmp_path):
    old = (tmp_path / "a.json").read_bytes()
    result = scrapy("repair", "a.json")
    assert (result.returncode, (tmp_path / "a.json").read_bytes()) == (0, old)
    assert "left as it was" in result.stdout


def test_a_site_that_shows_something_else_replaces_nothing(scrapy, server, tmp_path):
    old = (tmp_path / "a.json").read_bytes()
    other = {"title": "Closed", "author": "Nobody", "publisher": "None", "year": "Soon"}
    pages = {path_of(n): modern({k: f"{v} {n}" for k, v in other.items()}) for n in range(8)}
    result = scrapy("repair", "a.json", write_folder(tmp_path / "other", pages))
    assert "left as it was" in error_of(result)
    assert (tmp_path / "a.json").read_bytes() == old
    assert not (tmp_path / "a.json.old").exists()


def test_extract_shows_each_value_with_its_rule(scrapy, server, tmp_path):
    rule = load_wrapper(tmp_path / "a.json").attributes["author"].rules[0]
    result = scrapy("extract", "a.json", server.url + path_of(2))
    lines = [" ".join(line.split()) for line in result.stdout.splitlines()]
    assert lines[lines.index(f"author {book(2)['author']}") + 1] == f"rule 1 of 1: {rule}"
    assert result.returncode == 0


def test_extract_says_why_a_page_gives_no_item(scrapy, server, tmp_path):
    (tmp_path / "about.html").write_text(CLASSIC["/about"].replace("About us", "[bold]Us\x1b[2J"))
    result = scrapy("extract", "a.json", "about.html")
    assert "lacks the wrapper's markers" in error_of(result)
    assert "[bold]Us" in result.stdout
    assert "\x1b" not in result.stdout
    assert "not found" in error_of(scrapy("extract", "a.json", f"{server.url}/nothing"))
