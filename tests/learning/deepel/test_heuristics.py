"""The paper's heuristics, one at a time."""

import pytest
from lxml import etree

from redundancy_spiders import train
from redundancy_spiders.learning.methods.deepel import detect_domain
from redundancy_spiders.pages.page import Page
from redundancy_spiders.wrappers.engine import extract
from tests.learning.deepel.shops import (
    BOOKS,
    CARS,
    Car,
    built_in,
    learn,
    page_of,
    results,
    table,
    truth,
)


def offer(car, name="{0.make} {0.model}"):
    return f"""<div class="offer"><a href="/item/{car.n}">{name.format(car)}</a>
    <p>{car.year}</p><p>${car.price:,}</p></div>"""


def test_hei_known_values_in_forms_and_scripts_are_no_records():
    options = "".join(f"<option>{car.make} {car.model} {car.year}</option>" for car in CARS * 4)
    page = page_of(f"<select>{options}</select><div>{''.join(map(offer, CARS[:3]))}</div>")
    assert table(learn(page, "cars"), page, ["price"]) == truth(CARS[:3], ["price"])


def test_ham_a_misspelled_make_still_marks_a_record():
    makes = ["Volkswagon", "Chevrolett", "Mitsubishy", "Lamborghni"]
    stock = [car._replace(make=make) for car, make in zip(CARS, makes, strict=False)]
    page = results(lambda car: offer(car, "<b>{0.make}</b>"), stock)
    assert table(learn(page, "cars"), page, ["make", "price"]) == truth(stock, ["make", "price"])


def test_her_the_longest_list_of_matches_wins_over_a_featured_few():
    featured = "".join(f"<li><b>{c.make} {c.model}</b><i>${c.price:,}</i></li>" for c in CARS[:2])
    page = page_of(f"<ul>{featured}</ul><div>{''.join(map(offer, CARS[2:]))}</div>")
    assert table(learn(page, "cars"), page, ["year"]) == truth(CARS[2:], ["year"])


def test_hdd_a_list_of_something_else_has_no_domain():
    jobs = "".join(f"<div><a href='/{n}'>Night porter</a><p>Leeds</p></div>" for n in range(8))
    domains = [built_in("cars"), built_in("books")]
    assert detect_domain([page_of(jobs)], domains) is None
    assert detect_domain([results(offer, CARS)], domains).name == "cars"


def test_hdc_a_model_implies_its_make_and_the_item_says_so():
    stock = [*CARS[:4], CARS[6], Car(9, "Fiat", "Zephyrino", "", 2011, 4300, 1, "Red", 3)]
    page = results(lambda car: offer(car, "{0.model}"), stock)
    items = extract(learn(page, "cars"), page)
    assert (items[0]["model"], items[0]["make"], items[0]["_filled"]) == (
        "Fusion",
        "Ford",
        ["make"],
    )
    assert (items[-1]["make"], items[-1]["_filled"]) == (None, None)


def test_a_record_printed_twice_is_one_though_its_buttons_lead_elsewhere():
    def twice(car):
        return "".join(
            offer(car).replace("</div>", f'<a class="go" href="/{screen}/{car.n}">Buy</a></div>')
            for screen in ("desk", "phone")
        )

    page = results(twice, CARS)
    assert table(learn(page, "cars"), page, ["price"]) == truth(CARS, ["price"])


def test_column_headings_may_stand_under_a_title():
    names = ["price", "make", "model", "mileage"]
    rows = [[name.title() for name in names], *([getattr(c, n) for n in names] for c in CARS)]
    cells = "".join("<tr>" + "".join(f"<td>{v}</td>" for v in row) + "</tr>" for row in rows)
    page = page_of(f"<table><tr><td colspan=4>Used cars</td></tr>{cells}</table>")
    assert table(learn(page, "cars"), page, names) == truth(CARS, names)


@pytest.mark.parametrize("typed", ["${}", "{}"])
def test_three_typed_records_teach_a_new_domain_from_result_pages(typed):
    def entry(book):
        return f"""<div><h3><a href="/item/{book.n}">{book.title}</a></h3>
        <p>Used from ${book.price * 0.7:.2f}</p><p>${book.price:.2f}</p></div>"""

    html = etree.tostring(results(entry, BOOKS).root, encoding="unicode")
    seeds = [{"title": b.title, "price": typed.format(f"{b.price:.2f}")} for b in BOOKS[:3]]
    later = [html.replace("</a></h3>", f" {n}</a></h3>").replace("$", f"${n}") for n in (1, 2)]
    wrapper = train("things", [*later, html], seeds=seeds)
    items = extract(wrapper, Page.parse("https://shop.example/", html))
    assert [(item["title"], item["price"]) for item in items] == [
        (book.title, typed.format(f"{book.price:.2f}")) for book in BOOKS
    ]
