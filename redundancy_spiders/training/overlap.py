"""Choosing pages so that the samples of several sites are about the same entities."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations

from redundancy_spiders.training.leads import Lead
from redundancy_spiders.training.sampler import Sampler

_SHARED_BY_A_PAIR = 25
_RARE_SHAPE = 0.1


def share_entities(samplers: Sequence[Sampler]) -> None:
    """Point each sampler at pages whose headlines recur on the other sites, the commonest first."""
    if len(samplers) < 2:
        return
    holders: dict[str, dict[int, Lead]] = defaultdict(dict)
    for site, sampler in enumerate(samplers):
        for key, lead in sampler.leads.own_names().items():
            holders[key][site] = lead
    recurring = [leads for leads in holders.values() if len(leads) > 1]
    shapes = [Counter(lead.shape for lead in sampler.leads) for sampler in samplers]

    def precedence(leads: dict[int, Lead]) -> tuple[int, int, int]:
        # Every site has an "About us", but under a shape of URL that few of its pages share.
        rare = sum(
            _RARE_SHAPE * max(shapes[site].values()) > shapes[site][lead.shape]
            for site, lead in leads.items()
        )
        return rare - len(leads), rare, sum(lead.lot for lead in leads.values())

    recurring.sort(key=precedence)

    chosen: list[list[Lead]] = [[] for _ in samplers]
    shared: Counter[tuple[int, int]] = Counter()
    for leads in recurring:
        sites = [
            site
            for site, lead in leads.items()
            if len(chosen[site]) < samplers[site].quotas.size // 2 and lead not in chosen[site]
        ]
        pairs = list(combinations(sites, 2))
        if any(shared[pair] < _SHARED_BY_A_PAIR for pair in pairs):
            shared.update(pairs)
            for site in sites:
                chosen[site].append(leads[site])
    for sampler, its_leads in zip(samplers, chosen, strict=True):
        sampler.share(its_leads)
