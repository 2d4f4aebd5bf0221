import pytest

from redundancy_spiders.errors import UserError
from redundancy_spiders.tables.domains.growing import grow
from redundancy_spiders.tables.domains.loading import load_domain
from tests.support.runner import ROOT


@pytest.fixture
def feed(tmp_path):
    def feed(text):
        (tmp_path / "feed.csv").write_text(text, encoding="utf-8")
        return [tmp_path / "feed.csv"]

    return feed


def test_offers_teach_pairs_and_values_but_not_prices_or_filled_values(feed, tmp_path, scrapy):
    feeds = feed(
        "url,site,make,model,price,color,_filled\n"
        "u,s,Zastava,Skala 55,900,Seafoam,\n"
        "u,s,ZASTAVA,skala 55,950,,\n"
        "u,s,Ford,Fusion,9000,,\n"
        "u,s,Guessed,Koral In,700,,make\n"
    )
    result = scrapy("grow", "cars", *feeds, "--out", "mine")
    assert "New records: 1" in result.stdout, result.stderr
    cars, grown = load_domain("cars"), load_domain(str(tmp_path / "mine"))
    assert [record.values for record in grown.records[len(cars.records) :]] == [
        {"make": ("Zastava",), "model": ("Skala 55",)}
    ]
    assert grown.known_values("color") == [*cars.known_values("color"), "Seafoam"]
    assert "Koral In" in grown.known_values("model")
    assert "Guessed" not in grown.known_values("make")
    assert grown.attributes["make"].implied_by == "model"


def test_growing_again_adds_only_what_is_new(feed, tmp_path):
    out = tmp_path / "mine"
    first = grow("movies", feed("title,year,cast:list\nAlien,1979,A\n=Odd\\|One,2001,B\n"), out)
    assert [record["title"] for record in first.records] == [("=Odd|One",)]
    second = grow("movies", feed("title,year\n=odd\\|one,2001\nAlien,2031\n"), out)
    assert second.records == [{"title": ("Alien",), "year": ("2031",)}]
    grown = load_domain(str(out))
    assert [r.values["title"] for r in grown.records[-2:]] == [("=Odd|One",), ("Alien",)]
    assert grown.attributes["cast"].is_list
    assert grown.profiles == load_domain("movies").profiles


def test_a_new_domain_keeps_its_declared_types(feed, tmp_path):
    grow("wines", feed("name,vintage:year\nFleurie,2019\n"), tmp_path / "wines")
    assert load_domain(str(tmp_path / "wines")).attributes["vintage"].type == "year"


def test_places_that_it_will_not_write(feed, tmp_path):
    feeds = feed("title\nEmma\n")
    grow("books", feeds, tmp_path / "books")
    for out, cause in [
        (ROOT / "redundancy_spiders" / "mine", "inside the package"),
        (tmp_path / "books", "holds another domain"),
        (tmp_path, "is no domain's folder"),
    ]:
        with pytest.raises(UserError, match=cause):
            grow("movies", feeds, out)
