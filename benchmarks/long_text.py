"""Long texts, learned from the ends of three, beside trafilatura on the same pages.

    python -m benchmarks.long_text CORPUS

A site takes part if it has a `body.jsonl`, with a `page` and its `body` on each line.
"""

from __future__ import annotations

import argparse
import json
import tempfile
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from statistics import mean

from redundancy_spiders import extract, train
from redundancy_spiders.learning.evaluation.datasets import LabelledSite, find_sites
from redundancy_spiders.learning.evaluation.trials import EXAMPLES, NEW_DOMAIN
from redundancy_spiders.values.spelling import fold

_TYPED_WORDS = 8
_SHINGLE = 4


def bodies_of(site: LabelledSite) -> dict[str, str]:
    path = site.pages.with_name("body.jsonl")
    lines = path.read_text(encoding="utf-8").splitlines() if path.exists() else []
    return {line["page"]: line["body"] for line in map(json.loads, lines)}


def abridged(text: str) -> str:
    """A text as a user would give it."""
    words = text.split()
    ends = [*words[:_TYPED_WORDS], "…", *words[-_TYPED_WORDS:]]
    return " ".join(ends if len(words) > 2 * _TYPED_WORDS else words)


def shingles(text: str) -> Counter[tuple[str, ...]]:
    words = fold(text).split()
    return Counter(tuple(words[at : at + _SHINGLE]) for at in range(len(words) - _SHINGLE + 1))


def f1(given: Mapping[str, str], true: Mapping[str, str]) -> float:
    """Over runs of four words."""
    pairs = [(shingles(given[page]), shingles(true[page])) for page in true]
    right = sum((one & other).total() for one, other in pairs)
    return 2 * right / sum(one.total() + other.total() for one, other in pairs)


def scores(site: LabelledSite, folder: Path) -> tuple[float, float]:
    import trafilatura

    bodies = {f"https://site.test/{page}": body for page, body in bodies_of(site).items()}
    pages = {url: (folder / url.rpartition("/")[2]).read_bytes() for url in bodies}
    seeds = [{"url": url, "body": abridged(bodies.pop(url))} for url in list(bodies)[:EXAMPLES]]
    wrapper = train(NEW_DOMAIN, pages, seeds=seeds)
    ours = {url: "".join(i["body"] or "" for i in extract(wrapper, pages[url])) for url in bodies}
    theirs = {url: trafilatura.extract(pages[url], include_comments=False) or "" for url in bodies}
    return f1(ours, bodies), f1(theirs, bodies)


def main() -> None:
    parser = argparse.ArgumentParser(description="Compare long texts with trafilatura's.")
    parser.add_argument("corpus", type=Path)
    sites = [site for site in find_sites(parser.parse_args().corpus) if bodies_of(site)]
    with tempfile.TemporaryDirectory() as scratch:
        rows = {site.name: scores(site, site.unpacked(Path(scratch)).pages) for site in sites}
    rows["mean"] = mean(row[0] for row in rows.values()), mean(row[1] for row in rows.values())
    print("| Site | auto | trafilatura |\n|---|--:|--:|")
    for name, (ours, theirs) in rows.items():
        print(f"| {name} | {ours:.3f} | {theirs:.3f} |")


if __name__ == "__main__":
    main()
