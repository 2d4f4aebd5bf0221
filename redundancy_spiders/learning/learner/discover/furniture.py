"""What a template hangs around its values: buttons, hidden hints, and some records' badges."""

from __future__ import annotations

from redundancy_spiders.learning.learner.discover import layout_features
from redundancy_spiders.learning.learner.discover.layout import SLOT_DEPTH, Layout
from redundancy_spiders.learning.learner.knowledge.words import words_of
from redundancy_spiders.learning.learner.measure import traits
from redundancy_spiders.learning.learner.measuring import Features
from redundancy_spiders.learning.learner.parameters import PARAMETERS
from redundancy_spiders.learning.learner.propose.candidates import Candidate
from redundancy_spiders.learning.learner.samples import mean
from redundancy_spiders.tables.domains.lexicon import word_list
from redundancy_spiders.wrappers.records import leads_to_page

_MOST_VARIETY = 0.2
"""A button has a few wordings, such as one for what is sold out."""
_LEAST_SIGN = 1 / 3
"""One word in three of `Add to cart` is a control's."""

FEATURES: Features[Layout] = Features()
feature = FEATURES.add


@feature(-1)
def is_in_a_control(each: Layout) -> float:
    return each.is_within("button", "label", "select", "summary", "form")


@feature(-1)
def is_in_a_script_link(each: Layout) -> float:
    links = ((n.element for n in nodes if n.tag == "a") for nodes in each.holders)
    return mean(
        any(not leads_to_page(a.get("href", "")) for a in own if a is not None) for own in links
    )


@feature(-1)
def is_called_a_control(each: Layout) -> float:
    return each.is_marked("controls", SLOT_DEPTH)


@feature(-1)
def speaks_as_a_control(each: Layout) -> float:
    """As `Add to cart` does."""
    firsts = (words_of(value)[:SLOT_DEPTH] for value in each.candidate.flat)
    return mean(mean(word in word_list("controls") for word in words) for words in firsts)


@feature(-1)
def is_folded_away(each: Layout) -> float:
    """In a tooltip, say, or in the copy for another screen."""
    return each.is_marked("folded", PARAMETERS.most_texts)


@feature(+1)
def is_a_badge(each: Layout) -> float:
    """A few words that some records have, in an element of their own which is no link."""
    candidate = each.candidate
    is_sparse = candidate.filled > 1 and traits.coverage(candidate) <= PARAMETERS.usual
    if not is_sparse or traits.variety(candidate) >= _MOST_VARIETY:
        return False
    is_alone = len(each.slots) == 1 and all(len(texts) == 1 for texts in each.texts)
    is_whole = not any(map(any, each.margins)) and all(v[-1].isalpha() for v in candidate.flat)
    is_other = _seems_a_control(each) or each.is_within("a") or is_folded_away(each)
    return is_alone and is_whole and not is_other


def is_a_control(candidate: Candidate) -> bool:
    """A few wordings stand on most records of a list: a button's, a label's, or a mere sign."""
    is_everywhere = candidate.search.site.records and traits.coverage(candidate) > PARAMETERS.usual
    if not is_everywhere or traits.variety(candidate) >= _MOST_VARIETY:
        return False
    is_a_sign = len(set(candidate.flat)) == 1 and not any(map(str.isalnum, candidate.flat[0]))
    each = Layout(candidate)
    return is_a_sign or _seems_a_control(each) or layout_features.is_a_label(each) >= _LEAST_SIGN


def _seems_a_control(each: Layout) -> bool:
    signs = (is_in_a_control, is_called_a_control, speaks_as_a_control)
    return any(sign(each) >= _LEAST_SIGN for sign in signs)
