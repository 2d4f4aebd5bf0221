import json

import pytest
from scrapy.settings import Settings

from redundancy_spiders.errors import UserError
from redundancy_spiders.feeds.command_output import Outputs
from redundancy_spiders.tables.diff.diffing import diff
from tests.support.runner import error_of

FORMATS = ["csv", "json", "jsonl", "xlsx", "xml"]
GROUPS = {"cast": ["actor", "age"], "specs": ["label", "value"]}
CAST = [{"actor": "Ann", "age": None}, {"actor": "Bo|Cy", "age": 30}]


def film(number, **others):
    usual = {"price": 9.5, "genre": ["War", "Drama"], "cast": CAST, "specs": {"Run time": "2 h"}}
    return {"url": "list", "site": "s", "link": f"f/{number}", "title": "=1|2"} | usual | others


OLD = [film(1, cast=None, price=10.0), film(2), film(3), film(4), film(5, genre=["War"])]
NEW = [
    film(5, genre=["War"], url="list?page=2"),
    film(1, cast=None, price=10.0),
    film(2, price=8, cast=CAST[::-1]),
    film(4, specs={"Run time": "3 h"}, genre=None),
    film(6),
]


@pytest.fixture
def feed(tmp_path):
    settings = Settings()
    settings.setmodule("redundancy_spiders.settings")

    def write(name, items):
        Outputs([str(tmp_path / name)], settings).write(lambda: items, GROUPS)
        return tmp_path / name

    return write


def rows(old, new, key=()):
    with diff(old, new, key) as found:
        return list(found.rows())


@pytest.mark.parametrize(
    ("old", "new"), [*((name, "jsonl") for name in FORMATS), ("json", "csv"), ("json", "xlsx")]
)
def test_the_same_changes_are_found_between_any_formats(feed, old, new):
    assert rows(feed(f"old.{old}", OLD), feed(f"new.{new}", NEW)) == [
        NEW[2] | {"_change": "changed", "_was": {"price": 9.5, "cast": CAST}},
        NEW[3] | {"_change": "changed", "_was": {n: OLD[3][n] for n in ("genre", "specs")}},
        NEW[4] | {"_change": "added", "_was": None},
        OLD[2] | {"_change": "removed", "_was": None},
    ]


@pytest.mark.parametrize(
    ("old", "new", "was"),
    [
        ("url,v\na,1.10\n", "url,v\na,1.1\n", [{"v": "1.10"}]),
        ("url,v\na,9.50\n", '{"url": "a", "v": 9.5}', []),
        ("url,v\na,007\n", '{"url": "a", "v": 7}', [{"v": "007"}]),
        ("Prices\n\nURL;V\na;9,5\n;\n", '{"items": [{"url": "a", "v": 9.5}]}', []),
        ("url,v\na,1\n", "url,w,v\na,,1\n", []),
        ("url,v,_v_currency\na,1,€\n", "url,v,_v_currency\na,1,$\n", [{"_v_currency": "€"}]),
        ("", "url,v\na,1\n", [None]),
        ("url,v\na,1\n", "[\n\n]", [None]),
    ],
)
def test_values_are_compared_by_what_they_mean(tmp_path, old, new, was):
    (tmp_path / "old").write_text(old, encoding="utf-8")
    (tmp_path / "new").write_text(new, encoding="utf-8")
    assert [row["_was"] for row in rows(tmp_path / "old", tmp_path / "new")] == was


def test_a_feed_that_turns_irregular_late_is_read_once_and_whole(tmp_path):
    text = "url,title\n" + "".join(f"{n},Film number {n}\n" for n in range(2000)) + "x,Léon\n"
    (tmp_path / "old").write_text(text, encoding="cp1252")
    (tmp_path / "new").write_text(text, encoding="utf-8")
    assert rows(tmp_path / "old", tmp_path / "new") == []


@pytest.mark.parametrize(
    ("key", "cause"),
    [
        (["Title"], r"title is not unique in .*old.csv: 5 rows have '=1\|2'"),
        (["id"], "no column id"),
    ],
)
def test_a_key_that_cannot_pair_the_rows_is_named(feed, key, cause):
    with pytest.raises(UserError, match=cause):
        rows(feed("old.csv", OLD), feed("new.json", NEW), key)


def test_the_command_sums_up_and_writes_the_rows(scrapy, feed, tmp_path):
    old, new = feed("old.csv", OLD), feed("new.json", NEW)
    result = scrapy("diff", old, new, "--key", "site,link", "-O", "d.json", "-O", "d.csv")
    assert result.returncode == 0, result.stderr
    assert "1 added, 1 removed, 2 changed, 2 unchanged, by site,link" in result.stdout
    assert len(json.loads((tmp_path / "d.json").read_text())) == 4
    assert (
        "cast.actor,cast.age,specs.label,specs.value,_change,_was"
        in (tmp_path / "d.csv").read_text()
    )

    new.write_text(new.read_text()[:-20])
    assert "not valid JSON" in error_of(scrapy("diff", old, new, "-O", "d.json"))
    assert len(json.loads((tmp_path / "d.json").read_text())) == 4


def test_a_plain_table_needs_no_key_and_keeps_its_namesakes_apart(feed):
    def lamps(*offers):
        return [
            {"url": "list", "link": None, "name": n, "watts": w, "price": p} for n, w, p in offers
        ]

    others = [(f"Lamp {letter}", 40, 5) for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"]
    old = lamps(("Arc", 40, 9), ("Arc", 60, 12), ("Arc", 75, 15), *others)
    new = lamps(("Arc", 75, 15), ("Arc", 60, 11), *others[1:], ("Lamp A", 40, 6))
    found = rows(feed("old.csv", old), feed("new.jsonl", new))
    assert [(row["name"], row["watts"], row["_was"]) for row in found] == [
        ("Arc", 60, {"price": 12}),
        ("Lamp A", 40, {"price": 5}),
        ("Arc", 40, None),
    ]


CRAWLED = "url,day,price\nlist,2021-03-04,1200.5\nlist,2021-03-15,10.0\nlist,2021-04-05,7.25\n"


@pytest.mark.parametrize(
    "saved",
    [
        'url,day,price\nlist,3/4/2021,"1,200.50"\nlist,3/15/2021,10\nlist,4/5/2021,7\n',
        "url;day;price\nlist;04.03.2021;1200,5\nlist;15.03.2021;10\nlist;05.04.2021;7\n",
        "url,day,price\nlist,44259,1.2005E+03\nlist,44270,10\nlist,44291,7\n",
        "url,day,price\nlist,4-Mar-21,1200.5\nlist,15-Mar-21,10\nlist,5-Apr-21,7\n",
    ],
)
def test_a_spreadsheets_spelling_is_no_change(tmp_path, saved):
    (tmp_path / "old").write_text(saved)
    (tmp_path / "new").write_text(CRAWLED)
    with diff(tmp_path / "old", tmp_path / "new") as found:
        assert (found.counts, found.changed_attributes) == ({"changed": 1}, {"price": 1})


def test_what_a_spreadsheet_left_unclear_or_lost_is_named(tmp_path):
    old, new = tmp_path / "old", tmp_path / "new"
    old.write_text("url,day\na,3/4/2021\nb,4/3/2021\n")
    new.write_text("url,day\na,2021-03-04\nb,2021-04-03\n")
    with pytest.raises(
        UserError, match=r"3/4/2021 may be 2021-03-04 or 2021-04-03|4/3/2021 may be"
    ):
        rows(old, new)
    old.write_text("url,isbn,zip\na,9.78031E+12,1977\n")
    new.write_text("url,isbn,zip\na,9780306406157,01977\n")
    with diff(old, new) as found:
        assert [remark.split()[5] for remark in found.remarks] == ["isbn", "zip"]


def test_other_accents_digits_and_early_serial_days_are_no_change(tmp_path):
    old, new = tmp_path / "old", tmp_path / "new"
    rows = "L\xe9on,Andr\xe9,1921-01-21,12.5,1250\nAlien,Rid,2021-03-04,7,7\nUp,Pete,1979,7,7"
    old.write_text(f"title,by,day,price,votes\n{rows}", "utf-8")
    rows = "Le\u0301on,Andre\u0301,7692,１２．５,1.25E+03\nAlien,Rid,44259,7,7\nUp,Pete,1979,7,7"
    new.write_text(f"title,by,day,price,votes\n{rows}", "utf-8")
    with diff(old, new) as found:
        assert (found.key, found.counts) == (["title"], {})
        assert not any("altered" in remark for remark in found.remarks)


def test_a_session_id_in_a_link_is_no_change(feed):
    def films(session, price):
        links = [f"f/1;jsessionid={session}", f"f?id=2&PHPSESSID={session}#top", "f?id=2#more"]
        return [film(0, link=link, price=price if "#top" in link else 1) for link in links]

    found = rows(feed("old.csv", films("a1", 5)), feed("new.jsonl", films("b2", 6)))
    assert [(row["_change"], row["_was"]) for row in found] == [("changed", {"price": 5})]
