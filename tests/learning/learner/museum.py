"""A made-up museum, whose pages each test prints in its own way."""

from redundancy_spiders import extract, train
from redundancy_spiders.learning.training.trainer import train_archives
from redundancy_spiders.sites.sources.memory import InMemory
from redundancy_spiders.tables.domains.loading import load_domain
from tests.learning.training.library import word

HOST = "http://museum.test"
PIECES = range(14)


def title(n):
    return f"{word(n + 20)} at {word(3 * n + 50)}"


def painter(n):
    return f"{word(5 * n + 2)} {word(7 * n + 90)}"


def room(n):
    return f"{word(n % 5 + 300)} Hall"


def fee(n):
    return round(11 + n * 13 % 70 + (n * 31 + 12) % 88 / 100, 2)


def framed(heading, body, head=""):
    return f"""<html><head><title>{heading} · Museum</title>{head}</head><body>
    <nav><a href="/">Start</a> <a href="/visit">Visit</a></nav>
    <main><h1>{heading}</h1>{body}</main><footer>Closed on Mondays</footer></body></html>"""


def details(body, head=lambda n: "", heading=title):
    return {f"{HOST}/piece/{n}": framed(heading(n), body(n), head(n)) for n in PIECES}


def typed(numbers=(0, 1, 2), **columns):
    """Examples with their URLs. Each column is a function of the piece's number."""
    return [
        {"url": f"{HOST}/piece/{n}", **{name: value(n) for name, value in columns.items()}}
        for n in numbers
    ]


def learned(pages, seeds):
    return train("things", pages, seeds=seeds)


def column(wrapper, pages, name):
    return [item[name] for url, html in pages.items() for item in extract(wrapper, html, url)]


def catalogue(entry, around="<div class='works'>{}</div>", numbers=PIECES):
    return {f"{HOST}/works": framed("All works", around.format("".join(map(entry, numbers))))}


def rows(numbers=(0, 1, 2), **columns):
    return [{name: value(n) for name, value in columns.items()} for n in numbers]


def every(value):
    return list(map(value, PIECES))


def taught(sites, columns="", is_open=False, seeds=()):
    domain = load_domain("things", seeds, columns=columns, is_open=is_open)
    return train_archives({name: InMemory(pages) for name, pages in sites.items()}, domain)


def discovered(pages):
    wrapper = taught({"m": pages}, is_open=True)["m"].wrapper
    return {name: column(wrapper, pages, name) for name in wrapper.attributes}
