"""Choosing pages so that the samples of several sites are about the same entities."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations

from redundancy_spiders.learning.sampling.sampler import Sampler
from redundancy_spiders.learning.sampling.url_pool import UrlEntry

_SHARED_BY_A_PAIR = 25
_RARE_SHAPE = 0.1


def share_entities(samplers: Sequence[Sampler]) -> None:
    """Point each sampler at pages whose headlines recur on the other sites, the commonest first."""
    if len(samplers) < 2:
        return
    holders: dict[str, dict[int, UrlEntry]] = defaultdict(dict)
    for site, sampler in enumerate(samplers):
        for key, entry in sampler.pool.own_names().items():
            holders[key][site] = entry
    recurring = [entries for entries in holders.values() if len(entries) > 1]
    shapes = [Counter(entry.shape for entry in sampler.pool) for sampler in samplers]

    def precedence(entries: dict[int, UrlEntry]) -> tuple[int, int, int]:
        # Every site has an "About us", but under a shape of URL that few of its pages share.
        rare = sum(
            _RARE_SHAPE * max(shapes[site].values()) > shapes[site][entry.shape]
            for site, entry in entries.items()
        )
        return rare - len(entries), rare, sum(entry.shuffle_key for entry in entries.values())

    recurring.sort(key=precedence)

    chosen: list[list[UrlEntry]] = [[] for _ in samplers]
    shared: Counter[tuple[int, int]] = Counter()
    for entries in recurring:
        sites = [
            site
            for site, entry in entries.items()
            if len(chosen[site]) < samplers[site].quotas.size // 2 and entry not in chosen[site]
        ]
        pairs = list(combinations(sites, 2))
        if any(shared[pair] < _SHARED_BY_A_PAIR for pair in pairs):
            shared.update(pairs)
            for site in sites:
                chosen[site].append(entries[site])
    for sampler, its_entries in zip(samplers, chosen, strict=True):
        sampler.share(its_entries)
