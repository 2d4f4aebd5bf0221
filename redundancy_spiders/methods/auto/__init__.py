"""The default method: every kind of evidence, weighed together."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property

from redundancy_spiders.domains.model import Domain
from redundancy_spiders.methods import method_named
from redundancy_spiders.methods.auto.choosing import Choice, Choices, choose
from redundancy_spiders.methods.auto.expectation import Expectation
from redundancy_spiders.methods.auto.linking import Linker
from redundancy_spiders.methods.auto.parameters import Parameters
from redundancy_spiders.methods.auto.peers import is_sure, with_peers
from redundancy_spiders.methods.auto.refining import Candidate
from redundancy_spiders.methods.auto.scoring import Judge
from redundancy_spiders.methods.auto.search import rank
from redundancy_spiders.methods.auto.site import Site
from redundancy_spiders.methods.base import Failed, Learned, Method, Outcome, Sample
from redundancy_spiders.pages.outline import outlines_of
from redundancy_spiders.pages.page import Page
from redundancy_spiders.wrappers.candidates.anchors import Finder
from redundancy_spiders.wrappers.model import Wrapper

Rankings = dict[Judge, list[Candidate]]


class Auto(Method):
    """Combines AERD's labels and known values, FindAttrPos's records and WEIR's other sites.

    That is the future work of Serafini (2015). Result pages go to DeepEL, and seeds that hold
    nothing but names go to WEIR, which discovers the attributes.
    """

    name = "auto"

    def __init__(self, parameters: Parameters | None = None) -> None:
        self.parameters = parameters or Parameters()

    @cached_property
    def _weir(self) -> Method:
        return method_named("weir")

    def learn(self, samples: Sequence[Sample], domain: Domain) -> dict[str, Outcome]:
        listings = [sample for sample in samples if sample.kind == "results"]
        outcomes = method_named("deepel").learn(listings, domain) if listings else {}
        details = [sample for sample in samples if sample.kind == "detail"]
        if _must_discover(details, domain):
            discovered = self._weir.learn(details, domain)
            outcomes |= {site: o for site, o in discovered.items() if isinstance(o, Learned)}
        rest = [sample for sample in details if sample.site not in outcomes]
        choices = self._learn_sites({s.site: s.pages for s in rest if s.pages}, domain)
        return outcomes | {
            s.site: self._outcome(s.site, domain, choices.get(s.site, {})) for s in rest
        }

    def wanted_names(self, samples: Sequence[Sample], domain: Domain) -> dict[str, set[str]]:
        details = [sample for sample in samples if sample.kind == "detail"]
        return self._weir.wanted_names(details, domain) if _must_discover(details, domain) else {}

    def _learn_sites(
        self, sites: Mapping[str, Sequence[Page]], domain: Domain
    ) -> dict[str, Choices]:
        wanted = [Expectation(attribute, domain) for attribute in domain.attributes.values()]
        linker = Linker(domain)
        # 1. Link each site's pages to known records, rank the rules, and choose.
        rankings = {name: self._rank(pages, linker, wanted) for name, pages in sites.items()}
        alone = {name: choose(ranking) for name, ranking in rankings.items()}
        # 2. Think again about what is in doubt, with the other sites' items as further records.
        sure = self.parameters.sure_support
        choices = dict(alone)
        for name, ranking in rankings.items():
            doubted = [
                j for j in ranking if not is_sure(alone[name][j.wanted.attribute.name], sure)
            ]
            if not doubted:
                continue
            wider = with_peers(domain, name, alone, sure)
            if len(wider.records) > len(domain.records):
                choices[name] = choose(self._rank_again(ranking, doubted, Linker(wider)))
        return choices

    def _rank(self, pages: Sequence[Page], linker: Linker, wanted: list[Expectation]) -> Rankings:
        outlines = outlines_of(pages)
        site = Site([Finder(outline) for outline in outlines], linker.link(outlines))
        judges = [Judge(site, each, self.parameters) for each in wanted]
        return {judge: rank(judge) for judge in judges}

    def _rank_again(self, ranking: Rankings, doubted: list[Judge], linker: Linker) -> Rankings:
        """New rankings for the doubted attributes whose true value is now known on more pages."""
        before = doubted[0].site
        site = Site(before.finders, linker.link(before.outlines))
        revised = {}
        for judge, candidates in ranking.items():
            informed = Judge(site, judge.wanted, self.parameters)
            if judge in doubted and len(informed.known) > 1.5 * len(judge.known):
                revised[informed] = rank(informed)
            else:
                revised[judge] = candidates
        return revised

    def _outcome(self, site: str, domain: Domain, choices: Choices) -> Outcome:
        chosen = {name: choice for name, choice in choices.items() if isinstance(choice, Choice)}
        if not chosen:
            return Failed(
                f"No attribute of {domain.name} was found on the sampled pages. "
                "Give --seeds with three of the site's records and their URLs."
            )
        wrapper = Wrapper(
            site=site,
            domain=domain.name,
            method=self.name,
            attributes={name: choice.field for name, choice in chosen.items()},
            missing={name: reason for name, reason in choices.items() if isinstance(reason, str)},
        )
        return Learned(wrapper, {name: choice.runners_up for name, choice in chosen.items()})


def _must_discover(samples: Sequence[Sample], domain: Domain) -> bool:
    """Names alone ask for whatever the sites have in common about them."""
    return len(samples) > 1 and all(each.identifies for each in domain.attributes.values())
