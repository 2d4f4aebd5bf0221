"""The store's columns: their names, their types, and values made to fit them."""

from __future__ import annotations

import json
from collections.abc import Callable, Collection, Iterable, Mapping
from decimal import Decimal
from functools import lru_cache
from typing import Any, TypeAlias

import sqlalchemy as sql
from sqlalchemy.dialects import mysql, postgresql
from sqlalchemy.types import TypeEngine, UserDefinedType

from redundancy_spiders.errors import UserError
from redundancy_spiders.tables.cells import cell_text
from redundancy_spiders.tables.headers import column_name
from redundancy_spiders.tables.model import FILLED
from redundancy_spiders.values.numbers import tidy
from redundancy_spiders.values.types import value_type
from redundancy_spiders.wrappers.engine import columns
from redundancy_spiders.wrappers.model import ValueField, Wrapper

Types: TypeAlias = dict[str, TypeEngine[Any]]

LONGEST_NAME = 63  # PostgreSQL's, in bytes.
_INTEGERS = range(-(2**63), 2**63)  # SQLite's.


class _ExactNumber(UserDefinedType[Any]):
    """NUMERIC. SQLAlchemy's own goes by way of a float, which cannot hold 19 digits."""

    cache_ok = True

    def get_col_spec(self, **_: Any) -> str:
        return "NUMERIC"

    def bind_processor(self, dialect: sql.Dialect) -> Callable[[Any], Any]:
        if dialect.name == "sqlite":
            return _plain_number
        return lambda value: Decimal(repr(value)) if isinstance(value, float) else value

    def result_processor(self, dialect: sql.Dialect, coltype: object) -> Callable[[Any], Any]:
        return _plain_number


def _plain_number(value: Any) -> Any:
    return tidy(value) if isinstance(value, Decimal) else value


_TEXT = sql.Text().with_variant(mysql.LONGTEXT(), "mysql", "mariadb")
# MySQL's NUMERIC has no decimals unless it is told how many.
_NUMBER = _ExactNumber().with_variant(sql.Numeric(65, 20), "mysql", "mariadb")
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
    row: dict[str, Any] = {}
    for column, value in ((column, value) for column, value in found if column is not None):
        if _holds_numbers(column.type) and (beside := _text_column(column.name)) in table.c:
            if _is_no_number(value):
                row[beside], value = str(value), None
            row.setdefault(beside, None)
        row[column.name] = _fit(value, column)
    return row


def text_columns(rows: Iterable[Mapping[str, Any]], types: Types) -> Types:
    """A column beside each one of numbers that is to get a text, such as `70-75`."""
    numeric = [name for name, kind in types.items() if _holds_numbers(kind)]
    names = (_text_column(name) for row in rows for name in numeric if _is_no_number(row.get(name)))
    return {name: _TEXT for name in names if name not in types}


def _text_column(name: str) -> str:
    return f"_{identifier(name, LONGEST_NAME - len('__text'))}_text"


def _holds_numbers(kind: TypeEngine[Any]) -> bool:
    return isinstance(kind, _ExactNumber | sql.Integer)


def _is_no_number(value: object) -> bool:
    return isinstance(value, str) or (isinstance(value, int) and value not in _INTEGERS)


def is_same(stored: Any, value: Any) -> bool:
    """Whether a value that fits its column is the one read from there."""
    if stored == value:
        return True
    if isinstance(stored, int) and isinstance(value, int):
        return False
    if isinstance(stored, int | float | Decimal) and isinstance(value, int | float | Decimal):
        return f"{float(stored):.15g}" == f"{float(value):.15g}"  # Older rows have 15 digits.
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
