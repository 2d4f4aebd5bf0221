"""A type never alters a value."""

import json

import pytest

from redundancy_spiders import extract, train
from redundancy_spiders.learning.training.types import with_types_settled
from redundancy_spiders.pages.page import Page
from redundancy_spiders.tables.domains.model import Attribute, Domain, Record
from redundancy_spiders.values.reading import Notation
from redundancy_spiders.wrappers.model import Field, Wrapper
from redundancy_spiders.wrappers.rules import Rule
from redundancy_spiders.wrappers.steps.cutting import Take
from redundancy_spiders.wrappers.steps.reading import Find, Json
from redundancy_spiders.wrappers.steps.vocabulary import Counted

KEPT = object()
CELL = Rule("//p")


def wrapper_of(type_name, rule=CELL, **options):
    return Wrapper("s", "d", "typed", {"v": Field((rule,), type_name, **options)})


def value_of(wrapper, html):
    return next((item["v"] for item in extract(wrapper, html, "https://s.example/")), None)


def trained(type_name, sample, *, declared=False, example=None, rule=CELL, lang="en"):
    pages = [Page.parse("", f"<html lang={lang}><p>{text}") for text in sample]
    seeds = (Record({"v": (example,)}, from_seeds=True),) if example else ()
    domain = Domain("d", {"v": Attribute("v", type_name if declared else "text")}, seeds)
    return with_types_settled(wrapper_of(type_name, rule), pages, domain)


DECLARED = {
    "money": {
        "-$5.00": -5,
        "$-5.00": -5,
        "− £1,250.10": -1250.1,
        "Balance: –€3": -3,
        "-5,50 €": -5.5,
        "EUR -7": -7,
        "-$.45": -0.45,
        "Lamp - $5": 5,
        "Model 12 - 500 €": 500,
        "$12.99 - 3 left": 12.99,
        "$5 - 20% off": 5,
        "($5.00)": KEPT,
        "$10 - $20": KEPT,
        "$10–20": KEPT,
        "10-20 €": KEPT,
        "10 € - 20 €": KEPT,
        "$40k to $60k": KEPT,
        "Now £3.50 to £4 each": "£3.50 to £4",
        "Ask us": None,
    },
    "number": {
        "2e-05": 2e-05,
        "1.5E+3": 1500,
        ".75": 0.75,
        "1 1/2": 1.5,
        "0.000000000123": 1.23e-10,
        "1234567890123456789": 1234567890123456789,
        "1234567890123456789.00": 1234567890123456789,
        "0.12345678901234567891": KEPT,
        "70-75": KEPT,
        "70-75%": KEPT,
        "-5 to 3": KEPT,
        "3.10.2": KEPT,
        "1:30": KEPT,
        "3 × 10⁸": KEPT,
        "299¹": 299,
        "4.5 out of 5": 4.5,
    },
    "length": {"-28 m": -28, ".5 km": 0.5, "10–15 cm": KEPT},
    "duration": {"10 to 15 minutes": KEPT, "1h - 2h": KEPT},
    "year": {"(2008–2013)": "2008–2013", "2010-06-01": 2010},
    "date": {"5–12 May 2024": KEPT, "1 May 2024 to 3 June 2024": KEPT},
    "url": {"/go?to=https://b.example/": "https://s.example/go?to=https://b.example/"},
}


@pytest.mark.parametrize("type_name", DECLARED)
def test_a_declared_type_keeps_signs_digits_and_ranges(type_name):
    expected = {text: text if v is KEPT else v for text, v in DECLARED[type_name].items()}
    assert {text: value_of(wrapper_of(type_name), f"<p>{text}") for text in expected} == expected


@pytest.mark.parametrize(
    ("type_name", "sample", "read", "kept"),
    [
        (
            "number",
            ["10115", "1,204"],
            {"7": 7, "-3": -3, "12,500": 12500, "0": 0},
            ["01977", "70-75", "364, 2024", "5B", "12E3", "+49", "500+", "&lt;5", "n/a", "1.709"],
        ),
        ("number", ["1.1", "2.7"], {"3.0": 3, "3.25": 3.25}, ["3.10", "3.1.4", "1,5", "3.1b"]),
        ("number", ["4.25", "3.10"], {"4.50": 4.5, "1,200": 1200}, ["4.500"]),
        ("number", ["850", "1.200"], {"26.900": 26900}, ["1.5"]),
        ("number", ["850", "1.2k"], {"27K": 27000}, []),
        ("money", ["$5.00"], {"-$1.50": -1.5, "$1.709": 1.709}, ["Free", "from $5", "$5/kg"]),
        ("date", ["2 May 2024"], {"3 May 2024": "2024-05-03"}, ["03/04/2024", "2024-05-03 09:30"]),
    ],
)
def test_a_guessed_type_keeps_what_does_not_wholly_fit(type_name, sample, read, kept):
    wrapper = trained(type_name, sample)
    expected = read | {text: text.replace("&lt;", "<") for text in kept}
    assert {text: value_of(wrapper, f"<p>{text}") for text in expected} == expected


def test_the_language_of_the_page_settles_a_guessed_point():
    assert value_of(trained("money", ["26.900 €"], lang="de"), "<p>1.709 €") == 1709
    assert value_of(trained("money", ["26.900 €"]), "<p>1.709 €") == "1.709 €"


def test_a_range_is_cut_only_where_an_example_cuts_it():
    rule, sample = Rule("//p", (Find("money"),)), ["At $5 each", "At $7 - $9 each"]
    whole, cut = (trained("money", sample, declared=True, example=e, rule=rule) for e in "57")
    assert [value_of(each, "<p>At $1 - $2 each") for each in (whole, cut)] == ["$1 - $2", 1]


@pytest.mark.parametrize(
    "rule",
    [
        Rule(data="ld+json", path=("n",)),
        Rule(data="ld+json", path=("n",), steps=(Take(0),)),
        Rule("//script/text()", (Json(("n",)),)),
    ],
)
def test_a_number_of_json_is_read_as_json_spells_it(rule):
    wrapper = wrapper_of("number", rule, notation=Notation(decimal=","))
    given = [1.709, 2e-05, -1.5e-30, 2**63 - 1, "1.709"]
    scripts = (f'<script type="application/ld+json">{json.dumps({"n": n})}</script>' for n in given)
    assert [value_of(wrapper, each) for each in scripts] == [*given[:-1], 1709]


def test_a_discovered_column_is_marked_as_a_guess():
    def page(cells):
        names = "Ash Birch Cedar Elm Fir Hazel Larch Maple Oak Pine".split()
        rows = (f"<tr><td>{name} Depot<td>{cell}" for name, cell in zip(names, cells, strict=True))
        return f"<h1>Depots</h1><table><tr><th>Name<th>Staff{''.join(rows)}</table>"

    wrapper = train("depots", [page(range(101, 171, 7))], discover=True)
    later = ["01977", "70-75", *range(8)]
    assert [item["staff"] for item in extract(wrapper, page(later))] == later


def test_a_number_of_json_that_no_feed_could_hold_stays_text():
    wrapper = wrapper_of("number", Rule("//script/text()", (Json(("n",)),)))
    assert value_of(wrapper, '<script>{"n": 1e999999999}</script>') == "1e999999999"


@pytest.mark.parametrize("step", [Find("number"), Counted(("seats",))])
@pytest.mark.parametrize("type_name", ["text", "number"])
def test_a_number_that_is_found_in_a_text_keeps_its_sign_and_its_range(type_name, step):
    wrapper = trained(type_name, ["Has 4 seats", "Has 9 seats"], rule=Rule("//p", (step,)))
    later = ["70-75", "-2", "6"]
    assert [str(value_of(wrapper, f"<p>Has {each} seats")) for each in later] == later
