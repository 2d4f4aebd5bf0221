"""The one interface of every method."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Literal, NamedTuple

from redundancy_spiders.pages.page import Page
from redundancy_spiders.tables.domains.model import Attribute, Contradiction, Domain, Record
from redundancy_spiders.wrappers.model import Field, Wrapper
from redundancy_spiders.wrappers.records import Records
from redundancy_spiders.wrappers.rules import Rule


@dataclass(frozen=True, eq=False)
class Sample:
    """The pages of one site to learn from, kept in URL order whatever order they came in."""

    site: str
    pages: Sequence[Page]
    labels: Mapping[str, str] = field(default_factory=dict)
    """The text beside an attribute's value, where the user gave it."""
    kind: Literal["detail", "results"] = "detail"
    """Whether a page shows one record or lists many."""
    records: Records | None = None
    """The list to learn from, where the user chose one."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "pages", tuple(sorted(self.pages, key=lambda page: page.url)))


class RunnerUp(NamedTuple):
    """A rule that lost, and its score as a share of the winner's."""

    rule: Rule
    share: float


@dataclass(frozen=True)
class Learned:
    wrapper: Wrapper
    runners_up: Mapping[str, Sequence[RunnerUp]] = field(default_factory=dict)
    contradictions: Sequence[Contradiction] = ()
    unplaced: Sequence[Record] = ()
    """The examples that no sampled page shows."""
    left_out: Mapping[str, Field] = field(default_factory=dict)
    """The columns that were found and not taken, the best first. No attribute has their names."""
    other_lists: Sequence[Records] = ()
    """What else the pages list, the likeliest first."""
    doubts: Sequence[str] = ()
    """What may be wrong with the table as a whole, each in a sentence."""


@dataclass(frozen=True)
class Failed:
    """A site that gave no wrapper. The reason is one line: the cause, then what to try."""

    reason: str


Attempt = Learned | Failed


class Method(ABC):
    """Learns wrappers. The same pages give the same wrappers, in any order."""

    name: ClassVar[str]
    spare_pages: ClassVar[bool] = True
    """Whether training may hold further stored pages, for the page test and the baseline."""

    @abstractmethod
    def learn(self, samples: Sequence[Sample], domain: Domain) -> dict[str, Attempt]:
        """An outcome for each sample, by its site. One site's failure spares the others."""

    def wanted_names(self, samples: Sequence[Sample], domain: Domain) -> dict[str, set[str]]:
        """For each site, the names of entities whose pages the next round should look for.

        Sampling already looks for the seeds. This is for what only the pages so far can tell.
        """
        return {}


def field_for(attribute: Attribute, rules: Sequence[Rule], evidence: Sequence[str]) -> Field:
    """A field with the type that the domain fixes. No published method gives a confidence."""
    return Field(
        rules=tuple(rules),
        type=attribute.type,
        is_list=attribute.is_list,
        evidence=tuple(evidence),
    )
