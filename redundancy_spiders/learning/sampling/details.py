"""Choosing the templates that show one entity a page, among lists, logins and pop-ups."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from redundancy_spiders.learning.sampling.link_groups import cards_on
from redundancy_spiders.learning.sampling.page_kinds import (
    are_result_pages,
    declared_thing,
    may_be_result_pages,
)
from redundancy_spiders.learning.sampling.templates import Template, find_templates
from redundancy_spiders.pages.page import Page
from redundancy_spiders.tables.domains.model import Domain, Record
from redundancy_spiders.tables.domains.names import NameMatch
from redundancy_spiders.values.shares import is_half_or_more
from redundancy_spiders.values.spelling import fold

_FEW = 3
_FACTS_OF_AN_ENTITY = 8
_INDEX_LINK_SHARE = 0.8
_LIST_REPEATED_SHARE = 0.3
_MANY = 8
_MOSTLY_REPEATS = 0.75
_HALF_REPEATS = 0.5
_PAGES_READ_FOR_LABELS = 5
_WORTH_OF_AN_EXAMPLE = 50
_ABOVE_ALL_LINKS = 1.05  # A template of nothing but links keeps a small score.
_MORE_LINKS = 0.1  # An index has this much more of them than the detail pages.
_ENOUGH_MATCHES = 4  # Half of these, seen in another template too, show the same entities.
_PAGES_A_MATCH = 5  # A second design names a known entity at least so often,
_AS_MANY_VALUES = 0.75  # and shows nearly as many of its values.


@dataclass(frozen=True, eq=False)
class TemplateEvidence:
    """What speaks for one template's being the detail pages."""

    template: Template
    matches: Mapping[Record, NameMatch]
    """The known entities that its pages' headlines surely name."""
    examples: int
    """How many of its pages the seeds give by URL."""
    domain: Domain
    read: Set[str]
    """The URLs of the pages of all the templates."""

    @cached_property
    def cards(self) -> list[str]:
        """Where the main row of cards on each of its pages leads."""
        return list(dict.fromkeys(url for page in self.template.pages for url in cards_on(page)))

    @cached_property
    def shows_related(self) -> bool:
        """Whether its cards lead to more pages like these, as those of a list would not."""
        alike = self._cards_alike
        return self.template.facts >= _FEW and _is_several_and_half(sum(alike), len(alike))

    @cached_property
    def _cards_alike(self) -> list[bool]:
        """For each card whose page was read, whether that is one of this template's."""
        own = {page.url for page in self.template.pages}
        return [url in own for url in self.cards if url in self.read]

    @property
    def _is_mostly_repeats(self) -> bool:
        """It takes less where cards lead to other pages: a shop has many short, filtered lists."""
        leads_away = self._cards_alike.count(False) >= _FEW and not self.shows_related
        return self.template.repeated_share >= (_HALF_REPEATS if leads_away else _MOSTLY_REPEATS)

    @cached_property
    def _declares_things(self) -> bool:
        """Whether each page tells search engines of a thing of its own. A list's pages do not."""
        pages = self.template.pages[:_PAGES_READ_FOR_LABELS]
        return len(set(map(declared_thing, pages)) - {""}) == len(pages)

    @cached_property
    def labelled(self) -> frozenset[str]:
        """The attributes whose label stands once on a page. A list would repeat it."""
        shown = {
            fold(text.partition(":")[0])
            for layout in self.template.layouts[:_PAGES_READ_FOR_LABELS]
            for text in layout.stated_once
        }
        return frozenset(
            attribute.name
            for attribute in self.domain.attributes.values()
            if not shown.isdisjoint(map(fold, (attribute.name, *attribute.labels)))
        )

    @cached_property
    def lists_records(self) -> bool:
        """Whether these are result pages. A detail page with a row of related items is none."""
        template = self.template
        is_named = len(template.layouts) >= _FEW and bool(self.matches or self._declares_things)
        is_one_of_many = len(template.layouts) >= _MANY and not self._is_mostly_repeats
        has_own_facts = (is_named or is_one_of_many) and template.facts >= _FACTS_OF_AN_ENTITY
        first = template.layouts[0]
        # By scripts, from data. But a box beside a few words would be taken for their list.
        is_drawn = first.slots.total() < _FACTS_OF_AN_ENTITY and not first.has_site_wide_box
        has_no_list = template.repeated_share < _LIST_REPEATED_SHARE and not is_drawn
        if self.examples or has_own_facts or has_no_list:
            return False
        return not self.shows_related and are_result_pages(self.template.pages, self.domain)

    @property
    def shows_entities(self) -> bool:
        """Whether these can be detail pages. Terms and contact pages share a template too."""
        states_facts = len(self.labelled) >= 2 or self.template.facts >= _FACTS_OF_AN_ENTITY
        recurs = len(self.template.layouts) >= _FEW
        return (self.is_convincing or (states_facts and recurs)) and not self.lists_records

    @property
    def is_convincing(self) -> bool:
        pages = len(self.template.layouts)
        return bool(self.examples) or len(self.matches) >= min(_FEW, max(1, pages / _FEW))

    @property
    def values_shown(self) -> float:
        """How many of a known entity's values one of its pages shows."""
        return fmean([match.values_shown for match in self.matches.values()] or [0])

    @property
    def score(self) -> float:
        """Known entities count most; then labels, facts stated once, and text that is no link."""
        named = math.sqrt(len(self.matches)) * (1 + self.values_shown) ** 2
        known = _WORTH_OF_AN_EXAMPLE * self.examples + named
        unlinked = _ABOVE_ALL_LINKS - self.template.link_share
        facts = (1 + len(self.labelled)) * self.template.facts * unlinked
        return (1 + known) * facts * math.sqrt(len(self.template.layouts))

    def is_index_beside(self, details: TemplateEvidence) -> bool:
        """Whether its pages are little but links, even for a site where detail pages have many."""
        most = max(_INDEX_LINK_SHARE, details.template.link_share + _MORE_LINKS)
        return self.template.link_share > most


@dataclass(frozen=True, eq=False)
class Division:
    """A site's templates, the likeliest first, divided into those of detail pages and the rest."""

    details: Sequence[TemplateEvidence]
    others: Sequence[TemplateEvidence]

    @classmethod
    def around(cls, main: TemplateEvidence, templates: Sequence[TemplateEvidence]) -> Division:
        """The main template with its other designs, and the rest."""
        details = [main]
        others: list[TemplateEvidence] = []
        for evidence in templates:
            if evidence is main:
                continue
            if _is_another_design(evidence, details):
                details.append(evidence)
            else:
                others.append(evidence)
        return cls(details, others)

    @cached_property
    def detail_pages(self) -> list[Page]:
        return [page for evidence in self.details for page in evidence.template.pages]

    @property
    def templates(self) -> list[TemplateEvidence]:
        return [*self.details, *self.others]

    @property
    def list_pages(self) -> list[Page]:
        return [
            page for each in self.templates if each.lists_records for page in each.template.pages
        ]

    def result_pages(self, method: str) -> list[Page]:
        """The pages for a method to learn records from, or none if it is to learn detail pages."""
        every = [page for each in self.templates for page in each.template.pages]
        if method == "deepel":
            return self.list_pages or every
        if method != "auto" or not every or any(each.shows_entities for each in self.details):
            return []
        if self.list_pages or any(each.examples for each in self.templates):
            return self.list_pages
        return every if may_be_result_pages(every, self.templates[0].domain) else []


def ranked_templates(
    pages: Collection[Page],
    matches: Mapping[Page, NameMatch],
    examples: Collection[Page],
    domain: Domain,
) -> list[TemplateEvidence]:
    """The pages' templates, the likeliest to be that of detail pages first.

    `matches` has the known entity of each page that is surely about one.
    """
    read = {page.url for page in pages}
    weighed = [
        TemplateEvidence(
            template,
            {matches[page].record: matches[page] for page in template.pages if page in matches},
            sum(page in examples for page in template.pages),
            domain,
            read,
        )
        for template in find_templates(pages)
    ]
    weighed.sort(key=lambda each: (each.examples > 0, each.score), reverse=True)
    if len(weighed) > 1 and weighed[0].lists_records:
        weighed.sort(key=lambda each: not each.shows_entities)
    return weighed


def _is_another_design(evidence: TemplateEvidence, details: Sequence[TemplateEvidence]) -> bool:
    """Whether a template shows the same kind of facts as the first, about other entities."""
    main = details[0]
    if evidence.examples:
        return True
    repeated = sum(record in each.matches for each in details for record in evidence.matches)
    if repeated and is_half_or_more(repeated, min(len(evidence.matches), _ENOUGH_MATCHES)):
        return False  # The reviews, the cast list or the print view of the same entities.
    if evidence.is_index_beside(main):
        return False
    has_its_labels = _is_several_and_half(
        len(evidence.labelled & main.labelled), len(main.labelled)
    )
    names_enough = _PAGES_A_MATCH * len(evidence.matches) >= len(evidence.template.layouts)
    tells_as_much = names_enough and evidence.values_shown >= _AS_MANY_VALUES * main.values_shown
    return (has_its_labels or tells_as_much) and not evidence.lists_records


def _is_several_and_half(count: int, total: int) -> bool:
    return count > 1 and is_half_or_more(count, total)
