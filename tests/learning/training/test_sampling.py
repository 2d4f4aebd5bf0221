from urllib.parse import urljoin

import pytest

from redundancy_spiders.learning.methods.aerd import Aerd
from redundancy_spiders.learning.sampling.visits import Fetched
from redundancy_spiders.learning.training.sites import TrainingSite
from redundancy_spiders.learning.training.trainer import Options, Training
from redundancy_spiders.pages.page import Page
from redundancy_spiders.sites.sources import LiveSite
from tests.learning.training.library import (
    HOST,
    Stored,
    book,
    classic,
    domain,
    modern,
    path_of,
    reviews,
    site,
)


def sampled(known, size=20, **archives):
    """The numbers of the books in each site's sample. Any other page in it fails the test."""
    sites = [TrainingSite(name, None, archive) for name, archive in archives.items()]
    training = Training(sites, known, Options("aerd", size))
    training.sample_stored()
    return [numbers_in(sample) for sample in training.samples().values()]


def numbers_in(sample):
    return {int(page.url.partition("/book/")[2]) for page in sample.pages}


def sampled_live(pages, known, size=20, budget=None, cached=()):
    """Does the spider's part, and gives the sample and the paths that were asked for."""
    training = Training(
        [TrainingSite("a", HOST, LiveSite(HOST))], known, Options("aerd", size, budget)
    )
    (sampler,) = training.samplers.values()
    sampler.cached = {HOST + path for path in cached}
    sampler.start_at(f"{HOST}/")
    while urls := sampler.wanted():
        for url in urls:
            html = pages.get(url.removeprefix(HOST))
            if page := sampler.offer(url, html and Fetched(url, html)):
                for link in page.root.iter("a"):
                    sampler.add_link(urljoin(url, link.get("href")), link.text)
    (sample,) = training.samples().values()
    return numbers_in(sample), [url.removeprefix(HOST) for url in sampler.read]


def test_a_few_known_books_are_found_in_a_large_site_without_parsing_it(monkeypatch):
    parsed, parse = [], Page.parse
    monkeypatch.setattr(Page, "parse", lambda *page: parsed.append(page) or parse(*page))
    (numbers,) = sampled(domain(seeds=[5, 777, 1499, 5000, 5001]), a=Stored(site(range(1500))))
    assert numbers >= {5, 777, 1499}
    assert len(numbers) == 20
    assert len(parsed) < 60


def test_half_of_the_sample_is_known_and_the_users_seeds_come_first():
    known = domain(seeds=range(100, 106), built_in=range(40))
    (numbers,) = sampled(known, a=Stored(site(range(400))))
    assert numbers >= set(range(100, 106))
    assert len(numbers & set(range(40))) >= 4
    assert len(numbers - set(range(40)) - set(range(100, 106))) >= 7


def test_a_seeds_url_is_read_though_its_headline_names_nothing():
    pages = site(range(100)) | {path_of(42): classic(book(42) | {"title": "Un autre titre"})}
    known = domain(seeds=[42], urls={42: HOST + path_of(42)})
    assert 42 in sampled(known, size=4, a=Stored(pages))[0]


def test_a_small_site_is_taken_whole_without_its_other_pages():
    assert sampled(domain(seeds=[1]), a=Stored(site(range(12)))) == [set(range(12))]


def test_detail_pages_are_found_with_no_known_record_among_more_lists():
    assert sampled(domain(), a=Stored(site(range(12), a_page=1))) == [set(range(12))]


def test_the_sample_depends_neither_on_the_order_nor_on_the_host():
    pages, known = site(range(200)), domain(seeds=range(0, 200, 7))
    moved = Stored(dict(reversed(pages.items())), host="http://elsewhere.test:8000")
    assert sampled(known, a=Stored(pages)) == sampled(known, a=moved)


@pytest.mark.parametrize("address", ["/book/{}/reviews", "/book/r{}"])
def test_reviews_of_the_same_books_are_no_detail_pages(address):
    pages = site(range(100)) | {address.format(n): reviews(book(n)) for n in range(100)}
    (numbers,) = sampled(domain(seeds=range(50)), a=Stored(pages))
    assert len(numbers) == 20


@pytest.mark.parametrize("seeds", [range(0, 18, 2), range(3)])
def test_a_second_design_is_sampled_too(seeds):
    pages = site(range(18)) | {path_of(n): modern(book(n)) for n in range(12, 18)}
    assert sampled(domain(seeds), a=Stored(pages)) == [set(range(18))]


def test_sites_trained_together_are_sampled_where_they_overlap():
    first, second = Stored(site(range(300))), Stored(site(range(285, 600), modern))
    one, other = sampled(domain(), a=first, b=second)
    assert len(one & other) >= 10


def test_a_method_gets_the_pages_that_it_asks_for(monkeypatch):
    names = {book(number)["title"].upper() for number in (150, 151, 152)}
    monkeypatch.setattr(Aerd, "wanted_names", lambda *_: {"a": names})
    assert sampled(domain(seeds=[1]), size=4, a=Stored(site(range(200))))[0] >= {150, 151, 152}


def test_a_live_sample_reads_lists_to_find_the_seeds_and_then_stops():
    numbers, asked = sampled_live(site(range(600)), domain(seeds=[10, 170, 290]))
    assert numbers >= {10, 170, 290}
    assert len(numbers) == 20
    assert len(asked) < 60


def test_a_live_sample_ends_when_more_pages_show_nothing_new_and_no_seed_turns_up():
    numbers, asked = sampled_live(site(range(3000)), domain(seeds=[1, 2, 3, 9999]), size=None)
    assert numbers >= {1, 2, 3}
    assert 24 <= len(numbers) < 45
    assert len(asked) < 100


def test_other_seeds_make_do_with_the_cached_pages_if_those_show_a_few_of_them():
    pages = site(range(600))
    _, first = sampled_live(pages, domain(seeds=[10, 170, 290]))
    _, again = sampled_live(pages, domain(seeds=[10, 170, 290, 11, 555]), cached=first)
    assert set(again) <= set(first)
    numbers, _ = sampled_live(pages, domain(seeds=[12, 556]), cached=first)
    assert numbers >= {12, 556}


def test_a_live_sample_keeps_to_its_budget():
    _, asked = sampled_live(site(range(600)), domain(seeds=[9999]), budget=45)
    assert len(asked) == 45
