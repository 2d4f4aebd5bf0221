"""Reading CSV and its kin, whichever separator it has."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

from redundancy_spiders.tables.grid import TOP_LINES, has_known_header
from redundancy_spiders.tables.model import Line, Numeral, Table, TableError, is_feed
from redundancy_spiders.values.numbers import decimal_marks
from redundancy_spiders.values.shares import is_majority

if TYPE_CHECKING:
    from _csv import Reader

LONGEST_CELL = 10_000_000
SEPARATORS = "\t,;|"  # The earlier wins a tie.
ONE_COLUMN = "\x1f"  # A separator that no text holds.

_SAMPLE_LENGTH = 200_000
_LINES_ABOVE_A_HEADER = 10
_WEIGHT_OF_A_BAR = 0.9  # It more often parts the values of a list than the cells of a line.
_EXCEL_HINT = re.compile(r'"?sep=(.)"?(?=[\r\n])', re.IGNORECASE)
_WITH_DECIMAL_COMMA = re.compile(r"-?(?:\d{1,3}(?:[.\s]\d{3})+|\d+)(?:,\d+)?")


def find_separator(text: str) -> str:
    """The separator that gives most lines the same number of cells."""
    if hint := _EXCEL_HINT.match(text):
        return hint[1]
    samples = {separator: _sample(text, separator) for separator in SEPARATORS}
    best = max(SEPARATORS, key=lambda separator: _evenness(samples[separator], separator))
    lines = samples[best]
    if not lines or len(lines[0]) > 1 or _splits_header(lines):
        return best
    # The first line is a title, or else the header of one column whose values hold separators.
    is_rare = not is_majority(sum(len(cells) > 1 for cells in lines), len(lines))
    if is_rare or best == "|" or has_known_header(lines[0]):
        return ONE_COLUMN
    return best


def delimited_lines(text: str, separator: str) -> Iterator[Line]:
    if hint := _EXCEL_HINT.match(text):
        text = text[hint.end() :]
    number = 1
    # The added line ends up inside a cell if a quote is never closed.
    reader = _reader(f"{text}\n{ONE_COLUMN * 2}", separator)
    try:
        for cells in reader:
            if cells and cells[-1].endswith(f"\n{ONE_COLUMN * 2}"):
                raise csv.Error
            if any(map(str.strip, cells)):
                yield number, cells
            number = reader.line_num + 1
    except csv.Error:
        raise TableError(
            f"a quote that opens on line {number} is never closed. "
            'Close it, or write the value as "a ""quoted"" word".'
        ) from None


def settle_decimal_commas(table: Table) -> None:
    """Respells with a point each column of numbers that proves its commas to be decimal."""
    if is_feed(table.names):
        return
    for name in table.names:
        values = table.values(name)
        numbers = list(filter(_WITH_DECIMAL_COMMA.fullmatch, values))
        is_proven = any("," in number and "," in decimal_marks(number) for number in numbers)
        if is_proven and is_majority(len(numbers), len(values)):
            for row in table.rows:
                if name in row:
                    row[name] = tuple(map(_with_point, row[name]))


def _with_point(text: str) -> str:
    if not _WITH_DECIMAL_COMMA.fullmatch(text):
        return text
    return Numeral(re.sub(r"[.\s]", "", text).replace(",", "."))


def _reader(text: str, separator: str) -> "Reader":
    csv.field_size_limit(LONGEST_CELL)
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True)


def _sample(text: str, separator: str) -> list[list[str]]:
    lines = _reader(text[:_SAMPLE_LENGTH], separator)
    return list(islice((cells for cells in lines if any(map(str.strip, cells))), TOP_LINES))


def _evenness(lines: list[list[str]], separator: str) -> tuple[bool, float]:
    """Whether it splits a header and most lines alike, then the share of lines that are alike."""
    widths = Counter(len(cells) for cells in lines if len(cells) > 1)
    share = max(widths.values(), default=0) / max(len(lines), 1)
    splits_table = _splits_header(lines) and is_majority(share, 1)
    if separator == "|":
        share *= _WEIGHT_OF_A_BAR
    return splits_table, share


def _splits_header(lines: list[list[str]]) -> bool:
    top = lines[:_LINES_ABOVE_A_HEADER]
    return any(len(cells) > 1 and has_known_header(cells) for cells in top)
