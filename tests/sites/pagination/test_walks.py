"""Whole lists, walked in this process against sites that are functions of a request."""

import json
import re
from urllib.parse import parse_qsl, urlsplit

import pytest
from scrapy.crawler import Crawler
from scrapy.statscollectors import MemoryStatsCollector

from redundancy_spiders.crawling import lists, misses
from redundancy_spiders.crawling.lists import Lists
from redundancy_spiders.crawling.outcome import SHORTFALL
from redundancy_spiders.crawling.reading import SentPage
from redundancy_spiders.pages.page import Page
from redundancy_spiders.sites.pagination.turns import Turn
from redundancy_spiders.sites.pagination.walk import Walk
from redundancy_spiders.spiders.idle import IdleSpider

SITE = "http://site.test"
BOATS = [{"id": f"b{n}", "boat": f"Boat {n}"} for n in range(23)]


@pytest.fixture(autouse=True)
def no_browser(monkeypatch):
    monkeypatch.setattr(lists, "find_spec", lambda _: None)


def walked(site, address="/boats", body=None, **arguments):
    """The names that a crawl gets, and its complaint.

    The site gives HTML, JSON with or without headers, or a status.
    """
    crawler = Crawler(IdleSpider)
    crawler.stats = MemoryStatsCollector(crawler)
    crawler.spider = IdleSpider(None, source=SITE + address, **arguments)
    walker, names = Lists(crawler), []
    walk = Walk(Turn(SITE + address, body and json.dumps(body).encode()))
    while not walk.is_over:
        url, sent = walk.turn.url, (walk.turn.body or b"").decode()
        fields = json.loads(sent) if sent.startswith("{") else dict(parse_qsl(sent))
        reply = site(dict(parse_qsl(urlsplit(url).query)) | fields)
        if isinstance(reply, int):
            walk = walker.past(walk, misses.of_status(reply))
            continue
        reply, headers = reply if isinstance(reply, tuple) else (reply, {})
        text = reply if isinstance(reply, str) else json.dumps(reply)
        page = Page.parse(url, text)
        nodes = page.root.findall(".//li[@class='boat']")
        shown = [node.text for node in nodes]
        if page.is_json:
            nodes = shown = [boat["boat"] for boat in BOATS if f'"{boat["boat"]}"' in text]
        new = [name for name in shown if name not in names]
        names += new
        walk = walker.after(walk, SentPage(page, text, "utf-8", headers), nodes, new and len(shown))
    walker.report(walk)
    return names, crawler.stats.get_value(SHORTFALL, "")


def at(start):
    return BOATS[int(start) :][:10]


def from_1(fields, name="page"):
    return at(10 * int(fields.get(name, 1)) - 10)


def after_id(boat):
    return at(int(boat[1:]) + 1 if boat else 0)


def connection(cursor):
    boats = after_id(cursor)
    info = {"hasNextPage": boats[-1] != BOATS[-1], "endCursor": boats[-1]["id"]}
    return {"data": {"boats": {"edges": [{"node": each} for each in boats], "pageInfo": info}}}


def by_token(token):
    start = int(token[1:]) if token else 0
    return {"items": at(start), "meta": {"next_cursor": f"t{start + 10}" if start < 20 else ""}}


APIS = {
    "only a count, and start": lambda f: {
        "result": {"count": 23, "results": at(f.get("start", 0))}
    },
    "only a total, pages from 0": lambda f: {"total": 23, "boats": at(10 * int(f.get("page", 0)))},
    "only a total, pages from 1": lambda f: {"total": 23, "boats": from_1(f)},
    "no sign at all": from_1,
    "totals in headers": lambda f: (from_1(f) or 400, {"x-wp-total": "23"}),
    "a page's own total": lambda f: {
        "total": len(from_1(f)),
        "page": f.get("page", 1),
        "b": from_1(f),
    },
    "a position in a group": lambda f: {
        "data": at(start := int(f.get("pagination[start]", 0))),
        "meta": {"pagination": {"start": start, "limit": 10, "total": 23}},
    },
    "the last id": lambda f: {
        "data": (boats := after_id(f.get("starting_after"))),
        "has_more": len(boats) == 10,
    },
    "a token under another name": lambda f: by_token(f.get("page_token")),
    "a token sent as the page": lambda f: {
        "data": (boats := after_id(f.get("page"))) if f.get("page", "b")[0] == "b" else None,
        "next_page": boats[-1]["id"] if len(boats) == 10 else None,
    },
    "a next address without end": lambda f: {
        "records": at(offset := int(f.get("offset", 0))),
        "_links": {"next": f"/boats?offset={offset + 10}"},
    },
    "the host behind a proxy": lambda f: {
        "results": from_1(f),
        "next": f"http://inner:8000/boats?page={int(f.get('page', 1)) + 1}"
        if len(from_1(f)) == 10
        else None,
    },
    "an array round it": lambda f: [{"page": int(f.get("page", 1)), "pages": 3}, from_1(f)],
}


@pytest.mark.parametrize("name", APIS)
def test_an_api_gives_every_row(name):
    assert walked(APIS[name]) == ([boat["boat"] for boat in BOATS], "")


@pytest.mark.parametrize(
    ("body", "site"),
    [
        ({"size": 10}, lambda f: {"hits": {"total": {"value": 23}, "hits": at(f.get("from", 0))}}),
        (
            {"query": "{ boats(first: 10, after: null) { ... } }"},
            lambda f: connection(re.search(r'after: (?:null|"(.*?)")', f["query"])[1]),
        ),
        (
            {"query": {"range": {"year": {"from": 1990}}}},
            lambda f: {"total": 23, "hits": at(f.get("from", 0))},
        ),
        ({"paging": {"page": 1}}, lambda f: from_1(f["paging"])),
        (
            {"query": "query($c: ID) { boats(after: $c) { ... } }"},
            lambda f: connection(f.get("variables", {}).get("c")),
        ),
    ],
)
def test_an_api_is_paged_in_the_body(body, site):
    assert walked(site, body=body) == ([boat["boat"] for boat in BOATS], "")


@pytest.mark.parametrize(
    ("second", "words"),
    [
        (400, "HTTP 400"),
        (503, "server error"),
        ({"success": False, "message": "Quota used"}, "Quota used"),
        ("<p>Are you human?", "challenge"),
    ],
)
def test_a_counted_page_that_is_not_given_is_lost(second, words):
    names, complaint = walked(lambda f: second if f["page"] == "2" else at(0), "/boats?page=1")
    assert len(names) == 10
    assert words in complaint


def test_an_api_that_goes_on_in_an_unknown_way_is_short():
    for promise in ({"has_more": True}, {"next_token": "x"}, {"total": 23}, {"pages": 3}):
        assert walked(lambda _, promise=promise: {"boats": at(0)} | promise)[1].startswith("Got 1")


def test_a_start_in_the_middle_and_a_denied_page_are_the_users_choice():
    site = APIS["only a total, pages from 1"]
    assert walked(site, "/boats?page=2") == ([boat["boat"] for boat in BOATS[10:]], "")
    assert walked(site, "/boats?page=1", deny="page=2")[1] == ""


def listing(boats, before="", after=""):
    rows = "".join(f"<li class=boat>{boat['boat']}" for boat in boats)
    return f"<title>Boats</title><h1>Boats</h1><p>{before}</p><ul>{rows}</ul>{after}"


NEXT = "<a href='?page=2'>Next</a>"


@pytest.mark.parametrize(
    ("before", "after", "second", "words"),
    [
        ("", NEXT, listing([]), ""),
        ("", NEXT, "<p>No results.", ""),
        ("", NEXT, listing(at(0)), ""),
        ("", NEXT, 404, "HTTP 404"),
        ("", NEXT, "<h1>Boats</h1><p>Something went wrong.", "notice"),
        ("10 boats", NEXT, 404, ""),
        ("", "<a rel=next href='/story?page=x'>A story</a>", "<a href=/a>a</a>" * 3, ""),
        ("", "<a href='http://other.test/list?page=2'>Next</a>", None, "off the site"),
        ("23 boats", "", None, "10 of the 23 rows"),
        ("Page 1 of 3", NEXT, listing(at(0)), "1 of the 3 pages"),
        ("21 boats", NEXT, listing(BOATS[10:19]), ""),
        ("About 25 results", NEXT, listing(at(10)), ""),
        ("", "<button>Load more</button>", None, "pip install"),
        ("", "<div class=load-more>Load more</div>", None, "pip install"),
        ("", "<div class=pager><button disabled>Next</button></div>", None, ""),
        ("", "<div class=carousel><button>Next</button></div>", None, ""),
        ("10 boats", "<button>Show more</button>", None, ""),
    ],
)
def test_a_page_ends_its_list_only_on_evidence(before, after, second, words):
    _, complaint = walked(lambda f: second if f else listing(at(0), before, after))
    assert words in complaint
    assert bool(complaint) == bool(words)


def test_a_grid_is_paged_by_its_post_backs_though_its_form_has_a_login():
    def site(fields):
        number = int(fields.get("__EVENTARGUMENT", "Page$1")[5:])
        link = f"""<a href="javascript:__doPostBack('grid','Page${number + 1}')">...</a>"""
        boats = listing(from_1({"page": number}), after=link * (number < 3))
        return f"<form method=post><input type=password name=word>{boats}</form>"

    assert walked(site) == ([boat["boat"] for boat in BOATS], "")


def test_an_index_gives_each_letter_unless_it_is_of_something_else():
    def site(fields, address="?letter="):
        letter = fields.get("letter", "A")
        index = "".join(f"<a href='{address}{each}'>{each}</a>" for each in "ABCDEF")
        boats = [{"boat": letter + end} for end in ("da", "va") if letter != "C"]
        return listing(boats, index)

    names, complaint = walked(site)
    assert (len(names), complaint) == (10, "")
    assert walked(lambda fields: site(fields, "/skippers?letter=")) == (["Ada", "Ava"], "")
