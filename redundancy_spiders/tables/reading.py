"""Reading a table from a file. What is in the file tells its format, more than its name does."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from redundancy_spiders.errors import UserError, require_extra
from redundancy_spiders.files import unreadable
from redundancy_spiders.tables.formats.delimited import (
    delimited_lines,
    find_separator,
    settle_decimal_commas,
)
from redundancy_spiders.tables.formats.json_records import json_records, table_from_records
from redundancy_spiders.tables.formats.xlsx_reading import workbook_lines
from redundancy_spiders.tables.grid import TOP_LINES, table_from_lines
from redundancy_spiders.tables.model import Table, TableError

T = TypeVar("T")


class Limits(NamedTuple):
    rows: int
    megabytes: int


SEED_LIMITS = Limits(rows=500_000, megabytes=250)
FEED_LIMITS = Limits(rows=5_000_000, megabytes=2_000)
PARQUET_MARK = b"PAR1"

_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an xls workbook, or one with a password",
    b"%PDF": "a PDF",
    b"\x1f\x8b": "compressed",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
    b"SQLite format 3": "a database",
    b"{\\rtf": "rich text",
}
_JSON = re.compile(r'\s*(?:\{\s*["}]|\[\s*[\[\]{"])')
_MARKUP = re.compile(r"\s*<(?:\?xml|!doctype|html|table)", re.IGNORECASE)
_FENCE_WITHIN = 20  # Characters from the start.
_CODE_FENCE = re.compile(r"\A\s*```\w*|```\s*\Z")


def read_table(path: Path | str, limits: Limits = SEED_LIMITS, with_groups: bool = True) -> Table:
    """The table in a CSV, TSV, xlsx, Parquet, JSON or JSON Lines file.

    Unless `with_groups`, a dot in a sheet's header is only a part of a name.
    """
    path = Path(path)
    body = read_bytes(path, limits)
    try:
        if body.startswith(PARQUET_MARK):
            lines = map(json.dumps, _at_most(limits.rows, read_parquet(path)))
            table = table_from_records(
                [each for line in lines for each in json_records(f"[{line}]")]
            )
        else:
            table = _parse(body, path.suffix.lower(), limits.rows, with_groups)
        if len(table.rows) > limits.rows:
            raise _too_many(limits.rows)
    except TableError as error:
        raise UserError(f"Cannot read {path}: {error}") from error
    return table


def read_parquet(path: Path) -> Iterator[dict[str, Any]]:
    require_extra("pyarrow", "parquet", "A Parquet feed")
    from redundancy_spiders.tables.formats.parquet import parquet_items

    return parquet_items(path)


def read_bytes(path: Path, limits: Limits = SEED_LIMITS) -> bytes:
    try:
        if path.stat().st_size > limits.megabytes * 1_000_000:
            raise UserError(
                f"{path} is over the limit of {limits.megabytes:,} MB. Use a part of it."
            )
        return path.read_bytes()
    except OSError as error:
        raise unreadable(path, error) from error


def to_text(body: bytes) -> str:
    """A file's text, in whichever encoding it was saved."""
    import chardet  # Slow to import, and most crawls read no table.

    era = chardet.EncodingEra.MODERN_WEB
    found = chardet.detect(body, encoding_era=era, max_bytes=len(body) + 1, prefer_superset=True)
    text = body.decode(found["encoding"] or "utf-8", "replace")
    # Files that were joined have a mark each, and fixed-width exports pad with NULs.
    return text.replace("\ufeff", "").replace("\x00", "").removesuffix("\x1a")


def _parse(body: bytes, suffix: str, most_rows: int, with_groups: bool) -> Table:
    if body.startswith(b"PK\x03\x04"):
        return table_from_lines(_at_most(most_rows, workbook_lines(body)), with_groups)
    for start, what in _OTHER_FORMATS.items():
        if body.startswith(start):
            raise TableError(f"it is {what}. Save it as CSV, xlsx or JSON.")
    text = to_text(body)
    if "```" in text[:_FENCE_WITHIN]:
        text = _CODE_FENCE.sub("", text)
    if _MARKUP.match(text):
        raise TableError("it is HTML or XML, not a table. Save it as CSV, xlsx or JSON.")
    if _JSON.match(text) or (suffix in (".json", ".jsonl", ".jl") and text.strip()):
        return table_from_records(list(_at_most(most_rows, json_records(text))))
    separator = find_separator(text)
    table = table_from_lines(_at_most(most_rows, delimited_lines(text, separator)), with_groups)
    if separator != ",":
        for each in (table, *(group.table for group in table.groups.values())):
            settle_decimal_commas(each)
    return table


def _at_most(most_rows: int, lines: Iterable[T]) -> Iterator[T]:
    """Stops early, so that the refusal is quick."""
    for count, line in enumerate(lines):
        if count > most_rows + TOP_LINES:
            raise _too_many(most_rows)
        yield line


def _too_many(most_rows: int) -> TableError:
    return TableError(f"it has more than the limit of {most_rows:,} rows. Use a part of it.")
