from itertools import chain

import pytest

from redundancy_spiders.forms.model import Submission, forms_of
from redundancy_spiders.forms.pagination import next_submissions
from redundancy_spiders.pages.page import Page
from redundancy_spiders.sites.pagination import next_pages

URL = "http://site.test/find?q=a"


def after_page_two(html):
    page = Page.parse(URL, html)
    links = map(Submission, next_pages(page, number=2))
    return next(chain(links, next_submissions(page, 2, forms_of(page, html), [URL])), None)


@pytest.mark.parametrize(
    "html",
    [
        "<head><link rel=next href=/right></head>",
        "<a href='?page=1'>Previous</a><a href='?page=3&right'>Next »</a>",
        "<a href='?start=40&right'>Next 20 &gt;</a>",
        "<a href=/right/seite-3>Nächste Seite</a>",
        "<a href='?n=3&right'>下一页</a>",
        "<a href='?n=3&right'><img alt='Página siguiente'></a>",
        "<ul class=pagination><li class=page-next><a href=/right><i></i></a></ul>",
        "<a href='?p=9'>»</a><a href='?p=3&right'>›</a>",
        "<a href='?p=1'>1</a> 2 <a href='?p=3&right'>3</a><a href='?p=9'>»</a>",
        "<a href='?doors=3'>3</a><div class=pager><a href=/right>[3]</a></div>",
        "<a href=# class=carousel-next>Next</a><a href='?page=3&right'>3</a>",
        "<a href='?doors=3&page=1'>3</a><a href='?page=2&right'>3</a>",
        "<a href=/p/17>Next</a><a href='?page=3&right'>Next</a>",
        "<a href=/book/next>Next</a><a href='?page=3&right'>›</a>",
    ],
)
def test_the_next_page_is_found(html):
    assert "right" in after_page_two(html).url


@pytest.mark.parametrize(
    "html",
    [
        "<a href='?page=1'>1</a> 2 <span>Next</span>",
        "<a href='?doors=3&page=1'>3</a><a href=/book/7>Next</a>",
        "<div class=pager><a href='javascript:more()'>Next</a><a href='http://[x'>›</a></div>",
        "<form action=/wizard class=pager><button>Next</button></form>",
        "<form class=pager><input name=email><button>Next</button></form>",
        "<form id=checkout><button name=page value=3>Next</button></form>",
    ],
)
def test_nothing_else_passes_for_it(html):
    assert after_page_two(html) is None


def test_a_button_posts_its_form():
    html = """<form method=post action=/find><input type=hidden name=q value=a>
        <button name=page value=1>Back</button><button name=page value=3>Next</button></form>"""
    assert after_page_two(html).body == b"q=a&page=3"


def test_a_post_back_link_posts_the_form_around_it():
    html = """<form method=post><input type=hidden name=__VIEWSTATE value=v>
        <a href="javascript:__doPostBack('grid','Page$3')">3</a></form>"""
    assert after_page_two(html).body == b"__VIEWSTATE=v&__EVENTTARGET=grid&__EVENTARGUMENT=Page%243"
