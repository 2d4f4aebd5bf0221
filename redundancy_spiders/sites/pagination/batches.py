"""A batch that "load more" fetches, put where a browser would show it.

A batch is a bare run of records. Rules and page tests are written for whole pages, so the batch
takes the place of the records in the page that named it. That page is its frame.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from lxml import etree

from redundancy_spiders.pages.data.parsing import json_document
from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.text import Element
from redundancy_spiders.sites.pagination import api, controls
from redundancy_spiders.sites.pagination.envelope import NEXT, Envelope
from redundancy_spiders.sites.pagination.turns import Certainty, Turn

_WHOLE_PAGE = re.compile(
    r"<(?:!doctype|html|head|body)[\s>]|^\s*<(?:title|meta)[\s>]", re.IGNORECASE
)
_CLOSING_TAG = re.compile(r"</[a-z][a-z0-9]*>")


def frame_of(page: Page) -> str:
    """The page's HTML, without the controls that lead on from it: the batch has its own."""
    frame = Page(page.url, deepcopy(page.root))
    for element, *_ in controls.controls(frame, lambda *_: True):
        for name in element.attrib:
            if str(name).endswith((*controls.URL_ATTRIBUTES, "onclick")):
                del element.attrib[name]
    if frame.root.find(".//base[@href]") is None:  # The batch's links are relative to the page.
        frame.root.insert(0, frame.root.makeelement("base", href=page.url))
    return _html(frame.root)


def framed(url: str, text: str, frame: str) -> str:
    """The page for a batch, which is HTML or JSON that holds HTML. An empty batch is blank."""
    if _WHOLE_PAGE.search(text):
        return text
    envelope = json_document(text)
    markup = text if envelope is None else max(_markup_in(envelope), key=len, default=None)
    if markup is None:
        said = Envelope(envelope)
        return text if said.size or said.error else ""
    batch, root = Page.parse(url, f"<body>{markup}"), Page.parse(url, frame).root
    parts = batch.root.findall("body/*")
    holder, records = _place_of(parts, root)
    if holder is None:
        return text
    if not controls.next_urls(batch):  # Then a script counts on, or reads the envelope.
        size = Counter(map(_kind, parts)).most_common(1)[0][1]
        said = Envelope(envelope, size)
        for turn in api.read(Turn(url), said, {})[1][:1]:
            if turn.certainty is not Certainty.GUESSED or said.named(NEXT):
                link = {"data-next": turn.url, "title": turn.certainty.name}
                etree.SubElement(root, "link", link)
    start = holder.index(records[0])
    for record in records:
        holder.remove(record)
    holder[start:start] = parts
    return _html(root)


def is_counted_on(page: Page) -> bool:
    """Whether a framed batch named no next one, so that its own number was counted on."""
    return page.root.find(f"link[@title='{Certainty.LIKELY.name}']") is not None


def _place_of(parts: list[Element], root: Element) -> tuple[Element | None, list[Element]]:
    """The element with most children like the batch's parts, and those children."""
    kinds = set(map(_kind, parts))
    outlines = set(map(_outline, parts))
    alike = [each for each in root.iter(*{tag for tag, _ in kinds}) if _kind(each) in kinds]
    closest = [each for each in alike if _outline(each) in outlines] or alike
    if not parts or not closest:
        return None, []
    holder, _ = Counter(each.getparent() for each in closest).most_common(1)[0]
    return holder, [each for each in alike if each.getparent() is holder]


def _kind(element: Element) -> tuple[str, str]:
    """Later classes are often a record's own, as in `post post-17`."""
    first_class = "".join(element.get("class", "").split()[:1])
    return str(element.tag), first_class.rstrip("0123456789")


def _outline(element: Element) -> tuple[tuple[str, str], ...]:
    return tuple(map(_kind, element.iter("*")))


def _markup_in(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        for inner in value.values():
            yield from _markup_in(inner)
    elif isinstance(value, str) and _CLOSING_TAG.search(value):
        yield value


def _html(root: Element) -> str:
    return etree.tostring(root, method="html", encoding="unicode")
