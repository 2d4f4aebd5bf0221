import csv
import json

import pytest

from redundancy_spiders.errors import UserError
from redundancy_spiders.tables.domains.loading import load_domain
from redundancy_spiders.tables.formats.json_records import json_records, table_from_records
from redundancy_spiders.tables.merge.comparable import comparable
from redundancy_spiders.tables.merge.mentions import Feed
from redundancy_spiders.tables.merge.merging import merge
from tests.support.runner import error_of


def items(site, rows):
    return [{"url": f"http://{site}.test/{n}", "site": site, **row} for n, row in enumerate(rows)]


def merged(key=(), **sites):
    texts = {site: json.dumps(items(site, rows)) for site, rows in sites.items()}
    feeds = [Feed(site, table_from_records(list(json_records(t)))) for site, t in texts.items()]
    return merge(feeds, key)


def film(title, year=None, director=None, **others):
    return {"title": title, "year": year, "director": director and [director], **others}


def sources(result):
    return ["".join(row["_sources"]) for row in result.rows()]


def agreed(count=12):
    return [film(f"Film {n}", 1950 + n, f"Director {n}", runtime=90 + n) for n in range(count)]


@pytest.mark.parametrize(
    "spellings",
    [
        ("Amélie", "AMELIE"),
        ("The Good, the Bad & the Ugly", "Good the Bad and the Ugly, The"),
        ("WALL·E", "Wall-E"),
        ("10,000 BC", "10000 B.C."),
        ("June 29, 2010", "2010-06-29"),
    ],
)
def test_spellings_of_one_value(spellings):
    assert len(set(map(comparable, spellings))) == 1


def test_values_that_only_punctuation_tells_apart():
    values = ["C", "C++", "C#", "1.10", "11.0", "v1.10", "v11.0", "-5", "5", "$", "?"]
    assert len(set(map(comparable, values))) == len(values)


def test_rows_join_through_spelling_and_keep_the_best_one():
    result = merged(
        a=[film("AMELIE", 2001), film("Birds, The")],
        b=[film("Amélie", 2001), film("The Birds", 1963)],
    )
    assert str(result.key) == "title, year"
    assert [(row["title"], row["year"]) for row in result.rows()] == [
        ("Amélie", 2001),
        ("The Birds", 1963),
    ]


def test_remakes_stay_apart_and_an_undated_row_joins_only_on_evidence():
    dunes = [film("Dune", 1984, "Lynch"), film("Dune", 2021, "Villeneuve")]
    result = merged(a=dunes, b=dunes[1:], c=[film("Dune", None, "Lynch")], d=[film("Dune")])
    assert sources(result) == ["ac", "ab", "d"]


@pytest.mark.parametrize(
    ("other", "is_joined"),
    [
        (film("Crash", 2005, "Haggis"), True),
        (film("Crash (film)", 2004, "Haggis"), True),
        (film("Crash", 2004, "Misread"), True),
        (film("Crash", 2005), False),
        (film("Crash", 2005, "Another"), False),
        (film("Crash", 2006, "Haggis"), False),
        (film("Crash", None, "Cronenberg"), False),
    ],
)
def test_a_doubtful_pair_needs_the_other_attributes(other, is_joined):
    result = merged(a=[film("Crash", 2004, "Haggis"), *agreed()], b=[other, *agreed()])
    assert sources(result)[0] == ("ab" if is_joined else "a")


def test_a_given_key_alone_decides():
    sites = {"a": [film("Crash", 2004, "Haggis")], "b": [film("Crash", 2005, "Haggis")]}
    assert sources(merged(["Year", "title"], **sites)) == ["a", "b"]
    assert sources(merged(["director"], **sites)) == ["ab"]
    with pytest.raises(UserError, match=r"--key titel\. Choose from title, year"):
        merged(["titel"], **sites)


def test_two_pages_of_one_site_are_two_entities_unless_they_say_the_same():
    twins = [film("Leo", 2023, "Kanagaraj"), film("Leo", 2023, "Smigel")]
    result = merged(a=[*twins, twins[0], *agreed(60)], b=[twins[1], *agreed(60)])
    assert [len(row["_urls"]) for row in result.rows()][:2] == [2, 2]
    assert sources(result)[:2] == ["a", "ab"]


def test_equal_offers_are_not_one_and_a_price_keeps_its_currency():
    offer = {"model": "Ka", "price": 900, "_price_currency": "€"}
    result = merged(a=[offer | {"link": f"http://a.test/car/{n}"} for n in range(2)])
    assert [(row["price"], row["_price_currency"]) for row in result.rows()] == [(900, "€")] * 2


def test_the_key_is_found_without_a_telling_header():
    rows = [{"kind": "lens", "code": f"Zoom {n}", "weight": 100 + n % 2} for n in range(6)]
    result = merged(a=rows[:5], b=rows[2:])
    assert (str(result.key), len(result.entities)) == ("code", 6)


def test_namesakes_add_what_parts_them_to_the_key():
    towns = [{"name": name, "state": state} for name in ("Salem", "Troy") for state in "XYZ"]
    result = merged(a=towns, b=towns[::-1])
    assert (str(result.key), sources(result)) == ("name, state", ["ab"] * 6)


def test_an_isbn_joins_whatever_the_title_and_parts_editions():
    result = merged(
        a=[
            {"title": "Error Coding", "isbn": "0306406152"},
            {"title": "Emma", "isbn": "9780141439587"},
        ],
        b=[
            {"title": "Error Coding: a Guide", "isbn": "978-0-306-40615-7"},
            {"title": "Emma", "isbn": "9780199535521"},
        ],
    )
    assert sources(result) == ["ab", "a", "b"]
    assert next(result.rows())["isbn"] == "0306406152"


def test_one_reliable_site_outvotes_an_unreliable_one():
    careless = [row | {"runtime": 1} for row in agreed()]
    result = merged(
        bad=[film("Heat", 1995, runtime=10), *careless],
        good=[film("Heat", 1995, runtime=170), *agreed()],
        other=agreed(),
    )
    assert [row["runtime"] for row in result.rows()][:2] == [170, 90]


def test_a_list_keeps_what_half_of_its_sites_give_and_the_votes_can_be_shown():
    genres = {
        "a": ["Horror", "Sci-Fi"],
        "b": ["sci fi", "Horror", "Cult"],
        "c": ["Horror"],
        "d": None,
    }
    result = merged(**{site: [film("Alien", 1979, genre=given)] for site, given in genres.items()})
    (row,) = result.rows(explain=True)
    assert row["genre"] == ["Horror", "Sci-Fi"]
    assert row["_genre_votes"] == ["Horror (a, b, c)", "Sci-Fi (a, b)", "Cult (b)"]
    assert (row["_disputed"], row["_sources"]) == (["genre"], ["a", "b", "c", "d"])


def test_a_value_that_was_read_beats_one_that_was_filled_in():
    guessed = {"name": "Fusion", "make": "Ford", "_filled": ["make"]}
    result = merged(a=[guessed, guessed | {"name": "Ka"}], b=[{"name": "Fusion", "make": "Moto"}])
    assert [(row["make"], row["_filled"]) for row in result.rows()] == [
        ("Moto", None),
        ("Ford", ["make"]),
    ]


def test_thousands_of_one_name_are_still_linked():
    rows = [{"name": "Smith", "code": f"c{n}"} for n in range(3000)]
    assert sources(merged(["name", "code"], a=rows, b=rows)) == ["ab"] * 3000


def test_the_command_merges_any_formats_into_a_seeds_file(scrapy, tmp_path):
    (tmp_path / "a.json").write_text(json.dumps(items("a", [film("1917", 2019, "Sam Mendes")])))
    (tmp_path / "mine.csv").write_text("Title;Runtime;Genre\n1917;119;War\n=Sum;;\n")
    result = scrapy("merge", "a.json", "mine.csv", "-O", "films.csv", "-O", "films.json")
    assert "Key: title, year (inferred" in result.stdout, result.stderr
    assert json.loads((tmp_path / "films.json").read_text())[0] == {
        **film("1917", 2019, "Sam Mendes", runtime=119, genre=["War"]),
        "_sources": ["a", "mine"],
        "_urls": ["http://a.test/0"],
    }
    with (tmp_path / "films.csv").open() as file:
        assert [row["title"] for row in csv.DictReader(file)] == ["1917", "'=Sum"]
    seeds = load_domain("movies", [tmp_path / "films.csv"])
    assert [record.values["title"] for record in seeds.records[:2]] == [("1917",), ("=Sum",)]
    assert list(seeds.attributes) == list(load_domain("movies").attributes)


def test_a_failed_merge_leaves_the_earlier_table(scrapy, tmp_path):
    (tmp_path / "films.csv").write_text("earlier")
    assert "absent.json" in error_of(scrapy("merge", "absent.json", "-O", "films.csv"))
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]
