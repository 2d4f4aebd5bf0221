"""Made-up sites about the same books, and helpers that learn from their pages."""

from redundancy_spiders.learning.methods import method_named
from redundancy_spiders.learning.methods.base import Sample
from redundancy_spiders.pages.page import Page
from redundancy_spiders.wrappers.engine import extract
from tests.learning.training.library import book

SAMPLED = range(20)
UNSEEN = range(50, 62)


def pages_of(design, numbers=SAMPLED, site="library"):
    """`design` prints the page of one book's number."""
    return [Page.parse(f"http://{site}.test/{number:03}", design(number)) for number in numbers]


def printed(design):
    return lambda number: design(book(number))


def learn(method, design, domain, numbers=SAMPLED, labels=None):
    sample = Sample("library", pages_of(design, numbers), labels or {})
    return method_named(method).learn([sample], domain)["library"]


def column(outcome, design, name, numbers=UNSEEN):
    """An attribute's values on pages that training has not seen."""
    found = (extract(outcome.wrapper, page) or [{}] for page in pages_of(design, numbers))
    return [items[0].get(name) for items in found]


def true(name, numbers=UNSEEN):
    return [book(number)[name] for number in numbers]
