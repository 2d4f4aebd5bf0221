"""Where the records of a result page are, and what one value implies about another."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from copy import deepcopy
from functools import cached_property, lru_cache
from typing import Annotated
from weakref import WeakKeyDictionary

import msgspec
from lxml import etree

from redundancy_spiders.pages.comments import COMMENTS, commented_markup
from redundancy_spiders.pages.grid import filled_rows, parted_row, turned_table
from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.text import Element
from redundancy_spiders.pages.thinning import LONG_RUN
from redundancy_spiders.values.phrases import phrase_key
from redundancy_spiders.wrappers.identity import first_copies
from redundancy_spiders.wrappers.part import Part
from redundancy_spiders.wrappers.paths import Path, as_record, follow
from redundancy_spiders.wrappers.rules import Rule, check_source, select_elements, spelled_place


class RecordList:
    """Some records' nodes, with what rules have given for them."""

    def __init__(self, nodes: Sequence[Element]) -> None:
        self.nodes = nodes
        self._texts: dict[int, tuple[Rule, list[tuple[str, ...]]]] = {}
        """By the rule's id, since one with a long vocabulary is slow to hash."""

    def texts(self, rules: Sequence[Rule]) -> list[list[tuple[str, ...]]]:
        """For each rule, its values in each record. A record's JSON is parsed once for all."""
        if new := [rule for rule in rules if id(rule) not in self._texts]:
            cells = [tuple(rule.apply(node)) for node in self.nodes for rule in new]
            self._texts |= {id(rule): (rule, cells[at :: len(new)]) for at, rule in enumerate(new)}
        return [self._texts[id(rule)][1] for rule in rules]


_long_lists: WeakKeyDictionary[Page, tuple[Records, RecordList]] = WeakKeyDictionary()
"""The records that were last found on a long page. Each step of a training asks for them."""


class Records(Part, frozen=True):
    """A repeated node. Rules start from it."""

    xpath: str = "."
    link: Rule | None = None
    rows: Annotated[int, msgspec.Meta(ge=1)] = 1
    """The most sibling elements that a record spans. It ends sooner where the next one starts.

    With more than one, rules start from an element that holds a copy of the record's rows.
    """
    data: str | None = None
    path: Path = ()
    """As in a rule. With a path, each JSON object there is a record."""
    grid: bool = False
    """The records are table rows, to be filled so that each has a cell for every column."""
    width: Annotated[int, msgspec.Meta(ge=1)] | None = None
    """Each table row holds several records side by side, of so many cells each."""
    turned: bool = False
    """The XPath selects tables whose records are their columns."""
    shared_links: bool = False
    """Different records may have one link. Otherwise that marks a record that is printed twice."""

    def __post_init__(self) -> None:
        check_source(self.data)

    @property
    def are_json(self) -> bool:
        return bool(self.path) or self.data not in (None, COMMENTS)

    def within(self, node: Element) -> list[Element]:
        """The records under a page's root, or under the record that they are a group of."""
        return [record for record, _ in self.with_origins(node)]

    def with_origins(self, node: Element) -> list[tuple[Element, Element]]:
        """Each record, which may be a copy, with the element of the page at which it starts."""
        if self.are_json:
            return [(each, each) for each in _json_records(self.path, self.data, node)]
        start = commented_markup(node) if self.data else node
        nodes = [] if start is None else select_elements(self.xpath, start)
        if self.rows > 1:
            return [(gathered(rows), rows[0]) for rows in rows_from(nodes, self.rows)]
        if self.turned:
            return [(record, table) for table in nodes for record in turned_table(table)]
        pairs = zip(filled_rows(nodes) if self.grid or self.width else nodes, nodes, strict=True)
        if self.width:
            return [(part, origin) for row, origin in pairs for part in parted_row(row, self.width)]
        return list(pairs)

    def nodes(self, page: Page) -> list[Element]:
        """One node for each of a page's records."""
        return list(self.on(page).nodes)

    def on(self, page: Page) -> RecordList:
        if (last := _long_lists.get(page)) and last[0] == self:
            return last[1]
        found = RecordList([node for _, node in self.distinct(page)])
        if len(found.nodes) > LONG_RUN:
            _long_lists[page] = self, found
        return found

    def distinct(self, page: Page) -> list[tuple[int, Element]]:
        """The first copy of each record that a page prints, after its position in `within`."""
        nodes = self.within(page.root)
        if self.shared_links or not self.link:
            return list(enumerate(nodes))
        return [(at, nodes[at]) for at in first_copies(self.link_of(page, each) for each in nodes)]

    def link_of(self, page: Page, node: Element) -> str | None:
        links = self.link.apply(node) if self.link else []
        return page.absolute(links[0]) if links and leads_to_page(links[0]) else None

    def __str__(self) -> str:
        return spelled_place(self.data, self.xpath, self.path)


@lru_cache(maxsize=1)  # The learner asks, and then the engine.
def _json_records(path: Path, source: str | None, node: Element) -> list[Element]:
    return [as_record(each, node) for each in follow(path, source, node) if isinstance(each, dict)]


def leads_to_page(link: str) -> bool:
    """Whether a link is more than a hook for a script. Many records would share such a one."""
    link = link.strip().lower()
    if link.startswith("#"):
        return "/" in link
    return bool(link) and not link.startswith(("javascript:", "mailto:", "tel:"))


def rows_from(starts: Sequence[Element], most: int) -> Iterator[list[Element]]:
    """Each start with the siblings that follow it, up to the next start."""
    is_start = set(starts)
    for start in starts:
        rows = [start]
        for sibling in start.itersiblings(etree.Element):
            if sibling in is_start or len(rows) == most:
                break
            rows.append(sibling)
        yield rows


def gathered(rows: Sequence[Element]) -> Element:
    """A new element that holds a copy of the rows and of the text after each."""
    record = rows[0].makeelement("record")
    record.extend([deepcopy(row) for row in rows])
    return record


class Implication(Part, frozen=True, dict=True):
    """Fills an attribute that was not read from the value of another."""

    by: str
    table: dict[str, tuple[str, ...]]
    """Each value to fill in, with the values of the other attribute that imply it."""

    def value_for(self, given: str) -> str | None:
        return self._implied.get(phrase_key(given))

    @cached_property
    def _implied(self) -> dict[str, str]:
        return {phrase_key(given): value for value, ones in self.table.items() for given in ones}
