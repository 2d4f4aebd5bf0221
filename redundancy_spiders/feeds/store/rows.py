"""A domain's items in SQL, with their history. Several workers may write at once."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import UTC, datetime
from itertools import groupby
from typing import Any, TypeAlias

import sqlalchemy as sql
from sqlalchemy.dialects import mysql, postgresql, sqlite

from redundancy_spiders.feeds.store import columns
from redundancy_spiders.feeds.store.database import explained
from redundancy_spiders.feeds.store.matching import Matcher
from redundancy_spiders.feeds.store.renaming import follow_renames
from redundancy_spiders.feeds.store.schema import (
    FIRST_SEEN,
    GONE,
    KEY,
    LAST_CHANGED,
    LAST_SEEN,
    OWN_COLUMNS,
    POSITION,
    SINCE,
    SOURCE,
    Tables,
    changing_schema,
    prepare_tables,
)
from redundancy_spiders.tables.groups import children_of
from redundancy_spiders.wrappers.model import Wrapper

Values: TypeAlias = dict[str, Any]
Items: TypeAlias = Mapping[str, Mapping[str, Any]]
"""Items by their keys."""

_IS_NEW = "_is_new_to_the_store"


class Store:
    """Updates the rows that it has a key for, adds the others, and adds columns as they come.

    `source` stands for the pages that the crawl is to read. See `mark_gone`.
    """

    def __init__(
        self,
        engine: sql.Engine,
        name: str,
        wrapper: Wrapper | None = None,
        source: str = "",
        matcher: Matcher | None = None,
    ) -> None:
        self._matcher = matcher
        self._wrapper = wrapper
        self._engine = engine
        self._name = name
        self._source = source
        self._types = columns.item_types(wrapper) if wrapper else {}
        self._groups = {
            group: {name: columns.type_of_field(field) for name, field in attribute.fields.items()}
            for group, attribute in (wrapper.attributes.items() if wrapper else ())
            if attribute.fields
        }
        for fields in self._groups.values():
            columns.refuse_collisions(fields, [KEY, POSITION])
        self._tables: Tables | None = None

    @property
    def table_name(self) -> str:
        return columns.identifier(self._name)

    def write(self, items: Items) -> None:
        """Writes items in one transaction, and keeps a version of each that is new or changed."""
        with explained(self._engine.url, "write to"):
            tables, now = self._tables_for(items), datetime.now(UTC)
            # With a matcher, workers take turns, so that two cannot give one row to two records.
            with (
                changing_schema(self._engine)
                if self._matcher
                else self._engine.begin() as connection
            ):
                if self._matcher:
                    items = self._matcher.keyed(connection, tables.items, items)
                # Workers that take their locks in one order cannot deadlock.
                rows = {
                    key: columns.fit(items[key], tables.items) | {KEY: key} for key in sorted(items)
                }
                stored = self._see(connection, tables.items, list(rows), now)
                differences = {key: _differences(stored[key], row) for key, row in rows.items()}
                # A record that only moved to another page of its list has not changed.
                changed = {
                    key: row | {LAST_CHANGED: now}
                    for key, row in rows.items()
                    if stored[key][_IS_NEW] or differences[key] - {"url"}
                }
                updates = {key: row for key, row in rows.items() if differences[key]} | changed
                self._upsert(connection, tables.items, list(updates.values()))
                _add_versions(connection, tables, [stored[key] | rows[key] for key in changed], now)
                _replace_children(connection, tables, {key: items[key] for key in changed})

    def mark_gone(self, started: datetime, unattributed_site: str | None = None) -> int:
        """After a complete crawl, marks the rows from its source that it did not see.

        Rows of the first release have no source. Those of `unattributed_site` count as this one's.
        """
        with explained(self._engine.url, "write to"):
            table = self._tables_for({}).items
            is_missed = (table.c[SOURCE] == self._source) & (table.c[LAST_SEEN] < started)
            if unattributed_site is not None:
                is_missed |= table.c[SOURCE].is_(None) & (table.c["site"] == unattributed_site)
            marking = table.update().where(is_missed, table.c[GONE].is_(None))
            with self._engine.begin() as connection:
                return connection.execute(marking.values({GONE: datetime.now(UTC)})).rowcount

    def _tables_for(self, items: Items) -> Tables:
        for names in dict.fromkeys(map(tuple, items.values())):
            columns.refuse_collisions(names, OWN_COLUMNS - {KEY})
        new = {
            name: columns.type_of(value)
            for item in reversed(list(items.values()))
            for name, value in item.items()
            if name not in self._types and name != KEY and value is not None
        }
        new |= columns.text_columns(items.values(), self._types | new)
        for group, fields in self._groups.items():
            children = (child for item in items.values() for child in children_of(item.get(group)))
            if texts := columns.text_columns(children, fields):
                fields.update(texts)
                self._tables = None
        if self._wrapper and self._tables is None:
            follow_renames(self._engine, self._name, self._wrapper, self._source)
        if new or self._tables is None:
            self._tables = prepare_tables(self._engine, self._name, self._types | new, self._groups)
            self._types |= new
        return self._tables

    def _see(
        self, connection: sql.Connection, table: sql.Table, keys: list[str], now: datetime
    ) -> dict[str, Values]:
        """Marks the rows as seen, which makes and locks them, and gives what they hold."""
        seen = {FIRST_SEEN: now, LAST_SEEN: now, GONE: None, SOURCE: self._source}
        self._upsert(connection, table, [seen | {KEY: key} for key in keys])
        query = sql.select(table, (table.c[FIRST_SEEN] == now).label(_IS_NEW))
        found = connection.execute(query.where(table.c[KEY].in_(keys))).mappings()
        return {row[KEY]: dict(row) for row in found}

    def _upsert(self, connection: sql.Connection, table: sql.Table, rows: list[Values]) -> None:
        for names, alike in groupby(rows, key=list):
            changing = [name for name in names if name != FIRST_SEEN]
            connection.execute(self._upsert_statement(table, changing), list(alike))

    def _upsert_statement(self, table: sql.Table, names: list[str]) -> sql.Insert:
        if self._engine.name in ("mysql", "mariadb"):
            insert = mysql.insert(table)
            return insert.on_duplicate_key_update({n: insert.inserted[n] for n in names})
        upsert = (sqlite if self._engine.name == "sqlite" else postgresql).insert(table)
        changes = {name: upsert.excluded[name] for name in names}
        statement: sql.Insert = upsert.on_conflict_do_update(index_elements=[KEY], set_=changes)
        return statement


def _differences(stored: Values, row: Values) -> set[str]:
    return {name for name, value in row.items() if not columns.is_same(stored[name], value)}


def _add_versions(
    connection: sql.Connection, tables: Tables, rows: list[Values], now: datetime
) -> None:
    if rows:
        versions = [columns.fit(row, tables.history) | {SINCE: now} for row in rows]
        connection.execute(tables.history.insert(), versions)


def _replace_children(connection: sql.Connection, tables: Tables, items: Items) -> None:
    for group, table in tables.groups.items():
        read = [key for key, item in items.items() if group in item]
        connection.execute(table.delete().where(table.c[KEY].in_(read)))
        empty = dict.fromkeys(table.c.keys())
        rows = [
            empty | columns.fit(child, table) | {KEY: key, POSITION: position}
            for key, item in items.items()
            for position, child in enumerate(children_of(item.get(group)), start=1)
        ]
        if rows:
            connection.execute(table.insert(), rows)
