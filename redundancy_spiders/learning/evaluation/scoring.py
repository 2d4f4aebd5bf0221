"""Precision, recall and F1, counted value by value as in Serafini (2015), section 4.3."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from redundancy_spiders.learning.evaluation.matching import (
    Item,
    ItemPair,
    Value,
    Values,
    pair_with_truth,
)
from redundancy_spiders.learning.evaluation.truth import Truth
from redundancy_spiders.tables.groups import children_of
from redundancy_spiders.tables.headers import column_name
from redundancy_spiders.tables.model import Numeral

MOST_INVENTED = 0.05
"""An attribute that a site does not show scores zero if more than this share of items have it."""
MOST_COLUMNS = 30
"""Of discovered columns only the first so many are scored, since nobody would read on."""
_PROSE = 150
"""Characters, on average, from which a column is a text that labels may leave out."""


class Score(NamedTuple):
    right: int
    given: int
    true: int

    @property
    def precision(self) -> float:
        return self.right / max(self.given, 1)

    @property
    def recall(self) -> float:
        return self.right / max(self.true, 1)

    @property
    def f1(self) -> float:
        return 2 * self.right / max(self.given + self.true, 1)


class Mistake(NamedTuple):
    attribute: str
    page: str
    wrong: list[Value]
    missed: list[str]


@dataclass(frozen=True)
class SiteScores:
    """How one site's items fared."""

    attributes: Mapping[str, Score]
    records: Score
    """A record is found when one item has at least half of its attributes right."""
    mistakes: Sequence[Mistake]
    columns: int = 0
    """How many the items have, apart from those that say where they are from."""
    served_by: Mapping[str, str] = field(default_factory=dict)
    """In a whole table, the column of each attribute, in the table's order."""

    def only(self, names: Iterable[str]) -> SiteScores:
        wanted = set(names)
        return SiteScores(
            {name: score for name, score in self.attributes.items() if name in wanted},
            self.records,
            [mistake for mistake in self.mistakes if mistake.attribute in wanted],
            self.columns,
            self.served_by,
        )


def score_items(
    items: Iterable[Mapping[str, object]], truth: Truth, discovered: bool = False
) -> SiteScores:
    """Score items against the truth. Those from pages that it does not label are left out.

    Where the method `discovered` its own columns, each attribute takes the one that fits it best.
    """
    groups = truth.groups
    read = [_item(item, groups) for item in items]
    given = [item.values for item in read]
    columns = _columns_of(given)
    pairs = pair_with_truth(read, truth, discovered)
    if discovered:
        pairs = _under_true_names(pairs, columns[:MOST_COLUMNS], truth.attributes)
    pairs = [pair for pair in pairs if not any(pair.true is each.values for each in truth.given)]
    names = [*truth.attributes, *(name for name in truth.absent if _is_invented(given, name))]
    records = Score(
        right=sum(2 * pair.agreement >= len(pair.true) for pair in pairs if pair.true),
        given=sum(bool(pair.given) for pair in pairs),
        true=sum(bool(pair.true) for pair in pairs),
    )
    children = [child for pair in pairs for child in pair.children]
    scored = dict.fromkeys(names, pairs) | {n: children for child in children for n in child.true}
    return SiteScores(
        {name: _score(among, name, name) for name, among in scored.items()},
        records,
        [mistake for name, among in scored.items() for mistake in _mistakes(among, name)],
        len(columns),
    )


def score_sheet(items: Sequence[Mapping[str, object]], truth: Truth) -> SiteScores:
    """Score a whole table. A column serves one attribute, and one that serves none scores zero.

    Addresses and long texts are never surplus, and an attribute that never varies is never missed.
    """
    pairs = pair_with_truth([_item(item, ()) for item in items], truth, discovered=True)
    columns = _columns_of(pair.given for pair in pairs)
    names = dict.fromkeys(name for record in truth.records for name in record.values)
    fits = {(name, column): _score(pairs, column, name) for name in names for column in columns}
    served: dict[str, str] = {}
    for name, column in sorted(fits, key=lambda fit: -fits[fit].f1):
        if fits[name, column].right and name not in served and column not in served.values():
            served[name] = column
    scores = {
        name: _score(pairs, served.get(name, ""), name)
        for name in truth.attributes
        if name in served or len({str(record.values.get(name)) for record in truth.records}) > 1
    }
    for column in [column for column in columns if column not in served.values()]:
        texts = [str(value) for pair in pairs for value in pair.given.get(column, ())]
        are_addresses = 2 * sum("://" in text for text in texts) > len(texts)
        if texts and not are_addresses and sum(map(len, texts)) <= _PROSE * len(texts):
            served[f"surplus {column}"], scores[f"surplus {column}"] = (
                column,
                Score(0, len(texts), 0),
            )
    in_order = dict(sorted(served.items(), key=lambda pair: columns.index(pair[1])))
    return replace(
        score_items(items, truth, discovered=True), attributes=scores, served_by=in_order
    )


def _columns_of(items: Iterable[Values]) -> list[str]:
    keys = dict.fromkeys(name for item in items for name in item)
    return [name for name in keys if name not in ("url", "site") and not name.startswith("_")]


def _item(item: Mapping[str, object], groups: Sequence[str]) -> Item:
    cells = {column_name(name): item[name] for name in item}
    children = {group: _children(group, cells.pop(group, None)) for group in groups}
    return Item({name: _values(cell) for name, cell in cells.items()}, children)


def _children(group: str, value: object) -> list[Item]:
    return [
        Item({f"{group}.{column_name(name)}": _values(child[name]) for name in child})
        for child in children_of(value if isinstance(value, list | dict) else None)
        if isinstance(child, Mapping)
    ]


def _values(cell: object) -> list[Value]:
    values = cell if isinstance(cell, list | tuple) else [cell]
    return [_value(value) for value in values if value is not None and value != ""]


def _value(value: object) -> Value:
    if isinstance(value, Numeral):
        return int(value) if value.isdecimal() else float(value)
    return value if isinstance(value, int | float) else str(value)


def _under_true_names(
    pairs: list[ItemPair], columns: list[str], attributes: list[str]
) -> list[ItemPair]:
    best = {
        name: max(columns, key=lambda column: _score(pairs, column, name).f1, default=name)
        for name in attributes
    }

    def renamed(pair: ItemPair) -> ItemPair:
        if not pair.given:
            return pair
        aliases = {name: pair.given.get(column, ()) for name, column in best.items()}
        return pair._replace(given={**pair.given, **aliases})

    return [renamed(pair) for pair in pairs]


def _is_invented(items: Sequence[Values], attribute: str) -> bool:
    return sum(bool(item.get(attribute)) for item in items) > MOST_INVENTED * len(items)


def _score(pairs: list[ItemPair], column: str, attribute: str) -> Score:
    return Score(
        right=sum(pair.compare(column, attribute).right for pair in pairs),
        given=sum(len(pair.given.get(column, ())) for pair in pairs),
        true=sum(len(pair.true.get(attribute, ())) for pair in pairs),
    )


def _mistakes(pairs: list[ItemPair], attribute: str) -> Iterable[Mistake]:
    for pair in pairs:
        _, wrong, missed = pair.compare(attribute, attribute)
        if wrong or missed:
            yield Mistake(attribute, pair.page, wrong, [spellings[0] for spellings in missed])
