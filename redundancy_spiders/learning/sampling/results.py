"""Telling whether a site is to be learned from result pages, which list many records each."""

from collections.abc import Sequence

from redundancy_spiders.learning.sampling.details import Division, TemplateEvidence
from redundancy_spiders.pages.page import Page

_A_COUPLE = 2


def result_pages(division: Division, method: str) -> list[Page]:
    """The pages to learn records from, or none if detail pages are to be learned."""
    templates = [*division.details, *division.others]
    if method == "deepel":
        listing = [each for each in templates if each.lists_records] or templates
    elif method == "auto" and not any(each.shows_entities for each in division.details):
        listing = [each for each in templates if each.lists_records] or _lone_lists(templates)
    else:
        listing = []
    return [page for each in listing for page in each.template.pages]


def _lone_lists(templates: Sequence[TemplateEvidence]) -> list[TemplateEvidence]:
    """A page or two teach no template, so a list on them gets the benefit of the doubt."""
    pages = [page for each in templates for page in each.template.pages]
    if not 0 < len(pages) <= _A_COUPLE or any(each.examples for each in templates):
        return []
    from redundancy_spiders.learning.learner import lists_records

    return list(templates) if lists_records(pages, templates[0].domain, is_expected=True) else []
