"""DeepEL, after Souza and Mello: extraction and labelling of result pages with a knowledge base."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from rapidfuzz import process
from rapidfuzz.distance import JaroWinkler

from redundancy_spiders.learning.learner import SiteLearner
from redundancy_spiders.learning.learner.measure import features
from redundancy_spiders.learning.learner.samples import mean
from redundancy_spiders.learning.learner.segment.features import attributes_in
from redundancy_spiders.learning.learner.segment.segmentation import Segmentation
from redundancy_spiders.learning.learner.select.choosing import Choice
from redundancy_spiders.learning.methods.auto import outcome_of
from redundancy_spiders.learning.methods.base import Attempt, Failed, Method, Sample
from redundancy_spiders.pages.page import Page
from redundancy_spiders.tables.domains.model import Domain
from redundancy_spiders.tables.domains.seeds import with_values
from redundancy_spiders.values.spelling import fold
from redundancy_spiders.wrappers.model import DOUBTFUL_BELOW


@dataclass(frozen=True)
class Parameters:
    """The paper states no threshold, so all are ours."""

    similarity: float = 0.94
    """Jaro-Winkler from which two values match. At 0.9 a shared first name is often enough."""
    similar_lengths: range = range(6, 41)
    """Characters. Shorter words are alike by chance, and a longer text is no value."""
    compared_pages: int = 3
    """The pages whose texts are compared with known values. It bounds the time."""
    usual: float = 0.5
    """The share of records that must be marked for a structure to be the results: a majority."""
    least_marks: int = 2
    """Attributes that a domain must label for the records to be its own. One may be chance."""
    mandatory_weight: int = 2
    """A mandatory attribute counts so many times for its domain. The paper counts no other."""


class DeepEl(Method):
    """Finds the repeated records of result pages, and labels their fields from what is known.

    A. F. de Souza and R. dos S. Mello, "Definição e Avaliação de uma Abordagem para Extração e
    Rotulação de Conteúdo Obtido da Deep Web". The paper's heuristics say which structures may be
    records and which fields may have a label. It labels each record alone, and so never has to
    choose between rules; that choice is left to the learner's ranker.
    """

    name = "deepel"

    def __init__(self, parameters: Parameters | None = None) -> None:
        self._parameters = parameters or Parameters()

    def learn(self, samples: Sequence[Sample], domain: Domain) -> dict[str, Attempt]:
        return {sample.site: self._learn(sample, domain) for sample in samples}

    def _learn(self, sample: Sample, domain: Domain) -> Attempt:
        # Algorithm 1, extraction.
        # 1. HEI: a page's texts already leave out its scripts and drop-down lists.
        # 2. HAM: find the texts that match a mandatory attribute's values.
        domain = with_similar_values(domain, sample.pages, self._parameters)
        # 3. HER: take the repeated structure that holds matches.
        learner = relevant_structure(sample.pages, domain, self._parameters)
        if learner is None:
            return Failed(
                f"No page lists records of {domain.name}. Give result pages with at least two "
                "records, or use the default method for pages that show one."
            )
        # Algorithm 2, labelling. The domain is given, or `detect_domain` (HDD) has told it.
        # 4. Label the fields that match a known value, a synonym or a pattern.
        labelled = labelled_fields(learner, domain)
        # 5. HDC: the table's fields fill in what another's value implies.
        return outcome_of(learner.table(domain, labelled), sample.site, domain, self.name)


def with_similar_values(domain: Domain, pages: Sequence[Page], parameters: Parameters) -> Domain:
    """HAM: a text that is nearly a known value of a mandatory attribute is one too."""
    nodes = (node for page in pages[: parameters.compared_pages] for node in page.texts)
    texts = sorted({node.text for node in nodes if len(node.text) in parameters.similar_lengths})
    for name in (name for name, each in domain.attributes.items() if each.mandatory):
        known = list(map(fold, domain.known_values(name)))
        nearest = process.cdist(list(map(fold, texts)), known, scorer=JaroWinkler.similarity)
        similar = [
            text
            for text, row in zip(texts, nearest, strict=True)
            if known and parameters.similarity <= row.max() < 1
            if fold(text).count(" ") == known[row.argmax()].count(" ")
        ]
        domain = with_values(domain, name, similar) if similar else domain
    return replace(domain, is_open=False)


def relevant_structure(
    pages: Sequence[Page], domain: Domain, parameters: Parameters
) -> SiteLearner | None:
    """HER: of the repeated structures whose records show the domain's values, the likeliest."""

    def is_marked(structure: Segmentation) -> bool:
        if structure.shows_examples > parameters.usual:
            return True
        marks = (bool(attributes_in(run, structure.survey)) for run in structure.judged)
        return mean(marks) >= parameters.usual

    return SiteLearner.of_lists(pages, domain, admits=is_marked)


def labelled_fields(learner: SiteLearner, domain: Domain) -> dict[str, Choice]:
    return {name: choice for name, choice in learner.choose(domain).items() if _has_label(choice)}


def _has_label(choice: Choice) -> bool:
    """By known values, a synonym or a pattern. A record's name needs none, as few are known."""
    candidate = choice.candidate
    signs = (
        features.known_values,
        features.known_words,
        features.label_matches,
        features.markup_matches,
        features.has_type,
    )
    return candidate.search.target.is_name or any(sign(candidate) for sign in signs)


def detect_domain(
    pages: Sequence[Page], domains: Iterable[Domain], parameters: Parameters | None = None
) -> Domain | None:
    """HDD: the domain whose attributes the pages' records show, if there is one."""
    fits = {domain: _fit(pages, domain, parameters or Parameters()) for domain in domains}
    best = max(fits, key=fits.__getitem__, default=None)
    return best if best and fits[best] else None


def _fit(pages: Sequence[Page], domain: Domain, parameters: Parameters) -> float:
    """The confidence in a domain's labels, the mandatory ones counting more. 0 without one."""
    if (learner := relevant_structure(pages, domain, parameters)) is None:
        return 0
    if mean(len(scope.tree.texts) > 1 for scope in learner.site.scopes) < parameters.usual:
        return 0  # The entries of a filter name makes too.
    choices = labelled_fields(learner, domain).items()
    labelled = [(domain.attributes[name], choice.confidence) for name, choice in choices]
    sure = [attribute for attribute, confidence in labelled if confidence >= DOUBTFUL_BELOW]
    if len(sure) < parameters.least_marks or all(each.identifies for each in sure):
        return 0
    return sum(
        confidence * (parameters.mandatory_weight if attribute.mandatory else 1)
        for attribute, confidence in labelled
    )
