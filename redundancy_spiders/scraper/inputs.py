"""What a Python caller gives as columns, seeds, patterns and credentials."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, time
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from redundancy_spiders.errors import UserError
from redundancy_spiders.scraper.fetchers.child import ChildFetcher
from redundancy_spiders.scraper.fetchers.interface import Fetcher
from redundancy_spiders.tables.domains.loading import load_domain
from redundancy_spiders.tables.domains.model import Domain
from redundancy_spiders.tables.formats.json_records import json_records, table_from_records
from redundancy_spiders.tables.model import TableError

if TYPE_CHECKING:
    from pandas import DataFrame

Location: TypeAlias = str | os.PathLike[str]
Seeds: TypeAlias = "Location | Sequence[Path] | Iterable[Mapping[str, Any]] | DataFrame"
Columns: TypeAlias = str | Sequence[str]


def domain_of(name: str, seeds: Seeds | None, columns: Columns, is_open: bool) -> Domain:
    names = spelled_columns(columns)
    if seeds is None or isinstance(seeds, str | os.PathLike):
        return load_domain(name, [] if seeds is None else [Path(seeds)], names, is_open)
    if isinstance(seeds, list) and seeds and all(isinstance(each, Path) for each in seeds):
        return load_domain(name, seeds, names, is_open)
    try:
        table = table_from_records(list(json_records(_as_json(seeds))))
        return load_domain(name, [table], names, is_open)
    except TableError as error:
        raise UserError(f"Cannot read the seeds: {error}") from error


def spelled_columns(columns: Columns) -> str:
    return columns if isinstance(columns, str) else ",".join(columns)


def check_count(name: str, count: object) -> None:
    if count is not None and (not isinstance(count, int) or count < 1):
        raise UserError(f"{name} is {count!r}. Give a whole number above 0, or None.")


def _as_json(seeds: Any) -> str:
    """By way of JSON records mean what they would in a file: NaN is null, say."""
    if hasattr(seeds, "convert_dtypes"):  # A DataFrame, told without importing pandas.
        frame = seeds.reset_index(drop=not any(seeds.index.names)).convert_dtypes().astype(object)
        seeds = frame.where(frame.notna(), None).to_dict("records")
    return json.dumps([seeds] if isinstance(seeds, Mapping) else list(seeds), default=_plain)


def _plain(value: object) -> object:
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if hasattr(value, "tolist"):  # NumPy's numbers and arrays.
        return value.tolist()
    return sorted(value) if isinstance(value, set | frozenset) else str(value)


def child_fetcher(
    cookies: Location | None,
    headers: str | Mapping[str, str] | None,
    settings: Mapping[str, object] | None,
) -> Fetcher:
    if isinstance(headers, Mapping):
        headers = "\n".join(f"{name}: {value}" for name, value in headers.items())
    given = {"cookies": cookies and os.fspath(cookies), "headers": headers}
    return ChildFetcher({name: value for name, value in given.items() if value}, settings)


def several(patterns: Sequence[str]) -> Sequence[str]:
    return [patterns] if isinstance(patterns, str) else patterns
