"""The text steps that part a rule's values from the template around them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from redundancy_spiders.pages.page import Page
from redundancy_spiders.tables.domains.model import Attribute
from redundancy_spiders.values.placeholders import PLACEHOLDERS
from redundancy_spiders.values.spelling import fold
from redundancy_spiders.wrappers.rules import Rule, refine, select_texts
from redundancy_spiders.wrappers.steps import Step
from redundancy_spiders.wrappers.steps.cutting import (
    LIST_SEPARATORS,
    After,
    AfterLast,
    Before,
    BeforeLast,
    Drop,
    RemoveNotes,
    RemovePrefix,
    RemoveSuffix,
    Split,
)

_FIELD_SEPARATORS = (" - ", " – ", " — ", " | ", " · ", " • ", " / ", " (", " #", ": ", ", ", "：")
_PREFIX = re.compile(r"\D*[\s:：(\[]")
_SUFFIX = re.compile(r"[\s)\]]\D*$")


@dataclass(frozen=True)
class Cleaning:
    """The thresholds that each method's `Parameters` hold as `cleaning`."""

    template_share: float = 0.8
    """A mark in this share of a rule's texts is the template's, not the values'. Ours."""
    least_texts: int = 3
    """The texts that must hold the mark. From WEIR's own code: fewer share one by chance."""


def cuts(texts: Sequence[str], cleaning: Cleaning) -> Iterator[Step]:
    """Each step that cuts these texts at something that most of them share."""
    distinct = sorted(set(texts))
    if any("(" in text or "[" in text for text in distinct):
        yield RemoveNotes()
    if len(distinct) < 2:
        return
    if prefix := _PREFIX.match(_common_start(distinct)):
        yield RemovePrefix(prefix[0])
    if suffix := _SUFFIX.search(_common_start([text[::-1] for text in distinct])[::-1]):
        yield RemoveSuffix(suffix[0])
    least = max(cleaning.least_texts, cleaning.template_share * len(distinct))
    for mark in _FIELD_SEPARATORS:
        if sum(mark in text for text in distinct) >= least:
            yield from (Before(mark), BeforeLast(mark), After(mark), AfterLast(mark))
    if sum(map(_is_words_then_number, distinct)) >= least:
        yield from (BeforeLast(" "), AfterLast(" "))


def _is_words_then_number(text: str) -> bool:
    return text.rpartition(" ")[2][:1].isdigit() and text[0].isalpha()


def _common_start(texts: Sequence[str]) -> str:
    pairs = zip(min(texts), max(texts), strict=False)
    return "".join(one for one, _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


def without_placeholders(values: Sequence[str]) -> tuple[Step, ...]:
    """A step that drops a site's word for "no value". A word seen once may be a real name."""
    counts = Counter(value for value in values if value.casefold() in PLACEHOLDERS)
    repeated = sorted(value for value, count in counts.items() if count > 1)
    return (Drop(tuple(repeated)),) if repeated else ()


def cleaned(
    rule: Rule,
    attribute: Attribute,
    known: Sequence[str],
    pages: Sequence[Page],
    cleaning: Cleaning,
) -> Rule:
    """The rule with the steps that make its texts look like the attribute's known values."""
    selected = [select_texts(rule.xpath, page.root) for page in pages]
    spellings = set(map(fold, known))

    def values(steps: Sequence[Step]) -> list[str]:
        return [value for texts in selected for value in refine(texts, steps)]

    def recognised(steps: Sequence[Step]) -> int:
        return sum(fold(value) in spellings for value in values(steps))

    steps = rule.steps
    if attribute.is_list:
        steps += _splitting(values(steps), known, cleaning)
    while attribute.type == "text":  # Any other type finds its own value in a text.
        options = [(*steps, cut) for cut in cuts(values(steps), cleaning)]
        best = max([steps, *options], key=recognised)
        if best is steps:
            break
        steps = best
    return Rule(rule.xpath, steps + without_placeholders(values(steps)))


def _splitting(texts: Sequence[str], known: Sequence[str], cleaning: Cleaning) -> tuple[Step, ...]:
    """Split at the separators that the texts hold, but for those that belong inside values."""
    marks = tuple(
        mark
        for mark in LIST_SEPARATORS
        if any(mark in text for text in texts)
        and sum(mark in value for value in known) <= (1 - cleaning.template_share) * len(known)
    )
    return (Split(marks),) if marks else ()
