"""How many steps of `scrapy review` make a table whole, for a user who knows the labels.

    python -m benchmarks.reviewing CORPUS [--every 4] [--only shops] [--jobs 2]

A table is whole when each labelled attribute that varies has a column of its own with an F1 of
0.95, and any other column holds links or long prose. The user takes the steps that the page
offers, through the object that answers the page. Among the columns on offer it knows the best.
A click that leads to nothing counts as a step, and so does an undo. Names and order do not count.
"""

from __future__ import annotations

import argparse
import math
import os
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import mean, median
from time import process_time
from typing import NamedTuple

from redundancy_spiders.errors import UserError
from redundancy_spiders.learning.evaluation.datasets import LabelledSite, find_sites
from redundancy_spiders.learning.evaluation.matching import (
    Item,
    ItemPair,
    matches_truth,
    pair_with_truth,
)
from redundancy_spiders.learning.evaluation.scoring import Score
from redundancy_spiders.learning.evaluation.truth import Spellings, Truth
from redundancy_spiders.pages.text import squeeze
from redundancy_spiders.review import steps
from redundancy_spiders.scraper.core import Scraper
from redundancy_spiders.scraper.fetchers.child import ChildFetcher
from redundancy_spiders.scraper.fetchers.interface import Session
from redundancy_spiders.scraper.pointing import Pointer
from redundancy_spiders.scraper.progress import ignore
from redundancy_spiders.scraper.sample import Record
from redundancy_spiders.tables.cells import join_values
from redundancy_spiders.wrappers.engine import read_field
from redundancy_spiders.wrappers.model import Field
from redundancy_spiders.wrappers.rules import refine

RIGHT = 0.95
TRIES_FOR_AN_ATTRIBUTE = 3
PROSE = 150  # Characters in a value, on average.
URL_ASPECTS = ("link", "picture")


class Step(NamedTuple):
    kind: str
    seconds: float


class Outcome(NamedTuple):
    name: str
    learning: float
    steps: list[Step]
    faults: list[str]
    """What is still wrong when the user gives up."""


class Sheet:
    """The sample's rows beside their labels."""

    def __init__(self, scraper: Scraper, truth: Truth) -> None:
        rows = scraper.sample.rows(scraper.wrapper)
        self._records = {f"row {at}": row.record for at, row in enumerate(rows)}
        cells = ({**row.item, "_row": key} for key, row in zip(self._records, rows, strict=True))
        items = [Item({name: _values(cell) for name, cell in each.items()}) for each in cells]
        self.pairs = pair_with_truth(items, truth, discovered=True)
        self.column_of: dict[str, str] = {}
        self.f1 = dict.fromkeys(_varying(truth), 0.0)
        labelled = dict.fromkeys(name for record in truth.records for name in record.values)
        columns = [*scraper.wrapper.attributes, "link"]
        fits = {(a, c): _score(self.pairs, c, a) for a in labelled for c in columns}
        for (attribute, column), fit in sorted(fits.items(), key=lambda pair: -pair[1].f1):
            is_free = attribute not in self.column_of and column not in self.column_of.values()
            if fit.right and is_free:
                self.column_of[attribute] = column
                self.f1 |= {attribute: fit.f1} if attribute in self.f1 else {}
        unmatched = (name for name in columns[:-1] if name not in self.column_of.values())
        self.surplus = [name for name in unmatched if not self._is_welcome(name)]
        self.wrong = [attribute for attribute, f1 in self.f1.items() if f1 < RIGHT]

    def record_of(self, pair: ItemPair) -> Record | None:
        return self._records[str(pair.given["_row"][0])] if pair.given else None

    def f1_of(self, field: Field, attribute: str) -> float:
        def given(pair: ItemPair) -> ItemPair:
            record = self.record_of(pair)
            found = record and read_field(field, record.page, record.node)
            return pair._replace(given={"tried": found.values if found else []})

        return _score(list(map(given, self.pairs)), "tried", attribute).f1

    def mistakes(self, attribute: str) -> list[ItemPair]:
        column = self.column_of.get(attribute, "")
        paired = (pair for pair in self.pairs if pair.given and pair.true)
        compared = ((pair, pair.compare(column, attribute)) for pair in paired)
        # A label may be a bare dash, which no rule gives. It counts as missed, and is not clicked.
        return [p for p, c in compared if c.wrong or refine([each[0] for each in c.missed])]

    def _is_welcome(self, column: str) -> bool:
        texts = [str(value) for pair in self.pairs for value in pair.given.get(column, ())]
        return not texts or mean("://" in t for t in texts) > 0.5 or mean(map(len, texts)) > PROSE


class User:
    def __init__(self, session: Session, truth: Truth) -> None:
        self._session, self._truth, self._scraper = session, truth, session.scraper
        self.steps: list[Step] = []
        self._clicking = 0.0
        self._look(0)
        self.sheet = Sheet(self._scraper, truth)

    def work(self) -> None:
        """Take the right list, put each attribute right, and drop what is left over."""
        self._choose_list()
        tries: Counter[str] = Counter()
        while wrong := [a for a in self.sheet.wrong if tries[a] < TRIES_FOR_AN_ATTRIBUTE]:
            if not self._take_known(wrong[0]):
                self._mend(wrong[0], tries[wrong[0]])
            tries[wrong[0]] += 1
        for name in self.sheet.surplus:
            self._take("drop", steps.Drop(name))

    def _choose_list(self) -> None:
        wanted, lists = len(self._truth.records), self._scraper.lists
        best = min(lists, key=lambda each: abs(each.records - wanted), default=None)
        if not best or abs(best.records - wanted) >= abs(len(self._scraper.rows) - wanted):
            return
        before = mean(self.sheet.f1.values())
        is_done = before < RIGHT and self._timed(
            "list", lambda: self._session.choose_list(best.number, ignore)
        )
        if is_done and mean(self.sheet.f1.values()) < before:
            self._take("undo", steps.Undo())

    def _take_known(self, attribute: str) -> bool:
        """A doubtful column's rival, or a column that is left out, if one is right."""
        column = self.sheet.column_of.get(attribute)
        rivals = [o for d in self._table["doubts"] if d["column"] == column for o in d["offers"]]
        f1, number = self._best(rivals, attribute)
        if f1 >= RIGHT:
            return self._take("rival", steps.Take(number, column=column))
        for name, each in self._scraper.wrapper.left_out.items():
            if column in (None, "link") and self.sheet.f1_of(each.field, attribute) >= RIGHT:
                return self._take("add", steps.Add(name))
        return False

    def _mend(self, attribute: str, attempt: int) -> None:
        """Click the true value of a record that is wrong, or say that its cell should be empty."""
        mistakes, before = self.sheet.mistakes(attribute), self.sheet.f1[attribute]
        if not mistakes:
            return
        pair = mistakes[attempt * len(mistakes) // TRIES_FOR_AN_ATTRIBUTE]
        record, true = self.sheet.record_of(pair), pair.true.get(attribute, ())
        column = self.sheet.column_of.get(attribute)
        column = column if column in self._scraper.wrapper.attributes else None
        page = self._scraper.pages.index(record.page)
        self._look(page)
        text = ""
        if true:
            if not (point := self._point_at(true[0], record, page)):
                return
            started = process_time()
            answer = self._session.point(point)
            self._clicking = process_time() - started
            f1, number = self._best(answer["offers"], attribute)
            if f1 >= RIGHT or (f1 > before and (not column or attempt == 0)):
                self._take("click", steps.Take(number, column=column))
                return
            text = join_values(each[0] for each in true) if true[1:] else answer["value"]
        if not column:
            self._timed("click", lambda: None)
            return
        correction = steps.Correct(self._table["sample"], page, record.position, column, text)
        if self._take("correct", correction) and self.sheet.f1[attribute] < before:
            self._take("undo", steps.Undo())

    def _point_at(self, true: Spellings, record: Record, page: int) -> steps.Point | None:
        """The smallest spot that shows a value: as a whole text, in a text, or in an attribute."""
        sample, pointer = self._table["sample"], Pointer(self._scraper)
        frame, places = self._session.frame(sample, page), pointer.places(record.page)
        found = []
        for number, spot in enumerate(frame.spots):
            is_inside = places.position_of(spot) == record.position
            for aspect in pointer.aspects(record.page, spot) if is_inside else ():
                value = (
                    record.page.absolute(aspect.value)
                    if aspect.key in URL_ASPECTS
                    else aspect.value
                )
                is_whole = matches_truth(value or "", true)
                if is_whole or (part := _spelled_in(aspect.value, true)):
                    point = steps.Point(sample, page, number, aspect.key, "" if is_whole else part)
                    found.append(((aspect.key != "text", len(aspect.value), -number), point))
        return min(found, key=lambda pair: pair[0])[1] if found else None

    def _best(self, offers: Sequence[Mapping[str, int]], attribute: str) -> tuple[float, int]:
        fields = {o["offer"]: self._session.offer(o["offer"]).column.field for o in offers}
        scored = ((self.sheet.f1_of(field, attribute), n) for n, field in fields.items())
        return max(scored, key=lambda pair: pair[0], default=(0, 0))

    def _take(self, kind: str, step: steps.Step) -> bool:
        return self._timed(kind, lambda: self._session.take(step))

    def _timed(self, kind: str, action: Callable[[], None]) -> bool:
        """The time includes the click that led to it, saving, and the new table with its marks."""
        started, is_done = process_time(), True
        try:
            action()
            self._look(0)
        except UserError:
            is_done = False
        self.steps.append(Step(kind, process_time() - started + self._clicking))
        self._clicking, self.sheet = 0, Sheet(self._scraper, self._truth)
        return is_done

    def _look(self, page: int) -> None:
        self._table = self._session.table()
        self._session.marks(self._table["sample"], page)


def _spelled_in(text: str, true: Spellings) -> str:
    places = ((text.lower().find(each.lower()), len(each)) for each in map(squeeze, true))
    return next((text[at : at + length] for at, length in places if at >= 0), "")


def _values(cell: object) -> list[str | int | float]:
    values = (each for each in (cell if isinstance(cell, list) else [cell]) if each is not None)
    return [each if isinstance(each, int | float) else str(each) for each in values]


def _varying(truth: Truth) -> list[str]:
    return [a for a in truth.attributes if len({str(r.values.get(a)) for r in truth.records}) > 1]


def _score(pairs: Sequence[ItemPair], column: str, attribute: str) -> Score:
    return Score(
        sum(pair.compare(column, attribute).right for pair in pairs),
        sum(len(pair.given.get(column, ())) for pair in pairs),
        sum(len(pair.true.get(attribute, ())) for pair in pairs),
    )


def run(site: LabelledSite) -> Outcome:
    name = f"{site.domain}/{site.name}"
    with tempfile.TemporaryDirectory() as scratch:
        pages = site.unpacked(Path(scratch)).pages
        started = process_time()
        try:
            scraper = Scraper.learn(pages, path=Path(scratch, "wrapper.json"))
        except UserError:
            return Outcome(name, process_time() - started, [], ["nothing was learned"])
        learning = process_time() - started
        scraper.save()
        user = User(Session(scraper, ChildFetcher()), site.truth)
        user.work()
        faults = [f"{attribute} {user.sheet.f1[attribute]:.2f}" for attribute in user.sheet.wrong]
        if (rows := len(scraper.rows)) != len(site.truth.records) and faults:
            faults.insert(0, f"{rows} rows of {len(site.truth.records)}")
        return Outcome(name, learning, user.steps, faults + user.sheet.surplus)


def summary(outcomes: Sequence[Outcome]) -> Iterator[str]:
    needed = [math.inf if each.faults else len(each.steps) for each in outcomes]
    yield f"Tables: {len(needed)}. Median steps to a whole one: {median(needed):g}."
    for most in (0, 2, 8):
        yield f"Whole within {most} steps: {sum(each <= most for each in needed)}"
    yield f"Never whole: {needed.count(math.inf)}"
    yield f"Median time of learning: {median(each.learning for each in outcomes):.2f} s"
    yield "\n| Step | Taken | Median share of learning's time | Within a tenth |\n|---|--:|--:|--:|"
    shares = [(s.kind, s.seconds / each.learning) for each in outcomes for s in each.steps]
    for kind in (*dict(shares), "all"):
        if own := [share for of, share in shares if kind in (of, "all")]:
            quick = sum(share <= 0.1 for share in own)
            yield f"| {kind} | {len(own)} | {median(own):.0%} | {quick} |"


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the review on a labelled corpus.")
    add = parser.add_argument
    add("corpus", type=Path)
    add("--every", type=int, default=1, metavar="N", help="only each Nth site")
    add("--only", default="", metavar="PREFIX", help="of DOMAIN/SITE")
    add("--jobs", type=int, default=os.cpu_count(), help="sites at once (default: one a core)")
    options = parser.parse_args()
    complete = (site for site in find_sites(options.corpus) if "sheet" in (site.suits or ()))
    sites = [site for site in complete if f"{site.domain}/{site.name}".startswith(options.only)]
    if not sites:
        parser.error("No site is left. settings.json lists those with complete labels under sheet.")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    outcomes = []
    with ProcessPoolExecutor(options.jobs) as pool:
        for outcome in pool.map(run, sites[:: options.every]):
            taken = " ".join(f"{step.kind} {step.seconds:.2f}," for step in outcome.steps)
            ending = f"not whole: {', '.join(outcome.faults)}" if outcome.faults else "whole"
            print(f"{outcome.name}: learn {outcome.learning:.2f}, {taken} {ending}", flush=True)
            outcomes.append(outcome)
    print(*summary(outcomes), sep="\n")


if __name__ == "__main__":
    main()
