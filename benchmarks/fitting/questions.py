"""The choices that the learner faces on a labelled site, each with how right every answer is."""

from __future__ import annotations

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest

import numpy as np
from numpy.typing import ArrayLike

from benchmarks.fitting import knowledge
from benchmarks.fitting.labelling import (
    Truths,
    as_record,
    f1_of,
    segmentation_f1,
    showing,
    truths_of,
)
from benchmarks.long_text import abridged, bodies_of
from redundancy_spiders.domains.model import Attribute, Domain, Record
from redundancy_spiders.evaluation.datasets import LabelledSite as Labelled
from redundancy_spiders.evaluation.trials import EXAMPLES, NEW_DOMAIN
from redundancy_spiders.evaluation.truth import TrueRecord, read_truth
from redundancy_spiders.learner.discover import features as discovery
from redundancy_spiders.learner.discover.admission import discoverable
from redundancy_spiders.learner.discover.footprints import Footprint
from redundancy_spiders.learner.knowledge.targets import targets_of
from redundancy_spiders.learner.link import Example, link
from redundancy_spiders.learner.measure import features
from redundancy_spiders.learner.measure.overlap import overlaps
from redundancy_spiders.learner.measuring import Matrix, Measured
from redundancy_spiders.learner.parameters import PARAMETERS
from redundancy_spiders.learner.propose.candidates import Search
from redundancy_spiders.learner.propose.site import Site
from redundancy_spiders.learner.samples import spread
from redundancy_spiders.learner.segment import features as segment_features
from redundancy_spiders.learner.segment.records import page_scopes, record_scopes
from redundancy_spiders.learner.segment.segmentation import Segmentation
from redundancy_spiders.learner.segment.survey import Survey
from redundancy_spiders.pages.decoding import decode, saved_charset
from redundancy_spiders.pages.page import Page
from redundancy_spiders.values.spelling import name_key

KEPT = 0.9
"""The F1 from which a discovered column is one that a person kept."""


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


def questions_of(site: Labelled) -> list[Question]:
    return list(_Asker(site).questions())


class _Asker:
    def __init__(self, labelled: Labelled) -> None:
        self.labelled = labelled
        self.chance = random.Random(f"{labelled.domain}/{labelled.name}")
        self.records: dict[str, list[TrueRecord]] = defaultdict(list)
        for record in labelled.truth.records:
            self.records[record.page].append(record)

    def questions(self) -> Iterator[Question]:
        if self.labelled.truth.lists_records:
            pages = list(map(self._page, spread(list(self.records), PARAMETERS.pages_to_segment)))
            surveyed = page_scopes(pages, len(pages))
            truths = {scope.index: self._on(scope.page) for scope in surveyed}
            first = self._typed_domain(self._on(pages[0])[:EXAMPLES])
            best = max(Survey(surveyed, first).segmentations, key=lambda s: _merit(s, truths))
            site, true = self._record_site(best, truths)
        else:
            site = Site(page_scopes(map(self._page, self._sampled()), PARAMETERS.most_pages), None)
            true = {scope.index: self._on(scope.page)[0] for scope in site.scopes}
            pages = [scope.page for scope in site.scopes[: self.chance.choice((1, 3, 3))]]
            surveyed, truths = page_scopes(pages, len(pages)), {}
        asked = set()
        for given, domain, true_names in self._knowledge(site, true):
            yield from self._columns(
                given, site, domain, link(site.scopes, domain), true, true_names
            )
            if given not in ("damaged", "table", *asked) and not any(
                record.url for record in domain.examples
            ):
                asked.add(given)
                yield self._segments(given, Survey(surveyed, domain), truths)
        yield self._segments("blind", Survey(surveyed, Domain(NEW_DOMAIN, {})), truths)
        yield from self._discoveries(site, true)
        if not self.labelled.truth.lists_records:
            yield from self._groups(site)
            yield from self._texts(site)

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
        for domain, seeds in knowledge.tables(labelled, list(true.values()), self.chance):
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
        for target in targets_of(domain):
            if target.name in true_names and (found := Search(site, target, examples).candidates):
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

    def _discoveries(self, site: Site, true: Truths) -> Iterator[Question]:
        """Which candidates a person kept, and for each attribute, which of its rivals."""
        found = discoverable(site)
        truths = {name: true for name in self.labelled.truth.attributes if name != "link"}
        if bodies := self._bodies(site):
            truths["body"] = bodies
        merits = np.array([[f1_of(c, name, truths[name]) for name in truths] for c in found])
        rivals = np.array([f"{c.column.rule} {c.is_list} => {c.flat[:3]}"[:400] for c in found])
        measured, best = discovery.measure(found), merits.max(axis=1)
        question = self._question("interest", "blind", ",".join(truths), measured, best, rivals)
        yield replace(question, overlaps=merits)
        footprints = list(map(Footprint, found))
        for name, own in zip(truths, merits.T, strict=True):
            repeats = np.array([footprints[own.argmax()].repeats(each) for each in footprints])
            kept = repeats & ((own >= KEPT) | (best < KEPT))  # Another attribute's is no rival.
            if own.max() >= KEPT and kept.sum() > 1:
                among = Measured(measured.names, measured.matrix[kept])
                yield self._question("tidiness", "blind", name, among, own[kept], rivals[kept])

    def _segments(
        self, given: str, survey: Survey, truths: Mapping[int, Sequence[TrueRecord]]
    ) -> Question:
        found = survey.segmentations
        merits = [segmentation_f1(each, truths) if truths else 0 for each in found]
        rivals = [f"{each.records} rows={each.rows} n={len(each.starts)}" for each in found]
        measured = segment_features.FEATURES.measure(found)
        return self._question(
            "segments", given, "records" if truths else "no records", measured, merits, rivals
        )

    def _groups(self, site: Site) -> Iterator[Question]:
        if not (path := self.labelled.pages.with_name("children.jsonl")).exists():
            return
        truth = read_truth(path)
        group = truth.groups[0]
        children = {record.page: record.groups.get(group, []) for record in truth.records}
        pages = [scope.page for scope in site.scopes if children.get(_name(scope.page))]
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
            best = max(survey.segmentations, key=lambda s: _merit(s, truths))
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
        scopes = record_scopes(best.records, [(s.page, s.element) for s in surveyed], ())
        true: dict[int, TrueRecord] = {}
        for page in surveyed:
            own = [scope for scope in scopes if scope.page is page.page]
            true |= truths_of(own, truths[page.index], showing(page, tuple(truths[page.index])))
        return Site(scopes, best.records), true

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

    def _typed_domain(self, records: Iterable[TrueRecord]) -> Domain:
        return Domain(NEW_DOMAIN, {}, tuple(map(as_record, records)))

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
    return round(segmentation_f1(segmentation, truths), 3), -segmentation.is_json, size


def _name(page: Page) -> str:
    return page.url.rpartition("/")[2]
