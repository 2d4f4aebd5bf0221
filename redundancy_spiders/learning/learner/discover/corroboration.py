"""What another site says of the same things is a fact of theirs, and no part of a template."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import permutations
from typing import TypeAlias

from redundancy_spiders.learning.learner.discover.kinds import kind_in
from redundancy_spiders.learning.learner.discover.search import Discovery
from redundancy_spiders.learning.learner.knowledge.targets import reading_of
from redundancy_spiders.learning.learner.propose.candidates import Candidate
from redundancy_spiders.learning.learner.propose.site import Site
from redundancy_spiders.values.phrases import phrase_key
from redundancy_spiders.values.spelling import name_key

Fact: TypeAlias = tuple[str, object]
"""A thing's name, and one of its values."""

LEAST_SHARED = 3
"""Sites that agree on fewer values may do so by chance."""


def corroborate(names: Mapping[Site, Candidate]) -> None:
    """Tell each site's discovery how far another site bears out its candidates, as WEIR does."""
    facts = {
        site: {each: set(_facts(each, naming)) for each in Discovery.of(site).texts}
        for site, naming in names.items()
    }
    for one, other in permutations(facts, 2):
        things = _things(names[one]) & _things(names[other])
        theirs = [{fact for fact in each if fact[0] in things} for each in facts[other].values()]
        tellers: dict[Fact, set[int]] = defaultdict(set)
        for at, each in enumerate(theirs):
            for fact in each:
                tellers[fact].add(at)
        borne_out = Discovery.of(one).corroboration
        for candidate, own in facts[one].items():
            own = {fact for fact in own if fact[0] in things}
            rivals = {at for fact in own for at in tellers.get(fact, ())}
            shares = (_agreement(own, theirs[at]) for at in rivals)
            borne_out[candidate] = max(borne_out.get(candidate, 0), *shares, 0)


def _agreement(own: set[Fact], theirs: set[Fact]) -> float:
    both = own & theirs
    return len(both) / (len(own | theirs) + 1) * (len({v for _, v in both}) >= LEAST_SHARED)


def _things(naming: Candidate) -> set[str]:
    return {name_key(values[0]) for values in naming.values if values}


def _facts(candidate: Candidate, naming: Candidate) -> Iterator[Fact]:
    kind = kind_in(candidate)
    for name, values in zip(naming.values, candidate.values, strict=True):
        for value in values if name else ():
            reading = reading_of(kind, value) if kind else None
            yield name_key(name[0]), reading.value if reading else phrase_key(value)
