"""Writing the seeds that a trial gives to training."""

from __future__ import annotations

import csv
from collections.abc import Sequence
from pathlib import Path

from redundancy_spiders.tables.cells import guard, join_values
from redundancy_spiders.tables.model import Row


def write_seeds(path: Path, rows: Sequence[Row], columns: Sequence[str] = ()) -> Path:
    columns = columns or list(dict.fromkeys(name for row in rows for name in row))
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(columns)
        writer.writerows(
            [guard(join_values(row.get(name, ()))) for name in columns] for row in rows
        )
    return path
