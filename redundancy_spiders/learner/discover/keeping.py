"""Choosing the discovered columns: which facts are worth one, and the best reading of each."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from operator import attrgetter
from typing import NamedTuple

from msgspec.structs import replace

from redundancy_spiders.domains.model import Attribute, Domain
from redundancy_spiders.learner.discover import features
from redundancy_spiders.learner.discover.admission import discoverable
from redundancy_spiders.learner.discover.footprints import Footprint
from redundancy_spiders.learner.discover.kinds import type_of
from redundancy_spiders.learner.discover.naming import likeliest_title, name_of
from redundancy_spiders.learner.knowledge.targets import targets_of
from redundancy_spiders.learner.measure import traits
from redundancy_spiders.learner.parameters import PARAMETERS
from redundancy_spiders.learner.propose.candidates import Candidate
from redundancy_spiders.learner.propose.site import Site
from redundancy_spiders.learner.ranker import shipped_weights
from redundancy_spiders.learner.select.completion import completed
from redundancy_spiders.learner.select.contest import Choice, select
from redundancy_spiders.learner.select.fields import field_of
from redundancy_spiders.learner.select.trimmings import trimmed
from redundancy_spiders.wrappers.model import Field

_TITLED = Domain("", {"title": Attribute("title", identifies=True)})


class _Offer(NamedTuple):
    footprint: Footprint
    interest: float
    merit: float


def discover(
    site: Site, taken: Sequence[Candidate], names: Collection[str]
) -> dict[str, tuple[Candidate, Field]]:
    """The columns that a person would keep beside those `taken`, the telling ones first."""
    if not (candidates := discoverable(site)):
        return {}
    titles = _titles(site, taken)
    interests = dict.fromkeys(titles, 1.0) | _best(candidates, [*taken, *titles])
    interests |= dict.fromkeys(_main_text(candidates, [*taken, *interests]), 1.0)
    kept = [*interests]
    titles = titles or likeliest_title(kept)
    found: dict[str, tuple[Candidate, Field]] = {}
    for chosen in dict.fromkeys([*titles, *kept]):
        bare = trimmed(completed(chosen), is_name=chosen in titles)
        if any(bare.values == other.values for other, _ in found.values()):
            continue
        name = name_of(chosen, {*names, *found}, kept, is_title=chosen in titles)
        is_short = len(found) < PARAMETERS.usual_discovered
        if is_short or name.is_telling or interests[chosen] >= PARAMETERS.least_interest_unnamed:
            field = replace(field_of(Choice(bare, 0)), type=type_of(bare), confidence=None)
            found[name.text] = bare, field
    return found


def _titles(site: Site, taken: Sequence[Candidate]) -> list[Candidate]:
    """Nearly every record has a name, so it is sought as if it had been asked for."""
    if any(each.search.target.is_name for each in taken):
        return []
    chosen = (each.candidate for each in select(site, targets_of(_TITLED), {}).values())
    single = (each for each in chosen if 2 * traits.leaves_out_fellows(each) < 1)
    varied = (each for each in single if len(set(each.values)) > 1)
    return [each for each in varied if all(each.values != other.values for other in taken)]


def _main_text(candidates: Sequence[Candidate], kept: Sequence[Candidate]) -> list[Candidate]:
    """An article's text is what its page is for, though few people put it in a table."""
    texts = [each for each in candidates if each.column.rule.paragraphs]
    main = max(texts, key=_size, default=None)
    if main is None or _size(main) < PARAMETERS.long_text or not _holds_on_replay(main):
        return []
    long = (Footprint(each) for each in kept if 2 * _size(each) > _size(main))
    return [] if any(map(Footprint(main).repeats, long)) else [main]


def _size(candidate: Candidate) -> float:
    """Characters in a scope."""
    return sum(map(len, candidate.flat)) / len(candidate.values)


def _best(candidates: Sequence[Candidate], taken: Sequence[Candidate]) -> dict[Candidate, float]:
    """Each with the interest of the fact that it reads."""
    measured, weights = features.measure(candidates), shipped_weights()
    interest = weights.interest.probabilities(measured)
    interest[[*map(_is_offered_as_a_fact, candidates)]] += PARAMETERS.least_interest
    merit = weights.tidiness.scores(measured) + weights.interest.scores(measured)
    offers = map(_Offer, map(Footprint, candidates), interest, merit)
    ranked = sorted(offers, key=attrgetter("interest"), reverse=True)
    kept = _keep(ranked, [*map(Footprint, taken)])
    return {footprint.candidate: chance for footprint, chance in kept.items()}


def _is_offered_as_a_fact(candidate: Candidate) -> bool:
    """The site leaves no doubt of what it is, though few labelled tables have its like."""
    marks = features.follows_a_set_off_label, features.is_a_whole_element
    is_in_a_list = bool(candidate.search.site.records)
    return (
        features.is_key_of_record(candidate)
        or (all(mark(candidate) for mark in marks) and features.label_is_a_term(candidate) == 1)
        or any(features.has_form(candidate, form) for form in ("email", "phone"))
        or (features.spells_a_rating(candidate) and bool(candidate.column.rule.steps))
        or (
            is_in_a_list
            and bool(features.is_picture(candidate))
            and 2 * traits.variety(candidate) > 1
        )
    )


def _keep(ranked: Sequence[_Offer], taken: Sequence[Footprint]) -> dict[Footprint, float]:
    """The most interesting candidate names a fact, and the best of its rivals reads it.

    Then all that repeat the winner are out, and the next fact has its turn.
    """
    left = [each for each in ranked if not any(map(each.footprint.repeats, taken))]
    kept: dict[Footprint, float] = {}
    while left and len(kept) < PARAMETERS.most_discovered:
        is_short = len(kept) < PARAMETERS.least_discovered
        if left[0].interest < PARAMETERS.least_interest ** (2 if is_short else 1):
            break
        rivals = (each for each in left if left[0].footprint.repeats(each.footprint))
        best = max(rivals, key=_preference).footprint
        if best.is_made_of([*taken, *kept]) or not _holds_on_replay(best.candidate):
            left = [each for each in left if each.footprint is not best]
        else:
            kept[best] = left[0].interest
            left = [each for each in left if not best.repeats(each.footprint)]
    for footprint in [*reversed(kept)]:
        others = [*taken, *(each for each in kept if each is not footprint)]
        if footprint.is_made_of(others) or footprint.surrounds(others):
            del kept[footprint]
    return kept


def _preference(offer: _Offer) -> tuple[bool, float]:
    """Nobody wants `PT1H57M` in a table, if the page says it in words too."""
    footprint = offer.footprint
    is_coded = footprint.kind == "duration" and footprint.candidate.flat[0].startswith("P")
    return not is_coded, offer.merit


def _holds_on_replay(candidate: Candidate) -> bool:
    return candidate.replayed().values == candidate.values
