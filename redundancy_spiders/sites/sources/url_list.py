"""A file of URLs or paths."""

from __future__ import annotations

import csv
import html
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import msgspec

from redundancy_spiders.errors import UserError
from redundancy_spiders.files import unreadable
from redundancy_spiders.pages.decoding import is_page
from redundancy_spiders.sites.sources.archive import Archive
from redundancy_spiders.sites.sources.files import HTML_SUFFIXES, path_in_uri
from redundancy_spiders.sites.sources.folder import Files
from redundancy_spiders.sites.sources.index import escaped
from redundancy_spiders.tables.formats.json_records import json_records, table_from_records
from redundancy_spiders.tables.model import Table, TableError
from redundancy_spiders.tables.reading import read_bytes, read_table, to_text

_URL = re.compile(r"https?://[^\s/?#]+(?:[/?#].*)?", re.IGNORECASE)
_SCHEMELESS = re.compile(r"(?:[a-z0-9-]+\.)+[a-z]{2,}(?::\d+)?(?:/\S*)?", re.IGNORECASE)
_SITEMAP_ENTRY = re.compile(r"<loc>\s*(?:<!\[CDATA\[)?([^<]*?)(?:\]\]>)?\s*</loc>")
_TABLE_SUFFIXES = (".xlsx", ".json", ".jsonl", ".jl")
_HEADERS = ("url", "urls", "link", "address", "path")
_HEAD_LENGTH = 2000  # Characters, within which a sitemap has its root element.
_TOP_LINES = 50
_RECORDS_SNIFFED = 1000
_SEPARATORS = "\t;,|"
_PADDING = " \t\xa0\ufeff\u200b\x1a"


class UrlList(NamedTuple):
    """Live pages to fetch, and no others. The same file may name local pages too."""

    urls: tuple[str, ...]
    files: Archive | None = None


def read_url_list(path: Path) -> UrlList:
    """The entries of a plain list, of a sitemap, or of a table's first column of URLs."""
    urls: dict[str, None] = {}
    files: list[Path] = []
    for place, text in _entries(path):
        if _URL.fullmatch(text) and (url := escaped(text)):
            urls[url] = None
        elif file := _file(text, path.parent):
            files.append(file)
        elif urls or files or _is_meant_as_entry(text):  # Else it is a title or a header.
            raise UserError(
                f"{path}, {place}: {text[:100]!r} is neither a URL nor a file. "
                f"{advice(text) or 'Correct it, or put # before it.'}"
            )
    if not urls and not files:
        raise UserError(f"{path} lists no URL or path. Write one on each line.")
    return UrlList(tuple(urls), Files(files) if files else None)


def lists_urls(path: Path) -> bool:
    """Whether a file of JSON is a feed or another table of URLs, and not an API's answer."""
    if path.suffix.lower() != ".json":
        return path.suffix.lower() in _TABLE_SUFFIXES
    try:
        head = _head_of_long_array(path)
        entries = _numbered("row", _column_of(head, path.parent)) if head else _entries(path)
        return any(_URL.fullmatch(text) or _file(text, path.parent) for _, text in entries)
    except (UserError, TableError):
        return False


def advice(text: str) -> str | None:
    """What to write instead, if a text looks like a URL that lacks its scheme."""
    is_file_name = "/" not in text and text.lower().endswith((*HTML_SUFFIXES, ".txt", ".csv"))
    if is_file_name or not _SCHEMELESS.fullmatch(text):
        return None
    return f"If it is a site, write https://{text}"


def _entries(path: Path) -> Iterator[tuple[str, str]]:
    """Each entry as text, after where it stands."""
    if path.suffix.lower() in _TABLE_SUFFIXES:
        return _numbered("row", _column_of_table(path))
    try:
        raw = path.read_bytes()
    except OSError as error:
        raise unreadable(path, error) from error
    if not is_page(raw):
        raise UserError(
            f"{path} is not a page, a WARC file or a list of URLs. If it is packed, unpack it."
        )
    text = to_text(raw)
    if "<sitemapindex" in text[:_HEAD_LENGTH]:
        raise UserError(f"{path} lists sitemaps, not pages. Give one of those, or the site's URL.")
    if "<urlset" in text[:_HEAD_LENGTH]:
        return _numbered("entry", [html.unescape(url) for url in _SITEMAP_ENTRY.findall(text)])
    lines = [line.strip(" \xa0\ufeff") for line in re.split(r"\r*\n|\r", text)]
    return _numbered("line", _column_of_lines(lines, path.parent))


def _numbered(unit: str, texts: list[str]) -> Iterator[tuple[str, str]]:
    for number, padded in enumerate(texts, 1):
        if (text := padded.strip(_PADDING)) and not text.startswith("#"):
            yield f"{unit} {number}", text


def _column_of_table(path: Path) -> list[str]:
    if path.suffix.lower() == ".json" and (strings := _json_strings(path)):
        return strings
    return _column_of(read_table(path), path.parent)


def _head_of_long_array(path: Path) -> Table | None:
    """Its first objects tell as well as all of them whether they hold URLs."""
    try:
        records = msgspec.json.decode(read_bytes(path), type=list[msgspec.Raw])
        head = msgspec.json.encode(records[:_RECORDS_SNIFFED]).decode()
    except (ValueError, RecursionError, msgspec.DecodeError):
        return None
    is_long = len(records) > _RECORDS_SNIFFED and head.startswith("[{")
    return table_from_records(list(json_records(head))) if is_long else None


def _column_of(table: Table, folder: Path) -> list[str]:
    names = [column.name for column in table.columns]
    rows = [names, *([row.get(name, ("",))[0] for name in names] for row in table.rows)]
    return _column(rows, folder) or []


def _json_strings(path: Path) -> list[str] | None:
    try:
        return msgspec.json.decode(to_text(path.read_bytes()), type=list[str])
    except (OSError, msgspec.DecodeError):
        return None


def _column_of_lines(lines: list[str], folder: Path) -> list[str]:
    """A comma or a semicolon may be part of a URL, so a separator needs a sign of a table."""
    lines = ["" if line.startswith("#") else line for line in lines]
    for separator in _SEPARATORS:
        parted = (line for line in lines[:_TOP_LINES] if separator in line)
        is_table = any(_shows_table(line, separator, folder) for line in parted)
        if is_table and (column := _column([_cells(line, separator) for line in lines], folder)):
            return column
    return [_unquoted(line) for line in lines]


def _shows_table(line: str, separator: str, folder: Path) -> bool:
    """Whether a line that holds a separator is more than one URL or path."""
    entry = _unquoted(line)
    if _URL.fullmatch(entry):
        is_split = re.search(rf"{re.escape(separator)}(?:$| |\"|https?://|[^/?=&]* )", entry)
        return separator == "\t" or is_split is not None
    cells = [cell.strip(_PADDING) for cell in _cells(line, separator)]
    return not _file(entry, folder) and any(_marks_column(cell, folder) for cell in cells)


def _cells(line: str, separator: str) -> list[str]:
    try:
        return next(csv.reader([line], delimiter=separator, skipinitialspace=True, strict=True), [])
    except csv.Error:
        return [line]


def _column(rows: list[list[str]], folder: Path) -> list[str] | None:
    """The column headed `url`, or else the first that holds a URL or a path."""
    for row in rows[:_TOP_LINES]:
        for index, cell in sorted(enumerate(row), key=lambda each: each[1].lower() != "url"):
            if _marks_column(cell.strip(_PADDING), folder):
                return [cells[index] if index < len(cells) else "" for cells in rows]
    return None


def _unquoted(line: str) -> str:
    line = line.strip(_PADDING)
    is_quoted = line[:1] + line[-1:] in ('""', "''", "<>", "“”") and line[0] not in line[1:-1]
    return line[1:-1] if is_quoted else line


def _marks_column(cell: str, folder: Path) -> bool:
    return cell.lower() in _HEADERS or bool(_URL.fullmatch(cell) or _file(cell, folder))


def _is_meant_as_entry(text: str) -> bool:
    return (
        text.lower().endswith(HTML_SUFFIXES)
        or ("/" in text and " " not in text)
        or bool(advice(text))
    )


def _file(text: str, folder: Path) -> Path | None:
    """The file that an entry names, from the list's own folder or else from the working one."""
    try:
        for name in dict.fromkeys([text, text.replace("\\", "/")]):
            named = path_in_uri(name) or Path(name).expanduser()
            for path in (folder / named, named):
                if path.is_file():
                    return path
    except (OSError, ValueError, RuntimeError):  # No file can have such a name.
        pass
    return None
