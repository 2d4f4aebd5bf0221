"""What changed between two feeds of one site."""

from __future__ import annotations

import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any
from unicodedata import normalize

import msgspec

from redundancy_spiders.errors import UserError
from redundancy_spiders.pages.sessions import lasting_link
from redundancy_spiders.tables.cells import read_cell
from redundancy_spiders.tables.diff.flattening import Flat, Flattener, differing_columns
from redundancy_spiders.tables.diff.resaved import Spelling, lost_value, spelling_of
from redundancy_spiders.tables.headers import column_name
from redundancy_spiders.tables.keys import (
    ADDRESSES,
    Row,
    are_own_addresses,
    choose_key,
    pair_namesakes,
    spelled,
)
from redundancy_spiders.tables.model import is_attribute
from redundancy_spiders.tables.streaming import IrregularFeedError, Stream, stream, table_items

CHANGE, WAS = "_change", "_was"
ADDED, REMOVED, CHANGED = "added", "removed", "changed"

_UNITS = ("_currency", "_unit")
_BETWEEN_KEY_PARTS = "\x1f"
_ROWS_THAT_SHOW_THE_COLUMNS = 1000

_UNEQUAL_PAIRS = """
    SELECT old.rowid, new.rowid, old.item, new.item FROM new LEFT JOIN old USING (key)
    WHERE old.item IS NOT new.item ORDER BY new.rowid
"""
_UNPAIRED_OLD = """
    SELECT rowid, NULL, item, NULL FROM old
    WHERE NOT EXISTS (SELECT 1 FROM new WHERE new.key = old.key) ORDER BY rowid
"""
_SHARED_KEYS = """
    SELECT key FROM old GROUP BY key HAVING count(*) > 1
    UNION SELECT key FROM new GROUP BY key HAVING count(*) > 1
"""
_CHANGES = """
    SELECT old.item, new.item FROM changes
    LEFT JOIN old ON old.rowid = changes.old LEFT JOIN new ON new.rowid = changes.new
    ORDER BY changes.rowid
"""


@contextmanager
def diff(
    old: Path, new: Path, key: Sequence[str] = (), known_key: Sequence[str] = ()
) -> Iterator[Diff]:
    """Compare two feeds, whose rows are paired by `key`, or else by one that their rows suggest.

    `known_key` is a wrapper's. It serves if both feeds have its columns, and rows may share it.

    Both go into a temporary database, so memory stays flat however long they are. It pairs the
    rows and sets aside those that are spelled alike. Only the rest are read value by value.
    """
    database = sqlite3.connect("")
    try:
        yield Diff(database, old, new, key, known_key)
    except sqlite3.OperationalError as error:
        raise UserError(
            f"Cannot keep the feeds in a temporary file: {error}. Set TMPDIR to a larger disk."
        ) from error
    finally:
        database.close()


class Diff:
    def __init__(
        self,
        database: sqlite3.Connection,
        old: Path,
        new: Path,
        key: Sequence[str],
        known_key: Sequence[str],
    ) -> None:
        self._database = database
        self._flattener = Flattener()
        self.old, self.new = (_Snapshot(path, self._flattener) for path in (old, new))
        self.remarks = [*self.old.respell_like(self.new), *self.new.respell_like(self.old)]
        """What a spreadsheet seems to have done to either feed."""
        self.remarks += [*self.old.losses_beside(self.new), *self.new.losses_beside(self.old)]
        feeds = [self.old, self.new]
        is_known = all(name in feed.columns for feed in feeds for name in known_key)
        self.key = _given_key(key or (known_key if is_known else ()), feeds) or _likeliest_key(
            feeds
        )
        self.counts: Counter[str] = Counter()
        """How many rows were added, removed and changed."""
        self.changed_attributes: Counter[str] = Counter()
        self.old.load(database, "old", self.key)
        self.new.load(database, "new", self.key)
        for (shared,) in database.execute(_SHARED_KEYS).fetchall():
            self._part_namesakes(shared, is_given=bool(key))
        database.execute("CREATE TABLE changes (old, new)")
        database.executemany("INSERT INTO changes VALUES (?, ?)", self._find_changes())

    @property
    def groups(self) -> dict[str, list[str]]:
        return {name: list(fields) for name, fields in self._flattener.groups.items()}

    def rows(self) -> Iterator[dict[str, object]]:
        """Added and changed rows in the new feed's order, then removed ones in the old feed's."""
        value, columns = self._flattener.value, self.new.columns | self.old.columns
        names = dict.fromkeys(map(self._flattener.attribute_of, columns))
        for old_item, new_item in self._database.execute(_CHANGES):
            old, new = self.old.flat(old_item), self.new.flat(new_item)
            row = {name: value(new if new_item else old, name) for name in names}
            if old_item and new_item:
                was = {name: value(old, name) for name in self._changed(old, new)}
                yield row | {CHANGE: CHANGED, WAS: was}
            else:
                yield row | {CHANGE: ADDED if new_item else REMOVED, WAS: None}

    def _part_namesakes(self, key: str, is_given: bool) -> None:
        """Rows that share a key get one of their own, which is the same for each pair."""
        places, rows = [], []
        for table, feed in (("old", self.old), ("new", self.new)):
            query = f"SELECT rowid, item FROM {table} WHERE key = ? ORDER BY rowid"
            found = self._database.execute(query, [key]).fetchall()
            if is_given and len(found) > 1:
                raise feed.not_unique(self.key, key, len(found))
            places.append([rowid for rowid, _ in found])
            rows.append([_spelled(feed.flat(item)) for _, item in found])
        (old, new), pairs = places, pair_namesakes(*rows)
        paired = ((old[pairs[n]] if n in pairs else -rowid, rowid) for n, rowid in enumerate(new))
        self._database.execute("UPDATE old SET key = rowid WHERE key = ?", [key])
        self._database.executemany("UPDATE new SET key = ? WHERE rowid = ?", paired)

    def _find_changes(self) -> Iterator[tuple[int | None, int | None]]:
        for query in (_UNEQUAL_PAIRS, _UNPAIRED_OLD):
            for old_row, new_row, old_item, new_item in self._database.execute(query):
                old, new = self.old.flat(old_item), self.new.flat(new_item)
                if not (old_item and new_item):
                    self.counts[ADDED if new_item else REMOVED] += 1
                elif changed := self._changed(old, new):
                    self.counts[CHANGED] += 1
                    self.changed_attributes.update(changed)
                else:
                    continue
                yield old_row, new_row

    def _changed(self, old: Flat, new: Flat) -> list[str]:
        """A record that only moved to another page of its list has not changed."""
        columns = (c for c in differing_columns(old, new) if is_attribute(c) or c.endswith(_UNITS))
        return list(dict.fromkeys(map(self._flattener.attribute_of, columns)))


class _Snapshot:
    def __init__(self, path: Path, flattener: Flattener) -> None:
        self.path = path
        self.length = 0
        self._flattener = flattener
        self._open: Callable[[Path], Stream] = stream
        self._has_cells = False
        self._spellings: dict[str, Spelling] = {}
        try:
            first = self._first_items()
        except IrregularFeedError:
            self._read_whole()
            first = self._first_items()
        self._keys = dict.fromkeys(key for item in first for key in item)
        for item in first:  # The few rows that differ may not show that a column is a list.
            self._flatten(item)
        self._first = first

    @property
    def columns(self) -> dict[str, None]:
        return dict.fromkeys(filter(None, map(column_name, self._keys)))

    def first_rows(self) -> list[Row]:
        return [_spelled(self._flatten(self._respelled(item))) for item in self._first]

    def respell_like(self, other: _Snapshot) -> Iterator[str]:
        """Reads each column as the other feed spells it, if a spreadsheet may have saved this."""
        for name, saved, known in self._columns_beside(other):
            if spelling := spelling_of(f"{name} in {self.path}", saved, known):
                self._spellings[name] = spelling
                example = min(text for text in saved if spelling(text) != text)
                yield (
                    f"{self.path} has {name} as a spreadsheet spells it: "
                    f"{example} is read as {spelling(example)}."
                )

    def losses_beside(self, other: _Snapshot) -> Iterator[str]:
        """What no spelling explains, once both feeds have theirs."""
        for name, saved, known in self._columns_beside(other):
            if lost := lost_value(saved, known):
                yield (
                    f"A spreadsheet may have altered {name} in {self.path}, which has {lost[1]} "
                    f"where the other has {lost[0]}. Such values count as different."
                )

    def _columns_beside(self, other: _Snapshot) -> Iterator[tuple[str, set[str], set[str]]]:
        """Each column's first values here and there, unless no spreadsheet can have saved this."""
        if self._has_cells or self._open is not stream:
            ours, theirs = list(map(self._respelled, self._first)), other.first_rows()
            for name in self._keys:
                known = {row.get(column_name(name), "") for row in theirs}
                yield name, {spelled(item.get(name)) for item in ours}, known

    def load(self, database: sqlite3.Connection, table: str, key: Sequence[str]) -> None:
        database.execute(f"CREATE TABLE {table} (key, item)")
        insert = f"INSERT INTO {table} VALUES (?, ?)"
        try:
            self.length = database.executemany(insert, self._keyed_items(key)).rowcount
        except IrregularFeedError:
            self._read_whole()
            database.execute(f"DELETE FROM {table}")
            self.length = database.executemany(insert, self._keyed_items(key)).rowcount
        database.execute(f"CREATE INDEX {table}_keys ON {table} (key)")

    def flat(self, encoded: bytes | None) -> Flat:
        return self._flatten(msgspec.json.decode(encoded)) if encoded else {}

    def _flatten(self, item: Mapping[str, Any]) -> Flat:
        if self._has_cells:
            return self._flattener.flatten_cells(item)
        return self._flattener.flatten(item)

    def _respelled(self, item: dict[str, Any]) -> dict[str, Any]:
        if not self._spellings:
            return item
        texts = (name for name in self._spellings if isinstance(item.get(name), str))
        return item | {name: self._spellings[name](item[name]) for name in texts}

    def _first_items(self) -> list[dict[str, Any]]:
        items, self._has_cells = self._open(self.path)
        return list(islice(items, _ROWS_THAT_SHOW_THE_COLUMNS))

    def _read_whole(self) -> None:
        items = list(table_items(self.path).items)
        self._open = lambda _: Stream(iter(items))

    def _keyed_items(self, key: Sequence[str]) -> Iterator[tuple[str, bytes]]:
        items, self._has_cells = self._open(self.path)
        spelling = {column_name(name): name for name in self._keys}
        names = [spelling.get(name, name) for name in key]
        addresses = [place for place, name in enumerate(key) if name in ADDRESSES]
        for item in map(self._respelled, items):
            if not item.keys() <= self._keys.keys():
                self._keys.update(dict.fromkeys(item))
            values = [item.get(name) for name in names]
            if names == ["link"] and not values[0]:
                values = [item.get("url")]
            parts = list(map(self._key_part, values))
            for place in addresses:
                parts[place] = lasting_link(parts[place])
            yield normalize("NFC", _BETWEEN_KEY_PARTS.join(parts)), msgspec.json.encode(item)

    def _key_part(self, value: Any) -> str:
        if isinstance(value, list):
            return "|".join(map(self._key_part, value))
        if not isinstance(value, str):
            return spelled(value)
        return "|".join(read_cell(value)) if self._has_cells else value

    def not_unique(self, key: Sequence[str], value: str, count: int) -> UserError:
        shown = ", ".join(value.split(_BETWEEN_KEY_PARTS))
        return UserError(
            f"The key {','.join(key)} is not unique in {self.path}: {count:,} rows have "
            f"{repr(shown) if shown.strip(', ') else 'none'}. "
            "Name columns that tell the rows apart, such as --key title,year."
        )


def _spelled(flat: Flat) -> Row:
    texts = {name: spelled(values) for name, values in flat.items()}
    return texts | {name: lasting_link(texts[name]) for name in ADDRESSES if name in texts}


def _likeliest_key(feeds: Sequence[_Snapshot]) -> list[str]:
    """The rows' own link or URL, or else the fewest columns that identify the newer feed's rows."""
    samples = [rows for feed in feeds if (rows := feed.first_rows())]
    shared = [feed.columns for feed in feeds if feed.columns]
    names = [name for name in (shared or [{}])[-1] if all(name in each for each in shared)]
    for name in ("link", "url"):
        if name in names and all(_has_own(name, rows) for rows in samples):
            return [name]
    attributes = [name for name in names if is_attribute(name) and "." not in name]
    return list(choose_key(samples[-1], attributes or names) if samples else ()) or ["url"]


def _has_own(address: str, rows: Sequence[Row]) -> bool:
    different = (frozenset(row.items()) for row in rows)
    return are_own_addresses((row.get(address, "") for row in rows), different)


def _given_key(given: Sequence[str], feeds: Sequence[_Snapshot]) -> list[str]:
    filled = [feed for feed in feeds if feed.columns]
    names = list(dict.fromkeys(map(column_name, given)))
    for feed in filled:
        if missing := [name for name in names if name not in feed.columns]:
            raise UserError(
                f"{feed.path} has no column {missing[0]}. "
                f"Give --key some of {', '.join(feed.columns)}."
            )
    return names
