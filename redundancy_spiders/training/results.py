"""Telling whether a site is to be learned from result pages, which list many records each."""

from redundancy_spiders.domains.model import Domain
from redundancy_spiders.pages.page import Page
from redundancy_spiders.training.details import Division, Evidence

_PAGES_ASKED = 3


def result_pages(division: Division, domain: Domain, method: str) -> list[Page]:
    """The pages to learn records from, or none if detail pages are to be learned."""
    if method not in ("auto", "deepel"):
        return []
    if method == "auto" and any(each.is_convincing for each in division.details):
        return []
    templates = [*division.details, *division.others]
    listing = [each for each in templates if _lists_records(each, domain)]
    if method == "deepel":
        listing = listing or templates
    elif any(_shows_facts(each) for each in division.details if each not in listing):
        return []
    return [page for each in listing for page in each.template.pages]


def _lists_records(evidence: Evidence, domain: Domain) -> bool:
    from redundancy_spiders.methods.deepel import lists_records  # Most trainings never ask.

    pages = evidence.template.pages[:_PAGES_ASKED]
    return 2 * sum(lists_records(page, domain) for page in pages) > len(pages)


def _shows_facts(evidence: Evidence) -> bool:
    return len(evidence.template.layouts) > 2 and len(evidence.labelled) >= 2
