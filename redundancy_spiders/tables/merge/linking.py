"""Deciding which rows are about one entity. In doubt, they stay apart."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from redundancy_spiders.tables.merge.comparable import comparable, without_aside, year_of
from redundancy_spiders.tables.merge.keys import Key
from redundancy_spiders.tables.merge.mentions import AttributeShape, Mention
from redundancy_spiders.tables.merge.weights import AgreementWeights


@dataclass(frozen=True)
class Odds:
    """The log of the odds that two namesakes are one entity, before the other evidence."""

    whole_key: float = 7
    """It takes several flat contradictions to part them."""
    name_alone: float = 5
    """The key has nothing but the name."""
    part_missing: float = 2
    """One contradiction on an attribute that sites mostly agree on parts them."""
    near: float = -3
    """The years are one apart, or one name has an aside. It takes a rare value in common."""
    margin: float = 2
    """How far the best of several candidates must be ahead of the next."""


ODDS = Odds()
_NEVER = -1e9
_MOST_CANDIDATES = 30  # For one row. The bound keeps time linear when thousands share a name.


class Entity:
    """Rows that were found to be about one thing, and all that they say of it."""

    __slots__ = ("forms", "mentions")

    def __init__(self, mention: Mention) -> None:
        self.mentions = [mention]
        self.forms = {name: set(forms) for name, forms in mention.forms.items()}

    def absorb(self, other: Entity) -> None:
        self.mentions += other.mentions
        for name, forms in other.forms.items():
            self.forms.setdefault(name, set()).update(forms)

    def agrees(self, other: Entity, name: str) -> bool | None:
        """None if either says nothing of the attribute."""
        if name not in self.forms or name not in other.forms:
            return None
        return not self.forms[name].isdisjoint(other.forms[name])


def find_blocks(mentions: Iterable[Mention], name: str) -> list[list[Mention]]:
    """The rows of each name. A row without a name is a block of its own."""
    blocks: defaultdict[object, list[Mention]] = defaultdict(list)
    for mention in mentions:
        if name in mention.forms:
            spelled = mention.row[name][0]
            bare = without_aside(spelled)
            form = mention.forms[name][0] if bare == spelled else comparable(bare)
            blocks[form].append(mention)
        else:
            blocks[mention].append(mention)
    return list(blocks.values())


class Linker:
    """Record linkage after Fellegi and Sunter (1969), within the blocks of one name.

    How two rows' keys compare gives the prior odds that they are one entity, and each other
    attribute adds its weight for agreeing or disagreeing. A row joins an entity only if the odds
    favour it, and by a margin over any other.
    """

    def __init__(
        self,
        key: Key,
        shapes: Mapping[str, AttributeShape],
        weights: Mapping[str, AgreementWeights],
    ) -> None:
        self._key = key
        self._dated = {name for name in key.qualifiers if shapes[name].is_dated}
        others = {} if key.is_given else weights
        self._weights = {
            name: {True: found.weight(True), False: found.weight(False), None: 0}
            for name, found in others.items()
            if name not in key.qualifiers
        }

    def link(self, blocks: Iterable[Sequence[Mention]]) -> list[list[Mention]]:
        groups = [group for block in blocks for group in self._link_block(block)]
        return _joined_by_code(groups, self._key.code) if self._key.code else groups

    def _link_block(self, block: Sequence[Mention]) -> Iterator[list[Mention]]:
        if len(block) == 1:
            yield list(block)
            return
        # 1. Rows with the same whole key.
        same_key: defaultdict[object, list[Entity]] = defaultdict(list)
        for mention in block:
            parts = tuple(map(mention.forms.get, (self._key.name, *self._key.qualifiers)))
            same_key[parts].append(Entity(mention))
        entities: list[Entity] = []
        for alike in same_key.values():
            entities += self._gather(alike) if self._has_whole_key(alike[0]) else alike
        # 2. Those whose key is partly missing, or nearly the same.
        if len(same_key) > 1 or not self._has_whole_key(entities[0]):
            entities.sort(key=self._known_parts, reverse=True)
            entities = self._gather(entities, all_or_none=True)
        yield from (entity.mentions for entity in entities)

    def _known_parts(self, entity: Entity) -> int:
        return sum(name in entity.forms for name in self._key.qualifiers)

    def _has_whole_key(self, entity: Entity) -> bool:
        return self._known_parts(entity) == len(self._key.qualifiers)

    def _gather(self, entities: Sequence[Entity], all_or_none: bool = False) -> list[Entity]:
        """Joins each entity to the one earlier entity that it clearly is, if there is one."""
        kept: list[Entity] = []
        for entity in entities:
            is_crowded = all_or_none and len(kept) > _MOST_CANDIDATES
            candidates = [] if is_crowded else kept[-_MOST_CANDIDATES:]
            odds = [self._odds(other, entity) for other in candidates]
            best, second, *_ = sorted([*odds, _NEVER, _NEVER], reverse=True)
            if best > 0 and best - second >= ODDS.margin:
                candidates[odds.index(best)].absorb(entity)
            else:
                kept.append(entity)
        return kept

    def _odds(self, one: Entity, other: Entity) -> float:
        prior = self._prior(one, other)
        if prior == _NEVER or self._key.is_given:
            return prior
        agreements = {name: one.agrees(other, name) for name in self._weights}
        twins = [
            (a, b)
            for a in one.mentions[-_MOST_CANDIDATES:]
            for b in other.mentions[:_MOST_CANDIDATES]
            if a.site == b.site
        ]
        if twins and not any(a.url and a.url == b.url for a, b in twins):
            # A site that has two pages knows two entities, unless the pages say just the same.
            is_offer = any("link" in a.row for a, _ in twins)
            if is_offer or prior == ODDS.near or False in agreements.values():
                return _NEVER
        return prior + sum(self._weights[name][agrees] for name, agrees in agreements.items())

    def _prior(self, one: Entity, other: Entity) -> float:
        priors = [ODDS.whole_key if self._key.qualifiers else ODDS.name_alone]
        if not one.agrees(other, self._key.name):
            priors.append(self._prior_with_asides(one, other))
        for name in self._key.qualifiers:
            agrees = one.agrees(other, name)
            if agrees is None:
                priors.append(ODDS.part_missing)
            elif not agrees:
                priors.append(self._prior_with_dates(one, other, name))
        return min(priors)

    def _prior_with_asides(self, one: Entity, other: Entity) -> float:
        """`Alien (film)` may be `Alien`, but `Lens (red)` is not `Lens (blue)`."""
        return _NEVER if self._has_aside(one) and self._has_aside(other) else ODDS.near

    def _has_aside(self, entity: Entity) -> bool:
        cells = (mention.row[self._key.name] for mention in entity.mentions[:_MOST_CANDIDATES])
        return any(without_aside(name) != name for cell in cells for name in cell)

    def _prior_with_dates(self, one: Entity, other: Entity, name: str) -> float:
        """Sites date one thing by its first showing, or by its release in their own country."""
        if name not in self._dated or self._key.is_given:
            return _NEVER
        cells = (m.row.get(name, ()) for e in (one, other) for m in e.mentions[:_MOST_CANDIDATES])
        years = [int(year) for cell in cells for text in cell if (year := year_of(text))]
        span = max(years) - min(years) if len(years) > 1 else 0
        if span == 0:
            return ODDS.part_missing
        return ODDS.near if span == 1 else _NEVER


def _joined_by_code(groups: list[list[Mention]], code: str) -> list[list[Mention]]:
    by_code: dict[object, list[Mention]] = {}
    for group in groups:
        known = next((m.forms[code][0] for m in group if code in m.forms), "")
        by_code.setdefault(known if known.isdecimal() else group[0], []).extend(group)
    return list(by_code.values())
