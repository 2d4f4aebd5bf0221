"""Features of what discovery makes of a candidate, where known records say little."""

from __future__ import annotations

import math
from collections.abc import Iterable
from functools import lru_cache

from redundancy_spiders.learning.learner.knowledge.targets import Target
from redundancy_spiders.learning.learner.measuring import Features
from redundancy_spiders.learning.learner.parameters import PARAMETERS
from redundancy_spiders.learning.learner.propose.candidates import Candidate
from redundancy_spiders.learning.learner.propose.site import Offer, Prospect
from redundancy_spiders.learning.learner.ranker import shipped_weights
from redundancy_spiders.tables.domains.lexicon import terms_for

FEATURES: Features[Candidate] = Features()
feature = FEATURES.add

_MOST_TARGETS = 256


@feature(0)
def names_alone(c: Candidate) -> float:
    return bool(c.search.offers) and not c.search.target.domain.records


@feature(+1)
def is_offered(c: Candidate) -> float:
    """It is one of the columns that a person would make unasked."""
    return max((offer.confidence for offer in _offers(c).values()), default=0)


@feature(+1, relative=True)
def offered_name_matches(c: Candidate) -> float:
    return c.search.target.labels.best(name.replace("_", " ") for name in _offers(c))


@feature(+1)
def offered_name_is_akin(c: Candidate) -> float:
    """As `date` is to `posted`: the lexicon gives the two one type or one form."""
    offered = (term for name in _offers(c) for term in terms_for(name)[:1])
    kinds = {(term.type, term.form) for term in offered} - {("text", None)}
    return any((term.type, term.form) in kinds for term in c.search.target.meanings)


@feature(-1)
def is_offered_for_another(c: Candidate) -> float:
    names = [name.replace("_", " ") for name in _offers(c)]
    return max(
        0,
        max((t.labels.best(names) for t in c.search.target.rivals), default=0)
        - offered_name_matches(c),
    )


@feature(-1)
def is_not_offered(c: Candidate) -> float:
    return bool(c.search.offers) and not _offers(c)


@feature(+1, relative=True)
def chance_of_being_a_column(c: Candidate) -> float:
    return _prospect(c).chance


@feature(-1)
def is_no_prospect(c: Candidate) -> float:
    return bool(c.search.offers) and not _prospect(c).chance


@feature(+1, relative=True)
def has_sought_role(c: Candidate) -> float:
    return _chance_of(c, _roles_of(c.search.target))


@feature(+1, relative=True)
def has_akin_role(c: Candidate) -> float:
    return _chance_of(c, _akin_roles(c.search.target))


@feature(-1)
def has_another_role(c: Candidate) -> float:
    return _chance_of(c, _prospect(c).roles.keys() - _akin_roles(c.search.target))


@feature(-1)
def has_role_of_another(c: Candidate) -> float:
    target = c.search.target
    theirs = {role for other in target.rivals for role in _roles_of(other)}
    return _chance_of(c, theirs - _akin_roles(target))


@feature(-1)
def lacks_sought_role(c: Candidate) -> float:
    """Where the attribute has a role, as a date or an author has."""
    has_role = bool(c.search.offers and _akin_roles(c.search.target))
    return has_role and has_akin_role(c) < PARAMETERS.least_chance


def _chance_of(c: Candidate, roles: Iterable[str]) -> float:
    """As a root, since one chance in ten already says much."""
    return math.sqrt(max((_prospect(c).roles.get(role, 0) for role in roles), default=0))


@lru_cache(maxsize=_MOST_TARGETS)
def _roles_of(target: Target) -> frozenset[str]:
    roles = shipped_weights().roles
    meant = (r for r in roles if not target.meanings.isdisjoint(terms_for(r)[:1]))
    named = (r for r in roles if target.labels.has(r.replace("_", " ")))
    return frozenset(["title"] if target.is_name else [*meant, *named])


@lru_cache(maxsize=_MOST_TARGETS)
def _akin_roles(target: Target) -> frozenset[str]:
    own = {(term.type, term.form) for term in target.meanings} | {(target.kind, target.form)}
    kinds = own - {("text", None)}
    roles = shipped_weights().roles
    akin = (r for r in roles for term in terms_for(r)[:1] if (term.type, term.form) in kinds)
    return _roles_of(target).union(() if target.is_name else akin)


def _prospect(c: Candidate) -> Prospect:
    prospects = c.search.site.prospects if c.search.offers else {}
    found = (prospects[twin] for twin in c.twins if twin in prospects)
    return max(found, key=lambda each: each.chance, default=Prospect(0, {}))


def _offers(c: Candidate) -> dict[str, Offer]:
    return {name: offer for name, offer in c.search.offers.items() if offer.column in c.twins}
