import shutil

import pytest

from benchmarks.big_mirror import write_mirror
from benchmarks.timing import time_scrapy
from tests.crawling.films import crawl, film, numbers_in, page, write_films, write_wrapper
from tests.support.runner import error_of, read_items

MIRRORED = "\n<!-- Mirrored from {} by HTTrack Website Copier/3.x [XR&CO'2014], {} -->"
HEAVY = ["pandas", "scipy", "numpy", "matplotlib", "sqlalchemy", "openpyxl", "jinja2", "aiohttp"]


def test_a_mirror_gives_unlinked_pages_under_their_urls_without_network_or_delay(tmp_path, serve):
    server = serve({})
    host = server.url.removeprefix("http://")
    folder = tmp_path / "mirror" / host.replace(":", "_") / "film"
    folder.mkdir(parents=True)
    for number in range(3):
        comment = MIRRORED.format(f"{host}/film/{number}", "Mon, 01 Jan 2024 00:00:00 GMT")
        (folder / f"{number}.html").write_text(comment + film(number, [f"{server.url}/film/9"]))
    crawl(tmp_path, "mirror", "-s", "DOWNLOAD_DELAY=3600", polite=True)
    urls = [item["url"] for item in read_items(tmp_path / "items.jsonl")]
    assert urls == [f"{server.url}/film/{number}" for number in range(3)]
    assert server.visits == []


def test_a_folder_gives_flat_items_counts_the_rest_and_imports_nothing_heavy(tmp_path):
    pages = write_films(tmp_path / "pages", [7])
    (pages / "about.html").write_text(page())
    (pages / "poster.png").write_bytes(b"\x89PNG\r\n")
    result = crawl(tmp_path, pages, env={"PYTHONPROFILEIMPORTTIME": "1"})
    assert read_items(tmp_path / "items.jsonl") == [
        {"url": (pages / "7.html").as_uri(), "site": "films", "title": "Film 7", "year": 1907}
    ]
    assert "Skipped 1: stored files that are not pages" in result.stderr
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "lxml" in imported
    assert imported.isdisjoint(HEAVY)


def test_a_list_of_urls_and_paths_is_read_and_no_link_is_followed(tmp_path, serve):
    server = serve({"/film/1": film(1, ["/film/3"]), "/film/3": film(3)})
    write_films(tmp_path / "pages", [2])
    (tmp_path / "list.txt").write_text(f"{server.url}/film/1\npages/2.html\n")
    crawl(tmp_path, "list.txt")
    assert numbers_in(tmp_path / "items.jsonl") == [1, 2]


def test_a_record_that_several_result_pages_list_comes_once(tmp_path, serve):
    def listing(*numbers):
        rows = (f'<li><a href="/offer/{n}">Film {n % 2}</a></li>' for n in numbers)
        return page(f"<ul>{''.join(rows)}</ul>", links=["/sorted"])

    write_wrapper(
        tmp_path / "wrapper.json",
        attributes={"title": {"rules": [{"xpath": "a"}]}},
        records={"xpath": "//li", "link": {"xpath": "a/@href"}},
        pages={},
    )
    crawl(tmp_path, serve({"/": listing(1, 2), "/sorted": listing(3, 2, 1)}).url)
    assert numbers_in(tmp_path / "items.jsonl") == [0, 1, 1]


def test_a_domains_spider_finds_the_wrapper_and_its_source_by_name(tmp_path, scrapy):
    origin = {"location": str(write_films(tmp_path / "pages", [1, 2])), "deny": [r"2\.html"]}
    write_wrapper(tmp_path / "output/wrappers/movies/films.json", source=origin)
    scrapy("crawl", "movies", "-a", "site=films", "-O", "items.jsonl")
    assert numbers_in(tmp_path / "items.jsonl") == [1]
    assert "scrapy train forge films=" in error_of(scrapy("crawl", "forge", "-a", "site=films"))


def test_patterns_for_the_live_site_do_not_hide_a_folder(tmp_path):
    origin = {"location": "https://example.com/", "allow": ["example.com/film/"]}
    write_wrapper(tmp_path / "wrapper.json", source=origin)
    crawl(tmp_path, write_films(tmp_path / "pages", [1]))
    assert numbers_in(tmp_path / "items.jsonl") == [1]


@pytest.mark.slow
def test_memory_stays_flat_as_a_mirror_grows(tmp_path):
    megabytes = []
    for size in (600, 6000):
        arguments = write_mirror(tmp_path / "site", size)
        megabytes.append(time_scrapy("crawl", *arguments, "-O", "x.jsonl", cwd=tmp_path).megabytes)
        assert len(read_items(tmp_path / "x.jsonl")) == size
        shutil.rmtree(tmp_path / "site")
    assert megabytes[1] < megabytes[0] + 6
