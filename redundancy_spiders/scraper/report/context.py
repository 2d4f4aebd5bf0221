"""A value in the text that surrounds it on its page."""

from __future__ import annotations

from itertools import islice
from typing import NamedTuple

from redundancy_spiders.pages.text import UNSEEN_TAGS, Element, squeeze, text_of
from redundancy_spiders.wrappers.places import origin
from redundancy_spiders.wrappers.rules import Rule

_MARGIN = 45
_SIBLINGS = 30
_LONGEST_VALUE = 120


class Excerpt(NamedTuple):
    before: str
    value: str
    after: str


def excerpt(rule: Rule, node: Element) -> Excerpt:
    """The first value that a rule finds, which it must, with the words on either side."""
    value = rule.apply(node)[0]
    before, after = "", ""
    if (element := origin(rule, node)) is not None:
        texts = (_line(element), *map(squeeze, map(str, element.attrib.values())))
        before, found, after = next((t for t in texts if value in t), "").partition(value)
        if not found or element.tag == "meta":
            before, after = f"<{element.tag!s}> ", ""
        elif element.tag not in ("script", "title"):
            before, after = _widen(element, before, after)
    return Excerpt(
        before if len(before) <= _MARGIN else f"…{before[-_MARGIN:]}",
        value if len(value) <= _LONGEST_VALUE else f"{value[:_LONGEST_VALUE]}…",
        after if len(after) <= _MARGIN else f"{after[:_MARGIN]}…",
    )


def _widen(element: Element, before: str, after: str) -> tuple[str, str]:
    """Add the text on either side of an element, climbing until there is enough of it."""
    while (parent := element.getparent()) is not None and parent.tag != "html":
        if len(before) < _MARGIN:
            earlier = islice(element.itersiblings(preceding=True), _SIBLINGS)
            texts = [*(_with_tail(sibling) for sibling in earlier)]
            texts += [parent.text or ""] if len(texts) < _SIBLINGS else []
            before = f"{squeeze(' '.join(reversed(texts)))} {before}".lstrip()
        if len(after) < _MARGIN:
            later = map(_with_tail, islice(element.itersiblings(), _SIBLINGS))
            after = f"{after} {squeeze(' '.join([element.tail or '', *later]))}".rstrip()
        element = parent
    return before, after


def _with_tail(element: Element) -> str:
    is_seen = isinstance(element.tag, str) and element.tag not in UNSEEN_TAGS
    return f"{_line(element) if is_seen else ''} {element.tail or ''}"


def _line(element: Element) -> str:
    return text_of(element).replace("\n", " ")
