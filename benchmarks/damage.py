"""Seeds tables as other people keep them: stale, spelled differently, and partly wrong.

python -m benchmarks.damage KIND SEEDS.csv DAMAGED.csv
"""

from __future__ import annotations

import argparse
import datetime
import random
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from redundancy_spiders.learning.evaluation.seeds import write_seeds
from redundancy_spiders.tables.model import Row, is_attribute
from redundancy_spiders.tables.reading import read_table
from redundancy_spiders.values.numbers import NUMBER, to_number
from redundancy_spiders.values.reading import UNKNOWN_NOTATION, Reading
from redundancy_spiders.values.spelling import ARTICLES
from redundancy_spiders.values.types import find_all

Change = Callable[[str, random.Random], str]

_VERSION = re.compile(r"(\d+\.\d+\.)(\d+)")
_SYLLABLES = [consonant + vowel for consonant in "bdfklmnprstvz" for vowel in "aeiou"]


@dataclass(frozen=True)
class Seeds:
    """A table whose first column names the entity."""

    columns: list[str]
    rows: list[Row]
    true_names: dict[str, str] = field(default_factory=dict)
    """For each column that was renamed, the attribute that it holds."""
    lost: frozenset[str] = frozenset()
    """The attributes of which no value is left, and which therefore should not be scored."""

    @classmethod
    def read(cls, path: Path) -> Seeds:
        table = read_table(path)
        return cls(list(filter(is_attribute, table.names)), table.rows)

    def write(self, path: Path) -> Path:
        return write_seeds(path, self.rows, self.columns)

    def values(self, column: str) -> list[str]:
        return [value for row in self.rows for value in row.get(column, ())]

    def changed(self, column: str, change: Change, chance: random.Random, share: float) -> Seeds:
        """The table with a change to one column, in about this share of the rows."""
        rows = [
            row | {column: tuple(filter(None, (change(value, chance) for value in row[column])))}
            if column in row and chance.random() < share
            else row
            for row in self.rows
        ]
        return replace(self, rows=rows)


def damaged(seeds: Seeds, kind: str, seed: int = 0) -> Seeds:
    """The table with one kind of damage. The same arguments give the same table."""
    return DAMAGES[kind](seeds, random.Random(f"{kind} {seed}"))


def _stale(seeds: Seeds, chance: random.Random) -> Seeds:
    """Quantities are off by up to 8%, versions differ, and a fifth of the years are off by 1."""
    for column in seeds.columns[1:]:
        values = seeds.values(column)
        if _mostly(values, _VERSION.fullmatch):
            seeds = seeds.changed(column, _other_version, chance, 0.7)
        elif _mostly(values, lambda value: _whole("year", value)):
            seeds = seeds.changed(column, _near_year, chance, 0.2)
        elif _mostly(values, _is_quantity):
            seeds = seeds.changed(column, _near_number, chance, 0.9)
    return seeds


def _units(seeds: Seeds, chance: random.Random) -> Seeds:
    """Measures are in other units; dates, money, large numbers and ISBNs in other formats."""
    for column in seeds.columns[1:]:
        seeds = seeds.changed(column, _reformatted, chance, 1)
    return seeds


def _names(seeds: Seeds, chance: random.Random) -> Seeds:
    """Most names carry a series or an edition, have their article moved, or are in capitals."""
    return seeds.changed(seeds.columns[0], _respelled, chance, 0.8)


def _language(seeds: Seeds, chance: random.Random) -> Seeds:
    """Seven names in ten, and all categories, are in another language: here, a made-up one."""
    for column in seeds.columns[1:]:
        values = seeds.values(column)
        if len(set(values)) < len(values) / 20:
            seeds = seeds.changed(column, _translated, chance, 1)
    return seeds.changed(seeds.columns[0], _translated, chance, 0.7)


def _empty(seeds: Seeds, chance: random.Random) -> Seeds:
    """One column is empty, and the others lack half of their values."""
    lost = chance.choice(seeds.columns[1:])
    for column in seeds.columns[1:]:
        seeds = seeds.changed(column, lambda *_: "", chance, 1 if column == lost else 0.5)
    return replace(seeds, lost=frozenset({lost}))


def _wrong(seeds: Seeds, chance: random.Random) -> Seeds:
    """One column was sorted on its own, and in the others a tenth of the cells are misplaced."""
    shuffled = chance.choice(seeds.columns[1:])
    rows = [
        row
        | {
            column: chance.choice(seeds.rows).get(column, ())
            for column in seeds.columns[1:]
            if column == shuffled or chance.random() < 0.1
        }
        for row in seeds.rows
    ]
    return replace(seeds, rows=rows)


def _headers(seeds: Seeds, chance: random.Random) -> Seeds:
    """No header is one that a page or a built-in domain uses."""
    renamed = {column: f"field_{number}" for number, column in enumerate(seeds.columns, 1)}
    rows = [{renamed.get(column, column): row[column] for column in row} for row in seeds.rows]
    return Seeds(list(renamed.values()), rows, {new: old for old, new in renamed.items()})


DAMAGES = {
    "stale": _stale,
    "units": _units,
    "names": _names,
    "language": _language,
    "empty": _empty,
    "wrong": _wrong,
    "headers": _headers,
}


def _mostly(values: list[str], test: Callable[[str], object]) -> bool:
    return 2 * sum(bool(test(value)) for value in values[:200]) > len(values[:200])


def _whole(type_name: str, value: str) -> Reading | None:
    return next((found for found in find_all(type_name, value) if found.text == value), None)


def _is_quantity(value: str) -> bool:
    """Bare digits may be a code, which does not drift; grouping or a unit shows a quantity."""
    is_measured = any(_whole(kind, value) for kind in ("money", "length", "mass", "duration"))
    return is_measured or re.match(r"\d{1,3}(?:,\d{3})+\b", value) is not None


def _other_version(value: str, chance: random.Random) -> str:
    return _VERSION.sub(lambda v: f"{v[1]}{abs(int(v[2]) - chance.randint(1, 3))}", value)


def _near_year(value: str, chance: random.Random) -> str:
    return str(int(value) + chance.choice((-1, 1))) if value.isdecimal() else value


def _near_number(value: str, chance: random.Random) -> str:
    def drift(number: re.Match[str]) -> str:
        size = to_number(number[0], UNKNOWN_NOTATION) * chance.uniform(0.92, 1.08)
        return f"{size:{',' * (',' in number[0])}.{len(number[0].partition('.')[2])}f}"

    return re.sub(NUMBER, drift, value)


def _reformatted(value: str, chance: random.Random) -> str:
    if (date := _whole("date", value)) and len(str(date.value)) == len("2000-01-01"):
        return f"{datetime.date.fromisoformat(str(date.value)):%d.%m.%Y}"
    if _whole("isbn", value) and len(value) == 13:
        return f"{value[:3]}-{value[3]}-{value[4:7]}-{value[7:12]}-{value[12]}"
    if (length := _whole("length", value)) and length.magnitude:
        is_metric = length.unit in ("mm", "cm", "m", "km")
        size, unit = (0.0254, "in") if is_metric else (0.01, "cm")
        return f"{length.magnitude / size:.0f} {unit}"
    if (mass := _whole("mass", value)) and mass.magnitude:
        size, unit = (0.45359237, "lb") if mass.unit in ("g", "kg") else (1, "kg")
        return f"{mass.magnitude / size:.0f} {unit}"
    if (duration := _whole("duration", value)) and duration.magnitude:
        return "{}:{:02}".format(*divmod(round(duration.magnitude), 60))
    if money := _whole("money", value):
        return f"{money.value:.2f} {money.unit}".replace(".", ",")
    return value.replace(",", " ") if _is_quantity(value) else value


def _respelled(name: str, chance: random.Random) -> str:
    article, _, rest = name.partition(" ")
    if rest and article.lower() in ARTICLES:
        return chance.choice((rest, f"{rest}, {article}"))
    series = _translated(name.split()[0], chance).title()
    return chance.choice(
        (
            f"{name} ({series} Series, #{chance.randint(1, 9)})",
            f"{series} Collection: {name}",
            f"{name} - Special Edition",
            name.upper(),
        )
    )


def _translated(text: str, chance: random.Random) -> str:
    """Each word becomes a made-up one, always the same. Numbers and abbreviations stay."""

    def translate(word: re.Match[str]) -> str:
        syllables = random.Random(word[0].lower()).choices(_SYLLABLES, k=len(word[0]) // 2 + 1)
        return "".join(syllables).title() if word[0].istitle() else "".join(syllables)

    return re.sub(r"\b[^\W\d_][a-z]+\b", translate, text)


def main() -> None:
    parser = argparse.ArgumentParser(description="Write a damaged copy of a seeds table.")
    parser.add_argument("kind", choices=DAMAGES)
    parser.add_argument("seeds", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--seed", type=int, default=0, help="of the random choices")
    options = parser.parse_args()
    damaged(Seeds.read(options.seeds), options.kind, options.seed).write(options.output)


if __name__ == "__main__":
    main()
