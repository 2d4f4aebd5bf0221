"""Which pages a sampler takes from each kind of start. The test does the spider's part."""

from email.message import Message
from random import Random
from urllib.parse import urljoin

import pytest

from redundancy_spiders.learning.sampling.visits import Fetched
from redundancy_spiders.learning.training.sites import TrainingSite
from redundancy_spiders.learning.training.trainer import Options, Training
from redundancy_spiders.sites.pagination import next_pages
from redundancy_spiders.sites.sources import LiveSite
from redundancy_spiders.sites.sources.memory import InMemory
from redundancy_spiders.tables.domains.model import Domain
from tests.learning.training.shop import CATEGORIES, PRODUCTS, shop
from tests.support.server import Visit

HOST = "http://shop.test"
ANYTHING = Domain("records", {}, is_open=True)
SLUGS = {f"{product.slug}.html" for product in PRODUCTS}


def html_at(path):
    return shop(Visit("GET", path, Message(), b""))


def sampled(start, folder="", html_at=html_at):
    """The sampler, and its sample. The shop may lie in a folder, as a served mirror does."""
    top = HOST + folder
    site = TrainingSite("a", top + start, LiveSite(top + start))
    training = Training([site], ANYTHING, Options(from_address=True))
    sampler = training.samplers[site]
    sampler.start_at(top + start)
    while urls := sampler.wanted():
        for url in urls:
            html = html_at(url.removeprefix(top)).replace('href="/', f'href="{folder}/')
            page = sampler.offer(url, Fetched(url, html))
            for link in page.root.xpath("//a/@href[not(contains(., 'cart'))]"):
                sampler.add_link(urljoin(url, link))
            for after in next_pages(page)[:1]:
                sampler.add_next_page(page, after)
    return sampler, training.samples()[site]


def names_in(sample):
    return {page.url.rpartition("/")[2] for page in sample.pages}


@pytest.mark.parametrize(
    ("start", "folder"),
    [("/", ""), ("/", "/www.shop.test"), ("/oak-ladle.html", ""), ("/about.html", "")],
)
def test_products_are_found_and_the_sample_stops_early(start, folder):
    sampler, sample = sampled(start, folder)
    assert (sample.kind, names_in(sample) - SLUGS) == ("detail", set())
    assert 24 <= len(sample.pages) < 40
    assert len(sampler.read) < 60


def test_the_learner_is_shown_no_price_but_the_products_own():
    _, sample = sampled("/oak-ladle.html")
    for page in sample.pages:
        (product,) = (each for each in PRODUCTS if page.url.endswith(f"/{each.slug}.html"))
        shown = {text for text in page.root.xpath("//main//text()") if "£" in text}
        assert shown == {f"£{price:.2f}" for price in (product.price, product.was) if price}
        assert len(page.root.xpath("//li[@class='card']")) == 4


def stored(pages, from_address):
    site = TrainingSite("a", None, InMemory(pages))
    training = Training([site], ANYTHING, Options(from_address=from_address))
    training.sample_stored()
    return training.samplers[site], training.samples()[site]


@pytest.mark.parametrize(
    ("url", "head", "step"),
    [
        (HOST + "/{}", "", 5),
        ("file:///saved/pages/{}", "", 1),
        ("file:///saved/pages/{}", '<link rel="canonical" href="https://shop.test/{}">', 5),
    ],
    ids=["by URL", "by heading", "by canonical URL"],
)
def test_a_training_without_examples_is_shown_no_related_box(url, head, step):
    names = [f"{product.slug}.html" for product in PRODUCTS[::step]]
    pages = {
        url.format(name): html_at(f"/{name}").replace("<head>", f"<head>{head.format(name)}")
        for name in names
    }
    _, sample = stored(pages, from_address=False)
    assert len(sample.pages) == len(names)
    assert {text for page in sample.pages for text in page.root.xpath("//h3/text()")} == {"…"}


@pytest.mark.parametrize(("name", "is_shown"), [("sidebar", False), ("parts has-sidebar", True)])
def test_plain_links_to_other_records_are_a_related_box_only_in_a_margin(name, is_shown):
    def html(product):
        others = (PRODUCTS[product.number - step] for step in (1, 2))
        rows = "".join(f'<p><a href="/{e.slug}.html">{e.name}</a> <i>£9</i></p>' for e in others)
        box = f'<div class="{name}">{rows}</div>'
        return html_at(f"/{product.slug}.html").replace("</main>", f"{box}</main>")

    _, sample = stored({f"{HOST}/{e.slug}.html": html(e) for e in PRODUCTS[:8]}, from_address=False)
    assert {"£9" in page.root.xpath("//i/text()") for page in sample.pages} == {is_shown}


def test_a_box_that_changes_from_page_to_page_does_not_make_one_template_of_all():
    def html(path):
        rows = (
            f'<li><a href="/{each.slug}.html"><b>{each.name}</b></a> <i>£{each.price}</i>'
            f"<u>{each.number} sold</u> <s>{each.number + 3} left</s></li>"
            for each in Random(path).sample(PRODUCTS, 2)
        )
        box = f'<div class="box"><h4>Best sellers</h4><ul>{"".join(rows)}</ul></div>'
        return html_at(path).replace("</main>", f"</main>{box}")

    sampler, sample = sampled("/", html_at=html)
    assert (sample.kind, names_in(sample) - SLUGS) == ("detail", set())
    assert not {f"{HOST}/{name}.html" for name in ("about", "delivery", "terms")} & {
        kind.example.url for kind in sampler.other_kinds()
    }


def test_short_lists_that_state_much_are_lists_however_many_they_are():
    def html(path):
        random = Random(path)
        facts = (f'<p class="{name}">{random.randrange(10**6)}</p>' for name in "abcdefg")
        return html_at(path).replace("</h1>", f"</h1>{''.join(facts)}")

    views = [f"/{name.lower()}/?view={number}" for name in CATEGORIES for number in range(40)]
    pages = {HOST + path: html(path) for path in [*views, "/garden/"]}
    for product in PRODUCTS:
        paths = (f"/{name.lower()}/{product.slug}.html" for name in product.categories)
        pages |= {HOST + path: html_at(path) for path in paths}
    sampler, sample = stored(pages, from_address=True)
    assert (sample.kind, names_in(sample) - SLUGS) == ("detail", set())
    assert [kind.is_list for kind in sampler.other_kinds()] == [True]


def test_a_home_page_that_is_a_bare_index_means_the_pages_behind_it():
    def html(path):
        if path not in ("/", "/?page=2"):
            return html_at(path) if path[1:] in SLUGS else "<p>Closed</p>"
        is_first = path == "/"
        listed = PRODUCTS[:20] if is_first else PRODUCTS[20:]
        links = "".join(f'<li><a href="/{each.slug}.html">{each.name}</a></li>' for each in listed)
        return f"<h1>Index</h1><ul>{links}</ul>" + '<a href="/?page=2">Next</a>' * is_first

    _, sample = sampled("/", html_at=html)
    assert sample.kind == "detail"
    assert len(names_in(sample) & SLUGS) >= 24


def test_a_post_means_the_other_posts_though_products_are_more():
    sampler, sample = sampled("/journal/2.html")
    assert names_in(sample) == {f"{number}.html" for number in range(5)}
    assert sampler.other_kinds()[0].example.url.rpartition("/")[2] in SLUGS


def test_a_list_on_one_page_means_that_list():
    sampler, sample = sampled("/kitchen/?colour=Green")
    assert (sampler.takes_one_list, sample.kind, len(sampler.read)) == (True, "results", 1)


@pytest.mark.parametrize(("like", "kind"), [(None, "detail"), (f"{HOST}/garden/", "results")])
def test_a_mirror_gives_its_products_though_it_has_more_views_of_lists(like, kind):
    views = ["", "?page=2", *(f"?{field}" for field in ("sort=name", "sort=price", "colour=Red"))]
    paths = [f"/{name.lower()}/{view}" for name in CATEGORIES for view in views]
    paths += ["/", "/about.html", "/terms.html", *(f"/{slug}" for slug in sorted(SLUGS)[:12])]
    site = TrainingSite("a", None, InMemory({HOST + path: html_at(path) for path in paths}))
    training = Training([site], ANYTHING, Options(from_address=True, like=like))
    training.sample_stored()
    sample = training.samples()[site]
    assert sample.kind == kind
    assert len(names_in(sample) & SLUGS) == (0 if like else 12)


@pytest.mark.parametrize(("declared", "kind"), [("product", "detail"), ("website", "results")])
def test_a_few_pages_that_each_declare_a_thing_are_no_lists(declared, kind):
    def html(number):
        random = Random(number)
        facts = (f'<p class="{name}">{random.randrange(10**6)}</p>' for name in "abcdefghi")
        cards = (
            f"""<div class="card"><h3><a href="/offer/{number}/{at}">{product.name}</a></h3>
            <p>€{random.randrange(10, 99)}.50</p><p>{random.randrange(999)} sold</p></div>"""
            for at, product in enumerate(random.sample(PRODUCTS, 12))
        )
        return f"""<html><head><meta property="og:type" content="{declared}">
        <meta property="og:title" content="{PRODUCTS[number].name}"></head><body><h1>Shop</h1>
        <h2>{PRODUCTS[number].name}</h2>{"".join(facts)}<div>{"".join(cards)}</div></body></html>"""

    _, sample = stored(
        {f"{HOST}/p/{number}": html(number) for number in range(4)}, from_address=False
    )
    assert sample.kind == kind
