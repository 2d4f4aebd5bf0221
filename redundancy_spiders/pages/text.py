"""The text that a reader sees in a tree."""

from __future__ import annotations

import re
from collections.abc import Container
from dataclasses import dataclass
from typing import TypeAlias

from lxml import etree

Element: TypeAlias = etree._Element

UNSEEN_TAGS = frozenset({"script", "style", "noscript", "template", "svg", "iframe", "select"})
LINE_TAGS = frozenset(
    "address article aside blockquote br caption dd details div dl dt fieldset figcaption figure "
    "footer form h1 h2 h3 h4 h5 h6 header hr li main nav ol p pre section summary table tbody td "
    "tfoot th thead tr ul".split()
)
_ZERO_WIDTH = re.compile("[\u200b\u200e\u200f\u00ad\ufeff]")
_LINE_END = "\x00"  # No parsed text holds it.


@dataclass(frozen=True, eq=False, slots=True)
class TextNode:
    """A text node, which XPath calls `parent/text()[position]`."""

    parent: Element
    position: int
    raw: str
    text: str


def squeeze(text: str) -> str:
    """The text on one line, with single plain spaces and no zero-width characters."""
    return " ".join((text if text.isascii() else _ZERO_WIDTH.sub("", text)).split())


def text_of(element: Element) -> str:
    """An element's visible text, with a line break wherever a browser starts a line or a cell."""
    if not len(element):
        return squeeze(element.text or "")
    pieces = [element.text or ""]
    walk = etree.iterwalk(element, events=("start", "end", "comment", "pi"))
    for event, node in walk:
        if node is element:
            continue
        if node.tag in LINE_TAGS:
            pieces.append(_LINE_END)
        if event != "start":
            pieces.append(node.tail or "")
        elif node.tag in UNSEEN_TAGS:
            walk.skip_subtree()
        else:
            pieces.append(node.text or "")
    return "\n".join(filter(None, map(squeeze, "".join(pieces).split(_LINE_END))))


def text_nodes(root: Element, without: Container[Element] = ()) -> list[TextNode]:
    """The visible text nodes under an element that are not blank, in document order."""
    found: list[TextNode] = []
    parents: list[Element] = []
    counts: list[int] = []
    walk = etree.iterwalk(root, events=("start", "end", "comment", "pi"))
    for event, node in walk:
        if event == "start":
            parents.append(node)
            counts.append(0)
            if node.tag in UNSEEN_TAGS or node in without:
                walk.skip_subtree()
                continue
            raw = node.text
        else:
            if event == "end":
                parents.pop()
                counts.pop()
            raw = node.tail
        if raw and parents:
            counts[-1] += 1
            if text := squeeze(raw):
                found.append(TextNode(parents[-1], counts[-1], raw, text))
    return found
