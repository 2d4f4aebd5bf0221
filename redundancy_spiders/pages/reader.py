"""Reading an element as a person sees it in a browser, as far as its markup tells."""

from __future__ import annotations

import re
from collections.abc import Collection

from lxml import etree

from redundancy_spiders.pages.pictures import PICTURE_TAGS, picture_url
from redundancy_spiders.pages.superscripts import is_note_mark, raised_text
from redundancy_spiders.pages.text import LINE_TAGS, UNSEEN_TAGS, Element, squeeze

_STRUCK_TAGS = frozenset({"del", "s", "strike"})
_RAISED_TAGS = frozenset({"sup", "sub", "small"})
_SAME_PARAGRAPH = frozenset({"br", "li", "td", "th", "tr", "dd", "dt"})
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_UNSIGHTED_CLASS = re.compile(r"(?<![\w:-])(?:sr-only|screen-reader-text|visually-?hidden)(?!\S)")
_CENTS = re.compile(r"\s*\d\d\s*[^\w\s%]?\s*")
_CENTS_CLASS = re.compile(r"cents?\b|fraction|decimal", re.IGNORECASE)
_WHOLE_AMOUNT = re.compile(r"(?<![\d.,])(?:\d+|\d{1,3}(?:([.,])\d{3})+)[.,]?\s*$")
_LINE_END, _PARAGRAPH_END = "\x00", "\x01"


def seen_text(element: Element) -> str:
    """An element's lines, without footnote marks, hidden sort keys and struck-out words.

    `<del>$20</del> $12<sup>10</sup>` reads `$12.10`. A picture reads as its URL.
    """
    if element.tag in PICTURE_TAGS:
        return picture_url(element)
    if not len(element):
        return squeeze(element.text or "")
    return _lines(_marked_text(element, ()).replace(_PARAGRAPH_END, _LINE_END))


def paragraphs_of(element: Element, left_out: Collection[Element] = ()) -> list[str]:
    """The same text by paragraphs, without some of the elements inside it."""
    return list(filter(None, map(_lines, _marked_text(element, left_out).split(_PARAGRAPH_END))))


def is_struck(element: Element) -> bool:
    """Whether the element itself draws a line through its text."""
    return element.tag in _STRUCK_TAGS or "line-through" in element.get("style", "")


def is_within_struck(element: Element) -> bool:
    return is_struck(element) or any(map(is_struck, element.iterancestors()))


def is_hidden(element: Element) -> bool:
    """Also where only a screen reader gets it, as it does a price spelled out in words."""
    style, classes = element.get("style"), element.get("class")
    if classes and _UNSIGHTED_CLASS.search(classes):
        return True
    return element.get("hidden") is not None or bool(style and _HIDDEN_STYLE.search(style))


def is_aside(element: Element) -> bool:
    """Whether an element inside a text is no part of it.

    A hidden block stays, since that is how a page folds away the rest of a list or a story.
    """
    if element.tag in ("sup", "a") and is_note_mark(element):
        return True
    return is_struck(element) or (element.tag not in LINE_TAGS and is_hidden(element))


def _lines(marked: str) -> str:
    return "\n".join(filter(None, map(squeeze, marked.split(_LINE_END))))


def _marked_text(element: Element, left_out: Collection[Element]) -> str:
    pieces = [element.text or ""]
    struck: list[Element] = []
    walk = etree.iterwalk(element, events=("start", "end", "comment", "pi"))
    for event, node in walk:
        if node is element:
            continue
        tag = node.tag
        if tag in LINE_TAGS:
            pieces.append(_LINE_END if tag in _SAME_PARAGRAPH else _PARAGRAPH_END)
        if event != "start":
            if tail := node.tail:
                pieces.append(tail)
        elif tag in UNSEEN_TAGS or node in left_out or is_aside(node):
            struck += [node] if is_struck(node) else []
            walk.skip_subtree()
        elif text := node.text:
            text = raised_text(node, text) if tag == "sup" else text
            if _CENTS.fullmatch(text) and _is_set_as_cents(node):
                _add_decimal_mark(pieces)
            pieces.append(text)
    text = "".join(pieces)
    if struck and not any(map(str.isalnum, text)):
        return _marked_text(struck[0], left_out)  # Nothing took its place, so it is what is meant.
    return text


def _is_set_as_cents(element: Element) -> bool:
    return element.tag in _RAISED_TAGS or bool(_CENTS_CLASS.search(element.get("class", "")))


def _add_decimal_mark(pieces: list[str]) -> None:
    last = next((at for at in reversed(range(len(pieces))) if pieces[at].strip()), 0)
    if whole := _WHOLE_AMOUNT.search(pieces[last]):
        amount = pieces[last].rstrip()
        if not amount.endswith((".", ",")):
            amount += "," if whole[1] == "." else "."
        pieces[last:] = [amount]
