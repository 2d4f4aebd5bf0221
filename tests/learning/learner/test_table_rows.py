"""Which parts of a table are its records."""

import json

import pytest

from redundancy_spiders.learning.learner import SiteLearner, lists_records
from redundancy_spiders.pages.grid import HEADING
from redundancy_spiders.pages.page import Page
from redundancy_spiders.tables.domains.model import Domain
from redundancy_spiders.wrappers.paths import documents
from redundancy_spiders.wrappers.records import Records

HEAD = ("Ferry", "Harbour", "Seats", "Fare")
FERRIES = [
    (name, harbour, str(40 + 17 * at), f"${9 + 2 * at}.50")
    for at, (name, harbour) in enumerate(
        zip(
            "Puffin Gannet Fulmar Petrel Skua Tern Eider Curlew".split(),
            "Oban Mallaig Uig Tarbert Scrabster Gourock Largs Troon".split(),
            strict=True,
        )
    )
]


def row(cells, tag="td", mark="{}"):
    return "<tr>" + "".join(f"<{tag}>{mark.format(cell)}</{tag}>" for cell in cells) + "</tr>"


def records_in(markup):
    page = Page.parse("https://ferries.test/", f"<title>Ferries</title><h1>Ferries</h1>{markup}")
    return SiteLearner.of_lists([page], Domain("records", {})).site.records.within(page.root)


def cells_in(markup):
    return [tuple("".join(cell.itertext()) for cell in each) for each in records_in(markup)]


BODY = [row(each) for each in FERRIES]
SEATS = str(sum(int(each[2]) for each in FERRIES))


@pytest.mark.parametrize(
    "rows",
    [
        [row(HEAD, "th"), *BODY, row(("Total", "", SEATS, ""))],
        [row(HEAD, "th"), *BODY, row(("Total of 8 boats", "", SEATS, ""))],
        [row(HEAD, "th"), *BODY, f"<tfoot>{row(('Fleet', '', SEATS, ''))}</tfoot>"],
        [row(HEAD, "th"), *BODY[:4], row(("Summe", "", "1", ""), mark="<b>{}</b>"), *BODY[4:]],
        [row(HEAD, "th"), *BODY[:4], row(HEAD, mark="<b>{}</b>"), *BODY[4:]],
        [row(HEAD), *BODY[:4], row(HEAD), *BODY[4:]],
        BODY,
    ],
)
def test_totals_and_headers_are_no_records(rows):
    assert cells_in(f"<table>{''.join(rows)}</table>") == FERRIES


def test_a_record_may_be_called_total():
    ferries = [*FERRIES[:3], ("Total", "Ayr", "12", "$4.50"), *FERRIES[3:]]
    assert cells_in(f"<table>{row(HEAD, 'th')}{''.join(map(row, ferries))}</table>") == ferries


def test_a_banner_gives_its_text_to_the_rows_below():
    north, south = (f"<tr><td colspan=4>{side}</td></tr>" for side in ("North", "South"))
    rows = [row(HEAD, "th"), north, *BODY[:5], south, *BODY[5:]]
    found = records_in(f"<table>{''.join(rows)}</table>")
    assert [each.get(HEADING) for each in found] == ["North"] * 5 + ["South"] * 3


def test_records_may_stand_side_by_side():
    rows = [row(one + other) for one, other in zip(FERRIES[::2], FERRIES[1::2], strict=True)]
    assert cells_in(f"<table>{row(HEAD * 2, 'th')}{''.join(rows)}</table>") == FERRIES


def test_records_may_be_columns():
    ferries = [(*each, f"{20 + at} m") for at, each in enumerate(FERRIES[:4])]
    names, *facts = zip((*HEAD, "Length"), *ferries, strict=True)
    assert cells_in(f"<table>{row(names, 'th')}{''.join(map(row, facts))}</table>") == ferries


def test_a_cell_reaches_down_to_the_end_of_its_group_and_no_further():
    page = Page.parse(
        "",
        "<table><tbody><tr><td rowspan=0>a</td><td>1</td></tr><tr><td>2</td></tr></tbody>"
        "<tbody><tr><td rowspan=9>b</td><td>3</td></tr></tbody>"
        "<tbody><tr><td>c</td><td>4</td></tr></tbody></table>",
    )
    rows = Records("//tr", grid=True).within(page.root)
    assert ["".join(each.itertext()) for each in rows] == ["a1", "a2", "b3", "c4"]


@pytest.mark.parametrize(
    "reply",
    [
        {"columns": HEAD, "rows": FERRIES},
        {"meta": {"fields": [{"name": each} for each in HEAD]}, "data": FERRIES},
        [HEAD, *FERRIES],
    ],
)
def test_rows_that_are_arrays_take_the_names_beside_them(reply):
    page = Page.parse("https://ferries.test/", json.dumps(reply))
    records = SiteLearner.of_lists([page], Domain("records", {})).site.records.within(page.root)
    found = [each for record in records for each in documents(None, record)]
    assert found == [dict(zip(HEAD, each, strict=True)) for each in FERRIES]


def test_a_lone_page_lists_its_table_however_much_else_it_says(monkeypatch):
    monkeypatch.setattr(f"{lists_records.__module__}.chance_of_list", lambda survey: 0)
    table = row(("Ferry", "Harbour", "Seats", "Fare"), "th") + "".join(BODY)
    for markup, is_list in ((f"<table>{table}</table>", True), ("<p>No sailings.</p>", False)):
        page = Page.parse("https://ferries.test/", f"<h1>Ferries</h1>{markup}")
        assert lists_records([page], Domain("records", {}), is_expected=True) == is_list
