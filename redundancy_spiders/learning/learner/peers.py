"""Sites that are trained together teach each other, since they repeat each other's facts."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import combinations
from typing import TypeAlias

from redundancy_spiders.learning.learner.discover.corroboration import LEAST_SHARED, corroborate
from redundancy_spiders.learning.learner.discover.kinds import kind_of
from redundancy_spiders.learning.learner.knowledge.agreement import agreement
from redundancy_spiders.learning.learner.knowledge.terms import term_called
from redundancy_spiders.learning.learner.parameters import PARAMETERS
from redundancy_spiders.learning.learner.propose.candidates import Candidate
from redundancy_spiders.learning.learner.propose.columns import Texts
from redundancy_spiders.learning.learner.samples import mean
from redundancy_spiders.learning.learner.select.choosing import Choice
from redundancy_spiders.learning.learner.site_learner import LearnedTable, SiteLearner
from redundancy_spiders.tables.domains.model import Domain, Record
from redundancy_spiders.tables.domains.names import identifying
from redundancy_spiders.values.spelling import name_key

SiteColumn: TypeAlias = tuple[str, str]


def learn_together(learners: Mapping[str, SiteLearner], domain: Domain) -> dict[str, LearnedTable]:
    """Each site alone, and then what is in doubt again, with the others' items as known records."""
    alone = {site: learner.choose(domain) for site, learner in learners.items()}
    if domain.is_open and len(learners) > 1:
        namings = ((site, n) for site in alone for n in identifying(domain) if n in alone[site])
        corroborate({learners[site].site: alone[site][name].candidate for site, name in namings})
    tables = {}
    for site, learner in learners.items():
        choices = dict(alone[site])
        taught = [
            record for other in alone if other != site for record in _records(alone[other], domain)
        ]
        names = {name for record in taught for name in record.values}
        if doubted := [
            name for name in domain.attributes if name in names and not _is_sure(choices.get(name))
        ]:
            wider = replace(domain, records=(*domain.records, *taught))
            for name, choice in learner.choose(wider, doubted).items():
                before = choices.get(name)
                knows_more = len(choice.candidate.search.known) > len(
                    before.candidate.search.known if before else ()
                )
                if knows_more and not any(
                    _is_same(choice, o) for n, o in choices.items() if n != name
                ):
                    choices[name] = choice
        tables[site] = learner.table(domain, choices)
    if domain.is_open:
        _share_names(tables, domain)
    return tables


def _is_sure(choice: Choice | None) -> bool:
    return choice is not None and choice.confidence >= PARAMETERS.teaching_confidence


def _is_same(choice: Choice, other: Choice) -> bool:
    return choice.candidate.values == other.candidate.values


def _records(choices: Mapping[str, Choice], domain: Domain) -> Iterator[Record]:
    sure = {name: choice.candidate for name, choice in choices.items() if _is_sure(choice)}
    if not sure.keys().isdisjoint(identifying(domain)):
        for cells in zip(*(each.values for each in sure.values()), strict=True):
            yield Record({name: cell for name, cell in zip(sure, cells, strict=True) if cell})


def _share_names(tables: Mapping[str, LearnedTable], domain: Domain) -> None:
    """Columns that agree on the entities which two sites share are one attribute, as in WEIR."""
    by_entity = {site: _by_entity(table, domain) for site, table in tables.items()}
    pairs = [
        (_agreement(by_entity[one][first], by_entity[other][second]), (one, first), (other, second))
        for one, other in combinations(sorted(tables), 2)
        for first in by_entity[one]
        for second in by_entity[other]
    ]
    mappings: dict[SiteColumn, tuple[SiteColumn, ...]] = {
        column: (column,) for _, *columns in pairs for column in columns
    }
    for merit, one_column, other_column in sorted(pairs, reverse=True):
        one_side, other_side = mappings[one_column], mappings[other_column]
        if merit > 1 / 2 and {s for s, _ in one_side}.isdisjoint(s for s, _ in other_side):
            mappings |= dict.fromkeys(one_side + other_side, one_side + other_side)
    renames: dict[str, dict[str, str]] = {site: {} for site in tables}
    used = set(domain.attributes)
    for mapping in sorted(
        {tuple(sorted(m)) for m in mappings.values()}, key=lambda m: (-len(m), m)
    ):
        names = [name for _, name in mapping]
        best = max(
            names, key=lambda n: (n not in used, bool(term_called(n)), names.count(n), -len(n))
        )
        name = next(
            n
            for n in (best, *(f"{best}_{at}" for at in range(2, len(mappings) + 2)))
            if n not in used
        )
        if len(mapping) > 1:
            used.add(name)
        for site, old in mapping:
            renames[site][old] = name if len(mapping) > 1 or old in used else old
    for site, table in tables.items():
        fields = {renames[site].get(name, name): each for name, each in table.fields.items()}
        table.fields = fields if len(fields) == len(table.fields) else table.fields


def _by_entity(table: LearnedTable, domain: Domain) -> dict[str, dict[str, Texts]]:
    """Each discovered column's values, by the name of the entity."""
    naming: list[Candidate] = [
        table.columns[n] for n in (*identifying(domain), "title") if n in table.columns
    ]
    return {
        name: {
            name_key(key[0]): cell
            for key, cell in zip(naming[0].values, column.values, strict=True)
            if key and cell
        }
        for name, column in table.columns.items()
        if naming and name not in domain.attributes
    }


def _agreement(one: Mapping[str, Texts], other: Mapping[str, Texts]) -> float:
    shared = sorted(one.keys() & other.keys())
    if len(shared) < LEAST_SHARED:
        return 0
    kind = kind_of([one[key][0] for key in shared]) or "text"
    return mean(agreement(one[key], other[key], kind, False).likeness for key in shared)
