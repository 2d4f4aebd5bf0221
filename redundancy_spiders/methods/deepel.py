"""DeepEL, after Souza and Mello: extraction and labelling of result pages with a knowledge base."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from rapidfuzz import process
from rapidfuzz.distance import JaroWinkler

from redundancy_spiders.domains.model import Domain
from redundancy_spiders.domains.seeds import with_values
from redundancy_spiders.learner import Lesson
from redundancy_spiders.learner.measure import features
from redundancy_spiders.learner.samples import mean
from redundancy_spiders.learner.segment.features import attributes_in
from redundancy_spiders.learner.segment.segmentation import Segmentation
from redundancy_spiders.learner.select.contest import Choice
from redundancy_spiders.methods.auto import outcome_of
from redundancy_spiders.methods.base import Failed, Method, Outcome, Sample
from redundancy_spiders.pages.page import Page
from redundancy_spiders.values.spelling import fold
from redundancy_spiders.wrappers.model import DOUBTFUL_BELOW


@dataclass(frozen=True)
class Parameters:
    """The paper states no threshold, so each says what it was set by."""

    similarity: float = 0.94
    """Jaro-Winkler from which two values match. At 0.9 a shared first name is often enough."""
    shortest_similar: int = 6
    longest_similar: int = 40
    """Characters. Shorter words are alike by chance, and a longer text is no value."""
    usual: float = 0.5
    """The share of records that must be marked for a structure to be the results."""
    least_marks: int = 2
    """Attributes that a domain must label for the records to be its own."""


PARAMETERS = Parameters()


class DeepEl(Method):
    """Finds the repeated records of result pages, and labels their fields from what is known.

    A. F. de Souza and R. dos S. Mello, "Definição e Avaliação de uma Abordagem para Extração e
    Rotulação de Conteúdo Obtido da Deep Web". The paper's heuristics say which structures may be
    records and which fields may have a label. It labels each record alone, and so never has to
    choose between rules; that choice is left to the learner's ranker.
    """

    name = "deepel"

    def learn(self, samples: Sequence[Sample], domain: Domain) -> dict[str, Outcome]:
        return {sample.site: self._learn(sample, domain) for sample in samples}

    def _learn(self, sample: Sample, domain: Domain) -> Outcome:
        # Algorithm 1, extraction. The learner's trees are HEI: they hold no script or drop-down.
        domain = with_similar_values(domain, sample.pages)  # HAM
        lesson = Lesson.of_lists(sample.pages, domain, admits=is_marked)  # HER
        if lesson is None:
            return Failed(
                f"No page lists records of {domain.name}. Give result pages with at least two "
                "records, or use the default method for pages that show one."
            )
        # Algorithm 2, labelling. The table fills in what one value implies, which is HDC.
        labelled = {name: each for name, each in lesson.choose(domain).items() if has_label(each)}
        return outcome_of(lesson.table(domain, labelled), sample.site, domain, self.name)


def with_similar_values(domain: Domain, pages: Sequence[Page]) -> Domain:
    """HAM: a text that is nearly a known value of a mandatory attribute is one too."""
    sizes = range(PARAMETERS.shortest_similar, PARAMETERS.longest_similar + 1)
    texts = sorted(
        {node.text for page in pages[:3] for node in page.texts if len(node.text) in sizes}
    )
    for name in (name for name, each in domain.attributes.items() if each.mandatory):
        known = list(map(fold, domain.known_values(name)))
        nearest = process.cdist(list(map(fold, texts)), known, scorer=JaroWinkler.similarity)
        similar = [
            text
            for text, row in zip(texts, nearest, strict=True)
            if known and PARAMETERS.similarity <= row.max() < 1
            if fold(text).count(" ") == known[row.argmax()].count(" ")
        ]
        domain = with_values(domain, name, similar) if similar else domain
    return replace(domain, is_open=False)


def is_marked(structure: Segmentation) -> bool:
    """HER takes the most repeated of the structures whose records hold marks."""
    marks = (len(attributes_in(run, structure.survey)) for run in structure.judged)
    return structure.shows_examples > PARAMETERS.usual or mean(map(bool, marks)) >= PARAMETERS.usual


def has_label(choice: Choice) -> bool:
    """A field is labelled by similarity to known values, by a synonym before it, or by pattern."""
    candidate = choice.candidate
    signs = (
        features.known_values,
        features.known_words,
        features.label_matches,
        features.markup_matches,
        features.has_type,
    )
    return candidate.search.target.is_name or any(sign(candidate) for sign in signs)


def detect_domain(pages: Sequence[Page], domains: Iterable[Domain]) -> Domain | None:
    """HDD: the domain whose attributes the pages' records show, if there is one."""
    fits = {domain: _fit(pages, domain) for domain in domains}
    best = max(fits, key=fits.__getitem__, default=None)
    return best if best and fits[best] else None


def _fit(pages: Sequence[Page], domain: Domain) -> float:
    """The confidence in a domain's labels, the mandatory ones counting double. 0 without one."""
    if (lesson := Lesson.of_lists(pages, domain, admits=is_marked)) is None:
        return 0
    choices = lesson.choose(domain).items()
    labelled = {name: choice.confidence for name, choice in choices if has_label(choice)}
    if mean(len(scope.tree.texts) > 1 for scope in lesson.site.scopes) < PARAMETERS.usual:
        return 0  # The entries of a filter name makes too.
    sure = [domain.attributes[name] for name in labelled if labelled[name] >= DOUBTFUL_BELOW]
    if len(sure) < PARAMETERS.least_marks or all(each.identifies for each in sure):
        return 0
    return sum(labelled[name] * (1 + domain.attributes[name].mandatory) for name in labelled)
