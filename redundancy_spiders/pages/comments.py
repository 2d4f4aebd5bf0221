"""Markup that a page ships inside comments, for its scripts to show later."""

from __future__ import annotations

from functools import lru_cache

from lxml import etree

from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.text import Element

COMMENTS = "comments"


@lru_cache(maxsize=4)  # Each of a record's rules asks.
def commented_markup(node: Element) -> Element | None:
    """The root of a page made of the markup in the comments under a node, if there is any."""
    texts = (comment.text or "" for comment in node.iter(etree.Comment))
    markup = [text for text in texts if text.lstrip().startswith("<") and "</" in text]
    return Page.parse("", "\n".join(markup)).root if markup else None
