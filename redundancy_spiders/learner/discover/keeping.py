"""Choosing the discovered columns: which facts are worth one, and the best reading of each."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from redundancy_spiders.domains.model import Attribute, Domain
from redundancy_spiders.learner.discover import features
from redundancy_spiders.learner.discover.admission import discoverable
from redundancy_spiders.learner.discover.footprints import Footprint
from redundancy_spiders.learner.discover.kinds import type_of
from redundancy_spiders.learner.discover.naming import likeliest_title, name_of
from redundancy_spiders.learner.knowledge.targets import targets_of
from redundancy_spiders.learner.measuring import Matrix
from redundancy_spiders.learner.parameters import PARAMETERS
from redundancy_spiders.learner.propose.candidates import Candidate
from redundancy_spiders.learner.propose.site import Site
from redundancy_spiders.learner.ranker import shipped_weights
from redundancy_spiders.learner.select.contest import Choice, select
from redundancy_spiders.learner.select.fields import field_of
from redundancy_spiders.wrappers.model import DOUBTFUL_BELOW, Field

_TITLED = Domain("", {"title": Attribute("title", identifies=True)})


def discover(
    site: Site, taken: Sequence[Candidate], names: Collection[str]
) -> dict[str, tuple[Candidate, Field]]:
    """The columns that a person would keep beside those `taken`, the telling ones first."""
    candidates = discoverable(site)
    titles = _titles(site, taken) if candidates else []
    kept = [*titles, *_best(candidates, [*taken, *titles])]
    titles = titles or likeliest_title(kept)
    found: dict[str, tuple[Candidate, Field]] = {}
    for chosen in dict.fromkeys([*titles, *kept]):
        if chosen.replayed().values == chosen.values:
            field = replace(field_of(Choice(chosen, 0)), type=type_of(chosen), confidence=None)
            name = name_of(chosen, {*names, *found}, kept, is_title=chosen in titles)
            found[name] = chosen, field
    return found


def _titles(site: Site, taken: Sequence[Candidate]) -> list[Candidate]:
    """Nearly every record has a name, so it is sought as if it had been asked for."""
    if any(each.search.target.is_name for each in taken):
        return []
    choices = select(site, targets_of(_TITLED), {}).values()
    sure = (each.candidate for each in choices if each.confidence >= DOUBTFUL_BELOW)
    varied = (each for each in sure if len(set(each.values)) > 1)
    return [each for each in varied if all(each.values != other.values for other in taken)]


def _best(candidates: Sequence[Candidate], taken: Sequence[Candidate]) -> list[Candidate]:
    measured, weights = features.measure(candidates), shipped_weights()
    interest = weights.interest.probabilities(measured)
    interest[[features.is_key_of_record(each) for each in candidates]] += PARAMETERS.least_interest
    merit = weights.tidiness.scores(measured) + weights.interest.scores(measured)
    kept = _keep([*map(Footprint, candidates)], interest, merit, [*map(Footprint, taken)])
    return [candidates[at] for at in kept]


def _keep(
    footprints: Sequence[Footprint],
    interest: Matrix,
    merit: Matrix,
    taken: Sequence[Footprint],
) -> list[int]:
    """The most interesting candidate names a fact, and the best of its rivals reads it.

    Then all that repeat the winner are out, and the next fact has its turn.
    """
    ranked = sorted(range(len(footprints)), key=lambda at: -interest[at])
    left = [at for at in ranked if not any(map(footprints[at].repeats, taken))]
    kept: list[int] = []
    while left and len(kept) < PARAMETERS.most_discovered:
        is_short = len(kept) < PARAMETERS.least_discovered
        if interest[left[0]] < PARAMETERS.least_interest ** (2 if is_short else 1):
            break
        rivals = [at for at in left if footprints[left[0]].repeats(footprints[at])]
        best = max(rivals, key=merit.__getitem__)
        if not footprints[best].is_made_of([*taken, *(footprints[at] for at in kept)]):
            kept.append(best)
        left = [at for at in left if not footprints[best].repeats(footprints[at])]
    others = {at: [footprints[each] for each in kept if each != at] for at in kept}
    return [at for at in kept if not footprints[at].is_made_of([*taken, *others[at]])]
