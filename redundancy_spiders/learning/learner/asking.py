"""Learning one attribute again: all the ways to read it, for a caller that has the last word."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from redundancy_spiders.learning.learner.knowledge.targets import Target
from redundancy_spiders.learning.learner.link import Example, link
from redundancy_spiders.learning.learner.propose.candidates import Search
from redundancy_spiders.learning.learner.propose.columns import Texts
from redundancy_spiders.learning.learner.propose.site import Site
from redundancy_spiders.learning.learner.select.choosing import Selection
from redundancy_spiders.learning.learner.select.fields import field_of
from redundancy_spiders.learning.learner.trees.scopes import Scope
from redundancy_spiders.pages.page import Page
from redundancy_spiders.tables.domains.model import Domain, Record
from redundancy_spiders.wrappers.model import Field
from redundancy_spiders.wrappers.records import Records


class Option(NamedTuple):
    field: Field
    chance: float


def scopes_at(records: Records, places: Sequence[tuple[Page, int]]) -> list[Scope]:
    """Scopes for records, each given by its page and its position there."""
    found = {page: records.with_origins(page.root) for page in dict(places)}
    return [
        Scope(index, page, *found[page][at], records.are_json)
        for index, (page, at) in enumerate(places)
    ]


def options(
    site: Site,
    target: Target,
    typed: Mapping[int, Texts],
    presumed: Mapping[int, Texts],
    knowledge: Domain,
) -> Iterator[Option]:
    """The ways to read an attribute that give some typed value, the likeliest first.

    `typed` has the user's values by scope, and no text where the user said that there is none. A
    scope that it leaves out is no evidence either way. `presumed` values count like those of the
    records in `knowledge`, which may be wrong.
    """
    examples = link(site.scopes, knowledge)
    for given, is_typed in ((presumed, False), (typed, True)):
        for at, texts in given.items():
            values = {target.name: texts} if texts else {}
            examples[at] = Example(Record(values, site.scopes[at].page.url), values, is_typed)
    search = Search(site, target, dict(sorted(examples.items())))
    return _OpenSelection(search).options() if search.candidates else iter(())


class _OpenSelection(Selection):
    def options(self) -> Iterator[Option]:
        for at in self.ranking.order:
            if not self.search.typed or any(map(self.candidates[at].agrees, self.search.typed)):
                yield Option(field_of(self._choice(at)), float(self.ranking.chances[at]))
