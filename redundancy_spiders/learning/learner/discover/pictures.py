"""The addresses that are worth a column: a record's picture, and links that have a name."""

from __future__ import annotations

from redundancy_spiders.learning.learner.discover import features
from redundancy_spiders.learning.learner.discover.search import Discovery
from redundancy_spiders.learning.learner.measure import traits
from redundancy_spiders.learning.learner.parameters import PARAMETERS
from redundancy_spiders.learning.learner.propose.candidates import Candidate

_GRADES = 4
"""Shares are compared in quarters, so that a few odd records do not decide."""


def links_and_picture(search: Discovery) -> list[Candidate]:
    """The best for each name, such as `website`. The record's own link is not among them."""
    best: dict[str, Candidate] = {}
    addresses = (each for each in search.candidates if each.column.holds_urls and not each.is_list)
    own = (c for c in addresses if _is_its_own(c) and not traits.is_in_menu_or_footer(c))
    for each in sorted(own, key=_merit, reverse=True):
        terms = (t.name for t in features.names(each) if t.type == "url" and not t.is_vague)
        name = "image" if features.is_picture(each) else next(terms, "")
        is_new = all(each.values != other.values for other in best.values())
        if name and name != "url" and is_new and name not in best:
            best[name] = each
    return [each.replayed() for each in best.values()]


def _is_its_own(candidate: Candidate) -> bool:
    """And no icon or placeholder that many records share."""
    is_varied = traits.variety(candidate) >= 1 - PARAMETERS.usual
    return is_varied and 2 * traits.is_in_a_repeated_box(candidate) <= 1


def _merit(candidate: Candidate) -> tuple[float, ...]:
    fullness = round(_GRADES * traits.coverage(candidate) * traits.variety(candidate))
    is_drawn = any(
        p.first.tag == "img" and not p.attribute for t in candidate.twins for p in t.places
    )
    is_declared = features.is_declared_as_a_term(candidate)
    nearness = -round(traits.distance_from_heading(candidate)) * (not candidate.search.site.records)
    first = candidate.column.places[0].first
    return fullness, is_declared, is_drawn, nearness, -first.order, -candidate.column.fragility
