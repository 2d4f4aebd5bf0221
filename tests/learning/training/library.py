"""A made-up library site of any size, in two designs, with the other pages that real sites have."""

import csv
from html import escape

from redundancy_spiders.sites.sources import Archive, StoredResponse
from redundancy_spiders.tables.domains.model import Attribute, Domain, Record

HOST = "http://library.test"

_SYLLABLES = "ba de fi go ku la me ni po ru sa te vi wo zu".split()
_MENU = '<nav><a href="/">Home</a> <a href="/login">Sign in</a> <a href="/about">About</a></nav>'


def word(number):
    return "".join(_SYLLABLES[number // 15**place % 15] for place in range(5)).capitalize()


def book(number):
    return {
        "title": f"The {word(number)} of {word(7 * number + 3)}",
        "author": f"{word(3 * number + 1)} {word(11 * number + 5)}",
        "publisher": f"{word(number % 7 + 100)} Press",
        "year": str(1900 + number * 13 % 120),
    }


def path_of(number):
    return f"/book/{number}"


def frame(title, content):
    return (
        f"<html><head><title>{escape(title)} | Library</title></head><body>{_MENU}"
        f'<div id="content">{content}</div><footer>Open every day</footer></body></html>'
    )


def classic(values):
    rows = "".join(
        f"<tr><th>{name.capitalize()}:</th><td>{escape(value)}</td></tr>"
        for name, value in values.items()
        if name != "title"
    )
    title = values["title"]
    return frame(title, f'<h1>{escape(title)}</h1><table class="facts">{rows}</table>')


def modern(values):
    rows = "".join(
        f'<dt>{name.capitalize()}</dt><dd class="{name}">{escape(value)}</dd>'
        for name, value in values.items()
        if name != "title"
    )
    title = values["title"]
    return frame(title, f'<article><h2 class="name">{escape(title)}</h2><dl>{rows}</dl></article>')


def reviews(values):
    notes = "".join(f"<blockquote>{n} stars for {values['title']}</blockquote>" for n in range(4))
    heading = f"<h1>{values['title']} - Reviews</h1><p class='by'>{values['author']}</p>"
    return frame(f"{values['title']} - Reviews", heading + notes)


def site(numbers, design=classic, a_page=20):
    """The HTML by path: the books, a chain of lists from `/`, a login and an about page."""
    numbers = list(numbers)
    pages = {path_of(number): design(book(number)) for number in numbers}
    for start in range(0, len(numbers), a_page):
        links = "".join(
            f'<li><a href="{path_of(n)}">{book(n)["title"]}</a></li>'
            for n in numbers[start : start + a_page]
        )
        more = f'<a href="/list?from={start + a_page}">More</a>' * (start + a_page < len(numbers))
        content = f"<h1>Books from {start}</h1><ul>{links}</ul>{more}"
        pages[f"/list?from={start}" if start else "/"] = frame(f"Books from {start}", content)
    form = '<form><label>Name</label><input name="name"><button>Go</button></form>'
    pages["/login"] = frame("Sign in", f"<h1>Sign in</h1>{form}")
    pages["/about"] = frame("About", "<h1>About us</h1><p>We lend books.</p><p>Come by.</p>")
    return pages


def domain(seeds=(), built_in=(), urls=None):
    attributes = [
        Attribute("title", identifies=True),
        Attribute("author", labels=("Author",)),
        Attribute("publisher", labels=("Publisher",)),
        Attribute("year", "year", labels=("Year",)),
    ]
    records = [
        Record({k: (v,) for k, v in book(number).items()}, (urls or {}).get(number), from_seeds)
        for numbers, from_seeds in ((seeds, True), (built_in, False))
        for number in numbers
    ]
    return Domain("library", {each.name: each for each in attributes}, tuple(records))


def write_seeds(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return path


def write_folder(folder, pages):
    folder.mkdir(parents=True, exist_ok=True)
    for path, html in pages.items():
        name = "".join(sign if sign.isalnum() else "_" for sign in path.strip("/")) or "index"
        (folder / f"{name}.html").write_text(html, encoding="utf-8")
    return folder


class Stored(Archive):
    def __init__(self, pages, host=HOST):
        self._pages = {host + path: html for path, html in pages.items()}

    def urls(self):
        return iter(self._pages)

    def get(self, url):
        html = self._pages.get(url)
        return html and StoredResponse(url, html.encode(), content_type="text/html")

    def __contains__(self, url):
        return url in self._pages
