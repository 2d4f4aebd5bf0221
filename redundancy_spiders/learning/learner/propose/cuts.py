"""The text steps that a column's own texts give cause for.

A cut is offered for a mark that the template prints, which is one that most of the texts hold.
An example never makes a cut. It only chooses among these.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import TypeAlias

from redundancy_spiders.learning.learner.knowledge.targets import Target, readings_in
from redundancy_spiders.learning.learner.parameters import PARAMETERS
from redundancy_spiders.learning.learner.propose.columns import Column
from redundancy_spiders.values.placeholders import PLACEHOLDERS
from redundancy_spiders.wrappers.steps import Step
from redundancy_spiders.wrappers.steps.cutting import (
    LIST_SEPARATORS,
    After,
    AfterLast,
    Before,
    BeforeLast,
    Drop,
    Join,
    RemoveNotes,
    RemovePrefix,
    RemoveSuffix,
    Split,
    Take,
)
from redundancy_spiders.wrappers.steps.reading import Find
from redundancy_spiders.wrappers.steps.vocabulary import (
    AfterOneOf,
    AfterType,
    Counted,
    FirstWord,
    Labelled,
    OneOf,
    SplitNames,
)

Cut: TypeAlias = tuple[Step, ...]

_TOKEN = re.compile(r"\d+|[^\W\d]+|.", re.DOTALL)
_MARK = re.compile(r" ?[^\w\s] ?|\n|_")
_SMALL_WORD = re.compile(r"(?<= )[^\W\d]{1,12}(?= )")
_COLON = re.compile(r"[:：](?!//)")
_LABEL_BREAK = re.compile(r"[\n:：|•·;,]")
_UNIT = re.compile(r"\d[ -]?([^\W\d_]{1,15}|%)")
_OPENER = re.compile(r"\n\n[^\n:：]{2,20}[:：]")
_MOST_MARKS = 8
_LONGEST_PLACEHOLDER = 20


def tidying(column: Column) -> Iterator[Cut]:
    """Cuts that take away what the template adds."""
    texts = column.distinct_texts
    steps = column.rule.steps
    if not any(isinstance(step, RemovePrefix | Find | Counted) for step in steps):
        yield from (
            (RemovePrefix(prefix),)
            for prefix in _shared_starts(texts)
            if not _starts_a_number(prefix, texts)
        )
    if not any(isinstance(step, RemoveSuffix | Find | Counted) for step in steps):
        ends = _shared_starts([text[::-1] for text in texts])
        yield from ((RemoveSuffix(end[::-1]),) for end in ends)
    if stand_ins := _placeholders(column):
        yield (Drop(stand_ins),)


def _starts_a_number(prefix: str, texts: Sequence[str]) -> bool:
    """The marks in `-5` and `.250` belong to the number, even if most values have them."""
    is_sign = prefix.endswith(("-", "−", ".")) and not prefix[-2:-1].isalnum()
    return is_sign and any(re.match(rf"{re.escape(prefix)}[$€£]?\d", text) for text in texts)


def finding(column: Column, target: Target) -> Iterator[Cut]:
    """Cuts that find what is known of an attribute: its label, type, unit or values."""
    texts, steps = column.distinct_texts, column.rule.steps
    if not steps:
        labels = inner_labels(texts)
        own = [label for label in labels if target.labels.match(label)]
        yield from (_labelled(label, labels) for label in own)
        if len(same := [label for label in own if target.labels.match(label) == 1]) > 1:
            yield (Labelled(tuple(same), tuple(sorted(set(labels) - set(own)))),)
    if any(isinstance(step, Find | Counted | OneOf | FirstWord) for step in steps):
        return
    if target.kind not in ("text", "url"):
        yield from _typed(texts, target)
    if (
        target.is_closed
        and not steps[1:]
        and any(map(target.phrases.first, texts[: PARAMETERS.probes]))
    ):
        yield (OneOf(target.listed),)
    general = target.general
    if general and any(general.phrases.first(text) for text in texts):
        phrases = tuple(value for value in target.listed if " " in value)
        yield AfterOneOf(general.listed, 1), FirstWord(phrases)
        # Where no known make stands before a model, its make is unknown to us, or left out.
        after_year = AfterType("year").apply(list(texts))
        is_left_out = any(
            (span := target.phrases.first(text)) and not span[0] and not general.phrases.first(text)
            for text in after_year
        )
        skipped = 0 if is_left_out else 1
        yield AfterType("year"), AfterOneOf(general.listed, skipped), FirstWord(phrases)
    elif general:
        yield (FirstWord(tuple(value for value in target.listed if " " in value)),)


def _typed(texts: Sequence[str], target: Target) -> Iterator[Cut]:
    is_counted = target.kind in ("number", "length", "mass", "money") or target.is_typed_bare
    if target.attribute.type == "text" or target.attribute.is_list:
        yield (Find(target.kind),)
        if is_counted and target.kind != "number":
            yield (Find("number"),)
    units = sorted(unit for unit in _units(texts, 1) if target.unit_words.match(unit) == 1)
    if units and is_counted:
        yield (Counted(tuple(dict.fromkeys([*units, *target.hints.units]))),)


def parting(column: Column) -> Iterator[Cut]:
    """Cuts that take one field of a text that holds several."""
    texts, steps = column.distinct_texts, column.rule.steps
    if column.rule.paragraphs:
        yield from _closings(texts)
        return
    if any(len(column.texts(scope)) > 1 for scope in column.probes):
        if not any(isinstance(step, Take) for step in steps):
            yield from ((Take(index),) for index in (1, 2, -1, -2))
        yield from ((Join(by),) for by in (" ", ", ") if not steps)
    if any(isinstance(step, Find | Counted | OneOf | FirstWord) for step in steps):
        return
    if any("(" in text or "[" in text for text in texts):
        yield (RemoveNotes(),)
    labels = inner_labels(texts)
    yield from (_labelled(label, labels) for label in labels[: 2 * _MOST_MARKS])
    yield from _at_marks(texts)
    yield from _at_quantities(texts)


def _at_marks(texts: Sequence[str]) -> Iterator[Cut]:
    for mark in _marks(texts):
        yield from ((Before(mark),), (After(mark),))
        if any(text.count(mark) > 1 for text in texts):
            yield from ((BeforeLast(mark),), (AfterLast(mark),))
            yield After(mark), Before(mark)
            yield BeforeLast(mark), AfterLast(mark)
    if any("\n" in text for text in texts):
        yield (Before("\n"),)


def _at_quantities(texts: Sequence[str]) -> Iterator[Cut]:
    units = _units(texts, least=max(2, len(texts) // 3))
    yield from ((Counted((unit,)),) for unit in units[: _MOST_MARKS // 2])
    for kind in ("year", "money", "date", "isbn"):
        typed = sum(bool(readings_in(kind, text[: 4 * PARAMETERS.longest_label])) for text in texts)
        if texts and typed >= PARAMETERS.usual * len(texts):
            yield from ((Find(kind),), (AfterType(kind),))


def inner_labels(texts: Sequence[str]) -> list[str]:
    """The words before a colon that recur, the commonest first."""
    counts = Counter(label for text in texts for label in _before_colons(text))
    least = min(len(texts), max(2, PARAMETERS.least_coverage * len(texts)))
    recurring = [label for label, count in counts.most_common() if count >= least]
    # `Pub Date` is one label if `Date` is seldom seen alone.
    return [
        label
        for label in recurring
        if not any(
            other.endswith(f" {label}") and counts[other] >= PARAMETERS.nearly_all * counts[label]
            for other in recurring
        )
    ]


@lru_cache(maxsize=1 << 14)
def _before_colons(text: str) -> tuple[str, ...]:
    """The last one, two and three words before each colon."""
    found = []
    for colon in _COLON.finditer(text):
        head = text[max(0, colon.start() - PARAMETERS.longest_label) : colon.start()].rstrip(" ")
        words = (
            _LABEL_BREAK.split(head)[-1].split()[-3:]
            if head[-1:].isalpha() or head[-1:] in ").#"
            else []
        )
        found += [" ".join(words[at:]) for at in range(len(words)) if words[at][0].isalpha()]
    return tuple(dict.fromkeys(found))


def _closings(texts: Sequence[str]) -> Iterator[Cut]:
    """A long text ends where a paragraph starts with the template's words, such as `Source:`."""
    openers = Counter(o for text in texts for o in sorted(set(_OPENER.findall(text))))
    usual = [opener for opener, count in openers.most_common(_MOST_MARKS) if 3 * count > len(texts)]
    yield from ((Before(opener),) for opener in usual)
    if len(usual) > 1:
        yield tuple(map(Before, usual))


def _labelled(label: str, labels: Sequence[str]) -> Cut:
    others = (other for other in labels if not label.endswith(other))
    return (Labelled((label,), tuple(sorted(others))),)


def _shared_starts(texts: Sequence[str]) -> Iterator[str]:
    """The words with which most of the texts start, and those up to a punctuation mark."""
    if len(texts) < 2:
        return
    tokens = [_TOKEN.findall(text[: PARAMETERS.longest_label * 2]) for text in texts]
    least, start = max(2, PARAMETERS.usual * len(texts)), []
    for at in range(max(map(len, tokens))):
        counts = Counter(each[at] for each in tokens if len(each) > at + 1)
        token, count = counts.most_common(1)[0] if counts else ("", 0)
        if count < least or token.isdigit():
            break
        start.append(token)
        tokens = [each for each in tokens if each[at : at + 1] == [token]]
    marks = [at for at, token in enumerate(start) if not token.isalnum() and not token.isspace()]
    for end in dict.fromkeys([len(start), *(at + 1 for at in marks[-1:])]):
        if shared := "".join(start[:end]).strip():
            yield shared


def _placeholders(column: Column) -> tuple[str, ...]:
    """A site's words for "no value". One that is seen once may be a real name."""
    texts = (text for scope in column.places[0].nodes for text in column.texts(scope))
    counts = Counter(
        text
        for text in texts
        if len(text) < _LONGEST_PLACEHOLDER and text.casefold() in PLACEHOLDERS
    )
    return tuple(sorted(text for text, count in counts.items() if count > 1 or "/" in text))


def splitting(column: Column) -> Iterator[Cut]:
    """Cuts that part a list."""
    is_split = any(isinstance(step, Split | SplitNames) for step in column.rule.steps)
    texts = [] if is_split else column.distinct_texts
    marks = [mark for mark in ("\n", *LIST_SEPARATORS) if any(mark in text for text in texts)]
    last = [" and "] if any(" and " in text for text in texts) else []
    tight = [m for m in ",;/|" if any(re.search(rf"\D\{m}\S", text) for text in texts)]
    for at in dict.fromkeys(
        [*((mark,) for mark in (*marks, *tight)), tuple(marks), (*marks, *last)]
    ):
        if at:
            yield (Split(at),)
    if any(SplitNames().apply([text]) != [text] for text in texts):
        yield (SplitNames(),)


def _marks(texts: Sequence[str]) -> list[str]:
    """The punctuation, and the small words, that most of the texts hold."""
    counts: Counter[str] = Counter()
    for text in texts:
        inner = text[1 : PARAMETERS.long_text]
        marks = _MARK.findall(inner)
        words = (f" {word} " for word in _SMALL_WORD.findall(inner) if len(texts) > 2)
        counts.update(sorted({*marks, *(mark.strip(" ") for mark in marks), *words}))
    usual = [mark for mark, count in counts.items() if count >= PARAMETERS.usual * len(texts)]
    # Of `-` and ` - `, the wider serves if it is as common.
    kept = [
        m
        for m in usual
        if not any(m == o.strip(" ") != o and counts[o] == counts[m] for o in usual)
    ]
    kept.sort(key=lambda mark: (mark.strip().isalpha(), -counts[mark]))
    has_words = sum(" " in text for text in texts) >= PARAMETERS.usual * len(texts)
    return [*kept[:_MOST_MARKS], " "] if has_words else kept[:_MOST_MARKS]


def _units(texts: Sequence[str], least: int) -> list[str]:
    """The words that follow a number in so many of the texts."""
    counts = Counter(unit for text in texts for unit in sorted(set(_UNIT.findall(text))))
    return [unit for unit, count in counts.most_common() if count >= least]
