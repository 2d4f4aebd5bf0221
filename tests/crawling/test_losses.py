"""A crawl that has lost many records fails, and leaves the earlier feed whole."""

import pytest

from tests.crawling.films import crawl, film, film_site, numbers_in, page, write_wrapper
from tests.support.runner import error_of
from tests.support.server import Reply, redirect

DOWN = Reply(status=500)
QUICKLY = ["-s", "RETRY_TIMES=0"]
FILMS = {f"/film/{number}": film(number) for number in range(20)}


def listing(number, *links):
    return page(links=[*list(FILMS)[5 * number : 5 * number + 5], *links])


def paged(address):
    pages = {address.format(n): listing(n, address.format(n + 1)) for n in range(1, 3)}
    return {"/": listing(0, address.format(1)), **pages, address.format(3): listing(3)}


GENRES = {f"/genre/{name}": listing(n) for n, name in enumerate(["war", "noir", "epic", "silent"])}
NOTICE = {"/notice": page("<p>Back soon.</p>")}


@pytest.mark.parametrize(
    ("lists", "words"),
    [
        (paged("/films?page={}") | {"/films?page=1": DOWN}, "/films?page=1 was answered with"),
        (paged("/films/page/{}/") | {"/films/page/2/": redirect("/notice")}, "redirected to"),
        ({"/": page(links=GENRES), **GENRES, "/genre/noir": Reply(status=403)}, "/genre/noir"),
    ],
)
def test_one_lost_list_is_enough(tmp_path, serve, lists, words):
    write_wrapper(tmp_path / "wrapper.json", source={})
    error = error_of(crawl(tmp_path, serve(FILMS | NOTICE | lists).url + "/", *QUICKLY))
    assert "A list was lost" in error
    assert words in error
    assert not (tmp_path / "items.jsonl").exists()


def test_a_lost_page_of_results_is_a_lost_list(tmp_path, serve):
    rows = {"xpath": "//li"}
    titles = {"title": {"rules": [{"xpath": "."}]}}
    write_wrapper(tmp_path / "wrapper.json", records=rows, attributes=titles, pages={}, source={})
    site = {"/": "<li>Film 1</li><li>Film 2</li><a rel=next href=/more>On</a>", "/more": DOWN}
    assert "A list was lost" in error_of(crawl(tmp_path, serve(site).url + "/", *QUICKLY))


@pytest.mark.parametrize("target", ["/notice", "/notice?from={}", "/login", "/", "elsewhere"])
def test_records_that_redirect_to_another_page_are_lost(tmp_path, serve, target):
    target = serve({}).url if target == "elsewhere" else target
    moved = {f"/film/{number}": redirect(target.format(number)) for number in range(4, 12)}
    server = serve(film_site(12) | NOTICE | moved)
    assert "67% of the wanted pages were lost" in error_of(crawl(tmp_path, server.url + "/"))


def test_ordinary_faults_and_redirects_fail_nothing(tmp_path, serve):
    lists = paged("/films?page={}") | {"/films?page=4": redirect("/")}
    lists["/films?page=3"] = listing(3, "/films?page=4", "/about")
    renamed = {path: redirect(f"{path}-title") for path in FILMS}
    films = {f"{path}-title": html for path, html in FILMS.items()}
    site = lists | renamed | films | {"/about": DOWN, "/film/19": DOWN}
    result = crawl(tmp_path, serve(site).url + "/", *QUICKLY)
    assert result.returncode == 0, result.stderr
    assert numbers_in(tmp_path / "items.jsonl") == list(range(19))


def test_a_feed_shrinks_much_only_if_no_page_was_lost(tmp_path, serve):
    server = serve(FILMS | {"/": listing(0, "/all"), "/all": page(links=FILMS)})
    crawl(tmp_path, server.url + "/")
    server.site["/all"] = DOWN
    assert "would shrink by 7" in error_of(crawl(tmp_path, server.url + "/", *QUICKLY))
    assert numbers_in(tmp_path / "items.jsonl") == list(range(20))
    server.site["/all"] = page()
    crawl(tmp_path, server.url + "/")
    assert numbers_in(tmp_path / "items.jsonl") == list(range(5))


def test_a_list_that_suddenly_ends_in_an_empty_page_does_not_shrink_the_feed(tmp_path, serve):
    server = serve(FILMS | paged("/films?page={}"))
    crawl(tmp_path, server.url + "/")
    for answer in (NOTICE["/notice"], None):
        server.site["/films?page=1"] = answer
        assert "/films?page=1 shows no record" in error_of(crawl(tmp_path, server.url + "/"))
    assert numbers_in(tmp_path / "items.jsonl") == list(range(20))


def test_a_lost_sitemap_among_useful_ones_is_a_lost_list(tmp_path, serve):
    server = serve(FILMS | {"/": page(), "/robots.txt": "Sitemap: /a\nSitemap: /b", "/b": DOWN})
    server.site["/a"] = f"{server.url}/film/1"
    assert "A list was lost" in error_of(crawl(tmp_path, server.url + "/", *QUICKLY))


@pytest.mark.parametrize("second", [Reply(status=400), "<h1>Checking your browser</h1>"])
def test_a_refused_or_challenged_next_page_of_results_is_a_lost_list(tmp_path, serve, second):
    titles = {"title": {"rules": [{"xpath": "."}]}}
    rows = {"xpath": "//li"}
    write_wrapper(tmp_path / "wrapper.json", records=rows, attributes=titles, pages={}, source={})
    site = {"/": "<li>Film 1</li><li>Film 2</li><a href='?page=2'>Next</a>", "/?page=2": second}
    assert "A list was lost" in error_of(crawl(tmp_path, serve(site).url + "/"))
