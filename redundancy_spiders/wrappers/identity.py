"""Which record is this? A wrapper's key, and knowing a record again on another page."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

from lxml import etree

from redundancy_spiders.pages.page import Page
from redundancy_spiders.tables.keys import choose_key, spelled
from redundancy_spiders.wrappers.engine import Item, columns
from redundancy_spiders.wrappers.model import Field, Wrapper
from redundancy_spiders.wrappers.rules import select_elements

_ROWS_FOR_A_KEY = 1000
_OWN_LINKS = 0.9  # Of the different rows.

_HEADING = etree.XPath("normalize-space(//h1)", smart_strings=False)
_TITLE = etree.XPath("normalize-space(//title)", smart_strings=False)
_CANONICAL = etree.XPath("string(//link[@rel='canonical']/@href)")
_IN_TRAIL = (
    "ancestor-or-self::*[not(descendant::h1)]"
    "[contains(translate(concat(@class, @id, @aria-label, @itemtype), 'C', 'c'), 'crumb')]"
)
_IS_STATED = etree.XPath(
    f"boolean(//body//text()[normalize-space() = $text][not({_IN_TRAIL} or ancestor::nav)])"
)


def key_of(wrapper: Wrapper, has_link: bool = True) -> tuple[str, ...]:
    """The columns that identify a record. Without `has_link`, one that has lost its own link."""
    key = wrapper.key
    if key and not unknown_in_key(wrapper) and (has_link or key != ("link",)):
        return key
    if not wrapper.records:
        return ("url",)
    if not key and has_link and wrapper.records.link and "link" not in wrapper.attributes:
        return ("link",)
    return _columns_for(wrapper, wrapper.baseline.records)


def unknown_in_key(wrapper: Wrapper) -> list[str]:
    """The key's names that are no columns, as after one was dropped."""
    return [name for name in wrapper.key if name not in columns(wrapper)]


def learn_key(wrapper: Wrapper, items: Sequence[Item]) -> tuple[str, ...]:
    """For a list, the record's own link, or else the fewest columns that identify the items."""
    if not wrapper.records:
        return ("url",)
    items = items[:_ROWS_FOR_A_KEY]
    links = {spelled(item["link"]) for item in items} - {""}
    rows = {tuple(spelled(item[name]) for name in wrapper.attributes) for item in items}
    return ("link",) if len(links) >= _OWN_LINKS * len(rows) else _columns_for(wrapper, items)


class Twins:
    """Tells a record that another page has shown. In doubt it is another record.

    A site's lists show one record if its link and its values agree. Equal rows of one page are
    different records, and so are those of one list if they have no link.

    For a wrapper that asks for distinct records, detail pages with one heading show one record if
    they agree in two of their title, their canonical URL and their values.
    """

    def __init__(self) -> None:
        self._first_page: dict[int, int] = {}
        self._signs: set[int] = set()

    def is_repeat(self, wrapper: Wrapper, item: Item, page: Page) -> bool:
        origin, link = wrapper.source, item.get("link")
        values = tuple(hash(repr(item[name])) for name in wrapper.attributes)
        if not wrapper.records:
            return origin.distinct and self._is_shown_again(wrapper, item, values, page)
        is_known = (sign := hash((link, values))) in self._first_page
        is_on_another_page = self._first_page.setdefault(sign, hash(page.url)) != hash(page.url)
        if link and not page.url.startswith("file:"):  # Files were chosen by the user.
            return is_known
        return is_on_another_page and origin.distinct and bool(link or not origin.paged)

    def _is_shown_again(
        self, wrapper: Wrapper, item: Item, values: tuple[int, ...], page: Page
    ) -> bool:
        heading, title, canonical = (str(f(page.root)) for f in (_HEADING, _TITLE, _CANONICAL))
        address = page.absolute(canonical) if canonical else page.url
        own = tuple(
            (name, repr(item[name]))
            for name, field in wrapper.attributes.items()
            if not _is_in_trail_alone(field, item[name], page)
        )
        signs = [(title, own), (address, own), (title, address, values[0])]
        hashes = {hash((heading, *sign)) for sign in signs}
        is_repeat = not hashes.isdisjoint(self._signs)
        self._signs |= hashes
        return is_repeat


def _is_in_trail_alone(field: Field, value: object, page: Page) -> bool:
    """What only the breadcrumbs show depends on the way to the page, as a category may."""
    xpaths = (rule.xpath for rule in field.rules if not (rule.data or rule.path))
    for xpath in xpaths:
        with suppress(etree.XPathEvalError):  # It gives a text, not a node.
            if select_elements(f"({xpath})[1]/{_IN_TRAIL}", page.root):
                texts = value if isinstance(value, list) else [value]
                return not any(_IS_STATED(page.root, text=str(text)) for text in texts)
    return value is None


def _columns_for(wrapper: Wrapper, rows: Iterable[Mapping[str, object]]) -> tuple[str, ...]:
    fields = {n: f for n, f in wrapper.attributes.items() if n not in wrapper.followed}
    names = [n for n, f in fields.items() if not (f.is_list or f.fields or f.implied)]
    names.sort(key=lambda name: fields[name].type == "money")
    texts = [{name: spelled(row.get(name)) for name in names} for row in rows]
    if not texts:  # A wrapper that was written by hand.
        names.sort(key=lambda name: fields[name].type != "text")
    return choose_key(texts, names) or ("url",)
