"""One crawl of a site that does everything wrong, and what each fault came to."""

import gzip
import threading
from collections import Counter
from itertools import count
from types import SimpleNamespace

import pytest

from redundancy_spiders.crawling.frontier import BARREN_PAGES
from tests.crawling.films import crawl, film, film_site, numbers_in, page, skipped
from tests.support.server import Reply, redirect

PLAIN_FILMS = 30


def in_turn(*answers):
    remaining = list(answers)
    return lambda _: remaining.pop(0) if len(remaining) > 1 else remaining[0]


def sitemap(kind, entry, *urls):
    entries = "".join(f"<{entry}><loc>{url}</loc></{entry}>" for url in urls)
    return f'<{kind} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{entries}</{kind}>'


@pytest.fixture(scope="module")
def live(serve, tmp_path_factory):
    folder = tmp_path_factory.mktemp("live")
    secret = folder / "secret.html"
    secret.write_text(film(99))
    other = serve({"/film/98": film(98)})
    elsewhere = f"{other.url}/film/98"
    server = serve({})
    crawl_is_over, tokens = threading.Event(), (f"a1{n:030x}" for n in count())

    def calendar(visit):
        return page(links=[f"/calendar?month={int(visit.fields['month']) + 1}", "/film/1"])

    def with_new_token(_):
        return film(46, links=[f"/film/46?visitor={next(tokens)}"])

    def sets_cookie_first(visit):
        if "seen" in visit.headers.get("Cookie", ""):
            return film(47)
        return Reply(status=302, headers={"Location": "/film/47", "Set-Cookie": "seen=1"})

    odd = {
        "/about": page(),
        "/private/plans": film(97),
        "/print/1": film(96),
        "/away": redirect(elsewhere),
        "/away-later": page(f'<meta http-equiv="refresh" content="0; url={elsewhere}">'),
        "/to-file": redirect(secret.as_uri()),
        "/malformed": redirect("http://[oops"),
        "/moved": in_turn(Reply(status=500), redirect("/film/2")),
        "/loop/a": redirect("/loop/b"),
        "/broken": Reply(status=500),
        "/slow": lambda _: crawl_is_over.wait(),
        "/huge": page("x" * 200_000),
        "/deep": page("<div>" * 3000),
        "/poster": Reply(b"\x89PNG\r\n", headers={"Content-Type": "image/png"}),
        "/report": Reply(b"%PDF-1.4"),
        "/poster.jpg": Reply(b"\xff\xd8\xff"),
        "/calendar?month=1": calendar,
        "/logout": page(),
        "/film/41": in_turn(Reply(status=429, headers={"Retry-After": "0.1"}), film(41)),
        "/film/42": in_turn(Reply(status=503), film(42)),
        "/film/43?PHPSESSID=1": lambda _: film(43, [f"/film/43?PHPSESSID={next(tokens)}"]),
        "/film/44": page('<meta http-equiv="refresh" content="30; url=/film/44">' + film(44)),
        "/film/45": Reply(film(45).encode() + b"caf\xe9", headers={"Content-Type": "text/html"}),
        f"/film/46?visitor={next(tokens)}": with_new_token,
        "/film/47": sets_cookie_first,
    }
    links = [*odd, "/gone", elsewhere, secret.as_uri(), "mailto:a@example.com", "http://[oops"]
    listed = sitemap("urlset", "url", f"{server.url}/film/40", elsewhere, secret.as_uri())
    index = sitemap("sitemapindex", "sitemap", "/a.gz", "/index.xml", elsewhere, secret.as_uri())
    server.site = {
        **film_site(PLAIN_FILMS, links),
        **{target.partition("?")[0]: answer for target, answer in odd.items()},
        "/loop/b": redirect("/loop/a"),
        "/film/40": film(40),
        "/robots.txt": "User-agent: *\nDisallow: /private\nSitemap: /index.xml",
        "/index.xml": Reply(index, headers={"Content-Type": "application/xml"}),
        "/a.gz": Reply(
            gzip.compress(listed.encode()), headers={"Content-Type": "application/gzip"}
        ),
    }
    limits = ["-s", "DOWNLOAD_TIMEOUT=3", "-s", "RETRY_TIMES=1", "-s", "DOWNLOAD_MAXSIZE=100000"]
    result = crawl(folder, server.url + "/", "-a", "deny=/print/", *limits)
    crawl_is_over.set()
    return SimpleNamespace(result=result, server=server, other=other, folder=folder)


def test_every_film_is_got_once_in_spite_of_it_all(live):
    assert live.result.returncode == 0, live.result.stderr
    assert numbers_in(live.folder / "items.jsonl") == [*range(PLAIN_FILMS), *range(40, 48)]


def test_each_kind_of_fault_is_counted(live):
    assert skipped(live.result) == {
        "not HTML": 3,
        "not found": 3,
        "redirected off the site": 2,
        "forbidden by robots.txt": 1,
        "left in an endless series": 1,
        "a link that acts": 1,
        "too large": 1,
        "nested too deeply": 1,
        "answered with a server error": 1,
        "caught in a redirect loop": 1,
        "not answered in time": 1,
        "the same page again under another URL": 1,
    }


def test_a_summary_stands_in_for_the_log(live):
    lines = live.result.stderr.splitlines()
    assert "  title  100%" in lines
    assert lines[-1] == "Wrote items.jsonl"
    assert len(lines) <= 20


def test_no_link_redirect_or_sitemap_leads_off_the_site(live):
    assert live.other.visits == []


@pytest.mark.parametrize("path", ["/private/plans", "/print/1", "/logout", "/poster.jpg"])
def test_what_is_forbidden_denied_or_useless_is_never_requested(live, path):
    assert path not in live.server.paths


def test_the_user_agent_is_honest(live):
    agents = {visit.headers["User-Agent"].partition("/")[0] for visit in live.server.visits}
    assert agents == {"redundancy-spiders"}


def test_urls_like_the_learned_ones_come_first(live):
    before = live.server.paths[: live.server.paths.index("/deep")]
    assert sum(path.startswith("/film/") for path in before) >= PLAIN_FILMS


def test_traps_cost_a_bounded_number_of_requests(live):
    visits = Counter(live.server.paths)
    assert BARREN_PAGES <= visits["/calendar"] <= BARREN_PAGES + 1
    assert (visits["/film/43"], visits["/film/46"], visits["/loop/a"]) == (1, 2, 2)
