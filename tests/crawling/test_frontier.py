"""Every crawl ends, and none leaves records behind. The sites are walked without a network."""

import heapq
from itertools import count
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit

import pytest
from lxml import etree

from redundancy_spiders.crawling.exploring import Explorer
from redundancy_spiders.crawling.frontier import BARREN_CRAWL, BARREN_PAGES, BARREN_TRIES
from redundancy_spiders.crawling.misses import Missed
from redundancy_spiders.sites.links import Link

SITE = "https://example.com"
FILMS = [f"/film/{number}" for number in range(12)]
FILTERS = "abcdefghijklmnzq"


def walk(site, learned=("/film/*",)):
    """The records found and the requests made. `site` gives a URL's record and its links."""
    explorer, order = Explorer(SimpleNamespace(), learned, reads_lists=False), count()
    queue, seen, records, requests = [(0, 0, f"{SITE}/", {})], {f"{SITE}/"}, set(), 0
    while queue:
        *_, url, meta = heapq.heappop(queue)
        try:
            explorer.admit(url, meta)
        except Missed:
            continue
        requests += 1
        assert requests < 5 * BARREN_CRAWL, "it does not end"
        record, paths = site(urlsplit(url).path, dict(parse_qsl(urlsplit(url).query)))
        links = [Link(SITE + path, "", etree.Element("a")) for path in paths]
        is_new = record is not None and record not in records
        records.add(record)
        explorer.idle.visit(url, repr((record, paths if record is None else ())).encode())
        for link, options in explorer.from_page(url, meta, links, record is not None, is_new):
            if link not in seen:
                seen.add(link)
                heapq.heappush(queue, (-options["priority"], -next(order), link, options["meta"]))
    return len(records - {None}), requests


def word(number):
    return "".join(chr(ord("a") + int(digit)) for digit in str(number))


def with_films(other_pages):
    return lambda path, query: (path, []) if path in FILMS else (None, other_pages(path, query))


def test_filters_that_combine():
    def listing(_, query):
        return FILMS + ["/?" + "&".join(f"{k}=1" for k in sorted({*query, f})) for f in FILTERS]

    records, requests = walk(with_films(listing))
    assert records == len(FILMS)
    assert requests <= 1 + len(FILMS) + len(FILTERS) * BARREN_TRIES


@pytest.mark.slow
def test_filters_that_combine_in_the_path():
    def listing(path, _):
        chosen = set(path.split("/")) - {""}
        return FILMS + ["/" + "/".join(sorted({*chosen, f})) for f in FILTERS]

    assert walk(with_films(listing))[0] == len(FILMS)


@pytest.mark.parametrize(
    ("spell", "branches", "most"),
    [(str, 1, BARREN_PAGES + 20), (str, 3, BARREN_PAGES + 60), (word, 9, BARREN_CRAWL + 150)],
)
def test_an_endless_run_of_empty_pages_with_urls_like_a_records(spell, branches, most):
    numbers = count(100)

    def empty(path, _):
        more = [f"/film/{spell(next(numbers))}" for _ in range(branches)]
        return more + FILMS * (path == "/")

    records, requests = walk(with_films(empty))
    assert records == len(FILMS)
    assert requests <= most


def test_an_endless_list_of_empty_pages():
    def listing(path, query):
        n = int(query.get("page", 0))
        more = [f"/?page={n + 1}", *(f"/film/{100 + 5 * n + k}" for k in range(5))]
        return (more if n else FILMS + more) if path == "/" else []

    assert walk(with_films(listing))[0] == len(FILMS)


@pytest.mark.parametrize("learned", [["/film/*"], []])
def test_a_long_list_is_read_to_its_end_and_its_sortings_are_left(learned):
    pages = 2 * BARREN_PAGES

    def site(path, query):
        if path != "/":
            return path, []
        n, sort = int(query.get("page", 0)), query.get("sort", "name")
        further = [f"/?page={n + 1}&sort={sort}"] * (n + 1 < pages)
        return None, [f"/film/{n}", *further, f"/?page={n}&sort=year"]

    records, requests = walk(site, learned)
    assert records == pages
    assert requests < 3 * pages


def test_a_filter_that_alone_shows_some_records_is_followed():
    def site(path, query):
        if path != "/":
            return path, []
        shown = ["/film/rare"] if query.get("genre") == "0" else FILMS
        return None, shown + [f"/?genre={genre}" for genre in range(5 * BARREN_TRIES)]

    assert walk(site)[0] == len(FILMS) + 1


def test_hubs_share_the_credit_for_records_further_down():
    def site(path, _):
        if path.startswith("/film/"):
            return path, []
        if path == "/":
            return None, [f"/studio/{n}" for n in range(2 * BARREN_PAGES)]
        return None, [f"/film/{path.split('/')[2]}" if path.endswith("s") else f"{path}/films"]

    assert walk(site, learned=[])[0] == 2 * BARREN_PAGES


def test_a_large_blog_does_not_hide_a_deep_shop():
    posts, hubs = count(), ["/shop", "/shop/a", "/shop/a/b", "/shop/a/b/c", "/shop/a/b/c/d"]

    def other(path, _):
        if path in hubs:
            return hubs[hubs.index(path) + 1 :][:1] or FILMS
        return ["/shop", f"/blog/{word(next(posts))}"]

    assert walk(with_films(other))[0] == len(FILMS)


def test_a_parameter_that_changes_nothing_is_left_and_a_key_is_not():
    def site(path, query):
        if path == "/":
            tagged = [f"/film/{n}?from={place}" for n in range(50) for place in "abcd"]
            return None, tagged + [f"/show?id={n}" for n in range(50)]
        return (path, query.get("id")), []

    records, requests = walk(site)
    assert records == 100
    assert requests < 150


def test_a_relative_link_that_never_fails():
    assert walk(lambda path, _: (None, [path.rstrip("/") + "/more/news"]))[1] == 4
