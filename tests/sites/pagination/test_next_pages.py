import json

import pytest

from redundancy_spiders.pages.page import Page
from redundancy_spiders.sites.pagination import api, envelope_of, next_pages
from redundancy_spiders.sites.pagination.turns import Turn

SITE = "http://site.test"
ROWS = [{"id": 1, "next": "/record/2"}, {"id": 2}]


def after(address, text, header=""):
    page = Page.parse(SITE + address, text)
    if page.is_json:
        _, turns = api.read(Turn(page.url), envelope_of(page), {"link": header})
        urls = [turn.url for turn in turns]
    else:
        urls = next_pages(page, header)
    return urls[0].removeprefix(SITE) if urls else None


@pytest.mark.parametrize(
    ("address", "html", "expected"),
    [
        ("/tea", "<link rel=next href=/on>", "/on"),
        ("/tea", "<a href=/book/7>Next</a><a href='?page=2'>Suivant ›</a>", "/tea?page=2"),
        ("/", "<a href=list-2.html>Next</a>", "/list-2.html"),
        ("/l-2", "<a href=l-1>1</a> | <b>2</b> | <a href=l-3>3</a> <a href=l-4>4</a>", "/l-3"),
        ("/l-3", "<a href=l-2>2</a><a href=l-3>3</a><a href=l-4>4</a><a href=l-9>»</a>", "/l-4"),
        ("/t", "<a href='?start=0'>1</a><a href='?start=20'>2</a>", "/t?start=20"),
        ("/page/2/", "<p class=nav-next><a href=/>Newer</a><p><a href=../3/>Older</a>", "/page/3/"),
        ("/t?p=4&per_page=50", "<a href='?p=5&per_page=50'>ሌላ</a>", "/t?p=5&per_page=50"),
        ("/", "<button data-url=/batch/b>Mehr laden</button>", "/batch/b"),
        ("/", "<a href=# class=js-load-more data-href='more?after=x'></a>", "/more?after=x"),
        ("/", "<ul data-next-page-url=/batch/b></ul>", "/batch/b"),
        ("/rows", "<tr hx-get='/rows?page=2' hx-trigger=revealed><td>Tea", "/rows?page=2"),
        ("/t", """<button onclick="location.href='/t?n=2'">Next</button>""", "/t?n=2"),
        ("/t", """<span onclick="go('/t/2.html')">›</span>""", "/t/2.html"),
        ("/t", "<select><option value='?page=1'><option value='?page=2'></select>", "/t?page=2"),
        ("/t", """<a href=# onclick="go('?page=' + n)">Next</a>""", None),
        ("/t?page=3", "<a href='?page=2'>2</a> 3 <span>Next</span>", None),
        ("/t?page=3", "<div class=pager><a href='?page=2' class=next>Newer</a></div>", None),
        ("/t", "<a href='?doors=2'>2</a><a href=/book/7>Next</a>", None),
        ("/", "<a href='/?p=2'>A post</a><a href=/p/2>A product</a>", None),
        ("/", "<a href=/with-2-doors/>2</a><img class=show-more data-url=/arrow>", None),
        ("/", "<button data-url=/cart/7>Buy</button><a href=# class=next>Next</a>", None),
    ],
)
def test_html(address, html, expected):
    assert after(address, html) == expected


@pytest.mark.parametrize(
    ("address", "envelope", "expected"),
    [
        ("/a", {"next": "/a?x=2"}, "/a?x=2"),
        ("/a", {"_links": {"next": {"href": f"{SITE}/b"}}}, "/b"),
        ("/a", {"links": [{"rel": "next", "href": "/b"}]}, "/b"),
        ("/a", {"@odata.nextLink": "a?$skip=2"}, "/a?$skip=2"),
        ("/a?q=b+c", {"meta": {"next_cursor": "/x+="}}, "/a?q=b+c&cursor=%2Fx%2B%3D"),
        ("/a?pageToken=x", {"nextPageToken": "y"}, "/a?pageToken=y"),
        ("/a", {"nextPageToken": "y"}, "/a?pageToken=y"),
        ("/a", {"pageInfo": {"endCursor": "y", "hasNextPage": True}}, "/a?after=y"),
        ("/a", {"next_page": 2}, "/a?page=2"),
        ("/a?page=0", {}, "/a?page=1"),
        ("/a?page[number]=2", {}, "/a?page%5Bnumber%5D=3"),
        ("/a", {"current_page": 1, "last_page": 2}, "/a?page=2"),
        ("/a/page/2.json", {}, "/a/page/3.json"),
        ("/a?limit=2&offset=4", {}, "/a?limit=2&offset=6"),
        ("/a", {"skip": 0, "total": 3}, "/a?skip=2"),
        ("/a", {"total": 3}, "/a?page=1"),
        ("/a", {}, None),
        ("/a?page=2", {"next": None}, None),
        ("/a?page=2", {"total_pages": 2}, None),
        ("/a?offset=4", {"total": 5}, None),
        ("/a", {"cursor": "y", "has_more": False}, None),
        ("/a?page=2", {"rows": []}, None),
    ],
)
def test_json(address, envelope, expected):
    assert after(address, json.dumps({"rows": ROWS} | envelope)) == expected


def test_a_link_header_names_the_next_page_and_the_end():
    header = '</a?page=1>; rel="prev first", </a?x=1,2>; title="<on>; rel=last"; rel=next'
    assert after("/a?page=2", json.dumps(ROWS), header) == "/a?x=1,2"
    assert after("/a?page=2", json.dumps(ROWS), header.partition(", ")[0]) is None
