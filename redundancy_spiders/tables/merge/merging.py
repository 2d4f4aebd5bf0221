"""From the feeds of several sites to one row per entity."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from redundancy_spiders.errors import UserError
from redundancy_spiders.tables.domains.model import Attribute
from redundancy_spiders.tables.merge.groups import (
    GroupShape,
    find_group_shapes,
    merged_group,
    with_lists_as_groups,
)
from redundancy_spiders.tables.merge.keys import Key, find_name, given_key, infer_key
from redundancy_spiders.tables.merge.linking import Linker, find_blocks
from redundancy_spiders.tables.merge.mentions import (
    AttributeShape,
    Feed,
    Mention,
    find_mentions,
    find_shapes,
    sources_of,
    typed,
)
from redundancy_spiders.tables.merge.voting import (
    Ballot,
    Trust,
    ballot,
    best_spelling,
    kept_values,
    winner,
)
from redundancy_spiders.tables.merge.weights import find_weights
from redundancy_spiders.tables.model import FILLED, SOURCES

URLS = "_urls"
DISPUTED = "_disputed"

MergedRow = dict[str, object]


@dataclass(frozen=True)
class Merged:
    key: Key
    entities: Sequence[Sequence[Mention]]
    trust: Trust
    shapes: Mapping[str, AttributeShape]
    units: Mapping[str, Sequence[str]]
    """The extra columns that belong to an attribute's value, such as its currency."""
    has_filled: bool
    groups: Mapping[str, GroupShape]

    def rows(self, explain: bool = False) -> Iterator[MergedRow]:
        """Every row has every column. `explain` adds each site's vote, and what was disputed."""
        extras = [column for columns in self.units.values() for column in columns]
        if self.has_filled:
            extras.append(FILLED)
        columns = [*self.shapes, *self.groups, *extras, SOURCES, URLS]
        for mentions in self.entities:
            row: MergedRow = dict.fromkeys(columns)
            ballots = {name: ballot(mentions, name) for name in self.shapes}
            filled = []
            for name, votes in ballots.items():
                if votes and self._settle(row, name, votes):
                    filled.append(name)
            if filled:
                row[FILLED] = filled
            for name, shape in self.groups.items():
                row[name] = merged_group(mentions, name, shape, self.trust)
            row[SOURCES] = list(dict.fromkeys(site for m in mentions for site in sources_of(m)))
            urls = (url for m in mentions for url in m.row.get(URLS, [m.url]) if url)
            row[URLS] = list(dict.fromkeys(urls)) or None
            if explain:
                row |= _explanation(ballots)
            yield row

    def _settle(self, row: MergedRow, name: str, votes: Ballot) -> bool:
        """Writes an attribute's value, and tells whether it was filled in rather than read."""
        shape = self.shapes[name]
        if shape.is_list:
            chosen = kept_values(votes, name, self.trust)
            row[name] = [typed(shape, vote.text) for vote in chosen]
        else:
            chosen = [winner(votes, name, self.trust)]
            row[name] = typed(shape, chosen[0].text)
        origin = chosen[0].mention.row
        row.update({column: origin[column][0] for column in self.units[name] if column in origin})
        return name in origin.get(FILLED, ())


def merge(
    feeds: Sequence[Feed],
    key_names: Sequence[str] = (),
    known: Mapping[str, Attribute] | None = None,
) -> Merged:
    """Find which rows of the feeds are about one entity, and how far to trust each site.

    The sites repeat each other's facts, so the feeds themselves show which attributes identify an
    entity, how much an agreement tells, and which site is usually right. `key_names` overrides the
    first of these. The values are voted on when `Merged.rows` is read.
    """
    # 1. Bring every value into a form that can be compared.
    feeds = with_lists_as_groups(feeds)
    shapes = find_shapes(feeds, known or {})
    mentions = find_mentions(feeds, shapes)
    if not any(mention.forms for mention in mentions):
        raise UserError("The feeds hold no values to merge. Check that the crawls gave items.")
    # 2. Find what identifies an entity, and compare only rows of the same name.
    given = given_key(key_names, mentions) if key_names else None
    name = given.name if given else find_name(mentions, shapes)
    blocks = find_blocks(mentions, name)
    weights = find_weights(blocks, (other for other in shapes if other != name))
    key = given or infer_key(name, blocks, shapes, weights)
    # 3. Link them, and keep each entity's rows in the order of the feeds.
    position = {mention: number for number, mention in enumerate(mentions)}.__getitem__
    entities = [sorted(rows, key=position) for rows in Linker(key, shapes, weights).link(blocks)]
    entities.sort(key=lambda rows: position(rows[0]))
    # 4. Learn which sites to believe.
    columns = dict.fromkeys(column for feed in feeds for column in feed.table.names)
    units = {n: [c for c in (f"_{n}_currency", f"_{n}_unit") if c in columns] for n in shapes}
    groups = find_group_shapes(feeds)
    return Merged(key, entities, Trust(entities), shapes, units, FILLED in columns, groups)


def _explanation(ballots: Mapping[str, Ballot]) -> MergedRow:
    disputed = [
        name for name, votes in ballots.items() if len(set(map(frozenset, votes.values()))) > 1
    ]
    row: MergedRow = {DISPUTED: disputed or None}
    for name, votes in ballots.items():
        given = [f"{best_spelling(sites).text} ({', '.join(sites)})" for sites in votes.values()]
        row[f"_{name}_votes"] = given or None
    return row
