"""The link that each record of a list has to its own page."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec.structs import replace

from redundancy_spiders.learning.learner.knowledge.words import Vocabulary
from redundancy_spiders.learning.learner.measure import traits
from redundancy_spiders.learning.learner.parameters import PARAMETERS
from redundancy_spiders.learning.learner.propose.candidates import Candidate
from redundancy_spiders.learning.learner.propose.columns import Column
from redundancy_spiders.learning.learner.propose.site import Site
from redundancy_spiders.values.phrases import phrase_key
from redundancy_spiders.wrappers.records import Records, leads_to_page

_LINK_KEYS = Vocabulary(["url", "link", "href", "permalink"])
_GRADES = 4
"""Shares are compared in quarters, so that a few odd records do not decide."""


def with_link(
    records: Records, site: Site, chosen: Sequence[Candidate], among: Sequence[Column]
) -> Records:
    """The records with the link that is most their own.

    A link to the author or the seller differs between records too, but less often, and is not
    the one around the name.
    """
    names = [each for each in chosen if each.search.target.is_name]
    names = names or [each for each in chosen if each.type == "text" and _is_worded(each)][:1]
    links = {column: _links(column) for column in among if _is_link(column, site)}
    facts = [tuple(each.values[scope.index] for each in chosen) for scope in site.scopes]

    def merit(column: Column) -> tuple[float, ...]:
        found = links[column]
        own = min(len(set(found.values())) / len(set(facts)), 1)
        named = sum(_is_around(name, column, at) for name in names[:1] for at in found) / len(facts)
        shares = (round(_GRADES * share) for share in (min(2 * own, 1), named, own))
        first = min(place.first.order for place in column.places)
        return *shares, len(found), -first, -column.fragility

    best = max(links, key=merit, default=None)
    if (
        best is None
        or len(set(links[best].values())) < min(2, len(set(facts)))
        or not merit(best)[0] > 1
    ):
        return records
    meanings = {(url, facts[at]) for at, url in links[best].items()}
    distinct = len(set(links[best].values()))
    is_printed_twice = len(meanings) == distinct < len(links[best])
    return replace(records, link=best.rule, shared_links=not is_printed_twice)


def _is_worded(candidate: Candidate) -> bool:
    return 2 * traits.share_of_digits(candidate) < 1 < 2 * traits.variety(candidate)


def _is_link(column: Column, site: Site) -> bool:
    if column.rule.path:
        return column.holds_urls and _LINK_KEYS.best(site.names(column).own) > 0
    return any(place.attribute == "href" for place in column.places)


def _links(column: Column) -> dict[int, str]:
    firsts = ((at, values[0]) for at in range(column.size) if (values := column.values(at)))
    return {at: url for at, url in firsts if leads_to_page(url)}


def _is_around(name: Candidate, link: Column, scope: int) -> bool:
    """Whether one of the elements that have this link shows the record's name."""
    key = phrase_key("".join(name.values[scope][:1]))[: PARAMETERS.longest_label // 4]
    nodes = (nodes[0] for place in link.places if (nodes := place.nodes.get(scope)))
    return bool(key) and any(key in phrase_key(node.text) for node in nodes)
