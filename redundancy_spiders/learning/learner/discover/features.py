"""How a discovered column may be told from the rest of a page, beside its traits."""

from __future__ import annotations

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache

from redundancy_spiders.learning.learner.discover.kinds import kind_in
from redundancy_spiders.learning.learner.knowledge.targets import readings_in, targets_of
from redundancy_spiders.learning.learner.knowledge.terms import term_called, terms_in_markup
from redundancy_spiders.learning.learner.measure import traits
from redundancy_spiders.learning.learner.measuring import Features
from redundancy_spiders.learning.learner.parameters import PARAMETERS
from redundancy_spiders.learning.learner.propose.candidates import Candidate
from redundancy_spiders.learning.learner.propose.columns import Texts
from redundancy_spiders.learning.learner.samples import mean
from redundancy_spiders.learning.learner.trees.anchors import is_set_off
from redundancy_spiders.learning.learner.trees.nodes import TEXT, Node
from redundancy_spiders.tables.domains.lexicon import Term, forms, terms, terms_named
from redundancy_spiders.tables.domains.loading import built_in, built_in_domains
from redundancy_spiders.values.phrases import phrase_key

FEATURES: Features[Candidate] = Features()
feature = FEATURES.add

_TEXTS_AROUND = 8
_VALUES_READ = 10


@feature(+1)
def label_is_in_lexicon(c: Candidate) -> float:
    return max(
        bool(term_called(c.names.heading)), mean(bool(term_called(b.before)) for b in c.besides[:4])
    )


@feature(+1)
def unit_is_in_lexicon(c: Candidate) -> float:
    return mean(bool(term_called(each.after)) for each in c.besides[:4])


@feature(+1)
def markup_is_in_lexicon(c: Candidate) -> float:
    return any(not t.is_vague for name in c.names.own for t in terms_in_markup(name))


@feature(+1)
def has_type_of_its_name(c: Candidate) -> float:
    kind = kind_in(c) or ("url" if c.column.holds_urls else "text")
    return any(term.type == kind or (kind == "number" != term.type != "text") for term in names(c))


@feature(+1)
def is_list_by_its_name(c: Candidate) -> float:
    return any(term.is_list for term in names(c)) and c.is_list


@feature(+1)
def has_column_heading(c: Candidate) -> float:
    return bool(c.names.heading)


@feature(+1)
def is_price(c: Candidate) -> float:
    return kind_in(c) == "money"


@feature(0)
def is_date(c: Candidate) -> float:
    return kind_in(c) in ("date", "year")


@feature(0)
def is_quantity(c: Candidate) -> float:
    return kind_in(c) in ("number", "duration", "length")


@feature(0)
def words_in_a_value(c: Candidate) -> float:
    return min(mean(len(value.split()) for value in c.flat), PARAMETERS.most_values)


@feature(0)
def texts_in_its_element(c: Candidate) -> float:
    return min(place.first.text_count for twin in c.twins for place in twin.places)


@feature(0)
def rank_in_its_scope(c: Candidate) -> float:
    """How far into the record it stands."""
    first = c.column.places[0].first
    return first.first_text / max(len(first.tree.texts), 1)


@feature(+1)
def follows_a_set_off_label(c: Candidate) -> float:
    labels = (p.route.labels.get(p.first.tree) for twin in c.twins for p in twin.places)
    texts = (label.tree.texts[label.first_text] for label in labels if label)
    return any(is_set_off(text) or ":" in text.text for text in texts)


@feature(+1)
def label_is_a_term(c: Candidate) -> float:
    """Wholly, and not just by its last word."""
    is_labelled = traits.starts_at_label(c) or traits.cuts_template_words(c)
    before = mean(bool(terms_named(each.before)) for each in c.besides[:4])
    return max(bool(terms_named(c.names.heading)), is_labelled * before)


@feature(+1)
def stands_in_a_fact_sheet(c: Candidate) -> float:
    """How many labels of the lexicon are near it."""
    first = c.column.places[0].first
    near = first.tree.texts[max(first.first_text - _TEXTS_AROUND, 0) :][: 2 * _TEXTS_AROUND]
    short = (text for text in near if text.size <= PARAMETERS.longest_label // 2)
    return math.log1p(sum(bool(terms_named(text.text)) and is_set_off(text) for text in short))


@feature(+1)
def is_declared(c: Candidate) -> float:
    return any(twin.is_declared for twin in c.twins)


@feature(-1)
def depth_in_data(c: Candidate) -> float:
    return math.log1p(min(len(twin.rule.path) for twin in c.twins))


@feature(+1)
def values_are_known(c: Candidate) -> float:
    """As those of some attribute, such as colours."""
    return mean(phrase_key(value) in _known_keys() for value in c.flat if not value.isdigit())


@feature(+1)
def has_form_of_its_name(c: Candidate) -> float:
    patterns = {forms()[term.form] for term in names(c) if term.form}
    return max(
        (mean(bool(p.fullmatch(v)) for v in c.flat[:_VALUES_READ]) for p in patterns), default=0
    )


@feature(0)
def is_prose(c: Candidate) -> float:
    is_long = traits.length(c) > math.log(PARAMETERS.longest_label)
    return is_long and mean(
        bool(forms()["prose"].fullmatch(value)) for value in c.flat[:_VALUES_READ]
    )


@feature(0)
def is_list(c: Candidate) -> float:
    return c.is_list


@feature(0)
def is_list_of_links(c: Candidate) -> float:
    return c.is_list and traits.is_link_text(c)


@feature(0)
def splits_at_commas_alone(c: Candidate) -> float:
    """Which part an address or a date as well as a list."""
    return traits.splits(c) and not is_list_by_its_name(c)


@feature(+1)
def drops_rest_of_no_list(c: Candidate) -> float:
    return traits.drops_further_values(c) * (1 - traits.stands_as_a_list(c))


@feature(-1)
def leaves_list_unparted(c: Candidate) -> float:
    is_usually_list = any(term.is_list for term in names(c))
    return is_usually_list * max(traits.holds_separators(c), traits.drops_further_values(c))


@feature(-1)
def is_head_of_a_list(c: Candidate) -> float:
    """Another candidate gives the same first values, and the rest of their lists."""
    lists = c.search.site.recall((_lists_by_head, c.search), _lists_by_head, c.search.candidates)
    return max(map(_share_of_longer_lists, lists.get(c.values, ())), default=0)


@feature(+1)
def is_declared_as_a_term(c: Candidate) -> float:
    """The site tells search engines of it, in a word that the lexicon knows."""
    is_meta = any(place.attribute == "content" for t in c.twins for place in t.places)
    return (is_meta or is_declared(c)) and markup_is_in_lexicon(c)


@feature(-1)
def is_unseen_number(c: Candidate) -> float:
    """Scripts are full of identifiers, sizes and times."""
    return not traits.is_shown(c) and not is_declared(c) and 2 * traits.share_of_digits(c) > 1


@feature(+1)
def is_a_whole_element(c: Candidate) -> float:
    """That a reader sees."""
    return any(not twin.rule.steps and c.search.site.is_shown(twin) for twin in c.twins)


@feature(-1)
def starts_with_a_label(c: Candidate) -> float:
    """As `Updated 3 May` does."""
    firsts = {value.partition(" ")[0] for value in c.flat}
    return len(firsts) == 1 and " " in c.flat[0] and bool(terms_named(firsts.pop()))


@feature(-1)
def fills_few_scopes(c: Candidate) -> float:
    return 2 * c.filled < len(c.values)


@feature(-1)
def is_nearly_constant(c: Candidate) -> float:
    return max(Counter(c.values).values()) >= PARAMETERS.nearly_all * len(c.values)


@feature(-1)
def is_unseen_and_unnamed(c: Candidate) -> float:
    """As a counter for analytics is."""
    return not traits.is_shown(c) and all(term.is_vague for term in names(c))


@feature(-1)
def is_list_of_numbers(c: Candidate) -> float:
    """Numbers in a row are mostly several fields."""
    return c.is_list and mean(not value[0].isalpha() for value in c.flat)


@feature(+1)
def is_the_heading(c: Candidate) -> float:
    return traits.share_of_heading(c) * traits.variety(c)


@feature(-1)
def is_fragment(c: Candidate) -> float:
    """The head of a labelled list, a paragraph of a text, or an amount without its currency."""
    if traits.starts_at_label(c) and 2 * traits.leaves_out_fellows(c) > 1:
        return True
    node = c.column.places[0].first
    if node.parent is None or c.column.places[0].attribute:
        return False
    if node.tag == TEXT and kind_in(c) == "number":
        whole = node.parent.text
        return any(reading.text == whole for reading in readings_in("money", whole))
    if node.tag != "p" or c.column.rule.paragraphs or not is_prose(c):
        return False
    firsts = (nodes[0] for nodes in c.column.places[0].nodes.values())
    if all(map(_is_only_paragraph, firsts)):
        return False
    long_texts = (each for each in c.search.candidates if each.column.rule.paragraphs)
    return any(each.column.places[0].first is node.parent for each in long_texts)


def _is_only_paragraph(node: Node) -> bool:
    """Of any length, among its siblings."""
    others = (each for each in node.parent.children if each is not node) if node.parent else ()
    return all(each.size <= PARAMETERS.longest_label for each in others if each.tag == node.tag)


@feature(-1)
def is_mixed(c: Candidate) -> float:
    """A list whose entries are different fields, as are the two of `Leeds, UK`."""
    pairs = mean(len(values) == 2 for values in c.values if values)
    is_pair = traits.splits(c) and pairs >= PARAMETERS.nearly_all
    return c.is_list and bool(is_pair or 2 * traits.list_is_mixed(c) > 1)


def is_picture(c: Candidate) -> bool:
    return c.column.holds_urls and any(
        p.first.tag == "img" or "image" in " ".join(c.names.own) for p in c.column.places
    )


@feature(+1)
def spells_a_rating(c: Candidate) -> bool:
    """As the class `rating four` does."""
    if c.column.places[0].attribute != "class":
        return False
    classes = c.column.origin.probed[0].split()
    return any(t.form == "score" for name in classes for t in terms_in_markup(name))


@feature(+1)
def is_a_contact(c: Candidate) -> float:
    return has_form(c, "email") or has_form(c, "phone")


def has_form(c: Candidate, form: str) -> bool:
    return mean(bool(forms()[form].fullmatch(value)) for value in c.flat) >= PARAMETERS.nearly_all


def names(c: Candidate) -> list[Term]:
    """The terms that its heading, its label and its markup name."""
    labelled = map(term_called, [c.names.heading, c.besides[0].before])
    marked = (term for name in c.names.own for term in terms_in_markup(name)[:1])
    return [*filter(None, labelled), *marked]


def _lists_by_head(candidates: Sequence[Candidate]) -> dict[tuple[Texts, ...], list[Candidate]]:
    lists = defaultdict(list)
    for each in candidates:
        if each.is_list and any(values[1:] for values in each.values):
            lists[tuple(values[:1] for values in each.values)].append(each)
    return lists


def _share_of_longer_lists(c: Candidate) -> float:
    is_true_list = max(traits.stands_as_a_list(c), traits.splits_a_true_list(c))
    return is_true_list * math.sqrt(mean(len(values) > 1 for values in c.values if values))


@cache
def _known_keys() -> frozenset[str]:
    targets = (t for name in built_in_domains() for t in targets_of(built_in(name)))
    listed = (v for t in targets if t.attribute.values or t.general for v in t.listed)
    return frozenset(map(phrase_key, [*listed, *(v for term in terms() for v in term.values)]))
