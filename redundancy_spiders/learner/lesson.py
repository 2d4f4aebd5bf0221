"""Learning one site: the stages in their order."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import islice, zip_longest

from redundancy_spiders.domains.model import Contradiction, Domain, Record
from redundancy_spiders.learner.discover.keeping import discover
from redundancy_spiders.learner.groups import learn_group
from redundancy_spiders.learner.knowledge.targets import targets_of
from redundancy_spiders.learner.link import is_named_in, link, shown_share
from redundancy_spiders.learner.parameters import PARAMETERS
from redundancy_spiders.learner.propose.candidates import Candidate, Search
from redundancy_spiders.learner.propose.site import Site
from redundancy_spiders.learner.segment.records import (
    chance_of_list,
    likely_records,
    page_scopes,
    record_scopes,
)
from redundancy_spiders.learner.segment.segmentation import Segmentation
from redundancy_spiders.learner.segment.survey import Survey
from redundancy_spiders.learner.select.contest import Choice, select
from redundancy_spiders.learner.select.fields import contradictions, field_of, with_implied
from redundancy_spiders.learner.select.links import with_link
from redundancy_spiders.learner.trees.scopes import Scope
from redundancy_spiders.pages.page import Page
from redundancy_spiders.values.phrases import phrase_key
from redundancy_spiders.wrappers.model import Field
from redundancy_spiders.wrappers.records import Records

_LISTS_TRIED = 3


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
    other_lists: Sequence[Records] = ()


def lists_records(pages: Sequence[Page], domain: Domain, is_expected: bool = False) -> bool:
    """Whether some pages of one template each list records, and do not tell of just one."""
    least = PARAMETERS.least_chance if is_expected else 1 / 2
    return chance_of_list(_survey(_by_promise(pages, domain), domain)) > least


class Lesson:
    """One site's sample, cut into scopes. It can be learned again when more is known."""

    def __init__(self, site: Site) -> None:
        self.site = site
        self.other_lists: Sequence[Records] = ()
        self._chosen: dict[Hashable, dict[str, Choice]] = {}

    @classmethod
    def of_pages(cls, pages: Sequence[Page], domain: Domain) -> Lesson:
        return cls(Site(page_scopes(_by_promise(pages, domain), PARAMETERS.most_pages), None))

    @classmethod
    def of_records(cls, records: Records, pages: Sequence[Page], domain: Domain) -> Lesson | None:
        ordered = _by_promise(pages, domain)[: PARAMETERS.least_pages]
        scopes = record_scopes(records, [(page, page.root) for page in ordered], domain.examples)
        return cls(Site(scopes, records)) if scopes else None

    @classmethod
    def of_lists(
        cls,
        pages: Sequence[Page],
        domain: Domain,
        admits: Callable[[Segmentation], bool] | None = None,
    ) -> Lesson | None:
        """The likeliest list, unless it has few of the attributes and another explains more."""
        ordered = _by_promise(pages, domain)
        parents = [(page, page.root) for page in ordered[: PARAMETERS.least_pages]]
        explained: dict[Lesson, float] = {}
        lists = list(islice(likely_records(_survey(ordered, domain), admits), _LISTS_TRIED))
        for records in lists:
            scopes = record_scopes(records, parents, domain.examples)
            if scopes and not any(_outclasses(each.site.scopes, scopes) for each in explained):
                lesson = cls(Site(scopes, records))
                lesson.other_lists = [other for other in lists if other != records]
                explained[lesson] = sum(each.confidence for each in lesson.choose(domain).values())
                if explained[lesson] >= len(targets_of(domain)) / 2:
                    break
        first = next(iter(explained), None)
        best = max(explained, key=explained.__getitem__, default=None)
        return best if first and best and explained[best] >= explained[first] + 1 / 2 else first

    def choose(self, domain: Domain, names: Sequence[str] | None = None) -> dict[str, Choice]:
        """Link, measure, rank and select, for all of a domain's attributes or for some."""
        question = domain, None if names is None else tuple(names)
        if question not in self._chosen:
            targets = [t for t in targets_of(domain) if names is None or t.name in names]
            self._chosen[question] = select(self.site, targets, link(self.site.scopes, domain))
        return self._chosen[question]

    def table(self, domain: Domain, choices: dict[str, Choice]) -> LearnedTable:
        """The choices as fields, with the groups, the discovered columns and the link."""
        site, examples = self.site, link(self.site.scopes, domain)
        fields = {name: field_of(choice) for name, choice in choices.items()}
        columns = {name: choice.candidate for name, choice in choices.items()}
        wrong = [
            each
            for target in targets_of(domain)
            for each in contradictions(Search(site, target, examples), columns.get(target.name))
        ]
        for group in (each for each in domain.attributes.values() if each.fields):
            if learned := learn_group(group, site.scopes, examples):
                fields[group.name] = learned[0]
                wrong += learned[1]
        if domain.is_open:
            for name, found in discover(site, [*columns.values()], domain.attributes).items():
                columns[name], fields[name] = found
        fields = with_implied(fields, domain)
        records = site.records and with_link(site.records, site, [*columns.values()])
        for name in [name for name in columns if name not in domain.attributes]:
            if records and records.link and records.link in (c.rule for c in columns[name].twins):
                del columns[name], fields[name]
        linked = {example.record for example in examples.values()}
        return LearnedTable(
            records,
            fields,
            choices,
            columns,
            {name: _why_missing(name, domain) for name in domain.attributes if name not in fields},
            wrong,
            [
                record
                for record in domain.examples
                if record not in linked and len(record.values) > 1
            ],
            self.other_lists,
        )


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
    return Survey(page_scopes(pages, PARAMETERS.pages_to_segment), domain)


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
