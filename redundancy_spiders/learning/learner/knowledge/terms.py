"""The lexicon's terms that a page's labels and markup name."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache, lru_cache

from redundancy_spiders.learning.learner.knowledge.words import words_of
from redundancy_spiders.learning.learner.parameters import PARAMETERS
from redundancy_spiders.tables.domains.lexicon import Term, terms, terms_for, terms_named, word_list

_HOLDER_WORDS = frozenset("name text value link list box wrap wrapper container".split())
_LONGEST_HEAD = 3
_SHORTEST_NAME = 3


def term_called(label: str) -> Term | None:
    is_short = 0 < len(label) <= PARAMETERS.longest_label
    return next(iter(terms_for(label)), None) if is_short else None


@lru_cache(maxsize=1 << 14)
def terms_in_markup(name: str) -> tuple[Term, ...]:
    """A class says what it is by its last words. `color-muted` only says how it looks."""
    if name.startswith(tuple(word for word in word_list("styling") if word.endswith("-"))):
        return ()
    heads = (
        h for h in heads_of(name) if len(h) >= _SHORTEST_NAME and h not in word_list("styling")
    )
    return next(filter(None, map(terms_named, heads)), ())


def heads_of(name: str) -> Iterator[str]:
    """Its last words, the longest run first. The head of `card__company-name` is `company`."""
    words = [word for word in words_of(name) if not word.isdigit()]
    while len(words) > 1 and words[-1] in _HOLDER_WORDS:
        words.pop()
    for start in range(max(len(words) - _LONGEST_HEAD, 0), len(words)):
        yield " ".join(words[start:])


def is_unit_of_a_count(word: str) -> bool:
    """Whether a number before this word is a fact of its own, as in `5 doors` or `80 m²`."""
    counts = (term for term in terms_named(word) if term.type == "number")
    is_named = any(word.casefold() in map(str.casefold, term.labels) for term in counts)
    return len(word) > 1 and word not in time_units() and (is_named or word.casefold() in _units())


@cache
def time_units() -> frozenset[str]:
    """A number that has lost one of these no longer tells a time."""
    return frozenset(unit for term in terms() if term.type == "duration" for unit in term.units)


@cache
def _units() -> frozenset[str]:
    counted = (term for term in terms() if term.type in ("number", "length", "mass"))
    return frozenset(unit.casefold() for term in counted for unit in term.units)
