"""A list is read column by column, and a long one only once."""

import json

from msgspec.structs import replace

from redundancy_spiders.pages.page import Page
from redundancy_spiders.wrappers.engine import extract, extract_record, record_nodes
from redundancy_spiders.wrappers.model import Field, Wrapper
from redundancy_spiders.wrappers.records import Records
from redundancy_spiders.wrappers.rules import Rule

CELLS = ["<b>$4.50</b>", "<b>ask</b><b>$7</b>", "<b>ask</b><i>£9</i>", "<i>£2</i>", "<b>ask</b>"]
PRICE = Field((Rule("b"), Rule("i")), "money")


def wrapper_of(records, **fields):
    return Wrapper("stall", "fruit", "auto", fields, records=records)


def test_a_cell_that_the_first_text_does_not_settle_is_read_as_in_one_record():
    page = Page.parse("", "".join(f"<p><u>Plum</u>{cell}</p>" for cell in CELLS))
    wrapper = wrapper_of(
        Records("//p"),
        name=Field((Rule("u"),)),
        price=PRICE,
        guess=replace(PRICE, guessed=True),
        every=replace(PRICE, is_list=True),
    )
    items = extract(wrapper, page)
    assert items == [extract_record(wrapper, page, node) for node in record_nodes(wrapper, page)]
    assert [item["price"] for item in items] == [4.5, 7, 9, 2, None]
    assert [item["_price_currency"] for item in items] == ["$", "$", "£", "£", None]
    assert items[-1]["guess"] == "ask"


def test_a_number_and_a_text_of_one_spelling_are_read_apart():
    page = Page.parse("", json.dumps([{"mass": 1.709}, {"mass": "1.709"}]))
    field = Field((Rule(path=("mass",)),), "number")
    field = replace(field, notation=replace(field.notation, decimal=","))
    items = extract(wrapper_of(Records(data="application/json"), mass=field), page)
    assert [item["mass"] for item in items] == [1.709, 1709]


def test_a_long_page_is_read_again_only_for_other_rules_or_another_text():
    html = f"<p>{CELLS[2]}{' ' * 200}</p>" * 1100
    page, wrapper = Page.shared("", html), wrapper_of(Records("//p"), price=PRICE)
    first = extract(wrapper, page)[0]
    assert extract(replace(wrapper), Page.shared("", html))[0] is first
    assert extract(wrapper, Page.shared("", html.replace("9", "8")))[0]["price"] == 8
    as_text = wrapper_of(Records("//p"), price=replace(PRICE, type="text"))
    assert extract(as_text, page)[0]["price"] == "ask"
