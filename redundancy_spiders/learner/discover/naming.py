"""A name for a discovered column, from what the page calls it or from what it holds."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cache
from heapq import nlargest
from itertools import chain, count
from typing import NamedTuple

from redundancy_spiders.domains.lexicon import Term, forms, terms, terms_named, word_list
from redundancy_spiders.domains.loading import built_in, built_in_domains
from redundancy_spiders.domains.qualifiers import FORMER
from redundancy_spiders.learner.discover import features
from redundancy_spiders.learner.discover.kinds import kind_in, kind_of
from redundancy_spiders.learner.knowledge.targets import reading_of, readings_in, targets_of
from redundancy_spiders.learner.knowledge.terms import (
    heads_of,
    is_unit_of_a_count,
    term_called,
    terms_in_markup,
)
from redundancy_spiders.learner.knowledge.words import words_of
from redundancy_spiders.learner.measure import traits
from redundancy_spiders.learner.measure.features import qualifiers_beside
from redundancy_spiders.learner.parameters import PARAMETERS
from redundancy_spiders.learner.propose.candidates import Candidate
from redundancy_spiders.learner.samples import mean
from redundancy_spiders.pages.generated_names import is_generated
from redundancy_spiders.tables.headers import column_name
from redundancy_spiders.tables.model import is_attribute
from redundancy_spiders.values.phrases import phrase_key
from redundancy_spiders.wrappers.steps.cutting import RemoveSuffix
from redundancy_spiders.wrappers.steps.vocabulary import Counted

_LONGEST_NAME = 40
_SHORTEST_WORD = 3
_DEEPEST_REDUCTION = 3
_FORM_NAMES = {"clock": "time"} | {form: form for form in ("email", "phone", "doi", "version")}
_RANGE = re.compile(r"(.*?\d\S*) ?(?:-|–|to) ?(\S*\d.*)")


class Name(NamedTuple):
    text: str
    is_telling: bool
    """The page or the lexicon calls the column so, and no earlier column had that name."""


def name_of(
    candidate: Candidate, taken: Container[str], kept: Sequence[Candidate], is_title: bool
) -> Name:
    """The surest name that is still free, or else the surest with a number."""
    told = [*_stated_names(candidate, is_title), *_implied_names(candidate, kept)]
    telling = _spellings(told, candidate)
    best, *others = [*telling, *_spellings(_makeshift_names(candidate), candidate)] or ["text"]
    numbered = (f"{best}_{number}" for number in count(2))
    free = next(name for name in chain([best], others[:1], numbered) if name not in taken)
    return Name(free, [free] == telling[:1])


def likeliest_title(kept: Sequence[Candidate]) -> list[Candidate]:
    """A column that is the heading, or else a list's longest link. There may be none."""
    worded = [
        each
        for each in kept
        if not each.is_list and not traits.finds_known_words(each)
        if 2 * traits.share_of_digits(each) < 1 < 2 * traits.variety(each)
    ]
    headings = [
        c for c in worded if 2 * max(traits.share_of_heading(c), traits.share_of_title(c)) > 1
    ]
    links = [
        c for c in worded if c.search.site.records and traits.is_link_text(c) and not _label(c)
    ]
    return headings[:1] or nlargest(1, links, key=traits.length)


def _stated_names(candidate: Candidate, is_title: bool) -> Iterator[str]:
    """What the page calls it in so many words, the surest first. An empty name says nothing."""
    label, unit = _label(candidate), _unit(candidate)
    if terms_named(label) and traits.cuts_template_words(candidate):  # One of several in a cell.
        yield label if candidate.names.heading else ""
    yield _heading(candidate)
    if features.is_key_of_record(candidate):
        yield " ".join(words_of(str(candidate.column.rule.path[0])))
    if traits.finds_known_words(candidate):
        yield _owner_of_values(candidate)
    if is_title:
        yield "title"
    if features.is_picture(candidate):
        yield "image"
    if is_unit_of_a_count(label) and term_called(unit):  # As in `2 beds 1 bath`.
        yield unit
    if term_called(label) or features.follows_a_set_off_label(candidate):
        yield label
    if term_called(unit):
        yield unit


def _implied_names(candidate: Candidate, kept: Sequence[Candidate]) -> Iterator[str]:
    """What its values and its markup suggest, the surest first."""
    kind, names = kind_in(candidate), candidate.names
    own = [name for name in names.own if name not in names.in_links]
    marked = _marked(own, kind, candidate)
    if kind == "money":
        is_former = mean(FORMER in each for each in qualifiers_beside(candidate, kind))
        is_reduced = any(_is_reduced_to(candidate, each) for each in kept)
        yield "old_price" if is_reduced and is_former >= PARAMETERS.usual else _money_name(marked)
    yield _owner_of_values(candidate)
    yield from (word for term, word in marked.items() if not term.is_vague)
    if kind in ("year", "date"):
        yield kind
    yield from (term.name for term in _pictured(candidate) if _suits(term, kind, candidate))
    linked = _marked(names.in_links, kind, candidate)
    yield from (t.name for t in linked if t.form in ("person", "proper_name") or t.type == "url")
    around = _marked(names.around[:1], kind, candidate)
    yield from (word for term, word in around.items() if not term.is_vague)
    if kind == "number" and traits.counts_the_records(candidate) >= PARAMETERS.usual:
        yield "rank"
    yield _unit(candidate)
    if kind not in ("number", "money"):
        yield kind or ""
    if features.is_prose(candidate) >= PARAMETERS.nearly_all:
        yield "description"
    yield from (name for form, name in _FORM_NAMES.items() if _has_form(candidate, form))
    if term := term_called(_usual([each.before for each in candidate.besides])):
        yield term.name if term.form and _suits(term, kind, candidate) else ""
    yield _owner_of_words(candidate)


def _makeshift_names(candidate: Candidate) -> Iterator[str]:
    kind, names = kind_in(candidate), candidate.names
    own = [name for name in names.own if name not in names.in_links]
    yield from (" ".join(words_of(name)) for name in own if _is_plain_word(name))
    yield from (term.name for term in _marked(own, kind, candidate) if term.name != "title")
    yield _label(candidate)
    if kind == "number":
        yield kind


def _spellings(names: Iterable[str], candidate: Candidate) -> list[str]:
    unit = _measure_cut_off(candidate) or _end_of_a_range(candidate)
    spelled = filter(None, map(_spelled, names))
    return [f"{name}_{unit}" if unit and name != unit else name for name in spelled]


def _is_reduced_to(former: Candidate, other: Candidate) -> bool:
    """Whether the other is a lower price of the same thing, and not that of its delivery."""
    if kind_in(other) != "money":
        return False
    cells = (cell for cell in zip(former.values, other.values, strict=True) if all(cell))
    amounts = [[reading_of("money", values[0]) for values in cell] for cell in cells]
    pairs = ((float(high.value), float(low.value)) for high, low in amounts if high and low)
    return 2 * mean(high / _DEEPEST_REDUCTION < low < high for high, low in pairs) > 1


def _marked(names: Sequence[str], kind: str | None, candidate: Candidate) -> dict[Term, str]:
    """The terms that some names in markup mean, each in the page's own word."""
    return {
        term: next(head for head in heads_of(name) if term in terms_named(head))
        for name in names
        for term in terms_in_markup(name)[:1]
        if _suits(term, kind, candidate)
    }


def _spelled(name: str) -> str:
    spelled = "_".join(words_of(name.lower())) if name.isascii() else column_name(name)
    spelled = spelled.strip("_")
    if not 0 < len(spelled) <= _LONGEST_NAME or spelled[0].isdigit():
        return ""
    return spelled if is_attribute(spelled) else f"other_{spelled}"


def _heading(candidate: Candidate) -> str:
    """XML and Python let no name start with a digit."""
    heading = candidate.names.heading
    if not heading[:1].isdigit():
        return heading
    return f"{'year' if kind_of([heading]) == 'year' else 'column'} {heading}"


def _label(candidate: Candidate) -> str:
    is_labelled = traits.starts_at_label(candidate) or traits.cuts_template_words(candidate)
    if not is_labelled:
        return ""
    nearest = _usual([each.before for each in candidate.besides])
    if terms_named(nearest) or not features.follows_a_set_off_label(candidate):
        return nearest
    # In `Battery life: up to 9 hours`, the words that were cut off are not the label.
    uncut = Candidate(candidate.search, (candidate.column.origin,), candidate.is_list)
    is_outside = candidate.column.parent and traits.starts_at_label(uncut)
    return _usual([each.before for each in uncut.besides]) if is_outside else nearest


def _unit(candidate: Candidate) -> str:
    """The word after a number, as in `5 doors`."""
    if kind_in(candidate) == "number":
        after = _usual([each.after for each in candidate.besides])
        first = after.partition(" ")[0]
        return first if is_unit_of_a_count(first) else after
    if kind_in(candidate) == "duration":
        return ""
    pairs = [value.partition(" ") for value in candidate.flat]
    is_counted = all(number[0].isdigit() and word.isalpha() for number, _, word in pairs)
    term = term_called(pairs[0][2]) if is_counted else None
    return term.name if term and term.type in ("number", "length") else ""


def _measure_cut_off(candidate: Candidate) -> str:
    """`3.8` means nothing without its `kg`, so the name keeps that."""
    for step in candidate.column.rule.steps:
        if isinstance(step, Counted | RemoveSuffix) and kind_in(candidate) == "number":
            unit = step.units[0] if isinstance(step, Counted) else step.text
            if unit in _measures():
                return _spelled(unit)
    return ""


def _usual(texts: Sequence[str]) -> str:
    text, times = Counter(texts).most_common(1)[0]
    return text if times >= PARAMETERS.usual * len(texts) else ""


def _money_name(marked: Iterable[Term]) -> str:
    names = [term.name for term in marked if term.type == "money"]
    return names[0] if names and "price" not in names else "price"


def _pictured(candidate: Candidate) -> Iterator[Term]:
    for head in (head for icon in candidate.names.icons for head in heads_of(icon)):
        yield from (t for t in terms() if any(words_of(i) == words_of(head) for i in t.icons))
        yield from (term for term in terms_named(head)[:1] if not term.is_vague)


def _owner_of_values(candidate: Candidate) -> str:
    """The attribute that has most of these values, such as `color`."""
    keys = [phrase_key(value) for value in candidate.flat if not value.isdigit()]
    shares = {name: mean(key in own for key in keys) for name, own in _keys_by_owner().items()}
    best = max(shares, key=shares.__getitem__)
    return best if 2 * shares[best] > 1 else ""


def _owner_of_words(candidate: Candidate) -> str:
    """The term whose words most of these values hold, as `Ltd` tells a company."""
    held = [set(value.replace(",", " ").replace(".", " ").split()) for value in candidate.flat]
    named = (term for term in terms() if term.words and _suits(term, kind_in(candidate), candidate))
    shares = {t.name: mean(not words.isdisjoint(t.words) for words in held) for t in named}
    best = max(shares, key=shares.__getitem__, default="")
    return best if best and shares[best] >= PARAMETERS.usual else ""


def _end_of_a_range(candidate: Candidate) -> str:
    """`min` or `max`, if its amounts are cut from the likes of `$40 - $60`."""
    if kind_in(candidate) != "money":
        return ""
    value, texts = candidate.first_reading
    found = _RANGE.fullmatch(" ".join(texts))
    if not found or not readings_in("money", found[2]) or value == found[0]:
        return ""
    return "min" if found[1].endswith(value) else "max" if value in found[2] else ""


@cache
def _keys_by_owner() -> dict[str, frozenset[str]]:
    targets = (t for name in built_in_domains() for t in targets_of(built_in(name)))
    listed = {t.name: t.keys for t in targets if t.attribute.values or t.general}
    return {t.name: frozenset(map(phrase_key, t.values)) for t in terms() if t.values} | listed


@cache
def _measures() -> frozenset[str]:
    measured = (term for term in terms() if term.type in ("length", "mass", "duration"))
    return frozenset(unit for term in measured for unit in term.units)


def _has_form(candidate: Candidate, form: str) -> bool:
    return features.has_form(candidate, form) and not kind_in(candidate)


def _is_plain_word(name: str) -> bool:
    """Whether a name in markup is a plain word that says what a thing is, and not how it looks."""
    words = words_of(name)
    is_plain = all(word.isalpha() and len(word) >= _SHORTEST_WORD for word in words)
    is_vague = any(term.is_vague or term.type == "url" for term in terms_named(name))
    return (
        is_plain
        and word_list("styling").isdisjoint(words)
        and not is_vague
        and not is_generated(name)
    )


def _suits(term: Term, kind: str | None, candidate: Candidate) -> bool:
    if term.type == "url" or candidate.column.holds_urls:
        return term.type == "url" and candidate.column.holds_urls
    if term.form == "prose" or candidate.column.rule.paragraphs:
        return term.form == "prose" and _has_form(candidate, term.form)
    if term.type == "text":
        return kind in (None, "number") and _may_be_of(term, candidate)
    if kind in ("year", "date"):
        return term.type in ("year", "date")
    if kind == "duration":
        return term.type == kind
    if term.type == "money":
        return kind in ("money", "number")
    return all(any(map(str.isdigit, value)) for value in candidate.flat)


def _may_be_of(term: Term, candidate: Candidate) -> bool:
    """A class such as `team` says little if the values look like no team."""
    if not term.form:
        return True
    return 2 * mean(bool(forms()[term.form].fullmatch(value)) for value in candidate.flat) > 1
