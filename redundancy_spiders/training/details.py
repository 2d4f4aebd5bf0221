"""Choosing the templates that show one entity a page, among lists, logins and pop-ups."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from redundancy_spiders.domains.model import Domain, Record
from redundancy_spiders.pages.page import Page
from redundancy_spiders.training.names import Match
from redundancy_spiders.training.templates import Template, find_templates
from redundancy_spiders.values.spelling import fold

_INDEX_LINK_SHARE = 0.8
_PAGES_READ_FOR_LABELS = 5


@dataclass(frozen=True, eq=False)
class Evidence:
    """What speaks for one template's being the detail pages."""

    template: Template
    matches: Sequence[Match]
    """The known entities that its pages' headlines surely name."""
    examples: int
    """How many of its pages the seeds give by URL."""
    labelled: frozenset[str]
    """The domain's attributes that its pages have a label for."""

    @cached_property
    def entities(self) -> set[Record]:
        return {match.record for match in self.matches}

    @property
    def is_convincing(self) -> bool:
        pages = len(self.template.layouts)
        return bool(self.examples) or len(self.entities) >= min(3, max(1, pages / 3))

    def is_index_beside(self, details: Evidence) -> bool:
        """Whether its pages are little but links, even for a site where detail pages have many."""
        return self.template.link_share > max(_INDEX_LINK_SHARE, details.template.link_share + 0.1)

    @property
    def score(self) -> float:
        layouts = self.template.layouts
        facts = sum(
            sum(layout.slots[feature] <= 1 for feature in self.template.core) for layout in layouts
        )
        known = 10 * self.examples + sum(match.strength for match in self.matches)
        prose = 1.05 - self.template.link_share
        return (1 + known) * (1 + len(self.labelled)) * prose * math.sqrt(facts)


@dataclass(frozen=True, eq=False)
class Division:
    """A site's templates, the likeliest first, divided into those of detail pages and the rest."""

    details: Sequence[Evidence] = ()
    others: Sequence[Evidence] = ()

    @cached_property
    def detail_pages(self) -> list[Page]:
        return [page for evidence in self.details for page in evidence.template.pages]


def divide(
    pages: Collection[Page],
    matches: Mapping[Page, Match],
    examples: Collection[Page],
    domain: Domain,
) -> Division:
    weighed = [
        Evidence(
            template,
            [matches[p] for p in template.pages if p in matches and matches[p].is_sure],
            sum(page in examples for page in template.pages),
            _labelled(template, domain),
        )
        for template in find_templates(pages)
    ]
    details: list[Evidence] = []
    others: list[Evidence] = []
    for evidence in sorted(weighed, key=lambda each: each.score, reverse=True):
        (details if not details or _is_another_design(evidence, details) else others).append(
            evidence
        )
    return Division(details, others)


def _is_another_design(evidence: Evidence, details: Sequence[Evidence]) -> bool:
    """Whether a template shows the same kind of facts as the first, about other entities."""
    main = details[0]
    if evidence.examples:
        return True
    shown = {record for each in details for record in each.entities}
    if 2 * len(evidence.entities & shown) > len(evidence.entities):
        return False  # The reviews, the cast list or the print view of the same entities.
    if evidence.is_index_beside(main):
        return False
    shared_labels = len(evidence.labelled & main.labelled)
    confirmed = sum(
        match.witnesses >= 2 or len(match.record.values) <= 2 for match in evidence.matches
    )
    return 5 * confirmed >= len(evidence.template.layouts) or shared_labels >= max(
        2, len(main.labelled) / 2
    )


def _labelled(template: Template, domain: Domain) -> frozenset[str]:
    """The attributes whose label stands once on a page. A list repeats it, or has it in a menu."""
    found: set[str] = set()
    for layout in template.layouts[:_PAGES_READ_FOR_LABELS]:
        texts = [fold(node.text.partition(":")[0]) for node in layout.own if len(node.text) < 80]
        shown = {*map(fold, layout.labels), *(text for text in texts if texts.count(text) == 1)}
        found.update(
            attribute.name
            for attribute in domain.attributes.values()
            if not shown.isdisjoint(map(fold, (attribute.name, *attribute.labels)))
        )
    return frozenset(found)
