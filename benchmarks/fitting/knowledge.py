"""The many ways in which a user might know something of a labelled site."""

from __future__ import annotations

import random
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

from benchmarks.damage import DAMAGES, Seeds, damaged
from redundancy_spiders.errors import UserError
from redundancy_spiders.learning.evaluation.datasets import LabelledSite
from redundancy_spiders.learning.evaluation.seeds import write_seeds
from redundancy_spiders.learning.evaluation.trials import EXAMPLES, NEW_DOMAIN
from redundancy_spiders.learning.evaluation.truth import TrueRecord
from redundancy_spiders.tables.domains.loading import built_in_domains, load_domain
from redundancy_spiders.tables.domains.model import Domain
from redundancy_spiders.tables.model import Row

_FOREIGN_ROWS = 400
_STRANGERS = ("calories", "mileage", "salary", "bedrooms", "cuisine", "coach", "airline", "fuel")
"""Names to ask for that a site of another trade does not have."""


def examples(
    site: LabelledSite, records: Mapping[TrueRecord, str], chance: random.Random
) -> Iterator[Domain]:
    """A few of the records, typed. `records` gives each one's URL."""
    ranked = sorted(records, key=lambda record: -len(record.values))
    sizes = [chance.choice((1, 2, 2, 3, 3, 3, 5))]
    draws = [ranked[:EXAMPLES], *(chance.sample(ranked, min(n, len(ranked))) for n in sizes)]
    if site.truth.lists_records:  # These are four fifths of the sites.
        draws = [draws[chance.random() < 2 / 3]]
    for number, drawn in enumerate(draws):
        rows = [
            _spelled(record, chance if drawn != ranked[:EXAMPLES] else None) for record in drawn
        ]
        if not site.truth.lists_records and (not number or chance.random() < 1 / 2):
            rows = [{"url": (records[r],), **row} for r, row in zip(drawn, rows, strict=True)]
        yield _domain(NEW_DOMAIN, rows)


def tables(
    site: LabelledSite, sampled: Sequence[TrueRecord], chance: random.Random
) -> Iterator[tuple[Domain, Seeds]]:
    """The domain's table as it is and damaged. Without one, the site's own records, damaged."""
    if site.table and site.suits and "table" in site.suits:
        whole = _read(site.table)
        yield load_domain(domain_name(site), [site.table]), whole
        key = whole.columns[0]
        shown = {
            word
            for r in sampled
            for value in r.values.get(key, ())
            for word in [value[0].casefold()]
        }
        near = [row for row in whole.rows if key in row and row[key][0].casefold() in shown]
        others = chance.sample(whole.rows, min(_FOREIGN_ROWS, len(whole.rows)))
        pools = [
            near + others,
            near[: chance.choice((0, 2, 5))] + [r for r in others if r not in near],
        ]
        columns = whole.columns
    else:
        own = [_spelled(record, chance) for record in site.truth.records[:_FOREIGN_ROWS]]
        columns = [name for name in site.truth.attributes if name != "link"]
        pools = [chance.sample(own, len(own) // 2)]
    for rows in pools:
        seeds = damaged(Seeds(columns, rows), chance.choice(sorted(DAMAGES)), chance.randrange(100))
        try:
            yield _domain(NEW_DOMAIN, seeds.rows, seeds.columns), seeds
        except UserError:
            continue  # The damage made its dates ambiguous.


def built_in(site: LabelledSite) -> Iterator[Domain]:
    if site.suits and not site.suits.isdisjoint({"builtin", "listings"}):
        yield load_domain(domain_name(site))


def names(site: LabelledSite, chance: random.Random) -> tuple[Domain, list[str]]:
    """The columns' names alone, and which of them the site lacks."""
    records = site.truth.records
    lists = {name for record in records for name, values in record.values.items() if values[1:]}
    wanted = [name for name in site.truth.attributes if name != "link"]
    kindred = {name for record in records for name in record.values}
    strangers = [name for name in _STRANGERS if not any(name[:4] in each for each in kindred)]
    lacking = chance.sample(strangers, 2)
    columns = [f"{name}:list" if name in lists else name for name in [*wanted, *lacking]]
    return load_domain(NEW_DOMAIN, columns=",".join(columns)), lacking


def domain_name(site: LabelledSite) -> str:
    return site.domain if site.domain in built_in_domains() else NEW_DOMAIN


def _spelled(record: TrueRecord, chance: random.Random | None) -> Row:
    """With the preferred spellings, or with those that one user might choose throughout."""
    return {
        name: tuple(each[-1 if chance and len(name) % 2 else 0] for each in values)
        for name, values in record.values.items()
        if name != "link"
    }


def _domain(name: str, rows: Sequence[Row], columns: Sequence[str] = ()) -> Domain:
    with tempfile.TemporaryDirectory() as folder:
        return load_domain(name, [write_seeds(Path(folder, "seeds.csv"), rows, columns)])


_read = cache(Seeds.read)
