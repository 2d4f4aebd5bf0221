"""Settling what is true of an entity, where its sites disagree."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from redundancy_spiders.tables.merge.mentions import Mention
from redundancy_spiders.tables.model import FILLED
from redundancy_spiders.values.shares import is_half_or_more

_PAIRS_TO_TRUST_AN_ATTRIBUTE = 10  # With fewer, a site's overall record counts for more.
_DIGITS = 9  # Beyond these, the order of adding would break a tie.


class Vote(NamedTuple):
    mention: Mention
    text: str


Ballot = dict[str, dict[str, Vote]]
"""For each value in its comparable form, each site's vote for it."""


class Trust:
    """How often each site agrees with the others, overall and about each attribute."""

    def __init__(self, entities: Iterable[Sequence[Mention]]) -> None:
        self._agreed: Counter[tuple[str, str]] = Counter()
        self._compared: Counter[tuple[str, str]] = Counter()
        for mentions in entities:
            by_site = {mention.site: mention for mention in mentions}
            if len(by_site) > 1:
                self._count(list(by_site.values()))
        self.overall: dict[str, float] = {}
        for site in dict.fromkeys(site for site, _ in self._compared):
            own = [pair for pair in self._compared if pair[0] == site]
            agreed = sum(self._agreed[pair] for pair in own)
            self.overall[site] = agreed / sum(self._compared[pair] for pair in own)

    def weight(self, site: str, attribute: str) -> float:
        belief = _PAIRS_TO_TRUST_AN_ATTRIBUTE
        agreed = self._agreed[site, attribute] + belief * self.overall.get(site, 1)
        return agreed / (self._compared[site, attribute] + belief)

    def _count(self, mentions: Sequence[Mention]) -> None:
        for one in mentions:
            others = [other.forms for other in mentions if other is not one]
            for name, forms in one.forms.items():
                given = [other[name] for other in others if name in other]
                if given:
                    own = set(forms)
                    self._compared[one.site, name] += len(given)
                    self._agreed[one.site, name] += sum(not own.isdisjoint(g) for g in given)


def ballot(mentions: Sequence[Mention], name: str) -> Ballot:
    """A site has one vote for a value. One that a crawl filled in counts if none was read."""
    giving = [mention for mention in mentions if name in mention.forms]
    read = [mention for mention in giving if name not in mention.row.get(FILLED, ())]
    votes: Ballot = {}
    for mention in read or giving:
        for form, text in zip(mention.forms[name], mention.row[name], strict=True):
            votes.setdefault(form, {}).setdefault(mention.site, Vote(mention, text))
    return votes


def winner(votes: Ballot, name: str, trust: Trust) -> Vote:
    """The value whose sites weigh most. In a tie, the earlier feed wins."""
    if len(votes) == 1:
        return best_spelling(*votes.values())
    return best_spelling(max(votes.values(), key=lambda sites: _weight(sites, name, trust)))


def kept_values(votes: Ballot, name: str, trust: Trust) -> list[Vote]:
    """The values that half of the sites give, or else the list of the most trusted site."""
    sites = dict.fromkeys(site for voters in votes.values() for site in voters)
    kept = [voters for voters in votes.values() if is_half_or_more(len(voters), len(sites))]
    if not kept:
        best = max(sites, key=lambda site: trust.weight(site, name))
        kept = [voters for voters in votes.values() if best in voters]
    return list(map(best_spelling, kept))


def best_spelling(voters: Mapping[str, Vote]) -> Vote:
    """The commonest spelling, or else the one that has kept its case and accents."""
    votes = list(voters.values())
    texts = [vote.text for vote in votes]
    if texts.count(texts[0]) == len(texts):
        return votes[0]

    def merit(vote: Vote) -> tuple[int, bool, bool, int]:
        text = vote.text
        is_mixed = not text.isupper() and not text.islower()
        return texts.count(text), is_mixed, not text.isascii(), -text.count(",")

    return max(votes, key=merit)


def _weight(sites: Iterable[str], name: str, trust: Trust) -> float:
    return round(sum(trust.weight(site, name) for site in sites), _DIGITS)
