import shutil
import subprocess
from urllib.parse import unquote

import pytest

from redundancy_spiders.pages.decoding import decode
from redundancy_spiders.pages.page import Page
from tests.support.server import Reply, redirect


def page(title, body=""):
    return f"<html><head><title>{title}</title></head><body><h1>{title}</h1>{body}</body></html>"


LINKS = [
    "/films/",
    "/films/alien",
    "/item.php?id=2&lang=en",
    "/caf%C3%A9%20noir.html",
    "/Case.html",
    "/case.html",
    "/~user/a%2Fb.html",
    "/fran%E7ais.html",
    "/latin.html",
    "/wide.html",
]
OTHER_LINKS = ["/old.html", "/gone.html", "/poster.png", "/notes.pdf"]
BODY = '<a href="/item.php?id=2&amp;lang=en#cast">cast</a> <img src="/poster.png">'
ANSWERS = {
    "/": page("Home", "".join(f'<a href="{link}">link</a>' for link in LINKS + OTHER_LINKS)),
    **{link: page(f"Page {number}", BODY) for number, link in enumerate(LINKS)},
    "/latin.html": Reply(
        page("Ostře sledované vlaky").encode("iso-8859-2"),
        headers={"Content-Type": "text/html; charset=iso-8859-2"},
    ),
    "/wide.html": Reply(
        page("七人の侍").encode("utf-16"), headers={"Content-Type": "text/html; charset=utf-16"}
    ),
    "/old.html": redirect("/films/alien", 301),
    "/gone.html": Reply(page("No such film"), 404),
    "/poster.png": Reply(b"\x89PNG\r\n\x1a\n", headers={"Content-Type": "image/png"}),
    "/notes.pdf": Reply(b"%PDF-1.4", headers={"Content-Type": "application/pdf"}),
}


@pytest.fixture(scope="module")
def site(serve):
    """A site with awkward URLs and encodings. `titles` gives each page's heading by its URL."""
    answers = {unquote(target, "latin-1"): answer for target, answer in ANSWERS.items()}
    server = serve(lambda visit: answers.get(unquote(visit.target, "latin-1")))
    titles = {link: f"Page {number}" for number, link in enumerate(LINKS)}
    titles |= {"/": "Home", "/latin.html": "Ostře sledované vlaky", "/wide.html": "七人の侍"}
    server.titles = {server.url + link: title for link, title in titles.items()}
    return server


@pytest.fixture(scope="session")
def run_program():
    """Runs a copier, and skips the test where that is not installed."""

    def run(program, *arguments, cwd):
        if not shutil.which(program):
            pytest.skip(f"{program} is not installed")
        subprocess.run([program, *arguments], cwd=cwd, capture_output=True, timeout=120)

    return run


@pytest.fixture(scope="session")
def titles_in():
    """The heading of each page of an archive, by its URL."""

    def read(archive):
        responses = map(archive.get, archive.urls())
        pages = (Page.parse(each.url, decode(each.body, each.charset)) for each in responses)
        return {page.url: page.root.findtext(".//h1") for page in pages}

    return read
