"""Pages are read as a person sees them, and rules outlast what that person never notices."""

import pytest

from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.reader import seen_text
from tests.learning.learner.museum import (
    catalogue,
    column,
    details,
    every,
    fee,
    learned,
    painter,
    room,
    rows,
    title,
    typed,
)


@pytest.mark.parametrize(
    ("markup", "seen"),
    [
        ("<s>€30</s> €24", "€24"),
        ("<span style='text-decoration: line-through'>€30</span> €24", "€24"),
        ("<del>€30</del>", "€30"),
        ("<del>€30</del><i class='sr-only'>It was €30.</i> €24", "€24"),
        ("£7<sup>45</sup>", "£7.45"),
        ("1.299<span class='price-cents'>00</span> €", "1.299,00 €"),
        ("40 m<sup>2</sup>", "40 m2"),
        ("1503<sup>[a]</sup>", "1503"),
        ("Oil<sup><a href='#n12'>12</a></sup> on oak", "Oil on oak"),
        ("<span hidden>0001503</span>1503", "1503"),
        ("Oil<div style='display:none'>on oak</div>", "Oil\non oak"),
    ],
)
def test_an_element_reads_as_it_looks(markup, seen):
    assert seen_text(Page.parse("", f"<section>{markup}</section>").root.find(".//section")) == seen


@pytest.mark.parametrize(
    ("markup", "url"),
    [
        ("<img src='/img/blank.gif' data-lazy-src='/a.jpg'>", "/a.jpg"),
        ("<img src='/s.jpg' srcset='/m.jpg 640w, /c_fit,w_9/l.jpg 1280w'>", "/c_fit,w_9/l.jpg"),
        ("<picture><source srcset='/a.avif, /b.avif 2x'><img src='/a.jpg'></picture>", "/b.avif"),
        ("<img src='data:image/svg+xml,x'>", ""),
    ],
)
def test_a_picture_reads_as_its_largest_real_address(markup, url):
    assert seen_text(Page.parse("", markup).root.find(".//img")) == url


def test_the_price_to_pay_is_read_though_no_example_is_reduced():
    def body(n):
        amount = "<span class='amount'>€{:.2f}</span>".format
        former = f"<s>{amount(fee(n) + 9)}</s> " * (n % 4 == 3)
        return f"<p>{former}{amount(fee(n))}</p>"

    pages = details(body)
    wrapper = learned(pages, typed(title=title, **{"fee:money": fee}))
    assert column(wrapper, pages, "fee") == every(fee)


def test_a_cell_that_spans_rows_is_in_each_and_a_banner_is_in_none():
    def entry(n):
        hall = f"<td rowspan=2>{room(n // 2)}</td>" * (n % 2 == 0)
        banner = "<tr><td colspan=3><a href='/friends'>Become a friend</a></td></tr>" * (n == 5)
        return f"<tr>{hall}<td>{title(n)}</td><td>{painter(n)}</td></tr>{banner}"

    pages = catalogue(entry, "<table><tr><th>Room<th>Work<th>Painter</tr>{}</table>")
    wrapper = learned(pages, rows(title=title, room=lambda n: room(n // 2), painter=painter))
    assert column(wrapper, pages, "room") == every(lambda n: room(n // 2))
    assert column(wrapper, pages, "painter") == every(painter)


def test_an_advertisement_among_the_cards_is_no_record():
    def entry(n):
        card = "<article class='work{}'><h2><a href='/{}'>{}</a></h2><p>{}</p></article>".format
        return card("", n, title(n), painter(n)) + card(" advert", "x", "Frames", "Shop") * (n == 6)

    pages = catalogue(entry)
    wrapper = learned(pages, rows(title=title, painter=painter))
    assert column(wrapper, pages, "title") == every(title)


@pytest.mark.parametrize("is_in_sample", [True, False])
def test_a_rule_holds_with_or_without_tbody(is_in_sample):
    def site(has_body):
        table = "<table><tbody>{}</tbody></table>" if has_body else "<table>{}</table>"
        return details(lambda n: table.format(f"<tr><td>{room(n)}<tr><td>{painter(n)}"))

    wrapper = learned(site(is_in_sample), typed(title=title, painter=painter))
    assert column(wrapper, site(not is_in_sample), "painter") == every(painter)


def test_a_rule_outlasts_a_new_build_of_the_styles():
    def site(build):
        name, place = f"Work_painter__{build}", f"css-{build.lower()}"
        return details(lambda n: f"<p class={name}>{painter(n)}</p><p class={place}>{room(n)}</p>")

    wrapper = learned(site("a9Kx2"), typed(title=title, painter=painter, room=room))
    assert column(wrapper, site("Q4mm7"), "painter") == every(painter)
    assert column(wrapper, site("Q4mm7"), "room") == every(room)
