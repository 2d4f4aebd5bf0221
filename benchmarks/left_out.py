"""The default method's accuracy, with each site's whole domain left out of the fit.

    python -m benchmarks.left_out CORPUS [--only sheet] [--every 4]

It uses the weights that `python -m benchmarks.fitting` leaves in output/left-out.
"""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Iterator, Sequence
from itertools import combinations
from multiprocessing import get_context
from pathlib import Path
from statistics import mean

from benchmarks.experiments import Experiment, Part
from redundancy_spiders.learning.evaluation.datasets import LabelledSite, find_sites
from redundancy_spiders.learning.evaluation.running import Result
from redundancy_spiders.learning.learner.ranker import WEIGHTS_VARIABLE, shipped_weights

LEFT_OUT = Path(__file__).parents[1] / "output/left-out"
RIGHT, WRONG = 0.95, 0.8
"""A column is right from the first F1, and wrong below the second."""
_SCORED_PAGES = 60

EXPERIMENTS = [
    Experiment("sheet", "sheet", ("auto",)),
    Experiment("blind-detail", "blind", ("auto",), most_records=_SCORED_PAGES, lists=False),
    Experiment("columns-results", "columns", ("auto",), lists=True),
    Experiment("columns-detail", "columns", ("auto",), most_records=_SCORED_PAGES, lists=False),
    *(Experiment(given, given, ("auto",)) for given in ("rows", "listings")),
    *(
        Experiment(given, given, ("auto",), most_records=_SCORED_PAGES)
        for given in ("examples", "table", "builtin", "identifiers")
    ),
]


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure accuracy on domains left out of the fit.")
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--only", nargs="+", choices=[each.name for each in EXPERIMENTS])
    parser.add_argument("--every", type=int, default=1, metavar="N", help="take each Nth trial")
    parser.add_argument("--verbose", action="store_true", help="name the columns that are wrong")
    options = parser.parse_args()
    if not LEFT_OUT.is_dir():
        sys.exit("Error: there are no left-out weights. Run `make ranker` first.")
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    sites = find_sites(options.corpus)
    print(
        "| Given | Sites | F1 | Tables wholly right | Wrong columns doubted | Right ones doubted |"
    )
    print("|---|--:|--:|--:|--:|--:|")
    for experiment in (each for each in EXPERIMENTS if each.name in (options.only or [each.name])):
        with get_context("spawn").Pool(maxtasksperchild=20) as pool:
            parts = pool.map(_run, list(experiment.parts(sites))[:: options.every], 1)
        results = [result for part in parts for result in part]
        print(_row(experiment.name, results), flush=True)
        if experiment.given == "sheet":
            print(_names_and_order(results, sites), flush=True)
        for result in results if options.verbose else ():
            wrong = {n: round(s.f1, 2) for n, s in result.scores.attributes.items() if s.f1 < RIGHT}
            print(f"{result.domain}/{result.site}", result.failure or wrong, file=sys.stderr)


def _run(part: Part) -> list[Result]:
    os.environ[WEIGHTS_VARIABLE] = str(LEFT_OUT / f"{part.trial.sites[0].domain}.json")
    shipped_weights.cache_clear()
    return part.run()


def _row(name: str, results: Sequence[Result]) -> str:
    tables = [[score.f1 for score in result.scores.attributes.values()] for result in results]
    columns = [pair for result in results for pair in _given_columns(result)]
    wrong = [is_doubted for f1, is_doubted in columns if f1 < WRONG]
    right = [is_doubted for f1, is_doubted in columns if f1 >= RIGHT]
    cells = [
        name,
        len(results),
        f"{mean(f1 for table in tables for f1 in table):.3f}",
        sum(min(table, default=0) >= RIGHT for table in tables),
        *(f"{sum(marks)} of {len(marks)}" for marks in (wrong, right)),
    ]
    return f"| {' | '.join(map(str, cells))} |"


def _given_columns(result: Result) -> Iterator[tuple[float, bool]]:
    for name, score in result.scores.attributes.items():
        if score.given:
            yield score.f1, result.scores.served_by.get(name, name) in result.doubtful


def _names_and_order(results: Sequence[Result], sites: Sequence[LabelledSite]) -> str:
    truths = {(site.domain, site.name): site.truth for site in sites}
    alike, in_order = [], []
    for result in results:
        served = result.scores.served_by
        fullest = max(truths[result.domain, result.site].records, key=lambda r: len(r.values))
        names = [name for name in fullest.values if name in served]
        alike += [not set(name.split("_")).isdisjoint(served[name].split("_")) for name in names]
        in_order += [a < b for a, b in combinations(map(list(served).index, names), 2)]
    return (
        f"Of its columns, {mean(alike):.0%} share a word with the label's name, "
        f"and {mean(in_order):.0%} of pairs stand in the labels' order."
    )


if __name__ == "__main__":
    main()
