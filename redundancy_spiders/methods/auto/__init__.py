"""The default method: every kind of evidence, weighed together."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from redundancy_spiders.domains.model import Domain
from redundancy_spiders.methods import method_named
from redundancy_spiders.methods.auto.choosing import Choice, choose
from redundancy_spiders.methods.auto.expectation import Expectation
from redundancy_spiders.methods.auto.linking import Linker
from redundancy_spiders.methods.auto.parameters import Parameters
from redundancy_spiders.methods.auto.scoring import Judge
from redundancy_spiders.methods.auto.search import rank
from redundancy_spiders.methods.auto.site import Site
from redundancy_spiders.methods.base import Failed, Learned, Method, Outcome, Sample
from redundancy_spiders.pages.outline import outlines_of
from redundancy_spiders.pages.page import Page
from redundancy_spiders.wrappers.candidates.anchors import Finder
from redundancy_spiders.wrappers.model import Wrapper

Choices = dict[str, Choice | str]


class Auto(Method):
    """Combines AERD's labels and known values, FindAttrPos's records and WEIR's other sites.

    That is the future work of Serafini (2015). Result pages go to DeepEL.
    """

    name = "auto"

    def __init__(self, parameters: Parameters | None = None) -> None:
        self.parameters = parameters or Parameters()

    def learn(self, samples: Sequence[Sample], domain: Domain) -> dict[str, Outcome]:
        listings = [sample for sample in samples if sample.kind == "results"]
        outcomes = method_named("deepel").learn(listings, domain) if listings else {}
        details = [sample for sample in samples if sample.kind == "detail"]
        sites = {sample.site: sample.pages for sample in details if sample.pages}
        choices = self._learn_sites(sites, domain)
        outcomes |= {
            s.site: self._outcome(s.site, domain, choices.get(s.site, {})) for s in details
        }
        return outcomes

    def _learn_sites(
        self, sites: Mapping[str, Sequence[Page]], domain: Domain
    ) -> dict[str, Choices]:
        wanted = [Expectation(attribute, domain) for attribute in domain.attributes.values()]
        linker = Linker(domain)
        choices = {}
        for name, pages in sites.items():
            outlines = outlines_of(pages)
            site = Site([Finder(outline) for outline in outlines], linker.link(outlines))
            judges = [Judge(site, each, self.parameters) for each in wanted]
            choices[name] = choose({judge: rank(judge) for judge in judges})
        return choices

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
