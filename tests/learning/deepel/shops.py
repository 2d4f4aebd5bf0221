"""Stock for made-up shops, and helpers that print it as result pages and learn from them."""

from functools import cache
from typing import NamedTuple

from redundancy_spiders.learning.methods import method_named
from redundancy_spiders.learning.methods.base import Sample
from redundancy_spiders.pages.page import Page
from redundancy_spiders.tables.domains.loading import load_domain
from redundancy_spiders.wrappers.engine import extract
from redundancy_spiders.wrappers.files import format_wrapper, parse_wrapper

built_in = cache(load_domain)


class Car(NamedTuple):
    n: int
    make: str
    model: str
    trim: str
    year: int
    price: int
    mileage: int
    color: str
    doors: int


class Book(NamedTuple):
    n: int
    title: str
    author: list[str]
    publisher: str
    year: int
    price: float
    isbn: str

    @property
    def by(self):
        return ", ".join(self.author)


CARS = [
    Car(1, "Ford", "Fusion", "SE 2.5", 2013, 28360, 10054, "Black", 4),
    Car(2, "Land Rover", "Range Rover Sport", "HSE", 2018, 46900, 61200, "White", 5),
    Car(3, "Peugeot", "2008", "1.2 Allure", 2020, 15490, 38750, "Blue", 5),
    Car(4, "Toyota", "Corolla", "1.8 Hybrid", 2019, 18200, 72000, "Silver", 4),
    Car(5, "Fiat", "Zephyrino", "Lounge", 2011, 4300, 143500, "Red", 3),
    Car(6, "Volkswagen", "Polo", "1.0 TSI", 2021, 16750, 21980, "Grey", 5),
    Car(7, "Honda", "Civic", "LX", 2009, 5600, 188000, "Green", 2),
    Car(8, "Kia", "Ceed", "1.6 CRDi", 2016, 9900, 99100, "Black", 5),
]
OTHER_CARS = [
    Car(11, "Alfa Romeo", "Giulia", "2.2 JTD", 2017, 21500, 84000, "Red", 4),
    Car(12, "Jeep", "Grand Cherokee", "Laredo", 2015, 17990, 120300, "White", 5),
    Car(13, "Nissan", "Quorvo", "Tekna", 2022, 26900, 9400, "Yellow", 5),
]
# No knowledge base has these titles or authors. It may have the first two publishers.
BOOKS = [
    Book(1, "Salt on the Stairs", ["Imre Valkonen"], "Penguin Books", 1998, 12.5, "9780306406157"),
    Book(
        2,
        "A Map of 1914",
        ["Odile Brassac", "Tam Okoro"],
        "Faber & Faber",
        2004,
        18.99,
        "9781861972712",
    ),
    Book(3, "Bread, Ash and Rain", ["Yusra Demirel"], "Quillon Press", 2011, 7.25, "9780140449136"),
    Book(
        4,
        "The Ninth Ferry: A Novel",
        ["Bram Oosterhuis"],
        "Tern Books",
        2020,
        24.0,
        "9783161484100",
    ),
    Book(5, "Walking by Night", ["Nuala Ferriter"], "Penguin Books", 1987, 9.95, "9780262033848"),
    Book(
        6,
        "Glasswork",
        ["Ilse Marchetti", "Ravi Thorne"],
        "Quillon Press",
        2015,
        31.4,
        "9780131103627",
    ),
]
OTHER_BOOKS = [
    Book(11, "Low Tide", ["Wen Achterberg"], "Marram House", 2001, 14.2, "9780201633610"),
    Book(
        12,
        "On Kites",
        ["Pia Lindqvar", "Jo Amadi", "Ann Veery"],
        "Tern Books",
        2019,
        8.0,
        "9780132350884",
    ),
]


def grouped(number, mark):
    return f"{number:,}".replace(",", mark)


def page_of(body, name="results", head=""):
    """A page with the menus, filters and footer that surround real results."""
    makes = ["Audi A4", "BMW X5", "Ford Focus", "Kia Rio", "Opel Astra", "Seat Ibiza"] * 5
    filters = "".join(f'<li><a href="/f/{i}">{m} ({i + 3})</a></li>' for i, m in enumerate(makes))
    html = f"""<html><head><title>Search</title>{head}<script>var make = "Ford";</script></head>
    <body><div id="top"><a href="/">Home</a> <a href="/help">Help</a>
    <form><select name="make"><option>Ford</option><option>Fiat</option></select></form></div>
    <div id="side"><ul>{filters}</ul></div>
    <div id="main">{body}</div>
    <div id="end">© 2024 Example Ltd. Free delivery over $25.</div></body></html>"""
    return Page.parse(f"https://shop.example/{name}", html)


def results(layout, stock, around="<h1>Results</h1><div>{}</div>"):
    return page_of(around.format("".join(map(layout, stock))))


def outcome_of(pages, domain, method="deepel"):
    domain = built_in(domain) if isinstance(domain, str) else domain
    return method_named(method).learn([Sample("shop", pages, kind="results")], domain)["shop"]


def learn(page, domain, method="deepel"):
    """The wrapper for one page, as it comes back from its file."""
    return parse_wrapper(format_wrapper(outcome_of([page], domain, method).wrapper), "shop.json")


def table(wrapper, page, names=None):
    names = names or list(wrapper.attributes)
    return [{name: item.get(name) for name in names} for item in extract(wrapper, page)]


def truth(stock, names):
    return [{name: getattr(record, name) for name in names} for record in stock]
