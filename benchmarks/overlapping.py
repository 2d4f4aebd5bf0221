"""WEIR's time and memory on two overlapping sites of long pages, from ten names.

    python -m benchmarks.overlapping CORPUS [--only factbook]

The corpus has one factbook, so its partner is a copy with other tags, classes and ids. That is
the hardest case: each of a page's thousand texts has a partner on the other site.
"""

from __future__ import annotations

import argparse
import re
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import mean
from time import process_time

from benchmarks.timing import time_scrapy
from redundancy_spiders.learning.evaluation.datasets import LabelledSite, find_sites
from redundancy_spiders.learning.evaluation.scoring import MOST_COLUMNS, score_items
from redundancy_spiders.learning.evaluation.seeds import write_seeds
from redundancy_spiders.learning.evaluation.trials import GIVENS
from redundancy_spiders.pages.decoding import decode, saved_charset
from redundancy_spiders.pages.page import Page
from redundancy_spiders.wrappers.engine import extract
from redundancy_spiders.wrappers.files import load_wrapper
from redundancy_spiders.wrappers.model import Wrapper

PAIRS = {
    "factbook": ["countries/factbook-2016"],
    "encyclopedia": ["movies/wikipedia", "movies/imdb-2017"],
}
"""A site alone is paired with a copy of it."""

_SCORED_RECORDS = 40


def restyled(site: LabelledSite, folder: Path) -> LabelledSite:
    """The same texts in markup that the site's own rules do not fit."""
    folder.mkdir()
    for file in site.pages.iterdir():
        html = re.sub(rb"<(/?)div\b", rb"<\1section", file.read_bytes())
        (folder / file.name).write_bytes(re.sub(rb'\b(class|id)="', rb'\1="x', html))
    return replace(site, name="copy", pages=folder)


def measured(sites: Sequence[LabelledSite], scratch: Path) -> list[object]:
    (trial,) = GIVENS["identifiers"](list(sites))
    assert isinstance(trial.seeds, Sequence)
    seeds = write_seeds(scratch / "names.csv", trial.seeds)
    locations = [f"{site.name}={site.pages}" for site in sites]
    options = "--method", "weir", "--seeds", seeds, "--out", scratch
    cost = time_scrapy("train", trial.domain, *locations, *options, cwd=scratch)
    files = [file for site in sites for file in site.pages.iterdir()]
    started = process_time()
    for file in files:
        _parsed(file)
    parsing = process_time() - started
    wrappers = {site: load_wrapper(scratch / f"{site.name}.json") for site in sites}
    f1 = mean(score for site in sites for score in _scores(site, wrappers[site]))
    figures = f"{cost.cpu:.0f}", f"{cost.cpu / parsing:.0f}", f"{cost.megabytes:.0f}"
    return [len(files), *figures, len(wrappers[sites[0]].attributes), f"{f1:.2f}"]


def _scores(site: LabelledSite, wrapper: Wrapper) -> Iterator[float]:
    """Each true attribute's F1 in the best of all columns. Scoring alone looks at the first few."""
    truth = replace(site.truth, records=site.truth.records[:_SCORED_RECORDS])
    pages = (_parsed(site.pages / record.page) for record in truth.records)
    items = [item for page in pages for item in extract(wrapper, page)]
    names = list(wrapper.attributes)
    batches = []
    for at in range(0, len(names), MOST_COLUMNS):
        kept = ["url", *names[at : at + MOST_COLUMNS]]
        narrow = ({name: item[name] for name in kept} for item in items)
        batches.append(score_items(narrow, truth, discovered=True).attributes)
    return (max(batch[name].f1 for batch in batches) for name in truth.attributes)


def _parsed(file: Path) -> Page:
    body = file.read_bytes()
    return Page.parse(file.as_uri(), decode(body, saved_charset(body)))


def main() -> None:
    parser = argparse.ArgumentParser(description="Time WEIR on sites of long pages.")
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--only", action="append", choices=PAIRS)
    options = parser.parse_args()
    print("| Sites | Pages | CPU s | Over parsing them | Peak MB | Columns | F1 |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    for name in options.only or PAIRS:
        with tempfile.TemporaryDirectory() as folder:
            scratch = Path(folder)
            found = find_sites(*(options.corpus / site for site in PAIRS[name]))
            sites = [site.unpacked(scratch) for site in found]
            if len(sites) == 1:
                sites.append(restyled(sites[0], scratch / "copy"))
            print(f"| {' | '.join(map(str, [name, *measured(sites, scratch)]))} |", flush=True)


if __name__ == "__main__":
    main()
