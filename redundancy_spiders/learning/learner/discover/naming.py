"""A name for a discovered column, from what the page calls it or from what it holds."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain, count
from textwrap import shorten
from typing import NamedTuple

from redundancy_spiders.learning.learner.discover import features
from redundancy_spiders.learning.learner.discover.kinds import kind_in, kind_of
from redundancy_spiders.learning.learner.discover.prices import is_reduced_to
from redundancy_spiders.learning.learner.discover.roles import role_chances
from redundancy_spiders.learning.learner.knowledge.targets import (
    readings_in,
    targets_of,
)
from redundancy_spiders.learning.learner.knowledge.terms import (
    heads_of,
    is_unit_of_a_count,
    term_called,
    terms_in_markup,
    time_units,
)
from redundancy_spiders.learning.learner.knowledge.words import words_of
from redundancy_spiders.learning.learner.measure import traits
from redundancy_spiders.learning.learner.measure.features import qualifiers_beside
from redundancy_spiders.learning.learner.parameters import PARAMETERS
from redundancy_spiders.learning.learner.propose.candidates import Candidate
from redundancy_spiders.learning.learner.ranker import shipped_weights
from redundancy_spiders.learning.learner.samples import mean
from redundancy_spiders.learning.learner.select.affixes import PREPOSITIONS
from redundancy_spiders.pages.generated_names import is_generated
from redundancy_spiders.tables.domains.lexicon import Term, forms, terms, terms_named, word_list
from redundancy_spiders.tables.domains.loading import built_in, built_in_domains
from redundancy_spiders.tables.domains.qualifiers import FORMER
from redundancy_spiders.tables.headers import column_name
from redundancy_spiders.tables.model import is_attribute
from redundancy_spiders.values.phrases import phrase_key
from redundancy_spiders.values.spelling import singular
from redundancy_spiders.wrappers.steps.cutting import RemoveSuffix
from redundancy_spiders.wrappers.steps.vocabulary import Counted

TITLE = "title"

_LEAST_CHANCE_OF_A_ROLE = 0.12
_LONGEST_NAME = 40
_FORM_NAMES = {"clock": "time"} | {form: form for form in ("email", "phone", "doi", "version")}
_PLURALS = {"category": "categories"} | {w: f"{w}s" for w in ("author", "badge", "tag", "genre")}
_AMOUNT = re.compile(r"(?!\d{4})\d.*")
"""Four digits in a row are a year or a postcode."""
_MONEY_ROLES = ("old_price", "salary")


class Unnamed(NamedTuple):
    candidate: Candidate
    label: str
    """What the page declares it to be, if anything."""
    is_kept: bool


def names_for(columns: Sequence[Unnamed], taken: Iterable[str], has_title: bool) -> list[str]:
    """For each, the surest name that is still free, or else the surest with a number."""
    names = {at: _declared_name(each.label) for at, each in enumerate(columns)}
    roles = _roles({at: columns[at].candidate for at, name in names.items() if not name})
    kept = [each.candidate for each in columns if each.is_kept]
    may_be_titles = [at for at in roles if columns[at].is_kept and not _is_no_title(columns[at])]
    title = max(may_be_titles, key=lambda at: _title_chance(columns[at], roles[at]), default=None)
    if has_title or (
        title is not None and _title_chance(columns[title], roles[title]) < _LEAST_CHANCE_OF_A_ROLE
    ):
        title = None
    offers = {
        at: [name] if name else _offers(columns[at].candidate, kept, roles[at], at == title)
        for at, name in names.items()
    }

    def claim(at: int) -> tuple[bool, bool, float]:
        return columns[at].is_kept, bool(names[at]), roles.get(at, {}).get(offers[at][0], 1)

    used = set(taken)
    for at in sorted(offers, key=claim, reverse=True):
        numbered = (f"{offers[at][0]}_{number}" for number in count(2))
        names[at] = next(name for name in chain(offers[at], numbered) if name not in used)
        used.add(names[at])
    return list(names.values())


def states_its_name(candidate: Candidate) -> bool:
    """Beside its value, as `12 replies` does."""
    return bool(term_called(_unit(candidate)))


def _declared_name(label: str) -> str:
    """XML and Python let no name start with a digit."""
    if label.strip() in ("#", "№"):
        return "number"
    if is_generated(label) and any(map(str.isdigit, label)) and len(label) > _LONGEST_NAME / 2:
        return ""
    words = " ".join(words_of(label)) if label.isascii() and not label[1:].isupper() else label
    if label[:1].isdigit():
        words = f"{'year' if kind_of([label]) == 'year' else 'column'} {words}"
    return _spelled(shorten(words, 2 * _LONGEST_NAME, placeholder=""), 2 * _LONGEST_NAME)


def _roles(candidates: Mapping[int, Candidate]) -> dict[int, dict[str, float]]:
    """The chance of each role, for those that hold texts."""
    texts = {at: c for at, c in candidates.items() if c.filled and not c.column.holds_urls}
    rows = dict(zip(texts, role_chances(list(texts.values())), strict=True))
    return {at: rows.get(at, {}) for at in candidates}


def _title_chance(column: Unnamed, roles: Mapping[str, float]) -> float:
    """Markup that calls it a title counts for as much as an even chance."""
    is_called_so = any(words_of(name)[-1:] == (TITLE,) for name in column.candidate.names.own)
    return (
        roles.get(TITLE, 0) + (is_called_so and roles.get(TITLE, 0) > PARAMETERS.least_chance) / 2
    )


def _is_no_title(column: Unnamed) -> bool:
    candidate = column.candidate
    if not candidate.filled or candidate.is_list or candidate.names.heading:
        return True
    if not candidate.search.site.records and candidate.column.places[0].first.tag == "h1":
        return False  # Whatever stands before it.
    return bool(features.follows_a_set_off_label(candidate) and terms_named(_label(candidate)))


def _offers(
    candidate: Candidate, kept: Sequence[Candidate], roles: Mapping[str, float], is_title: bool
) -> list[str]:
    if is_title or not candidate.filled:
        return [TITLE if is_title else "text"]
    best = max(sorted(roles.keys() - {TITLE}), key=roles.__getitem__, default="")
    sure, likely = (
        [best] * (roles.get(best, 0) >= least) for least in (1 / 2, _LEAST_CHANCE_OF_A_ROLE)
    )
    told = [*_stated_names(candidate), *_implied_names(candidate, kept, sure), *likely]
    offers = _spellings([*told, *_makeshift_names(candidate)], candidate)
    return offers or ["website" if candidate.column.holds_urls else "text"]


def _stated_names(candidate: Candidate) -> Iterator[str]:
    """What the page calls it in so many words, the surest first. An empty name says nothing."""
    label, unit = _label(candidate), _unit(candidate)
    if terms_named(label) and traits.cuts_template_words(candidate):  # One of several in a cell.
        yield label if candidate.names.heading else ""
    yield _declared_name(candidate.names.heading)
    if traits.finds_known_words(candidate):
        yield _owner_of_values(candidate)
    if features.spells_a_rating(candidate):
        yield "rating"
    if features.is_picture(candidate):
        yield "image"
    if is_unit_of_a_count(label) and term_called(unit):  # As in `2 beds 1 bath`.
        yield unit
    if label.casefold() in PREPOSITIONS:
        yield "author" if features.has_form(candidate, "person") or label.casefold() == "by" else ""
    elif term_called(label) or features.follows_a_set_off_label(candidate):
        yield label
    if term_called(unit):
        yield unit


def _implied_names(
    candidate: Candidate, kept: Sequence[Candidate], roles: Sequence[str]
) -> Iterator[str]:
    """What its values and its markup suggest, the surest first."""
    kind, names = kind_in(candidate), candidate.names
    own = [name for name in names.own if name not in names.in_links]
    marked = _marked(own, kind, candidate)
    if kind == "money":
        is_former = mean(FORMER in each for each in qualifiers_beside(candidate, kind))
        is_reduced = any(is_reduced_to(candidate, each) for each in kept)
        names_of_money = [_money_name(marked, own, roles), *["old_price"] * is_reduced]
        yield from reversed(names_of_money) if is_former >= PARAMETERS.usual else names_of_money
        yield from roles
        return
    yield _owner_of_values(candidate)
    telling = [term.name for term in marked if not term.is_vague]
    yield from (name for name in telling if _is_spelled_out(name, own))
    yield from roles
    # By another of its names, only a common term is meant: `record` is seldom an album.
    is_typed = kind not in (None, "number")
    yield from (name for name in telling if name in shipped_weights().roles or is_typed)
    if kind in ("year", "date"):
        yield kind
    yield from (term.name for term in _pictured(candidate) if _suits(term, kind, candidate))
    linked = _marked(names.in_links, kind, candidate)
    yield from (t.name for t in linked if t.form in ("person", "proper_name") or t.type == "url")
    around = _marked(names.around[:1], kind, candidate)
    yield from (
        term.name for term in around if term.name in shipped_weights().roles.keys() - {TITLE}
    )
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
    marked = (term.name for term in _marked(own, kind, candidate) if term.name != TITLE)
    yield from (n for n in marked if _is_spelled_out(n, own) or n in shipped_weights().roles)
    yield from (name for name in own if _is_plain_word(name, candidate))
    yield _label(candidate)
    if kind == "number":
        yield kind


def _is_spelled_out(name: str, markup: Sequence[str]) -> bool:
    words = {singular(word) for each in markup for word in words_of(each)}
    return words.issuperset(map(singular, name.split("_")))


def _spellings(names: Iterable[str], candidate: Candidate) -> list[str]:
    unit = _measure_cut_off(candidate)
    spelled = (_PLURALS.get(n, n) if candidate.is_list else n for n in map(_spelled, names) if n)
    return [f"{name}_{unit}" if unit and name != unit else name for name in spelled]


def _marked(names: Sequence[str], kind: str | None, candidate: Candidate) -> list[Term]:
    """The terms that some names in markup mean."""
    named = (term for name in names for term in terms_in_markup(name)[:1])
    return [term for term in named if _suits(term, kind, candidate)]


def _spelled(name: str, longest: int = _LONGEST_NAME) -> str:
    spelled = "_".join(words_of(name.lower())) if name.isascii() else column_name(name)
    spelled = spelled.strip("_")
    if not 0 < len(spelled) <= longest or spelled[0].isdigit():
        return ""
    return spelled if is_attribute(spelled) else f"other_{spelled}"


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
        steps = (step for twin in candidate.twins for step in twin.rule.steps)
        units = (step.units[0] for step in steps if isinstance(step, Counted))
        if unit := next(filter(is_unit_of_a_count, units), None):
            return unit
        after = _usual([each.after for each in candidate.besides])
        first = after.partition(" ")[0]
        return first if is_unit_of_a_count(first) else after
    if kind_in(candidate) == "duration":
        return ""
    pairs = [value.partition(" ") for value in candidate.flat]
    is_counted = all(_AMOUNT.fullmatch(number) and word.isalpha() for number, _, word in pairs)
    words = Counter(word.casefold() for _, _, word in pairs)
    is_one_word = len(set(map(singular, words))) == 1 and words.keys().isdisjoint(time_units())
    return max(words, key=len) if is_counted and is_one_word else ""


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


def _money_name(marked: Iterable[Term], own: Sequence[str], roles: Sequence[str]) -> str:
    """A class such as `sales` or `regular` is no reason to call a price anything else."""
    words = {word for name in own for word in words_of(name)}
    names = [term.name for term in marked if term.type == "money" and term.name in words]
    return next(iter([*names, *(role for role in roles if role in _MONEY_ROLES)]), "price")


def _pictured(candidate: Candidate) -> Iterator[Term]:
    """By the names of the empty elements beside it, most of which are only layout."""
    for icon in candidate.names.icons:
        for head in heads_of(icon):
            yield from (t for t in terms() if any(words_of(i) == words_of(head) for i in t.icons))
            if "icon" in icon.casefold() or head == icon.casefold():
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


def _is_plain_word(name: str, candidate: Candidate) -> bool:
    """Whether a name in markup is a word that says what a thing is, and not how it looks."""
    named = (term for term in terms_named(name) if not term.is_vague and terms_in_markup(name))
    is_known = any((term.type == "url") == candidate.column.holds_urls for term in named)
    return is_known and name.isalpha() and name not in word_list("controls")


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
        return kind in ("money", "number") or all(readings_in("money", v) for v in candidate.flat)
    has_digits = all(any(map(str.isdigit, value)) for value in candidate.flat)
    return has_digits and mean(map(len, candidate.flat)) <= PARAMETERS.longest_label


def _may_be_of(term: Term, candidate: Candidate) -> bool:
    """A class such as `team` says little if the values look like no team."""
    if not term.form:
        return True
    return 2 * mean(bool(forms()[term.form].fullmatch(value)) for value in candidate.flat) > 1
