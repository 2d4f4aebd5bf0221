"""How a candidate lies in the template: whether it takes one slot whole, and what kind of slot."""

from __future__ import annotations

import math
import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from functools import cached_property, lru_cache
from itertools import groupby, islice, pairwise
from typing import NamedTuple

from redundancy_spiders.learning.learner.discover.overlaps import Span, places_of, spans_in
from redundancy_spiders.learning.learner.knowledge.targets import readings_in
from redundancy_spiders.learning.learner.knowledge.words import words_of
from redundancy_spiders.learning.learner.measuring import Features
from redundancy_spiders.learning.learner.parameters import PARAMETERS
from redundancy_spiders.learning.learner.propose.candidates import Candidate
from redundancy_spiders.learning.learner.propose.site import Site
from redundancy_spiders.learning.learner.samples import mean, spread
from redundancy_spiders.learning.learner.trees.nodes import TEXT, Node, Tree
from redundancy_spiders.pages.text import LINE_TAGS
from redundancy_spiders.tables.domains.lexicon import word_list
from redundancy_spiders.values.phrases import phrase_key
from redundancy_spiders.wrappers.records import leads_to_page

_SLOT_DEPTH = 3
_SCOPES_READ = 16
_DIGITS = re.compile(r"\d+")
_WORD = re.compile(r"\d+|[^\W\d]+")
_CLOCK = r"\d\d?[:h]\d\d(?::\d\d)? ?(?:[AaPp]\.?[Mm]\.?)?"


class Template:
    """The slots of a site's records, and the words that it prints in all of them."""

    def __init__(self, site: Site) -> None:
        self.size = len(site.scopes)
        self.slots: dict[Node, Hashable] = {}
        self.texts: dict[Hashable, list[Node]] = defaultdict(list)
        self.by_position: dict[Hashable, set[Tree]] = defaultdict(set)
        for scope in site.scopes:
            for text in scope.tree.texts:
                self.slots[text] = slot = _slot(text)
                self.texts[slot].append(text)
                self.by_position[_position(text)].add(text.tree)
        self.printed = Counter(t for s in site.scopes for t in {n.text for n in s.tree.texts})
        """In how many scopes each text stands."""

    @classmethod
    def of(cls, site: Site) -> Template:
        return site.recall(cls.of, cls, site)

    def is_fixed(self, text: Node) -> bool:
        """Nearly all the records have it, or all that have its slot."""
        fellows = len(self.texts[self.slots.get(text)])
        printed = self.printed[text.text]
        return printed >= PARAMETERS.nearly_all * min(self.size, max(fellows, _SLOT_DEPTH))

    def is_label(self, text: str) -> bool:
        return self.printed[text] > 1 and any(map(str.isalpha, text)) and not _DIGITS.search(text)


class Joint(NamedTuple):
    """How a value meets the nearest text on one side that has letters or digits."""

    text: str = ""
    is_inline: bool = False
    """They are in one block."""
    is_fixed: bool = False
    is_fellow: bool = False
    """They have one slot."""
    mark: str = ""


class Layout:
    """A candidate in some scopes, at the place where a reader sees it."""

    def __init__(self, candidate: Candidate) -> None:
        self.candidate = candidate
        self.template = Template.of(candidate.search.site)
        self.place = place = places_of(candidate)[0]
        filled = [at for at, values in enumerate(candidate.values) if values and at in place.nodes]
        self.scopes = spread(filled, _SCOPES_READ)
        found = (
            sorted(spans_in(place, at, candidate.values[at]), key=_start) for at in self.scopes
        )
        self.spans = [] if place.attribute else [s for s in found if s and s[0].start >= 0]
        self.texts = [texts for spans in self.spans if (texts := _texts_under(spans))]
        """The texts that it touches, by scope."""

    @cached_property
    def holders(self) -> list[list[Node]]:
        """In a few scopes, the elements around its first text, from the nearest."""
        firsts = [texts[0] for texts in self.texts] or [self.place.first]
        return [[n for n in (t, *t.ancestors()) if n.tag != TEXT] for t in spread(firsts, 3)]

    @cached_property
    def slots(self) -> Counter[Hashable]:
        return Counter(self.template.slots.get(texts[0]) for texts in self.texts)

    @cached_property
    def slot_texts(self) -> list[Node]:
        return self.template.texts.get(self.slots.most_common(1)[0][0], []) if self.slots else []

    @cached_property
    def margins(self) -> list[tuple[str, str]]:
        """The letters that it leaves of its first text and of its last."""
        margins = []
        for spans in self.spans:
            tree, start, stop = spans[0].tree, spans[0].start, spans[-1].stop
            before = tree.offsets[bisect_right(tree.offsets, start) - 1]
            after = tree.offsets[min(bisect_left(tree.offsets, stop), len(tree.offsets) - 1)]
            margins.append((tree.letters[before:start], tree.letters[stop:after]))
        return margins

    @cached_property
    def before(self) -> list[Joint]:
        return [_joint(texts[0], -1, self.template) for texts in self.texts]

    @cached_property
    def after(self) -> list[Joint]:
        return [_joint(texts[-1], +1, self.template) for texts in self.texts]

    @cached_property
    def fixed_words(self) -> list[list[bool]]:
        """For each value, whether nearly all the others have each of its words."""
        values = [_WORD.findall(v[: PARAMETERS.long_text]) for v in set(self.candidate.flat)]
        counts = Counter(word for words in values for word in set(words))
        least = max(2, PARAMETERS.usual * len(values))
        return [[counts[w] >= least and not w.isdigit() for w in ws] for ws in values if ws]

    def share(self, pattern: str) -> float:
        """Of its values, those that are wholly so."""
        return mean(bool(re.fullmatch(pattern, value)) for value in self.candidate.flat)

    def is_within(self, *tags: str) -> float:
        return mean(any(node.tag in tags for node in nodes) for nodes in self.holders)

    def is_marked(self, words: str, levels: int) -> float:
        """Whether the names of the elements around it have a word of one of the lexicon's lists."""
        around = (islice(nodes[:-1] or nodes, levels) for nodes in self.holders)
        return mean(any(not word_list(words).isdisjoint(_marks(n)) for n in ns) for ns in around)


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
    return mean(len(set(map(_block, texts))) for texts in each.texts)


@feature(0)
def share_of_its_block(each: Layout) -> float:
    return mean(sum(t.size for t in ts) / max(_block(ts[0]).size, 1) for ts in each.texts)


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
    return mean(min(letters.count(key), _SLOT_DEPTH) for letters, key in keys if key)


@feature(0)
def texts_in_its_record(each: Layout) -> float:
    return math.log1p(len(each.place.first.tree.texts))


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
    return each.is_marked("controls", _SLOT_DEPTH)


@feature(-1)
def speaks_as_a_control(each: Layout) -> float:
    """As `Add to cart` does."""
    firsts = (words_of(value)[:_SLOT_DEPTH] for value in each.candidate.flat)
    return mean(mean(word in word_list("controls") for word in words) for words in firsts)


@feature(-1)
def is_folded_away(each: Layout) -> float:
    """In a tooltip, say, or in the copy for another screen."""
    return each.is_marked("folded", PARAMETERS.most_texts)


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
    pairs = ((values[ts[0].tree.scope][0], _surroundings(ts[0])) for ts in spread(each.texts, 4))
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
    words = (word for value in each.candidate.flat[:_SCOPES_READ] for word in value.split()[:8])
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
        and all(_joint(a, +1, each.template).text == b.text for a, b in pairwise(texts))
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
    trees = each.template.by_position[_position(each.texts[0][0])] if each.texts else ()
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
def is_the_text_of_a_link_alone(each: Layout) -> float:
    """One wording for links that all differ, as `Read more` is."""
    links = [_href(node) for nodes in each.holders for node in nodes[:2] if node.tag == "a"]
    return (len(set(links)) > 1) * (1 - variety_of_letters(each))


def _href(link: Node) -> str:
    return "" if link.element is None else link.element.get("href", "").partition("#")[0]


def _shares_a_box(text: Node) -> bool:
    """With the next text, and with no other."""
    box = next((node for node in text.ancestors() if node.text_count > 1), text)
    return box.text_count == 2 and box.first_text == text.first_text


def _joint(text: Node, side: int, template: Template) -> Joint:
    texts, mark = text.tree.texts, ""
    edge = text.text[-1:] if side > 0 else text.text[:1]
    for at in range(text.first_text + side, text.first_text + side * _SLOT_DEPTH, side):
        if not 0 <= at < len(texts):
            break
        other = texts[at]
        if any(map(str.isalnum, other.text)):
            near = other.text[:1] if side > 0 else other.text[-1:]
            return Joint(
                other.text,
                _block(other) is _block(text),
                template.is_fixed(other),
                template.slots.get(other) == template.slots.get(text)
                and other.parent is not text.parent,
                mark or next((each for each in (edge, near) if not each.isalnum()), ""),
            )
        mark = other.text
    return Joint(mark=mark)


def _surroundings(text: Node) -> str:
    """The text of the largest element around it that is still short."""
    short = [n for n in text.ancestors() if n.size <= PARAMETERS.longest_label and n.parent]
    return (short[-1] if short else text).text.replace("\n", " ")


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


def _position(text: Node) -> Hashable:
    return tuple((node.tag, node.nth) for node in (text, *text.ancestors()) if node.parent)


def _slot(text: Node) -> Hashable:
    """A text's place in the template: the nearest elements around it, and its table cell."""
    around = list(text.ancestors())[:-1]
    classes = ("" if n.element is None else n.element.get("class", "") for n in around)
    styles = (_DIGITS.sub("", each).strip().partition(" ")[0] for each in classes)
    cell = next((node.nth for node in around if node.tag == "td"), 0)
    return text.tag, cell, *zip((node.tag for node in around[:_SLOT_DEPTH]), styles, strict=False)


def _start(span: Span) -> int:
    return span.start


def _texts_under(spans: Sequence[Span]) -> list[Node]:
    tree = spans[0].tree
    ranges = (
        (bisect_right(tree.offsets, span.start) - 1, bisect_left(tree.offsets, span.stop))
        for span in spans
    )
    return list(dict.fromkeys(text for first, last in ranges for text in tree.texts[first:last]))


def _block(text: Node) -> Node:
    return next((node for node in text.ancestors() if node.tag in LINE_TAGS), text.tree.root)


def _marks(node: Node) -> tuple[str, ...]:
    names = ("class", "role", "id", "data-testid")
    return (
        () if node.element is None else words_of(" ".join(node.element.get(n, "") for n in names))
    )


def _variety(texts: Sequence[str]) -> float:
    return 1 - max(Counter(texts).values()) / len(texts) if texts else 0
