import pytest

from redundancy_spiders.tables.domains.lexicon import forms, terms, terms_for
from redundancy_spiders.tables.domains.loading import built_in_domains, built_in_root
from redundancy_spiders.values.types import TYPES


@pytest.mark.parametrize(
    ("column", "best"),
    [
        ("Price", "price"),
        ("PRECIOS", "price"),
        ("цена", "price"),
        ("price_usd", "price"),
        ("Verkaufspreis", "price"),
        ("precio de venta", "price"),
        ("商品价格", "price"),
        ("oldPrice", "list_price"),
        ("Authors", "author"),
        ("author_name", "author"),
        ("author_url", "url"),
        ("imageURL", "image"),
        ("categories", "category"),
        ("tag", "tags"),
        ("name", "title"),
        ("number of bedrooms", "bedrooms"),
        ("fork_total", "forks"),
        ("date of issue", "date"),
        ("datePublished", "published"),
        ("% change", "change_percent"),
        ("#", "rank"),
        ("Kilometerstand", "mileage"),
        ("state", "status"),
    ],
)
def test_the_best_term_for_a_name(column, best):
    assert terms_for(column)[0].name == best


@pytest.mark.parametrize("column", ["release_date", "releaseDate", "Fecha de estreno"])
def test_the_head_word_follows_the_whole_name(column):
    assert [term.name for term in terms_for(column)] == ["release_date", "date"]


@pytest.mark.parametrize("column", ["", "???", "zorblax", "mandate"])
def test_an_unknown_name_has_no_term(column):
    assert terms_for(column) == []


def test_a_term_has_what_its_section_says():
    fuel, cast, mileage = (terms_for(name)[0] for name in ("fuel", "cast", "mileage"))
    assert {"fuel", "fuel type", "Kraftstoff"} <= set(fuel.labels)
    assert "diesel" in fuel.values
    assert (cast.is_list, fuel.is_list) == (True, False)
    assert (mileage.type, mileage.markup) == ("length", ("mileageFromOdometer",))
    assert "km" in mileage.units


def test_every_term_is_typed_and_found_by_each_of_its_spellings():
    for term in terms():
        assert term.type in TYPES
        assert term.form in (None, *forms())
        assert terms_for(term.name)[0] == term
        for spelling in (*term.labels, *term.markup):
            assert term in terms_for(spelling), spelling


def test_no_file_repeats_a_term_or_misspells_a_key():
    files = (built_in_root() / "lexicon").glob("*.ini")
    lines = [line for file in files for line in file.read_text("utf-8").splitlines()]
    assert sum(line.startswith("[") for line in lines) == len(terms())
    keys = {line.partition(" = ")[0] for line in lines if line[:1].isalpha()}
    assert keys == set("type list names markup units labels values form vague words icons".split())


def test_the_lexicon_is_no_domain():
    assert "lexicon" not in built_in_domains()
