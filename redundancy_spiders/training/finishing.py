"""What training adds to a method's wrapper: pinned rules, notation, the page test, the baseline."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from statistics import median

from lxml import etree
from msgspec.structs import replace

from redundancy_spiders.domains.model import Domain
from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.text import Element
from redundancy_spiders.training.details import Division
from redundancy_spiders.training.markers import learn_page_test
from redundancy_spiders.training.names import identifying
from redundancy_spiders.values.notation import infer_notation
from redundancy_spiders.values.reading import Notation
from redundancy_spiders.wrappers.engine import Item, extract_record, read_field, record_nodes
from redundancy_spiders.wrappers.model import Field, Wrapper
from redundancy_spiders.wrappers.recognition import PageTest

PINNED = "pinned by the user"


def keep_pins(wrapper: Wrapper, earlier: Wrapper | None, domain: Domain) -> Wrapper:
    """Give each attribute that has pinned rules in the earlier wrapper those rules alone."""
    fields = dict(wrapper.attributes)
    for name, old in earlier.attributes.items() if earlier else ():
        if pinned := tuple(rule for rule in old.rules if rule.pinned):
            fields[name] = replace(old, rules=pinned, confidence=None, evidence=(PINNED,))
    if fields == wrapper.attributes:
        return wrapper
    order = dict.fromkeys([*domain.attributes, *fields])
    return replace(
        wrapper,
        attributes={name: fields[name] for name in order if name in fields},
        missing={name: reason for name, reason in wrapper.missing.items() if name not in fields},
    )


def with_notation(wrapper: Wrapper, pages: Sequence[Page]) -> Wrapper:
    """Settle from all of an attribute's values how the site writes decimals and dates."""
    nodes = [node for page in pages for node in record_nodes(wrapper, page)]

    def settled(field: Field) -> Field:
        if field.type == "text" or field.notation != Notation():
            return field
        texts = [text for node in nodes for rule in field.rules for text in rule.apply(node)]
        return replace(field, notation=infer_notation(field.type, texts))

    return replace(wrapper, attributes={n: settled(f) for n, f in wrapper.attributes.items()})


def page_test(wrapper: Wrapper, division: Division, domain: Domain) -> PageTest:
    """The test for the detail pages, now that the rules can say which pages those are."""
    details, others = _settle(wrapper, division, domain)
    names = [name for name in identifying(domain) if name in wrapper.attributes][:1]
    facts = [name for name in wrapper.attributes if name not in names]
    values = {page: _sources(wrapper, facts, page) for page in details}
    headlines = {
        page: [*_sources(wrapper, names, page), *page.root.iterfind(".//title")][:1]
        + page.root.findall(".//h1")[:1]
        for page in details
    }
    return learn_page_test(values, headlines, others)


def _settle(wrapper: Wrapper, division: Division, domain: Domain) -> tuple[list[Page], list[Page]]:
    """The detail pages and the others. A page that may be either is in neither list."""
    details, others = list(division.detail_pages), []
    items = [extract_record(wrapper, page, page.root) for page in details]
    usual = median(_filled(wrapper, item) for item in items)
    names = [name for name in identifying(domain) if name in wrapper.attributes]
    taken = {str([item[name] for name in names]) for item in items} if names else set()
    for evidence in division.others:
        its_items: Mapping[Page, Item] = {
            page: extract_record(wrapper, page, page.root) for page in evidence.template.pages
        }
        repeats = any(str([item[n] for n in names]) in taken for item in its_items.values())
        for layout in evidence.template.layouts:
            if repeats or evidence.is_index_beside(division.details[0]):
                others.append(layout.page)
            elif _filled(wrapper, its_items[layout.page]) >= max(2, 0.6 * usual):
                details.append(layout.page)
            elif (
                division.details[0].template.familiarity(layout) < 0.9
                or not layout.labels & division.details[0].template.core
            ):
                others.append(layout.page)
    return details, others


def _filled(wrapper: Wrapper, item: Item) -> int:
    return sum(item[name] is not None for name in wrapper.attributes)


def _sources(wrapper: Wrapper, names: Sequence[str], page: Page) -> list[Element]:
    """The elements from which some attributes were read. Scripts are on every kind of page."""
    elements: list[Element] = []
    for name in names:
        if found := read_field(wrapper.attributes[name], page, page.root):
            selected = page.root.xpath(found.rule.xpath)
            for node in selected[:1] if isinstance(selected, list) else ():
                element = node if etree.iselement(node) else node.getparent()
                if element is not None and getattr(node, "is_tail", False):
                    element = element.getparent()
                if element is not None and element.tag != "script":
                    elements.append(element)
    return elements
