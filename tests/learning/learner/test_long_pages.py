"""A very long list is learned from a part of it, and its late oddities still come out right."""

import json

from redundancy_spiders.learning.learner.trees.nodes import trees_of
from redundancy_spiders.pages.page import Page
from redundancy_spiders.scraper.core import Scraper

SIZE, LATE = 1400, 1250
TOWNS = "Oban Mallaig Uig Tarbert Scrabster Gourock Largs".split()


def ferries(size):
    return [
        {"ferry": f"Puffin {n}", "harbour": TOWNS[n % 7], "seats": 40 + n * 17 % 300}
        for n in range(size)
    ]


def table(records):
    rows = ("".join(f"<td>{value}</td>" for value in each.values()) for each in records)
    return f"<table><tr><th>Ferry<th>Harbour<th>Seats</tr><tr>{'</tr><tr>'.join(rows)}</tr></table>"


def rows_of(path, text):
    path.write_text(text)
    rows = Scraper.learn(path).rows
    return [{n: row[n] for n in row if n not in ("url", "site", "link")} for row in rows]


def test_a_late_subtotal_is_left_out_and_a_late_text_stays(tmp_path):
    records = ferries(SIZE)
    records[LATE + 9]["seats"] = "about 90"
    total = {"ferry": "Total", "harbour": "", "seats": sum(r["seats"] for r in records[:LATE])}
    shown = [*records[:LATE], total, *records[LATE:]]
    assert rows_of(tmp_path / "ferries.html", table(shown)) == records


def test_a_late_key_gets_a_column(tmp_path):
    records = ferries(SIZE)
    records[LATE]["note"] = "in dock"
    rows = rows_of(tmp_path / "ferries.json", json.dumps(records))
    assert rows == [{"note": None} | each for each in records]


def test_the_surveyed_tree_hardly_grows_and_keeps_odd_rows():
    def texts(size):
        records = ferries(size)
        records[size - 100] = {"notice": "No sailings"}
        root = Page.parse("", table(records)).root
        return [node.text for node in trees_of(0, root, is_thinned=True)[0].texts]

    short, long = texts(SIZE), texts(4 * SIZE)
    assert len(short) < len(long) < 1.1 * len(short)
    assert {"Puffin 0", "No sailings", f"Puffin {4 * SIZE - 1}"} <= set(long)
