"""What training adds to a method's rules: pins, types, the page test, the key and the baseline."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from statistics import median

from msgspec.structs import replace

from redundancy_spiders.learning.methods.base import Failed, Learned, RunnerUp
from redundancy_spiders.learning.sampling.details import Division
from redundancy_spiders.learning.sampling.sampler import Sampler
from redundancy_spiders.learning.sampling.templates import PageLayout, Template
from redundancy_spiders.learning.training.baseline import measure_baseline, url_shapes
from redundancy_spiders.learning.training.markers import (
    ValueElements,
    learn_list_test,
    learn_page_test,
)
from redundancy_spiders.learning.training.types import with_types_settled
from redundancy_spiders.learning.training.whole_texts import with_whole_texts
from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.text import Element
from redundancy_spiders.tables.domains.model import Contradiction, Domain, Record
from redundancy_spiders.tables.domains.names import identifying
from redundancy_spiders.wrappers.engine import (
    Item,
    extract,
    extract_record,
    read_field,
    record_nodes,
)
from redundancy_spiders.wrappers.identity import learn_key
from redundancy_spiders.wrappers.model import Candidate, Origin, Wrapper
from redundancy_spiders.wrappers.places import origin
from redundancy_spiders.wrappers.recognition import url_shape
from redundancy_spiders.wrappers.records import Records

_FULL_ENOUGH = 0.6
"""A page of an unknown template is a detail page if it gives this much of a usual item."""
_HALF = 0.5
_MOST_FACTS = 30
"""The page test is learned from where the first so many attributes stand."""


@dataclasses.dataclass(frozen=True)
class Trained:
    """A finished wrapper, and what it gave on the sample."""

    wrapper: Wrapper
    runners_up: Mapping[str, Sequence[RunnerUp]]
    items: Mapping[Page, Sequence[Item]]
    """The items of each page that gave any, pages about known records first."""
    pages_read: int
    pages_matched: int
    """How many of the pages with items are about known records."""
    contradictions: Sequence[Contradiction] = ()
    unplaced: Sequence[Record] = ()
    linked: Mapping[str, Page] = dataclasses.field(default_factory=dict)
    """The records' own pages that were read, by link, if the wrapper follows links."""
    left_out: Mapping[str, Candidate] = dataclasses.field(default_factory=dict)
    lists: Sequence[Records | None] = ()
    """What the pages list, the learner's choice first. None stands for the pages themselves."""
    doubts: Sequence[str] = ()


def finished(
    learned: Learned, own: Sequence[Page], sampler: Sampler, domain: Domain, source: Origin
) -> Trained | Failed:
    """`own` are the pages that the wrapper was learned from."""
    wrapper, division = learned.wrapper, sampler.division
    if wrapper.records:
        wrapper = with_list_test(wrapper, own, division)
        wrapper = with_types_settled(wrapper, sampler.pages, domain)
    else:
        wrapper = with_whole_texts(wrapper, division.detail_pages, domain)
        wrapper = with_types_settled(wrapper, division.detail_pages, domain)
        wrapper = with_page_test(wrapper, division, domain)
    pages = [*own, *sorted(sampler.pages, key=lambda page: page.url)]
    items = {page: extract(wrapper, page) for page in dict.fromkeys(pages)}
    if not (filled := {page: found for page, found in items.items() if found}):
        return Failed("The rules give no item on the sample. Give seeds that this site shows.")
    shapes = url_shapes(page for page in filled if not page.url.startswith("file:"))
    wrapper = replace(
        wrapper,
        source=replace(source, url_shapes=shapes),
        key=learn_key(wrapper, [item for found in filled.values() for item in found]),
        baseline=measure_baseline(wrapper, items, sampler.unaimed()),
    )
    pinned = {name for name, each in wrapper.attributes.items() if each.is_pinned}
    return Trained(
        wrapper,
        learned.runners_up,
        filled,
        pages_read=len(items),
        pages_matched=sum(map(sampler.is_known, filled)),
        contradictions=[each for each in learned.contradictions if each.attribute not in pinned],
        unplaced=learned.unplaced,
        left_out=left_out_of(learned, own, domain),
        doubts=learned.doubts,
    )


def left_out_of(learned: Learned, pages: Sequence[Page], domain: Domain) -> dict[str, Candidate]:
    """With their types settled as those of the table's columns are."""
    spare = replace(learned.wrapper, attributes=dict(learned.left_out), follow=None)
    fields = with_types_settled(spare, pages, domain).attributes
    return {name: Candidate(field) for name, field in fields.items()}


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
        layout: ValueElements(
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
    templates = (each for each in division.templates if not each.lists_records)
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
