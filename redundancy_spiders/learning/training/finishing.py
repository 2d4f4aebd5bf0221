"""What training adds to a method's rules: the user's pins and the page test."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import islice
from statistics import median

from msgspec.structs import replace

from redundancy_spiders.learning.sampling.details import Division
from redundancy_spiders.learning.sampling.templates import PageLayout, Template
from redundancy_spiders.learning.training.markers import Landmarks, learn_list_test, learn_page_test
from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.text import Element
from redundancy_spiders.tables.domains.model import Domain
from redundancy_spiders.tables.domains.names import identifying
from redundancy_spiders.wrappers.engine import (
    Item,
    extract,
    extract_record,
    read_field,
    record_nodes,
)
from redundancy_spiders.wrappers.model import Wrapper
from redundancy_spiders.wrappers.places import origin
from redundancy_spiders.wrappers.recognition import url_shape

_FULL_ENOUGH = 0.6
"""A page of an unknown template is a detail page if it gives this much of a usual item."""
_HALF = 0.5
_MOST_FACTS = 30
"""The page test is learned from where the first so many attributes stand."""


def with_pins(wrapper: Wrapper, earlier: Wrapper, domain: Domain, pages: Sequence[Page]) -> Wrapper:
    """An attribute with pinned rules keeps those alone, unless they no longer find anything."""
    nodes = [node for page in pages for node in record_nodes(wrapper, page)]
    fields = dict(wrapper.attributes)
    for name, old in earlier.attributes.items():
        pinned = tuple(rule for rule in old.rules if rule.pinned)
        if not pinned or name in earlier.followed:
            continue
        learned = fields.get(name)
        if learned and not any(rule.apply(node) for rule in pinned for node in nodes):
            evidence = ("the pinned rule finds nothing, so learned ones follow", *learned.evidence)
            fields[name] = replace(learned, rules=(*pinned, *learned.rules), evidence=evidence)
        else:
            fields[name] = replace(old, rules=pinned, confidence=None, evidence=("you pinned it",))
    if fields == wrapper.attributes:
        return wrapper
    order = dict.fromkeys([*domain.attributes, *fields])
    return replace(
        wrapper,
        attributes={name: fields[name] for name in order if name in fields},
        missing={name: reason for name, reason in wrapper.missing.items() if name not in fields},
    )


def with_page_test(wrapper: Wrapper, division: Division, domain: Domain) -> Wrapper:
    """Add the test for detail pages, now that the rules can help to say which those are."""
    names = [name for name in (*identifying(domain), "title") if name in wrapper.attributes][:1]
    names = (
        names or [name for name, field in wrapper.attributes.items() if field.type == "text"][:1]
    )
    facts = [name for name in wrapper.attributes if name not in names][:_MOST_FACTS]
    details, others = _sort_pages(wrapper, division, names)
    landmarks = {
        layout: Landmarks(
            headlines=[
                *_origins(wrapper, names, layout.page),
                *islice(layout.page.root.iter("h1"), 1),
            ],
            values=_origins(wrapper, facts, layout.page),
        )
        for layout in details
    }
    return replace(wrapper, pages=learn_page_test(landmarks, others))


def with_list_test(wrapper: Wrapper, lists: Sequence[Page], division: Division) -> Wrapper:
    """Add the test for result pages. Their records' XPath may match in a menu or a box too."""
    if not wrapper.records or wrapper.records.data or wrapper.records.path:
        return wrapper  # A path in a page's data is a test in itself.
    placed = {page: wrapper.records.with_origins(page.root) for page in lists}
    found = {page: [origin for _, origin in pairs] for page, pairs in placed.items() if pairs}
    templates = (each for each in (*division.details, *division.others) if not each.lists_records)
    unlike = (
        each.template.pages for each in templates if found.keys().isdisjoint(each.template.pages)
    )
    others = [
        page for pages in unlike if len(pages) > 1 for page in pages if extract(wrapper, page)
    ]
    return replace(wrapper, pages=learn_list_test(found, others)) if found else wrapper


def _sort_pages(
    wrapper: Wrapper, division: Division, names: Sequence[str]
) -> tuple[list[PageLayout], list[Page]]:
    """The detail pages and the others. A page that may be either is in neither list."""
    details = [layout for each in division.details for layout in each.template.layouts]
    others: list[Page] = []
    if not division.others:
        return details, others

    def filled(item: Item) -> int:
        return sum(item[name] is not None for name in wrapper.attributes)

    main = division.details[0]
    usual = [extract_record(wrapper, each.page, each.page.root) for each in details]
    enough = max(2, _FULL_ENOUGH * median(map(filled, usual)))
    taken = {str(item[name]) for item in usual for name in names if item[name]}
    urls = {page.url for page in division.detail_pages}
    for evidence in division.others:
        layouts = evidence.template.layouts
        items = [extract_record(wrapper, each.page, each.page.root) for each in layouts]
        repeats = any(str(item[name]) in taken for item in items for name in names)
        lists_them = not urls.isdisjoint(evidence.cards) and evidence.lists_records
        for layout, item in zip(layouts, items, strict=True):
            is_named = all(item[name] for name in names)
            if repeats or evidence.is_index_beside(main) or lists_them:
                others.append(layout.page)
            elif filled(item) >= enough or (is_named and _is_sparse(layout, main.template)):
                details.append(layout)
            elif not (filled(item) and main.template.may_have_made(layout)):
                others.append(layout.page)
    return details, others


def _is_sparse(layout: PageLayout, template: Template) -> bool:
    """Whether a page is at a URL of the template's, and is half like it: "sold out", say."""
    is_there = url_shape(layout.page.url) in {url_shape(page.url) for page in template.pages}
    return is_there and min(template.coverage(layout), template.familiarity(layout)) >= _HALF


def _origins(wrapper: Wrapper, names: Iterable[str], page: Page) -> list[Element]:
    """The elements from which some attributes were read. Scripts are on every kind of page."""
    found = (read_field(wrapper.attributes[name], page, page.root) for name in names)
    elements = (origin(each.rule, page.root) for each in found if each)
    return [element for element in elements if element is not None and element.tag != "script"]
