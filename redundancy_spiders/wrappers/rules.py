"""A rule: an XPath, then text steps."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache

from lxml import etree

from redundancy_spiders.pages.text import Element, squeeze, text_of
from redundancy_spiders.values.characters import writable
from redundancy_spiders.wrappers.part import Part
from redundancy_spiders.wrappers.steps import Step

_STRAY_MARKS = " :：,;|·•"
_MEANINGFUL = re.compile(r"[^\s\-–—_.?/*()\[\]]")

# The two spellings differ where a predicate counts positions, so only plain tests qualify.
_SUBJECT = r"(?:@[\w-]+|normalize-space\(text\(\)\))"
_LITERAL = r"""(?:'[^']*'|"[^"]*")"""
_TEST = rf"(?:{_SUBJECT}={_LITERAL}|(?:contains|starts-with)\({_SUBJECT}, {_LITERAL}\))"
_ANCHORED = re.compile(rf"^(\(?)//(\w+\[{_TEST}(?: or {_TEST})*\])(?=[/)]|$)")


class Rule(Part, frozen=True):
    xpath: str
    steps: tuple[Step, ...] = ()
    pinned: bool = False
    """The user chose it, so training again keeps it."""

    def apply(self, node: Element) -> list[str]:
        """The clean, distinct values that this rule finds from a page's root or a record's node."""
        return refine(select_texts(self.xpath, node), self.steps)

    def __str__(self) -> str:
        return " → ".join([self.xpath, *map(str, self.steps)])


@lru_cache(maxsize=4096)
def compiled(xpath: str) -> etree.XPath:
    """`//a[test]` makes libxml2 list every node first. `/descendant::a[test]` takes one walk."""
    xpath = _ANCHORED.sub(r"\1/descendant::\2", xpath)
    return etree.XPath(xpath, smart_strings=False, regexp=False)


def select_elements(xpath: str, node: Element) -> list[Element]:
    found = compiled(xpath)(node)
    return [each for each in found if etree.iselement(each)] if isinstance(found, list) else []


def select_texts(xpath: str, node: Element) -> list[str]:
    """The text of each node that an XPath selects, blank ones left out."""
    found = compiled(xpath)(node)
    nodes = found if isinstance(found, list) else [str(found)]
    texts = (squeeze(each) if isinstance(each, str) else text_of(each) for each in nodes)
    return [text for text in texts if text]


def refine(texts: list[str], steps: Iterable[Step]) -> list[str]:
    """Run the steps, then drop stray punctuation, repeats and values that are only a dash."""
    for step in steps:
        texts = step.apply(texts)
    cleaned = (writable(text).replace("\n", " ").strip(_STRAY_MARKS) for text in texts)
    return list(dict.fromkeys(text for text in cleaned if _MEANINGFUL.search(text)))
