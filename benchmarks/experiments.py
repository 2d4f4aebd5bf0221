"""The accuracy experiments, each cut into parts that can run on their own."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from benchmarks.damage import DAMAGES, Seeds, damaged
from benchmarks.peer import PEERS
from redundancy_spiders.learning.evaluation.datasets import LabelledSite
from redundancy_spiders.learning.evaluation.running import (
    Extractor,
    Learner,
    Result,
    learner_for,
    run_trial,
)
from redundancy_spiders.learning.evaluation.trials import Trial, plan, suits
from redundancy_spiders.learning.methods.base import Failed

UNDAMAGED = "none"


@dataclass(frozen=True)
class Experiment:
    name: str
    given: str
    methods: tuple[str, ...]
    most_sites: int | None = None
    """Of each domain, the first so many."""
    most_records: int | None = None
    """Of each site, the first so many are scored. Training may still read every page."""
    damage: str = UNDAMAGED
    lists: bool | None = None
    """Only the sites of result pages, or only those of detail pages."""

    def parts(self, sites: Sequence[LabelledSite]) -> Iterator[Part]:
        suited = [site for site in sites if suits(site, self.given)]
        suited = [site for site in suited if self.lists in (None, site.truth.lists_records)]
        for domain in dict.fromkeys(site.domain for site in suited):
            chosen = [site for site in suited if site.domain == domain][: self.most_sites]
            for trial in plan(self.given, chosen):
                what = domain if len(trial.sites) > 1 else f"{domain}/{trial.sites[0].name}"
                yield Part(f"{self.name}/{what}", self, trial)


@dataclass(frozen=True)
class Part:
    name: str
    experiment: Experiment
    trial: Trial

    def run(self) -> list[Result]:
        trial = replace(self.trial, sites=[self._shortened(site) for site in self.trial.sites])
        learners = {
            method: PEERS[method].learn if method in PEERS else learner_for(method)
            for method in self.experiment.methods
        }
        lost: frozenset[str] = frozenset()
        if self.experiment.damage != UNDAMAGED:
            seeds = damaged(_seeds_of(trial), self.experiment.damage)
            rows = [{name: row.get(name, ()) for name in seeds.columns} for row in seeds.rows]
            trial, lost = replace(trial, seeds=rows), seeds.lost
            learners = {m: _renaming(each, seeds.true_names) for m, each in learners.items()}
        return [
            replace(result, scores=result.scores.only(result.scores.attributes.keys() - lost))
            for result in run_trial(trial, learners)
        ]

    def _shortened(self, site: LabelledSite) -> LabelledSite:
        records = site.truth.records[: self.experiment.most_records]
        return replace(site, truth=replace(site.truth, records=records))


def _renaming(learner: Learner, true_names: Mapping[str, str]) -> Learner:
    """A renamed column stands for its attribute, whatever a built-in one of that name holds."""

    def renamed(extractor: Extractor) -> Extractor:
        return lambda page, html: [
            item | {new: item.get(old) for old, new in true_names.items()}
            for item in extractor(page, html)
        ]

    return lambda trial: {
        site: outcome if isinstance(outcome, Failed) else renamed(outcome)
        for site, outcome in learner(trial).items()
    }


def _seeds_of(trial: Trial) -> Seeds:
    if isinstance(trial.seeds, Path):
        return Seeds.read(trial.seeds)
    rows = list(trial.seeds or ())
    return Seeds(list(dict.fromkeys(name for row in rows for name in row)), rows)


EXPERIMENTS = [
    Experiment("table", "table", ("auto", "aerd", "findattrpos", "weir")),
    Experiment("examples", "examples", ("auto", "aerd", "findattrpos")),
    Experiment("builtin", "builtin", ("auto", "aerd", "findattrpos")),
    Experiment("identifiers", "identifiers", ("auto", "weir")),
    Experiment("listings", "listings", ("auto", "deepel")),
    Experiment("rows", "rows", ("auto", "deepel")),
    Experiment("columns", "columns", ("auto",)),
    Experiment("sheet", "sheet", ("auto", "read_html")),
    Experiment("blind-results", "blind", ("auto", "read_html"), lists=True),
    Experiment("blind-detail", "blind", ("auto", "extruct"), lists=False),
    Experiment("paper", "paper", ("auto", "aerd", "findattrpos", "weir"), most_records=200),
    # The peer reads a few pages a second, so both are scored on the same few.
    Experiment("peer", "examples", ("auto", "autoscraper"), most_records=20),
    *(
        Experiment(f"damage-{kind}", "table", ("auto",), 2, 100, kind)
        for kind in (UNDAMAGED, *DAMAGES)
    ),
]
