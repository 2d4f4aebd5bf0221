"""WEIR: a rule is right when another site's rule gives the same values for the same entities.

Bronzi et al. (2013), "Extraction and Integration of Partially Overlapping Web Sources", as
Serafini (2015) describes it in section 3.4.
"""

from __future__ import annotations

import gc
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from redundancy_spiders.learning.methods.base import (
    Attempt,
    Failed,
    Learned,
    Method,
    Sample,
    field_for,
)
from redundancy_spiders.learning.methods.weir.generation import generate_rules
from redundancy_spiders.learning.methods.weir.identifiers import Identified, identify, shared_pages
from redundancy_spiders.learning.methods.weir.lists import widened
from redundancy_spiders.learning.methods.weir.mappings import (
    RuleMapping,
    create_mappings,
    telling,
    without_weak_rules,
)
from redundancy_spiders.learning.methods.weir.naming import name_mappings
from redundancy_spiders.learning.methods.weir.pairs import SiteVectors, close_pairs
from redundancy_spiders.learning.methods.weir.parameters import Parameters
from redundancy_spiders.learning.methods.weir.vectors import read_vectors
from redundancy_spiders.tables.domains.model import Attribute, Domain
from redundancy_spiders.values.spelling import name_key
from redundancy_spiders.wrappers.model import Wrapper


@contextmanager
def _without_collections() -> Iterator[None]:
    """Rules make millions of objects, and searching them for cycles takes a sixth of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class Weir(Method):
    name = "weir"
    spare_pages = False  # It holds several sites at once, and may ask for more of each.
    _parameters = Parameters()

    def __init__(self) -> None:
        self._last: tuple[object, dict[str, Identified]] = None, {}

    @_without_collections()
    def learn(self, samples: Sequence[Sample], domain: Domain) -> dict[str, Attempt]:
        parameters = self._parameters
        identifier = _identifier(domain)
        if reason := _why_impossible(samples, domain, identifier):
            return {sample.site: Failed(reason) for sample in samples}
        # Step 3 goes first, so that the others read only the pages of shared entities.
        # 3. Find the entity that each page is about.
        seeds = domain.known_values(identifier)
        identified = self._identify(samples, seeds)
        sites = {}
        for site, pages in shared_pages(identified, parameters).items():
            # 1. Generate the rules.
            generating = list(pages.values())[: parameters.generating_pages]
            rules = generate_rules({page: page.texts for page in generating}, parameters)
            # 2. Read them, and drop those that cannot be attributes.
            vectors = read_vectors(site, rules, list(pages.values()), parameters)
            sites[site] = SiteVectors({key: row for row, key in enumerate(pages)}, vectors)
        # 4. Remove the weak rules.
        pairs = without_weak_rules(close_pairs(list(sites.values()), parameters), parameters)
        # 5. Create the mappings.
        mappings = [widened(mapping, sites, parameters) for mapping in create_mappings(pairs)]
        # 6. Collect the values: each site's rules become its wrapper.
        names = {key for each in identified.values() for key in each.pages}
        named = name_mappings(telling(mappings, parameters), domain, identifier, names, parameters)
        return {
            sample.site: self._wrapper(sample.site, domain, named)
            or Failed(self._why_failed(sample, identified, len(seeds)))
            for sample in samples
        }

    @_without_collections()
    def wanted_names(self, samples: Sequence[Sample], domain: Domain) -> dict[str, set[str]]:
        """The names on the other sites, for each site that shares too few with one of them."""
        identifier = _identifier(domain)
        if _why_impossible(samples, domain, identifier):
            return {}
        identified = self._identify(samples, domain.known_values(identifier))
        wanted: dict[str, set[str]] = {}
        for site in (sample.site for sample in samples):
            own = identified[site].pages.keys() if site in identified else set[str]()
            for other, found in identified.items():
                if other != site and len(found.pages.keys() & own) < self._parameters.most_shared:
                    unseen = (name for name in found.vector.texts if name_key(name) not in own)
                    wanted.setdefault(site, set()).update(unseen)
        return {site: names for site, names in wanted.items() if names}

    def _identify(self, samples: Sequence[Sample], names: Sequence[str]) -> dict[str, Identified]:
        """The last round of sampling has usually done this for the same pages."""
        given = [(sample.site, sample.pages) for sample in samples], names
        if given != self._last[0]:
            self._last = given, identify(samples, names, self._parameters)
        return self._last[1]

    def _wrapper(
        self, site: str, domain: Domain, named: Mapping[RuleMapping, Attribute]
    ) -> Learned | None:
        fields = {}
        missing = dict.fromkeys(domain.attributes, "No two of the sites agree on it.")
        for mapping, attribute in named.items():
            others = ", ".join(sorted(mapping.vectors.keys() - {site}))
            if site in mapping.vectors:
                rule = mapping.vectors[site].rule
                fields[attribute.name] = field_for(attribute, [rule], [f"agrees with {others}"])
                missing.pop(attribute.name, None)
            else:
                missing[attribute.name] = (
                    f"Nothing on this site agrees with its values on {others}."
                )
        return Learned(Wrapper(site, domain.name, self.name, fields, missing)) if fields else None

    def _why_failed(self, sample: Sample, identified: Mapping[str, Identified], seeds: int) -> str:
        if sample.site not in identified:
            return (
                f"Fewer than {self._parameters.least_identifiers} of the {len(sample.pages)} pages "
                f"are about one of the {seeds} known names or an entity of another site. "
                "Add names that this site has to the seeds."
            )
        own = identified[sample.site].pages.keys()
        counts = [
            f"{len(own & each.pages.keys())} with {other}"
            for other, each in sorted(identified.items())
            if other != sample.site
        ]
        return (
            f"The sites have too little in common: of its {len(own)} entities, this one shares "
            f"{', '.join(counts) or '0 with the others'}, and WEIR needs "
            f"{self._parameters.least_shared} on which two sites agree. "
            "Raise --sample, or add a site that overlaps it."
        )


def _identifier(domain: Domain) -> str:
    """The attribute that names an entity: the one that says so, or else the first."""
    ranked = sorted(domain.attributes.values(), key=lambda attribute: not attribute.identifies)
    return ranked[0].name if ranked else ""


def _why_impossible(samples: Sequence[Sample], domain: Domain, identifier: str) -> str | None:
    if len(samples) < 2:
        return (
            f"WEIR compares sites, so it needs 2 or more and was given {len(samples)}. "
            "Add a site about the same things, or try --method auto."
        )
    if not identifier or not domain.known_values(identifier):
        return "WEIR starts from about ten titles or names, and has 0. Give them with --seeds."
    return None
