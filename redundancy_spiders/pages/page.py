"""A parsed HTML page."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from urllib.parse import urljoin

from lxml import etree

from redundancy_spiders.pages.text import Element, TextNode, text_nodes


@dataclass(frozen=True, eq=False)
class Page:
    """A URL and its tree. Pages compare by identity, so they serve as dictionary keys."""

    url: str
    root: Element

    @classmethod
    def parse(cls, url: str, html: str) -> Page:
        """Build the tree that parsel would, so that a rule means the same in both."""
        parser = etree.HTMLParser(recover=True, encoding="utf-8", huge_tree=True)
        body = html.strip().replace("\x00", "").encode("utf-8", "replace")
        root: Element | None = etree.fromstring(body, parser) if body else None
        return cls(url, etree.Element("html") if root is None else root)

    @cached_property
    def texts(self) -> list[TextNode]:
        """The visible text nodes that are not blank, in document order."""
        return text_nodes(self.root)

    @cached_property
    def base_url(self) -> str:
        base = self.root.find(".//base[@href]")
        return self.url if base is None else _joined(self.url, base.get("href", "")) or self.url

    def absolute(self, link: str) -> str | None:
        """The full URL of a link on this page, or None if it is malformed."""
        return _joined(self.base_url, link)


def _joined(base: str, link: str) -> str | None:
    try:
        return urljoin(base, link.strip())
    except ValueError:
        return None
