"""The store's columns: their names, their types, and values made to fit them."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterable, Mapping
from decimal import Decimal
from functools import lru_cache
from typing import Any, TypeAlias

import sqlalchemy as sql
from sqlalchemy.dialects import mysql, postgresql
from sqlalchemy.types import TypeEngine

from redundancy_spiders.errors import UserError
from redundancy_spiders.tables.cells import cell_text
from redundancy_spiders.tables.headers import column_name
from redundancy_spiders.tables.model import FILLED
from redundancy_spiders.values.types import value_type
from redundancy_spiders.wrappers.engine import columns
from redundancy_spiders.wrappers.model import ValueField, Wrapper

Types: TypeAlias = dict[str, TypeEngine[Any]]

LONGEST_NAME = 63  # PostgreSQL's, in bytes.

_TEXT = sql.Text().with_variant(mysql.LONGTEXT(), "mysql", "mariadb")
# MySQL's NUMERIC has no decimals unless it is told how many.
_NUMBER = sql.Numeric(asdecimal=False).with_variant(sql.Double(), "mysql", "mariadb")
_JSON = sql.JSON(none_as_null=True).with_variant(postgresql.JSONB(none_as_null=True), "postgresql")


@lru_cache(maxsize=4096)
def identifier(name: str, longest: int = LONGEST_NAME) -> str:
    return column_name(name).encode()[:longest].decode(errors="ignore") or "_"


def refuse_collisions(names: Iterable[str], own: Collection[str] = ()) -> None:
    """Two names for one column would each overwrite the other's values."""
    taken = dict.fromkeys(own, "the store's own column")
    for name in names:
        other = taken.setdefault(identifier(name), repr(name))
        if other != repr(name):
            raise UserError(
                f"{name!r} and {other} would both be {identifier(name)} in the store, whose names "
                f"keep letters and digits, and at most {LONGEST_NAME} bytes. Rename it."
            )


def item_types(wrapper: Wrapper) -> Types:
    types: Types = dict.fromkeys(columns(wrapper), _TEXT)
    for name, field in wrapper.attributes.items():
        types[name] = _JSON if field.fields else type_of_field(field)
    if FILLED in types:
        types[FILLED] = _JSON
    return types


def type_of_field(field: ValueField) -> TypeEngine[Any]:
    """A date is ISO text, since it may be a month or a year alone."""
    if field.is_list:
        return _JSON
    if field.type == "year":
        return sql.Integer()
    return _NUMBER if value_type(field.type).has_decimals else _TEXT


def type_of(value: object) -> TypeEngine[Any]:
    if isinstance(value, bool):
        return sql.Boolean()
    if isinstance(value, int | float | Decimal):
        return _NUMBER
    return _JSON if isinstance(value, list | tuple | dict) else _TEXT


def as_declared(reflected: TypeEngine[Any]) -> TypeEngine[Any]:
    """The type that a column was made with, where the database reports a near one."""
    # MariaDB's JSON is another name for this kind of text.
    is_json_text = isinstance(reflected, mysql.LONGTEXT) and reflected.collation == "utf8mb4_bin"
    if is_json_text or isinstance(reflected, sql.JSON):
        return _JSON
    return _NUMBER if isinstance(reflected, sql.Numeric | sql.Float) else reflected


def fit(values: Mapping[str, Any], table: sql.Table) -> dict[str, Any]:
    """Values under their columns' names. A column that is null so far may not exist yet."""
    found = ((table.c.get(identifier(name)), value) for name, value in values.items())
    return {column.name: _fit(value, column) for column, value in found if column is not None}


def is_same(stored: Any, value: Any) -> bool:
    """Whether a value that fits its column is the one read from there."""
    if stored == value:
        return True
    if isinstance(stored, int | float) and isinstance(value, int | float | Decimal):
        return f"{float(stored):.15g}" == f"{float(value):.15g}"  # PostgreSQL keeps 15 of a float.
    return isinstance(value, list | tuple | dict) and stored == json.loads(json.dumps(value))


def _fit(value: Any, column: sql.Column[Any]) -> Any:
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
