"""Named facts about a segmentation, and about the pages that it would cut."""

from __future__ import annotations

import math
import re
from collections import Counter
from itertools import islice, pairwise
from statistics import median, pstdev

from redundancy_spiders.learning.learner.knowledge.targets import readings_in, shape_of, targets_of
from redundancy_spiders.learning.learner.knowledge.words import words_of
from redundancy_spiders.learning.learner.link import is_about_known_record, shown_share
from redundancy_spiders.learning.learner.measuring import Features
from redundancy_spiders.learning.learner.parameters import PARAMETERS
from redundancy_spiders.learning.learner.samples import mean, spread
from redundancy_spiders.learning.learner.segment.segmentation import Run, Segmentation
from redundancy_spiders.learning.learner.segment.survey import Survey
from redundancy_spiders.learning.learner.trees.headings import column_headings
from redundancy_spiders.learning.learner.trees.nodes import Node
from redundancy_spiders.tables.domains.lexicon import terms_named, word_list
from redundancy_spiders.values.phrases import phrase_key

FEATURES: Features[Segmentation] = Features()
feature = FEATURES.add

_TEXTS_READ = 40
_NODES_READ = 400
_TEXTS_AFTER_HEADING = 200
_OPENING = 40
_SHORT_WORD = 3
_LEVELS_AROUND = 6
_LONGEST_LABEL = 30
_GENERAL_PAGE_TYPES = ("", "website", "object", "blog", "product.group")


@feature(0)
def is_group(s: Segmentation) -> float:
    return s.survey.children is not None


@feature(0)
def has_examples(s: Segmentation) -> float:
    return bool(s.survey.children or s.survey.domain.examples)


@feature(+1, relative=True)
def shows_examples(s: Segmentation) -> float:
    return s.shows_examples


@feature(+1)
def parts_examples(s: Segmentation) -> float:
    """Whether one page has several examples, each in a record of its own."""
    runs = {run for share, run in s.example_shares if share >= PARAMETERS.usual}
    return len(runs) > len({run[0].tree for run in runs})


@feature(+1, relative=True)
def attributes_shown(s: Segmentation) -> float:
    return mean(len(attributes_in(run, s.survey)) for run in s.judged[::2])


@feature(+1, relative=True)
def records_on_a_page(s: Segmentation) -> float:
    return math.log(s.scale * len(s.starts) / len(s.survey.scopes))


@feature(-1)
def is_a_pair(s: Segmentation) -> float:
    """Two parts of a page are alike more often than a list has two records."""
    return len(s.starts) <= 2 * len(s.survey.scopes)


@feature(+1)
def pages_with_records(s: Segmentation) -> float:
    return len({node.tree for node in s.starts}) / len(s.survey.scopes)


@feature(0, relative=True)
def texts_in_a_record(s: Segmentation) -> float:
    return math.log(median((run[-1].last_text - run[0].first_text) for run in s.judged) + 1)


@feature(-1)
def has_one_text(s: Segmentation) -> float:
    """As the entries of a menu or a filter have."""
    return mean(run[-1].last_text - run[0].first_text < 2 for run in s.judged)


@feature(-1)
def same_labels_on_every_page(s: Segmentation) -> float:
    """The pages have the same records by their first texts, so these are the rows of a sheet."""
    firsts = {(text.text, text.tree) for run in s.runs for text in _texts(run)[:1]}
    pages = Counter(text for text, _ in firsts)
    return mean(count > 1 for count in pages.values())


@feature(-1)
def fields_differ_in_kind(s: Segmentation) -> float:
    """Down a list the last field keeps its form. Down a sheet of facts it changes."""
    shapes = [
        shape_of(texts[-1].text)[:2] for run in s.judged if len(texts := _texts(run)) in (2, 3)
    ]
    return (
        (1 - max(Counter(shapes).values()) / len(shapes)) * len(shapes) / len(s.judged)
        if shapes
        else 0
    )


@feature(0)
def characters_in_a_record(s: Segmentation) -> float:
    return math.log(median(sum(node.size for node in run) for run in s.judged) + 1)


@feature(-1)
def unevenness(s: Segmentation) -> float:
    return pstdev(math.log((run[-1].last_text - run[0].first_text) + 1) for run in s.judged)


@feature(+1, relative=True)
def likeness(s: Segmentation) -> float:
    return s.likeness


@feature(-1)
def strays(s: Segmentation) -> float:
    """The share of records that lack most of what the others have."""
    shapes = map(s.shape_of, s.runs[: PARAMETERS.most_records])
    return mean(2 * len(shape & s.core) < len(s.core) for shape in shapes)


@feature(+1, relative=True)
def fields_that_vary(s: Segmentation) -> float:
    """The places that most records fill once, each with a text of its own."""
    texts: dict[tuple[str, ...], list[str]] = {}
    for run in s.judged:
        for node in _texts(run):
            texts.setdefault(_slot(node), []).append(node.text)
    usual = len(s.judged) / 2
    return math.log1p(
        sum(usual < len(t) <= len(s.judged) and len(set(t)) > 1 for t in texts.values())
    )


@feature(-1)
def repeats_inside(s: Segmentation) -> float:
    """A row of cards has each field several times, where a card has it once."""
    counts = (Counter(map(_slot, _texts(run))) for run in s.judged)
    return mean(1 - sum(n == 1 for n in each.values()) / max(len(each), 1) for each in counts)


@feature(-1)
def lookalikes_left_out(s: Segmentation) -> float:
    """Nodes that could be more of these records, as a share of all."""
    taken = {node for run in s.runs for node in run}
    head = s.starts[0]
    siblings = head.parent.children if head.parent and s.scale == 1 else ()
    around = dict.fromkeys([*siblings, *s.survey.starts_by_tag[head.tag]])
    last = s.starts[-1] if s.scale > 1 else None
    others = [
        n
        for n in around
        if n not in taken
        and n.size
        and n.tag == head.tag
        and (last is None or n.order < last.order)
    ]
    first = Counter(test for run in s.judged for test in s.survey.shape(run[0]))
    core = {test for test, count in first.items() if 2 * count > len(s.judged)}
    alike = mean(
        len(core & (shape := s.survey.shape(node))) >= len(core | shape) / 2
        and not taken & {*node.ancestors(), *node.first_descendants(3)}
        for node in spread(others, _TEXTS_READ)
    )
    return alike * len(others) / (alike * len(others) + len(s.starts))


@feature(+1, relative=True)
def share_of_its_period(s: Segmentation) -> float:
    """How much of the text from one record's start to the next one's is the record's."""
    shares = (
        (run[-1].last_text - run[0].first_text)
        / max(following[0].first_text - run[0].first_text, 1)
        for run, following in zip(s.runs[: PARAMETERS.most_records], s.runs[1:], strict=False)
        if run[0].tree is following[0].tree
    )
    return median([*shares] or [1])


@feature(+1, relative=True)
def share_of_page(s: Segmentation) -> float:
    """Of the texts that are the page's own."""
    if s.starts[0].tree.source:
        return 0
    counts = s.survey.own_counts
    inside = sum(
        counts[r[0].tree.scope][r[-1].last_text] - counts[r[0].tree.scope][r[0].first_text]
        for r in s.runs
    )
    return min(1, s.scale * inside / max(sum(each[-1] for each in counts), 1))


@feature(+1, relative=True)
def share_of_characters(s: Segmentation) -> float:
    inside = s.scale * sum(node.size for run in s.runs for node in run)
    return inside / max(sum(scope.tree.root.size for scope in s.survey.scopes), inside)


@feature(-1)
def texts_after_heading(s: Segmentation) -> float:
    """A page about one thing tells of that between its heading and any list."""
    firsts = {node.tree.scope: node for node in reversed(s.starts) if not node.tree.source}
    counts, gaps = s.survey.own_counts, []
    for at, first in firsts.items():
        heading = s.survey.scopes[at].heading
        gaps.append(
            abs(counts[at][first.first_text] - counts[at][heading.first_text if heading else 0])
        )
    return math.log1p(mean(gaps or [PARAMETERS.most_records]))


@feature(-1)
def prose_outside(s: Segmentation) -> float:
    """The longest text of a page that is in no record."""
    sizes = (next((n.size for n in texts if not s.holds(n)), 0) for texts in s.survey.longest_texts)
    return math.log1p(mean(sizes))


@feature(-1)
def is_in_menu_or_footer(s: Segmentation) -> float:
    return mean(run[0].is_chrome for run in s.judged)


@feature(-1)
def is_in_a_form_control(s: Segmentation) -> float:
    """As the choices of a filter are."""
    above = (node.tag for node in s.starts[0].ancestors())
    inside = (node.element for run in s.judged[:3] for node in _nodes(run) if node.tag == "label")
    return "details" in above or s.starts[0].tag == "label" or len(list(inside)) >= 3


@feature(-1)
def is_hidden(s: Segmentation) -> float:
    return mean(run[0].is_hidden for run in s.judged)


@feature(-1)
def is_on_every_page(s: Segmentation) -> float:
    return mean(n.text in s.survey.shared_texts for run in s.judged for n in _texts(run))


@feature(+1)
def distinct_records(s: Segmentation) -> float:
    return len({tuple(node.digest for node in run) for run in s.runs}) / len(s.runs)


@feature(0)
def share_of_link_text(s: Segmentation) -> float:
    linked = sum(node.size for run in s.judged for node in _nodes(run) if node.tag == "a")
    return min(1, linked / max(sum(node.size for run in s.judged for node in run), 1))


@feature(+1)
def has_own_link(s: Segmentation) -> float:
    links = [
        {n.element.get("href") for n in _nodes(run) if n.tag == "a" and n.element is not None}
        for run in s.judged
    ]
    counts = Counter(link for each in links for link in each)
    return mean(any(counts[link] == 1 for link in each) for each in links)


@feature(0)
def has_picture(s: Segmentation) -> float:
    return mean(any(node.tag == "img" for node in _nodes(run)) for run in s.judged)


@feature(+1)
def has_heading(s: Segmentation) -> float:
    return mean(any(re.fullmatch("h[2-6]", node.tag) for node in _nodes(run)) for run in s.judged)


@feature(-1)
def holds_page_heading(s: Segmentation) -> float:
    """Where most records have an `h1`, that is how the site heads a record."""
    return 0 < 2 * mean(any(node.tag == "h1" for node in _nodes(run)) for run in s.judged) <= 1


@feature(+1)
def has_price(s: Segmentation) -> float:
    return mean(
        any(readings_in("money", n.text[:_OPENING]) for n in _texts(run)) for run in s.judged[::2]
    )


@feature(0)
def has_numbers(s: Segmentation) -> float:
    return mean(
        any(map(str.isdigit, n.text[: _OPENING // 2])) for run in s.judged for n in _texts(run)
    )


@feature(-1)
def starts_with_label(s: Segmentation) -> float:
    """The rows of a fact sheet start with texts that every page has."""
    firsts = (texts[0].text for run in s.judged if (texts := _texts(run)))
    return mean(text.endswith(":") or text in s.survey.shared_texts for text in firsts)


@feature(0)
def spans_siblings(s: Segmentation) -> float:
    return s.rows > 1


@feature(0)
def is_filtered(s: Segmentation) -> float:
    return len(s.passed_over) / (len(s.passed_over) + len(s.starts))


@feature(0)
def is_table_row(s: Segmentation) -> float:
    return s.starts[0].tag == "tr"


@feature(0)
def is_data(s: Segmentation) -> float:
    return s.is_json


@feature(+1)
def data_outweighs_markup(s: Segmentation) -> float:
    """As in an API's answer, or a page that its scripts draw."""
    shown = sum(len(scope.tree.texts) for scope in s.survey.scopes)
    return (
        s.is_json
        and sum(node.text_count for node in s.starts) > 2 * shown
        and shown < PARAMETERS.most_values * len(s.survey.scopes)
    )


@feature(-1)
def fragility(s: Segmentation) -> float:
    return math.log1p(s.route.fragility)


@feature(-1)
def page_is_about_known_record(s: Segmentation) -> float:
    return mean(is_about_known_record(scope, s.survey.domain) for scope in s.survey.scopes)


@feature(-1)
def page_shows_more_of_an_example(s: Segmentation) -> float:
    pages = (
        max(shown_share(e, scope.letters) for scope in s.survey.scopes)
        for e in s.survey.domain.examples
    )
    return (
        0
        if s.survey.children
        else max(0, mean(pages) - mean(share for share, _ in s.example_shares))
    )


@feature(-1)
def page_declares_one_thing(s: Segmentation) -> float:
    kinds = (
        scope.element.xpath("string(head/meta[@property='og:type']/@content)")
        for scope in s.survey.scopes
    )
    return mean(kind.lower() not in _GENERAL_PAGE_TYPES for kind in kinds)


@feature(-1)
def attributes_labelled_outside(s: Segmentation) -> float:
    scope = s.survey.scopes[0]
    start = scope.heading.first_text if scope.heading else 0
    labels = {
        n.text.partition(":")[0]
        for n in scope.tree.texts[start : start + _TEXTS_AFTER_HEADING]
        if ":" in n.text[:_LONGEST_LABEL] and not s.holds(n)
    }
    return math.log1p(len(labels))


@feature(+1)
def has_a_header_row(s: Segmentation) -> float:
    row = s.starts[len(s.starts) // 2]
    headings = column_headings(row.element) if row.tag == "tr" and row.element is not None else ()
    return math.log(len(headings) or 1)


@feature(-1)
def is_called_an_aside(s: Segmentation) -> float:
    """By the classes around it, such as `sidebar` or `related`."""
    around = islice(s.starts[0].ancestors(), _LEVELS_AROUND)
    elements = (
        n.element for n in around if n.element is not None and n.tag not in ("body", "html")
    )
    names = (f"{element.get('class', '')} {element.get('id', '')}" for element in elements)
    return math.log1p(sum(not word_list("asides").isdisjoint(words_of(name)) for name in names))


@feature(+1)
def is_in_the_main_part(s: Segmentation) -> float:
    around = (node.element for node in s.starts[0].ancestors() if node.element is not None)
    return any("main" in (element.tag, element.get("role")) for element in around)


@feature(0)
def is_in_a_reply(s: Segmentation) -> float:
    """Of an API."""
    return s.survey.scopes[0].page.is_json


@feature(-1)
def is_inside_records(s: Segmentation) -> float:
    """As each post's links are: in one page, it has several holders that are all alike."""
    own = [node for node in s.starts if node.tree is s.starts[0].tree and node.parent]
    holders = {node.parent for node in own}
    return s.is_json * math.log(max(len(holders), 1))


@feature(-1)
def pages_are_named(s: Segmentation) -> float:
    """Each page has a heading of its own, in words, as the page of one thing has."""
    headings = [scope.heading.text if scope.heading else "" for scope in s.survey.scopes]
    words = {re.sub(r"\d", "", heading) for heading in headings}
    return len(words) == len(headings) > 1


@feature(-1)
def facts_outside(s: Segmentation) -> float:
    """The texts of a page's own that follow the template's, and are in no record."""
    shared, texts = s.survey.shared_texts, s.survey.scopes[0].tree.texts
    facts = (b for a, b in pairwise(texts) if a.text in shared and b.text not in shared)
    return math.log1p(sum(not text.is_chrome and not s.holds(text) for text in facts))


@feature(-1)
def is_of_one_thing(s: Segmentation) -> float:
    """Named pages with facts of their own, whose list names nothing: a film's daily takings."""
    named = pages_are_named(s)
    return named and named * facts_outside(s) * (1 - has_a_name(s))


@feature(+1)
def has_a_name(s: Segmentation) -> float:
    """A text in words that no other record has."""
    counts = Counter(node.text for run in s.judged for node in _texts(run))
    worded = ([n.text for n in _texts(run) if _is_worded(n.text)] for run in s.judged)
    return mean(any(counts[text] == 1 for text in texts) for texts in worded)


def is_a_sheet_of_facts(s: Segmentation) -> bool:
    """Its records are labels with their values. Those of a comparison have several values."""
    firsts = [texts[0].text for run in s.judged if (texts := _texts(run))]
    are_labels = mean(text.endswith(":") or bool(terms_named(text)) for text in firsts)
    has_columns = s.starts[0].tag == "tr" and len(s.starts[0].children) > 2
    return are_labels >= PARAMETERS.usual and len(set(firsts)) > 1 and not has_columns


def _is_worded(text: str) -> bool:
    letters = sum(map(str.isalpha, text[:_OPENING]))
    return letters > _SHORT_WORD and letters > 2 * sum(map(str.isdigit, text[:_OPENING]))


def _texts(run: Run) -> list[Node]:
    return run[0].tree.texts[
        run[0].first_text : min(run[-1].last_text, run[0].first_text + _TEXTS_READ)
    ]


def _nodes(run: Run) -> list[Node]:
    return run[0].tree.nodes[run[0].order : min(run[-1].last_order + 1, run[0].order + _NODES_READ)]


def _slot(text: Node) -> tuple[str, ...]:
    """A text's place in its record's template."""
    parent = text.parent or text
    above = parent.parent or parent
    names = (
        (n.element.get("class") or "").partition(" ")[0]
        for n in (parent, above)
        if n.element is not None
    )
    cell = next((n.nth for n in (parent, above) if n.tag == "td"), 0)
    return text.tag, parent.tag, above.tag, str(cell), *names


def attributes_in(run: Run, survey: Survey) -> set[str]:
    """The attributes of which a record seems to show a value."""
    found: set[str] = set()
    for node in _texts(run):
        if (text := node.text[: 2 * PARAMETERS.longest_label]) not in survey.shown:
            survey.shown[text] = frozenset(
                target.name
                for target in targets_of(survey.domain)
                if (target.kind not in ("number", "text") and target.fit(text))
                or (
                    len(text) > 2
                    and (phrase_key(text) in target.keys or target.phrases.first(text))
                )
            )
        found |= survey.shown[text]
    return found
