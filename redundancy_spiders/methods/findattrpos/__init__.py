"""FindAttrPos: attributes sit at the positions that agree with one known record on each page.

Gulhane et al. (2010), as Serafini (2015) describes it in section 3.3.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import TypeAlias

from redundancy_spiders.domains.model import Domain
from redundancy_spiders.methods.base import Failed, Learned, Method, Outcome, Sample, field_for
from redundancy_spiders.methods.cleaning import cleaned
from redundancy_spiders.methods.findattrpos.apriori import (
    Placement,
    best_configuration,
    best_supported,
)
from redundancy_spiders.methods.findattrpos.parameters import Parameters
from redundancy_spiders.methods.findattrpos.strong import strong_scores
from redundancy_spiders.methods.findattrpos.weak import WeakSimilarity, Words, words_of
from redundancy_spiders.pages.page import Page
from redundancy_spiders.wrappers.candidates.positional import all_from_root
from redundancy_spiders.wrappers.model import Wrapper
from redundancy_spiders.wrappers.rules import Rule

Positions: TypeAlias = Mapping[str, Mapping[int, Words]]
"""For each indexed path, its text on each page."""


class KnownColumn:
    """One attribute of the known records."""

    def __init__(self, name: str, domain: Domain) -> None:
        self.name = name
        self.holders: defaultdict[Words, int] = defaultdict(int)
        """For each value, the records that have it, as a set of bits."""
        for index, record in enumerate(domain.records):
            for words in filter(None, map(words_of, record.values.get(name, ()))):
                self.holders[words] |= 1 << index
        self.similarity = WeakSimilarity(self.holders)


class FindAttrPos(Method):
    name = "findattrpos"

    def __init__(self, parameters: Parameters | None = None) -> None:
        self._parameters = parameters or Parameters()

    def learn(self, samples: Sequence[Sample], domain: Domain) -> dict[str, Outcome]:
        columns = [KnownColumn(name, domain) for name in domain.attributes]
        columns = [column for column in columns if column.holders]
        if not columns:
            reason = "FindAttrPos needs known records, and there are none. Give some with --seeds."
            return {sample.site: Failed(reason) for sample in samples}
        return {sample.site: self._learn_site(sample, domain, columns) for sample in samples}

    def _learn_site(self, sample: Sample, domain: Domain, columns: list[KnownColumn]) -> Outcome:
        parameters = self._parameters
        beta = min(parameters.beta, len(domain.records), len(sample.pages))
        positions = varying_positions(sample.pages)
        # 1. to 3. Find the positions whose texts are strongly similar to known values.
        placements = [
            placement
            for column in columns
            for placement in strong_placements(column, positions, beta, parameters)
        ]
        # 4. Choose the positions that agree about the record.
        largest, _ = best_configuration(
            placements, beta, parameters.beta_share, parameters.widest_level
        )
        if len(largest) < min(2, len(columns)):
            return Failed(
                f"Fewer than {max(beta, 1)} of the {len(sample.pages)} pages agree with one of the "
                f"{len(domain.records)} known records. Give seeds that are on the site."
            )
        chosen = best_supported(largest, placements, beta, parameters.beta_share)
        # 5. Collect the values at those positions.
        fields = {}
        for name, (placement, support) in chosen.items():
            evidence = [f"agrees with a known record on {support} of {len(sample.pages)} pages"]
            attribute = domain.attributes[name]
            rule = cleaned(
                Rule(placement.xpath), attribute, domain.known_values(name), sample.pages
            )
            fields[name] = field_for(attribute, [rule], evidence=evidence)
        missing = {
            name: _why_missing(name, columns, placements)
            for name in domain.attributes
            if name not in fields
        }
        return Learned(Wrapper(sample.site, domain.name, self.name, fields, missing))


def varying_positions(pages: Sequence[Page]) -> Positions:
    """The positions in document order, but for those of menus and other fixed texts."""
    positions: dict[str, dict[int, Words]] = {}
    for number, page in enumerate(pages):
        for node, xpath in all_from_root(page).items():
            positions.setdefault(xpath, {})[number] = words_of(node.text)
    return {
        xpath: texts
        for xpath, texts in positions.items()
        if len(set(texts.values())) > 1 or len(pages) == 1
    }


def strong_placements(
    column: KnownColumn, positions: Positions, beta: int, parameters: Parameters
) -> Iterator[Placement]:
    # 1. Find the candidate positions by weak similarity.
    distinct = {text for texts in positions.values() for text in texts.values()}
    weak = column.similarity.search(distinct, parameters.weak)
    for xpath, texts in positions.items():
        similar = {page: text for page, text in texts.items() if text in weak}
        # 2. Drop those with too little support.
        if len(similar) < beta:
            continue
        # 3. Keep the pairs that are strongly similar.
        scores = strong_scores(
            {t: weak[t] for t in similar.values()}, column.similarity, parameters
        )
        pairs: defaultdict[int, int] = defaultdict(int)
        for page, text in similar.items():
            for value, score in scores[text].items():
                if score >= parameters.strong:
                    pairs[page] |= column.holders[value]
        if len(pairs) >= beta:
            similarity = fmean(max(weak[similar[page]].values()) for page in pairs)
            yield Placement(column.name, xpath, dict(pairs), similarity)


def _why_missing(name: str, columns: Sequence[KnownColumn], placements: Sequence[Placement]) -> str:
    if all(column.name != name for column in columns):
        return "No known record has it. Add it to the seeds."
    if all(placement.attribute != name for placement in placements):
        return "No position on the pages holds its known values. The site may not show it."
    return "No fixed position agrees with the records that the others match. Try --method auto."
