"""Tables, training and extracting from plain Python. Scrapy is never imported here."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime, time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, TypeAlias

from msgspec.structs import replace

from redundancy_spiders.delegation import run_command
from redundancy_spiders.errors import UserError
from redundancy_spiders.pages.decoding import decode, saved_charset
from redundancy_spiders.pages.page import Page
from redundancy_spiders.wrappers import engine
from redundancy_spiders.wrappers.files import load_wrapper
from redundancy_spiders.wrappers.model import Wrapper

if TYPE_CHECKING:
    from pandas import DataFrame

    from redundancy_spiders.domains.model import Domain
    from redundancy_spiders.sources import Source

Html: TypeAlias = str | bytes
Location: TypeAlias = str | os.PathLike[str]
Seeds: TypeAlias = "Location | Iterable[Mapping[str, Any]] | DataFrame"
Columns: TypeAlias = str | Sequence[str]


def table(
    location: Location,
    *,
    columns: Columns = (),
    seeds: Seeds | None = None,
    follow: bool = False,
    limit: int | None = None,
    settings: Mapping[str, object] | None = None,
) -> DataFrame:
    """The records at a URL, or in a folder or file, as `scrapy table` finds them.

    It warns of columns that are doubtful or were not found, and raises UserError, with the
    cause, if there are no records. `settings` are Scrapy's.
    """
    if limit is not None and (not isinstance(limit, int) or limit < 1):
        raise UserError(f"limit is {limit!r}. Give a whole number above 0, or None.")
    with TemporaryDirectory() as folder:
        feed = Path(folder, "rows.jsonl")
        arguments = ["table", os.fspath(location), "-O", feed, *_options(folder, columns, seeds)]
        if follow:
            arguments.append("--follow")
        if limit:
            arguments.append(f"--limit={limit}")
        run_command(arguments, settings or {})
        wrapper = _wrapper_in(folder)
        with feed.open(encoding="utf-8") as lines:
            frame = _frame(wrapper, list(map(json.loads, lines)))
    for warning in _cautions(wrapper):
        warnings.warn(warning, stacklevel=2)
    return frame


def train(
    domain: Location,
    pages: Location | Iterable[Html] | Mapping[str, Html],
    *,
    seeds: Seeds | None = None,
    method: str = "auto",
    site: str = "site",
    columns: Columns = (),
    discover: bool = False,
    settings: Mapping[str, object] | None = None,
) -> Wrapper:
    """Learn a wrapper from one site: its location, its HTML texts, or those by their URLs.

    The other arguments are those of `scrapy train`. `seeds` is a file, a DataFrame, or a mapping
    for each known record. Raises UserError, with the cause, if nothing can be learned.
    """
    # Imported here, because every crawl imports this module and none of them trains.
    from redundancy_spiders.methods.base import Failed
    from redundancy_spiders.sources import Archive
    from redundancy_spiders.training.sites import TrainingSite
    from redundancy_spiders.training.trainer import Options, Training

    location, source = _source(pages)
    if not isinstance(source, Archive):
        with TemporaryDirectory() as folder:
            arguments = ["train", os.fspath(domain), f"site={location}", f"--method={method}"]
            arguments += _options(folder, columns, seeds)
            if discover:
                arguments.append("--discover")
            run_command(arguments, settings or {})
            return replace(_wrapper_in(folder), site=site)
    known = _domain(os.fspath(domain), seeds, _names(columns), discover)
    training = Training([TrainingSite(site, location, source)], known, Options(method))
    training.sample_stored()
    outcome = training.learn()[site]
    if isinstance(outcome, Failed):
        raise UserError(outcome.reason)
    return outcome.wrapper


def extract(wrapper: Wrapper, html: Html, url: str = "") -> list[dict[str, Any]]:
    """A page's items: one for a detail page, many for a result page, none for any other.

    `url` goes into the items, and makes the page's links absolute.
    """
    return engine.extract(wrapper, Page.parse(url, _text(html)))


def _source(pages: Location | Iterable[Html] | Mapping[str, Html]) -> tuple[str | None, Source]:
    """The location, if the pages are given by one, and the source."""
    from redundancy_spiders.sources import locate
    from redundancy_spiders.sources.memory import InMemory

    if isinstance(pages, bytes) or (isinstance(pages, str) and "<" in pages):
        raise UserError("pages is one text. Give a list of pages, or a mapping from URL to page.")
    if isinstance(pages, str | os.PathLike):
        return os.fspath(pages), locate(os.fspath(pages))
    if isinstance(pages, Mapping):
        archive = InMemory({url: _text(html) for url, html in pages.items()})
    else:
        archive = InMemory.of_unnamed(map(_text, pages))
    if not any(archive.urls()):
        raise UserError(
            "There are no pages. Give a few of the site's pages, or better some dozens."
        )
    return None, archive


def _text(html: Html) -> str:
    if not isinstance(html, str | bytes):
        raise UserError(f"A page is {type(html).__name__}. Give its HTML, as str or bytes.")
    return html if isinstance(html, str) else decode(html, saved_charset(html))


def _domain(name: str, seeds: Seeds | None, columns: str, is_open: bool) -> Domain:
    from redundancy_spiders.domains.loading import load_domain
    from redundancy_spiders.tables.model import TableError
    from redundancy_spiders.tables.objects import json_records, table_from_records

    if seeds is None:
        return load_domain(name, [], columns, is_open)
    if isinstance(seeds, str | os.PathLike):
        return load_domain(name, [Path(seeds)], columns, is_open)
    try:
        return load_domain(
            name, [table_from_records(list(json_records(_as_json(seeds))))], columns, is_open
        )
    except TableError as error:
        raise UserError(f"Cannot read the seeds: {error}") from error


def _names(columns: Columns) -> str:
    return columns if isinstance(columns, str) else ",".join(columns)


def _options(folder: str, columns: Columns, seeds: Seeds | None) -> list[str]:
    """The options of a command that works in a temporary folder."""
    options = [f"--out={Path(folder, 'out')}"]
    if names := _names(columns):
        options.append(f"--columns={names}")
    if seeds is None:
        return options
    if isinstance(seeds, str | os.PathLike):
        return [*options, f"--seeds={os.fspath(seeds)}"]
    path = Path(folder, "seeds.json")
    path.write_text(_as_json(seeds), encoding="utf-8")
    return [*options, f"--seeds={path}"]


def _wrapper_in(folder: str) -> Wrapper:
    return load_wrapper(next(Path(folder, "out").glob("*.json")))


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


def _frame(wrapper: Wrapper, rows: list[dict[str, Any]]) -> DataFrame:
    """The attributes come first. Whole numbers stay whole beside gaps, and dates are dates."""
    import pandas as pd

    names = dict.fromkeys([*wrapper.attributes, *engine.columns(wrapper)])
    frame = pd.DataFrame(rows, columns=list(names))
    for name, field in wrapper.attributes.items():
        values = [row[name] for row in rows if row[name] is not None]
        if field.type == "date" and not field.is_list:
            with suppress(ValueError):  # Such as a year that pandas cannot hold.
                frame[name] = pd.to_datetime(frame[name], format="ISO8601")
        elif 0 < len(values) < len(rows) and all(isinstance(value, int) for value in values):
            frame[name] = pd.array([row[name] for row in rows])
    return frame


def _cautions(wrapper: Wrapper) -> Iterator[str]:
    if doubtful := [name for name, field in wrapper.attributes.items() if field.is_doubtful]:
        yield f"These columns are doubtful, so check them: {', '.join(doubtful)}"
    for name, reason in wrapper.missing.items():
        yield f"The column {name} was not found: {reason}"
