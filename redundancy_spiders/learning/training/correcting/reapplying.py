"""Holding a newly learned wrapper to what the user has said of its site."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from msgspec import structs

from redundancy_spiders.learning.learner.propose.columns import Texts
from redundancy_spiders.learning.methods.base import Learned
from redundancy_spiders.learning.training.correcting.answers import (
    ShownRecord,
    answers_from_seeds,
    placed,
    record_of,
    records_on,
)
from redundancy_spiders.learning.training.correcting.fixing import with_fields
from redundancy_spiders.learning.training.correcting.knowledge import (
    built_in_knowledge,
    kept_records,
)
from redundancy_spiders.learning.training.correcting.relearning import FieldSearch, Relearning
from redundancy_spiders.pages.page import Page
from redundancy_spiders.tables.domains.model import Attribute, Contradiction, Domain
from redundancy_spiders.wrappers.engine import read_field
from redundancy_spiders.wrappers.model import Field, Wrapper


def with_answers(
    learned: Learned, earlier: Wrapper | None, domain: Domain, pages: Sequence[Page]
) -> Learned:
    """A wrapper that keeps its typed examples, and gives the corrections of an earlier one.

    A corrected attribute keeps its rules while they read the site and give the answers. Otherwise
    it takes the new rules or, if those contradict a correction, is learned again.
    """
    wrapper = learned.wrapper
    records = [record for page in pages for record in records_on(wrapper, page)]
    wrapper = structs.replace(wrapper, examples=tuple(answers_from_seeds(wrapper, domain, records)))
    if not earlier or not earlier.corrections:
        return replace(learned, wrapper=wrapper)
    wrapper = structs.replace(wrapper, corrections=earlier.corrections)
    answered = (record_of(each, records) for each in (*wrapper.corrections, *wrapper.examples))
    sample = Relearning(wrapper, records, filter(None, answered))
    pinned = {name for name, field in wrapper.attributes.items() if field.is_pinned}
    names = [name for name in wrapper.corrected if name not in {*pinned, *earlier.followed}]
    fields = {name: _field(name, sample, earlier) for name in names}
    changed = {name for name in names if fields[name] != wrapper.attributes.get(name)}
    contradictions = [each for each in learned.contradictions if each.attribute not in changed]
    for name in names:
        answers = (*(wrapper.examples if name in changed else ()), *wrapper.corrections)
        contradictions += [
            Contradiction(name, record.page.url, typed, record.read(fields[name]))
            for record, typed in placed(answers, name, records).items()
            if not record.gives(fields[name], typed)
        ]
    return replace(
        learned,
        wrapper=with_fields(wrapper, fields),
        runners_up={name: r for name, r in learned.runners_up.items() if name not in changed},
        contradictions=contradictions,
    )


def _field(name: str, sample: Relearning, earlier: Wrapper) -> Field | None:
    wrapper, records = sample.wrapper, sample.records
    old, new = earlier.attributes.get(name), wrapper.attributes.get(name)
    binding = placed(wrapper.corrections, name, records)
    hints = placed(wrapper.examples, name, records)
    seeded = {
        record: typed for record, typed in hints.items() if typed and record.gives(new, typed)
    }
    standing = [old, new] if _still_stands(name, earlier, new, records) else [new]
    for answers in (seeded | binding, binding):
        for field in standing:
            if _gives_all(field, answers):
                return field
    known = (built_in_knowledge(each).attributes.get(name) for each in (wrapper, earlier))
    attribute = next(filter(None, known), Attribute(name))
    return FieldSearch(sample, attribute, new, binding, hints).field() or new


def _still_stands(
    name: str, earlier: Wrapper, new: Field | None, records: Sequence[ShownRecord]
) -> bool:
    """Whether the earlier outcome may stay: a removed column, or rules that no redesign broke."""
    if not (old := earlier.attributes.get(name)):
        return not any(each.values.get(name) for each in earlier.corrections)
    kept = {value for each in kept_records(earlier) for value in each.values.get(name, ())}

    def known(field: Field) -> int:
        found = (read_field(field, record.page, record.node) for record in records)
        return sum(str(each.values[0]) in kept for each in found if each)

    return any(record.read(old) for record in records) and (not new or known(old) >= known(new))


def _gives_all(field: Field | None, answers: Mapping[ShownRecord, Texts]) -> bool:
    return all(record.gives(field, typed) for record, typed in answers.items())
