import pytest

from redundancy_spiders.pages.page import Page
from redundancy_spiders.wrappers.model import Field, Origin, Wrapper
from redundancy_spiders.wrappers.records import Records
from redundancy_spiders.wrappers.twins import Twins

NAMES = ("title", "price", "category")
DETAILS = Wrapper("a", "b", "auto", dict.fromkeys(NAMES, Field()), source=Origin(distinct=True))
LAMP = ("Lamp", 5, "Desk")
CANONICAL = '<link rel="canonical" href="/lamp">'


def are_twins(wrapper, *sightings):
    twins = Twins()
    for path, values, head in sightings:
        page = Page.parse(f"http://a.test{path}", f"{head}<h1>{values[0]}</h1>")
        item = dict(zip(NAMES, values, strict=True), link=None)
        verdict = twins.is_repeat(wrapper, item, page)
    return verdict


@pytest.mark.parametrize(
    ("second", "verdict"),
    [
        (("/p?id=7", LAMP, ""), True),
        (("/sale/lamp", ("Lamp", 5, "Sale"), ""), True),
        (("/p?id=7&currency=EUR", ("Lamp", 6, "Sale"), CANONICAL), True),
        (("/lamp-2", ("Lamp", 6, "Desk"), ""), False),
        (("/floor/lamp", ("Lamp", 9, "Floor"), ""), False),
        (("/shade", ("Shade", 5, "Desk"), CANONICAL), False),
    ],
)
def test_a_record_is_known_again_and_a_namesake_is_not(second, verdict):
    assert are_twins(DETAILS, ("/lamp", LAMP, ""), second) is verdict


def test_equal_rows_of_one_page_are_kept_and_so_is_all_where_nobody_asked():
    lists = Wrapper("a", "b", "auto", DETAILS.attributes, records=Records(), source=DETAILS.source)
    assert are_twins(lists, ("/all", LAMP, ""), ("/all?sort=price", LAMP, ""))
    assert not are_twins(lists, ("/all", LAMP, ""), ("/all", LAMP, ""))
    plain = Wrapper("a", "b", "auto", DETAILS.attributes)
    assert not are_twins(plain, ("/lamp", LAMP, ""), ("/p?id=7", LAMP, ""))
