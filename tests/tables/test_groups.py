import json

import pytest

from redundancy_spiders.errors import UserError
from redundancy_spiders.learning.evaluation.feed import score_feed
from redundancy_spiders.tables.domains.loading import load_domain
from redundancy_spiders.tables.merge.mentions import read_feeds
from redundancy_spiders.tables.merge.merging import merge
from redundancy_spiders.tables.reading import read_table

CAST = [{"actor": "Ann", "role": "Pilot"}, {"actor": "Bo"}, {"actor": "Cy|Di", "role": "Cook"}]
FILM = {"title": "Alien", "cast": CAST}
SPECS = {"Weight": "2 kg", "Screen size": "5:4"}
KNOWN_CAST = tuple({name: (value,) for name, value in child.items()} for child in CAST)


@pytest.fixture
def saved(tmp_path):
    def save(content, name="seeds"):
        text = content if isinstance(content, str) else json.dumps(content)
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    "content",
    [
        [FILM, {"title": "Heat", "cast": None}],
        FILM,
        {"films": [FILM]},
        "title,Cast.Actor,cast.role\nAlien,Ann|Bo|Cy\\|Di,Pilot||Cook\nHeat,,\n",
    ],
)
def test_seeds_give_a_group_however_it_is_spelled(saved, content):
    loaded = load_domain("things", [saved(content)])
    assert [field.name for field in loaded.attributes["cast"].fields] == ["actor", "role"]
    assert loaded.records[0].values == {"title": ("Alien",)}
    assert loaded.records[0].groups == {"cast": KNOWN_CAST}
    assert not any("cast" in record.values or record.groups for record in loaded.records[1:])


@pytest.mark.parametrize(
    "content",
    [
        [{"url": "u", "specs:pairs": SPECS}],
        {"url": "u", "site": "s", "specs": SPECS},
        "url,specs:pairs\nu,Weight: 2 kg|Screen size: 5:4\n",
        'url,specs:pairs\nu,"{""Weight"": ""2 kg"", ""Screen size"": ""5:4""}"\n',
        "url,specs.label,specs.value\nu,Weight|Screen size,2 kg|5:4\n",
    ],
)
def test_seeds_give_pairs_however_they_are_spelled(saved, content):
    domain = load_domain("things", [saved(content)])
    assert domain.attributes["specs"].type == "pairs"
    [record] = domain.records
    assert {c["label"][0]: c["value"][0] for c in record.groups["specs"]} == SPECS


def test_a_group_takes_the_place_of_the_domains_attribute(saved):
    domain = load_domain("movies", [saved([{"title": "Alien", "director": CAST}])])
    assert (
        domain.attributes["director"].labels == load_domain("movies").attributes["director"].labels
    )
    assert domain.attributes["director"].fields
    assert not domain.known_values("director")


def test_a_field_has_a_type_and_may_be_a_list(saved):
    path = saved('title;offers.price:money;offers.sizes\nKa;9,50|12,25;"[""S"", ""M""]|L"\n')
    domain = load_domain("things", [path])
    price, sizes = domain.attributes["offers"].fields
    assert (price.type, sizes.is_list) == ("money", True)
    assert domain.records[0].groups["offers"][0] == {"price": ("9.5",), "sizes": ("S", "M")}


def test_what_is_no_group_stays_a_column(saved, tmp_path):
    assert read_table(saved("title,imdb.score\nAlien,8\n")).names == ["title", "imdb.score"]
    named = [{"title": "Alien", "director": [{"name": "Ann", "born": 1949}]}]
    assert load_domain("movies", [saved(named)]).records[0].values["director"] == ("Ann",)
    saved("title,score.imdb,score.tmdb\nAlien,8,7\n", "records.csv")
    assert list(load_domain(str(tmp_path)).attributes) == ["title", "score.imdb", "score.tmdb"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("title,specs:pairs\nKa,heavy\n", "specs holds pairs, but 'heavy' is none"),
        ([FILM, {"title": "Heat", "cast": ["Al"]}], "cast is a list of objects .* 'Al'"),
        ("title,Price ($),Price (€)\nKa,1,2\n", r"'Price \(\$\)' and 'Price \(€\)' would both"),
        ([{"title": "Ka", "C++": 1, "C#": 2}], "'C#' would both be called c"),
    ],
)
def test_what_is_ambiguous_is_refused_by_name(saved, content, cause):
    with pytest.raises(UserError, match=cause):
        read_table(saved(content))


def test_merging_takes_the_fullest_group_and_every_label(saved):
    def feed(site, *rows):
        return saved([{"url": site, "site": site, **row} for row in rows], site)

    listing = feed("a", {"title": "Alien", "cast": ["Ann"]}, {"title": "Heat", "cast": ["Al"]})
    grouping = feed("b", FILM | {"specs": SPECS})
    sheet = saved("url,site,title,specs.label,specs.value\nc,c,Alien,weight|Depth,3 kg|1 m\n", "c")
    alien, heat = merge(read_feeds([listing, grouping, sheet])).rows()
    assert alien["cast"] == [{"role": None} | child for child in CAST]
    assert alien["specs"] == SPECS | {"Depth": "1 m"}
    assert (heat["cast"], heat["specs"]) == ([{"actor": "Al", "role": None}], None)


@pytest.mark.parametrize(
    "truth",
    [{"page": "a.html", "group": "cast", "children": CAST}, [{"url": "a.html", "cast": CAST}]],
)
def test_a_field_scores_only_beside_its_own_child(saved, truth):
    slipped = [
        {"actor": "Ann", "role": "Pilot"},
        {"actor": "Bo", "role": "Cook"},
        {"actor": "Cy|Di"},
    ]
    feed = saved([{"url": "file:///a.html", "site": "s", "cast": slipped}])
    scores = score_feed(feed, saved(truth, "children.jsonl"))
    assert scores.attributes == {"cast.actor": (3, 3, 3), "cast.role": (1, 2, 2)}


def test_pairs_inside_a_group_are_refused(saved):
    with pytest.raises(UserError, match="specs cannot hold pairs here"):
        load_domain("things", [saved([{"offers": [{"shop": "a", "specs:pairs": "b"}]}])])
