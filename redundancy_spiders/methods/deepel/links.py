"""The link that each record has to its own page."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from redundancy_spiders.methods.deepel.columns import Labelling
from redundancy_spiders.methods.deepel.knowledge import Concept
from redundancy_spiders.methods.deepel.listing import Listing
from redundancy_spiders.methods.deepel.locating import own_tests
from redundancy_spiders.methods.deepel.parameters import PARAMETERS
from redundancy_spiders.pages.paths import indexed_step, lineage
from redundancy_spiders.pages.text import Element, text_of
from redundancy_spiders.wrappers.records import leads_to_page
from redundancy_spiders.wrappers.rules import Rule

_PARTING = 1.25  # Above 1, so that a link gains nothing by telling equal records apart.


class Facts(NamedTuple):
    """What was labelled in one record."""

    names: tuple[str, ...]
    quantities: tuple[str, ...]


def link_rule(listing: Listing, labellings: Mapping[str, Labelling]) -> Rule | None:
    """The link that differs between records, and is the same where one is printed twice.

    A link to the author or the seller differs too, but less often, and does not hold the name.
    """

    def values(concepts: Iterable[Concept], record: int) -> tuple[str, ...]:
        found = (labellings[each.name] for each in concepts if each.name in labellings)
        return tuple(value for each in found for value in each.values[record][:1])

    texts, typed = listing.knowledge.texts, listing.knowledge.typed
    facts = [Facts(values(texts, at), values(typed, at)) for at in range(len(listing.records))]
    xpaths = dict.fromkeys(xpath for record in listing.records[:20] for xpath in _xpaths(record))
    scores = {rule: _score(rule, listing, facts) for rule in map(Rule, xpaths)}
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best and scores[best] > 0 else None


def _xpaths(record: Element) -> Iterator[str]:
    for anchor in record.iter("a"):
        chain = lineage(anchor, record)
        for test in own_tests(anchor) if chain else ():
            yield f".//a[{test}]/@href"
        for above in chain[-2:-1]:
            if above.tag in ("h1", "h2", "h3", "h4", "h5"):
                yield f".//{above.tag}/a/@href"
        yield "/".join([".", *map(indexed_step, chain), "@href"])
    yield from (f"(.//a/@href)[{position}]" for position in (1, 2, 3))


def _score(rule: Rule, listing: Listing, facts: Sequence[Facts]) -> float:
    linked = [
        (links[0], record, its)
        for record, its in zip(listing.records, facts, strict=True)
        if (links := rule.apply(record)) and leads_to_page(links[0])
    ]
    # Records with one link are taken for one, so they must at least have one name.
    meanings = {(link, its.names) for link, _, its in linked}
    distinct = len({link for link, _, _ in linked})
    parted = len({(link, its) for link, _, its in linked}) - len({its for _, _, its in linked})
    is_telling = distinct >= max(2, PARAMETERS.usual / 1.5 * len(set(facts)))
    if len(meanings) > distinct or not is_telling:
        return 0.0
    named = sum(
        any(
            its.names[0] in text_of(anchor)
            for anchor in record.iter("a")
            if anchor.get("href", "").strip() == link
        )
        for link, record, its in linked
        if its.names
    )
    return (len(linked) + distinct - _PARTING * parted + named / 2) / len(listing.records)
