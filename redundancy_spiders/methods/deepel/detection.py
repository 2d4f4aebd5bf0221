"""Telling a page that lists records from a page about one."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

from redundancy_spiders.domains.model import Domain
from redundancy_spiders.methods.deepel.knowledge import Knowledge, knowledge_of
from redundancy_spiders.methods.deepel.marks import MarkedPage, labels_in
from redundancy_spiders.methods.deepel.parameters import PARAMETERS
from redundancy_spiders.methods.deepel.structure import Structure, StructureFinder
from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.text import TextNode
from redundancy_spiders.values.spelling import fold

_CHROME_TAGS = ("a", "nav", "header", "footer", "label", "button", "head")
_GENERAL_PAGE_TYPES = ("", "website", "article", "object", "blog", "product.group")
_AFTER_HEADLINE = 15  # Texts.


def lists_records(page: Page, domain: Domain) -> bool:
    """Whether a page is a list of this domain's records, and not one record with side boxes."""
    knowledge = knowledge_of(domain)
    marked = MarkedPage(page, knowledge)
    finder = StructureFinder([marked], knowledge)
    structure = finder.most_repeated()
    if structure is None or finder.likeness(structure) < PARAMETERS.least_likeness:
        return False
    if _is_menu(structure, marked):
        return False
    shown = len(_usual_attributes(structure, marked, knowledge))
    if shown > 1 and _examples_in(structure, marked, knowledge) > 1:
        return True
    # Without mandatory attributes, nothing says which matches are more than chance.
    is_vague = not any(concept.attribute.mandatory for concept in knowledge)
    if shown < 2 + is_vague or shown + len(structure.starts) < 5 + 2 * is_vague:
        return False

    inside = {n for rows in structure.records for row in rows for n in marked.held.get(row, ())}
    inside |= _between_rows(structure, marked)
    before, after = _outside(marked, inside)
    # A detail page tells of its own entity first. The more it does, and the less the records
    # show, the more the records must outweigh the rest.
    doubts = _signs_of_subject(before, marked, knowledge) + (shown == 2) + is_vague
    later_doubts = doubts + len(_stated(after, marked, knowledge))
    size = _size(inside)
    least = max(0.7 * (1 << doubts) * _size(before), 0.08 * (1 << later_doubts) * _size(after))
    return size >= least


def _examples_in(structure: Structure, marked: MarkedPage, knowledge: Knowledge) -> int:
    """How many records show all that an example says. A side box tells less of its entities."""
    facts = [
        {fold(values[0]).replace(" ", "") for values in example.values.values()}
        for example in knowledge.domain.examples
        if len(example.values) > 1
    ]
    texts = (
        fold(" ".join(node.text for row in rows for node in marked.held.get(row, ())))
        for rows in (structure.records if facts else ())
    )
    bare = [text.replace(" ", "") for text in texts]
    return sum(any(all(fact in text for fact in each) for text in bare) for each in facts)


def _outside(marked: MarkedPage, inside: set[TextNode]) -> tuple[list[TextNode], list[TextNode]]:
    """The page's other content: down to the last record or the headline's values, and the rest."""
    end = max(index for index, node in enumerate(marked.texts) if node in inside)
    headline = marked.page.root.find(".//h1")
    if headline is not None and (texts := marked.held.get(headline)):
        end = max(end, marked.texts.index(texts[0]) + _AFTER_HEADLINE)
    parts = marked.texts[:end], marked.texts[end:]
    before, after = ([n for n in part if n not in inside and _is_content(n)] for part in parts)
    return before, after


def _is_menu(structure: Structure, marked: MarkedPage) -> bool:
    """Whether the records are only groups of links."""
    rows = [row for rows in structure.records for row in rows]
    links = [link for row in rows for link in row.iter("a") if marked.size[link]]
    is_linked = sum(marked.size[link] for link in links) > 0.9 * sum(marked.size[r] for r in rows)
    return is_linked and len({link.get("href") for link in links}) > 2 * len(structure.starts)


def _stated(texts: Sequence[TextNode], marked: MarkedPage, knowledge: Knowledge) -> set[str]:
    """The attributes that have a label and then a value."""
    return {
        name
        for node, following in pairwise(texts)
        for name in labels_in(node.text, knowledge)
        if name in marked.values[node] | marked.values[following]
    }


def _usual_attributes(structure: Structure, marked: MarkedPage, knowledge: Knowledge) -> set[str]:
    """What most records show. A link with a text of its own stands for the entity's name."""
    counts: Counter[str] = Counter()
    link_texts = set()
    for rows in structure.records:
        counts.update(marked.signs_in(rows))
        links = (link for row in rows for link in row.iter("a") if marked.size[link])
        link_texts.add(tuple(node.text for link in links for node in marked.held[link]))
    usual = PARAMETERS.usual * len(structure.starts)
    shown = {name for name, count in counts.items() if count >= usual}
    if len(link_texts) >= max(2, usual):
        shown.update([c.name for c in knowledge if c.attribute.identifies][:1])
    return shown


def _between_rows(structure: Structure, marked: MarkedPage) -> set[TextNode]:
    parents = {start.getparent() for start in structure.starts if structure.rows > 1}
    return {node for node in marked.texts if node.parent in parents}


def _signs_of_subject(before: Sequence[TextNode], marked: MarkedPage, knowledge: Knowledge) -> int:
    """How many typed attributes have a value above the list, and whether the page says so."""
    typed = {concept.name for concept in knowledge.typed}
    values = {name for node in before for name in marked.values[node] & typed}
    declared = marked.page.root.find(".//meta[@property='og:type']")
    page_type = "" if declared is None else declared.get("content", "").strip().lower()
    return len(values) + (page_type not in _GENERAL_PAGE_TYPES)


def _is_content(node: TextNode) -> bool:
    """Whether a text is more than a menu, a filter or a button."""
    return (
        node.parent.tag not in _CHROME_TAGS
        and next(node.parent.iterancestors(*_CHROME_TAGS), None) is None
    )


def _size(nodes: Iterable[TextNode]) -> int:
    return sum(len(node.text) for node in nodes)
