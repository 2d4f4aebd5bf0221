"""The choices that the learner faces on a labelled site, each with how right every answer is."""

from __future__ import annotations

import os
import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, zip_longest
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from benchmarks.fitting import knowledge
from benchmarks.fitting.covers import Table, table_of
from benchmarks.fitting.labelling import (
    Truths,
    as_record,
    f1_of,
    segmentation_f1,
    showing,
    truths_of,
    with_bare_numbers,
)
from benchmarks.long_text import abridged, bodies_of
from redundancy_spiders.learning.evaluation.datasets import LabelledSite as Labelled
from redundancy_spiders.learning.evaluation.trials import EXAMPLES, NEW_DOMAIN
from redundancy_spiders.learning.evaluation.truth import TrueRecord, read_truth
from redundancy_spiders.learning.learner.discover.table import offer_columns
from redundancy_spiders.learning.learner.knowledge.targets import targets_of
from redundancy_spiders.learning.learner.link import Example, link, say_little
from redundancy_spiders.learning.learner.measure import features
from redundancy_spiders.learning.learner.measure.overlap import overlaps
from redundancy_spiders.learning.learner.measuring import Matrix, Measured
from redundancy_spiders.learning.learner.parameters import PARAMETERS
from redundancy_spiders.learning.learner.propose.candidates import Search
from redundancy_spiders.learning.learner.propose.site import Site
from redundancy_spiders.learning.learner.ranker import WEIGHTS_VARIABLE, shipped_weights
from redundancy_spiders.learning.learner.samples import spread
from redundancy_spiders.learning.learner.segment import features as segment_features
from redundancy_spiders.learning.learner.segment.records import (
    page_scopes,
    record_scopes,
    records_of,
)
from redundancy_spiders.learning.learner.segment.search import segmentations_of
from redundancy_spiders.learning.learner.segment.segmentation import Segmentation
from redundancy_spiders.learning.learner.segment.survey import Survey
from redundancy_spiders.pages.decoding import decode, saved_charset
from redundancy_spiders.pages.page import Page
from redundancy_spiders.tables.domains.model import Attribute, Domain, Record
from redundancy_spiders.values.spelling import name_key

_MOST_PAGES = 16
_MOST_ATTRIBUTES = 8
"""Of a wide table, only so many are asked for in one way."""
_ASKED_FOR_LISTS = ("rows", "listings", "builtin", "columns")


@dataclass(frozen=True)
class Question:
    """One choice among rivals. Where none of them is right, the right answer is none."""

    ranker: str
    given: str
    domain: str
    site: str
    subject: str
    measured: Measured
    merits: Matrix
    """The F1 of each rival."""
    rivals: Sequence[str]
    overlaps: Matrix | None = None

    @property
    def is_generated(self) -> bool:
        return self.domain.startswith("generated")

    @property
    def is_absent(self) -> bool:
        """The site lacks what is sought."""
        return self.subject.startswith("no ")


def about_lists(site: Labelled) -> Iterable[Question]:
    """Which list a page is about, if any."""
    return () if _are_generated_cards(site) else _Asker(site).lists()


def about_tables(site: Labelled) -> Iterable[Table]:
    """Which candidates a person makes columns of. An API declares its own."""
    return () if site.name.startswith("ledger-") else _Asker(site).tables()


def about_columns(left_out: Path, site: Labelled) -> Iterable[Question]:
    """Which candidate reads an attribute. What is offered comes from weights without its domain."""
    domain = "generated" if site.domain.startswith("generated") else site.domain
    os.environ[WEIGHTS_VARIABLE] = str(left_out / f"{domain}.json")
    shipped_weights.cache_clear()
    return () if site.name.startswith(("cards-", "ledger-")) else _Asker(site).columns()


def _are_generated_cards(site: Labelled) -> bool:
    return site.name.startswith("cards-")


class _Asker:
    def __init__(self, labelled: Labelled) -> None:
        self.labelled = labelled
        self.chance = random.Random(f"{labelled.domain}/{labelled.name}")
        self.records: dict[str, list[TrueRecord]] = defaultdict(list)
        for record in labelled.truth.records:
            self.records[record.page].append(record)

    def lists(self) -> Iterator[Question]:
        survey, truths = self._surveyed
        yield self._segments("blind", survey, truths)
        if not self.labelled.truth.lists_records:  # One page alone must do as well.
            yield self._segments("single", Survey(survey.scopes[:1], survey.domain), truths)
            yield from self._with_examples(survey)
            yield from (each for each in self._groups() if each.ranker == "segments")
        if not self._sample[1]:
            return
        known = {g: d for g, d, _ in self._knowledge(*self._sample) if g in _ASKED_FOR_LISTS}
        for given in self.chance.sample(sorted(known), 1 + (len(known) > 2)):
            yield self._segments(given, Survey(survey.scopes, known[given]), truths)

    def _with_examples(self, survey: Survey) -> Iterator[Question]:
        """Typed records make no list of a page's facts."""
        records = tuple(as_record(self._on(scope.page)[0]) for scope in survey.scopes)
        names = dict.fromkeys(name for record in records for name in record.values)
        domain = Domain(NEW_DOMAIN, {name: Attribute(name) for name in names}, records)
        yield self._segments("examples", Survey(survey.scopes, domain), {})

    def tables(self) -> Iterator[Table]:
        labelled, (site, true) = self.labelled, self._sample
        if site.scopes[0].page.is_json or not true:
            return
        names = (n for n in labelled.truth.attributes if n not in ("link", "image", "images"))
        truths = {name: with_bare_numbers(true, name) for name in names}
        if bodies := self._bodies(site):
            truths["body"] = bodies
        is_complete = "sheet" in (labelled.suits or ()) or _are_generated_cards(labelled)
        yield from table_of(site, truths, (labelled.domain, labelled.name), is_complete)

    def columns(self) -> Iterator[Question]:
        site, true = self._sample
        for given, domain, true_names in self._knowledge(site, true) if true else ():
            if say_little(examples := link(site.scopes, domain)):
                offer_columns(site)
            yield from self._columns(given, site, domain, examples, true, true_names)
        if not site.records:
            yield from (each for each in self._groups() if each.ranker == "columns")
            yield from self._texts(site)

    @cached_property
    def _surveyed(self) -> tuple[Survey, Mapping[int, Sequence[TrueRecord]]]:
        nothing, most = Domain(NEW_DOMAIN, {}), PARAMETERS.pages_to_segment
        if not self.labelled.truth.lists_records:
            return Survey(page_scopes(map(self._page, self._sampled()), most), nothing), {}
        scopes = page_scopes(map(self._page, spread(list(self.records), most)), most)
        return Survey(scopes, nothing), {scope.index: self._on(scope.page) for scope in scopes}

    @cached_property
    def _sample(self) -> tuple[Site, Truths]:
        if self.labelled.truth.lists_records:
            survey, truths = self._surveyed
            best = max(segmentations_of(survey), key=lambda each: _merit(each, truths))
            return self._record_site(best, truths)
        site = Site(page_scopes(map(self._page, self._sampled()), _MOST_PAGES), None)
        return site, {scope.index: self._on(scope.page)[0] for scope in site.scopes}

    def _knowledge(
        self, site: Site, true: Truths
    ) -> Iterator[tuple[str, Domain, Mapping[str, str | None]]]:
        """Each kind, with what each of its attributes truly is, or None if the site lacks it."""
        labelled = self.labelled
        same: dict[str, str | None] = {name: name for name in labelled.truth.attributes}
        same |= dict.fromkeys(labelled.truth.absent)
        urls = {record: site.scopes[at].page.url for at, record in true.items()}
        given = "rows" if site.records else "examples"
        yield from (
            (given, domain, same) for domain in knowledge.examples(labelled, urls, self.chance)
        )
        given = "listings" if site.records else "builtin"
        for domain in knowledge.built_in(labelled):
            shown = {name for record in labelled.truth.records for name in record.values}
            unshown = [name for name in domain.attributes if site.records and name not in shown]
            yield given, domain, same | dict.fromkeys(unshown)
        # Few users have a table of a list's records, so few lists are asked that way.
        has_table = not site.records or self.chance.random() < 1 / 5
        tables = knowledge.tables(labelled, list(true.values()), self.chance) if has_table else ()
        for domain, seeds in tables:
            renamed = {new: same[old] for new, old in seeds.true_names.items() if old in same}
            is_whole = (
                domain.name != NEW_DOMAIN
                or len(seeds.rows) == len(knowledge._read(labelled.table).rows)
                if labelled.table
                else False
            )
            yield "table" if is_whole else "damaged", domain, same | renamed
        domain, lacking = knowledge.names(labelled, self.chance)
        yield "columns", domain, same | dict.fromkeys(lacking)

    def _columns(
        self, given: str, site: Site, domain: Domain, examples: Mapping[int, Example], true: Truths,
        true_names: Mapping[str, str | None],
    ) -> Iterator[Question]:  # fmt: skip
        targets = [target for target in targets_of(domain) if target.name in true_names]
        for target in self.chance.sample(targets, min(len(targets), _MOST_ATTRIBUTES)):
            if found := Search(site, target, examples).candidates:
                name = true_names[target.name]
                merits = [f1_of(each, name, true) if name else 0 for each in found]
                rivals = [
                    f"{[str(c.rule) for c in each.columns]} {each.is_list} => {each.flat[:3]}"[:400]
                    for each in found
                ]
                measured = features.measure(found)
                question = self._question(
                    "columns", given, name or f"no {target.name}", measured, merits, rivals
                )
                yield replace(question, overlaps=overlaps(found).astype(np.float16))

    def _segments(
        self, given: str, survey: Survey, truths: Mapping[int, Sequence[TrueRecord]]
    ) -> Question:
        found = segmentations_of(survey)
        merits = [_f1(each, truths) if truths else 0 for each in found]
        rivals = [f"{each.records} rows={each.rows} n={len(each.starts)}" for each in found]
        measured = segment_features.FEATURES.measure(found)
        return self._question(
            "segments", given, "records" if truths else "no records", measured, merits, rivals
        )

    def _groups(self) -> Iterator[Question]:
        if not (path := self.labelled.pages.with_name("children.jsonl")).exists():
            return
        truth = read_truth(path)
        group = truth.groups[0]
        children = {record.page: record.groups.get(group, []) for record in truth.records}
        pages = [scope.page for scope in self._sample[0].scopes if children.get(_name(scope.page))]
        for start in range(0, min(len(pages), 2 * EXAMPLES), EXAMPLES):
            surveyed = page_scopes(pages[start : start + EXAMPLES], EXAMPLES)
            truths = {scope.index: children[_name(scope.page)] for scope in surveyed}
            typed = {at: [as_record(c) for c in found[:EXAMPLES]] for at, found in truths.items()}
            records = tuple(
                replace(r, url=surveyed[at].page.url) for at in typed for r in typed[at]
            )
            names = dict.fromkeys(name for record in records for name in record.values)
            domain = Domain(NEW_DOMAIN, {name: Attribute(name) for name in names}, records)
            survey = Survey(surveyed, domain, typed)
            yield self._segments("nested", survey, truths)
            best = max(segmentations_of(survey), key=lambda s: _merit(s, truths))
            inner, true = self._record_site(best, truths)
            true_names = {name: f"{group}.{name}" for name in names}
            yield from self._columns(
                "nested", inner, domain, link(inner.scopes, domain), true, true_names
            )

    def _texts(self, site: Site) -> Iterator[Question]:
        if not (true := self._bodies(site)):
            return
        bodies, scopes = bodies_of(self.labelled), [site.scopes[at] for at in true]
        for spell in (abridged, abridged, abridged, str):
            drawn = self.chance.sample(scopes, EXAMPLES)
            records = tuple(
                Record(
                    {"body": (spell(" ".join(bodies[_name(s.page)].split())),)}, s.page.url, True
                )
                for s in drawn
            )
            domain = Domain(NEW_DOMAIN, {"body": Attribute("body")}, records)
            yield from self._columns(
                "text", site, domain, link(site.scopes, domain), true, {"body": "body"}
            )

    def _bodies(self, site: Site) -> Truths:
        bodies = {} if site.records else bodies_of(self.labelled)
        return {
            scope.index: TrueRecord("", {"body": [(bodies[_name(scope.page)],)]})
            for scope in site.scopes
            if _name(scope.page) in bodies
        }

    def _record_site(
        self, best: Segmentation, truths: Mapping[int, Sequence[TrueRecord]]
    ) -> tuple[Site, Truths]:
        surveyed = best.survey.scopes
        records = records_of(best)
        scopes = record_scopes(records, [(s.page, s.element) for s in surveyed], ())
        true: dict[int, TrueRecord] = {}
        for page in surveyed:
            own = [scope for scope in scopes if scope.page is page.page]
            true |= truths_of(own, truths[page.index], showing(page, tuple(truths[page.index])))
        return Site(scopes, records), true

    def _sampled(self) -> list[str]:
        """Pages in turn about a record of the domain's table and not, as a sample has them."""
        names = self.chance.sample(sorted(self.records), len(self.records))
        domains = chain(
            knowledge.built_in(self.labelled),
            [knowledge.load_domain(NEW_DOMAIN, [self.labelled.table])]
            if self.labelled.table
            else [],
        )
        known = {
            name_key(v)
            for d in domains
            for r in d.records
            for vs in list(r.values.values())[:1]
            for v in vs
        }
        is_known = {
            n: any(name_key(s) in known for vs in self.records[n][0].values.values() for s in vs[0])
            for n in names
        }
        turns = zip_longest(filter(is_known.get, names), (n for n in names if not is_known[n]))
        return [name for pair in turns for name in pair if name][: PARAMETERS.most_pages]

    def _page(self, name: str) -> Page:
        body = (self.labelled.pages / name).read_bytes()
        return Page.parse(f"https://site.test/{name}", decode(body, saved_charset(body)))

    def _on(self, page: Page) -> list[TrueRecord]:
        return self.records[_name(page)]

    def _question(
        self,
        ranker: str,
        given: str,
        subject: str,
        measured: Measured,
        merits: ArrayLike,
        rivals: Iterable[str],
    ) -> Question:
        site = self.labelled
        return Question(
            ranker,
            given,
            site.domain,
            site.name,
            subject,
            measured,
            np.array(merits, dtype=float),
            list(rivals),
        )


def _merit(
    segmentation: Segmentation, truths: Mapping[int, Sequence[TrueRecord]]
) -> tuple[float, int]:
    """Of those that hold the records equally well, the one that holds most besides."""
    size = sum(run[-1].last_order - run[0].order for run in segmentation.runs)
    return round(_f1(segmentation, truths), 3), -segmentation.is_json, size


def _f1(segmentation: Segmentation, truths: Mapping[int, Sequence[TrueRecord]]) -> float:
    """Where a page shows its list, a script's copy of it is no answer."""
    page = segmentation.survey.scopes[next(iter(truths))]
    is_shown = showing(page, tuple(truths[page.index])) is page.tree
    return 0 if is_shown and segmentation.is_json else segmentation_f1(segmentation, truths)


def _name(page: Page) -> str:
    return page.url.rpartition("/")[2]
