import csv
import json

import pytest
import sqlalchemy as sql
from lxml import etree

from redundancy_spiders.feeds.store.database import connect
from redundancy_spiders.tables.reading import read_table
from tests.support.runner import error_of, read_items


def reads(xpath, **options):
    return {"rules": [{"xpath": xpath}], **options}


ATTRIBUTES = {
    "title": reads("//h1"),
    "cast": {
        "records": {"xpath": "//li"},
        "fields": {"actor": reads("b"), "born": reads("i", type="year")},
    },
    "specs": {
        "type": "pairs",
        "records": {"xpath": "//tr"},
        "fields": {"label": reads("th"), "value": reads("td")},
    },
}
HEAT = (
    "<h1>Heat</h1><ul><li><b>=Al|Bob</b></li><li><b>Val</b><i>1959</i></li></ul>"
    "<table><tr><th>Run time <></th><td>170 min</td></tr></table>"
)
CAST = [{"actor": "=Al|Bob", "born": None}, {"actor": "Val", "born": 1959}]


@pytest.fixture
def crawl(scrapy, tmp_path):
    (tmp_path / "pages").mkdir()
    (tmp_path / "pages/1.html").write_text("<h1>Koyaanisqatsi</h1>")
    (tmp_path / "pages/2.html").write_text(HEAT)
    wrapper = {"format": 2, "site": "s", "domain": "films", "method": "typed"}
    (tmp_path / "w.json").write_text(json.dumps(wrapper | {"attributes": ATTRIBUTES}))
    return lambda *more: scrapy(
        "crawl", "site", "-a", "wrapper=w.json", "-a", "source=pages", *more
    )


def lines_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    return [line[2:] for line in (header, *sorted(rows))]


def test_each_format_holds_the_groups_and_gives_them_back(crawl, tmp_path):
    names = ["f.jsonl", "f.csv", "f.xlsx", "f.json", "f.xml"]
    result = crawl(*(f"-O{name}" for name in names))
    assert result.returncode == 0, result.stderr
    heat = read_items(tmp_path / "f.jsonl")[1]
    assert (heat["cast"], heat["specs"]) == (CAST, {"Run time <>": "170 min"})
    assert lines_of(tmp_path / "f.csv") == [
        ["title", "cast.actor", "cast.born", "specs.label", "specs.value"],
        ["Koyaanisqatsi", "", "", "", ""],
        ["Heat", r"'=Al\|Bob|Val", "|1959", "Run time <>", "170 min"],
    ]
    assert etree.parse(tmp_path / "f.xml").findtext("*/specs/value/label") == "Run time <>"
    first, *others = (read_table(tmp_path / name) for name in names[:4])
    assert all((table.rows, table.groups) == (first.rows, first.groups) for table in others)


def test_rows_gives_a_row_for_each_child_in_every_feed(crawl, tmp_path):
    fields = "FEED_EXPORT_FIELDS=url,site,title,cast"
    result = crawl("-a", "rows=cast", "-s", fields, "-Of.jsonl", "-Of.csv", "-Of.xlsx", "-Of.xml")
    assert result.returncode == 0, result.stderr
    assert [list(item.items())[2:] for item in read_items(tmp_path / "f.jsonl")] == [
        [("title", title), ("cast.actor", actor), ("cast.born", born)]
        for title, actor, born in [
            ("Koyaanisqatsi", None, None),
            ("Heat", "=Al|Bob", None),
            ("Heat", "Val", 1959),
        ]
    ]
    assert lines_of(tmp_path / "f.csv")[-1] == ["Heat", "Val", "1959"]
    assert len(read_table(tmp_path / "f.xlsx").rows) == 3
    assert len(etree.parse(tmp_path / "f.xml").getroot()) == 3
    assert "Choose from cast, specs" in error_of(crawl("-a", "rows=title"))


def test_the_store_has_a_table_for_each_group(crawl, store_url, tmp_path):
    engine = connect(store_url)

    def stored(columns, group):
        assert crawl("-s", f"STORE={store_url}").returncode == 0
        query = f"SELECT title, {columns} FROM films JOIN films__{group} USING (_key) ORDER BY 2"
        with engine.connect() as connection:
            return connection.execute(sql.text(query)).all()

    expected = [("Heat", 1, "=Al|Bob", None), ("Heat", 2, "Val", 1959)]
    assert stored("_position, actor, born", "cast") == expected
    assert stored("label, value", "specs") == [("Heat", "Run time <>", "170 min")]
    (tmp_path / "pages/2.html").write_text("<h1>Heat</h1><li><b>Jon</b>")
    assert stored("actor", "cast") == [("Heat", "Jon")]
    engine.dispose()
