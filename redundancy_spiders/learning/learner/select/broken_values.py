"""Cuts that go through a value, or stop short of one. Only a known record can speak for one."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator

from redundancy_spiders.learning.learner.knowledge.targets import readings_in
from redundancy_spiders.learning.learner.parameters import PARAMETERS
from redundancy_spiders.learning.learner.propose.candidates import Candidate
from redundancy_spiders.learning.learner.trees.nodes import TEXT, Node
from redundancy_spiders.tables.domains.lexicon import forms
from redundancy_spiders.wrappers.steps.cutting import After, AfterLast, Before, BeforeLast, Split

_VALUES = (
    r"\d\d?:\d\d ?(?:[AP]M|[ap]m)\b",
    r"\d+ [a-z]+ ago\b|\b(?:vor|hace|há|il y a) \d+ \w+",
    r"(?<![\w.,])\d[\d.,]*[kMB]\b",
    r"\bPT(?:\d+[HMS])+",
    r"10\.\d{4,9}/\S*\w",
    r"(?<![\w.+-])[\w.+-]+@[\w.-]+\w",
)
"""Such as `9:30 PM`, `3 days ago`, `2.1k`, `PT90M`, a DOI and an email."""
_THOUSANDS = re.compile(r"(?<![\d.,])\d{1,3}(?:,\d{3})+(?![\d,])")
_HOST = re.compile(r"(?<![\w.-])(?:[a-z\d-]{2,}\.)+[a-z]{2,}\b")
_DIMENSIONS = re.compile(r"(?<![\d.,])[\d.,]+(?: ?[x×] ?[\d.,]+)+|\d ft \d+ in")
_RANGE = re.compile(
    r"(?<![\w.,])\d[\d.,]*[kK]?(?:[-–]| to )\d[\d.,]*|[$€£]\d[\d.,]*[kK]? ?[-–] ?[$€£]\d[\d.,]*"
)
_DIGITS_OF_AN_AMOUNT = re.compile(r"\d[\d.,]*\d")
_HYPHENATED = re.compile(r"\b[A-Za-z]+(?:-[a-z]+)+")
_BETWEEN_FIELDS = re.compile(r" [•·|] ")
_CURRENCY_SIGN = re.compile(r"[$€£¥₹₽]")
_FOOTNOTE = re.compile(r"\[(\d{1,3}|[a-z])\]")
_SCOPES_READ = 3
_ENTRIES_READ = 8


def breaks_a_value(candidate: Candidate) -> bool:
    pattern = "|".join([*_VALUES, forms()["phone"].pattern])
    is_broken = _takes_part_of(candidate, re.compile(pattern).findall) or breaks_a_number(candidate)
    return is_broken or _parts_brackets(candidate)


def breaks_a_number(candidate: Candidate) -> bool:
    return _takes_part_of(candidate, _THOUSANDS.findall)


def reads_a_price(candidate: Candidate) -> bool:
    """With its currency or without, a price is no count, rating or code."""

    def prices(text: str) -> list[str]:
        return [r.text for r in readings_in("money", text) if _CURRENCY_SIGN.search(r.text)]

    node = candidate.column.places[0].first
    if node.tag == TEXT and node.parent and prices(node.parent.text) == [node.parent.text]:
        return True
    is_whole = all(prices(value) == [value] for value in candidate.flat[: PARAMETERS.probes])
    return is_whole or _takes_part_of(candidate, prices)


def reads_a_footnote(candidate: Candidate) -> bool:
    value, texts = candidate.first_reading
    return value.strip("[]") in _FOOTNOTE.findall(" ".join(texts))


def straddles_lines(candidate: Candidate) -> bool:
    """It starts at a comma in one line of a box, say, and runs on into the next."""
    marks = (
        step.text for step in candidate.column.rule.steps if isinstance(step, After | AfterLast)
    )
    if all("\n" in mark or ":" in mark or "：" in mark for mark in marks):
        return False
    return all("\n" in text for text in candidate.column.distinct_texts)


def takes_a_scrap(candidate: Candidate) -> bool:
    """A date's year or a box's depth is a column only for one who asks for it."""

    def wholes(text: str) -> Iterator[str]:
        yield from _dates_and_amounts(text)
        for pattern in (_DIMENSIONS, _RANGE, _HYPHENATED, _HOST):
            yield from pattern.findall(text)

    def line(scope: int) -> str:
        """Markup may part them too, to show the day large or the cents small."""
        nodes = candidate.column.places[0].nodes.get(scope)
        return surroundings(nodes[0]) if nodes else ""

    is_marked_off = not candidate.column.places[0].attribute and not candidate.is_list
    return _takes_part_of(candidate, wholes) or (
        is_marked_off and _is_part_of(candidate, _dates_and_amounts, line)
    )


def surroundings(node: Node) -> str:
    """The text of the largest element around it that is still short."""
    short = [n for n in node.ancestors() if n.size <= PARAMETERS.longest_label and n.parent]
    return (short[-1] if short else node).text.replace("\n", " ")


def _dates_and_amounts(text: str) -> Iterator[str]:
    yield from (reading.text for reading in readings_in("date", text))
    for reading in readings_in("money", text):
        yield from _DIGITS_OF_AN_AMOUNT.findall(reading.text)


def joins_fields(candidate: Candidate) -> bool:
    """As `Town Hall · Leeds` does. A list would have more entries in some records."""
    column = candidate.column
    is_split = any(isinstance(step, Split) for step in column.rule.steps)
    texts = (column.parent if is_split and column.parent else column).distinct_texts
    counts = {len(_BETWEEN_FIELDS.findall(text)) for text in texts}
    return len(counts) == 1 and counts != {0} and not column.rule.paragraphs


def is_between_dividers(candidate: Candidate) -> bool:
    """It is one of the fields of such a line."""
    column, kinds = candidate.column, After | AfterLast | Before | BeforeLast
    marks = [step.text if isinstance(step, kinds) else "" for step in column.rule.steps]
    if not marks or not all(map(_BETWEEN_FIELDS.fullmatch, marks)):
        return False
    line = Candidate(candidate.search, (column.origin,), is_list=False)
    return joins_fields(line) and not any("\n" in text for text in column.origin.distinct_texts)


def repeats_its_label(candidate: Candidate) -> bool:
    """As in `Topic: Maps` with `Topic: Travel` below it."""
    labels = labels_of_entries(candidate)
    return len(labels) == 1 and any(map(str.isalpha, labels.pop()))


def labels_of_entries(candidate: Candidate) -> set[str]:
    """The words before each entry of its first few lists."""
    site, column = candidate.search.site, candidate.column
    lists = [(at, values) for at, values in enumerate(candidate.values) if values[1:]]
    entries = ((at, v) for at, values in lists[:_SCOPES_READ] for v in values[:_ENTRIES_READ])
    return {site.beside(column, at, value).before for at, value in entries}


def _parts_brackets(candidate: Candidate) -> bool:
    def is_lopsided(value: str) -> bool:
        return sum(map(value.count, "([")) != sum(map(value.count, ")]"))

    values = candidate.flat[: PARAMETERS.probes]
    return bool(candidate.column.rule.steps) and all(map(is_lopsided, values))


def _takes_part_of(candidate: Candidate, wholes: Callable[[str], Iterable[str]]) -> bool:
    texts = candidate.column.origin.texts
    is_cut = bool(candidate.column.rule.steps)
    return is_cut and _is_part_of(candidate, wholes, lambda at: " ".join(texts(at)))


def _is_part_of(
    candidate: Candidate, wholes: Callable[[str], Iterable[str]], text_in: Callable[[int], str]
) -> bool:
    """Whether, in the first scopes, a value mostly starts or ends inside one of the wholes."""
    filled = [(at, values) for at, values in enumerate(candidate.values) if values][:_SCOPES_READ]
    broken = 0
    for at, values in filled:
        text = text_in(at)[: PARAMETERS.long_text]
        spans = (span for whole in set(wholes(text)) for span in _spans(whole, text))
        if inside := {position for start, end in spans for position in range(start + 1, end)}:
            broken += any(_is_always_inside(value, text, inside) for value in values)
    return 2 * broken > len(filled)


def _is_always_inside(value: str, text: str, inside: set[int]) -> bool:
    spans = _spans(value, text)
    return bool(spans) and not any(map(inside.isdisjoint, spans))


def _spans(part: str, text: str) -> list[tuple[int, int]]:
    """Where it stands, and not as some digits of a longer number."""
    return [found.span() for found in re.finditer(rf"(?<!\d){re.escape(part)}(?!\d)", text)]
