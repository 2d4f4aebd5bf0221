"""Following a wrapper's renamed columns in the store, so that each keeps its history."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

import sqlalchemy as sql
from sqlalchemy.schema import CreateColumn

from redundancy_spiders.feeds.store.columns import identifier
from redundancy_spiders.feeds.store.schema import KEY, SOURCE, changing_schema, short_name
from redundancy_spiders.wrappers.identity import KEY_LENGTH, digest
from redundancy_spiders.wrappers.model import Wrapper, unit_column
from redundancy_spiders.wrappers.shaping import candidates, free_name

_ASIDE = "_being_renamed_"
_NAMES = sql.Table(
    "_column_names",
    sql.MetaData(),
    sql.Column("scraper", sql.String(KEY_LENGTH)),
    sql.Column("first_name", sql.Text()),
    sql.Column("name", sql.Text()),
    mysql_charset="utf8mb4",
)
"""The name under which each renamed column is stored. Any other has its first name."""


def follow_renames(engine: sql.Engine, table: str, wrapper: Wrapper, source: str) -> None:
    """`source` tells this scraper's rows from those of the site's others, in a shared table."""
    first_names = wrapper.shape.first_names if wrapper.shape else {}
    present = {name: name for name in candidates(wrapper) if name not in first_names}
    present |= {first: name for name, first in first_names.items()}
    scraper = digest(repr(wrapper.table or (table, wrapper.site, wrapper.source.location)))
    with changing_schema(engine) as connection:
        if not first_names and not sql.inspect(connection).has_table(_NAMES.name):
            return
        _NAMES.create(connection, checkfirst=True)
        is_own = _NAMES.c.scraper == scraper
        stored = {r.first_name: r.name for r in connection.execute(_NAMES.select().where(is_own))}
        moves = {stored.get(first, first): name for first, name in present.items()}
        if not (moves := {old: new for old, new in moves.items() if old != new}):
            return
        if sql.inspect(connection).has_table(identifier(table)):
            _Move(connection, identifier(table), wrapper, source).make(moves)
        connection.execute(_NAMES.delete().where(is_own))
        for first, name in (stored | present).items():
            if first != name:
                connection.execute(_NAMES.insert().values((scraper, first, name)))


class _Move:
    """A table of one scraper has its columns renamed. In a shared one, its own values move."""

    def __init__(
        self, connection: sql.Connection, name: str, wrapper: Wrapper, source: str
    ) -> None:
        self._connection, self._name, self._wrapper = connection, name, wrapper
        self._quoted = connection.dialect.identifier_preparer.quote
        items = self._reflected(name)
        is_own = items.c.site == wrapper.site
        if not wrapper.table and SOURCE in items.c and self._exists(items.c[SOURCE] == source):
            is_own &= (items.c[SOURCE] == source) | items.c[SOURCE].is_(None)
        self._is_shared = self._exists(~is_own)
        # By way of a subquery in FROM, which MySQL needs to read a table that it updates.
        self._own_keys = sql.select(sql.select(items.c[KEY]).where(is_own).distinct().subquery())

    def make(self, moves: Mapping[str, str]) -> None:
        fields = {name: each.field for name, each in candidates(self._wrapper).items()}
        groups = {old: new for old, new in moves.items() if new in fields and fields[new].fields}
        columns = {
            old: new for old, new in moves.items() if not (self._is_shared and old in groups)
        }
        for old, new in list(columns.items()):
            if new in fields and (unit := unit_column(new, fields[new])):
                columns[unit_column(old, fields[new]) or ""] = unit
        columns = {identifier(old): identifier(new) for old, new in columns.items()}
        tables = sql.inspect(self._connection).get_table_names()
        for table in filter(tables.__contains__, (self._name, short_name(f"{self._name}_history"))):
            found = self._reflected(table).c.keys()
            for old, new in _steps(columns, [n for n in found if self._is_in_use(table, n)], found):
                self._move_column(table, old, new)
        children = {self._child(old): self._child(new) for old, new in groups.items()}
        for old, new in () if self._is_shared else _steps(children, tables, tables):
            self._alter(old, f"RENAME TO {self._quoted(new)}")

    def _move_column(self, name: str, old: str, new: str) -> None:
        if not self._is_shared:
            self._alter(name, f"RENAME COLUMN {self._quoted(old)} TO {self._quoted(new)}")
            return
        if new not in (table := self._reflected(name)).c:
            column = CreateColumn(sql.Column(new, table.c[old].type))
            self._alter(name, f"ADD {column.compile(dialect=self._connection.dialect)}")
            table = self._reflected(name)
        update = table.update().where(table.c[KEY].in_(self._own_keys))
        self._connection.execute(update.ordered_values((new, table.c[old]), (old, sql.null())))
        if old.startswith(_ASIDE):
            self._alter(name, f"DROP COLUMN {self._quoted(old)}")

    def _is_in_use(self, name: str, column: str) -> bool:
        if not self._is_shared:
            return True
        table = sql.table(name, sql.column(KEY), sql.column(column))
        return self._exists(table.c[KEY].in_(self._own_keys) & table.c[column].is_not(None))

    def _child(self, group: str) -> str:
        return short_name(f"{self._name}__{group}")

    def _exists(self, condition: sql.ColumnElement[bool]) -> bool:
        return self._connection.execute(sql.select(1).where(condition).limit(1)).first() is not None

    def _reflected(self, name: str) -> sql.Table:
        return sql.Table(name, sql.MetaData(), autoload_with=self._connection)

    def _alter(self, table: str, change: str) -> None:
        self._connection.exec_driver_sql(f"ALTER TABLE {self._quoted(table)} {change}")


def _steps(
    moves: Mapping[str, str], used: list[str], every: list[str]
) -> Iterator[tuple[str, str]]:
    """Renames that overwrite nothing. What has a wanted name, and gets no other, is numbered."""
    moves = {old: new for old, new in moves.items() if old in used and old != new}
    for name in [new for new in moves.values() if new in used and new not in moves]:
        moves[name] = free_name(name, [*every, *moves.values()])
    aside = {old: f"{_ASIDE}{n}" for n, old in enumerate(moves) if moves[old] in moves}
    yield from aside.items()
    yield from ((old, new) for old, new in moves.items() if old not in aside)
    yield from ((temporary, moves[old]) for old, temporary in aside.items())
