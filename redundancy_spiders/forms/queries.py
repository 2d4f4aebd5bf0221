"""What to search for: the user's queries, or what a domain knows."""

from __future__ import annotations

from collections import Counter
from pathlib import Path
from typing import TypeAlias

from redundancy_spiders.errors import UserError
from redundancy_spiders.pages.text import squeeze
from redundancy_spiders.tables.domains.model import Attribute, Domain
from redundancy_spiders.tables.model import is_attribute
from redundancy_spiders.tables.reading import read_bytes, read_table, to_text

Query: TypeAlias = dict[str, str]
"""Values by attribute, or by the name of a form's field."""

FREE_TEXT = "query"
"""The key of words that belong to no attribute."""


def read_queries(path: Path) -> list[Query]:
    """The lines of a text file, or the rows of a table."""
    if path.suffix.lower() in ("", ".txt"):
        lines = map(squeeze, to_text(read_bytes(path)).splitlines())
        queries = [{FREE_TEXT: line} for line in lines if line]
    else:
        rows = read_table(path).rows
        queries = [{key: cell[0] for key, cell in row.items() if is_attribute(key)} for row in rows]
    if not any(queries):
        raise UserError(
            f"{path} holds no query. Give a .txt file with one a line, or a table with a header."
        )
    return list(filter(None, queries))


def searchable(domain: Domain) -> list[Attribute]:
    """The attributes that people search by. The first gives most results for each query."""
    attributes = domain.attributes.values()
    mandatory = [each for each in attributes if each.mandatory]
    naming = [each for each in attributes if each.identifies and not each.mandatory]
    return mandatory + naming


def commonest_values(domain: Domain, attribute: str) -> list[str]:
    """An attribute's known values, those with most records first."""
    counts = Counter(
        value for record in domain.records for value in record.values.get(attribute, ())
    )
    return sorted(domain.known_values(attribute), key=lambda value: -counts[value])
