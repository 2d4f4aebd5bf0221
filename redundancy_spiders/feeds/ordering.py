"""Putting a crawl's rows in an order that does not depend on which answer came first."""

from __future__ import annotations

import errno
import pickle
import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

from redundancy_spiders.items import Row, RowOrder
from redundancy_spiders.sites.pagination.numbers import position, without_position

_WORD_OR_NUMBER = re.compile(r"[^\W\d_]+|\d+")
_ENDING = re.compile(r"(?:/index)?\.(?:s?html?|php|aspx?|jsp|json)(?=$|\?)")
_DIGITS = 20
_ROWS_AN_INSERT = 200

# Every join is by a primary key, so that no choice of SQLite's planner takes quadratic time.
_SCHEMA = """
PRAGMA cache_size = -256;  -- In KiB. It bounds a sort's memory too.
CREATE TABLE rows (rank, start, PRIMARY KEY (rank, start)) WITHOUT ROWID;
CREATE TABLE sightings (rank PRIMARY KEY, record, url) WITHOUT ROWID;
CREATE TABLE moves (record PRIMARY KEY, rank) WITHOUT ROWID;
"""
# A record that several pages show was given for the one that answered first. It moves to the
# one that ranks first. Equal records that the crawl kept apart stay where they are.
_FIND_MOVES = """
INSERT OR REPLACE INTO moves
SELECT record, min(rank) FROM sightings LEFT JOIN rows USING (rank)
GROUP BY record HAVING count(*) > 1 AND count(start) = 1
"""
_IN_ORDER = """
SELECT start, first.url FROM rows
LEFT JOIN sightings AS own ON own.rank = rows.rank
LEFT JOIN moves ON moves.record = own.record
LEFT JOIN sightings AS first ON first.rank = moves.rank
ORDER BY coalesce(moves.rank, rows.rank), start
"""


class Spool:
    """Rows wait in a temporary file, and SQLite sorts their places on disk. Raises `OSError`."""

    def __init__(self, folder: Path) -> None:
        self._file = TemporaryFile(dir=folder)  # noqa: SIM115 - `close` does that.
        self._index = sqlite3.connect("")
        self._index.executescript(_SCHEMA)
        self._unindexed: list[tuple[bytes, int]] = []

    def add(self, row: Row) -> None:
        start, rank = self._file.tell(), _rank(str(row.get("url")), row.place)
        self._file.write(pickle.dumps(dict(row)))
        self._unindexed.append((rank, start))
        if len(self._unindexed) >= _ROWS_AN_INSERT:
            self._index_rows()

    def sight(self, url: str, page_number: int, records: Sequence[bytes]) -> None:
        """Note the records that a page shows, whether or not they are given for this page."""
        ranks = (_rank(url, RowOrder(page_number, position)) for position in range(len(records)))
        sightings = [(rank, record, url) for rank, record in zip(ranks, records, strict=True)]
        with _on_disk():
            self._index.executemany("INSERT OR IGNORE INTO sightings VALUES (?, ?, ?)", sightings)

    def in_order(self) -> Iterator[dict[str, Any]]:
        self._index_rows()
        with _on_disk():
            self._index.execute(_FIND_MOVES)
            for start, url in self._index.execute(_IN_ORDER):
                self._file.seek(start)
                item = pickle.load(self._file)
                yield item | {"url": url} if url else item

    def _index_rows(self) -> None:
        rows, self._unindexed = self._unindexed, []
        with _on_disk():
            self._index.executemany("INSERT INTO rows VALUES (?, ?)", rows)

    def close(self) -> None:
        self._index.close()
        with suppress(OSError):  # What is still unwritten is no longer wanted.
            self._file.close()


@contextmanager
def _on_disk() -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        raise OSError(errno.EIO, f"its temporary file failed: {error}") from error


def _rank(url: str, place: RowOrder) -> bytes:
    return b"%010d%b\0%010d" % (place.page, _rank_of_url(url), place.position)


@lru_cache(maxsize=64)
def _rank_of_url(url: str) -> bytes:
    """A list's pages stand together and in turn: `list.html`, `list-2.html`, `list-10.html`."""
    parts = _WORD_OR_NUMBER.findall(without_position(_ENDING.sub("", url)))
    series = " ".join(part.zfill(_DIGITS) if part.isdecimal() else part for part in parts)
    return f"{series}\0{position(url):010d}{url}".encode(errors="replace")
