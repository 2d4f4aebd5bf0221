"""Each varying piece of a card lands in one column, and what is in doubt is told."""

import pytest

from redundancy_spiders import Scraper
from redundancy_spiders.learning.learner import lists_records
from redundancy_spiders.pages.page import Page
from redundancy_spiders.tables.domains.model import Domain
from tests.learning.learner.museum import (
    HOST,
    catalogue,
    column,
    details,
    discovered,
    every,
    fee,
    painter,
    room,
    taught,
    title,
)
from tests.learning.training.library import word


def themes(n):
    return [word(500 + (n + 2 * at) % 7) for at in range(1 + n % 3)]


def card(n):
    badge = '<span class="flag">Restored</span>' * (n % 3 == 0)
    former = f'<del class="was">€{fee(n) + 15:.2f}</del>' * (n % 4 == 0)
    tags = "".join(f"<li>{each}</li>" for each in themes(n))
    return f"""<article data-id="{7310 + 13 * n}"><img src="/i/{n}.jpg" alt="{title(n)}">{badge}
    <h2><a href="/piece/{n}">{title(n)}</a></h2><p>Lent by {painter(n)}</p>
    <div class="cost"><b>€{fee(n):.2f}</b> {former}</div><ul>{tags}</ul>
    <span class="sr-only">Open {title(n)}</span><button>Add to basket</button></article>"""


def test_a_card_gives_each_of_its_values_once_in_reading_order():
    assert list(discovered(catalogue(card)).values()) == [
        every(lambda n: f"{HOST}/i/{n}.jpg"),
        every(lambda n: None if n % 3 else "Restored"),
        every(title),
        every(painter),
        every(fee),
        every(lambda n: None if n % 4 else round(fee(n) + 15, 2)),
        every(themes),
    ]


def test_names_that_were_printed_ask_for_those_very_columns():
    pages = catalogue(card)
    found = discovered(pages)
    wrapper = taught({"m": pages}, ",".join(reversed(found)))["m"].wrapper
    assert {name: column(wrapper, pages, name) for name in found} == found
    assert all(0 < field.confidence < 1 for field in wrapper.attributes.values())


def test_pages_about_one_thing_offer_their_long_table_as_another_list(tmp_path):
    def body(n):
        day = "<tr><td>2020-05-{:02}</td><td>{}</td><td>€{}</td></tr>".format
        days = (day(at, n * at + 90, at * 7 + n) for at in range(1, 29))
        return f"""<dl><dt>Artist</dt><dd>{painter(n)}</dd><dt>Room</dt><dd>{room(n)}</dd></dl>
        <table><tr><th>Day</th><th>Visitors</th><th>Takings</th></tr>{"".join(days)}</table>"""

    for url, html in details(body).items():
        (tmp_path / f"{url.rpartition('/')[2]}.html").write_text(html)
    scraper = Scraper.learn(tmp_path)
    assert [each.name for each in scraper.columns] == ["title", "artist", "room"]
    scraper.choose_list(scraper.lists[0].number)
    assert [each.name for each in scraper.columns] == ["day", "visitors", "takings"]


def test_a_pages_labels_and_its_window_title_are_no_columns():
    def body(n):
        facts = {"Artist": painter(n), "Hung in": room(n), "Year": 1900 + 3 * n}
        shown = list(facts.items())[: 3 - (n == 5)]
        return f"<dl>{''.join(f'<dt>{k}</dt><dd>{v}</dd>' for k, v in shown)}</dl>"

    def window(n):
        return f'<meta property="og:title" content="{title(n)}, by {painter(n)}">'

    pages = details(body, window)
    assert list(discovered(pages)) == ["title", "artist", "hung_in", "year"]
    assert not lists_records([Page.parse(*next(iter(pages.items())))], Domain("things", {}))


@pytest.mark.parametrize(
    "line", ["<footer>Served by node {}</footer>", "<p>Page generated in 0.{} seconds</p>"]
)
def test_what_a_page_says_of_itself_is_no_column(line):
    pages = details(lambda n: f"<dl><dt>Artist</dt><dd>{painter(n)}</dd></dl>")
    pages = {
        url: html.replace("</body>", f"{line.format(11 + 7 * n)}</body>")
        for n, (url, html) in enumerate(pages.items())
    }
    assert list(discovered(pages)) == ["title", "artist"]


@pytest.mark.parametrize("control", ["<a class='go' href='/tour/{n}'>{}</a>", "<div>{}</div>"])
def test_a_button_is_no_column_though_a_few_records_word_it_otherwise(control):
    def entry(n):
        button = control.format("Add to tour" if n % 5 else "Choose a day", n=n)
        return f"<article><h2>{title(n)}</h2><b>€{fee(n):.2f}</b>{button}</article>"

    assert list(discovered(catalogue(entry)).values()) == [every(title), every(fee)]


def test_a_range_and_an_amount_with_small_cents_stay_whole():
    def entry(n):
        euros, cents = f"{fee(n):.2f}".split(".")
        return f"""<article><h2>{title(n)}</h2><p>Ages: {n + 3}-{2 * n + 30}</p>
        <div class="price">€<strong>{euros}</strong><sup>.{cents}</sup></div></article>"""

    ages = every(lambda n: f"{n + 3}-{2 * n + 30}")
    assert list(discovered(catalogue(entry)).values()) == [every(title), ages, every(fee)]


@pytest.mark.parametrize("full_prices", [2, 4], ids=["half reduced", "most reduced"])
@pytest.mark.parametrize(
    "reduced",
    [
        '<del><span class="sum">{was}</span></del> <ins><span class="sum">{now}</span></ins>',
        "<b><i>Price:</i> <span>{was}</span></b> <b><i>Special Price:</i> <span>{now}</span></b>",
        '<strong class="offer">{now}</strong> <s>{was}</s>',
        '<span class="before">{was}</span> <span class="after">{now}</span>',
    ],
)
def test_a_reduced_price_and_a_full_one_are_one_column(reduced, full_prices):
    def was(n):
        return round(fee(n) + 15, 2) if n % full_prices else None

    def offer(n):
        markup = reduced if was(n) else '<span class="sum">{now}</span>'
        cost = markup.format(now=f"€{fee(n):.2f}", was=f"€{was(n) or 0:.2f}")
        return f'<article><h2><a href="/piece/{n}">{title(n)}</a></h2><p>{cost}</p></article>'

    found = discovered(catalogue(offer))
    assert found == {"title": every(title), "price": every(fee), "old_price": every(was)}


def test_a_range_among_single_prices_keeps_both_ends():
    def sums(n):
        return [f"€{fee(n) + more:.2f}" for more in (0, 30)[: 1 + (n % 6 == 4)]]

    def offer(n):
        cost = " – ".join(f'<span class="amount">{each}</span>' for each in sums(n))
        return f'<article><h2><a href="/piece/{n}">{title(n)}</a></h2><p>{cost}</p></article>'

    found = discovered(catalogue(offer))
    assert list(found) == ["title", "price"]
    assert found["price"][4] == " – ".join(sums(4))


@pytest.mark.parametrize("entry", ["<li><span>{}</span> : <b>{}</b></li>", "<li>{}: {}</li>"])
def test_a_label_that_is_repeated_gives_all_its_values(entry):
    def body(n):
        facts = [("Painter", painter(n)), *(("Theme", t) for t in themes(n)), ("Room", room(n))]
        return f"<ul>{''.join(entry.format(*fact) for fact in facts)}</ul>"

    assert discovered(details(body)) == {
        "title": every(title),
        "painter": every(painter),
        "theme": every(themes),
        "room": every(room),
    }
