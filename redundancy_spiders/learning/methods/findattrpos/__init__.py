"""FindAttrPos: attributes sit at the positions that agree with one known record on each page.

Gulhane et al. (2010), as Serafini (2015) describes it in section 3.3.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from statistics import fmean
from typing import TypeAlias

from redundancy_spiders.learning.methods.base import (
    Attempt,
    Failed,
    Learned,
    Method,
    Sample,
    field_for,
)
from redundancy_spiders.learning.methods.cleaning import cleaned
from redundancy_spiders.learning.methods.findattrpos.apriori import (
    Placement,
    best_configuration,
    best_supported,
)
from redundancy_spiders.learning.methods.findattrpos.parameters import Parameters
from redundancy_spiders.learning.methods.findattrpos.strong import strong_scores
from redundancy_spiders.learning.methods.findattrpos.weak import (
    Scores,
    Tokens,
    WeakSimilarity,
    words_of,
)
from redundancy_spiders.pages.page import Page
from redundancy_spiders.tables.domains.model import Domain
from redundancy_spiders.wrappers.candidates.positional import all_from_root
from redundancy_spiders.wrappers.model import Field, Wrapper
from redundancy_spiders.wrappers.rules import Rule

Positions: TypeAlias = Mapping[str, Mapping[int, Tokens]]
"""For each indexed path, its text on each page."""


class KnownAttribute:
    """One attribute of the known records."""

    def __init__(self, name: str, domain: Domain) -> None:
        self.name = name
        self.holders: defaultdict[Tokens, int] = defaultdict(int)
        """For each value, the records that have it, as a set of bits."""
        for index, record in enumerate(domain.records):
            for words in filter(None, map(words_of, record.values.get(name, ()))):
                self.holders[words] |= 1 << index
        self.similarity = WeakSimilarity(self.holders)


class FindAttrPos(Method):
    name = "findattrpos"
    _parameters = Parameters()

    def learn(self, samples: Sequence[Sample], domain: Domain) -> dict[str, Attempt]:
        attributes = (KnownAttribute(name, domain) for name in domain.attributes)
        known = [attribute for attribute in attributes if attribute.holders]
        if not known:
            reason = "FindAttrPos needs known records, and there are none. Give some with --seeds."
            return {sample.site: Failed(reason) for sample in samples}
        return {sample.site: self._learn_site(sample, domain, known) for sample in samples}

    def _learn_site(self, sample: Sample, domain: Domain, known: list[KnownAttribute]) -> Attempt:
        beta = min(self._parameters.beta, len(domain.records), len(sample.pages))
        parameters = replace(self._parameters, beta=beta)
        positions = varying_positions(sample.pages)
        placements: list[Placement] = []
        for attribute in known:
            # 1. Find the texts that are weakly similar to known values.
            weak = attribute.similarity.search(_texts_at(positions), parameters)
            # 2. Drop the positions that have one on too few pages.
            supported = supported_positions(positions, weak, parameters)
            # 3. Keep the pairs that are strongly similar.
            placements += strong_placements(attribute, supported, weak, parameters)
        # 4. Find the most attributes whose positions agree about the record.
        largest = best_configuration(placements, parameters)
        if len(largest) < min(parameters.least_attributes, len(known)):
            return Failed(
                f"Fewer than {max(beta, 1)} of the {len(sample.pages)} pages agree with one of the "
                f"{len(domain.records)} known records. Give seeds that are on the site."
            )
        # 5. Give each attribute the position that agrees with that record most often.
        chosen = best_supported(largest, placements, parameters)
        fields = {name: self._field(*each, sample, domain) for name, each in chosen.items()}
        missing = {
            name: _why_missing(name, known, placements)
            for name in domain.attributes
            if name not in fields
        }
        return Learned(Wrapper(sample.site, domain.name, self.name, fields, missing))

    def _field(self, placement: Placement, support: int, sample: Sample, domain: Domain) -> Field:
        attribute = domain.attributes[placement.attribute]
        values = domain.known_values(attribute.name)
        cleaning = self._parameters.cleaning
        rule = cleaned(Rule(placement.xpath), attribute, values, sample.pages, cleaning)
        evidence = [f"agrees with a known record on {support} of {len(sample.pages)} pages"]
        return field_for(attribute, [rule], evidence)


def varying_positions(pages: Sequence[Page]) -> Positions:
    """The positions in document order, but for those of menus and other fixed texts."""
    positions: dict[str, dict[int, Tokens]] = {}
    for number, page in enumerate(pages):
        for node, xpath in all_from_root(page).items():
            positions.setdefault(xpath, {})[number] = words_of(node.text)
    return {
        xpath: texts
        for xpath, texts in positions.items()
        if len(set(texts.values())) > 1 or len(pages) == 1
    }


def supported_positions(positions: Positions, weak: Scores, parameters: Parameters) -> Positions:
    """The positions with a weakly similar text on enough pages, and only those texts."""
    similar = {
        xpath: {page: text for page, text in texts.items() if text in weak}
        for xpath, texts in positions.items()
    }
    return {xpath: texts for xpath, texts in similar.items() if len(texts) >= parameters.beta}


def strong_placements(
    attribute: KnownAttribute, positions: Positions, weak: Scores, parameters: Parameters
) -> Iterator[Placement]:
    """The positions that are strongly similar to a known record's value on enough pages."""
    for xpath, texts in positions.items():
        own = {text: weak[text] for text in texts.values()}
        scores = strong_scores(own, attribute.similarity, parameters)
        pairs: defaultdict[int, int] = defaultdict(int)
        for page, text in texts.items():
            for value, score in scores[text].items():
                if score >= parameters.strong:
                    pairs[page] |= attribute.holders[value]
        if len(pairs) >= parameters.beta:
            similarity = fmean(max(weak[texts[page]].values()) for page in pairs)
            yield Placement(attribute.name, xpath, dict(pairs), similarity)


def _texts_at(positions: Positions) -> set[Tokens]:
    return {text for texts in positions.values() for text in texts.values()}


def _why_missing(
    name: str, known: Sequence[KnownAttribute], placements: Sequence[Placement]
) -> str:
    if all(attribute.name != name for attribute in known):
        return "No known record has it. Add it to the seeds."
    if all(placement.attribute != name for placement in placements):
        return "No position on the pages holds its known values. The site may not show it."
    return "No fixed position agrees with the records that the others match. Try --method auto."
