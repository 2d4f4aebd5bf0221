"""Telling the steps that remove a template from those that only make values look like the seeds."""

from __future__ import annotations

from redundancy_spiders.methods.auto.expectation import Expectation
from redundancy_spiders.methods.auto.likeness import LEVEL_MARK, mean
from redundancy_spiders.methods.auto.sources import Source
from redundancy_spiders.wrappers.candidates.cuts import TEMPLATE_SHARE, Steps
from redundancy_spiders.wrappers.steps import Step
from redundancy_spiders.wrappers.steps.cutting import (
    After,
    AfterLast,
    Before,
    BeforeLast,
    RemoveNotes,
    RemovePrefix,
    RemoveSuffix,
    Split,
)

TRAILERS = (" (", "\n", " [", "; ")
"""What usually stands between a value and a remark on it."""

_Cut = After | AfterLast | Before | BeforeLast
_Trim = RemovePrefix | RemoveSuffix
_BROKEN = 3.0
"""The bending of a step that hardly any agreement with a table should outweigh."""


def bending(steps: Steps, source: Source, wanted: Expectation) -> float:
    """0 for each step that the template explains, and 1 for one that only the seeds do."""
    total, texts = 0.0, source.flat if steps else []
    for step in steps:
        cut = step.apply(texts)
        if texts and cut != texts:
            total += _of_step(step, texts, source, wanted)
        texts = cut
    return total


def _of_step(step: Step, texts: list[str], source: Source, wanted: Expectation) -> float:
    if isinstance(step, Split):
        # Where the markup already parts the values, a separator is inside one of them.
        is_listed = any(len(found) > 1 for found in source.texts) and step.at != ("\n",)
        return is_listed or not {"/", " & ", " - "}.isdisjoint(step.at)
    if isinstance(step, RemoveNotes):
        return 1.0 if wanted.is_prose else 0.5 * _changed(step, texts)
    if isinstance(step, _Cut | _Trim) and _cuts_into_member(step, source, wanted):
        return _BROKEN
    return _of_cut(step, texts, wanted) if isinstance(step, _Cut) else 0.0


def _of_cut(step: _Cut, texts: list[str], wanted: Expectation) -> float:
    is_list = wanted.attribute.is_list
    if step.text == " ":
        # A space parts two values only where a number follows a name.
        part = str.partition if isinstance(step, After | Before) else str.rpartition
        numbered = mean(part(text, " ")[2][:1].isdigit() for text in texts)
        return numbered < TEMPLATE_SHARE or not wanted.is_text
    if is_list and step == Before("\n"):  # The later lines may be more of the list.
        return 1.0
    is_template = sum(step.text in text for text in texts) >= TEMPLATE_SHARE * len(texts)
    if is_template or (isinstance(step, After) and wanted.label_match(step.text) > 0.5):
        return 0.0
    if (step.text == "\n" and not is_list) or (step.text in TRAILERS and wanted.attribute.pattern):
        return 0.0
    return 0.7 * _changed(step, texts) if step.text in TRAILERS and not wanted.is_prose else 1.0


def _cuts_into_member(step: _Cut | _Trim, source: Source, wanted: Expectation) -> bool:
    """A list under its own label is as the site means it, whatever others call its members."""
    if isinstance(step, After | RemovePrefix) and wanted.label_match(step.text):
        return False
    is_word = any(map(str.isalpha, step.text)) and source.placement.label >= 0.7
    return wanted.attribute.is_list and (is_word or bool(LEVEL_MARK.search(f" {step.text} ")))


def _changed(step: Step, texts: list[str]) -> float:
    return mean(step.apply([text]) != [text] for text in texts)
