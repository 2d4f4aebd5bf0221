"""The link that each record has to its own page."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from redundancy_spiders.methods.deepel.listing import Listing
from redundancy_spiders.methods.deepel.locating import own_tests
from redundancy_spiders.methods.deepel.parameters import PARAMETERS
from redundancy_spiders.pages.paths import indexed_step, lineage
from redundancy_spiders.pages.text import Element, text_of
from redundancy_spiders.wrappers.records import leads_to_page
from redundancy_spiders.wrappers.rules import Rule


def link_rule(listing: Listing, names: list[list[str]]) -> Rule | None:
    """The link that differs between records. `names` are the values that say what each one is.

    A link to the author or the seller differs too, but less often, and does not hold the name.
    """
    xpaths = dict.fromkeys(xpath for record in listing.records[:20] for xpath in _xpaths(record))
    scores = {rule: _score(rule, listing, names) for rule in map(Rule, xpaths)}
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


def _score(rule: Rule, listing: Listing, names: list[list[str]]) -> float:
    linked = [
        (links[0], record, name)
        for record, name in zip(listing.records, names, strict=True)
        if (links := rule.apply(record)) and leads_to_page(links[0])
    ]
    # Records with one link are taken for one, so they must at least have one name.
    meanings = {(link, tuple(name)) for link, _, name in linked}
    counts = Counter(link for link, _, _ in linked)
    share = len(counts) / len(listing.records)
    if len(meanings) > len(counts) or share < PARAMETERS.usual / 1.5 or len(counts) < 2:
        return 0.0
    named = sum(
        any(name[0] in text_of(a) for a in record.iter("a") if a.get("href", "").strip() == link)
        for link, record, name in linked
        if name
    )
    return (len(linked) + len(counts) + named / 2) / len(listing.records)
