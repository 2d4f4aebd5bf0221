"""Tables 1 to 3 of the DeepEL paper, on a corpus's result pages.

    python -m benchmarks.listings CORPUS

The baselines name no field, so Table 1 scores all three on text alone: a record is right when it
shows half of the values of a true record that no other has taken.
"""

from __future__ import annotations

import argparse
import re
import tempfile
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from pathlib import Path
from statistics import mean
from time import process_time

from benchmarks.baselines import mdr, roadrunner
from benchmarks.baselines.regions import Region, text_in
from benchmarks.timing import ROOT
from redundancy_spiders.learning.evaluation.datasets import LabelledSite, find_sites
from redundancy_spiders.learning.evaluation.scoring import Score, score_items
from redundancy_spiders.learning.evaluation.trials import suits
from redundancy_spiders.learning.evaluation.truth import TrueRecord
from redundancy_spiders.learning.methods import deepel
from redundancy_spiders.learning.methods.base import Learned, Sample
from redundancy_spiders.pages.decoding import decode, saved_charset
from redundancy_spiders.pages.page import Page
from redundancy_spiders.tables.domains.loading import load_domain
from redundancy_spiders.tables.domains.model import Domain
from redundancy_spiders.tables.model import FILLED
from redundancy_spiders.values.spelling import fold
from redundancy_spiders.wrappers.engine import Item, extract

Finder = Callable[[Sequence[Page], Domain], list[Region]]
"""Gives the records of each of a site's pages."""


def _deepel(pages: Sequence[Page], domain: Domain) -> list[Region]:
    parameters = deepel.Parameters()
    domain = deepel.with_similar_values(domain, pages, parameters)
    learner = deepel.relevant_structure(pages, domain, parameters)
    records = learner.site.records if learner else None
    return [[[node] for node in records.nodes(page)] if records else [] for page in pages]


FINDERS: dict[str, Finder] = {
    "RoadRunner": lambda pages, domain: list(map(roadrunner.find_records, pages)),
    "MDR": lambda pages, domain: list(map(mdr.find_records, pages)),
    "DeepEL": _deepel,
}


def count_right(texts: Iterable[str], truth: Sequence[TrueRecord]) -> int:
    def shown(record: TrueRecord, text: str) -> float:
        return mean(
            any(_bare(spelling) in text for value in values for spelling in value)
            for values in record.values.values()
        )

    left = [record for record in truth if record.values]
    for text in map(_bare, texts):
        if left and shown(best := max(left, key=lambda r: shown(r, text)), text) >= 0.5:
            left.remove(best)
    return sum(bool(record.values) for record in truth) - len(left)


def extraction(name: str, domain: Domain, sites: Sequence[LabelledSite]) -> list[object]:
    right = given = 0
    seconds = 0.0
    for site in sites:
        pages = _pages(site)
        started = process_time()
        regions = FINDERS[name](list(pages.values()), domain)
        seconds += process_time() - started
        for file, region in zip(pages, regions, strict=True):
            truth = [record for record in site.truth.records if record.page == file]
            right += count_right(map(text_in, region), truth)
            given += len(region)
    score = Score(right, given, sum(len(site.truth.records) for site in sites))
    return [name, domain.name, *_figures(score), f"{seconds:.1f}"]


def labelling(domain: Domain, items: Sequence[tuple[LabelledSite, list[Item]]]) -> list[object]:
    scores = [
        s for site, found in items for s in score_items(found, site.truth).attributes.values()
    ]
    return [domain.name, *_figures(Score(*map(sum, zip(*scores, strict=True))))]


def enrichment(
    domain: Domain, items: Sequence[tuple[LabelledSite, list[Item]]]
) -> Iterator[list[object]]:
    """These pages name what the paper's left out, so they are also read with that hidden."""
    for name in (name for name, each in domain.attributes.items() if each.implied_by):
        rows = []
        for site, shown in items:
            true = {s for r in site.truth.records for v in r.values.get(name, ()) for s in v}
            hidden = _items(site, domain, hidden=true)
            counts = *_filled(name, shown, site), *_filled(name, hidden, site)
            rows.append([len(site.truth.records), *counts])
            yield [site.name, name, *rows[-1]]
        yield [f"All of {domain.name}", name, *map(sum, zip(*rows, strict=True))]


def _filled(name: str, items: Sequence[Item], site: LabelledSite) -> tuple[int, int]:
    """In how many items an attribute was filled in, and in how many of them rightly."""
    kept = [item if name in (item.get(FILLED) or ()) else item | {name: None} for item in items]
    score = score_items(kept, site.truth).attributes.get(name)
    return sum(item[name] is not None for item in kept), score.right if score else 0


def tables(sites: Sequence[LabelledSite]) -> Iterator[str]:
    names = dict.fromkeys(site.domain for site in sites)
    by_domain = {load_domain(name): [s for s in sites if s.domain == name] for name in names}
    items = {d: [(site, _items(site, d)) for site in own] for d, own in by_domain.items()}
    yield from _table(
        "Approach|Domain|Precision|Recall|F1|CPU s",
        (extraction(name, *pair) for pair in by_domain.items() for name in FINDERS),
    )
    yield from _table("Domain|Precision|Recall|F1", (labelling(*pair) for pair in items.items()))
    yield from _table(
        "Site|Attribute|Records|Filled in|Rightly|Filled in when hidden|Rightly",
        (row for pair in items.items() for row in enrichment(*pair)),
    )


def _items(site: LabelledSite, domain: Domain, hidden: Collection[str] = ()) -> list[Item]:
    pages = list(_pages(site, hidden).values())
    outcome = deepel.DeepEl().learn([Sample(site.name, pages, kind="results")], domain)[site.name]
    if not isinstance(outcome, Learned):
        return []
    return [item for page in pages for item in extract(outcome.wrapper, page)]


def _pages(site: LabelledSite, hidden: Collection[str] = ()) -> dict[str, Page]:
    words = "|".join(map(re.escape, sorted(hidden, key=len, reverse=True)))
    pages = {}
    for name in dict.fromkeys(record.page for record in site.truth.records):
        body = (site.pages / name).read_bytes()
        html = decode(body, saved_charset(body))
        html = re.sub(rf"(?i)\b(?:{words})\b", "", html) if hidden else html
        pages[name] = Page.parse((site.pages / name).as_uri(), html)
    return pages


def _bare(text: str) -> str:
    return fold(text).replace(" ", "")


def _figures(score: Score) -> list[str]:
    return [f"{figure:.2f}" for figure in (score.precision, score.recall, score.f1)]


def _table(headings: str, rows: Iterable[list[object]]) -> Iterator[str]:
    names = headings.split("|")
    for row in (names, ["---"] * len(names), *rows):
        yield f"| {' | '.join(map(str, row))} |"
    yield ""


def main() -> None:
    parser = argparse.ArgumentParser(description="Remake the DeepEL paper's tables.")
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--out", type=Path, default=ROOT / "output/bench/listings")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        sites = [site for site in find_sites(options.corpus) if suits(site, "listings")]
        summary = "\n".join(tables([site.unpacked(Path(scratch)) for site in sites]))
    options.out.mkdir(parents=True, exist_ok=True)
    (options.out / "summary.md").write_text(summary, encoding="utf-8")
    print(summary)


if __name__ == "__main__":
    main()
