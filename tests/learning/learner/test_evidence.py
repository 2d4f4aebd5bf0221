"""Each kind of evidence and of rule that the default method has, on its own."""

import json
from dataclasses import replace

import pytest

from redundancy_spiders.learning.methods import method_named
from redundancy_spiders.learning.methods.base import Sample
from redundancy_spiders.tables.domains.model import Attribute, Domain, Record
from tests.learning.methods.sites import SAMPLED, UNSEEN, column, learn, pages_of, printed, true
from tests.learning.training.library import book, classic, domain, frame, modern, word


def showing(body, head=""):
    """A design whose body, and a script in its head, are functions of the book's number."""

    def design(number):
        title = book(number)["title"]
        page = frame(title, f"<h1>{title}</h1>{body(number)}")
        return page.replace("</head>", f"{head and head(number)}</head>")

    return design


def knowing(name, value, numbers=SAMPLED[:12], as_examples=False, **traits):
    """Titles, and one more attribute whose known value is a function of the book's number."""

    def record(number):
        cell = value(number)
        values = {"title": (book(number)["title"],), name: (cell,) if cell == str(cell) else cell}
        return Record(values, f"http://library.test/{number:03}" if as_examples else None, True)

    attributes = {"title": Attribute("title", identifies=True), name: Attribute(name, **traits)}
    return Domain("things", attributes, tuple(map(record, numbers)))


def author(number):
    return book(number)["author"]


@pytest.mark.parametrize(
    "body",
    [
        lambda n: f"<p>Written by {author(n)} in {book(n)['year']}</p>",
        lambda n: "<p><i>{}</i> <b>{}</b></p>".format(*author(n).split()),
        lambda n: f'<img alt="{author(n)}" class="portrait" src="/{n}.jpg">',
        lambda n: f"""<dl><dt>"Who's" it by?</dt><dd>{author(n)}</dd></dl>""",
    ],
    ids=["piece of a text", "across tags", "HTML attribute", "quotes in the label"],
)
def test_three_examples_are_enough(body):
    design = showing(body)
    outcome = learn("auto", design, knowing("x", author, range(3), as_examples=True))
    assert column(outcome, design, "x") == true("author")


def test_declared_data_needs_no_known_record():
    def head(number):
        data = json.dumps({"@type": "Book", "author": {"name": author(number)}})
        return f'<script type="application/ld+json">{data}</script>'

    design = showing(lambda n: "", head)
    known = knowing("writer", author, range(500, 512), properties=("author",))
    assert column(learn("auto", design, known), design, "writer") == true("author")


def test_stale_numbers_still_point_to_their_column():
    def pages(number):
        return 1000 + 977 * (number * 7 % 23)

    design = showing(lambda n: f"<p><i>{pages(n + 3):,}</i><b>{pages(n):,}</b></p>")
    outcome = learn("auto", design, knowing("x", lambda n: str(round(pages(n) * 1.04))))
    assert column(outcome, design, "x") == [f"{pages(n):,}" for n in UNSEEN]


def test_a_second_template_gets_a_fall_back_rule():
    def design(number):
        return (classic if number % 3 else modern)(book(number))

    outcome = learn("auto", design, domain(seeds=SAMPLED[:15]))
    assert column(outcome, design, "author") == true("author")


def test_an_attribute_that_the_site_lacks_is_left_out_with_the_reason():
    design = showing(lambda n: "<a title='Shortcut [R]' href='/recent'>R</a>")
    outcome = learn("auto", design, knowing("rating", lambda n: "R" if n % 2 else "PG"))
    assert "nothing agrees with the known value" in outcome.wrapper.missing["rating"]


def test_a_value_that_the_whole_site_shares_is_still_a_value():
    design = showing(lambda n: f"<p>{author(n)} - Tern Books - Library</p>")
    outcome = learn("auto", design, knowing("x", lambda n: "Tern Books", range(3), True))
    assert column(outcome, design, "x") == ["Tern Books"] * len(UNSEEN)


@pytest.mark.xfail(reason="agreement with the table outweighs the label", strict=True)
def test_a_labelled_list_is_not_cut_to_fit_a_coarser_table():
    def topics(number):
        return [f"{word(top % 5)} :: {word(number + 40)}" for top in (number, number + 1)]

    design = showing(lambda n: "<h3>Topic</h3><ul><li>{}</li><li>{}</li></ul>".format(*topics(n)))
    known = knowing("topic", lambda n: (word(n % 5), word((n + 1) % 5)), is_list=True)
    assert column(learn("auto", design, known), design, "topic") == list(map(topics, UNSEEN))


def test_the_neighbour_of_a_missing_value_is_not_taken_for_it():
    def rating(number):
        return None if number > 2 and number % 2 else ("PG", "Not Rated", "R")[number % 3]

    def body(number):
        shown = f"{rating(number)} <span>|</span> " if rating(number) else ""
        return f"<div class='facts'>{shown}<time>1h {number}min</time></div>"

    design = showing(body)
    outcome = learn("auto", design, knowing("x", rating, range(3), as_examples=True))
    assert column(outcome, design, "x") == list(map(rating, UNSEEN))


@pytest.mark.parametrize("shifts", [(200, 0), (0, 200)])
def test_a_site_without_labels_or_known_records_learns_from_another_site(shifts):
    """Nothing on the site itself tells which of the two names is the author's."""
    bare = showing(lambda n: "<p><i>{}</i> <b>{}</b></p>".format(*(author(n + s) for s in shifts)))
    known = domain(seeds=range(6))
    known = replace(known, attributes={n: known.attributes[n] for n in ("title", "author")})
    samples = [
        Sample("bare", pages_of(bare, range(10, 30), "bare")),
        Sample("labelled", pages_of(printed(classic), range(30), "labelled")),
    ]
    together = method_named("auto").learn(samples, known)["bare"]
    assert column(together, bare, "author") == true("author")


def test_a_rule_takes_the_innermost_element_though_the_title_before_it_recurs():
    def body(number):
        others = "".join(f"<li>{book((number + step) % 20)['title']}</li>" for step in (1, 2, 3))
        return f"<p class='meta'>{book(number)['year']} · Paperback</p><ul>{others}</ul>"

    outcome = learn("auto", showing(body), knowing("x", lambda n: book(n)["year"], type="year"))
    assert outcome.wrapper.attributes["x"].rules[0].xpath == "//p[@class='meta']"


@pytest.mark.xfail(reason="too few fitted cases give a steady ratio weight", strict=True)
def test_numbers_in_another_unit_are_found_by_their_proportion():
    def area(number):
        return 40 + 97 * (number * 7 % 23)

    rows = "<tr><th>Высота</th><td>{}</td></tr><tr><th>Площадь</th><td>{}</td></tr>"
    design = showing(lambda n: f"<table>{rows.format(area(n + 3), area(n))}</table>")
    outcome = learn("auto", design, knowing("sq_mi", lambda n: f"{area(n) / 2.59:.1f}"))
    assert column(outcome, design, "sq_mi") == [str(area(n)) for n in UNSEEN]


@pytest.mark.parametrize("as_examples", [True, False])
def test_a_label_inside_the_text_is_cut_off_and_guards_against_the_next_row(as_examples):
    def weight(number):
        return f"{300 + 37 * number}g" if number % 4 else None

    def body(number):
        optional = f"<li>重量：{weight(number)}</li>" if weight(number) else ""
        return f"<ul><li>著者：{author(number)}</li>{optional}<li>在庫：{number}点</li></ul>"

    numbers = [1, 2, 3] if as_examples else [n for n in SAMPLED if weight(n)]
    design, known = showing(body), knowing("x", weight, numbers, as_examples)
    assert column(learn("auto", design, known), design, "x") == list(map(weight, UNSEEN))
