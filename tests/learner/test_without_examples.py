"""Columns by name, and columns that nobody named."""

from redundancy_spiders.domains.loading import load_domain
from redundancy_spiders.methods.base import Failed
from redundancy_spiders.sources.memory import InMemory
from redundancy_spiders.training.trainer import train_archives
from tests.learner.museum import (
    catalogue,
    column,
    details,
    every,
    fee,
    framed,
    painter,
    room,
    title,
)


def taught(sites, columns="", is_open=False):
    domain = load_domain("things", columns=columns, is_open=is_open)
    return train_archives({name: InMemory(pages) for name, pages in sites.items()}, domain)


def card(n):
    return f"""<div class="work"><h2><a href="/piece/{n}">{title(n)}</a></h2>
    <p>Artist: {painter(n)}</p><p class="cost">€{fee(n):.2f}</p>
    <span>{40 + 7 * n} views</span><button>Save</button></div>"""


def sheet(labels):
    row = "<tr><th>{}</th><td>{}</td></tr>".format
    return details(
        lambda n: "<table>{}</table>".format(
            "".join(map(row, labels, [painter(n), f"{fee(n):.2f} €", room(n)]))
        )
    )


def test_a_list_gives_named_typed_columns_and_no_scrap():
    pages = catalogue(card)
    wrapper = taught({"m": pages}, is_open=True)["m"].wrapper
    assert {name: column(wrapper, pages, name) for name in wrapper.attributes} == {
        "title": every(title),
        "artist": every(painter),
        "price": every(fee),
        "views": every(lambda n: 40 + 7 * n),
    }


def test_names_find_their_labels_in_another_language_or_are_reported():
    pages = sheet(["Künstler", "Preis", "Saal"])
    wrapper = taught({"m": pages}, "title,artist,price:money,isbn")["m"].wrapper
    assert column(wrapper, pages, "artist") == every(painter)
    assert column(wrapper, pages, "price") == every(fee)
    assert list(wrapper.missing) == ["isbn"]


def test_sites_that_share_values_give_one_attribute_one_name():
    sites = {"en": sheet(["Artist", "Price", "Room"]), "xx": sheet(["Maler", "Kost", "Ort"])}
    english, other = (each.wrapper for each in taught(sites, is_open=True).values())
    assert english.attributes.keys() == other.attributes.keys()
    for name in english.attributes:
        assert column(english, sites["en"], name) == column(other, sites["xx"], name)


def test_a_page_without_records_says_so():
    pages = {"http://museum.test/": framed("Welcome", "<p>We open again in spring.</p>")}
    assert isinstance(taught({"m": pages}, is_open=True)["m"], Failed)


def test_a_year_is_not_read_from_a_name_that_holds_one():
    def dated(n):
        name = f"{title(n)} 1812" if n == 3 else title(n)
        return f"""<div><h2><a href="/piece/{n}">{name}</a> <i>({1900 + 3 * n})</i></h2>
        <p>Artist: {painter(n)}</p></div>"""

    pages = catalogue(dated)
    wrapper = taught({"m": pages}, is_open=True)["m"].wrapper
    assert column(wrapper, pages, "year") == every(lambda n: 1900 + 3 * n)
