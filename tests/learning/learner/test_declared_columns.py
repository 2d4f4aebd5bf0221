"""Where a page declares its columns, those are the table's."""

import json

import pytest

from tests.learning.learner.museum import (
    HOST,
    PIECES,
    catalogue,
    details,
    discovered,
    every,
    framed,
    painter,
    room,
    title,
)
from tests.learning.training.library import word


def table(head, cells):
    return catalogue(
        lambda n: "<tr>" + "".join(f"<td>{cell}</td>" for cell in cells(n)) + "</tr>",
        f"<table>{head}{{}}</table>",
    )


def header(*names):
    return "<tr>" + "".join(f"<th>{name}</th>" for name in names) + "</tr>"


def test_every_cell_comes_whole_under_its_heading_and_in_its_order():
    def cells(n):
        maker = f'<a href="/maker/{n}">{painter(n)}</a><br>{room(n)}'
        work = f'<a href="/piece/{n}">{title(n)}</a>'
        return f"{300 + n}, {2001 + n % 3}", work, maker, "Oil", f'<a href="/{n}.pdf">PDF</a>', ""

    head = header("Entry No.", "Work", "Maker", "Medium", "Sheet", "Notes")
    assert list(discovered(table(head, cells)).items()) == [
        ("entry_no", every(lambda n: f"{300 + n}, {2001 + n % 3}")),
        ("work", every(title)),
        ("maker", every(lambda n: f"{painter(n)} {room(n)}")),
        ("maker_url", every(lambda n: f"{HOST}/maker/{n}")),
        ("medium", every(lambda n: "Oil")),
        ("sheet", every(lambda n: f"{HOST}/{n}.pdf")),
        ("notes", every(lambda n: None)),
    ]


def test_a_wide_table_with_two_header_rows_loses_no_column():
    halls = [word(at).lower() for at in range(35)]
    upper = "".join(f"<th colspan=2>{hall}</th>" for hall in halls)
    head = f"<tr><th rowspan=2>Work</th>{upper}</tr>{header(*['In', 'Out'] * len(halls))}"
    found = discovered(table(head, lambda n: [title(n), *range(n, n + 2 * len(halls))]))
    assert list(found) == ["work", *(f"{hall}_{way}" for hall in halls for way in ("in", "out"))]
    assert found[f"{halls[-1]}_out"] == every(lambda n: n + 2 * len(halls) - 1)


def test_every_labelled_fact_of_a_page_is_a_column():
    labels = [word(700 + at) for at in range(40)]

    def body(n):
        facts = (
            f"<dt>{each}</dt><dd>{at + n}, {word(at * n)}</dd>" for at, each in enumerate(labels)
        )
        return f"<dl>{''.join(facts)}<dt>Owner</dt><dd>The city</dd></dl>"

    found = discovered(details(body))
    assert list(found) == ["title", *map(str.lower, labels), "owner"]
    assert found[labels[-1].lower()] == every(lambda n: f"{39 + n}, {word(39 * n)}")


def test_every_key_of_a_reply_is_a_column_but_its_plumbing():
    def piece(n):
        links = {name: [{"href": f"{HOST}/{name}/{n}/{at}"} for at in range(3)] for name in "ab"}
        rare = {"onLoan": True} if n == 9 else {}
        maker = {"name": painter(n), "born": {"year": 1900 + n}}
        rooms = [{"name": room(n)}, {"name": room(n + 1)}]
        own = {"title": {"rendered": title(n)}, "id": n, "kind": "oil", "size": n / 4}
        return own | {"maker": maker, "rooms": rooms, "_links": links, **rare}

    assert discovered({f"{HOST}/api": json.dumps({"pieces": every(piece)})}) == {
        "title": every(title),
        "id": list(PIECES),
        "kind": every(lambda n: "oil"),
        "size": every(lambda n: n / 4),
        "maker_name": every(painter),
        "maker_born_year": every(lambda n: 1900 + n),
        "rooms_name": every(lambda n: [room(n), room(n + 1)]),
        "on_loan": every(lambda n: "true" if n == 9 else None),
    }


def test_data_in_a_script_does_not_outbid_the_list_that_is_shown():
    places = [{"name": word(n), "code": f"C{n}", "url": f"/to/{n}", "size": n} for n in range(200)]
    script = f'<script type="application/json" id="places">{json.dumps(places)}</script>'
    card = '<div><h2><a href="/piece/{}">{}</a></h2><p>{}</p></div>'.format
    cards = "".join(card(n, title(n), painter(n)) for n in PIECES)
    found = discovered({f"{HOST}/works": framed("Works", f"<div>{cards}</div>", script)})
    assert list(found.values()) == [every(title), every(painter)]


def test_a_cell_that_is_a_small_card_is_parted_though_a_picture_link_comes_first():
    def row(n):
        lender = f"""<a href="/lender/{n}"><img src="/face.png"></a>
        <a href="/lender/{n}">{painter(n)}</a><div>{n + 3} May 2021</div>"""
        return title(n), lender, 40 + 7 * n

    found = discovered(table(header("Piece", "Lender", "Days"), row))
    assert found["lender"] == every(painter)
    assert found["date"] == every(lambda n: f"2021-05-{n + 3:02}")


@pytest.mark.parametrize(
    ("spell", "expected"), [(lambda n: f"{n / 4:g}", lambda n: n / 4), ("3.{}".format,) * 2]
)
def test_decimals_of_any_length_are_numbers_unless_one_ends_in_zero(spell, expected):
    pages = table(header("Piece", "Grade"), lambda n: (title(n), spell(n)))
    assert discovered(pages)["grade"] == every(expected)
