"""The discovered columns that nobody wants, whatever their features.

Labels say which few columns a person kept, and little about why the others were left. So these
faults cannot be fitted.
"""

from __future__ import annotations

import re

from msgspec.structs import astuple

from redundancy_spiders.domains.lexicon import terms_named
from redundancy_spiders.learner.discover import features
from redundancy_spiders.learner.discover.kinds import kind_in
from redundancy_spiders.learner.discover.search import Discovery
from redundancy_spiders.learner.knowledge.targets import readings_in
from redundancy_spiders.learner.knowledge.terms import (
    is_unit_of_a_count,
    term_called,
    time_units,
)
from redundancy_spiders.learner.knowledge.words import words_of
from redundancy_spiders.learner.measure import traits
from redundancy_spiders.learner.parameters import PARAMETERS
from redundancy_spiders.learner.propose.candidates import Candidate
from redundancy_spiders.learner.propose.columns import Column, Place
from redundancy_spiders.learner.propose.site import Site
from redundancy_spiders.learner.samples import mean
from redundancy_spiders.learner.select.miscuts import (
    breaks_a_value,
    joins_fields,
    reads_a_footnote,
    straddles_lines,
    takes_a_scrap,
)
from redundancy_spiders.learner.select.trimmings import PREPOSITIONS
from redundancy_spiders.learner.trees.anchors import is_set_off
from redundancy_spiders.learner.trees.nodes import TEXT, Node
from redundancy_spiders.wrappers.steps.cutting import RemovePrefix, RemoveSuffix
from redundancy_spiders.wrappers.steps.vocabulary import Counted

_CAPITALISED = re.compile(r"(& )?[A-Z][a-z]+")
_MARKS = ("class", "rel")
_NEIGHBOURS = frozenset({"prev", "previous", "next"})
_START_OF_A_CODE = re.compile(r"[A-Z]+[-_]?")


def discoverable(site: Site) -> list[Candidate]:
    found = Discovery(site).candidates if len(site.scopes) > 1 else []
    faults = (
        _is_template,
        _holds_its_label,
        _is_miscut,
        breaks_a_value,
        takes_a_scrap,
        joins_fields,
        reads_a_footnote,
        straddles_lines,
        _is_fragment,
        _is_mixed,
        _is_plumbing,
        _is_foreign,
        _tells_of_a_neighbour,
        _tells_of_a_picture,
    )
    return [
        each
        for each in found
        if len(set(filter(None, each.values))) > 1
        if features.is_key_of_record(each) or not any(fault(each) for fault in faults)
    ]


def _is_template(candidate: Candidate) -> bool:
    """Its values are the labels of other values."""
    if not candidate.column.parent and _ends_with_colons(candidate.column.places[0]):
        return True
    if 2 * mean(value.casefold() in PREPOSITIONS for value in candidate.flat) > 1:
        return True
    if not all(terms_named(value) and not value.isdigit() for value in candidate.flat):
        return False
    is_marked = any(map(is_set_off, candidate.column.places[0].first.texts[:1]))
    is_value = features.label_is_a_term(candidate) and not is_marked
    return not is_value and not features.values_are_known(candidate)


def _ends_with_colons(place: Place) -> bool:
    firsts = (nodes[0].text for nodes in place.nodes.values())
    return not place.attribute and 2 * mean(text.endswith((":", "：")) for text in firsts) > 1


def _holds_its_label(candidate: Candidate) -> bool:
    is_long_text = candidate.column.rule.paragraphs
    return not is_long_text and traits.holds_labels(candidate) >= PARAMETERS.nearly_all


def _is_miscut(candidate: Candidate) -> bool:
    """Whether a cut goes through a value: `2h 22m`, `$5`, or a publisher that ends in `Press`."""
    steps, kind = candidate.column.rule.steps, kind_in(candidate)
    units = [unit for step in steps if isinstance(step, Counted) for unit in step.units]
    if units and (not all(map(is_unit_of_a_count, units)) or _is_cut_from_a_price(candidate)):
        return True
    affixes = [astuple(s)[0] for s in steps if isinstance(s, RemovePrefix | RemoveSuffix)]
    if any(affix.split()[0] in time_units() for affix in affixes if affix.strip()):
        return True
    if affixes and not kind and _is_cut_from_a_word(candidate):
        return True
    if any(map(_START_OF_A_CODE.fullmatch, affixes)) and kind == "number":
        return True
    if kind != "money" and affixes and readings_in("money", f"{affixes[0]}1"):
        return True
    return not kind and any(_CAPITALISED.fullmatch(a) and not term_called(a) for a in affixes)


def _is_cut_from_a_word(candidate: Candidate) -> bool:
    """Scripts that leave no space between words are not judged."""
    first, texts = candidate.first_reading
    value = re.escape(first)
    glued = re.compile(rf"[A-Za-z/](?=[A-Za-z0-9]){value}|{value}(?<=[A-Za-z0-9])[A-Za-z]")
    apart = re.compile(rf"(?<![A-Za-z/]){value}(?![A-Za-z])")
    return any(map(glued.search, texts)) and not any(map(apart.search, texts))


def _is_cut_from_a_price(candidate: Candidate) -> bool:
    value, texts = candidate.first_reading
    return any(r.text.endswith(value) for text in texts for r in readings_in("money", text))


def _is_fragment(candidate: Candidate) -> bool:
    """The head of a labelled list, a paragraph of a text, or an amount without its currency."""
    if traits.starts_at_label(candidate) and 2 * traits.leaves_out_fellows(candidate) > 1:
        return True
    node = candidate.column.places[0].first
    if node.parent is None or candidate.column.places[0].attribute:
        return False
    if node.tag == TEXT and kind_in(candidate) == "number":
        whole = node.parent.text
        return any(reading.text == whole for reading in readings_in("money", whole))
    if node.tag != "p" or candidate.column.rule.paragraphs or not features.is_prose(candidate):
        return False
    firsts = (nodes[0] for nodes in candidate.column.places[0].nodes.values())
    if all(map(_is_only_paragraph, firsts)):
        return False
    long_texts = (c for c in candidate.search.candidates if c.column.rule.paragraphs)
    return any(each.column.places[0].first is node.parent for each in long_texts)


def _is_only_paragraph(node: Node) -> bool:
    """Of any length, among its siblings."""
    others = (each for each in node.parent.children if each is not node) if node.parent else ()
    return all(each.size <= PARAMETERS.longest_label for each in others if each.tag == node.tag)


def _is_mixed(candidate: Candidate) -> bool:
    """A list whose entries are different fields, as are the two of `Leeds, UK`."""
    pairs = mean(len(values) == 2 for values in candidate.values if values)
    is_pair = traits.splits(candidate) and pairs >= PARAMETERS.nearly_all
    return candidate.is_list and bool(is_pair or 2 * traits.list_is_mixed(candidate) > 1)


def _is_plumbing(candidate: Candidate) -> bool:
    """A link or an HTML attribute must be called something, such as a website or a price."""
    names = [term for term in features.names(candidate) if not term.is_vague]
    if features.is_other_link(candidate):
        return not any(term.type == "url" for term in names)
    if candidate.column.places[0].attribute == "class":
        return not features.spells_a_rating(candidate)
    is_hook = all(twin.places[0].attribute == "value" or _is_data(twin) for twin in candidate.twins)
    return is_hook and not names and not candidate.column.holds_urls


def _is_data(column: Column) -> bool:
    return (column.places[0].attribute or "").startswith("data-")


def _is_foreign(candidate: Candidate) -> bool:
    """It tells of one of the page's reviews or related things."""
    is_own = features.follows_a_set_off_label(candidate) or traits.stands_as_a_list(candidate)
    return not is_own and 2 * traits.is_in_a_repeated_box(candidate) > 1


def _tells_of_a_neighbour(candidate: Candidate) -> bool:
    """It stands in the link to the previous record or to the next."""
    node = candidate.column.places[0].first
    inner = node.texts[0] if node.text_count == 1 else node
    link = next((each for each in (inner, *inner.ancestors()) if each.tag == "a"), None)
    if link is None or candidate.search.site.records:
        return False
    holders = (each.element for each in (link, link.parent) if each)
    marks = (each.get(name, "") for each in holders if each is not None for name in _MARKS)
    return any(not _NEIGHBOURS.isdisjoint(words_of(mark)) for mark in marks)


def _tells_of_a_picture(candidate: Candidate) -> bool:
    """As its width does, which no reader sees."""
    if candidate.column.holds_urls or traits.is_shown(candidate):
        return False
    holders = (*candidate.names.own, *candidate.names.around[-2:])
    named = (term for name in holders for word in words_of(name) for term in terms_named(word))
    return any(term.form == "picture" for term in named)
