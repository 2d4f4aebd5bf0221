"""Times `scrapy merge` on generated feeds of growing size, and scores its joins.

Run it from the project's root: python benchmarks/merging.py [RECORDS...]
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from math import comb
from pathlib import Path

SITES = {"careful": 0.01, "shouting": 0.03, "catalogue": 0.05, "sloppy": 0.2}  # Rates of error.
SYLLABLES = "ka lo mé ri su ta ne vo pi dra gon sel ur ba zi".split()
GENRES = "Drama Comedy Horror Crime War Western Musical Romance".split()

Film = dict[str, object]


def words(chance: random.Random, count: int) -> str:
    return " ".join("".join(chance.choices(SYLLABLES, k=3)) for _ in range(count)).title()


def film(chance: random.Random, titles: list[str]) -> Film:
    """One in twenty is a remake, with the title of an earlier film."""
    is_remake = titles and chance.random() < 0.05
    article = "The " if chance.random() < 0.3 else ""
    titles.append(chance.choice(titles) if is_remake else article + words(chance, 2))
    return {
        "title": titles[-1],
        "director": [words(chance, 2)],
        "genre": chance.sample(GENRES, 2),
        "year": chance.randint(1920, 2025),
        "runtime": chance.randint(70, 180),
    }


def as_shown(site: str, true: Film, chance: random.Random) -> Film:
    shown, title = dict(true), str(true["title"])
    if site == "shouting":
        shown["title"] = title.upper().replace("É", "E")
    elif site == "catalogue" and title.startswith("The "):
        shown["title"] = f"{title[4:]}, The"
    errors = {"runtime": chance.randint(70, 180), "year": None, "genre": [chance.choice(GENRES)]}
    return shown | {name: wrong for name, wrong in errors.items() if chance.random() < SITES[site]}


def items(count: int) -> Iterator[Film]:
    chance, titles = random.Random(1), list[str]()
    while count > 0:
        true = film(chance, titles)
        for site in chance.sample(list(SITES), min(count, chance.randint(1, len(SITES)))):
            url = f"https://{site}.example/{len(titles)}"
            yield {"url": url, "site": site, **as_shown(site, true, chance)}
            count -= 1


def score(merged: Path) -> tuple[float, float]:
    """Precision and recall over pairs of records. A URL ends with its film's number."""
    right = joined = 0
    everywhere: Counter[str] = Counter()
    with merged.open(encoding="utf-8") as lines:
        for row in map(json.loads, lines):
            films = Counter(url.rpartition("/")[2] for url in row["_urls"])
            right += sum(comb(count, 2) for count in films.values())
            joined += comb(films.total(), 2)
            everywhere.update(films)
    return right / joined, right / sum(comb(count, 2) for count in everywhere.values())


def measure(count: int, folder: Path) -> str:
    lines: dict[str, list[str]] = {site: [] for site in SITES}
    for item in items(count):
        lines[str(item["site"])].append(json.dumps(item) + "\n")
    feeds = [folder / f"{site}.jsonl" for site in SITES]
    for feed in feeds:
        feed.write_text("".join(lines[feed.stem]), encoding="utf-8")
    merged = folder / "merged.jsonl"
    command = [sys.executable, "-m", "scrapy", "merge", *map(str, feeds), "-O", str(merged)]
    start, cpu_before = time.perf_counter(), children_cpu()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    wall, cpu = time.perf_counter() - start, children_cpu() - cpu_before
    precision, recall = score(merged)
    times = f"{wall:7.1f} {cpu:7.1f} {cpu / count * 1e6:12.0f}"
    return f"{count:9,} {times} {precision:9.4f} {recall:7.4f}"


def children_cpu() -> float:
    return os.times().children_user + os.times().children_system


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("records", nargs="*", type=int, default=[20_000, 100_000, 200_000])
    counts = parser.parse_args().records
    print("  records  wall s   CPU s  µs a record precision  recall")
    for count in counts:
        with tempfile.TemporaryDirectory() as folder:
            print(measure(count, Path(folder)), flush=True)


if __name__ == "__main__":
    main()
