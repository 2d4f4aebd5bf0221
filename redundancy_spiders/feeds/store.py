"""One SQL table of items, which several workers may write at once."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from decimal import Decimal
from itertools import groupby
from typing import Any

import sqlalchemy as sql
from sqlalchemy.dialects import mysql, postgresql, sqlite
from sqlalchemy.exc import DBAPIError
from sqlalchemy.schema import CreateColumn
from sqlalchemy.types import TypeEngine

from redundancy_spiders.errors import UserError
from redundancy_spiders.feeds.database import explained
from redundancy_spiders.feeds.identity import KEY_LENGTH
from redundancy_spiders.tables.cells import cell_text
from redundancy_spiders.tables.headers import column_name
from redundancy_spiders.tables.model import FILLED
from redundancy_spiders.values.types import value_type
from redundancy_spiders.wrappers.engine import columns
from redundancy_spiders.wrappers.model import Field, Wrapper

KEY = "_key"

_TEXT = sql.Text().with_variant(mysql.LONGTEXT(), "mysql", "mariadb")
# MySQL's NUMERIC has no decimals unless it is told how many.
_NUMBER = sql.Numeric(asdecimal=False).with_variant(sql.Double(), "mysql", "mariadb")
_JSON = sql.JSON(none_as_null=True).with_variant(postgresql.JSONB(none_as_null=True), "postgresql")
_LONGEST_NAME = 63  # PostgreSQL's, in bytes.


class Store:
    """Updates the rows that it has a key for, adds the others, and adds columns as they come."""

    def __init__(self, engine: sql.Engine, name: str, wrapper: Wrapper | None = None) -> None:
        self._engine = engine
        self._name = _identifier(name)
        self._declared = _declared_types(wrapper) if wrapper else {}
        self._table: sql.Table | None = None

    def write(self, items: Mapping[str, Mapping[str, Any]]) -> None:
        """Writes items, given by their keys, in one transaction."""
        # Workers that take their locks in one order cannot deadlock.
        rows = [
            {_identifier(name): value for name, value in items[key].items()} | {KEY: key}
            for key in sorted(items)
        ]
        with explained(self._engine.url, "write to"):
            table = self._table_for(rows)
            fitted = [_fit(row, table) for row in rows]
            with self._engine.begin() as connection:
                for names, alike in groupby(fitted, key=list):
                    connection.execute(self._upsert(table, names), list(alike))

    def _table_for(self, rows: list[dict[str, Any]]) -> sql.Table:
        types = {KEY: sql.String(KEY_LENGTH), **self._declared}
        for row in rows:
            types |= {n: _type_of(v) for n, v in row.items() if n not in types and v is not None}
        wanted = [sql.Column(name, kind, primary_key=name == KEY) for name, kind in types.items()]
        if self._table is None and not self._has(KEY):
            self._create(wanted)
        if self._table is None or not set(types) <= set(self._table.columns.keys()):
            for column in wanted:
                self._add(column)
            self._table = self._reflect()
        return self._table

    def _reflect(self) -> sql.Table:
        table = sql.Table(self._name, sql.MetaData(), autoload_with=self._engine)
        for column in table.columns:
            # MariaDB's JSON is another name for this kind of text.
            if isinstance(column.type, mysql.LONGTEXT) and column.type.collation == "utf8mb4_bin":
                column.type = sql.JSON(none_as_null=True)
        return table

    def _create(self, wanted: list[sql.Column[Any]]) -> None:
        table = sql.Table(self._name, sql.MetaData(), *wanted, mysql_charset="utf8mb4")
        self._change(KEY, table.create)
        if not self._has(KEY):
            raise UserError(
                f"The store has a table {self._name} that no crawl made. "
                "Rename it, or give STORE another database."
            )

    def _add(self, column: sql.Column[Any]) -> None:
        if not self._has(column.name):
            dialect = self._engine.dialect
            table = dialect.identifier_preparer.quote(self._name)
            change = f"ALTER TABLE {table} ADD {CreateColumn(column).compile(dialect=dialect)}"
            self._change(column.name, lambda connection: connection.exec_driver_sql(change))

    def _change(self, column: str, change: Callable[[sql.Connection], object]) -> None:
        """Changes the schema. It is no error that another worker has just done the same."""
        try:
            with self._engine.begin() as connection:
                change(connection)
        except DBAPIError:
            is_foreign = column == KEY and sql.inspect(self._engine).has_table(self._name)
            if not is_foreign and not self._has(column):
                raise

    def _has(self, column: str) -> bool:
        schema = sql.inspect(self._engine)
        found = schema.get_columns(self._name) if schema.has_table(self._name) else []
        return any(other["name"] == column for other in found)

    def _upsert(self, table: sql.Table, names: list[str]) -> sql.Insert:
        if self._engine.name in ("mysql", "mariadb"):
            insert = mysql.insert(table)
            return insert.on_duplicate_key_update({n: insert.inserted[n] for n in names})
        upsert = (sqlite if self._engine.name == "sqlite" else postgresql).insert(table)
        changes = {name: upsert.excluded[name] for name in names}
        statement: sql.Insert = upsert.on_conflict_do_update(index_elements=[KEY], set_=changes)
        return statement


def _identifier(name: str) -> str:
    return column_name(name).encode()[:_LONGEST_NAME].decode(errors="ignore") or "_"


def _declared_types(wrapper: Wrapper) -> dict[str, TypeEngine[Any]]:
    types: dict[str, TypeEngine[Any]] = dict.fromkeys(columns(wrapper), _TEXT)
    types |= {name: _type_of_field(field) for name, field in wrapper.attributes.items()}
    if FILLED in types:
        types[FILLED] = _JSON
    return {_identifier(name): kind for name, kind in types.items()}


def _type_of_field(field: Field) -> TypeEngine[Any]:
    """A date is ISO text, since it may be a month or a year alone."""
    if field.is_list:
        return _JSON
    if field.type == "year":
        return sql.Integer()
    return _NUMBER if value_type(field.type).has_decimals else _TEXT


def _type_of(value: object) -> TypeEngine[Any]:
    if isinstance(value, bool):
        return sql.Boolean()
    if isinstance(value, int | float | Decimal):
        return _NUMBER
    return _JSON if isinstance(value, list | tuple | dict) else _TEXT


def _fit(row: dict[str, Any], table: sql.Table) -> dict[str, Any]:
    return {name: _fit_value(row[name], table.c[name]) for name in row if name in table.c}


def _fit_value(value: Any, column: sql.Column[Any]) -> Any:
    """The value as its column holds it. An earlier wrapper may have given it another type."""
    if isinstance(column.type, sql.JSON):
        return value if value is None or isinstance(value, list | tuple | dict) else [value]
    if value is None:
        return None
    if isinstance(column.type, sql.String):
        return (value if isinstance(value, str) else cell_text(value)).replace("\x00", "")
    is_whole = isinstance(column.type, sql.Integer)
    if isinstance(value, int) or (isinstance(value, float | Decimal) and not is_whole):
        return value
    raise UserError(
        f"The store's column {column.table.name}.{column.name} is {column.type}, and cannot hold "
        f"{value!r:.40}. Change its type to text, or drop it so that it is made again."
    )
