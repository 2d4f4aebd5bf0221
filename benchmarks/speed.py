"""Every speed figure, each as a ratio of two things that are timed in the same run.

    python -m benchmarks.speed CORPUS [--only crawl --only training] [--repeats 3]

Rivals take turns, and the best time of each counts. The table also goes to OUT/summary.md.
"""

from __future__ import annotations

import argparse
import csv
import json
import random
import time
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, partial
from importlib.util import find_spec
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from typing import NamedTuple, TypeVar

from parsel import Selector

from benchmarks.big_mirror import write_mirror
from benchmarks.timing import ROOT, Cost, time_scrapy
from redundancy_spiders.pages.decoding import decode
from redundancy_spiders.pages.page import Page
from redundancy_spiders.wrappers.engine import extract
from redundancy_spiders.wrappers.files import load_wrapper

SITE = "books/christianbook"
"""The corpus's largest site, and the one that `hand_written.py` is for."""
PARTS = ("crawl", "training", "autoscraper", "applying", "pages", "seeds")

_PAGES_APPLIED = 100
_PAGES_FOR_AUTOSCRAPER = 50
_EXAMPLES = 3

_T = TypeVar("_T")


class Row(NamedTuple):
    measure: str
    goal: str
    wall: float
    cpu: float
    detail: str

    def __str__(self) -> str:
        return (
            f"| {self.measure} | {self.goal} | {self.wall:.2f} | {self.cpu:.2f} | {self.detail} |"
        )


def compare(measure: str, goal: str, this: Cost, that: Cost, detail: str = "") -> Row:
    detail = detail or f"{this.wall:.1f} s against {that.wall:.1f} s"
    return Row(measure, goal, this.wall / that.wall, this.cpu / that.cpu, detail)


class Benchmark:
    """Each of `PARTS` is a method that yields rows."""

    def __init__(self, corpus: Path, scratch: Path, repeats: int, mirror_pages: int) -> None:
        self._corpus = corpus
        self._scratch = scratch
        self._repeats = repeats
        self._mirror_pages = mirror_pages
        self._site = corpus / SITE
        self._seeds = self._site.parent / "seeds.csv"
        self._files = sorted((self._site / "pages").glob("*.html"))

    def crawl(self) -> Iterator[Row]:
        ours, by_hand, parsing = self._race
        yield compare("Crawl, against the hand-written spider", "at most 1.0", ours, by_hand)
        yield compare("The hand-written spider, against parsel's parse", "", by_hand, parsing)

    def training(self) -> Iterator[Row]:
        measure = "Training, against the hand-written spider's crawl"
        yield compare(measure, "at most 1.5", self._training, self._race[1])

    def autoscraper(self) -> Iterator[Row]:
        """Its parsing and extraction against ours, and against our whole crawl."""
        if not find_spec("autoscraper"):
            print("autoscraper is left out: install the `bench` extra.")
            return
        from autoscraper import AutoScraper

        scraper = AutoScraper()
        for line in (self._site / "truth.jsonl").read_text("utf-8").splitlines()[:_EXAMPLES]:
            record = json.loads(line)
            wanted = {name: _first_spellings(values) for name, values in record["values"].items()}
            html = _read(self._site / "pages" / record["page"])
            scraper.build(html=html, wanted_dict=wanted, update=True)
        texts = list(map(_read, self._files[:_PAGES_FOR_AUTOSCRAPER]))
        wrapper = load_wrapper(self._wrapper(self._site, "raced"))
        rivals = (
            lambda html: scraper.get_result_exact(html=html, group_by_alias=True),
            lambda html: extract(wrapper, Page.parse("https://example.com/", html)),
        )
        costs = self._best(*(partial(_time, rival, texts) for rival in rivals))
        theirs, alike = (_each(cost, len(texts)) for cost in costs)
        whole = _each(self._race[0], len(self._files))
        for what, goal, ours in (("Pages", "at least 10", alike), ("A crawl's pages", "", whole)):
            detail = f"{1 / ours.wall:.0f} against {1 / theirs.wall:.1f}"
            yield compare(f"{what} a second, against autoscraper", goal, theirs, ours, detail)

    def applying(self) -> Iterator[Row]:
        every = list(filter(None, map(self._applying_at, self._sites_with_seeds())))
        for kind in ("all", "detail", "result"):
            if rows := [row for row in every if kind in ("all", row.detail)]:
                worst = max(rows, key=lambda row: row.cpu)
                yield Row(
                    f"Applying a wrapper, against parsing the page: {kind} pages",
                    "at most 1.0",
                    mean(row.wall for row in rows),
                    mean(row.cpu for row in rows),
                    f"mean of {len(rows)} sites; the worst is {worst.measure}, {worst.cpu:.2f}",
                )

    def pages(self) -> Iterator[Row]:
        sizes = self._mirror_pages // 10, self._mirror_pages
        small, large = (
            self._crawl(write_mirror(self._scratch / str(size), size), size) for size in sizes
        )
        detail = (
            f"{sizes[1]:,} pages in {large.wall:.0f} s and {large.megabytes:.0f} MB; "
            f"{sizes[0]:,} in {small.wall:.0f} s and {small.megabytes:.0f} MB"
        )
        yield compare("Ten times the pages", "at most 11; under 400 MB", large, small, detail)

    def seeds(self) -> Iterator[Row]:
        more = _write_ten_times(self._seeds, self._scratch / "more-seeds.csv")
        [large] = self._best(partial(self._train, self._site, more, "more-seeds"))
        yield compare("Ten times the seeds", "at most 11", large, self._training)

    @cached_property
    def _training(self) -> Cost:
        return self._best(partial(self._train, self._site, self._seeds, "raced"))[0]

    @cached_property
    def _race(self) -> list[Cost]:
        """Our crawl, the hand-written spider's, and parsel's parse of the same pages."""
        wrapper = self._wrapper(self._site, "raced")
        ours = ["site", "-a", f"source={self._site / 'pages'}", "-a", f"wrapper={wrapper}"]
        by_hand = [str(ROOT / "benchmarks/hand_written.py"), "-a", f"folder={self._site / 'pages'}"]
        return self._best(
            partial(self._crawl, ours, len(self._files)),
            partial(self._crawl, by_hand, len(self._files), "runspider"),
            partial(_time, lambda path: Selector(_read(path)), self._files),
        )

    def _best(self, *rivals: Callable[[], Cost]) -> list[Cost]:
        rounds = [[rival() for rival in rivals] for _ in range(self._repeats)]
        return [Cost(*map(min, zip(*costs, strict=True))) for costs in zip(*rounds, strict=True)]

    def _crawl(self, arguments: list[str], pages: int, command: str = "crawl") -> Cost:
        feed = self._scratch / "items.jsonl"
        cost = time_scrapy(
            command, *arguments, "-O", feed, cwd=self._scratch, in_project=command == "crawl"
        )
        with feed.open("rb") as lines:
            if (items := sum(1 for _ in lines)) < 0.99 * pages:
                raise RuntimeError(f"{arguments[0]} gave only {items} items for {pages} pages.")
        return cost

    def _train(self, site: Path, seeds: Path, name: str) -> Cost:
        arguments = site.parent.name, f"{name}={site / 'pages'}", "--seeds", seeds, "--out", "."
        return time_scrapy("train", *arguments, cwd=self._scratch)

    def _wrapper(self, site: Path, name: str) -> Path:
        path = self._scratch / f"{name}.json"
        if not path.exists():
            self._train(site, site.parent / "seeds.csv", name)
        return path

    def _sites_with_seeds(self) -> list[Path]:
        folders = (seeds.parent for seeds in self._corpus.glob("*/seeds.csv"))
        return sorted(pages.parent for folder in folders for pages in folder.glob("*/pages"))

    def _applying_at(self, site: Path) -> Row | None:
        try:
            wrapper = load_wrapper(self._wrapper(site, f"{site.parent.name}-{site.name}"))
        except RuntimeError as error:
            print(f"{site.name} is left out. {error}")
            return None
        texts = list(map(_read, sorted((site / "pages").iterdir())[:_PAGES_APPLIED]))

        def applying() -> Cost:
            pages = (Page.parse("https://example.com/", html) for html in texts)
            return _time(partial(extract, wrapper), pages)

        costs = self._best(applying, partial(_time, Selector, texts))
        return compare(site.name, "", *costs, "result" if wrapper.records else "detail")


def _time(work: Callable[[_T], object], inputs: Iterable[_T]) -> Cost:
    """The work alone, without the making of its inputs."""
    wall = cpu = 0.0
    for each in inputs:
        started = time.perf_counter(), time.process_time()
        work(each)
        wall, cpu = wall + time.perf_counter() - started[0], cpu + time.process_time() - started[1]
    return Cost(wall, cpu)


def _each(cost: Cost, count: int) -> Cost:
    return Cost(cost.wall / count, cost.cpu / count)


def _read(path: Path) -> str:
    return decode(path.read_bytes())


def _first_spellings(values: list[str | list[str]]) -> list[str]:
    return [value if isinstance(value, str) else value[0] for value in values]


def _write_ten_times(seeds: Path, path: Path) -> Path:
    """The seeds, and nine made-up rows for each: real cells, with new titles from real words."""
    with seeds.open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    chance = random.Random(0)
    words = [word for row in rows for word in row[0].split()]
    made_up = [
        [
            " ".join(chance.sample(words, 4)),
            *(chance.choice(rows)[n] for n in range(1, len(header))),
        ]
        for _ in range(9 * len(rows))
    ]
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows, *made_up])
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--only", action="append", choices=PARTS)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--pages", type=int, default=100_000, help="of the generated mirror")
    parser.add_argument("--out", type=Path, default=ROOT / "output/bench/speed")
    options = parser.parse_args()
    if not (options.corpus / SITE).is_dir():
        parser.error(f"{options.corpus} holds no {SITE}")
    lines = ["| Measure | Goal | Wall time | CPU time | |", "|---|---|---|---|---|"]
    print(*lines, sep="\n")
    with TemporaryDirectory() as scratch:
        corpus = options.corpus.absolute()
        benchmark = Benchmark(corpus, Path(scratch), options.repeats, options.pages)
        for part in options.only or PARTS:
            for row in getattr(benchmark, part)():
                print(row, flush=True)
                lines.append(str(row))
    options.out.mkdir(parents=True, exist_ok=True)
    (options.out / "summary.md").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
