"""A rule: an XPath or a path in JSON, then text steps."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from lxml import etree

from redundancy_spiders.pages.comments import COMMENTS, commented_markup
from redundancy_spiders.pages.data import is_source
from redundancy_spiders.pages.reader import is_within_struck, paragraphs_of, seen_text
from redundancy_spiders.pages.text import Element, squeeze, text_of
from redundancy_spiders.values.characters import writable
from redundancy_spiders.wrappers.part import Part
from redundancy_spiders.wrappers.paths import Path, follow, scalar_text, spelled
from redundancy_spiders.wrappers.steps import Step

_STRAY_MARKS = " :：,;|·•"
_MEANINGFUL = re.compile(r"[^\s\-–—_.?/*()\[\]]")

# The two spellings differ where a predicate counts positions, so only plain tests qualify.
_SUBJECT = r"(?:@[\w-]+|normalize-space\(text\(\)\))"
_LITERAL = r"""(?:'[^']*'|"[^"]*")"""
_TEST = rf"(?:{_SUBJECT}={_LITERAL}|(?:contains|starts-with)\({_SUBJECT}, {_LITERAL}\))"
_ANCHORED = re.compile(rf"^(\(?)//(\w+\[{_TEST}(?: or {_TEST})*\])(?=[/)]|$)")


class Rule(Part, frozen=True):
    xpath: str = "."
    steps: tuple[Step, ...] = ()
    pinned: bool = False
    """The user chose it, so training again keeps it."""
    data: str | None = None
    """`comments` for the markup in comments, or the name of some JSON that the page carries."""
    path: Path = ()
    """The way through that JSON, in place of an XPath."""
    as_seen: bool = False
    """Elements are read as a person sees them, and struck ones give way to others."""
    repeats: bool = False
    """A value that recurs is kept each time."""
    paragraphs: bool = False
    """All that it selects is one long text, with an empty line between paragraphs."""
    leave_out: str | None = None
    """An XPath, from each selected element, to the boxes that are no part of that text."""

    def __post_init__(self) -> None:
        check_source(self.data)

    def apply(self, node: Element) -> list[str]:
        """The clean values that this rule finds from a page's root or a record's node."""
        return self.refine(self.select(node))

    def select(self, node: Element) -> list[str]:
        """The texts that the steps start from."""
        if self.path:
            texts = list(filter(None, map(scalar_text, follow(self.path, self.data, node))))
            return (
                _as_one(line for t in texts for line in t.split("\n")) if self.paragraphs else texts
            )
        start = commented_markup(node) if self.data == COMMENTS else node
        if start is None:
            return []
        if self.paragraphs:
            return _as_one(self._paragraphs(start))
        return (_seen_texts if self.as_seen else select_texts)(self.xpath, start)

    def refine(self, texts: list[str]) -> list[str]:
        if self.paragraphs:
            return list(filter(None, map(writable, run_steps(texts, self.steps))))
        return refine(texts, self.steps, self.repeats)

    def _paragraphs(self, start: Element) -> Iterator[str]:
        for element in select_elements(self.xpath, start):
            boxes = select_elements(self.leave_out, element) if self.leave_out else ()
            yield from paragraphs_of(element, set(boxes))

    def __str__(self) -> str:
        place = spelled_place(self.data, self.xpath, self.path)
        without = f" without {self.leave_out}" if self.leave_out else ""
        return " → ".join([place + without, *map(str, self.steps)])


def check_source(source: str | None) -> None:
    if source is not None and source != COMMENTS and not is_source(source):
        raise ValueError(f"a page has no source called {source!r}")


def spelled_place(source: str | None, xpath: str, path: Path) -> str:
    place = spelled(path) if path else xpath
    return f"{source}: {place}" if source else place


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


def _seen_texts(xpath: str, node: Element) -> list[str]:
    found = compiled(xpath)(node)
    nodes = found if isinstance(found, list) else [str(found)]
    if len(nodes) > 1:
        nodes = [n for n in nodes if isinstance(n, str) or not is_within_struck(n)] or nodes
    texts = (squeeze(each) if isinstance(each, str) else seen_text(each) for each in nodes)
    return [text for text in texts if text]


def _as_one(paragraphs: Iterable[str]) -> list[str]:
    return [text] if (text := "\n\n".join(paragraphs)) else []


def run_steps(texts: list[str], steps: Iterable[Step]) -> list[str]:
    for step in steps:
        texts = step.apply(texts)
    return texts


def refine(texts: list[str], steps: Iterable[Step] = (), repeats: bool = False) -> list[str]:
    """Run the steps, then drop stray punctuation, repeats and values that are only a dash."""
    texts = run_steps(texts, steps)
    cleaned = (writable(text).replace("\n", " ").strip(_STRAY_MARKS) for text in texts)
    values = [text for text in cleaned if _MEANINGFUL.search(text)]
    return values if repeats or len(values) < 2 else list(dict.fromkeys(values))
