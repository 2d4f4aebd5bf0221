"""The features of a candidate that need no knowledge: its place, its values and its rule."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice, pairwise, takewhile
from statistics import median

from redundancy_spiders.learning.learner.knowledge.targets import (
    holds_separator,
    shape_of,
    shares_of_shapes,
)
from redundancy_spiders.learning.learner.measuring import Features, Measured
from redundancy_spiders.learning.learner.parameters import PARAMETERS
from redundancy_spiders.learning.learner.propose.candidates import Candidate
from redundancy_spiders.learning.learner.propose.cuts import inner_labels
from redundancy_spiders.learning.learner.samples import mean
from redundancy_spiders.learning.learner.trees.nodes import TEXT, Node
from redundancy_spiders.tables.domains.lexicon import forms
from redundancy_spiders.values.phrases import phrase_key
from redundancy_spiders.values.placeholders import PLACEHOLDERS
from redundancy_spiders.wrappers.steps import cutting, reading, vocabulary

TRAITS: Features[Candidate] = Features()
trait = TRAITS.add

OPENING = 40
"""The characters of a value in which its number is sought."""
_FEW = 5
_VALUES_READ = 20
_MARKED_PART = 200
_SIBLINGS_COMPARED = 20
_FIELD_MARK = re.compile(r" [-–—|/•·] |: |(?<=^\d)\. |(?<=^\d\d)\. | \((?=\d)")
_LIST_MARK = re.compile(r"(?<!\d), ?|; | [/|·•] |[、，]| and ")
_LONGEST_LIST = 500
_OPEN_NUMBER = re.compile(r"\D{0,3}\d+[.,]")
_TIDYING = cutting.Split | vocabulary.SplitNames | cutting.Drop


def measure_traits(candidates: Sequence[Candidate]) -> Measured:
    """Several attributes consider the same column, and it is measured once."""
    rows = [c.search.site.recall((TRAITS, c.identity, *c.twins), TRAITS.row, c) for c in candidates]
    return TRAITS.of_rows(rows)


@trait(0)
def has_steady_label(c: Candidate) -> float:
    """A rule that counts positions slips to other rows, and then its label changes."""
    return _steadiness([each.before for each in c.besides])


@trait(0)
def has_steady_follower(c: Candidate) -> float:
    return _steadiness([each.follower for each in c.besides])


@trait(0)
def is_on_result_page(c: Candidate) -> float:
    return c.search.site.records is not None


@trait(0, relative=True)
def is_in_title(c: Candidate) -> float:
    scopes = c.search.site.scopes
    return mean(
        phrase_key(values[0]) in scopes[at].title for at, values in enumerate(c.values) if values
    )


@trait(0, relative=True)
def share_of_title(c: Candidate) -> float:
    return c.search.site.echo(c.column)


@trait(0)
def share_of_heading(c: Candidate) -> float:
    shares = []
    for scope, values in zip(c.search.site.scopes, c.values, strict=True):
        if values and scope.heading:
            key, heading = phrase_key(values[0]), phrase_key(scope.heading.text)
            shares.append(len(key) / len(heading) if key and key in heading else 0)
    return mean(shares)


@trait(-1)
def distance_from_heading(c: Candidate) -> float:
    return min(map(c.search.site.distance, c.twins))


@trait(0)
def is_shown(c: Candidate) -> float:
    return any(map(c.search.site.is_shown, c.twins))


@trait(-1)
def is_in_menu_or_footer(c: Candidate) -> float:
    return all(place.first.is_chrome for twin in c.twins for place in twin.places)


@trait(0)
def is_link_text(c: Candidate) -> float:
    return any(p.first.tag == "a" and not p.attribute for twin in c.twins for p in twin.places)


@trait(+1)
def places_that_agree(c: Candidate) -> float:
    """How many parts of a page give these very values."""
    spots = {
        (p.first.tree.source, p.first.first_text, p.attribute) for t in c.twins for p in t.places
    }
    return math.log(len(spots))


# What its values are like.


@trait(+1, relative=True)
def coverage(c: Candidate) -> float:
    return c.filled / len(c.values)


@trait(0)
def variety(c: Candidate) -> float:
    return (len(set(filter(None, c.values))) - 1) / max(c.filled - 1, 1)


@trait(0)
def is_constant(c: Candidate) -> float:
    return c.filled > 1 and len(set(filter(None, c.values))) == 1


@trait(0)
def repeats_some_values(c: Candidate) -> float:
    """As a category does. A name never does, and the template always."""
    return 4 * variety(c) * (1 - variety(c))


@trait(0)
def length(c: Candidate) -> float:
    return math.log(median(map(len, c.flat)) + 1)


@trait(0)
def share_of_digits(c: Candidate) -> float:
    return mean(
        sum(map(str.isdigit, value[:OPENING])) / len(value[:OPENING])
        for value in c.flat[:_VALUES_READ]
    )


@trait(+1, relative=True)
def evenness_of_shape(c: Candidate) -> float:
    return sum(share**2 for share in shares_of_shapes(c.flat).values())


@trait(-1)
def outliers_in_length(c: Candidate) -> float:
    usual = length(c)
    return mean(abs(math.log(len(value) + 1) - usual) > 1 for value in c.flat)


@trait(-1)
def holds_labels(c: Candidate) -> float:
    labels = (
        inner_labels(list(dict.fromkeys(c.flat))[:_VALUES_READ]) if len(set(c.flat)) > 1 else []
    )
    return mean(
        value.endswith(":") or any(f"{each}:" in value for each in labels)
        for value in (each.replace("：", ":") for each in c.flat)
    )


@trait(-1)
def holds_several_lines(c: Candidate) -> float:
    if c.column.rule.paragraphs or c.search.target.attribute.type != "text":
        return 0
    return mean("\n" in text for at in range(len(c.values)) for text in c.column.texts(at)[:1])


@trait(0)
def shares_first_word(c: Candidate) -> float:
    return _steadiness(
        [value.split()[0] for value in dict.fromkeys(c.flat) if " " in value] or [""]
    ) * _worded(c)


@trait(0)
def shares_last_word(c: Candidate) -> float:
    return _steadiness(
        [value.split()[-1] for value in dict.fromkeys(c.flat) if " " in value] or [""]
    ) * _worded(c)


@trait(-1)
def is_ragged(c: Candidate) -> float:
    """A cut through the middle of something leaves a lone bracket, or a mark at an end."""
    return mean(
        v.count("(") != v.count(")") or v[0] in "-–/.)(" or v[-1] in "-–/&(" for v in c.flat
    )


@trait(-1)
def is_clipped(c: Candidate) -> float:
    return mean(value.endswith(("...", "…")) for value in c.flat)


@trait(-1)
def is_placeholder(c: Candidate) -> float:
    return mean(value.casefold() in PLACEHOLDERS for value in c.flat)


@trait(0)
def holds_separators(c: Candidate) -> float:
    return mean(map(holds_separator, c.flat))


@trait(0)
def holds_notes(c: Candidate) -> float:
    return mean("(" in value for value in c.flat)


@trait(-1)
def holds_a_steady_mark(c: Candidate) -> float:
    """A mark that nearly every value holds is the template's, and parts two fields."""
    distinct = set(c.flat)
    if len(distinct) < 3 or c.column.rule.paragraphs:
        return 0
    counts = Counter(
        mark for value in distinct for mark in set(_FIELD_MARK.findall(value[:_MARKED_PART]))
    )
    return max(counts.values(), default=0) >= PARAMETERS.nearly_all * len(distinct)


@trait(-1)
def is_part_of_a_number(c: Candidate) -> float:
    """Markup may part the digits of `9.6`."""
    nodes = [found[0] for found in islice(c.column.places[0].nodes.values(), _FEW)]
    if c.column.places[0].attribute or not c.flat[0][0].isdigit():
        return 0
    before = (node.tree.texts[node.first_text - 1].text for node in nodes if node.first_text)
    is_tail = mean(bool(_OPEN_NUMBER.fullmatch(text)) for text in before)
    return max(is_tail, mean(bool(_OPEN_NUMBER.fullmatch(value)) for value in c.flat))


@trait(-1)
def is_in_a_repeated_box(c: Candidate) -> float:
    """It picks one of a page's reviews or related cards, which tell of something else."""
    if c.search.site.records:
        return 0
    firsts = ([nodes[0] for nodes in islice(t.places[0].nodes.values(), _FEW)] for t in c.twins)
    return min(mean(map(_is_in_repeated_box, nodes)) for nodes in firsts)


# Lists.


@trait(-1)
def list_holds_template_text(c: Candidate) -> float:
    """Such as a button's, which every record has beside its own values."""
    counts = Counter(value for values in c.values for value in values)
    if counts.total() == c.filled or c.filled < _FEW:
        return 0
    return sum(n for n in counts.values() if n >= PARAMETERS.usual * c.filled) / counts.total()


@trait(-1)
def leaves_out_fellows(c: Candidate) -> float:
    """In some scopes more nodes like its own follow, so it reads only the head of a list."""
    place = c.column.places[0]
    lasts = [nodes[-1] for nodes in islice(place.nodes.values(), _SIBLINGS_COMPARED)]
    counts = [_fellows_after(node) for node in lasts if not place.attribute]
    is_list = len(set(counts)) > 1 or is_link_text(c)
    return math.sqrt(mean(map(bool, counts))) if is_list else 0


@trait(-1)
def holds_a_list(c: Candidate) -> float:
    """Its values are still to be split."""
    pieces = [_LIST_MARK.split(value) for value in c.flat if len(value) < _LONGEST_LIST]
    return _likeness_to_lists(pieces) if not c.column.holds_urls else 0


@trait(+1)
def splits_a_true_list(c: Candidate) -> float:
    return _likeness_to_lists([values for values in c.values if values]) if splits(c) else 0


@trait(0, relative=True)
def values_in_a_scope(c: Candidate) -> float:
    return math.log(mean(len(values) for values in c.values if values))


@trait(0)
def drops_further_values(c: Candidate) -> float:
    scopes = (at for at, values in enumerate(c.values) if values and not c.is_list)
    return mean(len(set(c.column.values(at))) > 1 for at in scopes)


@trait(-1)
def list_is_scattered(c: Candidate) -> float:
    """The values of one attribute stand together."""
    lists = (nodes for nodes in c.column.places[0].nodes.values() if c.is_list and len(nodes) > 1)
    gaps = (
        (nodes[-1].first_text - nodes[0].first_text - sum(n.text_count for n in nodes[:-1]))
        / (len(nodes) - 1)
        for nodes in lists
    )
    return math.log1p(max(0, mean(gaps)))


@trait(0)
def stands_as_a_list(c: Candidate) -> float:
    """Where it reaches several nodes, they are alike and follow each other closely."""
    lists = [nodes for nodes in c.column.places[0].nodes.values() if len(nodes) > 1]
    pairs = (pair for nodes in lists[: 2 * _FEW] for pair in pairwise(nodes[:_FEW]))
    return mean(_are_fellows(one, other) for one, other in pairs)


@trait(-1)
def list_is_mixed(c: Candidate) -> float:
    """Its values are fields of different kinds: the first looks alike from scope to scope."""
    lists = [values for values in c.values if len(values) > 1]
    within = mean(
        shape_of(values[0]) != shape_of(value) for values in lists for value in values[1:_FEW]
    )
    firsts = pairwise(shape_of(values[0]) for values in lists)
    return max(0, within - mean(one != other for one, other in firsts))


@trait(-1)
def list_is_of_fixed_length(c: Candidate) -> float:
    lengths = {len(values) for values in c.values if values}
    return len(lengths) == 1 and lengths != {1} and c.filled > 2


# What its rule leans on.


@trait(-1, relative=True)
def fragility(c: Candidate) -> float:
    return math.log1p(c.column.route.fragility)


@trait(-1)
def positions(c: Candidate) -> float:
    return min(c.column.route.positions, 4)


@trait(0)
def starts_at_label(c: Candidate) -> float:
    return any(place.route.is_labelled for twin in c.twins for place in twin.places)


@trait(0)
def reads_attribute(c: Candidate) -> float:
    return c.column.places[0].attribute not in (None, "content")


@trait(0)
def reads_data(c: Candidate) -> float:
    return bool(c.column.rule.path)


@trait(0)
def reads_bare_text(c: Candidate) -> float:
    """A text node alone loses whatever some records put in a tag."""
    return all(place.first.element is None for twin in c.twins for place in twin.places)


@trait(0)
def reads_paragraphs(c: Candidate) -> float:
    return c.column.rule.paragraphs


@trait(0)
def has_fallback(c: Candidate) -> float:
    return len(c.columns) > 1


@trait(-1)
def cuts(c: Candidate) -> float:
    return sum(not isinstance(step, _TIDYING) for step in c.column.rule.steps)


@trait(-1)
def cut_loses_scopes(c: Candidate) -> float:
    return max(0, 1 - c.filled / len(c.column.places[0].nodes))


@trait(-1)
def size_of_its_element(c: Candidate) -> float:
    """In texts. A value that is cut out of a whole block is the first that happens to fit."""
    return 0 if c.column.rule.paragraphs else math.log(max(c.column.places[0].first.text_count, 1))


@trait(0)
def cuts_at_a_mark(c: Candidate) -> float:
    return len(_marks(c))


@trait(-1)
def cuts_between_words(c: Candidate) -> float:
    return any(mark.strip().isalpha() or mark == " " for mark in _marks(c))


@trait(0)
def cuts_template_words(c: Candidate) -> float:
    return _has_step(c, cutting.RemovePrefix, cutting.RemoveSuffix, vocabulary.Labelled)


@trait(0)
def cuts_notes(c: Candidate) -> float:
    return _has_step(c, cutting.RemoveNotes)


@trait(0)
def splits(c: Candidate) -> float:
    return _has_step(c, cutting.Split, vocabulary.SplitNames)


@trait(0)
def takes_or_joins(c: Candidate) -> float:
    return _has_step(c, cutting.Take, cutting.Join)


@trait(0)
def finds_type(c: Candidate) -> float:
    return _has_step(c, reading.Find, vocabulary.Counted)


@trait(0)
def finds_known_values(c: Candidate) -> float:
    return _has_step(c, vocabulary.OneOf)


@trait(0)
def follows_known_values(c: Candidate) -> float:
    return _has_step(c, vocabulary.FirstWord)


@trait(+1)
def reach_of_cuts(c: Candidate) -> float:
    """The least share of scopes that one of its cuts changes. A template's mark is in all."""
    filled = [at for at, values in enumerate(c.values) if values]
    shares = (
        mean(column.texts(at) != column.parent.texts(at) for at in filled)
        for column in c.column.lineage()
        if column.parent and not isinstance(column.cut_steps[-1], _TIDYING)
    )
    return min(shares, default=1)


@trait(-1)
def cut_makes_values_alike(c: Candidate) -> float:
    """What it cuts away told values apart, so it was no part of the template."""
    if not _marks(c) or not c.is_list:
        return 0
    before = sum(len(set(c.column.origin.texts(at))) for at in c.column.probes)
    return max(0, 1 - sum(len(c.values[at]) for at in c.column.probes) / max(before, 1))


@trait(0)
def counts_the_records(c: Candidate) -> float:
    return _counting([values[0] for values in c.values if values])


@trait(-1)
def opens_with_a_counter(c: Candidate) -> float:
    """As `3. Fargo` does."""
    return _counting([v[0].partition(" ")[0] if " " in v[0] else "" for v in c.values if v])


@trait(0)
def share_left_by_cuts(c: Candidate) -> float:
    whole = sum(len(text) for at in c.column.probes for text in c.column.origin.texts(at))
    return sum(len(text) for at in c.column.probes for text in c.column.texts(at)) / max(whole, 1)


def finds_known_words(c: Candidate) -> bool:
    return _has_step(c, vocabulary.OneOf, vocabulary.FirstWord)


def _are_fellows(one: Node, other: Node) -> bool:
    between = one.tree.texts[one.last_text : other.first_text]
    classes = {None if node.element is None else node.element.get("class") for node in (one, other)}
    return (
        one.tag not in ("td", TEXT) and len(classes) == 1 and sum(n.size for n in between) <= _FEW
    )


def _fellows_after(node: Node) -> int:
    later = (each for each in node.later_siblings() if not _is_separator(each))
    run = [node, *islice((each for each in later if each.size and not each.is_hidden), _FEW)]
    return sum(takewhile(bool, (a.tag == b.tag and _are_fellows(a, b) for a, b in pairwise(run))))


def _counting(texts: Sequence[str]) -> float:
    """The share of texts that are numbers, each a little above the one before."""
    digits = (text.strip(".#)") for text in texts if len(text) <= _FEW)
    numbers = [int(each) for each in digits if each.isdecimal()]
    return sum(0 < later - earlier <= _FEW for earlier, later in pairwise(numbers)) / len(texts)


def _is_separator(node: Node) -> bool:
    return node.size <= _FEW and (node.tag == TEXT or not any(map(str.isalnum, node.text)))


def _likeness_to_lists(lists: Sequence[Sequence[str]]) -> float:
    """A list's entries are people, or turn up at other positions. An address's parts do neither."""
    longer = [entries[:_FEW] for entries in lists if len(entries) > 1]
    positions = Counter(entry for entry, _ in {(e, n) for es in lists for n, e in enumerate(es)})
    alike = (
        all(map(forms()["person"].fullmatch, entries))
        or any(positions[entry] > 1 and not entry.isdigit() for entry in entries)
        for entries in longer
    )
    return sum(alike) / (len(longer) + 1)


def _is_in_repeated_box(node: Node) -> bool:
    for box in node.ancestors():
        if box.text_count > PARAMETERS.most_texts or box.parent is None:
            return False
        if box.text_count > 2 and box.tag not in ("tr", "span", "a") and box.element is not None:
            style = box.element.get("class")
            alike = (
                other.tag == box.tag and other.element.get("class") == style
                for other in box.parent.children[:_SIBLINGS_COMPARED]
                if other.element is not None and abs(other.text_count - box.text_count) <= 2
            )
            if sum(alike) > (1 if box.tag in ("li", "article") else 2):
                return True
    return False


def _steadiness(texts: list[str]) -> float:
    counts = Counter(text for text in texts if text)
    return (max(counts.values(), default=1) - 1) / max(len(texts) - 1, 1)


def _worded(c: Candidate) -> float:
    return mean(" " in value for value in c.flat)


def _marks(c: Candidate) -> list[str]:
    kinds = cutting.After | cutting.AfterLast | cutting.Before | cutting.BeforeLast
    return [step.text for step in c.column.rule.steps if isinstance(step, kinds)]


def _has_step(c: Candidate, *kinds: type) -> bool:
    return any(isinstance(step, kinds) for step in c.column.rule.steps)
