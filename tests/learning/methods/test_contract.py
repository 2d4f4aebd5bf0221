"""What every method promises, whichever way it learns."""

import pytest

from redundancy_spiders.errors import UserError
from redundancy_spiders.learning.methods import METHODS, method_named
from redundancy_spiders.learning.methods.base import Failed, Learned, Sample
from redundancy_spiders.pages.page import Page
from redundancy_spiders.wrappers.engine import extract
from redundancy_spiders.wrappers.files import format_wrapper, parse_wrapper
from tests.learning.deepel import shops
from tests.learning.methods.sites import SAMPLED, pages_of, printed
from tests.learning.training.library import book, classic, domain, modern

pytestmark = pytest.mark.parametrize("name", METHODS)


def offer(car):
    return f"""<div><a href="/item/{car.n}">{car.make} {car.model}</a>
    <p>{car.year}</p><p>${car.price:,}</p></div>"""


def task(name):
    """Samples that suit a method, their domain, an unseen page, and a value that it shows."""
    if name == "deepel":
        pages = [shops.results(offer, shops.CARS)]
        samples = [Sample(site, pages, kind="results") for site in ("one", "other")]
        unseen = shops.results(offer, shops.OTHER_CARS)
        return samples, shops.built_in("cars"), unseen, ("price", 21500)
    designs = {"one": printed(classic), "other": printed(modern)}
    samples = [Sample(site, pages_of(design, site=site)) for site, design in designs.items()]
    (unseen,) = pages_of(designs["one"], [99])
    return samples, domain(seeds=SAMPLED[:10]), unseen, ("author", book(99)["author"])


def test_a_wrapper_survives_its_file_and_reads_an_unseen_page(name):
    samples, known, unseen, (attribute, value) = task(name)
    wrapper = method_named(name).learn(samples, known)["one"].wrapper
    assert (wrapper.site, wrapper.domain, wrapper.method) == ("one", known.name, name)
    assert parse_wrapper(format_wrapper(wrapper), "one.json") == wrapper
    assert extract(wrapper, unseen)[0][attribute] == value


def test_every_attribute_is_learned_or_has_a_reason(name):
    samples, known, _, _ = task(name)
    for outcome in method_named(name).learn(samples, known).values():
        learned, missing = outcome.wrapper.attributes, outcome.wrapper.missing
        assert known.attributes.keys() <= learned.keys() | missing.keys()
        assert learned.keys().isdisjoint(missing)
        assert all(missing.values())


def test_the_order_of_sites_and_pages_does_not_matter(name):
    samples, known, _, _ = task(name)
    turned = [Sample(each.site, each.pages[::-1], kind=each.kind) for each in samples[::-1]]
    assert method_named(name).learn(turned, known) == method_named(name).learn(samples, known)


def test_a_site_with_nothing_to_learn_fails_alone_and_says_why(name):
    samples, known, _, _ = task(name)
    pages = [Page.parse(f"http://blank.test/{n}", "<p>Under repair</p>") for n in range(3)]
    blank = Sample("blank", pages, kind=samples[0].kind)
    outcomes = method_named(name).learn([*samples, blank], known)
    assert [type(outcomes[site]) for site in ("one", "other", "blank")] == [
        Learned,
        Learned,
        Failed,
    ]
    assert outcomes["blank"].reason.endswith(".")
    assert "\n" not in outcomes["blank"].reason


def test_it_is_offered_when_a_name_is_mistyped(name):
    with pytest.raises(UserError, match=f"Choose from .*{name}"):
        method_named("autp")
