"""Running a trial: train with each method, extract from the labelled pages, and score."""

from __future__ import annotations

import logging
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import TypeAlias

from redundancy_spiders.errors import UserError
from redundancy_spiders.learning.evaluation.datasets import LabelledSite
from redundancy_spiders.learning.evaluation.scoring import SiteScores, score_items, score_sheet
from redundancy_spiders.learning.evaluation.seeds import write_seeds
from redundancy_spiders.learning.evaluation.trials import PAGE, Trial
from redundancy_spiders.learning.methods import method_named
from redundancy_spiders.learning.methods.base import Failed
from redundancy_spiders.learning.sampling.visits import read_stored
from redundancy_spiders.learning.training.finishing import Trained
from redundancy_spiders.learning.training.trainer import train_archives
from redundancy_spiders.pages.page import Page
from redundancy_spiders.sites.sources import Archive
from redundancy_spiders.sites.sources.folder import Files, Folder
from redundancy_spiders.tables.domains.loading import load_domain
from redundancy_spiders.tables.model import Row
from redundancy_spiders.wrappers.engine import Item, extract
from redundancy_spiders.wrappers.model import Wrapper

logger = logging.getLogger(__name__)

Extractor: TypeAlias = Callable[[Page, str], list[Item]]
"""Gives a page's items from its tree or, for another program, from its HTML."""
Learner: TypeAlias = Callable[[Trial], Mapping[str, Extractor | Failed]]


@dataclass(frozen=True)
class Result:
    """How one method did on one site."""

    method: str
    domain: str
    site: str
    scores: SiteScores
    training_seconds: float = 0
    """Its share of the training, which is one for all the sites of a trial."""
    extraction_seconds: float = 0
    failure: str | None = None
    doubtful: tuple[str, ...] = ()
    """The columns that the method marked so."""


def learner_for(method: str) -> Learner:
    """Learns the wrappers that `scrapy train --method` would."""
    method_named(method)  # Refuses an unknown name, and loads its libraries before any timing.
    return partial(_train, method)


def run_trial(trial: Trial, learners: Mapping[str, Learner]) -> list[Result]:
    """A result for each site and method. One that fails or crashes has missed every value."""
    with tempfile.TemporaryDirectory() as scratch:
        trial = replace(trial, sites=[site.unpacked(Path(scratch)) for site in trial.sites])
        seconds: dict[str, float] = defaultdict(float)
        learned = {}
        for method, learner in learners.items():
            with _timed(seconds, method):
                learned[method] = _learn(learner, trial)
        return [
            replace(result, training_seconds=seconds[result.method] / len(trial.sites))
            for site in trial.sites
            for result in _try_on(site, trial, {m: learned[m][site.name] for m in learned})
        ]


def train_trial(method: str, trial: Trial) -> dict[str, Trained | Failed]:
    """An outcome for each of a trial's sites, whose pages must be unpacked."""
    with tempfile.TemporaryDirectory() as scratch:
        domain = load_domain(
            trial.domain, _seeds_files(trial, Path(scratch)), trial.columns, trial.is_blind
        )
    archives: dict[str, Archive] = {site.name: _archive(site) for site in trial.sites}
    for site in trial.sites:
        if names := trial.training_pages.get(site.name):
            archives[site.name] = Files(site.pages / name for name in names)
    labels = trial.labels if method == "aerd" else None
    return train_archives(archives, domain, method, labels=labels)


def _train(method: str, trial: Trial) -> dict[str, Extractor | Failed]:
    return {
        site: outcome if isinstance(outcome, Failed) else _Applied(outcome.wrapper)
        for site, outcome in train_trial(method, trial).items()
    }


@dataclass(frozen=True)
class _Applied:
    wrapper: Wrapper

    def __call__(self, page: Page, html: str) -> list[Item]:
        return extract(self.wrapper, page)

    @property
    def doubtful(self) -> tuple[str, ...]:
        return tuple(name for name, field in self.wrapper.attributes.items() if field.is_doubtful)


def _seeds_files(trial: Trial, scratch: Path) -> list[Path]:
    if trial.seeds is None:
        return []
    if isinstance(trial.seeds, Path):
        return [trial.seeds]
    return [write_seeds(scratch / "seeds.csv", [_linked(row, trial) for row in trial.seeds])]


def _linked(row: Row, trial: Trial) -> Row:
    if PAGE not in row:
        return row
    values = {name: cell for name, cell in row.items() if name != PAGE}
    return {"url": ((trial.sites[0].pages / row[PAGE][0]).as_uri(),), **values}


def _learn(learner: Learner, trial: Trial) -> Mapping[str, Extractor | Failed]:
    try:
        return learner(trial)
    except UserError as error:
        failure = Failed(str(error))
    except Exception as error:
        logger.debug("Training crashed.", exc_info=True)
        failure = Failed(f"Training crashed with {error!r}.")
    return {site.name: failure for site in trial.sites}


def _try_on(
    site: LabelledSite, trial: Trial, outcomes: Mapping[str, Extractor | Failed]
) -> list[Result]:
    """Each page is parsed once, and every method is charged for it."""
    failures = {m: outcome.reason for m, outcome in outcomes.items() if isinstance(outcome, Failed)}
    extractors = {m: outcome for m, outcome in outcomes.items() if not isinstance(outcome, Failed)}
    items: dict[str, list[Item]] = defaultdict(list)
    seconds: dict[str, float] = defaultdict(float)
    for url, html in _pages(site) if extractors else ():
        with _timed(seconds, *extractors):
            page = Page.parse(url, html)
        for method, extractor in extractors.items():
            try:
                with _timed(seconds, method):
                    items[method] += extractor(page, html)
            except Exception as error:
                logger.debug("Extraction crashed.", exc_info=True)
                failures.setdefault(method, f"Extraction crashed on {url} with {error!r}.")
    return [
        Result(
            method,
            site.domain,
            site.name,
            score_sheet(items[method], site.truth)
            if trial.is_whole
            else score_items(items[method], site.truth, trial.discovers),
            extraction_seconds=seconds[method],
            failure=failures.get(method),
            doubtful=outcome.doubtful if isinstance(outcome, _Applied) else (),
        )
        for method, outcome in outcomes.items()
    ]


def _archive(site: LabelledSite) -> Archive:
    """Its HTML pages or, where it has none, an API's replies."""
    folder = Folder(site.pages)
    return folder if any(folder.urls()) else Folder(site.pages, of_json=True)


def _pages(site: LabelledSite) -> Iterator[tuple[str, str]]:
    """The URL and the HTML of each labelled page that can be read."""
    archive = _archive(site)
    for name in dict.fromkeys(record.page for record in site.truth.records):
        if fetched := read_stored(archive, (site.pages / name).as_uri()):
            yield fetched.url, fetched.html


@contextmanager
def _timed(seconds: dict[str, float], *methods: str) -> Iterator[None]:
    start = perf_counter()
    yield
    for method in methods:
        seconds[method] += perf_counter() - start
