"""Which of a table's rows are records, and whether its records are its rows at all."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from lxml import etree
from msgspec.structs import replace

from redundancy_spiders.learning.learner.knowledge.targets import reading_of, shape_of
from redundancy_spiders.learning.learner.knowledge.words import words_of
from redundancy_spiders.learning.learner.parameters import PARAMETERS
from redundancy_spiders.learning.learner.samples import mean
from redundancy_spiders.learning.learner.trees.headings import (
    column_headings,
    header_rows,
    is_emphasised,
)
from redundancy_spiders.pages.grid import grid_of, is_banner, rows_of, table_of
from redundancy_spiders.pages.paths import literal
from redundancy_spiders.pages.reader import seen_text
from redundancy_spiders.pages.text import Element, squeeze
from redundancy_spiders.tables.domains.lexicon import word_list
from redundancy_spiders.wrappers.records import Records

_BANNER = "*[1]/@colspan > 1 and not(*[position() > 1][normalize-space()])"
_FIRST_TEXT = "normalize-space(*[normalize-space()][1])"
_is_banner_row = etree.XPath(_BANNER)
_first_text = etree.XPath(_FIRST_TEXT, smart_strings=False)
_LEAST_ROWS = 3
_MOST_FACTS = 300
"""A table with more rows than this is no comparison."""
_LONGEST_LABEL = 4
"""In words, of a row of totals."""
_MORE_EVEN = 0.3
"""How much more alike the cells must be along the rows than down the columns, to turn a table."""


def as_table(records: Records, rows: Sequence[Element]) -> Records:
    """Records that are these rows of a table, without its banners, headers and totals."""
    banners = {row for row in rows if _is_banner_row(row)}
    if len(rows) < _LEAST_ROWS or 2 * len(banners) >= len(rows) + 2:
        return records
    rows = [row for row in rows if row not in banners]
    tables = list(dict.fromkeys(map(table_of, rows)))
    if all(map(_lists_columns, tables)):
        return Records(f"{records.xpath}/ancestor::table[1]", data=records.data, turned=True)
    labels = [str(_first_text(row)) for row in rows]
    tests = [_BANNER] * bool(banners)
    tests += [*_tests_for_headers(rows, labels), *_tests_for_totals(rows, labels)]
    xpath = records.xpath + "".join(f"[not({test})]" for test in dict.fromkeys(tests))
    heads = header_rows(rows[len(rows) // 2])
    width = _period(column_headings(rows[len(rows) // 2]))
    grid = records.grid or _stands_under_a_banner(next(r for r in rows if r not in heads))
    return replace(records, xpath=xpath, grid=grid, width=width)


def _stands_under_a_banner(row: Element) -> bool:
    """If the first record does not, the banners tell more of the record above them."""
    heads = header_rows(row)
    above = list(takewhile(lambda each: each is not row, rows_of(table_of(row))))
    last = [each for each in above if each in heads or _is_banner_row(each)][-1:]
    return any(each not in heads and seen_text(each) for each in last)


def _tests_for_headers(rows: Sequence[Element], labels: Sequence[str]) -> Iterator[str]:
    """A header may be made of ordinary cells, and a long table repeats it."""
    heads = header_rows(rows[len(rows) // 2])
    texts = {tuple(_texts(head)) for head in heads}
    firsts = {_first_text(head) for head in heads}
    for row, first in zip(rows, labels, strict=True):
        if first in firsts and tuple(_texts(row)) in texts:
            last = row.xpath("normalize-space(*[last()])")
            if (first + last).isprintable():
                ending = f"normalize-space(*[last()])={literal(last)}"
                yield f"{_FIRST_TEXT}={literal(first)} and {ending}"


def _tests_for_totals(rows: Sequence[Element], labels: Sequence[str]) -> Iterator[str]:
    """Total is also a company, so a row needs a second sign beside its label."""
    usual = Counter(map(_look, rows[: PARAMETERS.most_records])).most_common(1)[0][0]
    start = 0
    for at, (row, label) in enumerate(zip(rows, labels, strict=True)):
        words = () if label.isdigit() else words_of(label[: PARAMETERS.longest_label])
        if 2 * at > len(rows) and (group := row.getparent()) is not None and group.tag == "tfoot":
            yield "parent::tfoot"
        elif len(words) <= _LONGEST_LABEL and not word_list("totals").isdisjoint(words):
            is_only_label = word_list("totals").issuperset(words)
            is_last = row.getnext() is None
            is_set_apart = _look(row) != usual and (is_only_label or is_last)
            sums_up = _sums_up(row, rows[start:at]) or _sums_up(row, rows[:at])
            if (sums_up or is_set_apart or (is_only_label and is_last)) and label.isprintable():
                start, lasting = at + 1, re.split(r"\d", label)[0]
                is_counted = lasting and lasting != label  # As `Total of 12 shops` is.
                yield (
                    f"starts-with({_FIRST_TEXT}, {literal(lasting)})"
                    if is_counted
                    else f"{_FIRST_TEXT}={literal(label)}"
                )


def _look(row: Element) -> tuple[object, ...]:
    cells = list(row.iterchildren("td", "th"))
    return len(cells), tuple(map(is_emphasised, cells)), bool(row.xpath(".//a"))


def _sums_up(total: Element, rows: Sequence[Element]) -> bool:
    """In some column, counted from the right, since its label may span several."""
    columns = zip(*(reversed(_texts(row)) for row in (total, *rows)), strict=False)
    numbers = ([_number(text) for text in texts] for texts in columns)
    return len(rows) > 1 and any(0 < n == round(sum(parts), 2) for n, *parts in numbers)


def _number(text: str) -> float:
    reading = reading_of("number", text)
    return float(reading.value) if reading else 0


def _texts(row: Element) -> list[str]:
    return [squeeze(seen_text(cell)) for cell in row.iterchildren("td", "th")]


def _period(headings: Sequence[str]) -> int | None:
    """How many cells a record has, if the headings start again, perhaps after a gap."""
    widths = range(2, (len(headings) + 1) // 2 + 1)
    repeating = (
        width
        for width in widths
        if len(set(filter(None, headings[:width]))) > 1
        and list(headings[width:]) == list(headings[:-width])
        and not any(headings[len(headings) % width or width : width])
    )
    return next(repeating, None)


def _lists_columns(table: Element | None) -> bool:
    """Whether each row has one kind of value under a label, as in a comparison of products."""
    if len(rows := rows_of(table)) > _MOST_FACTS:
        return False
    grid = [cells for cells in grid_of(rows).values() if len(cells) > 2 and not is_banner(cells)]
    texts = [[seen_text(cell) for cell in cells] for cells in grid]
    if len(texts) <= _LEAST_ROWS or not all(any(map(str.isalpha, name)) for name in texts[0][1:]):
        return False
    shapes = [[shape_of(text) for text in row[1:]] for row in texts[1:]]
    across, down = _evenness(shapes), _evenness(zip(*shapes, strict=False))
    are_labels = len({row[0] for row in texts}) == len(texts)
    kinds = {Counter(row).most_common(1)[0][0] for row in shapes}
    are_facts = len(kinds) >= _LEAST_ROWS and 2 * down < 1
    return are_labels and are_facts and across >= PARAMETERS.usual and across - down >= _MORE_EVEN


def _evenness(lines: Iterable[Sequence[str]]) -> float:
    """The chance that two cells of a line have one shape."""
    counts = (Counter(filter(None, line)) for line in lines)
    return mean(
        sum(n * (n - 1) for n in each.values()) / (each.total() * (each.total() - 1))
        for each in counts
        if each.total() > 1
    )
