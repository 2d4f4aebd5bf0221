"""Telling whether a site is to be learned from result pages, which list many records each."""

from redundancy_spiders.domains.model import Domain
from redundancy_spiders.pages.page import Page
from redundancy_spiders.training.details import Division, Evidence

_PAGES_ASKED = 3
_FACTS_OF_AN_ENTITY = 6
"""Terms of use and contact pages share a template too, but they state fewer things in it."""


def result_pages(division: Division, domain: Domain, method: str) -> list[Page]:
    """The pages to learn records from, or none if detail pages are to be learned."""
    templates = [*division.details, *division.others]
    if method == "deepel":
        listing = [each for each in templates if _lists_records(each, domain)] or templates
    elif method == "auto" and not any(_shows_entities(each, domain) for each in division.details):
        listing = [each for each in templates if _lists_records(each, domain)]
    else:
        listing = []
    return [page for each in listing for page in each.template.pages]


def _shows_entities(evidence: Evidence, domain: Domain) -> bool:
    if evidence.is_convincing:
        return True
    states_facts = len(evidence.labelled) >= 2 or evidence.template.facts >= _FACTS_OF_AN_ENTITY
    recurs = len(evidence.template.layouts) >= _PAGES_ASKED
    return states_facts and recurs and not _lists_records(evidence, domain)


def _lists_records(evidence: Evidence, domain: Domain) -> bool:
    from redundancy_spiders.methods.deepel import lists_records  # Most trainings never ask.

    pages = evidence.template.pages[:_PAGES_ASKED]
    return 2 * sum(lists_records(page, domain) for page in pages) > len(pages)
