"""Every speed figure, each as a ratio of two things that are timed in the same run.

    python -m benchmarks.speed CORPUS [--quick] [--only crawl --only training] [--repeats 3]

Rivals take turns, and the best time of each counts. A command that is run on every site is run
once on each. A site is trained with its domain's seeds, or with --discover if there are none.
The table also goes to OUT/summary.md.
"""

from __future__ import annotations

import argparse
import csv
import json
import random
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from importlib.util import find_spec
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory
from typing import NamedTuple, TypeVar

from parsel import Selector

from benchmarks.big_mirror import write_list, write_mirror, write_records
from benchmarks.timing import ROOT, Cost, time_python, time_scrapy
from redundancy_spiders.pages.decoding import decode
from redundancy_spiders.pages.page import Page
from redundancy_spiders.values import types
from redundancy_spiders.wrappers.engine import extract
from redundancy_spiders.wrappers.files import load_wrapper

SITE = "books/christianbook"
"""The corpus's largest site, and the one that `hand_written.py` is for."""
SAVED_PAGE = "courts/west-virginia-results"
QUICK_PARTS = ("crawl", "applying", "training", "table", "pandas", "pages", "rows")
PARTS = (*QUICK_PARTS, "autoscraper", "seeds")

_PAGES_APPLIED = 40
_ROUNDS_APPLIED = 3  # The first one compiles the rules.
_PAGES_FOR_AUTOSCRAPER = 50
_EXAMPLES = 3
_READ_HTML = "max(pandas.read_html(sys.argv[1]), key=len)"
_READ_JSON = "pandas.read_json(sys.argv[1])"
_LEAST_GIVEN = 0.99  # Of the items, so that no crawl wins by doing less.

_T = TypeVar("_T")


class Effort(NamedTuple):
    repeats: int = 3
    pages: int = 100_000
    """Of the larger generated mirror."""
    rows: int = 20_000
    """Of the larger generated list."""
    records: int = 50_000
    """Of the generated table and JSON that pandas reads too."""
    sites: Sequence[str] = ()
    """Each as DOMAIN/SITE. With none, all of the corpus."""


QUICK = Effort(
    repeats=2,
    pages=20_000,
    rows=10_000,
    records=10_000,
    # A spread of domains and sizes, with two that are among the slowest to train.
    sites=f"""{SITE} cameras/beachaudio forge/gitea forge/opam movies/allmovie
        movies/rottentomatoes movies/wikipedia books/alibris-results books/bookpool-results
        books/goodreads-results forge/github-trending-results movies/boxofficemojo-2015-results
        movies/imdb-search-results""".split(),
)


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


def summarize(measure: str, goal: str, rows: list[Row], average: Callable = median) -> Row:
    """One row for those of many sites, each of which has its site as `measure`."""
    worst = max(rows, key=lambda row: row.wall)
    wall, cpu = average(row.wall for row in rows), average(row.cpu for row in rows)
    detail = f"{len(rows)} sites; the worst is {worst.measure}, {worst.wall:.2f}"
    return Row(f"{measure}, the {average.__name__}", goal, wall, cpu, detail)


class Benchmark:
    """Each of `PARTS` is a method that yields rows."""

    def __init__(self, corpus: Path, scratch: Path, effort: Effort) -> None:
        self._scratch = scratch
        self._effort = effort
        self._corpus, self._site = corpus, corpus / SITE
        self._seeds = self._site.parent / "seeds.csv"
        self._files = sorted((self._site / "pages").glob("*.html"))
        every_site = sorted(pages.parent for pages in corpus.glob("*/*/pages"))
        self._sites = [corpus / name for name in effort.sites] or every_site
        self._trainings: dict[Path, Cost] = {}

    def crawl(self) -> Iterator[Row]:
        ours, by_hand, parsing, training = self._race
        for what, goal, cost in (
            ("Crawl", "at most 0.5, and 120 MB", ours),
            ("Training on that site", "at most 0.7", training),
        ):
            measure = f"{what}, against the hand-written spider"
            yield compare(measure, goal, cost, by_hand, _in_full(cost, by_hand))
        yield compare("The hand-written spider, against parsel's parse", "", by_hand, parsing)

    def applying(self) -> Iterator[Row]:
        every = list(map(self._applying_at, self._trained_sites))
        for kind, goal in (("detail", ""), ("result", "at most 1.5")):
            if not (rows := [row for row in every if row.detail == kind]):
                continue
            measure = f"Applying a wrapper, against parsing the page: {kind} pages"
            yield from (summarize(measure, goal, rows, average) for average in (mean, median))

    def training(self) -> Iterator[Row]:
        measure = "Training, against the hand-written spider's crawl"
        costs = {site: self._trainings[site] for site in self._trained_sites}
        rows = {site: compare(site.name, "", cost, self._race[1]) for site, cost in costs.items()}
        details = [row for site, row in rows.items() if not _has_results(site)]
        if details:
            yield summarize(f"{measure}: sites of detail pages", "at most 0.5", details)
        yield summarize(f"{measure}: all sites", "at most 0.5", list(rows.values()))
        slowest = max(rows.values(), key=lambda row: row.wall)
        largest = max(costs, key=lambda site: costs[site].megabytes)
        yield slowest._replace(
            measure=f"{measure}: the slowest site",
            goal="at most 2, and 600 MB",
            detail=f"{slowest.measure}, {slowest.detail}; "
            f"the most memory is {largest.name}'s, {costs[largest].megabytes:.0f} MB",
        )

    def table(self) -> Iterator[Row]:
        rows = []
        for site in filter(_has_results, self._sites):
            page = min((site / "pages").iterdir())
            start_up = time_scrapy("version", cwd=self._scratch)
            try:
                rows.append(compare(site.name, "", self._table(page), start_up))
            except RuntimeError as error:
                print(f"{site.name} is left out. {error}")
        measure = "`scrapy table` on one result page, against `scrapy version`"
        if rows:
            yield summarize(measure, "at most 4", rows)

    def pandas(self) -> Iterator[Row]:
        """Both sides read one file and write CSV."""
        size = self._effort.records
        table, data = write_records(self._scratch, size)
        page = min((self._corpus / SAVED_PAGE / "pages").iterdir())
        for what, goal, path, rows, reading in (
            ("one saved page", "at most 3", page, 1, _READ_HTML),
            (f"{size:,} rows", "at most 3, and twice its memory", table, size, _READ_HTML),
            (f"{size:,} JSON records", "at most 6, and twice its memory", data, size, _READ_JSON),
        ):
            code = f"import pandas, sys; {reading}.to_csv('pandas.csv', index=False)"
            ours, theirs = self._best(
                partial(self._crawl, [str(path)], rows, "table", "items.csv"),
                partial(time_python, "-c", code, path, cwd=self._scratch),
            )
            measure = f"`scrapy table` on {what}, against pandas"
            yield compare(measure, goal, ours, theirs, _in_full(ours, theirs))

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
        wrapper = load_wrapper(self._wrapper(self._site))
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

    def pages(self) -> Iterator[Row]:
        def crawl(size: int) -> Cost:
            return self._crawl(write_mirror(self._scratch / f"pages-{size}", size), size)

        yield _ten_times("pages", "at most 11, and 120 MB", crawl, self._effort.pages)

    def rows(self) -> Iterator[Row]:
        def crawl(size: int) -> Cost:
            return self._crawl(write_list(self._scratch / f"rows-{size}", size), size)

        def table(size: int) -> Cost:
            return self._table(self._scratch / f"rows-{size}" / "list.html", size)

        yield _ten_times("rows of one page, crawled", "at most 11", crawl, self._effort.rows)
        yield _ten_times("rows, in `scrapy table`", "at most 11", table, self._effort.rows)

    def seeds(self) -> Iterator[Row]:
        more = _write_ten_times(self._seeds, self._scratch / "more-seeds.csv")
        rivals = (partial(self._train, self._site, each, "seeded") for each in (more, self._seeds))
        yield compare("Ten times the seeds", "at most 11", *self._best(*rivals))

    @cached_property
    def _race(self) -> list[Cost]:
        """Our crawl, the hand-written spider's, parsel's parse of the pages, and our training."""
        wrapper = self._wrapper(self._site)
        ours = ["site", "-a", f"source={self._site / 'pages'}", "-a", f"wrapper={wrapper}"]
        by_hand = [str(ROOT / "benchmarks/hand_written.py"), "-a", f"folder={self._site / 'pages'}"]
        return self._best(
            partial(self._crawl, ours, len(self._files)),
            partial(self._crawl, by_hand, len(self._files), "runspider"),
            partial(_time, lambda path: Selector(_read(path)), self._files),
            partial(self._train, self._site, self._seeds, "raced"),
        )

    @cached_property
    def _trained_sites(self) -> list[Path]:
        for site in self._sites:
            try:
                self._wrapper(site)
            except RuntimeError as error:
                print(f"{site.name} is left out. {error}")
        return [site for site in self._sites if site in self._trainings]

    def _best(self, *rivals: Callable[[], Cost], repeats: int = 0) -> list[Cost]:
        rounds = [[rival() for rival in rivals] for _ in range(repeats or self._effort.repeats)]
        return [Cost(*map(min, zip(*costs, strict=True))) for costs in zip(*rounds, strict=True)]

    def _crawl(
        self, arguments: list[str], items: int, command: str = "crawl", name: str = "items.jsonl"
    ) -> Cost:
        feed = self._scratch / name
        feed.unlink(missing_ok=True)
        in_project = command != "runspider"
        cost = time_scrapy(
            command, *arguments, "-O", feed, cwd=self._scratch, in_project=in_project
        )
        with feed.open("rb") as lines:
            if (given := sum(1 for _ in lines)) < _LEAST_GIVEN * items:
                raise RuntimeError(f"{arguments[0]} gave only {given} of {items} items.")
        return cost

    def _table(self, page: Path, rows: int = 1) -> Cost:
        return self._crawl([str(page)], rows, "table")

    def _train(self, site: Path, seeds: Path | None, name: str) -> Cost:
        knowledge = ["--seeds", seeds] if seeds else ["--discover"]
        arguments = site.parent.name, f"{name}={site / 'pages'}", *knowledge, "--out", "."
        return time_scrapy("train", *arguments, cwd=self._scratch)

    def _wrapper(self, site: Path) -> Path:
        name = f"{site.parent.name}-{site.name}"
        if site not in self._trainings:
            self._trainings[site] = self._train(site, _seeds_of(site), name)
        return self._scratch / f"{name}.json"

    def _applying_at(self, site: Path) -> Row:
        wrapper = load_wrapper(self._wrapper(site))
        texts = list(map(_read, sorted((site / "pages").iterdir())[:_PAGES_APPLIED]))

        def applying() -> Cost:
            types._read.cache_clear()  # A crawl would not have met these values.
            pages = (Page.parse("https://example.com/", html) for html in texts)
            return _time(partial(extract, wrapper), pages)

        costs = self._best(applying, partial(_time, Selector, texts), repeats=_ROUNDS_APPLIED)
        return compare(site.name, "", *costs, "result" if wrapper.records else "detail")


def _in_full(*costs: Cost) -> str:
    return " against ".join(
        f"{each.cpu:.1f} s of CPU and {each.megabytes:.0f} MB" for each in costs
    )


def _seeds_of(site: Path) -> Path | None:
    seeds = site.parent / "seeds.csv"
    return seeds if seeds.exists() else None


def _has_results(site: Path) -> bool:
    return site.name.endswith("-results")


def _ten_times(what: str, goal: str, run: Callable[[int], Cost], size: int) -> Row:
    small, large = run(size // 10), run(size)
    detail = (
        f"{size:,} in {large.wall:.1f} s and {large.megabytes:.0f} MB; "
        f"{size // 10:,} in {small.wall:.1f} s and {small.megabytes:.0f} MB"
    )
    return compare(f"Ten times the {what}", goal, large, small, detail)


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
    parser.add_argument("--quick", action="store_true", help="fewer sites, parts and pages")
    parser.add_argument("--site", action="append", dest="sites", metavar="DOMAIN/SITE")
    parser.add_argument("--repeats", type=int)
    parser.add_argument("--pages", type=int, help="of the larger generated mirror")
    parser.add_argument("--rows", type=int, help="of the larger generated list")
    parser.add_argument("--records", type=int, help="of the table and JSON that pandas reads")
    parser.add_argument("--out", type=Path, default=ROOT / "output/bench/speed")
    options = parser.parse_args()
    given = {name: value for name in Effort._fields if (value := vars(options).get(name))}
    effort = (QUICK if options.quick else Effort())._replace(**given)
    for site in (SITE, *effort.sites):
        if not (options.corpus / site).is_dir():
            parser.error(f"{options.corpus} holds no {site}")
    lines = ["| Measure | Goal | Wall time | CPU time | |", "|---|---|---|---|---|"]
    print(*lines, sep="\n")
    with TemporaryDirectory() as scratch:
        benchmark = Benchmark(options.corpus.absolute(), Path(scratch), effort)
        for part in options.only or (QUICK_PARTS if options.quick else PARTS):
            for row in getattr(benchmark, part)():
                print(row, flush=True)
                lines.append(str(row))
    options.out.mkdir(parents=True, exist_ok=True)
    (options.out / "summary.md").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
