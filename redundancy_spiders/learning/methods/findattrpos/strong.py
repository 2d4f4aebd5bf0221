"""Strong similarity: weak similarity without the segments that a site's template adds."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from redundancy_spiders.learning.methods.findattrpos.parameters import Parameters
from redundancy_spiders.learning.methods.findattrpos.weak import Scores, Tokens, WeakSimilarity
from redundancy_spiders.values.grams import cosine, padded_grams

UNMATCHED = 0


class Pattern(NamedTuple):
    """Each side's segments: the number that a matched one shares with its partner, or 0."""

    value: tuple[int, ...]
    text: tuple[int, ...]


class Alignment(NamedTuple):
    pattern: Pattern
    value: Tokens
    """The known value's matched words."""
    text: Tokens
    """The page's matched words."""


def strong_scores(weak: Scores, similarity: WeakSimilarity, parameters: Parameters) -> Scores:
    """Rescore the weakly similar pairs of one position: for each of its texts, the known values."""
    closest = {text: max(values, key=lambda v: (values[v], v)) for text, values in weak.items()}
    aligned = {text: align(value, text, parameters.word) for text, value in closest.items()}
    matched: defaultdict[Pattern, set[Tokens]] = defaultdict(set)
    for alignment in aligned.values():
        matched[alignment.pattern].add(alignment.text)
    least = max(parameters.pattern_texts, parameters.alpha * len(weak))
    scores = {text: dict(values) for text, values in weak.items()}
    for text, (pattern, value_words, text_words) in aligned.items():
        # Words left over on both sides are a difference, as between two people of one first name.
        differs = UNMATCHED in pattern.value and UNMATCHED in pattern.text
        if len(matched[pattern]) >= least and not differs:
            value = closest[text]
            scores[text][value] = max(weak[text][value], similarity.score(value_words, text_words))
    return scores


@lru_cache(maxsize=1 << 16)
def align(value: Tokens, text: Tokens, least: float) -> Alignment:
    """Match the words one to one, and cut both sides into segments."""
    partners = _match_words(value, text, least)
    numbers: dict[int, int] = {}
    for index in sorted(partners):
        continues = partners.get(index - 1) == partners[index] - 1
        numbers[index] = numbers[index - 1] if continues else max(numbers.values(), default=0) + 1
    text_numbers = {partners[index]: number for index, number in numbers.items()}
    return Alignment(
        Pattern(_segments(numbers, len(value)), _segments(text_numbers, len(text))),
        tuple(value[index] for index in sorted(numbers)),
        tuple(text[index] for index in sorted(text_numbers)),
    )


def _match_words(value: Tokens, text: Tokens, least: float) -> dict[int, int]:
    """Greedily: the most similar words first, then those in the nearest places."""
    edges = sorted(
        (-weight, abs(i - j), i, j)
        for i, one in enumerate(value)
        for j, other in enumerate(text)
        if (weight := cosine(padded_grams(one), padded_grams(other))) >= least
    )
    partners: dict[int, int] = {}
    for _, _, i, j in edges:
        if i not in partners and j not in partners.values():
            partners[i] = j
    return partners


def _segments(numbers: Mapping[int, int], length: int) -> tuple[int, ...]:
    each = [numbers.get(index, UNMATCHED) for index in range(length)]
    return tuple(number for at, number in enumerate(each) if not at or number != each[at - 1])
