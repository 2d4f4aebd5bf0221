"""Finding the stored row of a record by the wrapper's key, whatever else has changed.

A row keeps the `_key` that it was first stored under. So a wrapper may get another key, and a
store of an earlier release needs no rewriting.
"""

from __future__ import annotations

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection, Container, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any, TypeAlias
from uuid import uuid4

import sqlalchemy as sql

from redundancy_spiders.feeds.store import columns
from redundancy_spiders.feeds.store.schema import FIRST_SEEN, GONE, KEY, LAST_SEEN, SOURCE
from redundancy_spiders.tables.keys import ADDRESSES, NEIGHBOURS, Row, pair_namesakes, spelled
from redundancy_spiders.wrappers.identity import digest, key_of
from redundancy_spiders.wrappers.model import Wrapper

Values: TypeAlias = Mapping[str, Any]

_IS_SEEN = "_is_seen_in_this_crawl"
_KEYS_A_QUERY = 900


class _Crowd:
    """Many stored rows with one key, found by their values or else in the order of their coming."""

    def __init__(self, rows: Iterable[tuple[str, Row]], given: Container[str]) -> None:
        self._given = given
        self._places: dict[str, int] = {}
        self._by_values: defaultdict[int, deque[str]] = defaultdict(deque)
        for key, row in rows:
            self._places[key] = len(self._places)
            for sign in _signs(row):
                self._by_values[sign].append(key)
        self._waiting = deque(self._places)

    def near(self, new: Sequence[Row]) -> list[str]:
        """The rows that equal these, and enough of the next in line for those that changed."""
        keys = set(self._free(self._waiting, 2 * len(new) + NEIGHBOURS))
        for sign, count in Counter(sign for row in new for sign in _signs(row)).items():
            keys.update(self._free(self._by_values.get(sign, deque()), count))
        return sorted(keys, key=self._places.__getitem__)

    def _free(self, line: deque[str], count: int) -> list[str]:
        """The first that no record has been given. The others leave the line for good."""
        free: list[str] = []
        while line and len(free) < count:
            if (key := line.popleft()) not in self._given:
                free.append(key)
        line.extendleft(reversed(free))
        return free


def _signs(row: Row) -> set[int]:
    """One for its values on its page, and one for them on any."""
    return {hash(frozenset(each.items())) for each in (row, {**row, "url": ""})}


class Matcher:
    """Gives the items of one crawl their rows. No row is given to two records."""

    def __init__(
        self, wrapper: Wrapper, source: str, started: datetime, plain: Callable[[str], str]
    ) -> None:
        """`plain` takes out of a URL what differs between two visits."""
        self._site, self._source, self._started, self._plain = wrapper.site, source, started, plain
        self._key = [columns.identifier(name) for name in key_of(wrapper)]
        self._spare_key = [columns.identifier(name) for name in key_of(wrapper, has_link=False)]
        self._is_by_address = len(self._key) == 1 and self._key[0] in ADDRESSES
        self._earlier: dict[int, list[str]] | None = None
        self._given: set[str] = set()
        self._crowds: dict[tuple[int, frozenset[str]], _Crowd] = {}

    def keyed(
        self, connection: sql.Connection, table: sql.Table, items: Mapping[str, Values]
    ) -> dict[str, Values]:
        """The items by their rows' keys. They come by those that they would have as new rows."""
        rows = {key: columns.fit(item, table) for key, item in items.items()}
        used = {row[KEY] for row in self._read(connection, table, rows, [table.c[KEY]])}
        found, namesakes = {}, defaultdict(list)
        for key, row in rows.items():
            if row.get("site") != self._site or (key in used and self._is_its_address(key, row)):
                found[key] = key
                self._given.add(key)
            else:
                namesakes[self._identity(row)].append(key)
        if namesakes and self._earlier is None:
            self._earlier = self._index(connection, table)
        wanted = {}
        for identity, keys in namesakes.items():
            likely = self._likely(connection, table, identity, [rows[key] for key in keys])
            wanted[identity] = [
                key
                for key in dict.fromkeys([*likely, *keys])
                if key not in self._given and (key in used or key not in rows)
            ]
        is_seen = (table.c[LAST_SEEN] >= self._started).label(_IS_SEEN)
        every = [key for keys in wanted.values() for key in keys]
        stored = {row[KEY]: row for row in self._read(connection, table, every, [table, is_seen])}
        for identity, keys in namesakes.items():
            old = [stored[key] for key in wanted[identity] if key in stored]
            old = [row for row in old if self._identity(row) == identity]
            pairs = self._pair(old, [rows[key] for key in keys])
            for place, key in enumerate(keys):
                found[key] = pairs.get(place) or (uuid4().hex if key in used else key)
                self._given.add(found[key])
        return {found[key]: item for key, item in items.items()}

    def _likely(
        self, connection: sql.Connection, table: sql.Table, identity: int, new: list[Values]
    ) -> list[str]:
        """The stored namesakes that these rows may be. Of a crowd, each batch reads only a few."""
        earlier = (self._earlier or {}).get(identity, [])
        if len(earlier) <= 2 * NEIGHBOURS:
            return earlier
        names = frozenset(name for row in new for name in row)
        if (identity, names) not in self._crowds:
            found = {row[KEY]: row for row in self._read(connection, table, earlier, [table])}
            old = sorted(
                (found[key] for key in earlier if key in found),
                key=lambda row: (row[SOURCE] not in (None, self._source), bool(row[GONE])),
            )
            spellings = ((row[KEY], self._spelled(row, names)) for row in old)
            self._crowds[identity, names] = _Crowd(spellings, self._given)
        return self._crowds[identity, names].near([self._spelled(row, names) for row in new])

    def _pair(self, old: list[Values], new: list[Values]) -> dict[int, str]:
        names = {name for row in new for name in row}
        texts = [self._spelled(row, names) for row in new]
        pages, equal = {row.get("url") for row in texts}, {frozenset(r.items()) for r in texts}
        latest = max((row[FIRST_SEEN] for row in old if row[FIRST_SEEN]), default=None)
        candidates = {}
        for row in old:
            spelling = self._spelled(row, names)
            if row[_IS_SEEN]:  # By another worker, whose page this one may have taken over.
                is_candidate = frozenset(spelling.items()) in equal
            elif row[GONE] and latest and row[LAST_SEEN] and row[LAST_SEEN] < latest:
                is_candidate = False  # An earlier release made a new row of each new price.
            else:  # A name identifies a record only within its list.
                is_same_list = row[SOURCE] is None or (self._source and row[SOURCE] == self._source)
                has_address = self._is_by_address and row[self._key[0]]
                is_candidate = bool(has_address or is_same_list or spelling.get("url") in pages)
            if is_candidate:
                candidates[row[KEY]] = spelling
        keys = list(candidates)
        pairs = pair_namesakes(list(candidates.values()), texts)
        return {place: keys[other] for place, other in pairs.items()}

    def _index(self, connection: sql.Connection, table: sql.Table) -> dict[int, list[str]]:
        """The site's rows by their identity, but for those that their address finds at once."""
        names = dict.fromkeys([KEY, *self._key, *self._spare_key])
        query = sql.select(*(table.c[name] for name in names)).where(table.c.site == self._site)
        index = defaultdict(list)
        for found in connection.execute(query.order_by(table.c[FIRST_SEEN], table.c[KEY])):
            row = found._asdict()
            address = spelled(row[self._key[0]])
            if not self._is_its_address(row[KEY], row) or self._plain(address) != address:
                index[self._identity(row)].append(row[KEY])
        return index

    def _is_its_address(self, key: str, row: Values) -> bool:
        return self._is_by_address and key == digest(spelled(row.get(self._key[0])))

    def _identity(self, row: Values) -> int:
        """A row of a list may lack the link that the others have."""
        key = self._key if any(row.get(name) is not None for name in self._key) else self._spare_key
        return hash(tuple(self._spelled(row, key).items()))

    def _spelled(self, row: Values, names: Collection[str]) -> Row:
        texts = {name: spelled(row.get(name)) for name in names}
        return texts | {name: self._plain(texts[name]) for name in ADDRESSES if name in texts}

    def _read(
        self, connection: sql.Connection, table: sql.Table, keys: Collection[str], what: list[Any]
    ) -> Iterator[Values]:
        listed = list(keys)
        for start in range(0, len(listed), _KEYS_A_QUERY):
            some = listed[start : start + _KEYS_A_QUERY]
            query = sql.select(*what).where(table.c[KEY].in_(some))
            yield from map(dict, connection.execute(query).mappings())
