"""Telling whether a site is to be learned from result pages, which list many records each."""

from redundancy_spiders.pages.page import Page
from redundancy_spiders.training.details import Division


def result_pages(division: Division, method: str) -> list[Page]:
    """The pages to learn records from, or none if detail pages are to be learned."""
    templates = [*division.details, *division.others]
    if method == "deepel":
        listing = [each for each in templates if each.lists_records] or templates
    elif method == "auto" and not any(each.shows_entities for each in division.details):
        listing = [each for each in templates if each.lists_records]
    else:
        listing = []
    return [page for each in listing for page in each.template.pages]
