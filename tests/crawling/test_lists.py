"""A crawl of one list, from each page to the next."""

import json

import pytest

from tests.crawling.films import crawl, numbers_in, page, write_wrapper
from tests.support.runner import error_of, read_items
from tests.support.server import Reply


def rows(*numbers):
    return "".join(f"<li><a href=/film/{n}>Film {n}</a></li>" for n in numbers)


def write_list_wrapper(folder, xpath="//li", **source):
    return write_wrapper(
        folder / "wrapper.json",
        format=2,
        records={"xpath": xpath, "link": {"xpath": "a/@href"}},
        attributes={"title": {"rules": [{"xpath": "a"}]}},
        pages={},
        source=source,
    )


def more(url):
    return f"<button data-url={url}>Load more</button>"


def test_a_paged_crawl_keeps_to_its_list_and_its_order(tmp_path, serve):
    server = serve(
        {
            "/films": page(rows(9, 8) + "<a href='?page=2'>Weiter</a>", ["/others"]),
            "/films?page=2": page(rows(7, 6) + more("/batch")),
            "/batch": Reply(rows(5), headers={"Link": "</last>; rel=next"}),
            "/last": page(rows(9, 8) + "<a rel=next href=/beyond>On</a>"),
            "/others": page(rows(1)),
        }
    )
    write_list_wrapper(tmp_path, paged=True)
    assert crawl(tmp_path, server.url + "/films").returncode == 0
    items = map(json.loads, (tmp_path / "items.jsonl").read_text().splitlines())
    assert [item["title"][-1] for item in items] == list("98765")
    assert server.paths == ["/robots.txt", "/films", "/films", "/batch", "/last"]

    server.site["/batch"] = Reply(status=500)
    error = error_of(crawl(tmp_path, server.url + "/films", "-s", "RETRY_TIMES=0"))
    assert "Got 4 rows, but not the end of the list" in error


@pytest.mark.parametrize("paged", [False, True])
def test_a_batch_is_read_as_part_of_its_page(tmp_path, serve, paged):
    menu = "<ul><li>Home<li>Films<li>About</ul>"
    in_json = json.dumps({"html": rows(3), "next": "d?page=4"})
    site = {
        "/": page(f"{menu}<ul id=films>{rows(1)}</ul>{more('/more/b')}"),
        "/more/b": "<li><a href=film/2>Film 2</a></li>" + more("/more/c"),
        "/more/c": Reply(in_json, headers={"Content-Type": "application/json"}),
        "/more/d?page=4": rows(4),
        "/more/d?page=5": rows(5),
    }
    server = serve(site)
    write_list_wrapper(tmp_path, "//ul[@id='films']/li", paged=paged)
    assert crawl(tmp_path, server.url + "/").returncode == 0
    links = sorted(item["link"] for item in read_items(tmp_path / "items.jsonl"))
    assert links == [f"{server.url}/film/{number}" for number in range(1, 6)]


def test_the_edge_of_a_mirror_is_no_failure(tmp_path):
    url = "http://films.test/films.html"
    html = page(f"<p>Page 1 of 5<ul>{rows(1, 2)}</ul><button>Next</button>")
    (tmp_path / "mirror/films.test").mkdir(parents=True)
    (tmp_path / "mirror/hts-log.txt").write_text(f"HTTrack launched at {url}")
    mark = "<!-- Mirrored from films.test/films.html by HTTrack Website Copier/3.x -->"
    (tmp_path / "mirror/films.test/films.html").write_text(mark + html)
    write_list_wrapper(tmp_path, paged=True, location=url)
    assert crawl(tmp_path, "mirror").returncode == 0
    assert [item["url"] for item in read_items(tmp_path / "items.jsonl")] == [url, url]


def test_a_folder_is_read_whole(tmp_path):
    (tmp_path / "saved").mkdir()
    for number in (1, 2):
        (tmp_path / f"saved/{number}.html").write_text(page(rows(number)))
    write_list_wrapper(tmp_path, paged=True, location="http://films.test/films")
    crawl(tmp_path, "saved")
    assert numbers_in(tmp_path / "items.jsonl") == [1, 2]
