"""A domain in memory."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

_MOST_EXAMPLES = 20


@dataclass(frozen=True)
class Attribute:
    """One column of the table to come, and what helps to find it on a page."""

    name: str
    type: str = "text"
    """The declared type. It decides how a value is written in an item."""
    is_list: bool = False
    labels: tuple[str, ...] = ()
    """What pages call it, in any language."""
    properties: tuple[str, ...] = ()
    """What schema.org and meta tags call it."""
    values: tuple[str, ...] = ()
    """Known values that belong to no record."""
    identifies: bool = False
    """It names the entity, as a title does."""
    mandatory: bool = False
    """A known value of it marks a record as one of this domain."""
    implied_by: str | None = None
    """The attribute whose value, looked up in the records, settles this one."""
    pattern: str | None = None
    """A regular expression that a whole value matches. It guides training only."""
    bounds: tuple[float, float] | None = None
    """The least and the greatest plausible number."""
    units: tuple[str, ...] = ()
    """Words that follow the number, beyond those that its type knows."""
    fields: tuple[Attribute, ...] = ()
    """The attributes of each child, if it is a group."""
    is_declared: bool = False
    """A domain's definition says what it is, so its values need not show whether it is a list."""


@dataclass(frozen=True, eq=False)
class Record:
    """A known entity. An attribute without a value has no entry."""

    values: Mapping[str, tuple[str, ...]]
    url: str | None = None
    from_seeds: bool = False
    """The user gave it; it is not from the domain's folder."""
    groups: Mapping[str, tuple[Mapping[str, tuple[str, ...]], ...]] = field(default_factory=dict)
    """The known children of each group. Those of `pairs` have a `label` and a `value`."""


@dataclass(frozen=True)
class Contradiction:
    """An example's value that a wrapper does not give back."""

    attribute: str
    url: str
    typed: tuple[str, ...]
    read: tuple[str, ...]
    nearest: str | None = None
    """The most similar text, where what was typed is nowhere on the page."""


@dataclass(frozen=True)
class Profile:
    """Where a well-known site starts, which of its URLs matter, and its labels for AERD."""

    start_url: str
    allow: tuple[str, ...] = ()
    deny: tuple[str, ...] = ()
    labels: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Domain:
    name: str
    attributes: Mapping[str, Attribute]
    records: tuple[Record, ...] = ()
    profiles: Mapping[str, Profile] = field(default_factory=dict)
    is_open: bool = False
    """The user also wants the columns that a site has and the domain does not name."""

    @cached_property
    def examples(self) -> list[Record]:
        """The seeds, if they are so few that the user probably copied them from the site."""
        seeds = [record for record in self.records if record.from_seeds]
        return seeds if len(seeds) <= _MOST_EXAMPLES else []

    def known_values(self, attribute: str) -> list[str]:
        """An attribute's distinct values, from its value list and from the records."""
        recorded = (value for record in self.records for value in record.values.get(attribute, ()))
        return list(dict.fromkeys([*self.attributes[attribute].values, *recorded]))
