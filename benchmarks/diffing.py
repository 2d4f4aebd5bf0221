"""Times `scrapy diff` on generated feeds, and checks that it finds what was changed.

Run it from the project's root: python -m benchmarks.diffing [ROWS...]
"""

import argparse
import csv
import json
import random
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import time_scrapy

ONE_IN = 100  # So many rows for each that is added, for each removed, and for each changed.


def items(count: int, is_new: bool) -> Iterator[dict[str, object]]:
    """The new feed has another order."""
    numbers = list(range(count))
    if is_new:
        random.Random(1).shuffle(numbers)
    for number in numbers:
        if number % ONE_IN != int(is_new):
            yield {
                "url": f"https://shop.example/list?page={number // 40}",
                "site": "shop",
                "link": f"https://shop.example/products/{number}",
                "title": f"Product number {number}",
                "tags": [f"Tag {number % 7}", f"Tag {number % 11}"],
                "price": number % 900 + 0.5 + (is_new and number % ONE_IN == 2),
                "_price_currency": "€",
            }


def write(path: Path, rows: Iterator[dict[str, object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        if path.suffix == ".jsonl":
            file.writelines(json.dumps(row) + "\n" for row in rows)
            return
        writer = csv.writer(file)
        for number, row in enumerate(rows):
            if not number:
                writer.writerow(row)
            writer.writerow("|".join(v) if isinstance(v, list) else v for v in row.values())


def measure(count: int, folder: Path) -> Iterator[str]:
    write(folder / "new.jsonl", items(count, is_new=True))
    for old in ("old.jsonl", "old.csv"):
        write(folder / old, items(count, is_new=False))
        cost = time_scrapy("diff", old, "new.jsonl", "-O", "diff.jsonl", cwd=folder)
        with (folder / "diff.jsonl").open(encoding="utf-8") as lines:
            found = Counter(json.loads(line)["_change"] for line in lines)
        if found != dict.fromkeys(("added", "removed", "changed"), count // ONE_IN):
            raise RuntimeError(f"diff found {dict(found)} in {count:,} rows")
        yield f"{count:9,} {old:>9} {cost.wall:7.1f} {cost.cpu:6.1f} {cost.megabytes:5.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", type=int, default=[100_000, 1_000_000])
    counts = parser.parse_args().rows
    print("     rows  old feed  wall s  CPU s    MB")
    for count in counts:
        with tempfile.TemporaryDirectory() as folder:
            print(*measure(count, Path(folder)), sep="\n", flush=True)


if __name__ == "__main__":
    main()
