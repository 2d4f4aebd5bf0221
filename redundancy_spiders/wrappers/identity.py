"""Which record is this? A wrapper's key, and knowing a record again on another page.

Jobs and stores keep the digests that are made here, so a change to one needs a migration.
"""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from hashlib import blake2b
from typing import TYPE_CHECKING, Any, TypeAlias
from urllib.parse import parse_qsl

from lxml import etree

from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.sessions import TOKEN, lasting_link, without_session
from redundancy_spiders.pages.text import Element, text_of
from redundancy_spiders.tables.keys import are_own_addresses, choose_key, spelled
from redundancy_spiders.values.words import Words
from redundancy_spiders.wrappers.recognition import canonical_url
from redundancy_spiders.wrappers.rules import select_elements

if TYPE_CHECKING:  # A wrapper's `Records` ask this module.
    from redundancy_spiders.wrappers.engine import Item
    from redundancy_spiders.wrappers.model import Field, Wrapper

KEY_LENGTH = 32

Keys: TypeAlias = frozenset[bytes]
"""Two results of a search are one if they share a key."""

_ROWS_FOR_A_KEY = 1000

_RANK = re.compile(r"\A#?\d{1,3}[.)]\s")
_TRACKS = Words("pos position rank index search* query* qid sr ref* from source track* back*")
_UNSEEN_DETAILS = etree.XPath(".//img/@src | @data-id")
_HEADING = etree.XPath("normalize-space(//h1)", smart_strings=False)
_TITLE = etree.XPath("normalize-space(//title)", smart_strings=False)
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
    return [name for name in wrapper.key if name not in wrapper.item_keys]


def learn_key(wrapper: Wrapper, items: Sequence[Item]) -> tuple[str, ...]:
    """For a list, the record's own link, or else the fewest columns that identify the items."""
    if not wrapper.records:
        return ("url",)
    items = items[:_ROWS_FOR_A_KEY]
    links = (spelled(item["link"]) for item in items)
    rows = (tuple(spelled(item[name]) for name in wrapper.attributes) for item in items)
    return ("link",) if are_own_addresses(links, rows) else _columns_for(wrapper, items)


def first_copies(links: Iterable[str | None]) -> list[int]:
    """Of one page's records, by their own links, the positions of those not printed before."""
    firsts: dict[str | int, int] = {}
    for position, link in enumerate(links):
        firsts.setdefault(link or position, position)
    return list(firsts.values())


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
        origin, link = wrapper.source, _link_of(item)
        values = [item[name] for name in wrapper.attributes]
        if not wrapper.records:
            return origin.distinct and self._is_shown_again(wrapper, item, repr(values[0]), page)
        is_known = (sign := hash((link, repr(values)))) in self._first_page
        is_on_another_page = self._first_page.setdefault(sign, hash(page.url)) != hash(page.url)
        if link and not page.url.startswith("file:"):  # Files were chosen by the user.
            return is_known
        return is_on_another_page and origin.distinct and bool(link or not origin.paged)

    def _is_shown_again(self, wrapper: Wrapper, item: Item, first: str, page: Page) -> bool:
        heading, title = str(_HEADING(page.root)), str(_TITLE(page.root))
        address = canonical_url(page) or page.url
        own = tuple(
            (name, repr(item[name]))
            for name, field in wrapper.attributes.items()
            if not _is_in_trail_alone(field, item[name], page)
        )
        signs = [(title, own), (address, own), (title, address, first)]
        hashes = {hash((heading, *sign)) for sign in signs}
        is_repeat = not hashes.isdisjoint(self._signs)
        self._signs |= hashes
        return is_repeat


class ItemKeys:
    """Gives each item of one run a key that it gets in another run too, if it is unchanged."""

    def __init__(self) -> None:
        self._first_at_url: dict[int, int] = {}
        self._offers: Counter[str] = Counter()

    def key(self, item: Mapping[str, Any], wrapper: Wrapper | None = None) -> str:
        if (link := item.get("link")) and not (wrapper and _links_may_repeat(wrapper)):
            return digest(str(link))
        values = json.dumps({k: v for k, v in item.items() if v is not None}, default=str)
        is_whole_page = wrapper is not None and wrapper.records is None
        if "link" in item and not is_whole_page:
            # Equal values alone don't make two offers one.
            offer = digest(values)
            self._offers[offer] += 1
            return digest(f"{offer} {self._offers[offer]}")
        if url := str(item.get("url") or ""):
            # Someone else's spider may give several items for one page.
            first = self._first_at_url.setdefault(hash(url), hash(values))
            if first == hash(values):
                return digest(url)
        return digest(values)


class EarlierItems:
    """Those of a job's earlier runs, by their `ItemKeys`. A resumed job reads some pages again.

    As for `Twins`, another page's record with the same link and other values is another record.
    """

    def __init__(self) -> None:
        self._signs: set[int] = set()

    def add(self, key: str, item: Mapping[str, Any]) -> None:
        self._signs.update(self._signs_of(key, item))

    def has(self, key: str, item: Mapping[str, Any]) -> bool:
        return not self._signs.isdisjoint(self._signs_of(key, item))

    def _signs_of(self, key: str, item: Mapping[str, Any]) -> list[int]:
        if not item.get("link") or key != digest(str(item["link"])):
            return [hash(key)]
        link, page = _link_of(item), lasting_link(str(item.get("url")))
        values = {n: v for n, v in item.items() if n not in ("url", "link") and v is not None}
        return [hash((link, page)), hash((link, spelled(values)))]


def record_key(values: Mapping[str, Any]) -> bytes:
    """The same for a record wherever it is shown, to tell whether a page has anything new."""
    link = TOKEN.sub("", without_session(str(values.get("link") or "")))
    return _digest(repr({**values, "url": None, "link": link}), 8)


def result_keys(
    records: Iterable[tuple[str | None, Element]], sent: Collection[tuple[str, str]]
) -> Iterator[Keys]:
    """The keys of a page's records, each given by its link and node, after a search for `sent`."""
    twins: Counter[str] = Counter()
    for link, node in records:
        text = _RANK.sub("", text_of(node))
        if link:
            # A link may repeat the search and the rank. Without those, the text must agree too.
            address, _, query = link.partition("?")
            fields = parse_qsl(query, keep_blank_values=True)
            own = [field for field in fields if field not in sent and not _TRACKS.spell(field[0])]
            yield frozenset({_result_key(address, fields), _result_key(address, own, text)})
        else:
            # Equal records on one page are separate offers, so each has its own number.
            content = f"{text} {_UNSEEN_DETAILS(node)}"
            twins[content] += 1
            yield frozenset({_result_key(content, twins[content])})


def digest(text: str) -> str:
    return _digest(text, KEY_LENGTH // 2).hex()


def _result_key(*parts: object) -> bytes:
    return _digest(ascii(parts), 12)


def _digest(text: str, size: int) -> bytes:
    return blake2b(text.encode(errors="replace"), digest_size=size).digest()


def _link_of(item: Mapping[str, Any]) -> str:
    return lasting_link(str(link)) if (link := item.get("link")) else ""


def _links_may_repeat(wrapper: Wrapper) -> bool:
    """An attribute that is called `link` may be any link, such as the studio's."""
    return "link" in wrapper.attributes or bool(wrapper.records and wrapper.records.shared_links)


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
