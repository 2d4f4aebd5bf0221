"""`scrapy evaluate`: score a feed, or compare methods on a labelled data set."""

from __future__ import annotations

import argparse
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from scrapy.exceptions import UsageError

from redundancy_spiders.cli.base import BaseCommand
from redundancy_spiders.errors import UserError

if TYPE_CHECKING:
    from redundancy_spiders.learning.evaluation.running import Result

_OUT = Path("output", "evaluation")
_GIVENS = {
    "table": "the domain's seeds.csv (the default)",
    "examples": "three records of each site",
    "builtin": "only the domain's name",
    "identifiers": "ten names",
    "listings": "only the domain's name, on result pages",
    "rows": "three typed rows of a result page",
    "columns": "the names of the columns",
    "blind": "nothing",
    "sheet": "nothing, and the whole table is judged",
    "paper": "20 training pages and 50 seeds, the comparison paper's protocol",
}


class Command(BaseCommand):
    usage = "FEED TRUTH | DATASET... [options]"
    summary = "Score a feed against true values, or compare methods on a data set"
    details = (
        "TRUTH is a truth.jsonl, or a table with a url column. DATASET is a folder of "
        "DOMAIN/SITE/pages/ and truth.jsonl, or SWDE's, or one domain or site of either."
    )

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        add = parser.add_argument
        add("--method", action="append", help="a method to train (may be repeated; default: auto)")
        givens = "; ".join(f"{name}: {meaning}" for name, meaning in _GIVENS.items())
        add("--given", choices=_GIVENS, metavar="WHAT", help=f"what training is given. {givens}")
        add("--attributes", metavar="A,B", help="score only these attributes")
        add("--wrong", action="store_true", help="show each wrong and each missed value")
        out = f"where to write tables and charts (default for a data set: {_OUT})"
        add("--out", type=Path, metavar="DIR", help=out)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        paths = [Path(argument) for argument in args]
        if missing := next((path for path in paths if not path.exists()), None):
            raise UserError(f"There is no file or folder at {missing}. Check the path.")
        if paths and all(path.is_dir() for path in paths):
            self._compare_methods(paths, opts)
        elif len(paths) != 2:
            raise UsageError("Give a feed and its truth, or a data set's folder.")
        elif opts.method or opts.given:
            raise UsageError("--method and --given are for a data set.")
        else:
            self._score_feed(paths[0], paths[1], opts)

    def _score_feed(self, feed: Path, truth: Path, opts: argparse.Namespace) -> None:
        from redundancy_spiders.learning.evaluation.comparison import MethodComparison
        from redundancy_spiders.learning.evaluation.feed import score_feed
        from redundancy_spiders.learning.evaluation.output import save_feed, show_feed
        from redundancy_spiders.learning.evaluation.running import Result

        scores = score_feed(feed, truth)
        wanted = _attributes(opts.attributes, list(scores.attributes))
        comparison = MethodComparison([Result("", "", feed.stem, scores.only(wanted))])
        show_feed(comparison, opts.wrong)
        if opts.out:
            save_feed(comparison, opts.out)

    def _compare_methods(self, folders: list[Path], opts: argparse.Namespace) -> None:
        from redundancy_spiders.learning.evaluation.comparison import MethodComparison
        from redundancy_spiders.learning.evaluation.datasets import find_sites
        from redundancy_spiders.learning.evaluation.output import (
            prepare_folder,
            save_methods,
            show_methods,
        )
        from redundancy_spiders.learning.evaluation.running import learner_for, run_trial
        from redundancy_spiders.learning.evaluation.trials import plan, suits

        learners = {method: learner_for(method) for method in opts.method or ["auto"]}
        sites = find_sites(*folders)
        usual = next((given for given in _GIVENS if any(suits(s, given) for s in sites)), "table")
        given = opts.given or usual
        trials = plan(given, sites)
        truths = [site.truth for trial in trials for site in trial.sites]
        wanted = _attributes(
            opts.attributes, [a for t in truths for a in (*t.attributes, *t.absent)]
        )
        folder = opts.out or _OUT
        prepare_folder(folder)
        print(f"Scoring {len(truths)} of {len(sites)} sites, --given {given}.", file=sys.stderr)
        results = []
        for trial in trials:
            for result in run_trial(trial, learners):
                _report_progress(result)
                results.append(replace(result, scores=result.scores.only(wanted)))
        comparison = MethodComparison(results)
        save_methods(comparison, folder)
        show_methods(comparison, opts.wrong)
        print(f"The results are in {folder}.")
        if all(result.failure for result in results):
            self.fail(f"No site gave a wrapper. {results[0].failure}")


def _attributes(option: str | None, labelled: list[str]) -> list[str]:
    if not labelled:
        raise UserError("No attribute has true values on a fifth of the records. Label more.")
    wanted = [name.strip() for name in option.split(",")] if option else labelled
    if unknown := [name for name in wanted if name not in labelled]:
        raise UserError(
            f"The truth does not score {unknown[0]!r}. "
            f"Choose from {', '.join(dict.fromkeys(labelled))}."
        )
    return wanted


def _report_progress(result: Result) -> None:
    outcome = f"failed. {result.failure}" if result.failure else "done"
    print(f"{result.domain}/{result.site}, {result.method}: {outcome}", file=sys.stderr)
