"""Giving a newly learned wrapper the shape that the user gave to its predecessor."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from msgspec.structs import replace

from redundancy_spiders.scraper.changes import remeasured, with_type
from redundancy_spiders.scraper.sample import (
    SAME_VALUES,
    Cell,
    Sample,
    agreement,
    cells_of,
    start_of,
)
from redundancy_spiders.tables.cells import split_values
from redundancy_spiders.tables.domains.model import Domain
from redundancy_spiders.values.spelling import name_key
from redundancy_spiders.wrappers.identity import unknown_in_key
from redundancy_spiders.wrappers.model import Candidate, Shape, Wrapper
from redundancy_spiders.wrappers.shaping import arranged, candidates, renamed

_KNOWN_VALUES = 0.5
"""A column succeeds another if it shows this share of the values that the other kept."""
_STILL_READ = 0.5
"""Rules still work if they fill this share of the rows that they used to."""
_GONE = "the site no longer shows it where it was"


class _Likeness(NamedTuple):
    """How surely a new column is an old one. Of two that compete, the greater wins."""

    is_asked_for: bool
    known_values: float
    same_values: float
    has_same_name: bool
    is_taken: bool


def as_learned(earlier: Wrapper, domain: Domain) -> Wrapper:
    """A wrapper under the names that the learner will use, for it to keep the pins and answers."""
    return renamed(earlier, _learned_names(earlier, domain))


def reshaped(new: Wrapper, earlier: Wrapper, sample: Sample, domain: Domain) -> Wrapper:
    """The new wrapper with the user's names, order, types, additions and drops."""
    if not (shape := earlier.shape):
        return new
    successors = _successors(new, earlier, sample, domain)
    asked_for = _newly_asked_for(new, earlier, domain)
    missing = {was: name for name, was in shape.first_names.items() if was in new.missing}
    unclaimed = {name: name for name in _chosen(earlier) if name not in successors.values()}
    # The names of the columns that have no successor are kept free too.
    spare = {f":{name}": name for name in unclaimed if name not in missing.values()}
    was_missing = set(new.missing)
    new = renamed(replace(new, shape=None), spare | missing | successors)
    columns, old = candidates(new), candidates(earlier)
    lost = {}
    for name in unclaimed:
        is_disproved = bool(domain.records) and name in was_missing
        # A dropped column stays known by its values, in case a later training finds it again.
        if old[name].dropped or (_still_reads(name, earlier, new, sample) and not is_disproved):
            columns[name] = old[name]
        else:
            lost[name] = new.missing.get(name, _GONE)
    declared = {n for n in asked_for if domain.attributes[n].type != "text"}
    typed = [n for n in shape.typed if n in old and n not in map(successors.get, declared)]
    for name in columns.keys() & typed:
        starts = filter(None, (start_of(each, columns[name]) for each in sample.records(new)))
        field = old[name].field
        columns[name] = with_type(columns[name], field.type, field.is_list, [n for _, n in starts])
    dropped = [name for name, each in earlier.left_out.items() if each.dropped and name in columns]
    columns = {name: replace(columns[name], dropped=True) for name in dropped} | {
        name: each for name, each in columns.items() if name not in dropped
    }
    if asked_for:
        names = [successors.get(n, n) for n in asked_for]
    else:
        takes_more = not shape.is_closed
        names = [
            *earlier.attributes,
            *(n for n in new.attributes if takes_more and n not in dropped),
        ]
    names = [name for name in dict.fromkeys(names) if name in columns] or list(new.attributes)
    unwanted = earlier.left_out.keys() | (new.missing.keys() if shape.is_closed else ())
    absent = {n: why for n, why in new.missing.items() if asked_for or n not in unwanted}
    new = replace(new, missing=absent | lost, shape=replace(shape, typed=tuple(typed)))
    result = arranged(new, columns, names)
    if earlier.key and not unknown_in_key(keyed := replace(result, key=earlier.key)):
        result = keyed
    changed = [n for n in names if result.attributes[n] != new.attributes.get(n)]
    return remeasured(result, sample, changed)


def succeeds(shaped: Wrapper, earlier: Wrapper) -> bool:
    """Whether a wrapper for another address is of the same table: it has most of the columns."""
    found = earlier.attributes.keys() & shaped.attributes.keys()
    return len(found) > len(earlier.attributes.keys() - found)


def _newly_asked_for(new: Wrapper, earlier: Wrapper, domain: Domain) -> list[str]:
    """A `--columns` that differs from the last one is the user's latest word."""
    is_new = new.source.columns and new.source.columns != earlier.source.columns
    return list(domain.attributes) if is_new else []


def _learned_names(earlier: Wrapper, domain: Domain) -> dict[str, str]:
    first_names = earlier.shape.first_names if earlier.shape else {}
    return {name: was for name, was in first_names.items() if name not in domain.attributes}


def _chosen(wrapper: Wrapper) -> dict[str, Candidate]:
    """The columns that the user has seen in the table: those that are there, and those dropped."""
    every = candidates(wrapper).items()
    return {name: each for name, each in every if each.dropped or name in wrapper.attributes}


def _successors(new: Wrapper, earlier: Wrapper, sample: Sample, domain: Domain) -> dict[str, str]:
    """For each new column that is one of the user's, the name that the user knows it by."""
    shape, learned_names = earlier.shape or Shape(), _learned_names(earlier, domain)
    values = {name: cells_of(each, new, sample) for name, each in candidates(new).items()}
    stated = {*domain.attributes, *as_learned(earlier, domain).corrected}
    pairs: list[tuple[_Likeness, str, str]] = []
    for name, column in _chosen(earlier).items():
        own, kept = cells_of(column, new, sample), _kept_values(name, earlier)
        is_touched = name in (*shape.first_names, *shape.typed, *shape.added)
        holds_on = is_touched and not column.dropped and _still_reads(name, earlier, new, sample)
        for other, given in values.items():
            has_same_name = other == learned_names.get(name, name)
            known, same = _share(kept, given), agreement(own, given)
            is_stated = other in stated and other in new.attributes
            likeness = _Likeness(
                has_same_name and (is_stated or column.field.is_pinned),
                known if known >= _KNOWN_VALUES and known > _share(kept, own) else 0,
                same if same >= SAME_VALUES else 0,
                has_same_name,
                other in new.attributes,
            )
            if any(likeness[:3]) or (has_same_name and not holds_on):
                pairs.append((likeness, other, name))
    lost = {was: name for name, was in learned_names.items() if name in earlier.missing}
    found: dict[str, str] = {}
    for _, other, name in sorted(pairs, key=lambda pair: pair[0], reverse=True):
        if other not in found and name not in found.values():
            found[other] = name
    return {was: name for was, name in lost.items() if was in values} | found


def _kept_values(name: str, wrapper: Wrapper) -> set[str]:
    if name in wrapper.left_out:
        cells: Iterable[str | tuple[str, ...]] = map(split_values, wrapper.left_out[name].values)
    else:
        cells = (record.get(name, ()) for record in wrapper.baseline.records)
    return {name_key(cell if isinstance(cell, str) else cell[0]) for cell in cells if cell}


def _share(kept: set[str], cells: list[Cell]) -> float:
    return len(kept & set().union(*cells)) / max(len(kept), 1)


def _still_reads(name: str, earlier: Wrapper, new: Wrapper, sample: Sample) -> bool:
    values = cells_of(candidates(earlier)[name], new, sample)
    habit = earlier.baseline.attributes.get(name)
    usual = habit.fill_rate * len(values) if habit else 0
    return sum(map(bool, values)) > _STILL_READ * usual
