"""Learning one site: the stages in their order."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from hashlib import sha256
from itertools import islice, zip_longest

from msgspec.structs import replace

from redundancy_spiders.learning.learner.discover.kinds import type_of
from redundancy_spiders.learning.learner.discover.naming import TITLE
from redundancy_spiders.learning.learner.discover.search import Discovery
from redundancy_spiders.learning.learner.discover.table import Discovered, discover, offer_columns
from redundancy_spiders.learning.learner.groups import learn_group
from redundancy_spiders.learning.learner.knowledge.targets import Target, targets_of
from redundancy_spiders.learning.learner.link import is_named_in, link, say_little, shown_share
from redundancy_spiders.learning.learner.parameters import PARAMETERS
from redundancy_spiders.learning.learner.propose.candidates import Candidate, Search
from redundancy_spiders.learning.learner.propose.site import Site
from redundancy_spiders.learning.learner.segment.records import (
    LikelyList,
    chance_of_list,
    has_headed_table,
    likely_lists,
    page_scopes,
    record_scopes,
)
from redundancy_spiders.learning.learner.segment.segmentation import Segmentation
from redundancy_spiders.learning.learner.segment.survey import Survey
from redundancy_spiders.learning.learner.select.choosing import Choice, select
from redundancy_spiders.learning.learner.select.fields import contradictions, field_of, with_implied
from redundancy_spiders.learning.learner.select.links import with_link
from redundancy_spiders.learning.learner.trees.scopes import Scope
from redundancy_spiders.pages.page import Page
from redundancy_spiders.tables.domains.model import Contradiction, Domain, Record
from redundancy_spiders.values.phrases import phrase_key
from redundancy_spiders.wrappers.model import UNEXPLAINED, Field
from redundancy_spiders.wrappers.records import Records

_LISTS_TRIED = 3
_LISTS_OFFERED = 6


@dataclass
class LearnedTable:
    """What was learned of a site."""

    records: Records | None
    fields: dict[str, Field]
    choices: dict[str, Choice]
    columns: dict[str, Candidate]
    """What each field reads in the sample."""
    missing: dict[str, str] = field(default_factory=dict)
    contradictions: list[Contradiction] = field(default_factory=list)
    unplaced: list[Record] = field(default_factory=list)
    """The examples that no sampled page shows."""
    left_out: dict[str, Field] = field(default_factory=dict)
    other_lists: Sequence[Records] = ()
    doubts: Sequence[str] = ()


def lists_records(pages: Sequence[Page], domain: Domain, is_expected: bool = False) -> bool:
    """Whether some pages of one template each list records, and do not tell of just one."""
    least = PARAMETERS.least_chance if is_expected else 1 / 2
    survey = _survey(_by_promise(pages, domain), domain)
    # One page teaches no template, so with nothing known its table is all there is to have.
    is_last_resort = is_expected and len(pages) == 1 and not domain.attributes
    return chance_of_list(survey) > least or (is_last_resort and has_headed_table(survey))


class SiteLearner:
    """One site's sample, cut into scopes. It can be learned again when more is known."""

    def __init__(self, site: Site, lists: Sequence[LikelyList] = ()) -> None:
        self.site = site
        self._lists = lists
        """All that the pages list."""
        self._chosen: dict[Hashable, dict[str, Choice]] = {}

    @classmethod
    def of_pages(cls, pages: Sequence[Page], domain: Domain) -> SiteLearner:
        scopes = page_scopes(_by_promise(pages, domain), PARAMETERS.most_pages)
        site = Site(scopes, None)
        if not domain.is_open or scopes[0].page.is_json:
            return cls(site)
        return cls(site, list(islice(likely_lists(_survey(pages, domain)), _LISTS_TRIED)))

    @classmethod
    def of_records(
        cls, records: Records, pages: Sequence[Page], domain: Domain
    ) -> SiteLearner | None:
        ordered = _by_promise(pages, domain)[: PARAMETERS.least_pages]
        scopes = record_scopes(records, [(page, page.root) for page in ordered], domain.examples)
        return cls(Site(scopes, records)) if scopes else None

    @classmethod
    def of_lists(
        cls,
        pages: Sequence[Page],
        domain: Domain,
        admits: Callable[[Segmentation], bool] | None = None,
    ) -> SiteLearner | None:
        """The likeliest list, unless it has few of the attributes and another explains more."""
        ordered = _by_promise(pages, domain)
        parents = [(page, page.root) for page in ordered[: PARAMETERS.least_pages]]
        explained: dict[SiteLearner, float] = {}
        lists = list(islice(likely_lists(_survey(ordered, domain), admits), _LISTS_OFFERED))
        for records, *_ in lists[:_LISTS_TRIED]:
            scopes = record_scopes(records, parents, domain.examples)
            if scopes and not any(_outclasses(each.site.scopes, scopes) for each in explained):
                learner = cls(Site(scopes, records), lists)
                explained[learner] = sum(
                    each.confidence for each in learner.choose(domain).values()
                )
                if explained[learner] >= len(targets_of(domain)) / 2:
                    break
        first = next(iter(explained), None)
        best = max(explained, key=explained.__getitem__, default=None)
        return best if first and best and explained[best] >= explained[first] + 1 / 2 else first

    def choose(self, domain: Domain, names: Sequence[str] | None = None) -> dict[str, Choice]:
        """Link, measure, rank and select, for all of a domain's attributes or for some."""
        question = domain, None if names is None else tuple(names)
        if question not in self._chosen:
            targets = [t for t in targets_of(domain) if names is None or t.name in names]
            examples = link(self.site.scopes, domain)
            offered = offer_columns(self.site) if targets and say_little(examples) else Discovered()
            # Known records say more than a name, and may ask for a part of its column.
            named = {} if domain.records else self._named(targets, offered)
            self._chosen[question] = select(self.site, targets, examples, named)
        return self._chosen[question]

    def table(self, domain: Domain, choices: dict[str, Choice]) -> LearnedTable:
        """The choices as fields, with the groups, the discovered columns and the link."""
        site, examples = self.site, link(self.site.scopes, domain)
        found = Discovered()
        if domain.is_open:
            found = discover(site, [each.candidate for each in choices.values()], domain.attributes)
        choices = choices | found.columns
        records = site.records and _with_link(site.records, site, choices, found)
        if records and records.link:
            links = [next(iter(records.link.apply(scope.element)), None) for scope in site.scopes]
            choices = {
                n: c for n, c in choices.items() if n in domain.attributes or not _gives(c, links)
            }
        columns = {name: choice.candidate for name, choice in choices.items()}
        fields = {name: self._field(choice) for name, choice in choices.items()}
        wrong = [
            each
            for target in targets_of(domain)
            for each in contradictions(Search(site, target, examples), columns.get(target.name))
        ]
        for group in (each for each in domain.attributes.values() if each.fields):
            if learned := learn_group(group, site.scopes, examples):
                fields[group.name] = learned[0]
                wrong += learned[1]
        fields = with_implied(fields, domain)
        left_out = {name: self._field(choice) for name, choice in found.left_out.items()}
        left_out |= {n: replace(left_out[n], evidence=(UNEXPLAINED,)) for n in found.unexplained}
        linked = {example.record for example in examples.values()}
        others = [each for each in self._lists if each.records != site.records and each.is_a_table]
        return LearnedTable(
            records,
            fields,
            choices,
            columns,
            {name: _why_missing(name, domain) for name in domain.attributes if name not in fields},
            wrong,
            [each for each in domain.examples if each not in linked and len(each.values) > 1],
            left_out,
            [each.records for each in others],
            [
                f"List {number} may be the one that you want. Add --list {number} to take it."
                for number, each in enumerate(others, 2)
                if site.records and each.chance >= PARAMETERS.close_rival and not examples
            ],
        )

    def _named(self, targets: Sequence[Target], table: Discovered) -> dict[str, Choice]:
        """A name that a discovered column has asks for that very column."""
        named = {}
        for target in targets:
            if choice := table.columns.get(target.name):
                found, attribute = choice.candidate, target.attribute
                typed = Candidate(Search(self.site, target, {}), found.columns, attribute.is_list)
                if attribute.type == "text" and found.is_list >= attribute.is_list:
                    named[target.name] = choice
                elif not attribute.is_list and typed.filled >= PARAMETERS.usual * found.filled:
                    named[target.name] = Choice(typed, choice.confidence)
        return named

    def _field(self, choice: Choice) -> Field:
        """A discovered column is no surer than its list."""
        if not isinstance(choice.candidate.search, Discovery):
            return field_of(choice)
        own = (each.chance for each in self._lists if each.records == self.site.records)
        surest = Choice(choice.candidate, min(choice.confidence, next(own, 1)))
        return replace(field_of(surest), type=type_of(choice.candidate))


def _with_link(
    records: Records, site: Site, choices: Mapping[str, Choice], found: Discovered
) -> Records:
    chosen = [choices[name].candidate for name in sorted(choices, key=lambda name: name != TITLE)]
    among = [each.column for each in chosen if each.filled] if found.is_declared else site.columns
    return with_link(records, site, chosen, among)


def _gives(choice: Choice, texts: Sequence[str | None]) -> bool:
    return [next(iter(values), None) for values in choice.candidate.values] == texts


def _outclasses(scopes: Sequence[Scope], other: Sequence[Scope]) -> bool:
    """A filter's entries and a few featured records may tell more than the results do."""
    is_few = len(scopes) >= _LISTS_TRIED * len(other)
    is_slight = _size(scopes) >= _LISTS_TRIED * _size(other)
    return _have_fields(scopes) and (is_few or is_slight or not _have_fields(other))


def _size(scopes: Sequence[Scope]) -> int:
    """In characters. A record that is on every page counts once."""
    return sum({scope.tree.root.digest: scope.tree.root.size for scope in scopes}.values())


def _have_fields(scopes: Sequence[Scope]) -> bool:
    return 2 * sum(len(scope.tree.texts) > 1 for scope in scopes) > len(scopes)


def _survey(pages: Sequence[Page], domain: Domain) -> Survey:
    return _surveyed(tuple(pages[: PARAMETERS.pages_to_segment]), domain)


@lru_cache(maxsize=1)  # Sampling asks whether pages list records, and then they are learned from.
def _surveyed(pages: tuple[Page, ...], domain: Domain) -> Survey:
    """An example may be any row of a long page, so with examples the pages stay whole."""
    return Survey(page_scopes(pages, len(pages), is_thinned=not domain.examples), domain)


def _by_promise(pages: Sequence[Page], domain: Domain) -> list[Page]:
    """The examples' pages, and then in turn those about known records and the others."""
    shuffled = sorted(
        pages,
        key=lambda page: sha256(
            page.url.rpartition("/")[2].encode(errors="replace") or page.url.encode()
        ).digest(),
    )
    urls = {record.url for record in domain.records}
    first = dict.fromkeys(
        [*_showing_examples(shuffled, domain), *(p for p in shuffled if p.url in urls)]
    )
    rest = [page for page in shuffled if page not in first]
    known = dict.fromkeys(page for page in rest if is_named_in(page, domain))
    turns = zip_longest(known, (page for page in rest if page not in known))
    return [*first, *(page for turn in turns for page in turn if page)]


def _showing_examples(pages: Sequence[Page], domain: Domain) -> Iterator[Page]:
    unplaced = [record for record in domain.examples if not record.url]
    letters = {page: phrase_key(" ".join(n.text for n in page.texts)) for page in pages if unplaced}
    for record in unplaced:
        shares = {page: shown_share(record, letters[page]) for page in pages}
        best = sorted(
            pages, key=lambda page: (-shares[page], not is_named_in(page, domain, record))
        )
        yield from (page for page in best[:1] if shares[page])


def _why_missing(name: str, domain: Domain) -> str:
    if domain.attributes[name].fields:
        return "no list on the examples' pages holds its children"
    if domain.known_values(name):
        return "nothing agrees with the known values, or has its label"
    return "nothing has its label or its form. Give an example with --seeds"
