"""Tracing a value back to the element that it was read from."""

from lxml import etree

from redundancy_spiders.pages.text import Element
from redundancy_spiders.wrappers.rules import Rule


def origin(rule: Rule, node: Element) -> Element | None:
    """The element that is, or that holds, the first thing with any text that a rule selects."""
    selected = None if rule.data or rule.path else node.xpath(rule.xpath)
    for found in selected if isinstance(selected, list) else ():
        if etree.iselement(found):
            return found
        if isinstance(found, etree._ElementUnicodeResult) and found.strip():
            element = found.getparent()
            return element.getparent() if element is not None and found.is_tail else element
    return None
