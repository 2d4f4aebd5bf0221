"""Choosing among the discovered columns, and giving each a name and a type."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Container, Iterator, Sequence
from functools import cache
from itertools import count

from msgspec.structs import astuple, replace

from redundancy_spiders.domains.lexicon import Term
from redundancy_spiders.domains.loading import built_in, built_in_domains
from redundancy_spiders.learner.discover.search import (
    KINDS,
    Discovery,
    kind_of,
    measure,
    term_called,
)
from redundancy_spiders.learner.knowledge.agreement import agreement
from redundancy_spiders.learner.knowledge.targets import Target, readings_in, targets_of
from redundancy_spiders.learner.knowledge.words import words_of
from redundancy_spiders.learner.measure import traits
from redundancy_spiders.learner.measure.overlap import overlaps
from redundancy_spiders.learner.measuring import Matrix
from redundancy_spiders.learner.parameters import PARAMETERS
from redundancy_spiders.learner.propose.candidates import Candidate
from redundancy_spiders.learner.propose.site import Site
from redundancy_spiders.learner.ranker import shipped_weights
from redundancy_spiders.learner.samples import mean
from redundancy_spiders.learner.select.contest import Choice
from redundancy_spiders.learner.select.fields import field_of
from redundancy_spiders.pages.generated_names import is_generated
from redundancy_spiders.tables.headers import column_name
from redundancy_spiders.tables.model import is_attribute
from redundancy_spiders.values.phrases import phrase_key
from redundancy_spiders.wrappers.model import Field
from redundancy_spiders.wrappers.steps.cutting import RemovePrefix, RemoveSuffix
from redundancy_spiders.wrappers.steps.vocabulary import Counted, FirstWord, OneOf

_LONGEST_NAME = 40
_FEW = 3
_COUNT = re.compile(r"(?!0\d)\d{1,3}(?:[,. ]\d{3})*(?!\d)|[1-9]\d{0,6}")
_DECIMAL = re.compile(r"[-+]?\d+[.,](\d{1,4})")
_COUNTED = re.compile(r"[\d.,]+ ([^\W\d]{4,})")
_CAPITALISED = re.compile(r"(& )?[A-Z][a-z]+")
_KIND_NAMES = {"money": "price"}


def discover(
    site: Site, taken: Sequence[Candidate], names: Container[str]
) -> dict[str, tuple[Candidate, Field]]:
    """The telling columns first, none of them a copy or a scrap of another."""
    candidates = Discovery(site).candidates if len(site.scopes) > 1 else []
    interest = shipped_weights().interest.probabilities(measure(candidates))
    found: dict[str, tuple[Candidate, Field]] = {}
    kept = keep(candidates, interest, taken)
    titles = [at for at in kept if _is_title(candidates[at])][:1]
    for at in dict.fromkeys([*titles, *kept]):
        chosen = _innermost(candidates[at], candidates)
        columns = tuple(column.replay(site.scopes) for column in chosen.columns)
        if Candidate(chosen.search, columns, chosen.is_list).values == chosen.values:
            name = _unused(next(_names(chosen), "text"), lambda n: n in names or n in found)
            field = field_of(Choice(chosen, 0))
            found[name] = chosen, replace(field, type=_type_of(chosen), confidence=None)
    return found


def keep(
    candidates: Sequence[Candidate], interest: Matrix, taken: Sequence[Candidate] = ()
) -> list[int]:
    kept: list[int] = []
    for at in sorted(range(len(candidates)), key=lambda at: -interest[at]):
        candidate, others = candidates[at], [*taken, *(candidates[each] for each in kept)]
        least = PARAMETERS.least_interest ** (1 if len(kept) >= PARAMETERS.least_discovered else 2)
        is_wanted = interest[at] >= least or _is_key_of_record(candidate)
        is_wanted = is_wanted and not _loses_part_of_a_name(candidate)
        if len(kept) < PARAMETERS.most_discovered and is_wanted and _is_informative(candidate):
            kept += [at] * (not any(_repeats(candidate, other) for other in others))
    return kept


def _innermost(candidate: Candidate, others: Sequence[Candidate]) -> Candidate:
    """A year is read from its own element, since the heading around it may hold another."""
    if not traits.finds_type(candidate):
        return candidate
    share = traits.share_left_by_cuts(candidate)
    inner = (
        other
        for other in others
        if other.filled >= candidate.filled and traits.share_left_by_cuts(other) > share
        if other.values != candidate.values
        if overlaps([candidate, other])[0, 1] >= PARAMETERS.usual
    )
    return next(inner, candidate)


def _is_informative(candidate: Candidate) -> bool:
    """It varies, and is no number that only happens to stand before the next field's first word."""
    counted = (step for step in candidate.column.rule.steps if isinstance(step, Counted))
    is_stray = any(
        unit[:1].isupper() and not term_called(unit) for s in counted for unit in s.units
    )
    commonest = Counter(filter(None, candidate.values)).most_common(1)[0][1]
    return not is_stray and commonest < max(2, PARAMETERS.nearly_all * candidate.filled)


def _loses_part_of_a_name(candidate: Candidate) -> bool:
    """Every publisher of a sample may end in `Press`. No mark parts it off, and it is no label."""
    affixes = [
        astuple(step)[0]
        for step in candidate.column.rule.steps
        if isinstance(step, RemovePrefix | RemoveSuffix)
    ]
    is_text = not kind_of(candidate.flat[: PARAMETERS.probes])
    return is_text and any(
        _CAPITALISED.fullmatch(affix) and not term_called(affix) and affix.casefold() != "by"
        for affix in affixes
    )


def _is_key_of_record(candidate: Candidate) -> bool:
    """An API has already chosen its columns."""
    rule = candidate.column.rule
    return rule.data is None and len(rule.path) == 1 and not rule.steps


def _repeats(candidate: Candidate, other: Candidate) -> bool:
    """Whether one is a copy of the other, or a scrap of it."""
    is_copy = max(overlaps([candidate, other])[0, 1], _same_quantities(candidate, other)) > 1 / 2
    return is_copy or _is_scrap(candidate, other) or _is_scrap(other, candidate)


def _same_quantities(one: Candidate, other: Candidate) -> float:
    """`1h 57min` is a copy of `117 min`, and `57` a scrap of it."""
    kinds = {kind_of(each.flat[: PARAMETERS.probes]) for each in (one, other)}
    pairs = [(a[0], b[0]) for a, b in zip(one.values, other.values, strict=True) if a and b]
    if None in kinds or len(pairs) < _FEW:
        return 0
    kind = min(filter(None, kinds), key=KINDS.index)
    is_one_place = one.column.origin is other.column.origin
    is_part = is_one_place and "number" in kinds and len(kinds) > 1
    return mean(
        (is_part and (a in b or b in a)) or agreement((a,), (b,), kind, True).recall
        for a, b in pairs
    )


def _is_scrap(part: Candidate, whole: Candidate) -> bool:
    """A year or a price inside a longer text is a fact of its own, and so is a known word."""
    pairs = [
        (phrase_key(" ".join(one)), phrase_key(" ".join(other)))
        for one, other in zip(part.values, whole.values, strict=True)
        if one and other
    ]
    is_inside = mean(one in other for one, other in pairs) >= PARAMETERS.usual
    if not is_inside or 2 * len(pairs) < min(part.filled, whole.filled):
        return False
    is_fact = kind_of(part.flat[: PARAMETERS.probes]) or _finds_known_words(part)
    share = mean(len(one) / max(len(other), 1) for one, other in pairs)
    adds_nothing = len({other.replace(one, "", 1) for one, other in pairs}) <= 2 < len(set(pairs))
    return (
        adds_nothing
        or share > 1 / 2
        or not (is_fact or whole.column.holds_urls or _is_elsewhere(part, whole))
    )


def _is_elsewhere(part: Candidate, whole: Candidate) -> bool:
    """A brand has a place of its own, though the title names it too."""
    outer = {n for place in whole.column.places for nodes in place.nodes.values() for n in nodes}
    inner = (place.first for place in part.column.places)
    return any(outer.isdisjoint((node, *node.ancestors())) for node in inner)


def _is_title(candidate: Candidate) -> bool:
    is_worded = traits.share_of_digits(candidate) < 1 / 2 and not _finds_known_words(candidate)
    return is_worded and min(traits.share_of_heading(candidate), traits.variety(candidate)) > 1 / 2


def _finds_known_words(candidate: Candidate) -> bool:
    return any(isinstance(step, OneOf | FirstWord) for step in candidate.column.rule.steps)


def _names(candidate: Candidate) -> Iterator[str]:
    """From the surest source to the least sure."""
    kind = kind_of(candidate.flat[: 2 * PARAMETERS.probes])
    before, after = (
        text if share >= PARAMETERS.usual * len(candidate.besides) else ""
        for texts in [*zip(*candidate.besides, strict=True)][:2]
        for text, share in Counter(texts).most_common(1)
    )
    is_labelled = traits.starts_at_label(candidate) or traits.cuts_template_words(candidate)
    marked = [
        term.name
        for name in candidate.names.own
        if (term := _term_in_markup(name)) and _suits(term.type, kind, candidate)
    ]
    known = [
        t.name
        for t in _targets_with_values()
        if mean(phrase_key(v) in t.keys for v in candidate.flat) > 1 / 2
    ]
    keys = [step for step in candidate.column.rule.path if isinstance(step, str)]
    names = [
        candidate.names.heading,
        *keys * _is_key_of_record(candidate),
        *(known if _finds_known_words(candidate) else ()),
        "title" * _is_title(candidate),
        before * bool(is_labelled and term_called(before)),
        after * bool(kind == "number" and term_called(after)),
        _KIND_NAMES.get(kind or "", "") * (not is_labelled),
        _unit_of(candidate),
        *marked,
        before * bool(is_labelled),
        "image"
        * bool(candidate.column.places[0].first.tag == "img" and candidate.column.holds_urls),
        after * (kind == "number"),
        _KIND_NAMES.get(kind or "", kind or "") * (kind != "number"),
        *known,
        *(name for name in candidate.names.own if _is_one_noun(name)),
        kind or "",
    ]
    for name in names:
        spelled = "_".join(words_of(name)) if name.isascii() else column_name(name)
        if 0 < len(spelled) <= _LONGEST_NAME and not spelled[0].isdigit():
            yield spelled if is_attribute(spelled) else f"other_{spelled}"


@cache
def _targets_with_values() -> list[Target]:
    every = (t for name in built_in_domains() for t in targets_of(built_in(name)))
    return [target for target in every if target.attribute.values or target.general]


def _unit_of(candidate: Candidate) -> str:
    """The word of values like `5 doors`, if people collect it."""
    found = [_COUNTED.fullmatch(value) for value in candidate.flat]
    term = term_called(found[0][1]) if found[0] and all(found) else None
    return term.name if term and term.type == "number" else ""


def _term_in_markup(name: str) -> Term | None:
    """A class says what it is by its last word. `color-muted` only says how it looks."""
    words = words_of(name)
    for text in (" ".join(words), *words[-1:]):
        term = term_called(text) if len(text) > 2 else None
        if term and any(words_of(each) == words_of(text) for each in (*term.labels, *term.markup)):
            return term
    return None


def _is_one_noun(name: str) -> bool:
    return all(word.isalpha() and len(word) > 2 for word in words_of(name)) and not is_generated(
        name
    )


def _suits(type_name: str, kind: str | None, candidate: Candidate) -> bool:
    if type_name == "url" or candidate.column.holds_urls:
        return type_name == "url" and candidate.column.holds_urls
    return type_name != "text" or kind in (None, "number")


def _unused(name: str, is_used: Callable[[str], bool]) -> str:
    return next(
        n for n in (f"{name}_{at}" if at > 1 else name for at in count(1)) if not is_used(n)
    )


def _type_of(candidate: Candidate) -> str:
    """A type only where every value is surely one: a code with digits stays text."""
    values = candidate.flat
    if candidate.column.holds_urls:
        return "url"
    for kind in ("money", "date"):
        if all(any(r.text == value for r in readings_in(kind, value)) for value in values):
            return kind
    places = {len(found[1]) if (found := _DECIMAL.fullmatch(value)) else None for value in values}
    is_number = all(map(_COUNT.fullmatch, values)) or (len(places) == 1 and None not in places)
    return "number" if is_number else "text"
