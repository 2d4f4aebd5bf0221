"""The store's tables for one domain, made or brought up to date in one transaction."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from hashlib import blake2b
from typing import Any, NamedTuple

import sqlalchemy as sql
from sqlalchemy.dialects import mysql
from sqlalchemy.schema import CreateColumn

from redundancy_spiders.errors import UserError
from redundancy_spiders.feeds.store.columns import LONGEST_NAME, Types, as_declared, identifier
from redundancy_spiders.wrappers.identity import KEY_LENGTH

KEY, POSITION, REVISION, SINCE = "_key", "_position", "_revision", "_since"
FIRST_SEEN, LAST_SEEN, LAST_CHANGED, GONE = "_first_seen", "_last_seen", "_last_changed", "_gone"
SOURCE = "_seen_in"
"""Which pages the crawl that last saw a record was to read, as a digest."""

_DIGEST = sql.String(KEY_LENGTH)
_TIME = sql.DateTime(timezone=True).with_variant(mysql.DATETIME(fsp=6), "mysql", "mariadb")
_SERIAL = sql.BigInteger().with_variant(sql.Integer(), "sqlite")
_TRACKING: Types = {
    **dict.fromkeys((FIRST_SEEN, LAST_SEEN, LAST_CHANGED, GONE), _TIME),
    SOURCE: _DIGEST,
}
OWN_COLUMNS = frozenset({KEY, REVISION, SINCE, *_TRACKING})

_LOCK = 0x7265_6473  # Any number, the same for every worker.
_SECONDS_FOR_A_MIGRATION = 3600
_DIGEST_BYTES = 4


class Tables(NamedTuple):
    items: sql.Table
    history: sql.Table
    """A row for each version of each item, the present one included."""
    groups: dict[str, sql.Table]


def prepare_tables(
    engine: sql.Engine, name: str, types: Types, groups: Mapping[str, Types]
) -> Tables:
    """The tables, with at least these columns.

    The first release had the table of items alone. Each of its rows becomes its own first version,
    with no times, since those are not known.
    """
    with changing_schema(engine) as connection:
        key: sql.Column[str] = sql.Column(KEY, _DIGEST, primary_key=True)
        items = _table(connection, identifier(name), [key], _by_identifier(types) | _TRACKING)
        history = _history(connection, items)
        children = {
            group: _children(connection, f"{items.name}__{group}", fields)
            for group, fields in groups.items()
        }
    return Tables(items, history, children)


@contextmanager
def changing_schema(engine: sql.Engine) -> Iterator[sql.Connection]:
    """A transaction that other workers wait for. MySQL commits each change, but they still wait."""
    with engine.connect() as connection:
        if engine.name == "sqlite":
            connection.exec_driver_sql("BEGIN IMMEDIATE")  # The driver begins none for DDL.
        elif engine.name == "postgresql":
            connection.execute(sql.select(sql.func.pg_advisory_xact_lock(_LOCK)))
        else:
            connection.execute(sql.select(sql.func.get_lock(str(_LOCK), _SECONDS_FOR_A_MIGRATION)))
            connection.detach()  # It is then closed at the end, and its lock goes with it.
        yield connection
        connection.commit()


def _history(connection: sql.Connection, items: sql.Table) -> sql.Table:
    name = short_name(f"{items.name}_history")
    own: list[sql.Column[Any]] = [
        sql.Column(REVISION, _SERIAL, primary_key=True),
        sql.Column(KEY, _DIGEST, index=True),
        sql.Column(SINCE, _TIME),
    ]
    types = {c.name: c.type for c in items.columns if c.name not in OWN_COLUMNS}
    history = _table(connection, name, own, types)
    if connection.execute(sql.select(history.c[KEY]).limit(1)).first() is None:
        names = [KEY, *types]
        # Another worker may be writing its first items, with their versions.
        unseen = sql.select(*(items.c[name] for name in names)).where(items.c[LAST_SEEN].is_(None))
        connection.execute(history.insert().from_select(names, unseen))
    return history


def _children(connection: sql.Connection, name: str, fields: Types) -> sql.Table:
    own: list[sql.Column[Any]] = [
        sql.Column(KEY, _DIGEST, primary_key=True),
        sql.Column(POSITION, sql.Integer(), primary_key=True),
    ]
    return _table(connection, short_name(name), own, _by_identifier(fields))


def _table(
    connection: sql.Connection, name: str, own: list[sql.Column[Any]], types: Types
) -> sql.Table:
    """Makes the table, or adds the columns that it lacks. `own` are those that mark it as ours."""
    wanted = [sql.Column(column, kind) for column, kind in types.items()]
    if not sql.inspect(connection).has_table(name):
        sql.Table(name, sql.MetaData(), *own, *wanted, mysql_charset="utf8mb4").create(connection)
    found = {column["name"] for column in sql.inspect(connection).get_columns(name)}
    if any(column.name not in found for column in own):
        raise UserError(
            f"The store has a table {name} that no crawl made. "
            "Rename it, or give STORE another database."
        )
    quoted = connection.dialect.identifier_preparer.quote(name)
    for column in wanted:
        if column.name not in found:
            added = CreateColumn(column).compile(dialect=connection.dialect)
            connection.exec_driver_sql(f"ALTER TABLE {quoted} ADD {added}")
    table = sql.Table(name, sql.MetaData(), autoload_with=connection)
    for reflected in table.columns:
        reflected.type = as_declared(reflected.type)
    return table


def _by_identifier(types: Types) -> Types:
    return {identifier(name): kind for name, kind in types.items()}


def short_name(name: str) -> str:
    """A name that is too long ends in a digest, so that it stays apart from others."""
    if identifier(name) == identifier(name, LONGEST_NAME * 2):
        return identifier(name)
    digest = blake2b(name.encode(), digest_size=_DIGEST_BYTES).hexdigest()
    return f"{identifier(name, LONGEST_NAME - len(digest) - 1)}_{digest}"
