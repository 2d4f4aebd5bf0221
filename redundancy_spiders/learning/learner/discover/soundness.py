"""The readings that are no candidates at all: labels, scraps of a value, and plumbing."""

from __future__ import annotations

import re

from msgspec.structs import astuple

from redundancy_spiders.learning.learner.discover import features
from redundancy_spiders.learning.learner.discover.furniture import is_a_control
from redundancy_spiders.learning.learner.discover.kinds import kind_in
from redundancy_spiders.learning.learner.knowledge.targets import readings_in
from redundancy_spiders.learning.learner.knowledge.terms import (
    is_unit_of_a_count,
    term_called,
    time_units,
)
from redundancy_spiders.learning.learner.knowledge.words import words_of
from redundancy_spiders.learning.learner.measure import traits
from redundancy_spiders.learning.learner.parameters import PARAMETERS
from redundancy_spiders.learning.learner.propose.candidates import Candidate
from redundancy_spiders.learning.learner.propose.columns import Column, Place
from redundancy_spiders.learning.learner.samples import mean
from redundancy_spiders.learning.learner.select.affixes import PREPOSITIONS
from redundancy_spiders.learning.learner.select.broken_values import (
    breaks_a_value,
    joins_fields,
    straddles_lines,
    takes_a_scrap,
)
from redundancy_spiders.learning.learner.trees.anchors import is_set_off
from redundancy_spiders.tables.domains.lexicon import terms_named
from redundancy_spiders.wrappers.steps.cutting import Before, RemovePrefix, RemoveSuffix
from redundancy_spiders.wrappers.steps.vocabulary import Counted

_CAPITALISED = re.compile(r"(& )?[A-Z][a-z]+")
_ROWS_OF_A_SHEET = 3
"""A headed table with no more rows than this states the facts of one record."""
_RENDER_TIME = re.compile(
    r"\b(?:render|generat|creat|load|execut|process|serv|buil|took|page|template)[\w ]{0,24}:? ?"
    r"(?:\d+ ?ms|\d+[.,]\d+ ?(?:m?s|sec))",
    re.IGNORECASE,
)
_MARKS = ("class", "rel")
_NEIGHBOURS = frozenset({"prev", "previous", "next"})
_START_OF_A_CODE = re.compile(r"[A-Z]+[-_]?")


def is_sound(candidate: Candidate) -> bool:
    faults = (
        _is_template,
        is_a_control,
        _is_miscut,
        breaks_a_value,
        takes_a_scrap,
        joins_fields,
        straddles_lines,
        _is_plumbing,
        _tells_of_the_page,
        _tells_of_one_entry,
        _tells_of_a_neighbour,
        _tells_of_a_picture,
    )
    return not any(fault(candidate) for fault in faults)


def _is_template(candidate: Candidate) -> bool:
    """Its values are the labels of other values."""
    if not candidate.column.parent and _ends_with_colons(candidate.column.places[0]):
        return True
    node = candidate.column.places[0].first
    if not candidate.search.site.records and node.tag == "dt" and 2 * traits.variety(candidate) < 1:
        return True
    if 2 * mean(value.casefold() in PREPOSITIONS for value in candidate.flat) > 1:
        return True
    cuts = (step.text.strip() for step in candidate.column.rule.steps if isinstance(step, Before))
    is_marked = any(map(is_set_off, node.texts[:1])) or (candidate.is_list and ":" in cuts)
    if (is_marked or node.is_chrome) and 2 * traits.list_holds_template_text(candidate) > 1:
        return True
    if not all(terms_named(value) and not value.isdigit() for value in candidate.flat):
        return False
    is_value = features.label_is_a_term(candidate) and not is_marked
    return not is_value and not features.values_are_known(candidate)


def _ends_with_colons(place: Place) -> bool:
    firsts = (nodes[0].text for nodes in place.nodes.values())
    return not place.attribute and 2 * mean(text.endswith((":", "：")) for text in firsts) > 1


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
    labels = [s.text for s in steps if isinstance(s, RemovePrefix) and term_called(s.text)]
    return not kind and any(_CAPITALISED.fullmatch(a) and a not in labels for a in affixes)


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


def _is_plumbing(candidate: Candidate) -> bool:
    """An HTML attribute must be called something, such as a price."""
    names = [term for term in features.names(candidate) if not term.is_vague]
    if candidate.column.places[0].attribute == "class":
        return not features.spells_a_rating(candidate)
    is_hook = all(twin.places[0].attribute == "value" or _is_data(twin) for twin in candidate.twins)
    return is_hook and not names


def _is_data(column: Column) -> bool:
    return (column.places[0].attribute or "").startswith("data-")


def _tells_of_the_page(candidate: Candidate) -> bool:
    """It stands in the site's footer, or says how long the page took to make."""
    if candidate.search.site.records:
        return False
    nodes = [place.first for twin in candidate.twins for place in twin.places]
    inner = [node for node in nodes if node.size <= 2 * min(each.size for each in nodes)]
    around = [{each.tag for each in (node, *node.ancestors())} for node in inner]
    if all("footer" in tags and tags.isdisjoint(("article", "main")) for tags in around):
        return True
    node = candidate.column.places[0].first
    line = node.parent if node.parent and node.parent.size <= 2 * PARAMETERS.longest_label else node
    return line.size <= PARAMETERS.long_text and bool(_RENDER_TIME.search(line.text))


def _tells_of_one_entry(candidate: Candidate) -> bool:
    """Of a list that the page holds: one of its reviews or related things, or a row of a table."""
    place, site = candidate.column.places[0], candidate.search.site
    if site.records or traits.stands_as_a_list(candidate):
        return False
    row = next((n for n in (place.first, *place.first.ancestors()) if n.tag == "tr"), None)
    label = place.route.labels.get(place.first.tree)
    if row and row.element is not None and not (label and row in label.ancestors()):
        is_long = row.parent is not None and len(row.parent.children) > _ROWS_OF_A_SHEET
        if is_long and site.scopes[row.tree.scope].column_headings(row.element):
            return True
    is_labelled = features.follows_a_set_off_label(candidate)
    return not is_labelled and 2 * traits.is_in_a_repeated_box(candidate) > 1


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
    if traits.is_shown(candidate):
        return False
    holders = (*candidate.names.own, *candidate.names.around[-2:])
    named = (term for name in holders for word in words_of(name) for term in terms_named(word))
    return any(term.form == "picture" for term in named)
