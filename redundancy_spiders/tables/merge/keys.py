"""The attributes that identify an entity."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from redundancy_spiders.errors import UserError
from redundancy_spiders.tables.headers import column_name, is_naming
from redundancy_spiders.tables.merge.mentions import AttributeShape, Mention
from redundancy_spiders.tables.merge.weights import AgreementWeights
from redundancy_spiders.values.shares import is_half_or_more

_LEAST_DISTINCT = 0.5  # Of a site's rows. An attribute that repeats more names nothing.
_LEAST_AGREEMENT_ON_A_YEAR = 0.5  # Below it, each site gives the day of its own last update.
_LEAST_AGREEMENT = 0.8
_MOST_NAMESAKES = 0.02  # Of the rows. The other evidence can sort out so few.


@dataclass(frozen=True)
class Key:
    name: str
    """Rows are compared only with those that have the same value of this attribute."""
    qualifiers: tuple[str, ...] = ()
    """These tell namesakes apart."""
    code: str | None = None
    """An ISBN, which joins rows whatever their names."""
    is_given: bool = False
    """The user chose it, so no other attribute has a say."""

    def __str__(self) -> str:
        names = ", ".join([self.name, *(q for q in self.qualifiers if q != self.code)])
        return f"{self.code}, or else {names}" if self.code else names


def given_key(names: Sequence[str], mentions: Sequence[Mention]) -> Key:
    names = list(dict.fromkeys(map(column_name, names)))
    columns = list(dict.fromkeys(name for mention in mentions for name in mention.forms))
    for name in names:
        if name not in columns:
            raise UserError(
                f"No feed has values for --key {name}. Choose from {', '.join(columns)}."
            )
    first = max(names, key=lambda name: (is_naming(name), _distinctness(mentions, name)))
    return Key(first, tuple(name for name in names if name != first), is_given=True)


def find_name(mentions: Sequence[Mention], shapes: Mapping[str, AttributeShape]) -> str:
    """The attribute whose values differ within a site and recur between sites."""

    def merit(name: str) -> tuple[bool, bool, float]:
        shape, distinctness = shapes[name], _distinctness(mentions, name)
        is_text = not (shape.is_list or shape.number_type or shape.is_dated or shape.is_isbn)
        could_name = is_text and distinctness >= _LEAST_DISTINCT
        links = _shared_values(mentions, name) + 1
        return is_naming(name), could_name, links * distinctness**2

    # A header is believed only if most rows have a value under it.
    filled = [
        n for n in shapes if is_half_or_more(sum(n in m.forms for m in mentions), len(mentions))
    ]
    named = [name for name in filled if is_naming(name)]
    if len(named) == 1:
        return named[0]
    return max(filled or [n for n in shapes if any(n in m.forms for m in mentions)], key=merit)


def infer_key(
    name: str,
    blocks: Sequence[Sequence[Mention]],
    shapes: Mapping[str, AttributeShape],
    weights: Mapping[str, AgreementWeights],
) -> Key:
    """The name, a year that the sites agree on, and what else it takes to part namesakes."""
    mentions = [mention for block in blocks for mention in block]
    usable = [n for n in weights if not shapes[n].is_list and any(n in m.forms for m in mentions)]
    usable.sort(key=lambda n: -weights[n].agreement)
    code = next((n for n in usable if shapes[n].is_isbn), None)
    years = [
        n
        for n in usable
        if shapes[n].is_dated and weights[n].agreement >= _LEAST_AGREEMENT_ON_A_YEAR
    ]
    qualifiers = years[:1]
    if code:
        qualifiers.append(code)
    steady = [n for n in usable if weights[n].agreement >= _LEAST_AGREEMENT]
    crowded = [block for block in blocks if len({m.site for m in block}) < len(block)]
    inseparable = _namesakes(crowded, usable)
    left = _namesakes(crowded, qualifiers)
    while left - inseparable > _MOST_NAMESAKES * len(mentions):
        trials = {n: _namesakes(crowded, [*qualifiers, n]) for n in steady if n not in qualifiers}
        best = min(trials, key=trials.__getitem__, default=None)
        if best is None or trials[best] == left:
            break
        qualifiers.append(best)
        left = trials[best]
    return Key(name, tuple(qualifiers), code)


def _namesakes(blocks: Sequence[Sequence[Mention]], qualifiers: Sequence[str]) -> int:
    """How many rows have the same key as another row of their own site."""
    return sum(
        len(block) - len({(m.site, *map(m.forms.get, qualifiers)) for m in block})
        for block in blocks
    )


def _distinctness(mentions: Sequence[Mention], name: str) -> float:
    cells = [(mention.site, mention.forms[name]) for mention in mentions if name in mention.forms]
    return len(set(cells)) / len(cells)


def _shared_values(mentions: Sequence[Mention], name: str) -> int:
    sites: defaultdict[str, set[str]] = defaultdict(set)
    for mention in mentions:
        if name in mention.forms:
            sites[mention.forms[name][0]].add(mention.site)
    return sum(len(found) > 1 for found in sites.values())
