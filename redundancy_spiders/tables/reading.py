"""Reading a table from a file."""

import csv
import io
import json
from pathlib import Path

from redundancy_spiders.errors import UserError
from redundancy_spiders.tables.cells import read_cell
from redundancy_spiders.tables.headers import read_header
from redundancy_spiders.tables.model import Column, Table


def read_table(path: Path | str) -> Table:
    path = Path(path)
    try:
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    if path.suffix in (".json", ".jsonl", ".jl"):
        whole = path.suffix == ".json"
        objects = json.loads(text) if whole else [json.loads(x) for x in text.split("\n") if x]
        rows = [
            {k: tuple(map(str, v if isinstance(v, list) else [v])) for k, v in o.items() if v}
            for o in objects
        ]
        return Table(tuple(map(Column, dict.fromkeys(k for o in objects for k in o))), rows)
    header, *lines = csv.reader(io.StringIO(text, newline=""))
    columns = tuple(map(read_header, header))
    rows = [
        {c.name: cell for c, raw in zip(columns, line, strict=False) if (cell := read_cell(raw))}
        for line in lines
    ]
    return Table(columns, [row for row in rows if row])
