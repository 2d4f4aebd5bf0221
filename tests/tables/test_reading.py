import datetime
import json

import pytest
from openpyxl import Workbook

from redundancy_spiders.errors import UserError
from redundancy_spiders.tables.model import ColumnHeader
from redundancy_spiders.tables.reading import Limits, read_table

CLEAN = """title,main_genre,score
1917,War|Drama,8.25
Amélie,Comedy,8.3
"Monsters, Inc.",,8
None,Drama,6.5
"""
ROWS = [
    {"title": ("1917",), "main_genre": ("War", "Drama"), "score": ("8.25",)},
    {"title": ("Amélie",), "main_genre": ("Comedy",), "score": ("8.3",)},
    {"title": ("Monsters, Inc.",), "score": ("8",)},
    {"title": ("None",), "main_genre": ("Drama",), "score": ("6.5",)},
]
OBJECTS = [
    {"title": 1917, "main_genre": ["War", "Drama"], "score": 8.25},
    {"title": "Amélie", "main_genre": ["Comedy"], "score": 8.3},
    {"title": "Monsters, Inc.", "main_genre": None, "score": 8},
    {"title": "None", "main_genre": "Drama", "score": 6.5},
]
SEMICOLONS = CLEAN.replace(",", ";").replace('"Monsters; Inc."', "Monsters, Inc.")
BODY = CLEAN.partition("\n")[2]


@pytest.fixture
def read(tmp_path):
    def read(content, name="films.csv", **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, **options)

    return read


SAVED = {
    "clean": CLEAN,
    "semicolons": SEMICOLONS,
    "tabs": SEMICOLONS.replace(";", "\t"),
    "separator hint": "sep=;\r\n" + SEMICOLONS,
    "decimal commas": SEMICOLONS.replace("8.", "8,").replace("6.", "6,"),
    "old line ends": CLEAN.replace("\n", "\r"),
    "title": "My films, best first\n\n" + CLEAN,
    "padded title": "My films;;\n;;\n" + SEMICOLONS,
    "export details": "Title,My films\nRows,4\n\n" + CLEAN,
    "group names": "Film,,Critics\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n,,\n  \n"),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "row numbers": "".join(f"{n or ''},{line}\n" for n, line in enumerate(CLEAN.splitlines())),
    "header spelling": " TITLE , Main  Genre,Score:\n" + BODY,
    "null marks": CLEAN.replace(",,", ",NULO,"),
    "code fence": f"```csv\n{CLEAN}```\n",
    **{e: CLEAN.encode(e) for e in ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"]},
    "json": json.dumps(OBJECTS, indent=2),
    "json in an object": json.dumps({"count": 4, "films": OBJECTS}),
    "json lines": "\n\n".join(map(json.dumps, OBJECTS)),
    "json appended": json.dumps(OBJECTS[:2]) + json.dumps(OBJECTS[2:]),
    "json from a sheet": json.dumps([{k: "|".join(v) for k, v in row.items()} for row in ROWS]),
}


@pytest.mark.parametrize("way", SAVED)
def test_one_table_however_it_was_saved(read, way):
    table = read(SAVED[way])
    assert table.names == ["title", "main_genre", "score"]
    assert table.rows == ROWS


def test_a_workbook_is_read_as_it_is_shown(tmp_path):
    workbook = Workbook()
    workbook.active.append(["Notes on the next sheet"])
    sheet = workbook.create_sheet()
    for row in [
        ["My books"],
        [],
        ["Title", "ISBN", "Version", "Issued", "Price"],
        [1984, 306406152, 1.1, datetime.datetime(1949, 6, 8), 0.1 + 0.2],
        ["NA", None, "#N/A"],
    ]:
        sheet.append(row)
    sheet["B4"].number_format = "0000000000"
    sheet["C4"].number_format = "0.00"
    workbook.save(tmp_path / "books.XLSX")
    rows = read_table(tmp_path / "books.XLSX").rows
    assert [[value for (value,) in row.values()] for row in rows] == [
        ["1984", "0306406152", "1.10", "1949-06-08", "0.3"],
        ["NA"],
    ]


@pytest.mark.parametrize("above", ["", "My list\n\n", "My list\n"])
def test_one_column_keeps_its_commas(read, above):
    table = read(f'{above}Name\nLee, Ang\nScott, Ridley\n"Coen, Joel"\n')
    assert table.values("name") == ["Lee, Ang", "Scott, Ridley", "Coen, Joel"]


def test_a_bar_separates_columns_only_if_it_splits_the_header(read):
    assert read("film|year\nAlien|1979\n").rows == [{"film": ("Alien",), "year": ("1979",)}]
    lists = read("genre\nWar|Drama\nCrime|Drama\nComedy|Romance\nHorror|Comedy\n")
    assert lists.rows[0] == {"genre": ("War", "Drama")}


def test_a_header_declares_a_type_and_a_list(read):
    table = read("Price : Money,cast:list,dc:title,fees:money:list\n1,a,b,2\n")
    assert table.columns == (
        ColumnHeader("price", "money"),
        ColumnHeader("cast", is_list=True),
        ColumnHeader("dc_title"),
        ColumnHeader("fees", "money", is_list=True),
    )


def test_columns_of_one_name_make_a_list(read):
    assert read("title,Genre,genre\nAlien,Horror,SF\n").rows[0]["genre"] == ("Horror", "SF")


def test_a_json_feed_is_taken_exactly(read):
    table = read('{"url": "u", "site": "s", "title": "A|B", "note": "NULO", "version": 1.10}')
    assert [table.rows[0][name] for name in table.names[2:]] == [("A|B",), ("NULO",), ("1.10",)]


def test_nested_json_is_flattened(read):
    table = read('[{"title": "Alien", "by": [{"name": "Scott"}], "box": {"office": 5}}]')
    assert table.rows == [{"title": ("Alien",), "by": ("Scott",), "box_office": ("5",)}]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "it is empty"),
        ("Alien,Ridley Scott,1979\nHeat,Michael Mann,1995\n", "line 1 should name the columns"),
        ("title,year\nAlien,1979\nMonsters, Inc.,2001\n", "line 3 has 3 cells"),
        ("title,score\nAlien,8,5\nHeat,8,3\n", "line 2 has 3 cells"),
        ('title,year\n"Alien,1979\nHeat,1995\n', "opens on line 2 is never closed"),
        ("title,price:mony\nAlien,3\n", "Did you mean 'money'"),
        ('[{"title": "Alien"},\n{"title": }]', "not valid JSON at line 2"),
        ('["Alien", "Heat"]', "record 1 is no object"),
        ("[" * 100_000, "nested too deeply"),
        ("<!DOCTYPE html><p>Log in", "it is HTML"),
        (b"\xd0\xcf\x11\xe0...", "an xls workbook"),
        (b"PK\x03\x04 cut short", "not a whole xlsx workbook"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_file_that_is_no_table_is_refused_with_the_cause(read, content, cause):
    with pytest.raises(UserError, match=rf"films\.csv.*{cause}"):
        read(content)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(UserError, match=r"absent\.csv: No such file"):
        read_table(tmp_path / "absent.csv")


def test_limits(read):
    assert len(read(CLEAN, limits=Limits(rows=4, megabytes=1)).rows) == 4
    with pytest.raises(UserError, match="limit of 3 rows"):
        read(CLEAN, limits=Limits(rows=3, megabytes=1))
    with pytest.raises(UserError, match="limit of 1 MB"):
        read(CLEAN * 20_000, limits=Limits(rows=10**6, megabytes=1))
