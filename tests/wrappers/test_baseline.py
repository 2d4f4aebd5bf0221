import pickle

import pytest

from redundancy_spiders.wrappers.baseline import Baseline, DriftCheck, Habit
from redundancy_spiders.wrappers.recognition import url_shape

BASELINE = Baseline(
    size=60,
    attributes={
        "title": Habit(1.0, ("short words",), varies=True),
        "rating": Habit(0.3, ("short words",)),
    },
    url_shapes=("/film/*",),
)


def film(number):
    return {"title": "Film " + "i" * (number % 30), "rating": "PG" if number % 4 == 0 else None}


def checked(items):
    check = DriftCheck(BASELINE, ["title", "rating"])
    for number, item in enumerate(items):
        check.add_page(f"http://a.test/film/{number}", has_records=item is not None)
        if item:
            check.add_item(item)
        check.add_page(f"http://a.test/person/{number}", has_records=False)
    return pickle.loads(pickle.dumps(check))


def test_an_unchanged_site_raises_no_alarm():
    check = checked(map(film, range(200)))
    assert check.alarm() is None
    assert check.fill_rates() == {"title": 1, "rating": 0.25}


def test_a_few_items_without_a_rare_attribute_prove_nothing():
    assert checked(film(n) | {"rating": None} for n in range(8)).alarm() is None


@pytest.mark.parametrize(
    ("change", "broken"),
    [
        ({"title": None}, {"title": "is filled in 0% of items (was 100%)"}),
        ({"rating": None}, {"rating": "is filled in 0% of items (was 30%)"}),
        ({"rating": "117"}, {"rating": "has values of another shape in 100% of items"}),
        ({"title": "Welcome"}, {"title": "has the same value in every item"}),
    ],
)
def test_the_attribute_that_broke_is_named(change, broken):
    assert checked(film(n) | change for n in range(100)).broken() == broken


def test_pages_that_no_longer_match_raise_the_alarm():
    check = checked(None if n % 5 else film(n) for n in range(50))
    assert check.alarm().startswith("40 of 50 pages ")


def test_a_wrapper_written_by_hand_has_nothing_to_fall_below():
    check = DriftCheck(Baseline(), ["title"])
    for _ in range(50):
        check.add_item({"title": None})
    assert check.alarm() is None


@pytest.mark.parametrize(
    ("path", "shape"),
    [
        ("", "/"),
        ("/film/alien.html?tab=2&a=1", "/film/*.html?a&tab"),
        ("/pt/filme/1917/elenco/", "/pt/filme/*/*"),
        ("/2024/05/a-post", "/*/*/*"),
        ("/show.php?id=3", "/show.php?id"),
    ],
)
def test_url_shapes(path, shape):
    assert url_shape(f"http://a.test{path}") == shape
