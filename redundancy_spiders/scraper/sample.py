"""The parsed pages that a scraper tries its wrapper on."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple, TypeAlias

from msgspec.structs import replace

from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.text import Element
from redundancy_spiders.pages.thinning import LONG_RUN
from redundancy_spiders.tables.cells import cell_text
from redundancy_spiders.values.spelling import name_key
from redundancy_spiders.wrappers import engine
from redundancy_spiders.wrappers.engine import Found, Item
from redundancy_spiders.wrappers.identity import Twins
from redundancy_spiders.wrappers.model import Candidate, ValueField, Wrapper
from redundancy_spiders.wrappers.places import Places
from redundancy_spiders.wrappers.records import Records

Cell: TypeAlias = set[str]
"""A value as its type gives it and as the page spells it, since the user may change the type."""
_RECORDS_COMPARED = 200
SAME_VALUES = 0.8
"""Two columns are one if they agree in this share of the records that either fills."""


class Record(NamedTuple):
    page: Page
    position: int
    """Among the records of its page."""
    node: Element
    own_page: Page | None
    """The page behind its link, if that was read."""


class Row(NamedTuple):
    item: Item
    record: Record


class Sample:
    """`linked` has the records' own pages, by their links. It may be empty, and so may `pages`."""

    def __init__(self, pages: Sequence[Page], linked: Mapping[str, Page]) -> None:
        self.pages, self.linked = pages, linked
        self._records: dict[object, list[Record]] = {}
        self._places: dict[tuple[Page, Records | None], Places] = {}
        self._rows: tuple[Wrapper, list[Row]] | None = None
        self._found: dict[int, tuple[ValueField, dict[Element, Found | None]]] = {}

    def records(self, wrapper: Wrapper) -> list[Record]:
        """If the wrapper reads the records' own pages, only the records whose page is at hand."""
        key = wrapper.records, wrapper.pages
        if key not in self._records:
            self._records[key] = list(self._find(wrapper))
        found = self._records[key]
        return [each for each in found if each.own_page and wrapper.follow] or found

    def rows(self, wrapper: Wrapper) -> list[Row]:
        """The rows as a crawl would give them, each once."""
        if not self._rows or self._rows[0] is not wrapper:
            twins = Twins()
            rows = self.all_rows(wrapper)
            distinct = [r for r in rows if not twins.is_repeat(wrapper, r.item, r.record.page)]
            self._rows = wrapper, distinct
        return self._rows[1]

    def all_rows(self, wrapper: Wrapper) -> Iterator[Row]:
        records = self.records(wrapper)
        if len(records) > LONG_RUN and not wrapper.follow:  # The engine has those at hand.
            lists = ((page, engine.record_list(wrapper, page)) for page in self.pages)
            items = (item for each in lists for item in engine.extract_records(wrapper, *each))
            yield from (r for r in map(Row, items, records) if not engine.is_empty(wrapper, r.item))
            return
        for record in records:
            item = engine.extract_record(wrapper, record.page, record.node, self._read)
            if record.own_page:
                item = engine.joined(wrapper, item, record.own_page, self._read) or item
            if not engine.is_empty(wrapper, item):
                yield Row(item, record)

    def items(self, wrapper: Wrapper) -> dict[Page, list[Item]]:
        found: dict[Page, list[Item]] = {}
        for item, record in self.all_rows(wrapper):
            found.setdefault(record.page, []).append(item)
        return found

    def values(self, wrapper: Wrapper, column: Candidate) -> Iterator[object]:
        """What a column gives for each of the wrapper's records, whether it is taken or not."""
        alone = replace(wrapper, attributes={"value": column.field}, records=None, follow=None)
        for record in self.records(wrapper):
            start = start_of(record, column)
            yield engine.extract_record(alone, *start)["value"] if start else None

    def page_at(self, url: str) -> Page | None:
        every = (*self.pages, *self.linked.values())
        return self.linked.get(url) or next((page for page in every if page.url == url), None)

    def places(self, page: Page, records: Records | None) -> Places:
        if (page, records) not in self._places:
            self._places[page, records] = Places(page, records)
        return self._places[page, records]

    def _read(self, field: ValueField, page: Page, node: Element) -> Found | None:
        """A change to one column leaves the others' fields as they are, so those are read once."""
        if id(field) not in self._found:
            self._found[id(field)] = field, {}  # It is kept alive, so that its id stays its own.
        _, found = self._found[id(field)]
        if node not in found:
            found[node] = engine.read_field(field, page, node)
        return found[node]

    def _find(self, wrapper: Wrapper) -> Iterator[Record]:
        for page in self.pages:
            for position, node in enumerate(engine.record_nodes(wrapper, page)):
                link = wrapper.records.link_of(page, node) if wrapper.records else None
                yield Record(page, position, node, self.linked.get(link or ""))


def start_of(record: Record, column: Candidate) -> tuple[Page, Element] | None:
    """The page and the node from which a column's rules start."""
    if column.own_page is None:
        return record.page, record.node
    return (record.own_page, record.own_page.root) if record.own_page else None


def cells_of(column: Candidate, wrapper: Wrapper, sample: Sample) -> list[Cell]:
    as_text = replace(column.field, type="text", is_list=False)
    fields = [column.field] if column.field.fields else [column.field, as_text]
    ways = [sample.values(wrapper, replace(column, field=field)) for field in fields]
    cells = islice(zip(*ways, strict=True), _RECORDS_COMPARED)
    return [{_key(value) for value in cell if value is not None} for cell in cells]


def _key(value: object) -> str:
    return name_key(cell_text(value[0] if isinstance(value, list) else value))


def agreement(one: list[Cell], other: list[Cell]) -> float:
    pairs = [(a, b) for a, b in zip(one, other, strict=True) if a or b]
    return sum(not a.isdisjoint(b) for a, b in pairs) / max(len(pairs), 1)
