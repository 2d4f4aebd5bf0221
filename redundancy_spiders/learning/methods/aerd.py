"""AERD: an attribute sits on the path where its known values recur, under its label.

Li et al. (2012), "Attribute Extraction based on Redundancy Detection", as Serafini (2015)
describes it in section 3.2.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from redundancy_spiders.learning.methods.base import (
    Attempt,
    Failed,
    Learned,
    Method,
    Sample,
    field_for,
)
from redundancy_spiders.learning.methods.cleaning import Cleaning, cleaned
from redundancy_spiders.learning.methods.labels import (
    branches,
    inline_label,
    inline_rule,
    is_text,
    route_to_values,
)
from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.paths import normalize_space, tag_path
from redundancy_spiders.pages.template import template_nodes, texts_by_tag_path
from redundancy_spiders.pages.text import TextNode, squeeze, text_of
from redundancy_spiders.tables.domains.model import Attribute, Domain
from redundancy_spiders.values.grams import JaccardIndex, plain_grams
from redundancy_spiders.values.spelling import fold
from redundancy_spiders.wrappers.model import Field, Wrapper
from redundancy_spiders.wrappers.rules import Rule


@dataclass(frozen=True)
class Parameters:
    similarity: float = 0.9
    """A text matches a known value above this Jaccard coefficient. From the authors' code."""
    label_share: float = 0.1
    """A label that nobody gave stands on this share of the pages. Ours: many are optional."""
    label_length: int = 40
    """It has at most this many characters. Ours."""
    label_reach: int = 30
    """A label stands at most this many texts before its value. Ours."""
    label_pages: int = 2
    """A label leads to known values on this many pages, if so many show one. Ours."""
    length_ratio: int = 2
    """A text this many times longer than any known value is not compared. Ours: it saves time."""
    cleaning: Cleaning = field(default_factory=Cleaning)


class Occurrence(NamedTuple):
    """A text that resembles a known value."""

    page: Page
    node: TextNode
    value: str
    """The text, less any label that it starts with."""


class CandidatePath(NamedTuple):
    """An index-free path, with the matches on it."""

    xpath: str
    matches: list[Occurrence]

    @property
    def support(self) -> int:
        return len({match.page for match in self.matches})


class LabelledRule(NamedTuple):
    rule: Rule
    label: str


class Aerd(Method):
    name = "aerd"
    _parameters = Parameters()

    def learn(self, samples: Sequence[Sample], domain: Domain) -> dict[str, Attempt]:
        resembles = {name: self._matcher(domain.known_values(name)) for name in domain.attributes}
        return {sample.site: self._learn_site(sample, domain, resembles) for sample in samples}

    def _learn_site(
        self, sample: Sample, domain: Domain, resembles: dict[str, Callable[[str], bool]]
    ) -> Attempt:
        texts = {page: texts_by_tag_path(page) for page in sample.pages}
        labels = _LabelFilter(sample, self._parameters)
        fields: dict[str, Field] = {}
        missing: dict[str, str] = {}
        for name, attribute in domain.attributes.items():
            known = domain.known_values(name)
            # 1. Find the paths whose texts match known values. 2. Rank them by their support.
            paths = candidate_paths(texts, resembles[name])
            # 3. Select the best supported, and of its values those under the label.
            if found := labels.select(paths, attribute, resembles[name]):
                fields[name] = self._field(attribute, known, *found, sample)
            else:
                missing[name] = _why_missing(name, known, paths, sample)
        if not fields:
            return Failed(
                f"None of the {len(sample.pages)} pages shows a known value under a label. "
                "Give seeds that the site shows, or labels with --label."
            )
        return Learned(Wrapper(sample.site, domain.name, self.name, fields, missing))

    def _field(
        self,
        attribute: Attribute,
        known: Sequence[str],
        path: CandidatePath,
        labelled: Sequence[LabelledRule],
        sample: Sample,
    ) -> Field:
        cleaning = self._parameters.cleaning
        rules = [cleaned(each.rule, attribute, known, sample.pages, cleaning) for each in labelled]
        evidence = [
            f"known values on {path.support} of {len(sample.pages)} pages",
            *(f"the label {each.label!r}" for each in labelled),
        ]
        return field_for(attribute, rules, evidence=evidence)

    def _matcher(self, known: Sequence[str]) -> Callable[[str], bool]:
        index = JaccardIndex(known, self._parameters.similarity)
        longest = self._parameters.length_ratio * max(map(len, known), default=0)
        return cache(lambda text: len(text) <= longest and index.matches(plain_grams(text)))


def candidate_paths(
    texts: dict[Page, dict[str, list[TextNode]]], resembles: Callable[[str], bool]
) -> list[CandidatePath]:
    """The paths with a match: most pages first, then most matches."""
    matches: dict[str, list[Occurrence]] = {}
    for page, by_path in texts.items():
        for path, nodes in by_path.items():
            for node in nodes:
                if value := next(filter(resembles, _readings(node)), None):
                    matches.setdefault(path, []).append(Occurrence(page, node, value))
    paths = (CandidatePath(f"{path}/text()", found) for path, found in matches.items())
    return sorted(paths, key=lambda path: (-path.support, -len(path.matches), path.xpath))


def _readings(node: TextNode) -> Iterator[str]:
    yield node.text
    if (":" in node.text or "：" in node.text) and (label := inline_label(node)):
        yield node.text.removeprefix(squeeze(label)).strip()


class _LabelFilter:
    """Narrows a path to the values under an attribute's label."""

    def __init__(self, sample: Sample, parameters: Parameters) -> None:
        self._sample = sample
        self._parameters = parameters
        self._places = {node: at for page in sample.pages for at, node in enumerate(page.texts)}
        template = template_nodes(sample.pages, parameters.label_share)
        self._template = {node for nodes in template.values() for node in nodes}

    def select(
        self, paths: list[CandidatePath], attribute: Attribute, resembles: Callable[[str], bool]
    ) -> tuple[CandidatePath, list[LabelledRule]] | None:
        """The best supported path under the given label, a synonym, or else any template text."""
        given = self._sample.labels.get(attribute.name)
        names = set(map(fold, [given] if given else [attribute.name, *attribute.labels]))
        for path in paths:
            found = [each for match in path.matches if (each := self._named(match, names, given))]
            if ranked := self._ranked(found, path):
                return path, list({each.label: each for each in reversed(ranked)}.values())[::-1]
        for path in () if given else paths[:1]:
            found = [each for match in path.matches if (each := self._any(match, resembles))]
            if ranked := self._ranked(found, path):
                return path, ranked[:1]
        return None

    def _named(self, match: Occurrence, names: set[str], given: str | None) -> LabelledRule | None:
        if match.value != match.node.text:
            inline = _inline(match)
            return inline if inline and fold(inline.label) in names else None
        for node in self._before(match):
            if fold(node.text) in names and (given or _stands_alone(node, match.node)):
                return _beside(node, match)
        return None

    def _any(self, match: Occurrence, resembles: Callable[[str], bool]) -> LabelledRule | None:
        if match.value != match.node.text:
            return _inline(match)
        for node in self._before(match):
            if node in self._template and _is_wordy(node.text) and not resembles(node.text):
                is_short = len(node.text) <= self._parameters.label_length
                return (
                    _beside(node, match) if is_short and _stands_alone(node, match.node) else None
                )
        return None

    def _before(self, match: Occurrence) -> list[TextNode]:
        """The texts that could be a match's label, the nearest first."""
        end = self._places[match.node]
        return match.page.texts[max(0, end - self._parameters.label_reach) : end][::-1]

    def _ranked(self, found: list[LabelledRule], path: CandidatePath) -> list[LabelledRule]:
        """The rules that read the path's matches on enough pages, the best first."""
        wanted: dict[Page, set[str]] = {}
        for match in path.matches:
            wanted.setdefault(match.page, set()).add(fold(match.value))
        pages_read = Counter(
            {
                each: sum(
                    not values.isdisjoint(map(fold, each.rule.apply(page.root)))
                    for page, values in wanted.items()
                )
                for each in dict.fromkeys(found)
            }
        )
        least = min(self._parameters.label_pages, path.support)
        return [each for each, count in pages_read.most_common() if count >= least]


def _inline(match: Occurrence) -> LabelledRule | None:
    label = inline_label(match.node)
    return LabelledRule(inline_rule(match.node, label), squeeze(label)) if label else None


def _beside(label: TextNode, match: Occurrence) -> LabelledRule | None:
    if not normalize_space(label.raw).replace("\xa0", " ").isprintable():
        return None
    anchor = f"{tag_path(label.parent)}/text(){is_text(label)}"
    return LabelledRule(Rule(f"{anchor}/{route_to_values(label, match.node)}"), label.text)


def _stands_alone(label: TextNode, value: TextNode) -> bool:
    """A label has its cell to itself, where the last link of a menu above the value has not."""
    to_label, _ = branches(label, value)
    return not to_label or fold(text_of(to_label[0])) == fold(label.text)


def _is_wordy(text: str) -> bool:
    return any(map(str.isalpha, text))


def _why_missing(
    name: str, known: Sequence[str], paths: list[CandidatePath], sample: Sample
) -> str:
    if not known:
        return "AERD needs known values of it. Add some to the seeds."
    if not paths:
        return f"None of its {len(known)} known values is on the pages. Add some that are."
    if name in sample.labels:
        return f"No known value follows the label {sample.labels[name]!r}. Check its spelling."
    return (
        f"Its values have no label, and AERD needs one. Try --label {name}=TEXT or --method auto."
    )
