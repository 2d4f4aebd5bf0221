"""Writing a Parquet file with the items' types, lists and groups, and reading it back."""

from __future__ import annotations

import json
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from typing import IO, Any

import pyarrow as pa
from pyarrow.parquet import ParquetFile, ParquetWriter

from redundancy_spiders.errors import UserError
from redundancy_spiders.tables.cells import iso_date

_ROWS_A_BATCH = 10_000
_BESIDE = "_{}_text"
_EXACT_IN_A_FLOAT = 2**53
_LARGEST_INTEGER = 2**63 - 1
_OF_A_TYPE = dict.fromkeys(("money", "duration", "length", "mass"), "float")
_OF_A_TYPE |= {"number": "int", "year": "int", "date": "date", "pairs": "pairs"}


def write_parquet(
    file: IO[bytes],
    names: Sequence[str],
    rows: Callable[[], Iterator[Mapping[str, Any]]],
    types: Mapping[str, Any],
) -> None:
    """`types` has what a wrapper declares: a type's name, `[type]` or `{field: type}`."""
    shapes = {name: _Shape(types.get(name)) for name in names}
    for row in rows():
        for name, shape in shapes.items():
            shape.see(row.get(name))
    # As in the SQL store, a range among prices goes beside them and leaves them numbers.
    mixed = {
        name: _BESIDE.format(name) for name, shape in shapes.items() if shape.sets_texts_aside()
    }
    fields = [(name, shape.arrow_type()) for name, shape in shapes.items()]
    schema = pa.schema(fields + [(beside, pa.string()) for beside in mixed.values()])
    waiting = rows()
    with ParquetWriter(file, schema) as writer:
        while batch := list(islice(waiting, _ROWS_A_BATCH)):
            columns = {n: [shape.fit(row.get(n)) for row in batch] for n, shape in shapes.items()}
            for name, beside in mixed.items():
                pairs = zip(batch, columns[name], strict=True)
                columns[beside] = [_text(row.get(name)) if v is None else None for row, v in pairs]
            writer.write_table(pa.table(columns, schema))


def parquet_items(path: Path) -> Iterator[dict[str, Any]]:
    """The items as a JSON feed has them. A text that was set aside is back in its column."""
    try:
        with ParquetFile(path) as file:
            names = file.schema_arrow.names
            mixed = [name for name in names if _BESIDE.format(name) in names]
            for batch in file.iter_batches(_ROWS_A_BATCH):
                for item in batch.to_pylist(maps_as_pydicts="lossy"):
                    for name in mixed:
                        if (text := item.pop(_BESIDE.format(name))) is not None:
                            item[name] = text
                    yield _as_in_json(item)
    except (pa.ArrowException, OSError) as error:
        raise UserError(f"Cannot read {path}: it is not a whole Parquet file.") from error


def _as_in_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _as_in_json(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(_as_in_json, value))
    if isinstance(value, float) and not math.isfinite(value):
        return None
    if isinstance(value, float) and value.is_integer():  # A column of prices holds 12 as 12.0.
        return int(value)
    return value if isinstance(value, str | int | float | None) else str(value)


class _Shape:
    """What a column, a list's values or a child's field is declared and seen to hold."""

    def __init__(self, declared: Any = None, is_in_list: bool = False) -> None:
        self._is_in_list = is_in_list
        self._inner: _Shape | None = None
        self._fields: dict[str, _Shape] = {}
        self._kinds: set[str] = set()
        if isinstance(declared, list):
            self._declared, self._inner = "list", _Shape(declared[0], is_in_list=True)
        elif isinstance(declared, Mapping):
            self._declared = "child"
            self._fields = {name: _Shape(each) for name, each in declared.items()}
        else:
            self._declared = _OF_A_TYPE.get(declared, "text")

    def see(self, value: Any) -> None:
        if value is None:
            return
        self._kinds.add(kind := self._kind_of(value))
        if kind == "child":
            for name, each in value.items():
                self._fields.setdefault(name, _Shape()).see(each)
        elif kind in ("list", "pairs"):
            self._inner = self._inner or _Shape(is_in_list=kind == "list")
            for each in value.values() if kind == "pairs" else value:
                self._inner.see(each)

    def sets_texts_aside(self) -> bool:
        """If the values are numbers or dates but for some, `fit` gives None for those from now."""
        typed = self._kinds - {"text"}
        if {"float", "long"} <= typed or self._declared == "float":
            typed -= {"long"}
        if typed and typed != self._kinds and typed <= {"int", "long", "float", "date"}:
            self._kinds = typed
            return True
        return False

    @property
    def _kind(self) -> str:
        """The one kind that holds all the values. Text holds anything."""
        kinds = self._kinds or {self._declared}
        if kinds <= {"int", "float"} and "float" in {*kinds, self._declared}:
            return "float"
        if kinds <= {"int", "long"}:
            return "int"
        return next(iter(kinds)) if len(kinds) == 1 else "text"

    def arrow_type(self) -> pa.DataType:
        inner = self._inner.arrow_type() if self._inner else pa.string()
        match self._kind:
            case "list":
                return pa.list_(inner)
            case "pairs":
                return pa.map_(pa.string(), inner)
            case "child":
                return pa.struct({name: each.arrow_type() for name, each in self._fields.items()})
        scalars = {"int": pa.int64, "float": pa.float64, "date": pa.date32, "bool": pa.bool_}
        return scalars.get(self._kind, pa.string)()

    def fit(self, value: Any) -> Any:
        if value is None or self._kind_of(value) not in self._kinds:
            return None
        inner = self._inner.fit if self._inner else _text
        match self._kind:
            case "list":
                return list(map(inner, value))
            case "pairs":
                return [(str(label), inner(each)) for label, each in value.items()]
            case "child":
                return {name: each.fit(value.get(name)) for name, each in self._fields.items()}
            case "date":
                return iso_date(value)
            case "text":
                return _text(value)
        return value

    def _kind_of(self, value: Any) -> str:
        if isinstance(value, bool):
            return "bool"
        if isinstance(value, int) and abs(value) <= _LARGEST_INTEGER:
            return "int" if abs(value) <= _EXACT_IN_A_FLOAT else "long"
        if isinstance(value, float):
            return "float"
        if isinstance(value, list | tuple):
            return "list"
        if isinstance(value, Mapping):
            return "child" if self._is_in_list else "pairs"
        is_date = self._declared == "date" and isinstance(value, str) and iso_date(value)
        return "date" if is_date else "text"


def _text(value: Any) -> str | None:
    if isinstance(value, list | tuple | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return None if value is None else str(value)
