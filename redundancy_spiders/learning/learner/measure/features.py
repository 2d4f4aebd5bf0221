"""Measure: how a candidate fits what is known of an attribute.

Features hold no weight; the ranker is fitted to them.

To add one, write a function here and run `make ranker`. The sign says which way it must push
the score, if that is beyond doubt, and keeps the ranker from learning the opposite by chance.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Sequence
from statistics import median, pstdev

from redundancy_spiders.learning.learner.knowledge.agreement import numbers_in
from redundancy_spiders.learning.learner.knowledge.targets import (
    Target,
    log_size,
    readings_in,
    shape_of,
)
from redundancy_spiders.learning.learner.knowledge.terms import heads_of, terms_in_markup
from redundancy_spiders.learning.learner.knowledge.words import words_of
from redundancy_spiders.learning.learner.measure import offers
from redundancy_spiders.learning.learner.measure.traits import (
    OPENING,
    TRAITS,
    counts_the_records,
    cuts_template_words,
    drops_further_values,
    finds_known_values,
    holds_separators,
    length,
    measure_traits,
    share_of_heading,
    splits,
    stands_as_a_list,
    starts_at_label,
    variety,
)
from redundancy_spiders.learning.learner.measuring import Features, Measured
from redundancy_spiders.learning.learner.parameters import PARAMETERS
from redundancy_spiders.learning.learner.propose.candidates import Candidate
from redundancy_spiders.learning.learner.samples import mean
from redundancy_spiders.tables.domains.lexicon import Term, terms_named
from redundancy_spiders.tables.domains.qualifiers import CURRENT, FORMER, qualifiers_in
from redundancy_spiders.values.phrases import phrase_key
from redundancy_spiders.values.spelling import fold

FEATURES: Features[Candidate] = Features()
feature = FEATURES.add

_LINKS_TO_TRUST = 5
_WORDS_READ = 6
_LONGEST_TYPED = 60
_MOST_MAGNITUDES = 5

# What kind of knowledge there is.


@feature(0)
def typed_examples(c: Candidate) -> float:
    return len(c.search.typed) / (len(c.search.typed) + 1)


@feature(0)
def linked_records(c: Candidate) -> float:
    links = len(c.search.known) - len(c.search.typed)
    return links / (links + _LINKS_TO_TRUST)


@feature(0)
def no_known_record(c: Candidate) -> float:
    return 0 if c.search.typed else 1 - linked_records(c)


@feature(0)
def seeks_other_text(c: Candidate) -> float:
    return not seeks_name(c) and not seeks_typed_value(c)


@feature(0)
def seeks_name(c: Candidate) -> float:
    return c.search.target.is_name


@feature(0)
def seeks_typed_value(c: Candidate) -> float:
    return c.search.target.kind != "text"


# Agreement with the known records.


@feature(+1, relative=True)
def exact_agreement(c: Candidate) -> float:
    blanks = (not c.values[at] for at in c.search.stated_blank if c.search.known)
    return c.search.trust * mean([*(each.exact for each in c.agreements), *blanks])


@feature(+1, relative=True)
def near_agreement(c: Candidate) -> float:
    return c.search.trust * mean(each.likeness for each in c.agreements)


@feature(+1, relative=True)
def known_recall(c: Candidate) -> float:
    return c.search.trust * mean(each.recall for each in c.agreements)


@feature(+1, relative=True)
def known_precision(c: Candidate) -> float:
    pairs = zip(c.search.known, c.agreements, strict=True)
    blanks = (0 for at in c.search.stated_blank if c.values[at])
    return c.search.trust * mean([*(each.precision for at, each in pairs if c.values[at]), *blanks])


@feature(+1)
def gives_every_example(c: Candidate) -> float:
    search = c.search
    exact = (search.agreement(c.values[at], at).exact == 1 for at in search.typed)
    return bool(search.typed) and all(exact) and not any(c.values[at] for at in search.stated_blank)


@feature(+1, relative=True)
def agreement_beyond_chance(c: Candidate) -> float:
    """Less what its values would score against the wrong records."""
    scopes = list(c.search.known)
    others = scopes[1:] + scopes[:1] if len(scopes) > 1 else []
    pairs = zip(scopes, others, strict=False)
    chance = mean(c.search.agreement(c.values[a], b).likeness for a, b in pairs)
    return near_agreement(c) - c.search.trust * chance


@feature(+1, relative=True)
def proportion(c: Candidate) -> float:
    """How steadily its numbers keep one ratio to the known ones, as in another unit or year."""
    pairs = [
        (math.log(min(given)), math.log(min(known)))
        for at, values in c.search.known.items()
        if c.search.target.kind != "text" and c.values[at]
        if min(given := numbers_in(c.values[at][0][:OPENING]), default=0) > 0
        if min(known := numbers_in(values[0]), default=0) > 0
    ]
    if len(pairs) < 4 or not (spread := pstdev(known for _, known in pairs)):
        return 0
    ratio = median(given - known for given, known in pairs)
    return max(0, 1 - mean(min(abs(g - k - ratio) / spread, 1) for g, k in pairs) * 2)


@feature(-1)
def fills_blank_example(c: Candidate) -> float:
    return mean(bool(c.values[at]) for at in c.search.blank)


@feature(+1)
def cut_gains_agreement(c: Candidate) -> float:
    if not c.column.parent or not c.search.known:
        return 0
    most = None if c.is_list else 1
    before = (c.search.agreement(c.column.parent.values(at)[:most], at) for at in c.search.known)
    gain = mean(each.exact for each in c.agreements) - mean(each.exact for each in before)
    return c.search.trust * gain


# Likeness to the known values.


@feature(+1, relative=True)
def known_values(c: Candidate) -> float:
    return mean(phrase_key(value) in c.search.target.keys for value in c.flat)


@feature(+1)
def distinct_known_values(c: Candidate) -> float:
    target = c.search.target
    telling = (value for value in c.flat if target.kind != "text" or not value.isdigit())
    count = len(set(map(phrase_key, telling)) & target.keys)
    return count / (count + 3)


@feature(+1, relative=True)
def known_words(c: Candidate) -> float:
    words = c.search.target.words
    return mean(word in words for value in c.flat for word in fold(value).split()[:_WORDS_READ])


@feature(+1, relative=True)
def holds_telling_words(c: Candidate) -> float:
    """Such as `Ltd` in a company's name. That a few values do says nearly as much as all."""
    first = c.search.target.telling_words.first
    return math.sqrt(mean(bool(first(value[: 2 * PARAMETERS.longest_label])) for value in c.flat))


@feature(-1)
def lacks_expected_form(c: Candidate) -> float:
    target = c.search.target
    return 1 - mean(map(target.has_form, c.flat)) if target.form else 0


@feature(+1)
def counts_as_a_rank_does(c: Candidate) -> float:
    return counts_the_records(c) if c.search.target.form == "ordinal" else 0


@feature(-1)
def is_a_year_unasked(c: Candidate) -> float:
    if c.search.target.kind in ("year", "date"):
        return 0
    return all(any(r.text == v for r in readings_in("year", v[:OPENING])) for v in c.flat)


@feature(-1)
def values_of_another_attribute(c: Candidate) -> float:
    """Whole, or inside its texts."""
    target = c.search.target
    foreign = [v for v in c.flat[::2] if not v.isdigit() and target.familiarity(v) < 1]
    counts = (sum(map(other.familiarity, foreign)) for other in c.search.target.rivals)
    return max(counts, default=0) / len(c.flat[::2])


@feature(-1)
def holds_the_value_that_it_implies(c: Candidate) -> float:
    """As a heading has the make beside the model."""
    general = c.search.target.general
    return mean(general.familiarity(value) > 0 for value in c.flat[::2]) if general else 0


@feature(-1)
def form_of_another_type(c: Candidate) -> float:
    """A price, a date or a measure where something else is sought."""
    kind = c.search.target.kind
    others = [each for each in ("money", "date", "length", "duration") if each != kind]
    texts = [text[:_LONGEST_TYPED] for at in c.column.probes for text in c.column.values(at)[:2]]
    found = (
        max((len(r.text) for k in others for r in readings_in(k, t)), default=0) / len(t)
        for t in texts
    )
    return 0 if kind in ("year", "number") and c.search.typed else mean(found)


@feature(-1)
def lacks_words(c: Candidate) -> float:
    """Digits alone, where a text is sought that is not known to be so."""
    target = c.search.target
    is_wordy = (
        target.kind == "text" and not target.hints.pattern and all("a" in s for s in target.shapes)
    )
    return is_wordy * mean(not any(map(str.isalpha, value)) for value in c.flat)


@feature(-1)
def misses_its_set(c: Candidate) -> float:
    """Its values are from a set that is well known, and these are none of them."""
    target = c.search.target
    return target.closedness * mean(not target.familiarity(value) for value in c.flat)


@feature(+1)
def finds_values_of_a_set(c: Candidate) -> float:
    return c.search.target.closedness * finds_known_values(c)


@feature(+1, relative=True)
def known_shapes(c: Candidate) -> float:
    return mean(shape_of(value) in c.search.target.shapes for value in c.flat)


@feature(-1)
def longer_than_known(c: Candidate) -> float:
    known = c.search.target.log_length
    return 0 if known is None else max(0, length(c) - known)


@feature(-1)
def shorter_than_known(c: Candidate) -> float:
    known = c.search.target.log_length
    return 0 if known is None else max(0, known - length(c))


@feature(-1)
def other_magnitude(c: Candidate) -> float:
    known = c.search.target.log_size
    given = None if known is None else log_size(c.flat[: 2 * PARAMETERS.probes])
    return 0 if known is None or given is None else min(abs(given - known), _MOST_MAGNITUDES)


@feature(+1, relative=True)
def has_type(c: Candidate) -> float:
    return mean(c.search.target.fit(value) > 0 for value in c.flat)


@feature(+1, relative=True)
def is_only_the_type(c: Candidate) -> float:
    return mean(map(c.search.target.fit, c.flat)) * (1 - c.surplus)


@feature(-1)
def is_out_of_bounds(c: Candidate) -> float:
    bounds = c.search.target.hints.bounds
    found = (numbers_in(value[:OPENING]) for value in c.flat) if bounds else ()
    return mean(not any(bounds[0] <= n <= bounds[1] for n in ns) for ns in found) if bounds else 0


@feature(-1)
def is_read_from_a_longer_text(c: Candidate) -> float:
    return c.surplus


# What the page calls it.


@feature(+1, relative=True)
def label_is_own_name(c: Candidate) -> float:
    return _labelled(c, c.search.target.own_name.match)


@feature(+1, relative=True)
def label_matches(c: Candidate) -> float:
    return _labelled(c, c.search.target.labels.match)


@feature(+1, relative=True)
def unit_matches(c: Candidate) -> float:
    if c.search.target.kind == "text":
        return 0
    units, numbers = c.search.target.unit_words, [v for v in c.flat if not v[0].isalpha()]
    inside = sum(units.match(value.rpartition(" ")[2].lstrip("0123456789.,")) for value in numbers)
    after = mean(units.match(each.after) for each in c.besides)
    return max(after * len(numbers), inside) / len(c.flat)


@feature(+1)
def is_led_in(c: Candidate) -> float:
    """By a small word such as `by`."""
    units = c.search.target.units
    return mean(each.before.rpartition(" ")[2].casefold() in units for each in c.besides)


@feature(+1, relative=True)
def markup_is_own_name(c: Candidate) -> float:
    return c.search.target.own_name.best(c.names.own)


@feature(+1, relative=True)
def markup_matches(c: Candidate) -> float:
    return c.search.target.labels.best(c.names.own)


@feature(+1, relative=True)
def markup_ends_in_own_name(c: Candidate) -> float:
    return any(c.search.target.own_name.has(h) for name in c.names.own for h in heads_of(name))


@feature(+1)
def markup_ends_in_a_label(c: Candidate) -> float:
    return any(c.search.target.labels.has(h) for name in c.names.own for h in heads_of(name))


@feature(+1, relative=True)
def label_is_exact(c: Candidate) -> float:
    return _labelled(c, c.search.target.labels.has)


@feature(+1)
def icon_matches(c: Candidate) -> float:
    target = c.search.target
    heads = {head for name in c.names.icons for head in heads_of(name)}
    pictured = (" ".join(words_of(icon)) for term in target.meanings for icon in term.icons)
    return any(map(target.labels.has, heads)) or not heads.isdisjoint(pictured)


@feature(-1)
def markup_names_another_term(c: Candidate) -> float:
    """The lexicon knows more attributes than the user asked for."""
    named = {term for name in c.names.own for term in terms_in_markup(name)}
    return not markup_ends_in_a_label(c) and _are_others(named, c.search.target)


@feature(-1)
def label_names_another_term(c: Candidate) -> float:
    target = c.search.target

    def is_other(label: str) -> bool:
        return not target.labels.has(label) and _are_others(terms_named(label), target)

    is_labelled = starts_at_label(c) or cuts_template_words(c)
    return _labelled(c, is_other) if is_labelled else is_other(c.names.heading)


@feature(+1, relative=True)
def markup_around_matches(c: Candidate) -> float:
    return c.search.target.labels.best(c.names.around)


@feature(+1)
def wider_name_matches(c: Candidate) -> float:
    wider = c.search.target.wider_labels
    return max(_labelled(c, wider.match), wider.best(c.names.own))


@feature(-1)
def label_of_another_attribute(c: Candidate) -> float:
    def said(target: Target) -> float:
        units = mean(target.unit_words.match(b.after) for b in c.besides[:3])
        labels = target.labels.best([c.names.heading, *(each.before for each in c.besides[:3])])
        return max(units, labels, target.labels.best(c.names.own))

    return max(0, max(map(said, c.search.target.rivals), default=0) - said(c.search.target))


@feature(+1)
def strongest_sign(c: Candidate) -> float:
    """Several signs say little more than one, and a candidate without any is a guess."""
    target = c.search.target
    form = has_type(c) * (target.kind not in ("text", "number") or bool(target.hints.pattern))
    said = max(label_matches(c), markup_matches(c), markup_ends_in_a_label(c), unit_matches(c))
    return max(said, near_agreement(c), distinct_known_values(c), form, is_sought_as_heading(c))


@feature(+1)
def known_value_stands_alone(c: Candidate) -> float:
    """A known value that is a whole text says more than one that was picked out of it."""
    return 0 if finds_known_values(c) else known_values(c)


@feature(-1)
def has_stray_qualifier(c: Candidate) -> float:
    return mean(
        bool(found - c.search.target.qualifiers - {CURRENT})
        for found in qualifiers_beside(c, c.search.target.kind)
    )


@feature(+1)
def has_wanted_qualifier(c: Candidate) -> float:
    return mean(
        bool(found & (c.search.target.qualifiers or {CURRENT}))
        for found in qualifiers_beside(c, c.search.target.kind)
    )


@feature(+1, relative=True)
def consensus(c: Candidate) -> float:
    """How far it agrees, scope by scope, with the other candidates that fit the knowledge best."""
    votes = c.search.votes
    return mean(
        votes[at][values] / votes[at].total() for at, values in enumerate(c.values) if votes[at]
    )


@feature(0)
def is_url(c: Candidate) -> float:
    return c.column.holds_urls and c.search.target.kind != "url"


@feature(-1, relative=True)
def leaves_list_unparted(c: Candidate) -> float:
    """Its values hold more separators than the known ones do."""
    target = c.search.target
    is_sought = c.is_list or target.is_usually_list
    return is_sought * max(0, holds_separators(c) - target.separator_share)


@feature(-1, relative=True)
def drops_rest_of_list(c: Candidate) -> float:
    """It gives the first of several values that stand together."""
    target = c.search.target
    is_fixed = target.attribute.is_declared or target.kind != "text" or target.is_name
    return 0 if is_fixed else math.sqrt(drops_further_values(c)) * stands_as_a_list(c)


@feature(+1)
def parts_a_sought_list(c: Candidate) -> float:
    target = c.search.target
    return splits(c) * (target.attribute.is_list or target.is_usually_list)


@feature(-1)
def name_repeats(c: Candidate) -> float:
    return c.search.target.is_name * (1 - variety(c))


@feature(+1)
def becomes_usual_list(c: Candidate) -> float:
    return becomes_list(c) * c.search.target.is_usually_list


@feature(+1)
def is_sought_as_heading(c: Candidate) -> float:
    return c.search.target.is_name * share_of_heading(c) * variety(c)


@feature(-1)
def is_heading_of_something_else(c: Candidate) -> float:
    """The heading is the entity's name, so it is no other attribute's value."""
    is_other = not c.search.target.is_name and any(
        other.is_name for other in c.search.target.rivals
    )
    return is_other * (share_of_heading(c) > PARAMETERS.usual)


@feature(0)
def becomes_list(c: Candidate) -> float:
    return c.is_list and not c.search.target.attribute.is_list


SIGNS = FEATURES.signs | offers.FEATURES.signs | TRAITS.signs


def measure(candidates: Sequence[Candidate]) -> Measured:
    return (
        FEATURES.measure(candidates)
        .beside(offers.FEATURES.measure(candidates))
        .beside(measure_traits(candidates))
    )


def _are_others(terms: Collection[Term], target: Target) -> bool:
    return target.meanings.isdisjoint(terms) and any(not term.is_vague for term in terms)


def _labelled(c: Candidate, match: Callable[[str], float]) -> float:
    return max(match(c.names.heading), mean(match(each.before) for each in c.besides))


def qualifiers_beside(c: Candidate, kind: str) -> list[frozenset[str]]:
    if kind == "text":
        return []
    names = " ".join(word for name in c.names.own for word in words_of(name))
    marked = qualifiers_in(kind, names)
    if all(node.is_struck for nodes in c.column.places[0].nodes.values() for node in nodes):
        marked |= {FORMER}
    return [
        marked | qualifiers_in(kind, f"{b.before} {b.after.partition(' ')[0]}") for b in c.besides
    ]
