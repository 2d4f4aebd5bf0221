"""A rule: an XPath or a path in JSON, then text steps."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import chain

from lxml import etree

from redundancy_spiders.pages.comments import COMMENTS, commented_markup
from redundancy_spiders.pages.data import is_source
from redundancy_spiders.pages.reader import is_within_struck, paragraphs_of, seen_text
from redundancy_spiders.pages.text import Element, squeeze, text_of
from redundancy_spiders.tables.model import Numeral
from redundancy_spiders.values.characters import writable
from redundancy_spiders.wrappers.part import Part
from redundancy_spiders.wrappers.paths import Path, follow, scalar_text, spelled
from redundancy_spiders.wrappers.steps import Step

_STRAY_MARKS = " :：,;|·•"
_MEANINGFUL = re.compile(r"[^\s\-–—_.?/*()\[\]]")

# The two spellings differ where a predicate counts positions, so only plain tests qualify.
_SUBJECT = r"(?:@[\w-]+|normalize-space\((?:text\(\))?\)|concat\(' ', @class, ' '\))"
_LITERAL = r"""(?:'[^']*'|"[^"]*")"""
_TEST = (
    rf"(?:{_SUBJECT}(?:={_LITERAL})?|(?:contains|starts-with)\({_SUBJECT}, {_LITERAL}\)"
    r"|(?:\.//)?[a-z]\w*(?:\[\d+\])?|not\((?:[\w @*/=]|count\(\*\))+\))"
)
_TESTED_DESCENDANTS = re.compile(
    rf"{_LITERAL}|//(?P<step>(?:[\w-]+|text\(\))(?:\[{_TEST}(?: or {_TEST})*\])++)(?!\s*\[)"
    r"(?=/(?P<child>[a-z]\w*+)(?:[/\[]|\Z))?"
)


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
        if not self.steps and not self.paragraphs:
            return _distinct(list(filter(None, map(_cleaned, self._texts(node)))), self.repeats)
        return self.refine(self.select(node))

    def each_value(self, node: Element) -> Iterable[str]:
        """The same, perhaps with repeats. Without steps, a node is read only when asked for."""
        if self.steps or self.paragraphs:
            return self.apply(node)
        return filter(None, map(_cleaned, self._texts(node)))

    def select(self, node: Element) -> list[str]:
        """The texts that the steps start from."""
        return list(self._texts(node))

    def refine(self, texts: list[str]) -> list[str]:
        if self.paragraphs:
            return list(filter(None, map(writable, run_steps(texts, self.steps))))
        return refine(texts, self.steps, self.repeats)

    def _texts(self, node: Element) -> Iterable[str]:
        if self.path:
            texts = filter(None, map(scalar_text, follow(self.path, self.data, node)))
            return (
                _as_one(line for t in texts for line in t.split("\n")) if self.paragraphs else texts
            )
        start = commented_markup(node) if self.data == COMMENTS else node
        if start is None:
            return []
        if self.paragraphs:
            return _as_one(self._paragraphs(start))
        nodes, read = _selected(self.xpath, start), seen_text if self.as_seen else text_of
        if len(nodes) == 1 and not isinstance(nodes[0], str):  # As most are. It saves a generator.
            return [text] if (text := read(nodes[0])) else []
        return _texts_of(_standing(nodes) if self.as_seen else nodes, read)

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
    """`//a[test]` makes libxml2 list every node first. `/descendant::a[test]` takes one walk.

    From several nodes, as in `//table//tr[td]`, that listing takes quadratic time.
    """
    xpath = _TESTED_DESCENDANTS.sub(_as_descendants, xpath)
    return etree.XPath(xpath, smart_strings=False, regexp=False)


def _as_descendants(found: re.Match[str]) -> str:
    if not (step := found["step"]):
        return found[0]
    if found["child"] and "normalize-space()" in step:  # That joins all the text inside.
        step = step.replace("[", f"[{found['child']}][", 1)
    return f"/descendant::{step}"


def select_elements(xpath: str, node: Element) -> list[Element]:
    found = compiled(xpath)(node)
    return [each for each in found if etree.iselement(each)] if isinstance(found, list) else []


def select_texts(xpath: str, node: Element) -> list[str]:
    """The text of each node that an XPath selects, blank ones left out."""
    return list(_texts_of(_selected(xpath, node), text_of))


def _selected(xpath: str, node: Element) -> list[Element | str]:
    found = compiled(xpath)(node)
    return found if isinstance(found, list) else [str(found)]


def _texts_of(nodes: Iterable[Element | str], read: Callable[[Element], str]) -> Iterator[str]:
    for node in nodes:
        if text := squeeze(node) if isinstance(node, str) else read(node):
            yield text


def _standing(nodes: list[Element | str]) -> Iterable[Element | str]:
    """The nodes that are not struck out, unless all are."""
    if len(nodes) < 2:
        return nodes
    standing = (node for node in nodes if isinstance(node, str) or not is_within_struck(node))
    first = next(standing, None)
    return nodes if first is None else chain([first], standing)


def _as_one(paragraphs: Iterable[str]) -> list[str]:
    return [text] if (text := "\n\n".join(paragraphs)) else []


def run_steps(texts: list[str], steps: Iterable[Step]) -> list[str]:
    for step in steps:
        numerals: dict[str, str] = {text: text for text in texts if isinstance(text, Numeral)}
        texts = step.apply(texts)
        if numerals:  # A number of JSON is still one if the step leaves it whole.
            texts = [numerals.get(text, text) for text in texts]
    return texts


def refine(texts: list[str], steps: Iterable[Step] = (), repeats: bool = False) -> list[str]:
    """Run the steps, then drop stray punctuation, repeats and values that are only a dash."""
    return _distinct(list(filter(None, map(_cleaned, run_steps(texts, steps)))), repeats)


def _distinct(values: list[str], repeats: bool) -> list[str]:
    return values if repeats or len(values) < 2 else list(dict.fromkeys(values))


def _cleaned(text: str) -> str:
    if isinstance(text, Numeral) or text.isalnum():
        return text
    text = writable(text).replace("\n", " ").strip(_STRAY_MARKS)
    return text if _MEANINGFUL.search(text) else ""
