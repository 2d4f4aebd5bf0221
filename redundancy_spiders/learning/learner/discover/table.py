"""The table that a person would make of a site's records, where nobody has said what to take."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, cmp_to_key

import numpy as np

from redundancy_spiders.learning.learner.discover import declared, features
from redundancy_spiders.learning.learner.discover.cover import OWN_FEATURES, Cover
from redundancy_spiders.learning.learner.discover.measure import measure
from redundancy_spiders.learning.learner.discover.naming import (
    TITLE,
    Unnamed,
    names_for,
    states_its_name,
)
from redundancy_spiders.learning.learner.discover.overlaps import overlaps_of, places_of, spans_in
from redundancy_spiders.learning.learner.discover.pictures import links_and_picture
from redundancy_spiders.learning.learner.discover.prices import full_and_reduced
from redundancy_spiders.learning.learner.discover.roles import role_chances
from redundancy_spiders.learning.learner.discover.search import Discovery
from redundancy_spiders.learning.learner.discover.whole_values import with_whole_values
from redundancy_spiders.learning.learner.measure import traits
from redundancy_spiders.learning.learner.parameters import PARAMETERS
from redundancy_spiders.learning.learner.propose.candidates import Candidate
from redundancy_spiders.learning.learner.propose.columns import Column
from redundancy_spiders.learning.learner.propose.site import Offer, Prospect, Site
from redundancy_spiders.learning.learner.ranker import shipped_weights
from redundancy_spiders.learning.learner.samples import mean
from redundancy_spiders.learning.learner.select.affixes import trimmed
from redundancy_spiders.learning.learner.select.broken_values import is_between_dividers
from redundancy_spiders.learning.learner.select.choosing import Choice
from redundancy_spiders.learning.learner.select.completion import completed

_DECLARED = 0.99
"""The confidence of a column for which there is the page's own word."""
_MOST_LEFT_OUT = 24


@dataclass
class Discovered:
    columns: dict[str, Choice] = field(default_factory=dict)
    """In reading order."""
    left_out: dict[str, Choice] = field(default_factory=dict)
    """The likeliest first."""
    unexplained: list[str] = field(default_factory=list)
    """Those left out whose text a reader sees, and which is in no column."""
    is_declared: bool = False


@dataclass(frozen=True)
class _Found:
    choice: Choice
    label: str = ""
    is_kept: bool = True
    is_rival: bool = False


def discover(
    site: Site, taken: Sequence[Candidate] = (), names: Collection[str] = ()
) -> Discovered:
    """The columns beside those `taken`, under other names than these."""
    search = Discovery.of(site)
    stated = declared.keys(search) or declared.cells(search)
    cards = [each.candidate for each in stated if declared.holds_several_fields(each.candidate)]
    covering = _Covering(search, taken, cards)
    if stated:
        found = [each for column in stated for each in _as_declared(column, covering)]
    else:
        found = covering.found
        found = [*_in_reading_order([f for f in found if f.is_kept]), *_left_out(found)]
    found = [f for f in found if all(f.choice.candidate.values != each.values for each in taken)]
    has_title = any(each.search.target.is_name for each in taken)
    unnamed = [Unnamed(each.choice.candidate, each.label, each.is_kept) for each in found]
    table = Discovered(is_declared=bool(stated))
    for name, each in zip(names_for(unnamed, names, has_title), found, strict=True):
        bare = (
            each.choice.candidate
            if each.label or stated
            else trimmed(each.choice.candidate, name == TITLE)
        )
        (table.columns if each.is_kept else table.left_out)[name] = replace(
            each.choice, candidate=bare
        )
        if site.records and not each.is_kept and not each.is_rival and _is_telling(each.choice):
            table.unexplained.append(name)
    if not site.records and TITLE in table.columns:  # A page shows its menus before that.
        table.columns = {TITLE: table.columns[TITLE], **table.columns}
    return table


def offer_columns(site: Site) -> Discovered:
    """Let the attributes that are sought in a site choose among its discovered columns."""
    table = site.recall(discover, discover, site)
    site.offers = {
        name: Offer(choice.candidate.column, choice.candidate.is_list, choice.confidence)
        for name, choice in (table.columns | table.left_out).items()
        if choice.candidate.filled
    }
    site.prospects = site.recall(_prospects, _prospects, Discovery.of(site))
    return table


def _chances(search: Discovery) -> dict[Candidate, float]:
    """That a person would make each candidate a column."""
    forest = shipped_weights().cover_of(is_a_page=not search.site.records)
    chances = search.site.recall(_chances, lambda: forest.probabilities(measure(search.texts)))
    return dict(zip(search.texts, map(float, chances), strict=True))


def _prospects(search: Discovery) -> dict[Column, Prospect]:
    chances = _chances(search) if len(search.site.scopes) > 1 else {}
    likely = sorted(
        (c for c in chances if chances[c] >= PARAMETERS.least_chance), key=chances.__getitem__
    )
    return {
        twin: Prospect(chances[each], roles)
        for each, roles in zip(likely, role_chances(likely), strict=True)
        for twin in each.twins
    }


class _Covering:
    """The columns of records that declare none, or only some."""

    def __init__(
        self, search: Discovery, taken: Sequence[Candidate], cards: Sequence[Candidate]
    ) -> None:
        self.search, self.taken = search, taken
        self.cards = cards
        """The cells of a table that are to be parted."""

    @cached_property
    def found(self) -> list[_Found]:
        if len(self.search.site.scopes) < 2:
            return []
        facts = {each.candidate: each.label for each in declared.facts(self.search)}
        likely = self._without_whole_cards(self._likely())
        candidates = [*self.taken, *facts, *likely]
        chances = [*[0.0] * (len(candidates) - len(likely)), *likely.values()]
        cover = Cover(np.array(chances), overlaps_of(candidates))
        cover = cover.sparing(list(map(_is_main_text, candidates)))
        labels = self._read_facts(cover, candidates, facts)
        chosen = cover.choose([*range(len(self.taken)), *labels])
        new = chosen[len(self.taken) :]
        standing = cover.standing(chosen, not self.search.site.records, len(self.taken))
        own = measure([candidates[at] for at in new]).only(OWN_FEATURES)
        confidences = shipped_weights().cover_confidence.probabilities(standing.beside(own))
        found = [_Found(Choice(each, _DECLARED)) for each in links_and_picture(self.search)]
        rivals, clashes = [], cover.clashes()
        for at, confidence in zip(new, confidences, strict=True):
            others = [int(n) for n in np.argsort(-cover.chances * clashes[at]) if n != at][:1]
            others = [n for n in others if clashes[at, n] and cover.chances[n]]
            shares = [(candidates[n], min(chances[n] / (chances[at] or 1), 1)) for n in others]
            sureness = _DECLARED if at in labels else float(confidence)
            is_kept = sureness >= self._least_confidence or _is_main_text(candidates[at])
            choice = Choice(completed(candidates[at].replayed()), sureness, shares)
            found.append(_Found(choice, labels.get(at, ""), is_kept))
            rivals += [
                _Found(
                    Choice(each.replayed(), share * min(sureness, 1 - sureness)), "", False, True
                )
                for each, share in shares
            ]
        return [f for f in (*_with_prices_joined(found), *rivals) if f.choice.candidate.filled]

    @property
    def _least_confidence(self) -> float:
        return PARAMETERS.least_kept if self.search.site.records else PARAMETERS.least_kept_on_pages

    def _likely(self) -> dict[Candidate, float]:
        raised = ((c, self._raised(c, chance)) for c, chance in _chances(self.search).items())
        return with_whole_values({c: p for c, p in raised if p >= PARAMETERS.least_chance})

    def _raised(self, candidate: Candidate, chance: float) -> float:
        """By what the fit does not see: other sites, and values that few labelled tables have."""
        chance = _either(chance, self.search.corroboration.get(candidate, 0))
        if _is_plainly_a_value(candidate):
            return max(chance, 1 / 2)
        return _either(chance, self._least_confidence) if _is_main_text(candidate) else chance

    def _without_whole_cards(self, likely: dict[Candidate, float]) -> dict[Candidate, float]:
        if not self.cards:
            return likely
        held = overlaps_of([*self.cards, *likely]).spots[: len(self.cards), len(self.cards) :]
        shares = zip(likely, held.max(axis=0), strict=True)
        return {each: likely[each] for each, share in shares if share < 1}

    def _read_facts(
        self, cover: Cover, candidates: Sequence[Candidate], facts: dict[Candidate, str]
    ) -> dict[int, str]:
        """Each labelled value whole, perhaps as a list, unless it is a box of several texts."""
        (spots, words, _), clashes = cover.overlaps, cover.clashes()
        is_likely = cover.chances >= self._least_confidence
        labels: dict[int, str] = {}
        for at, (fact, label) in enumerate(facts.items(), len(self.taken)):
            is_whole = np.minimum(spots[at], spots[:, at]) >= PARAMETERS.nearly_all
            is_whole &= words[at] >= PARAMETERS.nearly_all
            best = int(np.argmax(cover.chances * is_whole))
            best = best if is_whole[best] and is_likely[best] else at
            is_box = any(n[0].text_count > 1 for n in places_of(fact)[0].nodes.values())
            has_parts = is_box and best == at and (clashes[at] & is_likely).any()
            is_taken = (spots[best, list(labels)] > PARAMETERS.most_shared).any()
            if not (has_parts or is_taken or clashes[at, : len(self.taken)].any()):
                labels[best] = label
        return labels


def _with_prices_joined(found: Sequence[_Found]) -> Sequence[_Found]:
    by_candidate = {each.choice.candidate: each for each in found}
    if not (pair := full_and_reduced(by_candidate)):
        return found
    full, reduced = pair
    both = Candidate(full.search, (*full.columns, *reduced.columns), is_list=False)
    parts = [by_candidate.pop(each) for each in pair]
    choice = Choice(both, mean(each.choice.confidence for each in parts))
    return [*by_candidate.values(), _Found(choice, is_kept=any(each.is_kept for each in parts))]


def _as_declared(column: declared.Declared, covering: _Covering) -> Iterator[_Found]:
    """Whole, but for a cell in which the template's words part several fields."""
    whole = _Found(Choice(column.candidate, _DECLARED), column.label)
    parts: list[_Found] = []
    if column.candidate in covering.cards:
        kept = [each for each in covering.found if each.is_kept]
        inside = overlaps_of([column.candidate, *(each.choice.candidate for each in kept)]).spots
        parts = [
            f for f, share in zip(kept, inside[1:, 0], strict=True) if share > PARAMETERS.usual
        ]
    if len(parts) < 2:
        yield whole
        return
    first, *others = _in_reading_order(parts)
    yield from (
        replace(first, label=column.label * (not states_its_name(first.choice.candidate))),
        *others,
    )
    yield replace(whole, label=f"{column.label} whole", is_kept=False, is_rival=True)


def _either(chance: float, other: float) -> float:
    return 1 - (1 - chance) * (1 - other)


def _is_plainly_a_value(candidate: Candidate) -> bool:
    """A way to get in touch, a rating that is drawn by a class, or a field between dividers."""
    is_drawn = features.spells_a_rating(candidate) and all(" " not in v for v in candidate.flat)
    is_plain = features.is_a_contact(candidate) or is_drawn or is_between_dividers(candidate)
    return bool(is_plain) and not candidate.is_list


def _is_main_text(candidate: Candidate) -> bool:
    """An article's text is what its page is for, though few people put it in a table."""
    size = sum(map(len, candidate.flat)) / len(candidate.values)
    return candidate.column.rule.paragraphs and size >= PARAMETERS.long_text


def _is_telling(choice: Choice) -> bool:
    return choice.confidence >= PARAMETERS.least_kept / 2 and bool(
        traits.is_shown(choice.candidate)
    )


def _left_out(found: Sequence[_Found]) -> list[_Found]:
    others = [each for each in found if not each.is_kept]
    return sorted(others, key=lambda each: -each.choice.confidence)[:_MOST_LEFT_OUT]


def _in_reading_order(found: Sequence[_Found]) -> list[_Found]:
    """By the records that have both of two columns. What no reader sees comes last."""
    positions = {id(each): _positions(each.choice.candidate) for each in found}

    def compare(one: _Found, other: _Found) -> int:
        first, second = positions[id(one)], positions[id(other)]
        pairs = [(first[at], second[at]) for at in first.keys() & second.keys()]
        pairs = pairs or [(min(first.values(), default=()), min(second.values(), default=()))]
        return sum((a > b) - (a < b) for a, b in pairs)

    return sorted(found, key=cmp_to_key(compare))


def _positions(candidate: Candidate) -> dict[int, tuple[int, ...]]:
    place = places_of(candidate)[0]
    is_unseen = bool(place.first.tree.source) or any(
        n.tag == "head" for n in place.first.ancestors()
    )
    return {
        at: (is_unseen, max(span.start, span.tree.offsets[nodes[0].first_text]), nodes[0].order)
        for at, nodes in place.nodes.items()
        for span in list(spans_in(place, at, candidate.values[at]))[:1]
    }
