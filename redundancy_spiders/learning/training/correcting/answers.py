"""The user's answers about records: which record each is about, and whether a field gives it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from rapidfuzz import fuzz, process

from redundancy_spiders.learning.learner.knowledge.agreement import (
    Match,
    agreement,
    holds,
    match,
    plain,
)
from redundancy_spiders.learning.learner.knowledge.targets import is_url
from redundancy_spiders.learning.learner.propose.columns import Texts
from redundancy_spiders.learning.learner.trees.scopes import Scope
from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.text import Element, squeeze
from redundancy_spiders.tables.domains.model import Domain
from redundancy_spiders.values.distance import infer_type
from redundancy_spiders.values.shares import is_majority
from redundancy_spiders.values.types import read
from redundancy_spiders.wrappers.engine import read_field
from redundancy_spiders.wrappers.model import Answer, Field, Wrapper

_TELLING_TEXTS = 3
_LONGEST_TELLING = 200


@dataclass(frozen=True, eq=False)
class ShownRecord:
    """Where one record of the sample is."""

    page: Page
    node: Element
    position: int = 0
    link: str | None = None
    is_json: bool = False

    def read(self, field: Field | None) -> Texts:
        """The texts that become a field's values here."""
        if not field or not (found := read_field(field, self.page, self.node)):
            return ()
        if field.type in ("text", "url"):
            return tuple(map(str, found.values))
        readings = (read(field.type, text, field.notation) for text in found.rule.apply(self.node))
        pieces = tuple(each.text for each in readings if each)[: len(found.values)]
        return pieces or tuple(map(str, found.values))

    def gives(self, field: Field | None, typed: Texts) -> bool:
        """Whether an item would hold just these values, in any spelling that means them."""
        texts = self.read(field)
        if not (field and texts and typed):
            return texts == typed
        if field.type != "text":
            return agreement(texts, typed, field.type, True).exact == 1
        texts, typed = tuple(dict.fromkeys(texts)), tuple(dict.fromkeys(typed))
        return len(texts) == len(typed) and all(
            any(match(text, value, "text", False) is Match.EXACT for text in texts)
            for value in typed
        )

    def shows(self, value: str) -> bool:
        kinds = {"text", "url" if is_url(value) else infer_type([value])}
        return any(holds(self.texts, value, kind) for kind in kinds)

    def shows_alone(self, value: str) -> bool:
        """Whether a value is a whole text, and not only a part of one."""
        return plain(value) in map(plain, self.texts)

    @cached_property
    def texts(self) -> list[str]:
        """All that a rule could read here. The first is the whole of the visible text."""
        scope = Scope(0, self.page, self.node, is_json=self.is_json)
        texts = [node.text for tree in scope.trees for node in tree.texts]
        unseen = self.node.xpath(".//@*[name() != 'style']")
        return [" ".join(texts), *dict.fromkeys(filter(None, map(squeeze, [*texts, *unseen])))]

    @cached_property
    def letters(self) -> str:
        return plain("".join(self.node.itertext()))


def records_on(wrapper: Wrapper, page: Page) -> list[ShownRecord]:
    """The records of a page that a crawl would read."""
    if not wrapper.pages.passes(page):
        return []
    if not (records := wrapper.records):
        return [ShownRecord(page, page.root)]
    return [
        ShownRecord(page, node, position, records.link_of(page, node), records.are_json)
        for position, node in records.distinct(page)
    ]


def nearest_text(value: str, records: Iterable[ShownRecord]) -> str | None:
    texts = [text for record in records for text in record.texts[1:]]
    best = process.extractOne(value, texts, scorer=fuzz.ratio, processor=str.casefold)
    return best[0] if best else None


def answer_at(record: ShownRecord, values: Mapping[str, Texts], wrapper: Wrapper) -> Answer:
    """An answer by which its record can be found again, though the list has moved on."""
    if not wrapper.records:
        return Answer(record.page.url, dict(values))
    if record.link and not wrapper.records.shared_links:
        return Answer(record.page.url, dict(values), (record.link,))
    shown = (text for field in wrapper.attributes.values() for text in record.read(field)[:1])
    telling = [t for t in shown if len(t) <= _LONGEST_TELLING and plain(t) in record.letters]
    longest = sorted(dict.fromkeys(telling), key=len, reverse=True)[:_TELLING_TEXTS]
    return Answer(record.page.url, dict(values), tuple(longest))


def record_of(answer: Answer, records: Sequence[ShownRecord]) -> ShownRecord | None:
    """The record that an answer is about, if the sample has it."""
    if not answer.record:
        found = [record for record in records if record.page.url == answer.url]
        return found[0] if len(found) == 1 else None
    found = [record for record in records if (record.link,) == answer.record] or [
        record for record in records if all(plain(text) in record.letters for text in answer.record)
    ]

    def merit(record: ShownRecord) -> tuple[int, bool]:
        return sum(map(record.shows_alone, answer.record)), record.page.url == answer.url

    return max(found, key=merit, default=None)


def placed(
    answers: Iterable[Answer], name: str, records: Sequence[ShownRecord]
) -> dict[ShownRecord, Texts]:
    """What was said of an attribute, for the records that are in the sample and still show it."""
    said = (
        (record_of(each, records), each.values[name]) for each in answers if name in each.values
    )
    return {record: typed for record, typed in said if record and all(map(record.shows, typed))}


def answers_from_seeds(
    wrapper: Wrapper, domain: Domain, records: Sequence[ShownRecord]
) -> Iterator[Answer]:
    """The seeds that were copied from these records. An empty cell counts if its page is named."""
    names = [n for n in domain.attributes if any(n in each.values for each in domain.examples)]
    for seed in domain.examples:
        own = [record for record in records if seed.url in (record.page.url, record.link)]
        if seed.url and len(own) == 1:
            yield answer_at(own[0], {n: seed.values.get(n, ()) for n in names}, wrapper)
        elif found := _reading_most(seed.values, own if seed.url else records, wrapper):
            yield answer_at(found, seed.values, wrapper)


def _reading_most(
    values: Mapping[str, Texts], records: Sequence[ShownRecord], wrapper: Wrapper
) -> ShownRecord | None:
    """The one record for which the wrapper gives most of these values."""
    counts = {
        record: sum(
            record.gives(wrapper.attributes.get(name), typed) for name, typed in values.items()
        )
        for record in records
    }
    most = max(counts.values(), default=0)
    best = [record for record in records if counts[record] == most]
    return best[0] if len(best) == 1 and is_majority(most, len(values)) else None
