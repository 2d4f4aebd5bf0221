from itertools import islice

import pytest

from redundancy_spiders.errors import UserError
from redundancy_spiders.forms.model import forms_of
from redundancy_spiders.forms.planning import SearchPlan
from redundancy_spiders.forms.queries import read_queries
from redundancy_spiders.pages.page import Page
from redundancy_spiders.tables.domains.loading import load_domain

DOMAINS = {name: load_domain(name) for name in ("books", "cars", "movies")}
KEYWORDS = "<form><input name=q></form>"
CARS = """<form>
    <select name=n><option value="">Rows<option>100<option>200<option>500</select>
    <select name=f1>
        <option value=0>Todas<option value=7>FIAT (12)<option value=9>Citroen (3)
        <option value=4>Gurgel (1)
    </select>
    <label for=m>Modelo</label><input id=m name=f2> Ano: <input name=f3>
</form>"""


def plan_for(html, queries=()):
    return SearchPlan(forms_of(Page.parse("http://site.test/", html), html), queries)


def searches(plan, *domains, most=50):
    found = plan.searches([DOMAINS[name] for name in domains or DOMAINS])
    return [{k: v for k, v in each.fields if v} for each in islice(found, most)]


def test_every_option_of_the_select_with_known_values_is_searched_for():
    assert searches(plan_for(CARS)) == [{"f1": "7"}, {"f1": "9"}, {"f1": "4"}]


def test_the_catalogues_form_wins_over_the_site_wide_box():
    assert searches(plan_for(KEYWORDS + CARS))[0] == {"f1": "7"}


def test_a_labelled_box_gets_its_attributes_values_the_commonest_first():
    html = "<form>Sort by <input name=s> Preis <input name=a> Verfasser: <input name=b></form>"
    assert searches(plan_for(html), most=1) == [{"b": "J. K. Rowling"}]


def test_a_box_for_several_attributes_gets_the_one_that_finds_most():
    html = "<form><input name=x placeholder='Title, author or ISBN'></form>"
    assert searches(plan_for(html), most=1) == [{"x": "J. K. Rowling"}]


def test_a_whole_label_counts_before_a_word_in_one():
    html = "<form>Model year <input name=a> Make or model <input name=b></form>"
    plan = plan_for(html, [{"make": "Ford", "model": "Ka", "year": "2019"}])
    assert searches(plan) == [{"a": "2019", "b": "Ford Ka"}]


def test_domains_take_turns_in_a_box_that_says_nothing():
    book, car, film = (each["q"] for each in searches(plan_for(KEYWORDS), most=3))
    assert book in DOMAINS["books"].known_values("author")
    assert car in DOMAINS["cars"].known_values("make")
    assert film in DOMAINS["movies"].known_values("title")


def test_a_form_with_no_place_for_known_values_is_sent_as_it_stands():
    html = "<form><select name=region><option>North<option>South</select></form>"
    assert searches(plan_for(html)) == [{"region": "North"}]


def test_columns_go_to_their_attributes_field_or_the_field_of_their_name():
    plan = plan_for(CARS, [{"make": "Citroën", "model": "C3", "year": "2019", "n": "200"}])
    assert searches(plan) == [{"n": "200", "f1": "9", "f2": "C3", "f3": "2019"}]


def test_attributes_without_a_field_share_the_keyword_box():
    plan = plan_for(KEYWORDS, [{"make": "Ford", "model": "Ka"}, {"query": "Ford Ka"}])
    assert searches(plan) == [{"q": "Ford Ka"}]


def test_a_value_that_a_select_lacks_is_reported_and_not_sent():
    plan = plan_for(CARS, [{"query": "Tesla"}, {"query": "fiat"}])
    assert searches(plan) == [{"f1": "7"}]
    assert plan.refused == [{"query": "Tesla"}]


@pytest.mark.parametrize(
    ("query", "message"),
    [({"make": "Tesla"}, "offers none"), ({"fuel": "Diesel"}, r"column fuel.*\(n, f1, f2, f3\)")],
)
def test_queries_that_cannot_be_asked_are_an_error(query, message):
    with pytest.raises(UserError, match=message):
        searches(plan_for(CARS, [query]))


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("q.txt", "Citroën\r\n\r\nFord, red\r\n", [{"query": "Citroën"}, {"query": "Ford, red"}]),
        (
            "q.csv",
            "Make;Model\nFord;Ka\nFiat;\n",
            [{"make": "Ford", "model": "Ka"}, {"make": "Fiat"}],
        ),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_queries_are_lines_or_rows(tmp_path, name, content, expected, encoding):
    (tmp_path / name).write_bytes(content.encode(encoding))
    assert read_queries(tmp_path / name) == expected


def test_a_file_without_queries_is_an_error(tmp_path):
    (tmp_path / "q.txt").write_text("\n")
    with pytest.raises(UserError, match="holds no query"):
        read_queries(tmp_path / "q.txt")
