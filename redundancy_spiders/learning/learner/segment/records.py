"""Choosing a segmentation, and making the scopes of pages or of records."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, lru_cache
from heapq import nlargest
from itertools import islice, pairwise, starmap
from typing import NamedTuple

import numpy as np

from redundancy_spiders.learning.learner.link import shown_share
from redundancy_spiders.learning.learner.parameters import PARAMETERS
from redundancy_spiders.learning.learner.ranker import shipped_weights
from redundancy_spiders.learning.learner.samples import mean, spread
from redundancy_spiders.learning.learner.segment.features import (
    FEATURES,
    has_a_header_row,
    has_one_text,
    is_a_sheet_of_facts,
    is_in_menu_or_footer,
    unevenness,
)
from redundancy_spiders.learning.learner.segment.search import segmentations_of
from redundancy_spiders.learning.learner.segment.segmentation import Run, Segmentation
from redundancy_spiders.learning.learner.segment.survey import Survey
from redundancy_spiders.learning.learner.segment.tables import as_table
from redundancy_spiders.learning.learner.trees.nodes import Node
from redundancy_spiders.learning.learner.trees.scopes import Scope, with_own_headings
from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.text import Element
from redundancy_spiders.tables.domains.model import Record
from redundancy_spiders.values.phrases import phrase_key
from redundancy_spiders.wrappers.records import Records

_FEW = 2
"""Records on a page. So many are a pager's halves, or the parts of the page itself."""


class LikelyList(NamedTuple):
    records: Records
    chance: float
    """That this part of the pages is the one that a reader came for, if any is."""
    is_a_table: bool
    """A menu is a list too, but not one that makes a table."""


def likely_lists(
    survey: Survey, admits: Callable[[Segmentation], bool] | None = None
) -> Iterator[LikelyList]:
    """The likeliest way to cut the pages, and then the best of each other part of them."""
    every, row = _segmented(survey)
    found = [s for s in filter(admits, every) if not _is_out_of_step(s)]
    scores = shipped_weights().segments.scores(FEATURES.of_rows(list(map(row, found))))
    odds = dict(zip(found, np.exp(scores), strict=True))
    rich = {each for each in found if 2 * max(has_one_text(each), is_in_menu_or_footer(each)) < 1}
    rich = {each for each in rich if survey.children or not is_a_sheet_of_facts(each)}
    # Data in a script stands in only where the page shows no list.
    if sum(odds[each] for each in rich if not each.is_json) > 1 and not survey.domain.examples:
        odds |= {each: 0 for each in found if each.is_json}
    total = sum(odds.values())

    def standing(each: Segmentation) -> tuple[bool, float]:
        return each in rich and odds[each] > PARAMETERS.least_chance * (total + 1), odds[each]

    taken: list[Segmentation] = []
    for each in sorted(found, key=standing, reverse=True):
        if not any(_share_nodes(each, other) for other in taken):
            taken.append(_widest(each, found))
            chance = sum(odds[other] for other in found if _share_nodes(each, other)) / total
            is_table = each in rich and len(each.starts) > _FEW * len(survey.scopes)
            yield LikelyList(records_of(taken[-1]), float(chance), is_table)


@lru_cache(maxsize=1)
def _segmented(survey: Survey) -> tuple[list[Segmentation], Callable[[Segmentation], list[float]]]:
    """The ways to cut the pages, and a function that measures each only once."""
    return segmentations_of(survey), cache(FEATURES.row)


def _is_out_of_step(segmentation: Segmentation) -> bool:
    """A page prints each record twice, for two screens, and the further rows are the next one's."""

    def texts(nodes: Sequence[Node]) -> set[str]:
        return {text.text for node in nodes for text in node.texts}

    def tells_of_next(run: Run, following: Run) -> bool:
        news = texts(following[:1]) - texts(run[:1])
        return len(news & texts(run[1:])) > max(len(news) / 2, 1)

    if segmentation.rows == 1:
        return False
    pairs = islice(pairwise(segmentation.runs), PARAMETERS.records_to_judge)
    return 2 * mean(starmap(tells_of_next, pairs)) > 1


def _widest(chosen: Segmentation, found: Sequence[Segmentation]) -> Segmentation:
    """The same records with all that belongs to them, such as a second row."""

    def texts(each: Segmentation) -> int:
        return sum(run[-1].last_text - run[0].first_text for run in each.runs)

    same = (each for each in found if len(each.starts) == len(chosen.starts))
    around = [
        each
        for each in same
        if all(map(each.holds, chosen.starts))
        and PARAMETERS.nearly_all * texts(each) > texts(chosen)
        if each.likeness >= PARAMETERS.usual * chosen.likeness
        and unevenness(each) <= unevenness(chosen) + 1 / 2
    ]
    return max(around, key=lambda each: (texts(each), -each.route.fragility), default=chosen)


def chance_of_list(survey: Survey) -> float:
    """That the pages list records, and are not one record each."""
    every, row = _segmented(survey)
    rows = [row(each) for each in every if not is_a_sheet_of_facts(each)]
    return float(shipped_weights().segments.chances(FEATURES.of_rows(rows)).sum())


def has_headed_table(survey: Survey) -> bool:
    every, _ = _segmented(survey)
    return any(has_a_header_row(each) and not is_a_sheet_of_facts(each) for each in every)


def _share_nodes(one: Segmentation, other: Segmentation) -> bool:
    middles = ((a, b.starts[len(b.starts) // 2]) for a, b in ((one, other), (other, one)))
    return any(segmentation.holds(node) for segmentation, node in middles)


def records_of(segmentation: Segmentation) -> Records:
    records = segmentation.records
    if records.rows > 1 or segmentation.starts[0].tag != "tr" or records.are_json:
        return records
    pages = segmentation.survey.scopes
    return as_table(records, [row for p in pages for _, row in records.with_origins(p.element)])


def page_scopes(pages: Iterable[Page], most: int, is_thinned: bool = False) -> list[Scope]:
    """Scopes for the first pages, as many as are worth their time."""
    scopes: list[Scope] = []
    nodes = 0
    for page in pages:
        if len(scopes) == most or (
            nodes > PARAMETERS.most_nodes and len(scopes) >= PARAMETERS.least_pages
        ):
            break
        scopes.append(Scope(len(scopes), page, page.root, is_thinned=is_thinned))
        nodes += sum(len(tree.nodes) for tree in scopes[-1].trees)
    return with_own_headings(scopes)


def record_scopes(
    records: Records, parents: Sequence[tuple[Page, Element]], examples: Sequence[Record]
) -> list[Scope]:
    """Scopes for a spread of the records under some nodes, and for those that may be examples."""
    found = [(page, *pair) for page, parent in parents for pair in records.with_origins(parent)]
    chosen = set(spread(range(len(found)), PARAMETERS.most_records))
    if examples and len(chosen) < len(found):
        letters = [phrase_key(" ".join(element.itertext())) for _, element, _ in found]
        for example in examples:
            shares = [shown_share(example, each) for each in letters]
            chosen.update(nlargest(2, range(len(found)), key=shares.__getitem__))
    return with_own_headings(
        [Scope(index, *found[at], records.are_json) for index, at in enumerate(sorted(chosen))]
    )
