"""Corrections, on a shop whose pages leave no doubt about the right value."""

import shlex

import pytest
from msgspec.structs import replace

from redundancy_spiders.errors import UserError
from redundancy_spiders.learning.methods.base import RunnerUp
from redundancy_spiders.learning.training.correcting.fixing import fix, read_correction
from redundancy_spiders.learning.training.correcting.questions import questions
from redundancy_spiders.learning.training.finishing import Trained
from redundancy_spiders.learning.training.sites import TrainingSite, with_corrected_pages
from redundancy_spiders.learning.training.trainer import Options, Training
from redundancy_spiders.pages.page import Page
from redundancy_spiders.scraper.report.corrections import fix_command
from redundancy_spiders.scraper.report.page import render_report
from redundancy_spiders.tables.domains.model import Attribute, Domain, Record
from redundancy_spiders.wrappers.engine import extract, joined
from redundancy_spiders.wrappers.model import Answer, Field, Follow, Wrapper
from redundancy_spiders.wrappers.recognition import PageTest
from redundancy_spiders.wrappers.records import Records
from redundancy_spiders.wrappers.rules import Rule
from tests.learning.training.library import (
    HOST,
    Stored,
    book,
    classic,
    frame,
    modern,
    path_of,
    word,
)

NUMBERS = range(14)


def url(number):
    return HOST + path_of(number)


def pages_of(html, numbers=NUMBERS):
    return [Page.parse(url(n), html(n)) for n in numbers]


def row(number, confidence=0.9):
    return Field((Rule(f"//table/tr[{number}]/td"),), confidence=confidence)


def wrapper_of(**fields):
    return Wrapper("a", "library", "auto", {"title": Field((Rule("//h1"),)), **fields})


def fixed(wrapper, pages, at, *arguments, forget=False):
    return fix(wrapper, pages[at], pages, read_correction(arguments, wrapper), forget).wrapper


def column(wrapper, pages, name):
    return [item[name] for page in pages for item in extract(wrapper, page)]


def truth(name, numbers=NUMBERS):
    return [book(n)[name] for n in numbers]


PAGES = pages_of(lambda n: classic(book(n)))
MISTAKEN = wrapper_of(author=row(2), year=row(3))


@pytest.fixture(scope="module")
def corrected():
    return fixed(MISTAKEN, PAGES, 3, f"Author={book(3)['author']}")


def test_one_value_corrects_its_column_and_no_other(corrected):
    assert column(corrected, PAGES, "author") == truth("author")
    assert list(corrected.attributes) == ["title", "author", "year"]
    assert all(corrected.attributes[n] == MISTAKEN.attributes[n] for n in ("title", "year"))
    assert corrected.corrections == (Answer(url(3), {"author": (book(3)["author"],)}),)


def test_a_new_name_adds_a_column_which_earlier_answers_say_nothing_of(corrected):
    wider = fixed(corrected, PAGES, 5, f"publisher={book(5)['publisher']}")
    assert column(wider, PAGES, "publisher") == truth("publisher")
    assert wider.attributes["author"] == corrected.attributes["author"]


def test_a_header_gives_a_type_and_bars_give_a_list():
    def tags(n):
        return [word(n + 40 * k) for k in range(1 + n % 3)]

    pages = pages_of(lambda n: classic(book(n) | {"tags": ", ".join(tags(n))}))
    new = fixed(MISTAKEN, pages, 2, f"tags={'|'.join(tags(2))}", f"year:year={book(2)['year']}")
    assert column(new, pages, "tags") == list(map(tags, NUMBERS))
    assert column(new, pages, "year") == list(map(int, truth("year")))


def test_no_value_turns_a_position_into_a_label():
    def values(n):
        return {name: v for name, v in book(n).items() if name != "author" or n % 4}

    pages = pages_of(lambda n: classic(values(n)))
    new = fixed(wrapper_of(author=row(1)), pages, 4, "author=")
    assert column(new, pages, "author") == [values(n).get("author") for n in NUMBERS]


def test_no_value_drops_a_placeholder():
    pages = pages_of(lambda n: classic(book(n) | ({} if n % 5 else {"author": "Ask us"})))
    new = fixed(wrapper_of(author=row(1)), pages, 5, "author=")
    assert column(new, pages, "author") == [book(n)["author"] if n % 5 else None for n in NUMBERS]


def test_a_column_that_the_site_lacks_goes_only_when_that_is_meant():
    invented = wrapper_of(translator=row(1))
    with pytest.raises(UserError, match="--forget removes the column"):
        fixed(invented, PAGES, 1, "translator=")
    new = fixed(invented, PAGES, 1, "translator=", forget=True)
    assert (list(new.attributes), list(new.missing)) == (["title"], ["translator"])


def test_a_rare_design_gets_a_rule_of_its_own_and_the_rest_keep_theirs():
    pages = pages_of(lambda n: (modern if n == 6 else classic)(book(n)))
    new = fixed(wrapper_of(author=row(1)), pages, 6, f"author={book(6)['author']}")
    assert column(new, pages, "author") == truth("author")
    unseen = [Page.parse(url(50), modern(book(50)))]
    assert column(new, unseen, "author") == truth("author", [50])


@pytest.mark.parametrize(
    ("at", "argument", "reason"),
    [
        (2, f"author={book(2)['author']}x", f"not on {url(2)}. The nearest text is '{word(7)} "),
        (2, f"author={book(2)['publisher']}", f"contradicts an earlier example: .* on {url(3)}"),
        (3, f"author={book(3)['publisher']}", f"contradicts an earlier example: .* on {url(3)}"),
        (3, "author=", "contradicts an earlier example"),
        (2, "author=", "contradicts an earlier example"),
        (2, "autor=", "There is no attribute autor"),
        (2, "author", "is not ATTR=VALUE"),
        (2, "url=x", "a crawl fills it in"),
        (2, "year:year=soon", "holds a year"),
    ],
)
def test_what_cannot_be_is_explained(corrected, at, argument, reason):
    with pytest.raises(UserError, match=reason):
        fixed(corrected, PAGES, at, argument)


def test_an_earlier_answer_can_be_taken_back(corrected):
    new = fixed(corrected, PAGES, 2, f"author={book(2)['publisher']}", forget=True)
    assert column(new, PAGES, "author") == truth("publisher")
    assert [answer.url for answer in new.corrections] == [url(2)]


def test_a_pinned_rule_is_not_overruled():
    pinned = wrapper_of(author=Field((Rule("//table/tr[2]/td", pinned=True),)))
    with pytest.raises(UserError, match="is pinned"):
        fixed(pinned, PAGES, 1, f"author={book(1)['author']}")


def listing(numbers):
    cards = "".join(
        f'<li><a href="{path_of(n)}">{book(n)["title"]}</a><i class="by">{book(n)["author"]}</i>'
        f'<b class="press">{book(n)["publisher"]}</b></li>'
        for n in numbers
    )
    return Page.parse(f"{HOST}/list", frame("Books", f"<ul>{cards}</ul>"))


LISTED = Wrapper(
    "a",
    "library",
    "auto",
    {"title": Field((Rule("a"),)), "author": Field((Rule("b"),))},
    records=Records("//li", Rule("a/@href")),
)


def test_on_a_result_page_the_value_finds_its_record_which_is_known_when_it_has_moved():
    pages = [listing(NUMBERS)]
    new = fixed(LISTED, pages, 0, f"author={book(9)['author']}")
    assert column(new, pages, "author") == truth("author")
    with pytest.raises(UserError, match="contradicts an earlier example"):
        fixed(new, [listing(range(5, 12))], 0, f"author={book(5)['publisher']}")


def test_a_value_that_several_records_show_needs_another_or_the_link():
    pages, shared = [listing(NUMBERS)], f"publisher={book(2)['publisher']}"
    with pytest.raises(UserError, match=r"2 records on .* could be meant"):
        fixed(LISTED, pages, 0, shared)
    for telling in (f"title={book(9)['title']}", f"link={path_of(9)}"):
        new = fixed(LISTED, pages, 0, shared, telling)
        assert column(new, pages, "publisher") == truth("publisher")
        assert new.corrections[0].record == (url(9),)
        assert new.attributes["title"] == LISTED.attributes["title"]


def test_a_followed_attribute_is_corrected_on_the_page_of_its_record():
    follow = Follow(("year",), PageTest(("//table",), 1))
    old = replace(LISTED, attributes=LISTED.attributes | {"year": row(1)}, follow=follow)
    new = fixed(old, PAGES, 2, f"year={book(2)['year']}")
    rows = extract(new, listing(NUMBERS))
    assert [joined(new, *pair)["year"] for pair in zip(rows, PAGES, strict=True)] == truth("year")
    assert new.attributes["author"] == old.attributes["author"]


def trained_again(earlier, design, seeds=(1, 4, 7)):
    """From seeds that give the author and the title, and no other column."""
    attributes = [Attribute("title", identifies=True), Attribute("author")]
    records = [
        Record({a.name: (book(n)[a.name],) for a in attributes}, url(n), True) for n in seeds
    ]
    domain = Domain("library", {each.name: each for each in attributes}, tuple(records))
    site = TrainingSite("a", None, Stored({path_of(n): design(book(n)) for n in NUMBERS}))
    training = Training([with_corrected_pages(site, earlier)], domain, Options(size=8))
    training.sample_stored()
    return training.learn({"a": earlier} if earlier else {})["a"]


def test_the_seeds_bind_a_later_correction_and_training_holds_to_the_corrections():
    first = trained_again(None, classic).wrapper
    with pytest.raises(UserError, match="contradicts an earlier example"):
        fixed(first, PAGES, 2, f"author={book(2)['publisher']}")
    new = fixed(first, PAGES, 2, f"author={book(2)['publisher']}", forget=True)
    new = fixed(new, PAGES, 13, f"year={book(13)['year']}")
    for design in (classic, modern):
        again, pages = trained_again(new, design), pages_of(lambda n, d=design: d(book(n)))
        assert again.wrapper.corrections == new.corrections
        assert column(again.wrapper, pages, "author") == truth("publisher")
        assert column(again.wrapper, pages, "year") == truth("year")
        assert {each.url for each in again.contradictions} == {url(1), url(4), url(7)}


def test_the_question_is_about_a_page_on_which_the_rivals_differ(tmp_path):
    def html(n):
        was = "<s>$99 <o'er></s>".replace("<o", "&lt;o") * (n == 8)
        return frame(book(n)["title"], f"<h1>{book(n)['title']}</h1><p>{was}<b>${n + 1}</b></p>")

    pages = pages_of(html)
    wrapper = wrapper_of(price=Field((Rule("//p/*[1]"),), confidence=0.6))
    items = {page: extract(wrapper, page) for page in pages}
    trained = Trained(wrapper, {"price": [RunnerUp(Rule("//p/b"), 0.8)]}, items, len(pages), 0)
    (question,) = questions(trained)
    command = fix_command(question, wrapper, tmp_path / "a.json")
    assert shlex.split(command)[3:] == [url(8), "price=$99 <o'er>"]
    report = render_report("library", {"a": trained}, tmp_path)
    asked = report.partition("Which is right")[2].partition("</code>\n  </div>")[0]
    assert "<mark>$99 &lt;o&#39;er&gt;</mark>" in asked
    assert "<mark>$9</mark>" in asked
    assert f"scrapy fix {tmp_path / 'a.json'} {url(8)}" in asked

    sure = replace(wrapper.attributes["price"], confidence=0.95)
    assert not questions(Trained(wrapper_of(price=sure), trained.runners_up, items, len(pages), 0))
