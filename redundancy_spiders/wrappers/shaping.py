"""Changing a wrapper's columns. Each function gives a new wrapper, and reads no page."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping
from hashlib import blake2b
from itertools import chain, count
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from redundancy_spiders.wrappers.model import Answer, Candidate, Field, Follow, Wrapper

_T = TypeVar("_T")

_ID_BYTES = 2


def candidates(wrapper: Wrapper) -> dict[str, Candidate]:
    """Every column by its name: the table's, and then those that are left out."""
    test = wrapper.follow.pages if wrapper.follow else None
    taken = {
        name: Candidate(field, own_page=test if name in wrapper.followed else None)
        for name, field in wrapper.attributes.items()
    }
    return taken | wrapper.left_out


def column_ids(wrapper: Wrapper) -> dict[str, str]:
    """A short hash of each column's rules, so its name, type and position make no difference."""
    places = {
        name: msgspec.json.encode([each.field.rules, each.field.records, each.own_page is None])
        for name, each in candidates(wrapper).items()
    }
    ids: dict[str, str] = {}
    for name in sorted(places, key=places.__getitem__):
        sizes = count(_ID_BYTES)
        hashes = (f"c{blake2b(places[name], digest_size=size).hexdigest()}" for size in sizes)
        ids[name] = next(each for each in hashes if each not in ids.values())
    return ids


def free_name(name: str, taken: Collection[str]) -> str:
    numbered = (f"{name}_{number}" for number in count(2))
    return next(each for each in chain([name], numbered) if each not in taken)


def arranged(wrapper: Wrapper, columns: Mapping[str, Candidate], taken: Iterable[str]) -> Wrapper:
    """The wrapper with the `taken` ones of these columns, in that order, and the rest left out."""
    chosen = {name: columns[name] for name in taken}
    tests = {name: each.own_page for name, each in chosen.items() if each.own_page is not None}
    baseline = wrapper.baseline
    rows = (
        {name: cell for name, cell in row.items() if name in chosen or name == "url"}
        for row in baseline.records
    )
    habits = {name: habit for name, habit in baseline.attributes.items() if name in chosen}
    return replace(
        wrapper,
        attributes={name: each.field for name, each in chosen.items()},
        left_out={name: each for name, each in columns.items() if name not in chosen},
        missing={name: why for name, why in wrapper.missing.items() if name not in chosen},
        follow=Follow(tuple(tests), next(iter(tests.values()))) if tests else None,
        baseline=replace(baseline, attributes=habits, records=tuple(rows)),
    )


def renamed(wrapper: Wrapper, names: Mapping[str, str]) -> Wrapper:
    """The wrapper with new names, all given at once. A column that has one of them makes way."""
    names = dict(names)
    present = list(candidates(wrapper))
    for name in present:
        if name not in names and name in names.values():
            names[name] = free_name(name, [*present, *names.values()])

    def keys(mapping: Mapping[str, _T]) -> dict[str, _T]:
        return {names.get(name, name): value for name, value in mapping.items()}

    def each_of(some: Iterable[str]) -> tuple[str, ...]:
        return tuple(names.get(name, name) for name in some)

    def of_field(field: Field) -> Field:
        if not field.implied or field.implied.by not in names:
            return field
        return replace(field, implied=replace(field.implied, by=names[field.implied.by]))

    def of_answers(answers: Iterable[Answer]) -> Iterator[Answer]:
        return (replace(answer, values=keys(answer.values)) for answer in answers)

    baseline, shape, follow = wrapper.baseline, wrapper.shape, wrapper.follow
    fields = {name: of_field(field) for name, field in wrapper.attributes.items()}
    left_out = {
        n: replace(each, field=of_field(each.field)) for n, each in wrapper.left_out.items()
    }
    missing = {n: why for n, why in wrapper.missing.items() if n not in names.values()}
    first = keys({name: name for name in names} | (shape.first_names if shape else {}))
    return replace(
        wrapper,
        attributes=keys(fields),
        left_out=keys(left_out),
        missing=keys(missing),
        key=each_of(wrapper.key),
        follow=follow and replace(follow, attributes=each_of(follow.attributes)),
        examples=tuple(of_answers(wrapper.examples)),
        corrections=tuple(of_answers(wrapper.corrections)),
        baseline=replace(
            baseline,
            attributes=keys(baseline.attributes),
            records=tuple(map(keys, baseline.records)),
        ),
        shape=shape
        and replace(
            shape,
            first_names={name: was for name, was in first.items() if name != was},
            typed=each_of(shape.typed),
            added=each_of(shape.added),
        ),
    )
