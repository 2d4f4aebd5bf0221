"""A column has its record's own value, whole, or none."""

import pytest

from redundancy_spiders.learning.sampling.related import without_related
from redundancy_spiders.learning.training.correcting.fixing import fix, read_correction
from redundancy_spiders.pages.page import Page
from redundancy_spiders.wrappers.engine import extract
from redundancy_spiders.wrappers.model import Field, Wrapper
from redundancy_spiders.wrappers.records import Records
from redundancy_spiders.wrappers.rules import Rule
from tests.learning.training.test_following import WINES, document
from tests.support.runner import read_items

MEDALS = {1: "Gold Vine", 5: "Critics Choice", 8: "Old Cellar Cup"}


def corrected_column(card, name, value):
    cards = "".join(f"<li><h3>{WINES[n]['name']}</h3>{card(n)}</li>" for n in range(12))
    page = Page.parse("http://shop.test/", f"<ul>{cards}</ul>")
    wrapper = Wrapper("s", "d", "auto", {"name": Field((Rule("./h3"),))}, records=Records("//li"))
    fixed = fix(wrapper, page, [page], read_correction([f"{name}={value}"], wrapper)).wrapper
    return [item[name] for item in extract(fixed, page)]


@pytest.mark.parametrize("medals", [MEDALS, {5: MEDALS[5]}])
@pytest.mark.parametrize(
    ("medal", "card"),
    [
        ("<p class=k>{}</p>", "{0}<p>{1}</p>"),
        ("<p>{}</p>", "{0}<p class=by>{1}</p>"),
        ("<i class='tag a'>{}</i>", "<div><i class='tag b'>{1}</i>{0}</div>"),
        ("<dt>Won</dt><dd>{}</dd>", "<dl>{0}<dt>By</dt><dd>{1}</dd></dl>"),
    ],
)
def test_a_fix_leaves_the_gaps_of_a_sparse_column_empty(medal, card, medals):
    def html(n):
        return card.format(medal.format(medals[n]) if n in medals else "", WINES[n]["maker"])

    assert corrected_column(html, "medal", MEDALS[5]) == [medals.get(n) for n in range(12)]


def test_a_fix_with_an_offer_still_reads_the_usual_prices():
    def html(n):
        return "<b class=offer>$3.25</b>" * (n == 2) + f"<b class=price>${n + 10}.50</b>"

    expected = ["$3.25" if n == 2 else f"${n + 10}.50" for n in range(12)]
    assert corrected_column(html, "price", "$3.25") == expected


@pytest.mark.parametrize(
    ("box", "is_kept"),
    [
        ("<h2>Seen lately</h2><ul><li><h3>{link}</h3><p>Sold out</p></li></ul>", False),
        ("<div><h4>Seen lately</h4><div><img src=a.jpg>{link}<b>Sold out</b></div></div>", False),
        ("<h3>Next vintage</h3><p>{link}</p><p class=own>Sold out</p>", True),
        ("<h2>Notes</h2><div><p>Sold out</p>See {link}</div>", True),
    ],
)
def test_a_box_with_one_other_record_says_nothing(box, is_kept):
    def page(n):
        link = f"<a href=/wine/{(n + 1) % 4}>{WINES[(n + 1) % 4]['name']}</a>"
        html = f"<h1>{WINES[n]['name']}</h1>{box.format(link=link)}<dl><dd>Own fact</dd></dl>"
        return Page.parse(f"http://shop.test/wine/{n}", html)

    pages = [page(n) for n in range(4)]
    texts = [node.text for node in without_related(pages, pages)[0].texts]
    assert "Own fact" in texts
    assert ("Sold out" in texts) == is_kept


@pytest.mark.slow
def test_a_followed_body_is_the_whole_text_and_not_its_teaser(tmp_path, serve, scrapy):
    def paragraph(n, k):
        wine = WINES[n + k]
        return "We tasted the {name} of {year} at {maker}, slowly, on day {0}.".format(
            k + 2, **wine
        )

    def teaser(n):
        return f"Why nobody at {WINES[n]['maker']} will forget the harvest of {WINES[n]['year']}."

    texts = [[paragraph(n, k) for k in range(4 + n % 3)] for n in range(10)]
    site, cards = {}, ""
    for n, text in enumerate(texts):
        name, story = WINES[n]["name"], "".join(f"<p>{each}</p>" for each in text)
        site[f"/post/{n}"] = document(name, f"<h1>{name}</h1><div class=content>{story}</div>")
        cards += (
            f"<article><h2><a href=/post/{n}>{name}</a></h2><p class=text>{teaser(n)}</p></article>"
        )
    server = serve(site | {"/wines": document("Posts", cards)})
    done = scrapy("table", f"{server.url}/wines", "--follow", "--columns=title,body", "-Oa.jsonl")
    assert done.returncode == 0, done.stderr
    assert [item["body"] for item in read_items(tmp_path / "a.jsonl")] == list(
        map("\n\n".join, texts)
    )
