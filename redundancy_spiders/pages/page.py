"""A parsed page: HTML, or the JSON that an API answers with."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import urljoin
from weakref import WeakValueDictionary

from lxml import etree

from redundancy_spiders.pages.data.parsing import json_document
from redundancy_spiders.pages.mending import (
    adopt_trailing_content,
    leaves_div_open,
    with_divs_closed,
)
from redundancy_spiders.pages.rendering import attach_shadow_roots, unmask_addresses
from redundancy_spiders.pages.text import Element, TextNode, text_nodes
from redundancy_spiders.pages.thinning import passed_over

JSON = "application/json"
"""The data source that holds a JSON response."""

# From the site's root, with no `..`, no empty part, and nothing for `urljoin` to take out.
_PLAIN_PATH = re.compile(r"(?:/[^\s/.;?#][^\s/;?#]*+)++/?(?:\?[^\s#]++)?")

_PLAIN_URL = re.compile(rf"https?://[a-zA-Z0-9.:-]++(?:/|{_PLAIN_PATH.pattern})")
_LONG = 200_000  # Characters.
_long_pages: WeakValueDictionary[tuple[str, int], Page] = WeakValueDictionary()
"""Here a crawl finds its sample's long pages, whose records have been read already."""


@dataclass(frozen=True, eq=False)
class Page:
    """A URL and its tree. Pages compare by identity, so they serve as dictionary keys."""

    url: str
    root: Element
    is_json: bool = False

    @classmethod
    def parse(cls, url: str, html: str) -> Page:
        """Build the tree that parsel would, so that a rule means the same in both.

        It differs only where that tree lacks or misplaces content that a browser shows.
        JSON gives a page whose only content is the data source `application/json`. If it is past
        a limit of size or depth, this raises `UserError`.
        """
        if (document := json_document(html)) is not None:
            return cls(url, _holding(document), is_json=True)
        body = html.strip().encode("utf-8", "replace").replace(b"\x00", b"")
        root, errors = _parse(body)
        if leaves_div_open(errors):
            root, _ = _parse(with_divs_closed(body))
        adopt_trailing_content(root)
        if b"cdn-cgi/l/email-protection" in body or b"data-cfemail" in body:
            unmask_addresses(root)
        attach_shadow_roots(root)
        return cls(url, root)

    @classmethod
    def shared(cls, url: str, html: str) -> Page:
        """The same, for a caller that changes no tree. A long page is parsed once while in use."""
        if len(html) < _LONG:
            return cls.parse(url, html)
        if not (page := _long_pages.get(key := (url, hash(html)))):
            page = _long_pages[key] = cls.parse(url, html)
        return page

    @cached_property
    def texts(self) -> list[TextNode]:
        """The visible text nodes that are not blank, in document order."""
        return text_nodes(self.root)

    @cached_property
    def thinned_texts(self) -> list[TextNode]:
        """The same, without most of any very long run of siblings."""
        return text_nodes(self.root, self._passed_over) if self._passed_over else self.texts

    def thinned_elements(self) -> Iterator[Element]:
        """The root's descendants, likewise."""
        if not self._passed_over:
            yield from self.root.iterdescendants(etree.Element)
            return
        walk = etree.iterwalk(self.root, events=("start",))
        for _, element in walk:
            if element in self._passed_over:
                walk.skip_subtree()
            elif element is not self.root:
                yield element

    @cached_property
    def _passed_over(self) -> set[Element]:
        return passed_over(self.root)

    @cached_property
    def base_url(self) -> str:
        base = self.root.find(".//base[@href]")
        return self.url if base is None else _joined(self.url, base.get("href", "")) or self.url

    def absolute(self, link: str) -> str | None:
        """The full URL of a link on this page, or None if it is malformed."""
        if self._origin and _PLAIN_PATH.fullmatch(link):
            return self._origin + link  # As `urljoin` would, which costs as much as a whole rule.
        return link if _PLAIN_URL.fullmatch(link) else _joined(self.base_url, link)

    @cached_property
    def _origin(self) -> str | None:
        root = _joined(self.base_url, "/") or ""
        return root[:-1] if root.startswith(("http://", "https://")) else None


def _parse(body: bytes) -> tuple[Element, list[str]]:
    parser = etree.HTMLParser(recover=True, encoding="utf-8", huge_tree=True)
    root: Element | None = etree.fromstring(body, parser) if body else None
    errors = [error.message for error in parser.error_log]
    return etree.Element("html") if root is None else root, errors


def _holding(document: object) -> Element:
    root = etree.Element("html")
    etree.SubElement(root, "script", type=JSON).text = json.dumps(document)
    return root


def _joined(base: str, link: str) -> str | None:
    try:
        return urljoin(base, link.strip())
    except ValueError:
        return None
