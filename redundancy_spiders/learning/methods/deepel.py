"""DeepEL, after Souza and Mello: extraction and labelling of result pages with a knowledge base."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache

from rapidfuzz import process
from rapidfuzz.distance import JaroWinkler

from redundancy_spiders.learning.learner import SiteLearner
from redundancy_spiders.learning.learner.knowledge.targets import targets_of
from redundancy_spiders.learning.learner.link import link
from redundancy_spiders.learning.learner.measure import features, traits
from redundancy_spiders.learning.learner.propose.candidates import Candidate, Search
from redundancy_spiders.learning.learner.samples import mean
from redundancy_spiders.learning.learner.segment.features import attributes_in, has_one_text
from redundancy_spiders.learning.learner.segment.search import segmentations_of
from redundancy_spiders.learning.learner.segment.segmentation import Segmentation
from redundancy_spiders.learning.learner.segment.survey import Survey
from redundancy_spiders.learning.learner.select.choosing import Choice, Selection
from redundancy_spiders.learning.methods.auto import outcome_of
from redundancy_spiders.learning.methods.base import Attempt, Failed, Method, Sample
from redundancy_spiders.pages.page import Page
from redundancy_spiders.tables.domains.model import Domain
from redundancy_spiders.tables.domains.seeds import with_values
from redundancy_spiders.values.spelling import fold
from redundancy_spiders.wrappers.model import DOUBTFUL_BELOW

_SYNONYMS = (
    features.label_matches,
    features.markup_matches,
    features.markup_ends_in_a_label,
    features.unit_matches,
    features.is_led_in,
)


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
    """The share of records that must show a sign for it to hold of them all: a majority."""
    rival_structure: float = 0.5
    """A structure with this share of the most repeats may be the same list, delimited better."""
    rival_field: float = 0.7
    """A field with this share of the most matches may be the same value, cut out better."""
    least_share: float = 0.2
    """The share of records in which a field must match an attribute, to take its label."""
    least_marks: int = 2
    """Attributes that a domain must label for the records to be its own. One may be chance."""
    mandatory_weight: int = 2
    """A mandatory attribute counts so many times for its domain. The paper counts no other."""


class DeepEl(Method):
    """Finds the repeated records of result pages, and labels their fields from what is known.

    A. F. de Souza and R. dos S. Mello, "Definição e Avaliação de uma Abordagem para Extração e
    Rotulação de Conteúdo Obtido da Deep Web". Counts of matches decide, as in the paper. It does
    not say where a record or a value ends, so the learner's ranker settles near ties.
    """

    name = "deepel"
    _parameters = Parameters()

    def learn(self, samples: Sequence[Sample], domain: Domain) -> dict[str, Attempt]:
        return {sample.site: self._learn(sample, domain) for sample in samples}

    def _learn(self, sample: Sample, domain: Domain) -> Attempt:
        # Algorithm 1, extraction.
        # 1. HEI: a page's texts already leave out its scripts and drop-down lists.
        # 2. HAM: find the texts that match a mandatory attribute's values.
        domain = with_similar_values(domain, sample.pages, self._parameters)
        # 3. HER: take the most repeated structure that holds matches.
        learner = relevant_structure(sample.pages, domain, self._parameters)
        if learner is None:
            return Failed(
                f"No page lists records of {domain.name}. Give result pages with at least two "
                "records, or use the default method for pages that show one."
            )
        # Algorithm 2, labelling. The domain is given, or `detect_domain` (HDD) has told it.
        # 4. Label the fields that match a known value, a synonym or a pattern.
        labelled = labelled_fields(learner, domain, self._parameters)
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
    """HER: the structure that repeats most among those whose records show the domain's values."""

    @cache
    def most_repeats(survey: Survey) -> float:
        return max(repeats(each, parameters) for each in segmentations_of(survey))

    def is_relevant(structure: Segmentation) -> bool:
        if structure.shows_examples > parameters.usual:
            return True
        least = parameters.rival_structure * most_repeats(structure.survey)
        return repeats(structure, parameters) >= least > 0

    return SiteLearner.of_lists(pages, domain, admits=is_relevant)


def repeats(structure: Segmentation, parameters: Parameters) -> float:
    """The matches in all of a structure's records, times those in one and the records' likeness.

    By matches alone the halves of a record would equal it, and so would a long filter of makes.
    """
    marks = [len(attributes_in(run, structure.survey)) for run in structure.judged]
    is_marked = mean(map(bool, marks)) >= parameters.usual
    if structure.is_json or not is_marked or has_one_text(structure) >= parameters.usual:
        return 0
    return structure.scale * len(structure.starts) * mean(marks) ** 2 * structure.likeness


def labelled_fields(
    learner: SiteLearner, domain: Domain, parameters: Parameters
) -> dict[str, Choice]:
    """Each attribute takes the field that matches it most often. The ranker settles near ties."""
    examples = link(learner.site.scopes, domain)
    firsts = {}
    for target in targets_of(domain):
        selection = Selection(Search(learner.site, target, examples))
        counts = {each: matches(each, parameters) for each in selection.candidates}
        least = max(
            parameters.rival_field * max(counts.values(), default=0), parameters.least_share
        )
        selection.candidates = [each for each, count in counts.items() if count >= least]
        if selection.candidates and (choice := selection.best()):
            firsts[selection] = choice
    choices: dict[str, Choice] = {}
    for selection in sorted(firsts, key=lambda each: -firsts[each].confidence):
        if choice := selection.best([each.candidate for each in choices.values()]):
            choices[selection.search.target.name] = choice
    return choices


def matches(field: Candidate, parameters: Parameters) -> float:
    """Per record: 1 for a known value, and 1 for a synonym or a pattern.

    A record's name needs none of these, as few are known.
    """
    target = field.search.target
    if field.search.typed:
        return features.near_agreement(field)
    is_value = target.kind == "text" and not traits.cuts_between_words(field)
    known = features.known_values(field) if is_value else 0
    has_synonym = any(sign(field) >= parameters.usual for sign in _SYNONYMS)
    described = max(has_synonym, target.is_name, _has_pattern(field, parameters))
    return (known + described) * field.filled / len(field.values)


def _has_pattern(field: Candidate, parameters: Parameters) -> float:
    """Any number or words may be a count or a publisher, so those have none."""
    target = field.search.target
    if target.form == "person":
        share = mean(map(target.fit, field.flat)) * traits.variety(field)
        return share if share >= parameters.usual else 0
    has_pattern = target.kind not in ("number", "text") or target.hints.pattern
    return features.has_type(field) if has_pattern else 0


def detect_domain(pages: Sequence[Page], domains: Iterable[Domain]) -> Domain | None:
    """HDD: the domain whose attributes the pages' records show, if there is one."""
    fits = {domain: _fit(pages, domain, Parameters()) for domain in domains}
    best = max(fits, key=fits.__getitem__, default=None)
    return best if best and fits[best] else None


def _fit(pages: Sequence[Page], domain: Domain, parameters: Parameters) -> float:
    """The confidence in a domain's labels, the mandatory ones counting more. 0 without one."""
    if (learner := relevant_structure(pages, domain, parameters)) is None:
        return 0
    if mean(len(scope.tree.texts) > 1 for scope in learner.site.scopes) < parameters.usual:
        return 0  # The entries of a filter name makes too.
    choices = labelled_fields(learner, domain, parameters).items()
    labelled = [(domain.attributes[name], choice.confidence) for name, choice in choices]
    sure = [attribute for attribute, confidence in labelled if confidence >= DOUBTFUL_BELOW]
    if len(sure) < parameters.least_marks or all(each.identifies for each in sure):
        return 0
    return sum(
        confidence * (parameters.mandatory_weight if attribute.mandatory else 1)
        for attribute, confidence in labelled
    )
