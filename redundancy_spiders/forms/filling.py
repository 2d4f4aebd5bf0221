"""Putting a query's values into the right fields of a search form."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from redundancy_spiders.errors import UserError
from redundancy_spiders.forms.controls import Control
from redundancy_spiders.forms.finding import is_keyword_box, search_button
from redundancy_spiders.forms.model import Form, Submission
from redundancy_spiders.forms.queries import FREE_TEXT, Query, commonest_values, searchable
from redundancy_spiders.tables.domains.model import Attribute, Domain
from redundancy_spiders.values.spelling import fold
from redundancy_spiders.values.words import folded_words

_RESULT_COUNT = re.compile(r"\s*\([\d.,\s]+\)$")
_KNOWN_OPTIONS, _KNOWN_SHARE = 2, 0.3
"""A select is an attribute's if its options reach both in known values."""
_SHORTEST_INNER_LABEL = 4  # A shorter one, such as "By", says nothing inside a longer caption.


class Filler:
    """Knows which field of a form takes which attribute of a domain."""

    def __init__(self, form: Form, domain: Domain) -> None:
        self.form = form
        self.domain = domain
        self._controls = [
            control
            for control in form.controls
            if control.name and not control.is_button and control.kind != "hidden"
        ]
        self._boxes = [control for control in self._controls if control.is_text_box]
        self._selects = [control for control in self._controls if len(control.options) > 1]

    @cached_property
    def fit(self) -> tuple[int, int]:
        """How many of the searchable attributes, then of all, have a field of their own."""
        return sum(a.name in self._fields for a in searchable(self.domain)), len(self._fields)

    def known_searches(self) -> Iterable[Submission]:
        """A search for each known value of one attribute, or the blank search if none fits."""
        attributes = searchable(self.domain)
        for attribute in attributes:
            field = self._fields.get(attribute.name)
            if field and field in self._selects:
                return self._each(field, _choices(field))
        for attribute in sorted(attributes, key=lambda each: each.name not in self._fields):
            box = self._fields.get(attribute.name) or self._keyword_box
            if box and (values := commonest_values(self.domain, attribute.name)):
                return self._each(box, values)
        return [self._submit({})]

    def fill(self, query: Query) -> Submission | None:
        """The search for a user's query, or None if a select does not offer one of its values."""
        values: dict[str, str] = {}
        for column, text in query.items():
            if not (field := self._field_for(column, text)):
                raise self._no_field(column)
            if field.kind != "select":
                values[field.name] = f"{values.get(field.name, '')} {text}".lstrip()
            elif (option := _option_for(field, text)) is not None:
                values[field.name] = option
            else:
                return None
        return self._submit(values)

    def takes(self, column: str) -> bool:
        """Whether there is a field for a column of the user's queries."""
        return self._field_for(column, "") is not None

    def _field_for(self, column: str, text: str) -> Control | None:
        """The column's own field or, for an attribute or free text, the next best."""
        named = (
            each
            for each in self._controls
            if folded_words(column) in map(folded_words, each.captions)
        )
        if own := self._fields.get(column) or next(named, None):
            return own
        if column != FREE_TEXT:
            return self._keyword_box if column in self.domain.attributes else None
        offering = [each for each in self._selects if _option_for(each, text) is not None]
        return self._keyword_box or next(iter([*offering, *self._fields.values()]), None)

    def _no_field(self, column: str) -> UserError:
        names = ", ".join(dict.fromkeys(control.name for control in self._controls))
        return UserError(
            f"The search form has no field for the queries' column {column}. Name the column "
            f"after one of its fields ({names}), or give a .txt file with a query a line."
        )

    @cached_property
    def _fields(self) -> dict[str, Control]:
        """Each attribute's field, by the surest sign. A "Make or model" box is that of both."""
        fields: dict[str, Control] = {}
        for fits in (self._offers_values_of, _has_label_of, _mentions):
            free = [each for each in self._selects + self._boxes if each not in fields.values()]
            for name, attribute in self.domain.attributes.items():
                if field := next((each for each in free if fits(each, attribute)), None):
                    fields.setdefault(name, field)
        return fields

    @cached_property
    def _keyword_box(self) -> Control | None:
        unclaimed = [box for box in self._boxes if box not in self._fields.values()]
        lone = self._boxes if len(self._boxes) == 1 and not self._selects else []
        return next(iter([*filter(is_keyword_box, unclaimed + self._boxes), *lone]), None)

    def _offers_values_of(self, control: Control, attribute: Attribute) -> bool:
        if not control.options or attribute.type != "text":
            return False
        # Some known values are bare numbers or letters, and so are the options of any select.
        known = {
            key for key in map(fold, self.domain.known_values(attribute.name)) if _is_word(key)
        }
        hits = sum(_option_key(text) in known for text in control.options.values())
        return hits >= max(_KNOWN_OPTIONS, _KNOWN_SHARE * len(control.options))

    def _each(self, field: Control, values: Iterable[str]) -> Iterator[Submission]:
        return (self._submit({field.name: value}) for value in values)

    def _submit(self, values: dict[str, str]) -> Submission:
        return self.form.submit(values, search_button(self.form))


def _has_label_of(control: Control, attribute: Attribute) -> bool:
    return not _labels(attribute).isdisjoint(map(folded_words, control.captions))


def _mentions(control: Control, attribute: Attribute) -> bool:
    captions = f" {' | '.join(map(folded_words, control.captions))} "
    labels = (label for label in _labels(attribute) if len(label) >= _SHORTEST_INNER_LABEL)
    return any(f" {label} " in captions for label in labels)


def _labels(attribute: Attribute) -> set[str]:
    return set(map(folded_words, (attribute.name, *attribute.labels)))


def _choices(select: Control) -> Iterator[str]:
    """A select's values, but for the one that stands for no choice."""
    return (value for value in select.options if value.lower() not in ("", "0", "-1", "all", "any"))


def _option_for(select: Control, wanted: str) -> str | None:
    by_text = (value for value, text in select.options.items() if _option_key(text) == fold(wanted))
    return next(by_text, wanted if wanted in select.options else None)


def _option_key(text: str) -> str:
    return fold(_RESULT_COUNT.sub("", text))


def _is_word(key: str) -> bool:
    return len(key) > 1 and not key.isdigit()
