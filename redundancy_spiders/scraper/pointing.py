"""Changing a scraper by pointing at its pages. Nothing here makes a request."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from msgspec.structs import replace

from redundancy_spiders.errors import UserError
from redundancy_spiders.learning.training.correcting.answers import (
    ShownRecord,
    answer_at,
    placed,
    record_of,
    records_on,
)
from redundancy_spiders.learning.training.correcting.fixing import Correction, fix, forgetting
from redundancy_spiders.learning.training.correcting.knowledge import built_in_knowledge
from redundancy_spiders.learning.training.correcting.relearning import Proposals, Relearning
from redundancy_spiders.learning.training.types import settled
from redundancy_spiders.pages.page import Page
from redundancy_spiders.scraper import changes, spots
from redundancy_spiders.scraper.columns import OtherList
from redundancy_spiders.scraper.core import Scraper
from redundancy_spiders.scraper.spots import Aspect
from redundancy_spiders.tables.domains.model import Attribute
from redundancy_spiders.tables.headers import column_name
from redundancy_spiders.tables.model import is_attribute
from redundancy_spiders.values.distance import infer_type
from redundancy_spiders.values.types import read
from redundancy_spiders.wrappers import engine
from redundancy_spiders.wrappers.model import Candidate, Field, Wrapper
from redundancy_spiders.wrappers.places import Places, Spot
from redundancy_spiders.wrappers.recognition import PageTest
from redundancy_spiders.wrappers.shaping import candidates, free_name

_MOST_OFFERS = 4
_MOST_RANKED = 2
_MOST_RIVALS = 2
_RECORDS_TRIED = 60
_NEIGHBOURS = 20
"""Columns are proposed for so many records around a click, since the next is likely among them."""
_GUESSED_TYPES = ("number", "money", "date", "url")


class Offer(NamedTuple):
    """A column that could be taken."""

    column: Candidate
    name: str
    record: ShownRecord
    """The one that the user looked at. Taking the offer says that it is right there."""
    texts: Sequence[tuple[str, ...]]
    """What it reads in that record, and then in some others."""
    same_as: str | None = None
    """The column of the table that reads the same."""


class Pointer:
    """A page is one of the scraper's sample, or a record's own. A position counts its records."""

    def __init__(self, scraper: Scraper) -> None:
        self._scraper = scraper
        self._proposals: Proposals = {}
        self._records: dict[object, list[ShownRecord]] = {}

    def part_for(self, page: Page) -> Wrapper:
        """The columns that are read from a page, as a wrapper of such pages."""
        wrapper, is_own = self._scraper.wrapper, self._is_own(page)
        fields = {n: f for n, f in wrapper.attributes.items() if (n in wrapper.followed) == is_own}
        part = replace(wrapper, attributes=fields, follow=None)
        return replace(part, records=None, pages=PageTest()) if is_own else part

    def places(self, page: Page) -> Places:
        return self._scraper.sample.places(page, self.part_for(page).records)

    def aspects(self, page: Page, spot: Spot) -> list[Aspect]:
        return spots.aspects_at(spot, page, self.part_for(page).records, self.places(page))

    def list_at(self, page: Page, spot: Spot) -> OtherList | None:
        """The other list that holds a spot."""
        scraper = self._scraper
        for other in () if self._is_own(page) else scraper.lists:
            records = scraper.wrapper.lists[other.number - 1].records
            if records and scraper.sample.places(page, records).position_of(spot) is not None:
                return other
        return None

    def offers(self, page: Page, position: int, aspect: Aspect, part: str = "") -> list[Offer]:
        """The different columns that read an aspect of a spot, or a part of it. The best first."""
        record, tried = self._record_and_others(page, position)
        wrapper, test = self._scraper.wrapper, self._own_test(page)
        taken = {_texts(f, tried): name for name, f in self.part_for(page).attributes.items()}
        offers: dict[object, Offer] = {}
        for name, field in self._fields_for(position, aspect, part, tried):
            if (texts := _texts(field, tried)) in offers:
                continue
            if not name:
                field = _typed(field, aspect, tried)
                name = column_name(spots.suggested_name(aspect, field.type)).replace(".", "_")
                name = name if name and is_attribute(name) else field.type
                name = free_name(name, [*engine.columns(wrapper), *wrapper.left_out])
            column = Candidate(field, own_page=test)
            offers[texts] = Offer(column, name, record, texts, taken.get(texts))
        return list(offers.values())[:_MOST_OFFERS]

    def rivals(self, name: str) -> list[Offer]:
        """A column as it is, then others for the same spot. Records where they differ are first."""
        wrapper, sample = self._scraper.wrapper, self._scraper.sample
        own = candidates(wrapper)[name]
        pages = sample.pages if own.own_page is None else list(sample.linked.values())
        if (
            not pages
            or own.field.fields
            or not (tried := self._all_like(pages[0])[:_RECORDS_TRIED])
        ):
            return []
        runners_up = self._scraper.trained.runners_up.get(name, ())
        fields = [own.field, *(replace(own.field, rules=(each.rule,)) for each in runners_up)]
        if filled := next((record for record in tried if record.read(own.field)), None):
            fields += self._left_out_beside(own.field, filled)
        different: dict[tuple[tuple[str, ...], ...], Field] = {}
        for field in fields:
            if any(texts := _texts(field, tried)) or field is own.field:
                different.setdefault(texts, field)
        shown = list(different.values())[: 1 + _MOST_RIVALS]

        def tells(record: ShownRecord) -> tuple[int, bool]:
            return len({record.read(each) for each in shown}), bool(record.read(own.field))

        tried.sort(key=tells, reverse=True)
        return [Offer(replace(own, field=f), name, tried[0], _texts(f, tried)) for f in shown]

    def add(self, offer: Offer, name: str = "") -> None:
        """Make an offer a new column. `name` may be `salary:money`."""

        def change(wrapper: Wrapper) -> Wrapper:
            wrapper = _without_twins(wrapper, offer)
            first = free_name(offer.name, [*engine.columns(wrapper), *wrapper.left_out])
            wrapper = self._taking(wrapper, offer, first)
            return changes.add(wrapper, self._scraper.sample, first, name or None)

        self._scraper.change(change)

    def put(self, offer: Offer, name: str) -> None:
        """Let an offer take a column's place. For the column's own, that settles its doubt."""

        def change(wrapper: Wrapper) -> Wrapper:
            meant = changes.column_meant(wrapper, name)
            return self._taking(_without_twins(forgetting(wrapper, [meant]), offer), offer, meant)

        self._scraper.change(change)

    def correct(
        self, page: Page, position: int, name: str, texts: Sequence[str], forget: bool = False
    ) -> None:
        """Give a cell's right values, or none. `forget` drops what was said of other records."""
        record, _ = self._record_and_others(page, position)
        records, part = self._all_like(page), self.part_for(page)
        earlier = part.corrections
        if not (old := part.attributes.get(name)) or old.fields:
            raise UserError(f"{name} is no column of single values from this page. Choose another.")
        if unread := [text for text in texts if not read(old.type, text, old.notation)]:
            raise UserError(f"{unread[0]!r:.60} is no {old.type}. Make {name} a text column first.")
        # This is the user's latest word on the record, and on a rule that was pinned.
        rules = tuple(replace(rule, pinned=False) for rule in old.rules)
        part = replace(part, attributes=part.attributes | {name: replace(old, rules=rules)})
        part = forgetting(part, [name], lambda answer: record_of(answer, records) is record)
        attribute = built_in_knowledge(part).attributes[name]
        correction = Correction({name: attribute}, {name: tuple(texts)}, position=position)
        pages = list(dict.fromkeys(each.page for each in records))
        try:
            fixed = fix(part, page, pages, correction, forget, self._proposals).wrapper
        except UserError:
            if texts:
                raise
            fixed = replace(part, attributes={})
        if not (new := fixed.attributes.get(name)):
            raise UserError(
                f"No rule tells this record from the others. Give the right {name} of another "
                "record first, or drop the column."
            )
        if not record.read(old) and any(e.read(old) not in ((), e.read(new)) for e in records):
            # Filling a gap says nothing against the values that are there.
            both = replace(new, rules=tuple(dict.fromkeys([*rules, *new.rules])))
            answers = placed(fixed.corrections, name, records).items()
            new = both if all(each.gives(both, said) for each, said in answers) else new
        column = replace(candidates(self._scraper.wrapper)[name], field=new)

        def change(wrapper: Wrapper) -> Wrapper:
            if wrapper.corrections != earlier:
                raise UserError("Look at its columns, and make your correction again.")
            wrapper = replace(wrapper, corrections=fixed.corrections, examples=fixed.examples)
            return changes.put(wrapper, self._scraper.sample, name, column)

        self._scraper.change(change)

    def _taking(self, wrapper: Wrapper, offer: Offer, name: str) -> Wrapper:
        """The answer makes a later training keep the column, as it does a corrected one."""
        column = replace(offer.column, field=replace(offer.column.field, confidence=None))
        part = self.part_for(offer.record.page)
        answer = answer_at(offer.record, {name: offer.texts[0]}, part)
        wrapper = replace(wrapper, corrections=(*wrapper.corrections, answer))
        return changes.put(wrapper, self._scraper.sample, name, column)

    def _fields_for(
        self, position: int, aspect: Aspect, part: str, tried: Sequence[ShownRecord]
    ) -> Iterator[tuple[str, Field]]:
        """Those that the learner left out, with their names; then its best; then the plainest."""
        record, value = tried[0], part or aspect.value
        places = self.places(record.page)

        def reads_it(field: Field) -> bool:
            place = places.of_cell(position, field)
            if not place or not any(spots.overlap(aspect.spot, each) for each in place.spots):
                return False
            if aspect.key != spots.PICTURE and place.attribute != aspect.attribute:
                return False
            return not part or part in record.read(field)

        named = [(name, field) for name, field in self._left_out(record.page) if reads_it(field)]
        yield from (pair for pair in named if record.gives(pair[1], (value,)))
        is_key = isinstance(aspect.spot, tuple) and not part
        ranked = () if is_key else filter(reads_it, self._ranked(record, value))
        fields = list(islice(ranked, _MOST_RANKED))
        if not (part and fields):  # A cut at the neighbouring words seldom fits other records.
            fields += self._plain(record.page, position, aspect, part)
        for field in fields:
            is_cell = getattr(aspect.spot, "tag", None) in ("td", "th")  # A row is no list.
            either = filter(None, (field, None if is_cell else _as_list(field, tried)))
            yield from (("", each) for each in either if reads_it(each))
        yield from named

    def _ranked(self, record: ShownRecord, value: str) -> Iterator[Field]:
        part, records = self.part_for(record.page), self._all_like(record.page)
        first = records.index(record) // _NEIGHBOURS * _NEIGHBOURS
        near = records[first : first + _NEIGHBOURS] if part.records else []
        sample = Relearning(part, records, [record, *near], self._proposals)
        unnamed = Attribute(free_name("value", part.attributes))
        return (option.field for option in sample.options(unnamed, {record: (value,)}))

    def _plain(self, page: Page, position: int, aspect: Aspect, part: str) -> Iterator[Field]:
        data = spots.data_of(page, self.part_for(page).records)
        for rule in spots.plain_rules(aspect, self.places(page), data, position):
            yield Field((spots.cut_to(rule, aspect.value, part) if part else rule,))

    def _left_out(self, page: Page) -> Iterator[tuple[str, Field]]:
        for name, each in self._scraper.wrapper.left_out.items():
            if (each.own_page is not None) == self._is_own(page) and not each.field.fields:
                yield name, each.field

    def _left_out_beside(self, field: Field, record: ShownRecord) -> Iterator[Field]:
        places, position = self.places(record.page), self._on(record.page).index(record)
        own = places.of_cell(position, field)
        for _, other in self._left_out(record.page):
            place = places.of_cell(position, other)
            is_alike = own and place and own.attribute == place.attribute
            if own and place and is_alike and any(map(spots.overlap, own.spots, place.spots)):
                yield other

    def _record_and_others(
        self, page: Page, position: int
    ) -> tuple[ShownRecord, list[ShownRecord]]:
        """A record, and those to try a rule on: itself, the following ones, then earlier ones."""
        if not 0 <= position < len(own := self._on(page)):
            raise UserError("The page no longer has that record. Point again.")
        records = self._all_like(page)
        at = records.index(own[position])
        return own[position], [*records[at:], *records[:at]][:_RECORDS_TRIED]

    def _all_like(self, page: Page) -> list[ShownRecord]:
        sample = self._scraper.sample
        pages = sample.linked.values() if self._is_own(page) else sample.pages
        return [record for each in dict.fromkeys(pages) for record in self._on(each)]

    def _on(self, page: Page) -> list[ShownRecord]:
        wrapper = self._scraper.wrapper
        if (key := (page, wrapper.records, wrapper.pages)) not in self._records:
            self._records[key] = records_on(self.part_for(page), page)
        return self._records[key]

    def _is_own(self, page: Page) -> bool:
        return page not in self._scraper.sample.pages

    def _own_test(self, page: Page) -> PageTest | None:
        tests = (each.own_page for each in candidates(self._scraper.wrapper).values())
        known = next((test for test in tests if test is not None), PageTest())
        return known if self._is_own(page) else None


def _texts(field: Field, records: Iterable[ShownRecord]) -> tuple[tuple[str, ...], ...]:
    return tuple(record.read(field) for record in records)


def _as_list(field: Field, records: Iterable[ShownRecord]) -> Field | None:
    several = replace(field, is_list=True)
    return several if any(record.read(several)[1:] for record in records) else None


def _typed(field: Field, aspect: Aspect, records: Sequence[ShownRecord]) -> Field:
    """With the type that its values suggest. A value that does not fit then stays as it is."""
    kind = field.type
    if aspect.key in (spots.LINK, spots.PICTURE) and not field.rules[0].steps:
        kind = "url"
    elif kind == "text":
        guess = infer_type([text for texts in _texts(field, records) for text in texts])
        kind = guess if guess in _GUESSED_TYPES else kind
    nodes = [record.node for record in records]
    return settled(replace(field, type=kind, evidence=("you pointed at it",)), nodes, False, ())


def _without_twins(wrapper: Wrapper, offer: Offer) -> Wrapper:
    """A column that is taken is no longer among those left out."""
    rules, is_list = offer.column.field.rules, offer.column.field.is_list
    left_out = {
        name: each
        for name, each in wrapper.left_out.items()
        if (each.field.rules, each.field.is_list) != (rules, is_list)
    }
    return replace(wrapper, left_out=left_out)
