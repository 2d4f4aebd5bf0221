import pytest
from msgspec.structs import replace

from redundancy_spiders.errors import UserError
from redundancy_spiders.pages.page import Page
from redundancy_spiders.tables.keys import choose_key
from redundancy_spiders.wrappers.files import format_wrapper, parse_wrapper
from redundancy_spiders.wrappers.identity import EarlierItems, ItemKeys, Twins
from redundancy_spiders.wrappers.model import Field, Origin, Wrapper
from redundancy_spiders.wrappers.records import Records
from redundancy_spiders.wrappers.rules import Rule

NAMES = ("title", "price", "category")
FIELDS = dict.fromkeys(NAMES, Field()) | {"category": Field((Rule("//li[2]/text()"),))}
DETAILS = Wrapper("a", "b", "auto", FIELDS, source=Origin(distinct=True))
LAMP = ("Lamp", 5, "ReviewState")
TRAIL = "<ol class=breadcrumbs><li>Home<li>{}</ol>"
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
        (("/p?id=7", LAMP, TRAIL.format("ReviewState")), True),
        (("/sale/lamp", ("Lamp", 5, "Sale"), TRAIL.format("Sale")), True),
        (("/leeds/lamp", ("Lamp", 5, "Leeds"), TRAIL.format("Leeds") + "<p>Leeds</p>"), False),
        (
            ("/leeds/lamp", LAMP, "<title>Lamp in Leeds</title>" + TRAIL.format("ReviewState")),
            False,
        ),
        (("/p?id=7&currency=EUR", ("Lamp", 6, "Sale"), CANONICAL), True),
        (("/lamp-2", ("Lamp", 6, "ReviewState"), ""), False),
        (("/floor/lamp", ("Lamp", 9, "Floor"), ""), False),
        (("/shade", ("Shade", 5, "ReviewState"), CANONICAL), False),
    ],
)
def test_a_record_is_known_again_and_a_namesake_is_not(second, verdict):
    assert are_twins(DETAILS, ("/lamp", LAMP, TRAIL.format("ReviewState")), second) is verdict


def test_equal_rows_of_one_page_are_kept_and_so_is_all_where_nobody_asked():
    lists = Wrapper("a", "b", "auto", DETAILS.attributes, records=Records(), source=DETAILS.source)
    assert are_twins(lists, ("/all", LAMP, ""), ("/all?sort=price", LAMP, ""))
    assert not are_twins(lists, ("/all", LAMP, ""), ("/all", LAMP, ""))
    plain = Wrapper("a", "b", "auto", DETAILS.attributes)
    assert not are_twins(plain, ("/lamp", LAMP, ""), ("/p?id=7", LAMP, ""))


TREES = "Ash Beech Cedar Elm Fir Hazel Larch Oak Pine Rowan Yew Alder".split()


@pytest.mark.parametrize(
    ("row", "key"),
    [
        (lambda n: {"rank": n, "price": f"${n}.50", "tree": TREES[n]}, "tree"),
        (lambda n: {"posted": f"{n} days ago", "street": f"{n} {TREES[n]} Road"}, "street"),
        (lambda n: {"name": TREES[n], "id": 700 + n}, "id"),
        (lambda n: {"job": TREES[n // 3], "pay": 900 + n, "city": TREES[n % 3]}, "job,city"),
        (lambda n: {"tree": TREES[n or 1], "stock": "Sold" if n else "Here"}, "tree"),
        (lambda n: {"year": 2020 + n % 4, "land": TREES[n // 4], "area": n}, "year,land"),
        (lambda n: {"depth": 10 * n, "pressure": n + 0.5}, "depth"),
    ],
)
def test_a_key_is_the_fewest_columns_that_stay(row, key):
    rows = [{name: str(value) for name, value in row(n).items()} for n in range(12)]
    assert ",".join(choose_key(rows, list(rows[0]))) == key


def test_a_mistyped_key_is_refused():
    with pytest.raises(UserError, match="'titel' in its key"):
        parse_wrapper(format_wrapper(replace(DETAILS, key=("titel",))), "lamps.json")


@pytest.mark.parametrize(
    ("change", "is_known"),
    [
        ({"city": "York"}, True),
        ({"url": "list/2"}, True),
        ({"link": "job/1;jsessionid=b2"}, True),
        ({"url": "list/2", "city": "York"}, False),
        ({"link": "job/2"}, False),
    ],
)
def test_a_resumed_job_knows_what_it_gave_before(change, is_known):
    first, earlier = {"url": "list", "link": "job/1;jsessionid=a1", "city": "Leeds"}, EarlierItems()
    earlier.add(ItemKeys().key(first), first)
    assert earlier.has(ItemKeys().key(first | change), first | change) == is_known
