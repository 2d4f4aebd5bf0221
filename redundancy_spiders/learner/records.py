"""Choosing a segmentation, and making the scopes of pages or of records."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from heapq import nlargest

from msgspec.structs import replace

from redundancy_spiders.domains.model import Record
from redundancy_spiders.learner.link import shown_share
from redundancy_spiders.learner.parameters import PARAMETERS
from redundancy_spiders.learner.ranker import shipped_weights
from redundancy_spiders.learner.scopes import Scope, spread
from redundancy_spiders.learner.segment import Segmentation, Survey
from redundancy_spiders.learner.segment_features import FEATURES
from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.text import Element
from redundancy_spiders.values.phrases import phrase_key
from redundancy_spiders.wrappers.records import Records


def best_segmentation(
    survey: Survey, may_be_none: bool, admits: Callable[[Segmentation], bool] | None = None
) -> Segmentation | None:
    """The likeliest way to cut the pages, or none if it is likelier that each is one record."""
    found = list(filter(admits, survey.segmentations))
    chances = shipped_weights().segments.chances(FEATURES.measure(found))
    if not found or (may_be_none and 2 * chances.sum() < 1):
        return None
    return found[int(chances.argmax())]


def page_scopes(pages: Iterable[Page], most: int) -> list[Scope]:
    """Scopes for the first pages, as many as are worth their time."""
    scopes: list[Scope] = []
    nodes = 0
    for page in pages:
        if len(scopes) == most or (
            nodes > PARAMETERS.most_nodes and len(scopes) >= PARAMETERS.least_pages
        ):
            break
        scopes.append(Scope(len(scopes), page, page.root))
        nodes += sum(len(tree.nodes) for tree in scopes[-1].trees)
    return scopes


def record_scopes(
    records: Records, parents: Sequence[tuple[Page, Element]], examples: Sequence[Record]
) -> list[Scope]:
    """Scopes for a spread of the records under some nodes, and for those that may be examples."""
    originals = replace(records, rows=1, grid=False)
    found = [
        (page, element, origin)
        for page, parent in parents
        for element, origin in zip(records.within(parent), originals.within(parent), strict=True)
    ]
    chosen = set(spread(range(len(found)), PARAMETERS.most_records))
    if examples and len(chosen) < len(found):
        letters = [phrase_key(" ".join(element.itertext())) for _, element, _ in found]
        for example in examples:
            shares = [shown_share(example, each) for each in letters]
            chosen.update(nlargest(2, range(len(found)), key=shares.__getitem__))
    is_json = records.data not in (None, "comments") or bool(records.path)
    return [
        Scope(index, page, element, element if is_json else origin, is_json)
        for index, (page, element, origin) in enumerate(found[at] for at in sorted(chosen))
    ]
