"""Correcting a wrapper with the right values for one record."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from msgspec import structs

from redundancy_spiders.errors import UserError
from redundancy_spiders.learning.learner.propose.columns import Texts
from redundancy_spiders.learning.training.baseline import remeasured
from redundancy_spiders.learning.training.correcting.answers import (
    ShownRecord,
    answer_at,
    nearest_text,
    placed,
    record_of,
    records_on,
)
from redundancy_spiders.learning.training.correcting.knowledge import built_in_knowledge
from redundancy_spiders.learning.training.correcting.relearning import (
    FieldSearch,
    Proposals,
    Relearning,
)
from redundancy_spiders.pages.page import Page
from redundancy_spiders.tables.cells import split_values
from redundancy_spiders.tables.domains.model import Attribute
from redundancy_spiders.tables.domains.seeds import attribute_name, distinct, new_attribute
from redundancy_spiders.tables.headers import read_header
from redundancy_spiders.tables.model import TableError, is_attribute
from redundancy_spiders.values.types import PAIRS, read
from redundancy_spiders.wording import quoted
from redundancy_spiders.wrappers.model import Answer, Field, Follow, Wrapper

_FORGET = "If that one is wrong or out of date, add --forget."
_REMOVED = "you corrected it to none, and no rule for it is left"


class Correction(NamedTuple):
    """What the user says of one record."""

    attributes: Mapping[str, Attribute]
    values: Mapping[str, Texts]
    link: str | None = None
    """Which record of a result page is meant."""
    position: int | None = None
    """The same, counted among the records of the page."""

    def is_shown_on(self, page: Page) -> bool:
        whole = ShownRecord(page, page.root)
        return all(whole.shows(value) for typed in self.values.values() for value in typed)


class Fixed(NamedTuple):
    wrapper: Wrapper
    unchecked: Sequence[Answer] = ()
    """The earlier answers whose records are not in the sample, or no longer show the values."""


def read_correction(arguments: Sequence[str], wrapper: Wrapper) -> Correction:
    """Each `ATTR=VALUE` is a header and a cell of seeds. A name may be repeated, for a list."""
    domain = built_in_knowledge(wrapper)
    attributes: dict[str, Attribute] = {}
    values: dict[str, Texts] = {}
    link = None
    for argument in arguments:
        header, has_value, cell = argument.partition("=")
        try:
            column = read_header(header)
        except TableError as error:
            raise UserError(f"Cannot read {argument!r}: {error}") from None
        if not has_value or not column.name:
            raise UserError(f"{argument!r} is not ATTR=VALUE. Put a value with spaces in quotes.")
        name = attribute_name(domain, column.name)
        if name == "link" and name not in wrapper.attributes and wrapper.records:
            link = cell.strip()
            continue
        _refuse_unfixable(name, column.type, wrapper)
        known = attributes.get(name) or domain.attributes.get(name)
        known = known or new_attribute(domain, name, is_list=False)
        values[name] = distinct([*values.get(name, ()), *split_values(cell.strip())])
        is_list = known.is_list or column.is_list or len(values[name]) > 1
        attributes[name] = replace(known, type=column.type or known.type, is_list=is_list)
        _refuse_unreadable(attributes[name], values[name], wrapper)
    if not values:
        raise UserError("No attribute is named. Add ATTR=VALUE.")
    return Correction(attributes, values, link)


def fix(
    wrapper: Wrapper,
    page: Page,
    sample: Iterable[Page],
    correction: Correction,
    forget: bool = False,
    proposals: Proposals | None = None,
) -> Fixed:
    """The wrapper with the named attributes learned again, and every other as it was.

    The new rules must give the correction, every earlier one, and every example that the old
    rules gave. If there are none such, this raises `UserError`. `forget` first drops what was
    said of these attributes before.
    """
    if is_about_own_page(wrapper, page, correction):
        fixed = fix(own_page_part(wrapper), page, sample, correction, forget, proposals)
        return fixed._replace(wrapper=_with_own_page_part(wrapper, fixed.wrapper))
    if followed := [name for name in correction.values if name in wrapper.followed]:
        raise UserError(f"{followed[0]} is read from a record's own page. Give that one as PAGE.")
    own = records_on(wrapper, page)
    record = _record_meant(correction, own, page, wrapper)
    others = (each for each in sample if each.url != page.url)
    records = [*own, *(each for other in others for each in records_on(wrapper, other))]
    if forget:
        wrapper = forgetting(wrapper, correction.values)
    _refuse_second_opinion(wrapper, record, records, correction)
    answer = answer_at(record, correction.values, wrapper)
    earlier = (
        _without(each, correction.values) if record_of(each, records) is record else each
        for each in wrapper.corrections
    )
    corrections = (*(each for each in earlier if each.values), answer)
    answered = (record_of(each, records) for each in (*wrapper.corrections, *wrapper.examples))
    relearning = Relearning(wrapper, records, [record, *filter(None, answered)], proposals)
    fields = {
        name: _learned(relearning, attribute, record, correction.values[name], forget)
        for name, attribute in correction.attributes.items()
    }
    corrected = with_fields(structs.replace(wrapper, corrections=corrections), fields)
    pages = list(dict.fromkeys(each.page for each in records))
    unchecked = [
        each
        for each in (*wrapper.examples, *wrapper.corrections)
        if any(name in each.values and not placed([each], name, records) for name in fields)
    ]
    changed = [name for name in fields if fields[name] != wrapper.attributes.get(name)]
    return Fixed(remeasured(corrected, changed, pages), unchecked)


def is_about_own_page(wrapper: Wrapper, page: Page, correction: Correction) -> bool:
    """Whether a correction of list plus detail is for the page behind a record's link."""
    if not wrapper.follow or not wrapper.follow.pages.passes(page):
        return False
    if any(name in wrapper.followed for name in correction.values):
        return bool(wrapper.follow.pages.markers) or len(records_on(wrapper, page)) < 2
    return not records_on(wrapper, page)


def own_page_part(wrapper: Wrapper) -> Wrapper:
    """The followed attributes, as a wrapper of detail pages."""
    assert wrapper.follow
    fields = {name: wrapper.attributes[name] for name in wrapper.followed}
    return structs.replace(
        wrapper, attributes=fields, records=None, pages=wrapper.follow.pages, follow=None
    )


def _with_own_page_part(wrapper: Wrapper, part: Wrapper) -> Wrapper:
    """An attribute that the list gave, and that was corrected on a record's page, moves there."""
    listed = {n: f for n, f in wrapper.attributes.items() if n not in wrapper.followed}
    fields = listed | part.attributes
    return structs.replace(
        part,
        attributes={name: fields[name] for name in wrapper.attributes | fields if name in fields},
        records=wrapper.records,
        pages=wrapper.pages,
        follow=Follow(tuple(part.attributes), part.pages) if part.attributes else None,
    )


def _learned(
    sample: Relearning, attribute: Attribute, record: ShownRecord, typed: Texts, forget: bool
) -> Field | None:
    """None where the attribute is to be removed."""
    name, wrapper = attribute.name, sample.wrapper
    old = wrapper.attributes.get(name)
    if old and attribute.type != old.type:
        old = Field(old.rules, attribute.type, old.is_list, confidence=old.confidence)
    hints = placed(wrapper.examples, name, sample.records)
    earlier = {s: texts for s, texts in hints.items() if texts and s.gives(old, texts)}
    earlier |= placed(wrapper.corrections, name, sample.records)
    binding = earlier | {record: typed}
    if old and old.is_pinned:
        if record.gives(old, typed):
            return old
        raise UserError(
            f"The rule of {name} is pinned, and reads {quoted(record.read(old))} there. "
            'Take "pinned" out of the wrapper first.'
        )
    if not old and not any(binding.values()):
        return None
    if field := FieldSearch(sample, attribute, old, binding, hints).field():
        return field
    if old and not any(binding.values()):
        if forget or old.is_doubtful:
            return None
        raise UserError(
            f"{name} reads {quoted(record.read(old))} on {record.page.url}, and no rule tells "
            "that page from the others. Give its right value for another page first. If the site "
            "has none at all, --forget removes the column."
        )
    alone = FieldSearch(sample, attribute, None, {record: typed}, {}).field() if typed else old
    raise _why_unlearnable(name, record, typed, alone, earlier)


def _why_unlearnable(
    name: str,
    record: ShownRecord,
    typed: Texts,
    alone: Field | None,
    earlier: Mapping[ShownRecord, Texts],
) -> UserError:
    """`alone` is the field that this correction would give without the `earlier` answers."""
    for other, texts in earlier.items():
        if not alone or other is record:
            continue
        if typed and not other.gives(alone, texts):
            reason = f"the rule for your value reads {quoted(other.read(alone))} there"
        elif texts and not typed:
            reason = "the rule for that reads a value here too"
        else:
            continue
        return UserError(
            f"{name}={quoted(typed)} contradicts an earlier example: {name} is "
            f"{quoted(texts)} on {other.page.url}, and {reason}. {_FORGET}"
        )
    return UserError(
        f"{quoted(typed)} is on {record.page.url}, but no rule reads just that for {name}. "
        "Give the whole value as the page spells it, or correct another page."
    )


def _record_meant(
    correction: Correction, records: Sequence[ShownRecord], page: Page, wrapper: Wrapper
) -> ShownRecord:
    """The one record of the page that shows the values."""
    if not records:
        raise UserError(
            f"The wrapper finds no record on {page.url}, so a crawl gives no item for it. Give a "
            "page like those of its training, or run `scrapy repair` if the site has changed."
        )
    if correction.position is not None:
        records = [records[correction.position]]
    if correction.link:
        link = page.absolute(correction.link)
        if not (records := [record for record in records if record.link == link]):
            raise UserError(f"No record on {page.url} has the link {correction.link}.")
    values = [value for typed in correction.values.values() for value in typed]
    for value in values:
        if not any(record.shows(value) for record in records):
            place = f"in any record on {page.url}" if wrapper.records else f"on {page.url}"
            nearest = nearest_text(value, records)
            hint = f" The nearest text is {quoted([nearest])}." if nearest else ""
            raise UserError(f"{quoted([value])} is not {place}.{hint}")
    if not (showing := [record for record in records if all(map(record.shows, values))]):
        raise UserError(f"No one record on {page.url} shows all of these values.")

    def merit(record: ShownRecord) -> tuple[int, int]:
        named = correction.values.items() if len(correction.values) > 1 else ()
        given = (record.gives(wrapper.attributes.get(n), typed) for n, typed in named if typed)
        return sum(given), sum(map(record.shows_alone, values))

    most = max(map(merit, showing))
    if len(best := [record for record in showing if merit(record) == most]) > 1:
        raise UserError(
            f"{len(best)} records on {page.url} could be meant. Add the value of another attribute "
            "that tells which, or its link=URL."
        )
    return best[0]


def _refuse_second_opinion(
    wrapper: Wrapper, record: ShownRecord, records: Sequence[ShownRecord], correction: Correction
) -> None:
    """An earlier answer about the same record stands, as long as the record shows it."""
    for name, typed in correction.values.items():
        field = wrapper.attributes.get(name)
        said = placed((*wrapper.examples, *wrapper.corrections), name, records).get(record)
        is_binding = said or record in placed(wrapper.corrections, name, records)
        if is_binding and record.gives(field, said or ()) and not record.gives(field, typed):
            raise UserError(
                f"{name}={quoted(typed)} contradicts an earlier example: {name} is "
                f"{quoted(said or ())} on {record.page.url}. {_FORGET}"
            )


def _refuse_unfixable(name: str, type_name: str | None, wrapper: Wrapper) -> None:
    field = wrapper.attributes.get(name) or wrapper.attributes.get(name.partition(".")[0])
    if type_name == PAIRS or (field and field.fields):
        raise UserError(f"{name} is a group, or in one. Correct it in the seeds, and train again.")
    if name not in wrapper.attributes and not is_attribute(name):
        raise UserError(f"{name} cannot be an attribute: a crawl fills it in. Choose another name.")


def _refuse_unreadable(attribute: Attribute, typed: Texts, wrapper: Wrapper) -> None:
    name = attribute.name
    if not typed and name not in wrapper.attributes and name not in wrapper.missing:
        raise UserError(
            f"There is no attribute {name}. Choose from {', '.join(wrapper.attributes)}, or give "
            "a value to add it."
        )
    for value in typed:
        if not read(attribute.type, value):
            raise UserError(
                f"{name} holds a {attribute.type}, and {quoted([value])} is none. To change its "
                f"type, write {name}:text=VALUE."
            )


def with_fields(wrapper: Wrapper, fields: Mapping[str, Field | None]) -> Wrapper:
    attributes = {n: field for n, field in {**wrapper.attributes, **fields}.items() if field}
    removed = {name: _REMOVED for name in wrapper.attributes if name not in attributes}
    missing = {name: why for name, why in wrapper.missing.items() if name not in attributes}
    left_out = {name: each for name, each in wrapper.left_out.items() if name not in attributes}
    return structs.replace(
        wrapper, attributes=attributes, missing=missing | removed, left_out=left_out
    )


def forgetting(
    wrapper: Wrapper, names: Collection[str], is_meant: Callable[[Answer], bool] = bool
) -> Wrapper:
    """Without what the user has said of these attributes, in all answers or in some."""

    def rest(answers: Iterable[Answer]) -> Iterator[Answer]:
        kept = (_without(each, names) if is_meant(each) else each for each in answers)
        return (each for each in kept if each.values)

    return structs.replace(
        wrapper, examples=(*rest(wrapper.examples),), corrections=(*rest(wrapper.corrections),)
    )


def _without(answer: Answer, names: Collection[str]) -> Answer:
    values = {name: typed for name, typed in answer.values.items() if name not in names}
    return structs.replace(answer, values=values)
