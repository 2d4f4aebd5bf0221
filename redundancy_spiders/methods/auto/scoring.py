"""Weighing the evidence for a rule. docs/auto.md explains the formula."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple, TypeAlias

from redundancy_spiders.methods.auto.expectation import Expectation
from redundancy_spiders.methods.auto.likeness import mean, tokens
from redundancy_spiders.methods.auto.parameters import Parameters
from redundancy_spiders.methods.auto.placement import Placement
from redundancy_spiders.methods.auto.site import Site
from redundancy_spiders.values.spelling import fold
from redundancy_spiders.wrappers.candidates.cuts import TEMPLATE_SHARE

Values: TypeAlias = tuple[tuple[str, ...], ...]
"""What a rule gives on each page."""

_CHANCE = 0.15
"""The agreement that a wrong rule reaches by luck."""


class Evidence(NamedTuple):
    """What a rule's values say. Each is a share, from 0 to 1."""

    agreement: float = 0.0
    agreement_where_given: float = 0.0
    known_values: float = 0.0
    known_words: float = 0.0
    typed: float = 0.0
    headline: float = 0.0
    fit: float = 0.0
    coverage: float = 0.0
    variety: float = 0.0
    fullness: float = 0.0


class Judge:
    """Scores the rules for one attribute on one site."""

    def __init__(self, site: Site, wanted: Expectation, parameters: Parameters) -> None:
        self.site, self.wanted, self.parameters = site, wanted, parameters
        name = wanted.attribute.name
        links = {page: link for page, link in site.links.items() if name in link.values}
        examples = {page: link for page, link in links.items() if link.is_example}
        self.known = {page: link.values[name] for page, link in links.items()}
        self.has_examples = bool(examples)
        self._weights = {
            page: link.weight * (1.0 if link.is_example or not examples else 0.1)
            for page, link in links.items()
        }
        linked = sum(self._weights.values())
        self._sureness = linked / (linked + parameters.half_trust_links)
        # Pages were linked by their names, so a name's agreement proves less.
        most = parameters.agreement / (2 if wanted.attribute.identifies else 1)
        self._trust = parameters.examples if examples else most * self._sureness
        self.weigh = cache(self._weigh)
        self.agreement = cache(self._agreement)
        self._on_page = cache(self._weigh_page)

    def score(self, evidence: Evidence, placement: Placement) -> float:
        """For ranking: any rule earns something for well-formed values on many pages."""
        # A page may not show what another site's record has, but it shows the user's example.
        lenient = math.sqrt(evidence.agreement * evidence.agreement_where_given)
        agreed = evidence.agreement if self.has_examples else lenient
        agreement = self._trust * agreed * (0.5 + 0.5 * _no_accident(evidence))
        if self.has_examples:  # Many rules read the examples. Few read the other pages too.
            agreement *= 0.9 + 0.1 * evidence.coverage * evidence.fit**2
        else:
            agreement *= 0.6 + 0.4 * evidence.fit
        nearness = placement.nearness * (2 if self.wanted.attribute.identifies else 1)
        fullness = evidence.fullness * (0.2 + 0.4 * placement.label)
        form = 1.0 + self.parameters.nearness * nearness + fullness
        rest = (form + self._signs(evidence, placement)) * self._soundness(evidence)
        kept = max(0.5, 1 - self.parameters.bent_cost * placement.bent)
        # Examples show how the user wants values cut. A table only shows how another site cut them.
        return agreement * (1 if self.has_examples else kept) + rest * kept - placement.cost

    def support(self, evidence: Evidence, placement: Placement) -> float:
        """For deciding whether the site shows the attribute at all: only real evidence counts."""
        beyond_chance = max(0.0, evidence.agreement_where_given - _CHANCE) / (1 - _CHANCE)
        agreeing = evidence.agreement * sum(self._weights.values())
        repeated = 1.0 if self.has_examples else agreeing**2 / (agreeing**2 + 1)
        agreement = self._trust * beyond_chance * math.pow(evidence.agreement, 0.7) * repeated
        signs = self._signs(evidence, placement) * self._soundness(evidence)
        if not beyond_chance and not placement.is_named:  # Familiar values, but not this page's.
            signs *= 1 - self._sureness * evidence.known_values
        return agreement * _no_accident(evidence) + signs - placement.cost / 2

    def _signs(self, evidence: Evidence, placement: Placement) -> float:
        weights = self.parameters
        # A rule that repeats an example's value on every page is no better for it.
        breadth = min(1.0, len(self.wanted.vocabulary) / 10) if self.has_examples else 1.0
        return (
            weights.label * placement.label
            + weights.declared * placement.declared
            + weights.known_values * math.sqrt(evidence.known_values) * breadth
            + weights.known_words * evidence.known_words * breadth
            + weights.typed * evidence.typed
            + weights.headline * evidence.headline
        )

    def _soundness(self, evidence: Evidence) -> float:
        constant = self.parameters.constant
        varied = constant + (1 - constant) * evidence.variety
        power = 1 if self.wanted.attribute.identifies else self.parameters.coverage_power
        return evidence.fit * math.pow(evidence.coverage, power) * varied

    def _weigh(self, values: Values) -> Evidence:
        filled = {page: found for page, found in enumerate(values) if found}
        if not filled:
            return Evidence()
        pages = [self._on_page(page, found) for page, found in filled.items()]
        fit, known, words, typed, headline = map(mean, zip(*pages, strict=True))
        count = sum(map(len, filled.values()))
        # One page's flood of poor values spoils a table as much as many pages with one each.
        fit = min(
            fit, sum(p[0] * len(v) for p, v in zip(pages, filled.values(), strict=True)) / count
        )
        agreed = sum(
            weight * self.agreement(page, values[page]) for page, weight in self._weights.items()
        )
        given = sum(weight for page, weight in self._weights.items() if page in filled)
        if self.wanted.is_quantity and not self.has_examples:
            pairs = [
                (filled[page][0], self.known[page][0]) for page in self.known if page in filled
            ]
            agreed = max(agreed, given * self.wanted.proportion(pairs))
        return Evidence(
            agreement=agreed / sum(self._weights.values()) if agreed else 0.0,
            agreement_where_given=agreed / given if agreed else 0.0,
            known_values=known,
            known_words=words,
            typed=typed,
            headline=headline,
            fit=fit * (1 - self._residue(list(filled.values()))),
            coverage=len(filled) / len(values),
            variety=self._variety(list(filled.values())),
            fullness=1 - len(filled) / count,
        )

    def _weigh_page(self, page: int, found: tuple[str, ...]) -> tuple[float, ...]:
        traits = map(self.wanted.traits, found)
        return (*map(mean, zip(*traits, strict=True)), self._headline(page, found[0]))

    def _headline(self, page: int, value: str) -> float:
        """Whether the page's title and its main heading both carry the value."""
        outline, words = self.site.outlines[page], f" {fold(value)} "
        in_title = any(words in f" {fold(title)} " for title in outline.titles)
        if not self.wanted.attribute.identifies:
            return 0.3 * in_title
        heading = f" {outline.folded[outline.heading]} " if outline.texts else ""
        stands_alone = value in outline.whole_texts
        as_spelled = any(value in title for title in outline.titles)
        titled = 0.25 * in_title + 0.15 * as_spelled
        return titled + 0.3 * (words in heading) + 0.3 * (in_title and stands_alone)

    def _residue(self, filled: Sequence[tuple[str, ...]]) -> float:
        """What the template left in the values: words and marks that only known ones lack."""
        firsts = {found[0] for found in filled if not self.wanted.is_known(found[0])}
        if (
            len(firsts) < max(4, len(set(filled)) / 2)
            or not self.wanted.is_text
            or self.wanted.type == "url"
        ):
            return 0.0
        counts = Counter(token for value in firsts for token in tokens(value))
        left = sum(
            count >= TEMPLATE_SHARE * len(firsts) and not self.wanted.is_usual(token)
            for token, count in counts.items()
        )
        return 1 - 0.7 ** min(left, 3)

    def _variety(self, filled: Sequence[tuple[str, ...]]) -> float:
        """0 if the values are the template's own text. Names must differ on nearly every page."""
        if len(filled) == 1:
            return 1.0 if len(self.site) == 1 else 0.5
        counts = Counter(value for found in filled for value in found)
        everywhere = sum(count for count in counts.values() if count >= 0.9 * len(self.site))
        distinct = (len(set(filled)) - 1) / (len(filled) - 1)
        enough = self.wanted.distinctness
        return min(1.0, (1 - everywhere / counts.total()) / 0.6, distinct / enough if enough else 1)

    def _agreement(self, page: int, found: tuple[str, ...]) -> float:
        """The F1 of a page's values against its record's, where a near miss counts in part."""
        known, similarity = self.known[page], self.wanted.similarity
        if not found:
            return 0.0
        precision = mean(max(similarity(value, other) for other in known) for value in found)
        if not self.wanted.attribute.is_list:
            return precision
        recall = mean(max(similarity(value, other) for value in found) for other in known)
        if self.site.links[page].is_example:
            return 2 * precision * recall / (precision + recall) if precision else 0.0
        # Another site's list is often just shorter.
        return math.pow(recall, 0.6) * math.pow(precision, 0.3)


def _no_accident(evidence: Evidence) -> float:
    """A constant agrees with many records by chance. With all of them, the site has one value."""
    return max(evidence.variety, evidence.agreement**4)
