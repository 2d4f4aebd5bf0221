import json
from datetime import date, datetime

import pytest
from openpyxl import Workbook, load_workbook
from pyarrow.parquet import read_table as read_parquet
from scrapy.settings import Settings

from redundancy_spiders import errors
from redundancy_spiders.feeds.command_output import Outputs
from redundancy_spiders.tables.diff.diffing import diff
from redundancy_spiders.tables.formats import xlsx_writing
from redundancy_spiders.tables.reading import read_table


def reads(xpath, **options):
    return {"rules": [{"xpath": xpath}], **options}


ATTRIBUTES = {
    "title": reads("//h1"),
    "price": reads("//em", type="money"),
    "shown": reads("//time", type="date"),
    "home": reads("//a/@href", type="url"),
    "tags": reads("//u", is_list=True),
    "prizes": reads("//s", type="year", is_list=True),
    "cast": {
        "records": {"xpath": "//li"},
        "fields": {"name": reads("b"), "born": reads("i", type="date")},
    },
    "specs": {
        "type": "pairs",
        "records": {"xpath": "//tr"},
        "fields": {"label": reads("th"), "value": reads("td")},
    },
}
PAGES = [
    "<h1>Dune | Part One</h1><em>$1,200.50</em><time>3 May 2021</time><u>a|b</u><u>c</u>"
    "<a href='https://dune.test/'>x</a><li><b>Al|Bo</b><li><b>Cy</b><i>2 June 1959</i></li>"
    "<table><tr><th>Sound</th><td>Mono</td></tr></table>",
    "<h1>=1+1</h1><em>$10 - $20</em><time>June 2010</time><a href='file:///etc/x'>x</a>",
]


@pytest.fixture
def write(tmp_path):
    settings = Settings()
    settings.setmodule("redundancy_spiders.settings")

    def write(name, items):
        Outputs([str(tmp_path / name)], settings).write(lambda: items, {})
        return tmp_path / name

    return write


def test_a_crawl_gives_a_workbook_and_a_parquet_file_that_are_ready_to_use(scrapy, tmp_path):
    (tmp_path / "pages").mkdir()
    for number, page in enumerate(PAGES):
        (tmp_path / f"pages/{number}.html").write_text(page)
    wrapper = {"format": 2, "site": "s", "domain": "films", "method": "typed"}
    (tmp_path / "w.json").write_text(json.dumps(wrapper | {"attributes": ATTRIBUTES}))
    feeds = "-Of.xlsx", "-Of.parquet", "-Of.jsonl"
    result = scrapy("crawl", "site", "-a", "wrapper=w.json", "-a", "source=pages", *feeds)
    assert result.returncode == 0, result.stderr

    workbook = load_workbook(tmp_path / "f.xlsx")
    sheet = workbook["items"]
    names = [cell.value for cell in sheet[1]]
    assert (names[0], names[-3:]) == ("title", ["url", "site", "_price_currency"])
    dune, other = (dict(zip(names, row, strict=True)) for row in sheet[2:3])
    assert (dune["title"].value, dune["tags"].value) == ("Dune | Part One", r"a\|b|c")
    assert (other["title"].value, other["title"].data_type) == ("=1+1", "s")
    assert (dune["price"].value, dune["price"].number_format) == (1200.5, '"$"#,##0.00')
    assert dune["shown"].value == datetime(2021, 5, 3)
    assert (other["shown"].value, other["shown"].number_format) == (datetime(2010, 6, 1), "yyyy-mm")
    assert (dune["home"].hyperlink.target, other["home"].hyperlink) == ("https://dune.test/", None)
    assert (sheet.freeze_panes, sheet.auto_filter.ref) == ("A2", "A1:M3")
    assert 15 < sheet.column_dimensions["A"].width < 20
    assert workbook.sheetnames == ["items", "cast", "specs"]
    assert [row[:3] for row in workbook["cast"].values] == [
        ("title", "cast.name", "cast.born"),
        ("Dune | Part One", "Al|Bo", None),
        ("Dune | Part One", "Cy", datetime(1959, 6, 2)),
    ]
    with diff(tmp_path / "f.xlsx", tmp_path / "f.jsonl", ()) as found:
        assert list(found.rows()) == []

    table = read_parquet(tmp_path / "f.parquet")
    dune, other = table.to_pylist()
    assert (dune["price"], dune["shown"], dune["tags"]) == (1200.5, date(2021, 5, 3), ["a|b", "c"])
    assert dune["cast"] == [
        {"name": "Al|Bo", "born": None},
        {"name": "Cy", "born": date(1959, 6, 2)},
    ]
    assert dune["specs"] == [("Sound", "Mono")]
    assert (other["_price_text"], other["_shown_text"]) == ("$10 - $20", "2010-06")
    assert table.schema.field("prizes").type.value_type == "int64"  # Though no page has one.


def test_awkward_texts_stand_as_they_are_in_a_workbook_and_read_back(write):
    texts = ["NULO", "#N/A", "'=1", "0306406152", "1.10", "_x0041_", r"a\|b |", "1850-01-02"]
    long = ["word | " * 10_000 + "end", "😀" * 20_000]
    path = write("f.xlsx", [{"name": v, "n": 1} for v in [*texts, *long, "a\x03b", 10**17 + 1]])
    assert read_table(path).values("name") == [*texts, *long, "ab", "100000000000000001"]
    assert read_table(path).names == ["name", "n"]
    sheet = load_workbook(path).active
    header, *rows = sheet.values
    assert header == ("name", "name (part 2)", "name (part 3)", "n")
    assert [row[0] for row in rows[: len(texts)]] == texts
    assert max(len(row[0].encode("utf-16-le")) for row in rows) <= 2 * 32_767
    assert sheet.cell(len(texts) + 2, 1).alignment.wrap_text
    assert sheet.row_dimensions[len(texts) + 2].height == 8 * 15


def test_nothing_is_lost_past_the_limits_on_rows_and_links(write, monkeypatch):
    monkeypatch.setattr(xlsx_writing, "ROWS_A_SHEET", 4)
    monkeypatch.setattr(xlsx_writing, "LINKS_A_SHEET", 2)
    urls = [f"http://a.test/{number}" for number in range(7)]
    path = write("f.xlsx", [{"url": url} for url in urls])
    workbook = load_workbook(path)
    assert workbook.sheetnames == ["items", "items 2", "items 3"]
    assert [bool(cell.hyperlink) for cell in workbook["items 2"]["A"]] == [False, True, True, False]
    assert read_table(path).values("url") == urls


def test_a_workbook_of_the_first_release_reads_as_it_did(tmp_path):
    workbook = Workbook()
    workbook.active.title = "items"
    for row in (["url", "site", "title", "genre"], ["u", "s", r"Dune \| One", "War|Drama"]):
        workbook.active.append(row)
    for cell in workbook.active[2]:
        cell.number_format = "@"
    workbook.save(tmp_path / "old.xlsx")
    [row] = read_table(tmp_path / "old.xlsx").rows
    assert (row["title"], row["genre"]) == (("Dune | One",), ("War", "Drama"))


def test_parquet_loses_no_value_of_a_mixed_column(write):
    values = [1.5, 2**60, 2**70, None]
    items = [{"n": v, "id": 2**60, "list": [1, "a"], "_was": {"n": [1]}} for v in values]
    table = read_parquet(write("f.parquet", items)).to_pydict()
    assert table["n"] == [1.5, None, None, None]
    assert table["_n_text"] == [None, str(2**60), str(2**70), None]
    assert (table["id"][0], table["list"][0], table["_was"][0]) == (2**60, ["1", "a"], [("n", [1])])


def test_parquet_reads_back_as_the_same_items_in_json_do(write, tmp_path):
    shared = {"site": "shop", "tags": ["a|b"], "cast": [{"name": "Ann"}], "facts": {"Size": "L"}}
    prices = [12, 9.5, "$10 - $20", None]
    items = [{"url": f"/{n}", "price": price, **shared} for n, price in enumerate(prices)]
    parquet, lines = write("f.parquet", items), write("f.jsonl", items)
    assert read_table(parquet) == read_table(lines)
    with diff(parquet, write("g.parquet", [*items[:3], items[3] | {"price": 7}])) as found:
        assert [(row["url"], row["price"]) for row in found.rows()] == [("/3", 7)]
    with diff(parquet, lines) as found:
        assert (found.new.length, found.counts.total()) == (4, 0)
    (tmp_path / "cut.parquet").write_bytes(parquet.read_bytes()[:-20])
    with pytest.raises(errors.UserError, match="not a whole Parquet file"):
        read_table(tmp_path / "cut.parquet")


def test_parquet_without_its_extra_is_refused_before_any_work(write, monkeypatch):
    monkeypatch.setattr(errors, "find_spec", lambda name: None)
    with pytest.raises(errors.UserError, match=r"redundancy-spiders\[parquet\]"):
        write("f.parquet", None)
