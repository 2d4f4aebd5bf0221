"""Ranking the rules for one attribute: many on a few pages, then the best on all of them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain

from redundancy_spiders.methods.auto.leads import leading_places, ways_to
from redundancy_spiders.methods.auto.refining import Candidate, Refiner, best_first
from redundancy_spiders.methods.auto.scoring import Judge
from redundancy_spiders.methods.auto.site import Place
from redundancy_spiders.methods.auto.sources import Source, Way, sources_for
from redundancy_spiders.wrappers.candidates.cuts import Steps

_WAYS_KEPT = 6
_STEP_LISTS_KEPT = 3


def rank(judge: Judge) -> list[Candidate]:
    """The best candidate for each promising column of texts, the best first."""
    site, wanted, parameters = judge.site, judge.wanted, judge.parameters
    places = leading_places(site, wanted, parameters.leads)
    scout = Judge(site.narrowed(_scouting_pages(judge, places)), wanted, parameters)
    shortlist = dict(_shortlist(scout, ways_to(site, wanted, places)))

    refiner = Refiner(judge)
    ranking = best_first(
        best_first(refiner.candidate(source, steps) for steps in _step_lists(source, shortlist))[0]
        for source in sources_for(judge, shortlist)
    )
    finalists = map(refiner.polished, ranking[: parameters.finalists])
    return best_first([*finalists, *ranking[parameters.finalists :]])


def _step_lists(source: Source, shortlist: dict[Way, list[Steps]]) -> list[Steps]:
    return list(dict.fromkeys(steps for way in source.ways for steps in shortlist[way]))


def _scouting_pages(judge: Judge, places: Sequence[Place]) -> list[int]:
    """Some surely linked pages, some that gave leads, and some of the rest."""
    third = judge.parameters.scouting_pages // 3
    links = judge.site.links
    linked = sorted(judge.known, key=lambda page: (not links[page].is_example, -links[page].weight))
    leading = dict.fromkeys(page for page, _ in places if page not in linked[:third])
    pages = chain(linked[:third], list(leading)[:third], judge.site.spread(third), leading)
    return list(dict.fromkeys(chain(pages, range(len(judge.site)))))[: 3 * third]


def _shortlist(scout: Judge, ways: Sequence[Way]) -> Iterator[tuple[Way, list[Steps]]]:
    """The ways and steps that do best, and those that might fill the gaps of the very best."""
    parameters, refiner = scout.parameters, Refiner(scout)
    sources = sorted(sources_for(scout, ways), key=refiner.promise, reverse=True)
    named = [s for s in sources[parameters.columns :] if s.placement.is_named][:8]
    tried = [refiner.candidates(source) for source in sources[: parameters.columns] + named]
    tried.sort(key=lambda candidates: -candidates[0].score)
    best, rest = tried[: parameters.shortlist], tried[parameters.shortlist :]
    spares = [each for each in rest if _reads_elsewhere(each[0], best[0][0])]
    spares.sort(key=lambda each: not each[0].placement.is_named)
    for candidates in best + spares[: parameters.shortlist // 2]:
        for way in candidates[0].source.ways[:_WAYS_KEPT]:
            yield way, [candidate.steps for candidate in candidates[:_STEP_LISTS_KEPT]]


def _reads_elsewhere(spare: Candidate, best: Candidate) -> bool:
    return any(other and not own for own, other in zip(best.values, spare.values, strict=True))
