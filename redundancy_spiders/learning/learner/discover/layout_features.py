"""Features of how a candidate lies in the template: whether it takes one slot whole, and which."""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby, pairwise

from redundancy_spiders.learning.learner.discover.layout import (
    SCOPES_READ,
    SLOT_DEPTH,
    Layout,
    block_of,
    joint_of,
    position_of,
)
from redundancy_spiders.learning.learner.knowledge.targets import readings_in
from redundancy_spiders.learning.learner.measuring import Features
from redundancy_spiders.learning.learner.parameters import PARAMETERS
from redundancy_spiders.learning.learner.samples import mean, spread
from redundancy_spiders.learning.learner.select.broken_values import surroundings
from redundancy_spiders.learning.learner.trees.nodes import Node
from redundancy_spiders.values.phrases import phrase_key
from redundancy_spiders.wrappers.steps import Step
from redundancy_spiders.wrappers.steps.cutting import RemovePrefix
from redundancy_spiders.wrappers.steps.vocabulary import Labelled

_DIGITS = re.compile(r"\d+")
_COLONS = (":", "：")
_CLOCK = r"\d\d?[:h]\d\d(?::\d\d)? ?(?:[AaPp]\.?[Mm]\.?)?"

FEATURES: Features[Layout] = Features()
feature = FEATURES.add


@feature(+1)
def keeps_to_its_slot(each: Layout) -> float:
    return max(each.slots.values(), default=0) / max(len(each.texts), 1)


@feature(0)
def share_of_its_slot(each: Layout) -> float:
    """Of the records that fill the slot."""
    return min(each.candidate.filled / max(len({t.tree for t in each.slot_texts}), 1), 2)


@feature(0)
def texts_in_its_slot(each: Layout) -> float:
    return len(each.slot_texts) / max(len({text.tree for text in each.slot_texts}), 1)


@feature(0)
def texts_in_a_value(each: Layout) -> float:
    return mean(map(len, each.texts)) / mean(len(v) for v in each.candidate.values if v)


@feature(0)
def slots_in_a_value(each: Layout) -> float:
    return mean(len(set(map(each.template.slots.get, texts))) for texts in each.texts)


@feature(0)
def blocks_in_a_value(each: Layout) -> float:
    return mean(len(set(map(block_of, texts))) for texts in each.texts)


@feature(0)
def share_of_its_block(each: Layout) -> float:
    return mean(sum(t.size for t in ts) / max(block_of(ts[0]).size, 1) for ts in each.texts)


@feature(-1)
def holds_fixed_text(each: Layout) -> float:
    return mean(any(map(each.template.is_fixed, texts)) for texts in each.texts)


@feature(0)
def varying_texts(each: Layout) -> float:
    return mean(sum(not each.template.is_fixed(text) for text in texts) for texts in each.texts)


@feature(-1)
def glues_texts(each: Layout) -> float:
    """Elements that only a style sheet sets apart."""
    joints = (
        any(a.text[-3:] + b.text[:3] in " ".join(each.candidate.values[a.tree.scope]) for a, b in p)
        for p in map(pairwise, each.texts)
    )
    return mean(joints)


@feature(0)
def leaves_a_head(each: Layout) -> float:
    return mean(bool(head) for head, _ in each.margins)


@feature(0)
def leaves_a_tail(each: Layout) -> float:
    return mean(bool(tail) for _, tail in each.margins)


@feature(0)
def variety_of_heads(each: Layout) -> float:
    return _variety([head for head, _ in each.margins])


@feature(0)
def variety_of_tails(each: Layout) -> float:
    return _variety([tail for _, tail in each.margins])


@feature(0)
def variety_of_wording(each: Layout) -> float:
    """Apart from its numbers."""
    return _variety([_DIGITS.sub("", phrase_key(value)) for value in each.candidate.flat])


@feature(0)
def distinct_values(each: Layout) -> float:
    return math.log(len(set(filter(None, each.candidate.values))))


@feature(0)
def records_seen(each: Layout) -> float:
    return math.log(each.template.size)


@feature(0)
def commonness_of_its_texts(each: Layout) -> float:
    """The share of the records that have the same text, wherever."""
    return mean(each.template.printed[texts[0].text] for texts in each.texts) / each.template.size


@feature(0)
def times_in_its_record(each: Layout) -> float:
    """How often the record's texts have its value."""
    scopes, values = each.candidate.search.site.scopes, each.candidate.values
    keys = ((scopes[at].tree.letters, phrase_key(values[at][0])) for at in each.scopes)
    return mean(min(letters.count(key), SLOT_DEPTH) for letters, key in keys if key)


@feature(0)
def texts_in_its_record(each: Layout) -> float:
    return math.log1p(len(each.place.first.tree.texts))


@feature(0)
def is_in_a_link(each: Layout) -> float:
    return each.is_within("a")


@feature(0)
def is_in_a_heading(each: Layout) -> float:
    return each.is_within("h1", "h2", "h3", "h4", "h5", "h6")


@feature(0)
def is_in_a_paragraph(each: Layout) -> float:
    return each.is_within("p")


@feature(0)
def is_in_a_list_entry(each: Layout) -> float:
    return mean(any(node.tag in ("li", "dd") for node in ns[:-1][:2]) for ns in each.holders)


@feature(0)
def is_emphasised(each: Layout) -> float:
    return each.is_within("b", "strong", "em", "i", "mark")


@feature(0)
def is_struck(each: Layout) -> float:
    return each.place.first.is_struck


@feature(0)
def share_of_its_cell(each: Layout) -> float:
    cells = ((ts, next((n for n in ts[0].ancestors() if n.tag == "td"), None)) for ts in each.texts)
    return mean(sum(text.size for text in ts) / cell.size for ts, cell in cells if cell)


@feature(0)
def reads_a_description(each: Layout) -> float:
    return each.place.attribute in ("title", "alt", "aria-label")


@feature(0)
def reads_a_declaration(each: Layout) -> float:
    return each.place.attribute in ("content", "datetime")


@feature(0)
def reads_a_class(each: Layout) -> float:
    return each.place.attribute == "class"


@feature(0)
def is_on_an_empty_element(each: Layout) -> float:
    """As a row of stars is, which has its rating only in an attribute."""
    return not each.place.first.size


@feature(0)
def runs_on_from_a_value(each: Layout) -> float:
    return mean(j.is_inline and not j.is_fixed for j in each.before)


@feature(0)
def runs_on_into_a_value(each: Layout) -> float:
    return mean(j.is_inline and not j.is_fixed for j in each.after)


@feature(0)
def follows_fixed_text(each: Layout) -> float:
    return mean(j.is_inline and j.is_fixed for j in each.before)


@feature(0)
def precedes_fixed_text(each: Layout) -> float:
    return mean(j.is_inline and j.is_fixed for j in each.after)


@feature(+1)
def is_all_after_a_label(each: Layout) -> float:
    """From a label's colon to the end of its line, or to the next label."""
    cuts = [twin.rule.steps for twin in each.candidate.twins]
    if any(len(steps) == 1 and _cuts_a_label(steps[0]) for steps in cuts):
        return 1 - runs_on_into_a_value(each)
    is_labelled = mean(j.mark in _COLONS and each.template.is_label(j.text) for j in each.before)
    return (() in cuts) * is_labelled * (1 - runs_on_into_a_value(each))


@feature(0)
def leaves_values_unread(each: Layout) -> float:
    """The logarithm of how many letters it leaves of its texts, where those differ by record."""
    sides = zip(*each.margins, strict=True)
    return math.log1p(sum(_variety(side) * mean(map(len, side)) for side in sides))


@feature(-1)
def has_a_fellow_beside_it(each: Layout) -> float:
    return mean(a.is_fellow or b.is_fellow for a, b in zip(each.before, each.after, strict=True))


@feature(-1)
def meets_a_comma(each: Layout) -> float:
    joints = zip(each.before, each.after, strict=True)
    return mean(any(j.is_inline and j.mark in (",", "-", "–") for j in pair) for pair in joints)


@feature(0)
def meets_a_divider(each: Layout) -> float:
    joints = zip(each.before, each.after, strict=True)
    return mean(any(j.mark in ("|", "·", "•", "/", "»", "—") for j in pair) for pair in joints)


@feature(-1)
def precedes_a_time(each: Layout) -> float:
    return mean(j.is_inline and bool(re.fullmatch(_CLOCK, j.text)) for j in each.after)


@feature(-1)
def is_part_of_a_reading(each: Layout) -> float:
    """Markup or a cut parts a date, an amount or a range."""
    values = each.candidate.values
    pairs = ((values[ts[0].tree.scope][0], surroundings(ts[0])) for ts in spread(each.texts, 4))
    return mean(
        any(value in whole and len(value) < len(whole) for whole in _wholes(text))
        for value, text in pairs
    )


@feature(0)
def share_read_as_a_type(each: Layout) -> float:
    values = spread(each.candidate.flat, 4)
    return mean(max(map(len, _wholes(value)), default=0) / len(value) for value in values)


@feature(-1)
def slips_between_labels(each: Layout) -> float:
    """What stands beside it is the template's, but not always the same."""
    sides = ([j.text for j in joints if j.text] for joints in (each.before, each.after))
    return max(
        _variety(texts) * mean(each.template.is_label(text) for text in texts) for texts in sides
    )


@feature(-1)
def is_a_label(each: Layout) -> float:
    """Its few wordings stand before texts that all differ, in the same box."""
    pairs = zip(each.texts, each.after, strict=True)
    near = [j.text for ts, j in pairs if j.text and _shares_a_box(ts[-1])]
    is_worded = mean(each.template.is_label(texts[0].text) for texts in each.texts)
    return is_worded * len(set(near)) / max(len(each.texts), 1) * (1 - variety_of_letters(each))


@feature(0)
def share_of_unfixed_words(each: Layout) -> float:
    return mean(mean(not fixed for fixed in words) for words in each.fixed_words)


@feature(0)
def share_of_capitals(each: Layout) -> float:
    words = (word for value in each.candidate.flat[:SCOPES_READ] for word in value.split()[:8])
    return mean(word[0].isupper() for word in words)


@feature(0)
def is_last_in_its_record(each: Layout) -> float:
    return mean(texts[-1].last_text == len(texts[-1].tree.texts) for texts in each.texts)


@feature(-1)
def repeats_a_link(each: Layout) -> float:
    """Its link leads where an earlier one with other words does, as `Read more` does."""
    links = (next((n for n in nodes if n.tag == "a"), None) for nodes in each.holders)
    return mean(
        link is not None
        and any(
            n.size and _href(n) == _href(link)
            for n in link.tree.nodes[: link.order]
            if n.tag == "a"
        )
        for link in links
    )


@feature(+1)
def entries_have_one_slot(each: Layout) -> float:
    """And follow each other, as those of a list do."""
    values, slots = each.candidate.values, each.template.slots
    lists = (texts for texts in each.texts if len(values[texts[0].tree.scope]) > 1)
    return mean(
        len(set(map(slots.get, texts))) == 1
        and len(texts) == len(values[texts[0].tree.scope])
        and all(joint_of(a, +1, each.template).text == b.text for a, b in pairwise(texts))
        for texts in lists
    )


@feature(0)
def entries_wander(each: Layout) -> float:
    """The share of a list's entries that turn up at several positions."""
    places = {(value, at) for values in each.candidate.values for at, value in enumerate(values)}
    counts = Counter(value for value, _ in places)
    return mean(count > 1 for count in counts.values())


@feature(0)
def variety_of_lengths(each: Layout) -> float:
    return _variety([str(len(values)) for values in each.candidate.values if values])


@feature(0)
def variety_of_text_counts(each: Layout) -> float:
    return _variety([str(len(texts)) for texts in each.texts])


@feature(0)
def share_of_its_position(each: Layout) -> float:
    """Of the records that have a text there, under whatever class."""
    trees = each.template.by_position[position_of(each.texts[0][0])] if each.texts else ()
    return min(each.candidate.filled / max(len(trees), 1), 2)


@feature(-1)
def starts_with_fixed_words(each: Layout) -> float:
    return mean(words[0] and not all(words) for words in each.fixed_words)


@feature(0)
def ends_with_fixed_words(each: Layout) -> float:
    return mean(words[-1] and not all(words) for words in each.fixed_words)


@feature(0)
def parts_between_fixed_words(each: Layout) -> float:
    return mean(sum(not fixed for fixed, _ in groupby(words)) for words in each.fixed_words)


@feature(0)
def is_a_time(each: Layout) -> float:
    return each.share(_CLOCK)


@feature(-1)
def is_an_initial(each: Layout) -> float:
    return each.share(r"[^\d]")


@feature(-1)
def counts_the_rest(each: Layout) -> float:
    """As `+3` does, or the numbers of further pages."""
    return each.share(r"\+ ?\d+\D{0,8}|(?:\d+ )+\d+")


@feature(-1)
def has_loose_marks(each: Layout) -> float:
    return each.share(r"[»«›→|·•(\[].*|.*[»«›→|·•(\[]")


@feature(0)
def variety_of_letters(each: Layout) -> float:
    return _variety([phrase_key(value) or value for value in each.candidate.flat])


@feature(-1)
def mixes_amounts_and_words(each: Layout) -> float:
    """As a position does that is a price's in some records and a title's in others."""
    share = each.share(r"\W{0,3}\d[\d., ]*\W{0,3}")
    return 2 * min(share, each.share(r"\D+"))


@feature(-1)
def is_the_text_of_a_link_alone(each: Layout) -> float:
    """One wording for links that all differ, as `Read more` is."""
    links = [_href(node) for nodes in each.holders for node in nodes[:2] if node.tag == "a"]
    return (len(set(links)) > 1) * (1 - variety_of_letters(each))


def _cuts_a_label(step: Step) -> bool:
    return isinstance(step, Labelled) or (
        isinstance(step, RemovePrefix) and step.text.endswith(_COLONS)
    )


def _href(link: Node) -> str:
    return "" if link.element is None else link.element.get("href", "").partition("#")[0]


def _shares_a_box(text: Node) -> bool:
    """With the next text, and with no other."""
    box = next((node for node in text.ancestors() if node.text_count > 1), text)
    return box.text_count == 2 and box.first_text == text.first_text


@lru_cache(maxsize=1 << 12)
def _wholes(text: str) -> list[str]:
    """Its dates with their times, its amounts and its ranges."""
    text = text[: 2 * PARAMETERS.longest_label]
    dates = [re.escape(each.text) for each in readings_in("date", text)]
    amounts = [re.escape(each.text) for each in readings_in("money", text)]
    moment = "|".join([*dates, _CLOCK])
    patterns = [rf"(?:{moment})(?:\W{{1,3}}(?:\w{{1,3}} )?(?:{_CLOCK}))*"]
    patterns += [rf"(?:{'|'.join(amounts)})(?: ?[-–] ?\S+)?"] if amounts else []
    return [found for pattern in patterns for found in re.findall(pattern, text)]


def _variety(texts: Sequence[str]) -> float:
    return 1 - max(Counter(texts).values()) / len(texts) if texts else 0
