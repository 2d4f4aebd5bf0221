"""Candidate text steps: the ways to cut a value out of a longer text."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

from redundancy_spiders.wrappers.steps import Step
from redundancy_spiders.wrappers.steps.cutting import (
    After,
    AfterLast,
    Before,
    BeforeLast,
    RemovePrefix,
    RemoveSuffix,
)

Steps: TypeAlias = tuple[Step, ...]

LIST_SEPARATORS = ("\n", ", ", "; ", "|", " / ", "•", "·", "、", "，")
RARER_SEPARATORS = (",", "/", " & ", " - ", " and ", " e ", " y ", " et ", " und ", " и ")
TEMPLATE_SHARE = 0.8
"""A mark in this share of a column's texts is the template's, not the values'."""

_TOKEN = re.compile(r"\w+|\n|[^\w\s]+")
_SEPARATOR = re.compile(r"\n|[:,;] | [-–—|/·•:]+ | [(\[#]| by ")
_FIRST_MARK = re.compile(r"\n| ?[^\w\s]+ ?| [^\W\d]+ | ")
_LAST_MARK = re.compile(r"(?:\n| ?[^\w\s]+ ?| )$")
_LAST_WORDS = [re.compile(rf"(?<!\w)(?:[^\W\d]+[\w-]*[^\w]+){{{n}}}$") for n in (1, 2)]


def cuts_around(text: str, start: int, end: int) -> Iterator[Steps]:
    """Steps that leave `text[start:end]`, judging by the marks on either side."""
    for left in _left_cuts(text[:start], text[start:]):
        for right in _right_cuts(text[start:end], text[end:]):
            yield (*left, *right)


def _left_cuts(before: str, rest: str) -> Iterator[Steps]:
    if not before.strip(" :"):
        yield ()
        return
    near = before[-60:]
    for words in _LAST_WORDS:
        if (label := words.search(near)) and before.index(label[0]) == len(before) - len(label[0]):
            yield (After(label[0]),)
    if mark := _LAST_MARK.search(near):
        if before.count(mark[0]) <= 2:
            yield (After(mark[0]),) * before.count(mark[0])
        if mark[0] not in rest:
            yield (AfterLast(mark[0]),)


def _right_cuts(value: str, after: str) -> Iterator[Steps]:
    if not after.strip(" :,;|"):
        yield ()
    elif mark := _FIRST_MARK.match(after):
        for text in dict.fromkeys([mark[0], mark[0].rstrip(" ") or " "]):
            if text not in value:
                yield (Before(text),)
            elif after.count(text) == 1:
                yield (BeforeLast(text),)


def template_cuts(texts: Sequence[str]) -> Iterator[Steps]:
    """Steps that need no known value: they cut at what nearly all the texts have in common."""
    prefix, suffix = _common_start(texts, forwards=True), _common_start(texts, forwards=False)
    trim: Steps = (
        *([RemovePrefix(prefix)] if prefix else []),
        *([RemoveSuffix(suffix)] if suffix else []),
    )
    yield trim
    yield trim[:1]
    trimmed = list(texts)
    for step in trim:
        trimmed = step.apply(trimmed)
    marks = Counter(mark for text in trimmed for mark in set(_SEPARATOR.findall(text)))
    common = sorted(mark for mark, count in marks.items() if count >= TEMPLATE_SHARE * len(texts))
    for mark in common[:3]:
        yield (*trim[:1], Before(mark)) if prefix else (Before(mark),)
        yield (*trim, After(mark))


def separators_in(texts: Iterable[str], among: Sequence[str]) -> tuple[str, ...]:
    joined = "\x00".join(texts)
    return tuple(separator for separator in among if separator in joined)


def _common_start(texts: Sequence[str], *, forwards: bool) -> str:
    """The longest run of whole words and marks that most of the texts start, or end, with."""
    if len(set(texts)) < 2:
        return ""
    turned = texts if forwards else [text[::-1] for text in texts]
    starts = Counter(
        text[: token.end()]
        for text in turned
        for token in _TOKEN.finditer(text[:80])
        if token.end() < min(len(text), 80)
    )
    shared = (start for start, count in starts.items() if count >= TEMPLATE_SHARE * len(texts))
    longest = max((start for start in shared if not start[-1].isdigit()), key=len, default="")
    return longest if forwards else longest[::-1]
