"""robots.txt and sitemaps, and links in other encodings."""

import gzip
import time

import pytest
from scrapy.http import Response

from redundancy_spiders.crawling.sitemaps import read_sitemap
from tests.crawling.films import crawl, film, film_site, numbers_in, page
from tests.support.runner import error_of
from tests.support.server import Reply, redirect

URL = "https://example.com/film/1"
SITEMAP = f'<urlset xmlns="urn:any"><url><loc> {URL} </loc></url></urlset>'


@pytest.mark.parametrize(
    ("robots", "words"),
    [
        (Reply(status=503), "robots.txt was answered with a server error: HTTP 503"),
        (Reply("cut", headers={"Content-Length": "99"}), "robots.txt was unreachable"),
        ("User-agent: *\nCrawl-delay: 86400", "Crawl-delay is 86400"),
    ],
)
def test_without_a_usable_file_we_stay_out_and_the_job_waits(tmp_path, serve, robots, words):
    server = serve(film_site(2) | {"/robots.txt": robots})
    arguments = tmp_path, server.url + "/", "-s", "JOBDIR=job", "-s", "RETRY_TIMES=0"
    assert words in error_of(crawl(*arguments))
    assert server.paths == ["/robots.txt"]

    server.site["/robots.txt"] = Reply("User-agent: *\nDisallow: /", status=404)
    assert crawl(*arguments).returncode == 0
    assert numbers_in(tmp_path / "items.jsonl") == [0, 1]


def test_one_closed_host_fails_a_list_of_urls(tmp_path, serve):
    closed, other = serve({"/robots.txt": Reply(status=500)}), serve(film_site(3))
    urls = [f"{closed.url}/film/9", *(f"{other.url}/film/{n}" for n in range(3))]
    (tmp_path / "urls.txt").write_text("\n".join(urls))
    assert "robots.txt" in error_of(crawl(tmp_path, "urls.txt"))
    assert set(closed.paths) == {"/robots.txt"}
    assert numbers_in(tmp_path / "items.partial.jsonl") == [0, 1, 2]


def test_rules_and_sitemaps_may_be_on_another_host_which_gets_no_credential(tmp_path, serve):
    other = serve({})
    server = serve(film_site(2) | {"/robots.txt": redirect(f"{other.url}/rules")})
    server.site["/film/7"] = film(7)
    other.site = {
        "/rules": f"\ufeffSitemap: {other.url}/index\nUser-agent: *\nDisallow: /film/1",
        "/index": "<sitemapindex><sitemap><loc>/feed</loc></sitemap></sitemapindex>",
        "/feed": f"{server.url}/film/7\n{other.url}/film/8",
    }
    crawl(tmp_path, server.url + "/", "-a", "headers=X-Key: secret")
    assert numbers_in(tmp_path / "items.jsonl") == [0, 7]
    assert "/film/8" not in other.paths
    assert {visit.headers["X-Key"] for visit in other.visits} == {None}


def test_the_crawl_delay_holds_from_the_first_request(tmp_path, serve):
    pages, times = film_site(2) | {"/robots.txt": "User-agent: *\nCrawl-delay: 0.3"}, []

    def site(visit):
        times.append(time.monotonic())
        return pages.get(visit.path)

    crawl(
        tmp_path,
        serve(site).url + "/",
        "-s",
        "AUTOTHROTTLE_ENABLED=1",
        "-s",
        "AUTOTHROTTLE_START_DELAY=0",
    )
    # A busy machine can hold a request up, so only the sum of the pauses is certain.
    assert len(times) == 5
    assert all(at - times[0] >= 0.3 * number for number, at in enumerate(times))


@pytest.mark.parametrize(
    "body",
    [
        f'\ufeff<?xml version="1.0"?>{SITEMAP}'.encode(),
        f'\n<!-- by a plug-in --><?xml version="1.0"?>\n{SITEMAP}'.encode(),
        f'<?xml version="1.0" encoding="UTF-16"?><!-- -->{SITEMAP}'.encode("utf-16"),
        gzip.compress(f"\ufeff{URL}\r\n".encode(), mtime=0),
        f"<rss><channel><link>/</link><item><link>{URL}</link></item></channel></rss>".encode(),
        b'<feed xmlns="http://www.w3.org/2005/Atom"><entry><link rel="edit" href="/e"/>'
        b'<link href="/film/1"/></entry></feed>',
    ],
)
def test_sitemaps_as_sites_write_them(body):
    assert read_sitemap(Response("https://example.com/s", body=body), 0) == ([URL], [])


def test_a_links_query_is_sent_in_the_pages_encoding(tmp_path, serve, scrapy):
    home = page(links=["/é?t=Amélie&#x4e2d;"]).encode("cp1252")
    target = "/%C3%A9?t=Am%E9lie%26%2320013%3B"
    latin = {"Content-Type": "text/html; charset=iso-8859-1"}
    server = serve({"/": Reply(home, headers=latin), target: film(1)})
    scrapy("train", "movies", server.url + "/")
    assert server.visits[-1].target == target
    crawl(tmp_path, server.url + "/")
    assert numbers_in(tmp_path / "items.jsonl") == [1]
