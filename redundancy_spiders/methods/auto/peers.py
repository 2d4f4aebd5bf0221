"""What the sites of one training tell each other: each site's items are records for the rest."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import TypeGuard

from redundancy_spiders.domains.model import Domain, Record
from redundancy_spiders.methods.auto.choosing import Choice, Choices


def is_sure(choice: Choice | str, least_support: float) -> TypeGuard[Choice]:
    return isinstance(choice, Choice) and choice.support >= least_support


def with_peers(
    domain: Domain, site: str, choices: Mapping[str, Choices], least_support: float
) -> Domain:
    """The domain, and after its own records those that the other sites' sure rules read."""
    records = (
        record
        for other in sorted(choices.keys() - {site})
        for record in _records(choices[other], least_support)
        if any(domain.attributes[name].identifies for name in record.values)
    )
    return replace(domain, records=(*domain.records, *records))


def _records(choices: Choices, least_support: float) -> Iterator[Record]:
    columns = {
        name: choice.values for name, choice in choices.items() if is_sure(choice, least_support)
    }
    for cells in zip(*columns.values(), strict=True):
        yield Record({name: cell for name, cell in zip(columns, cells, strict=True) if cell})
