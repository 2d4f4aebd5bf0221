"""Adding a crawl's items to a feed that exists, so that the file stays valid."""

import codecs
import csv
import json
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from redundancy_spiders.errors import UserError
from redundancy_spiders.tables.formats.delimited import LONGEST_CELL, SEPARATORS


class _Appender(NamedTuple):
    check: Callable[[Path], None]
    """Raises ValueError unless the file is a feed of this format."""
    join: Callable[[Path, Path, Path], None]
    """Writes an old feed's items, then a new one's, to a third file."""


def check_appendable(path: Path, feed_format: str) -> None:
    advice = "Use -O to replace it, or name another file."
    if feed_format not in _APPENDERS:
        raise UserError(f"{path} exists, and {feed_format} feeds cannot be added to. {advice}")
    try:
        _APPENDERS[feed_format].check(path)
    except (ValueError, csv.Error) as error:
        cause = "it is not UTF-8" if isinstance(error, UnicodeError) else error
        raise UserError(f"Cannot add to {path}: {cause}. {advice}") from error


def join_feeds(old: Path, new: Path, joined: Path, feed_format: str) -> None:
    _APPENDERS[feed_format].join(old, new, joined)


def _check_lines(path: Path) -> None:
    with path.open(encoding="utf-8-sig") as file:
        first = file.readline().strip()
    if first and not (first.startswith("{") and first.endswith("}")):
        raise ValueError("it is not JSON Lines")


def _join_lines(old: Path, new: Path, joined: Path) -> None:
    shutil.copyfile(old, joined)
    with joined.open("r+b") as file, new.open("rb") as added:
        file.seek(-1, os.SEEK_END)
        if file.read(1) != b"\n":
            file.write(b"\n")
        shutil.copyfileobj(added, file)


def _check_array(path: Path) -> None:
    try:
        is_list = isinstance(json.loads(path.read_text(encoding="utf-8-sig")), list)
    except json.JSONDecodeError:
        is_list = False
    if not is_list:
        raise ValueError("it is not a JSON list")


def _join_arrays(old: Path, new: Path, joined: Path) -> None:
    arrays = (path.read_text(encoding="utf-8-sig").strip() for path in (old, new))
    items = ",\n".join(filter(None, (array[1:-1].strip() for array in arrays)))
    joined.write_text(f"[\n{items}\n]", encoding="utf-8")


def _check_csv(path: Path) -> None:
    csv.field_size_limit(LONGEST_CELL)
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = csv.reader(file, strict=True)
        header = next(rows, [])
        has_other_separator = len(header) == 1 and set(header[0]) & set(SEPARATORS)
        is_ragged = any(len(row) > len(header) for row in rows)
    if has_other_separator or is_ragged or len(set(header)) < len(header):
        raise ValueError("it is not a header and rows with commas between the cells")


def _join_csv(old: Path, new: Path, joined: Path) -> None:
    """Cells go under their own headers, and a new column is added at the end."""
    with old.open("rb") as start:
        encoding = "utf-8-sig" if start.read(len(codecs.BOM_UTF8)) == codecs.BOM_UTF8 else "utf-8"
    with (
        old.open(encoding="utf-8-sig", newline="") as old_file,
        new.open(encoding="utf-8-sig", newline="") as new_file,
        joined.open("w", encoding=encoding, newline="") as file,
    ):
        readers = [csv.DictReader(old_file), csv.DictReader(new_file)]
        names = dict.fromkeys(name for reader in readers for name in reader.fieldnames or ())
        writer = csv.DictWriter(file, names)
        writer.writeheader()
        for reader in readers:
            writer.writerows(reader)


_APPENDERS = {
    "csv": _Appender(_check_csv, _join_csv),
    "json": _Appender(_check_array, _join_arrays),
    **dict.fromkeys(("jl", "jsonl", "jsonlines"), _Appender(_check_lines, _join_lines)),
}
