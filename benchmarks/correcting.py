"""What `scrapy fix` gains, when each wrong column is answered with one true value.

    python -m benchmarks.correcting CORPUS [--only rows/books] [--most-pages 40] [--jobs 2]

A site is trained from three typed records. Then, at most three times, its worst column gets the
true value of the first record where it is wrong. A refused answer counts as one of the three.
"""

from __future__ import annotations

import argparse
import os
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from benchmarks.timing import ROOT
from redundancy_spiders.errors import UserError
from redundancy_spiders.learning.evaluation.datasets import LabelledSite, find_sites
from redundancy_spiders.learning.evaluation.matching import Item as ScoredItem
from redundancy_spiders.learning.evaluation.matching import ItemPair, pair_with_truth
from redundancy_spiders.learning.evaluation.running import train_trial
from redundancy_spiders.learning.evaluation.scoring import SiteScores, score_items
from redundancy_spiders.learning.evaluation.trials import Trial, plan, suits
from redundancy_spiders.learning.methods.base import Failed
from redundancy_spiders.learning.training.correcting.fixing import fix, read_correction
from redundancy_spiders.learning.training.correcting.kept import KeptSample
from redundancy_spiders.pages.page import Page
from redundancy_spiders.sites.sources.folder import Folder
from redundancy_spiders.tables.cells import join_values
from redundancy_spiders.wrappers.engine import Item, extract
from redundancy_spiders.wrappers.model import Wrapper

GIVENS = ("rows", "examples")
MOST_ANSWERS = 3


class Outcome(NamedTuple):
    name: str
    before: float
    after: float
    answers: list[str]
    refused: int = 0
    moved: int = 0
    """How often a column that was not named gave other values after an answer."""


class User:
    """Knows the truth of a site, and corrects its wrapper."""

    def __init__(self, site: LabelledSite, wrapper: Wrapper) -> None:
        self._site, self.wrapper = site, wrapper
        self._kept = KeptSample(wrapper, Folder(site.pages), None)
        names = dict.fromkeys(record.page for record in site.truth.records)
        pages = {name: self._kept.page((site.pages / name).as_uri()) for name in names}
        self._pages = {name: page for name, page in pages.items() if page}
        self._asked: set[tuple[str, ...]] = set()
        self.items = self._extracted()

    @property
    def scores(self) -> SiteScores:
        return score_items(self.items, self._site.truth)

    def next_answer(self) -> tuple[Page, list[str]] | None:
        """A page and the arguments for it, the corrected attribute first."""
        scores = self.scores.attributes
        wrong = sorted((n for n in scores if scores[n].f1 < 1), key=lambda name: scores[name].f1)
        mistakes = self.scores.mistakes
        truth = self._site.truth
        pairs = pair_with_truth(map(_scored, self.items), truth)
        pairs = [p for p in pairs if all(p.true is not each.values for each in truth.given)]
        for name in (name for name in wrong if name != "link" or name in self.wrapper.attributes):
            pages = {mistake.page for mistake in mistakes if mistake.attribute == name}
            for pair in (p for p in pairs if p.page in pages and p.given and p.agreement):
                _, extra, missed = pair.compare(name, name)
                arguments = [_argument(name, pair), *self._telling(name, pair)]
                if (extra or missed) and (pair.page, *arguments) not in self._asked:
                    self._asked.add((pair.page, *arguments))
                    return self._pages[pair.page], arguments
        return None

    def correct(self, page: Page, arguments: Sequence[str]) -> int:
        """Run the correction as the command does, and count the other columns that it moved."""
        correction = read_correction(arguments, self.wrapper)
        name = next(iter(correction.values))
        sample = self._kept.pages(self.wrapper)
        forget = name in self._site.truth.absent
        others = [other for other in self.wrapper.attributes if other != name]
        self.wrapper = fix(self.wrapper, page, sample, correction, forget).wrapper
        before, self.items = self.items, self._extracted()
        return sum(_column(before, other) != _column(self.items, other) for other in others)

    def _telling(self, name: str, pair: ItemPair) -> list[str]:
        """On a result page, the record's link or else the longest value that is right already."""
        if not (records := self.wrapper.records):
            return []
        if pair.given.get("link") and not records.shared_links:
            return [f"link={pair.given['link'][0]}"]
        right = (n for n in pair.true if n != name and not any(pair.compare(n, n)[1:]))
        spelled = (f"{n}={join_values(map(str, pair.given[n]))}" for n in right if n != "link")
        return sorted(spelled, key=lambda argument: len(argument.partition("=")[2]))[-1:]

    def _extracted(self) -> list[Item]:
        return [item for page in self._pages.values() for item in extract(self.wrapper, page)]


def run(name: str, trial: Trial) -> Outcome:
    with tempfile.TemporaryDirectory() as scratch:
        site = trial.sites[0].unpacked(Path(scratch))
        trained = train_trial("auto", replace(trial, sites=[site]))[site.name]
        if isinstance(trained, Failed):
            return Outcome(name, 0, 0, [])
        user = User(site, trained.wrapper)
        before = _f1(user.scores)
        answers: list[str] = []
        refused = moved = 0
        while len(answers) < MOST_ANSWERS and (answer := user.next_answer()):
            try:
                moved += user.correct(*answer)
                result = f"{_f1(user.scores):.3f}"
            except UserError as error:
                refused, result = refused + 1, f"refused: {error}"
            answers.append(f"{answer[0].url.rpartition('/')[2]} {answer[1][0]:.80} → {result}")
        return Outcome(name, before, _f1(user.scores), answers, refused, moved)


def summary(outcomes: Sequence[Outcome]) -> Iterator[str]:
    by_given: dict[str, list[Outcome]] = defaultdict(list)
    for outcome in outcomes:
        by_given[outcome.name.partition("/")[0]].append(outcome)
    headings = "Given|Sites|F1 before|F1 after|Answers|Refused|Sites worse|Other columns moved"
    yield f"| {headings.replace('|', ' | ')} |"
    yield "|---|" + "--:|" * 7
    for given, own in by_given.items():
        cells = [
            *(given, len(own)),
            *(f"{mean(each.before for each in own):.3f}", f"{mean(o.after for o in own):.3f}"),
            sum(len(each.answers) for each in own),
            sum(each.refused for each in own),
            sum(each.after < each.before for each in own),
            sum(each.moved for each in own),
        ]
        yield f"| {' | '.join(map(str, cells))} |"


def _f1(scores: SiteScores) -> float:
    """As in the accuracy benchmark, an invented column counts as 0 for as long as it is there."""
    return mean(score.f1 for score in scores.attributes.values())


def _argument(name: str, pair: ItemPair) -> str:
    return f"{name}={join_values(spellings[0] for spellings in pair.true.get(name, ()))}"


def _scored(item: Item) -> ScoredItem:
    cells = {name: cell if isinstance(cell, list) else [cell] for name, cell in item.items()}
    return ScoredItem({name: [v for v in cell if v is not None] for name, cell in cells.items()})


def _column(items: Sequence[Item], name: str) -> list[object]:
    return [(item["url"], item[name]) for item in items if item.get(name) is not None]


def _trials(options: argparse.Namespace) -> Mapping[str, Trial]:
    sites = find_sites(options.corpus)
    if options.most_pages:
        sites = [s for s in sites if len({r.page for r in s.truth.records}) <= options.most_pages]
    trials = {
        f"{given}/{trial.sites[0].domain}/{trial.sites[0].name}": trial
        for given in GIVENS
        if any(suits(site, given) for site in sites)
        for trial in plan(given, sites)
    }
    return {name: t for name, t in trials.items() if name.startswith(tuple(options.only or [""]))}


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure corrections on a labelled corpus.")
    add = parser.add_argument
    add("corpus", type=Path)
    add("--only", action="append", metavar="PREFIX", help="of GIVEN/DOMAIN/SITE")
    add("--most-pages", type=int, help="leave out the sites with more labelled pages")
    add("--jobs", type=int, default=os.cpu_count(), help="sites at once (default: one a core)")
    add("--out", type=Path, default=ROOT / "output/bench/correcting")
    options = parser.parse_args()
    if not (trials := _trials(options)):
        parser.error("No site is left. --only takes the start of a name such as rows/books/SITE.")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    outcomes = []
    with ProcessPoolExecutor(options.jobs) as pool:
        for outcome in pool.map(run, trials, trials.values()):
            heading = f"{outcome.name}: {outcome.before:.3f} → {outcome.after:.3f}"
            heading += f", other columns moved: {outcome.moved}"
            print(heading, *outcome.answers, sep="\n  ", flush=True)
            outcomes.append(outcome)
    text = "\n".join(summary(outcomes)) + "\n"
    options.out.mkdir(parents=True, exist_ok=True)
    (options.out / "summary.md").write_text(text, encoding="utf-8")
    print(text)


if __name__ == "__main__":
    main()
