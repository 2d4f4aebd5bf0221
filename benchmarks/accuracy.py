"""Every accuracy figure, from a labelled corpus.

    python -m benchmarks.accuracy CORPUS [--only table/movies --only damage] [--jobs 2]

Each part is saved as it ends, so a second run does only what is left, or what the code has changed
under. OUT/summary.md gives the means; OUT/EXPERIMENT/ has the tables and the charts.
"""

from __future__ import annotations

import argparse
import hashlib
import os
import resource
import sys
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import msgspec

from benchmarks.experiments import EXPERIMENTS, Experiment, Part
from benchmarks.peer import PEERS
from redundancy_spiders.errors import UserError
from redundancy_spiders.learning.evaluation.datasets import find_sites
from redundancy_spiders.learning.evaluation.running import Result

ROOT = Path(__file__).parents[1]


class Saved(NamedTuple):
    """A part that has run."""

    fingerprint: str
    megabytes: int
    results: list[Result]


class Store:
    """The parts that have run, a file for each."""

    def __init__(self, folder: Path, corpus: Path) -> None:
        self._folder = folder
        self.fingerprint = _fingerprint(corpus)

    def load(self, part: Part) -> Saved | None:
        try:
            return msgspec.json.decode(self._path(part).read_bytes(), type=Saved)
        except (OSError, msgspec.DecodeError):
            return None

    def is_current(self, part: Part) -> bool:
        saved = self.load(part)
        return saved is not None and saved.fingerprint == self.fingerprint

    def run(self, part: Part) -> Saved:
        results = part.run()
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        saved = Saved(self.fingerprint, peak >> (20 if sys.platform == "darwin" else 10), results)
        self._path(part).parent.mkdir(parents=True, exist_ok=True)
        self._path(part).write_bytes(msgspec.json.encode(saved))
        return saved

    def _path(self, part: Part) -> Path:
        methods, records = "+".join(part.experiment.methods), part.experiment.most_records
        return self._folder / f"{part.name}.{methods}.{records or 'all'}.json"


def main() -> None:
    options = _options()
    store = Store(options.out / "parts", options.corpus)
    sites = find_sites(options.corpus)
    experiments = _experiments(options.method, options.most_records)
    parts = [part for each in experiments for part in list(each.parts(sites))[:: options.every]]
    chosen = [part for part in parts if part.name.startswith(tuple(options.only or [""]))]
    if not chosen:
        raise UserError(f"No part is called so. Choose from {', '.join(p.name for p in parts)}.")
    is_done = store.load if options.keep else store.is_current
    _run([part for part in chosen if not is_done(part)], store, options.jobs)
    summary = "\n".join(_summary(parts, store, options.out)) + "\n"
    (options.out / "summary.md").write_text(summary, encoding="utf-8")
    print(summary)


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description="Measure accuracy on a labelled corpus.")
    add = parser.add_argument
    add("corpus", type=Path)
    add("--only", action="append", metavar="PREFIX", help="of EXPERIMENT/DOMAIN/SITE")
    add("--method", action="append", help="run only this one of each experiment's methods")
    add("--most-records", type=int, metavar="N", help="score the first N records of each site")
    add("--every", type=int, default=1, metavar="N", help="take each Nth part of an experiment")
    add("--jobs", type=int, default=os.cpu_count(), help="parts at once (default: one a core)")
    add("--keep", action="store_true", help="keep the parts that ran before the code changed")
    add("--out", type=Path, default=ROOT / "output/bench/accuracy")
    return parser.parse_args()


def _experiments(only: Sequence[str] | None, most_records: int | None) -> Iterator[Experiment]:
    for experiment in EXPERIMENTS:
        methods = tuple(method for method in experiment.methods if method in (only or [method]))
        lacking = [name for name in methods if name in PEERS and not find_spec(PEERS[name].needs)]
        for name in lacking:
            print(f"Leaving out {name}: pip install '.[bench]' to include it.", file=sys.stderr)
        if methods := tuple(method for method in methods if method not in lacking):
            yield replace(
                experiment, methods=methods, most_records=most_records or experiment.most_records
            )


def _run(parts: list[Part], store: Store, jobs: int) -> None:
    """The longest go first. Each has a process of its own, which shows its peak memory."""
    parts.sort(key=lambda part: -len(part.trial.sites) * len(part.experiment.methods))
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    with (
        tempfile.TemporaryDirectory() as scratch,
        ProcessPoolExecutor(jobs, max_tasks_per_child=1) as pool,
    ):
        sites = {site.pages: site for part in parts for site in part.trial.sites}
        pages = {packed: site.unpacked(Path(scratch)).pages for packed, site in sites.items()}
        running = {}
        for part in parts:
            unpacked = [replace(site, pages=pages[site.pages]) for site in part.trial.sites]
            running[
                pool.submit(store.run, replace(part, trial=replace(part.trial, sites=unpacked)))
            ] = part
        try:
            for number, done in enumerate(as_completed(running), 1):
                scores = ", ".join(_scores(running[done], done.result().results))
                print(f"[{number}/{len(parts)}] {running[done].name}: {scores}", file=sys.stderr)
        finally:
            pool.shutdown(cancel_futures=True)


def _scores(part: Part, results: list[Result]) -> Iterator[str]:
    for method in part.experiment.methods:
        own = [result for result in results if result.method == method]
        f1 = mean(
            [score.f1 for result in own for score in result.scores.attributes.values()] or [0]
        )
        failed = sum(result.failure is not None for result in own)
        yield f"{method} {f1:.3f}" + (f" ({failed} failed)" if failed else "")


def _summary(parts: list[Part], store: Store, out: Path) -> Iterator[str]:
    # Imported here, so that the workers start without pandas.
    from redundancy_spiders.learning.evaluation.comparison import MethodComparison
    from redundancy_spiders.learning.evaluation.output import save_methods

    headings = "Sites|Failed|Precision|Recall|F1|Worst site|Records F1|Median columns"
    headings += "|Train s|Longest s|Peak MB"
    yield f"| Experiment | Method | {headings.replace('|', ' | ')} |"
    yield "|---|---|" + "--:|" * len(headings.split("|"))
    for experiment in dict.fromkeys(part.experiment for part in parts):
        loaded = [store.load(part) for part in parts if part.experiment == experiment]
        if not (saved := list(filter(None, loaded))):
            continue
        comparison = MethodComparison([result for part in saved for result in part.results])
        save_methods(comparison, out / experiment.name)
        name = experiment.name
        if len(saved) < len(loaded):
            name += f" ({len(saved)} of {len(loaded)} parts)"
        if any(part.fingerprint != store.fingerprint for part in saved):
            name += " (earlier code)"
        for row in comparison.means.drop_duplicates("method", keep="last").itertuples():
            sites = comparison.sites[comparison.sites["method"] == row.method]
            quality = (row.precision, row.recall, row.f1, row.worst_site_f1, row.records_f1)
            cells = [
                *(name, row.method, row.sites, (sites["failure"] != "").sum()),
                *(f"{figure:.3f}" for figure in quality),
                f"{sites['columns'].median():g}",
                *(
                    f"{seconds:.1f}"
                    for seconds in (row.training_seconds, sites["training_seconds"].max())
                ),
                max(part.megabytes for part in saved),
            ]
            yield f"| {' | '.join(map(str, cells))} |"


def _fingerprint(corpus: Path) -> str:
    """Changes with the corpus's place, the code and the built-in domains."""
    patterns = ("redundancy_spiders/**/*.py", "benchmarks/*.py", "seeds/*/*.*", "seeds/*/values/*")
    digest = hashlib.sha256(bytes(corpus.resolve()))
    for path in sorted(
        path for pattern in patterns for path in ROOT.glob(pattern) if path.is_file()
    ):
        digest.update(path.read_bytes())
    return digest.hexdigest()


if __name__ == "__main__":
    try:
        main()
    except UserError as error:
        sys.exit(f"Error: {error}")
