"""Learning from the API behind a page that a script draws, so that no crawl needs a browser."""

from __future__ import annotations

from redundancy_spiders.learning.methods.base import Failed
from redundancy_spiders.learning.training.finishing import Trained
from redundancy_spiders.sites.pagination import next_pages
from redundancy_spiders.sites.pagination.surroundings import scripted_control
from redundancy_spiders.values.spelling import fold
from redundancy_spiders.wrappers.engine import record_nodes

_MOST = 0.8


def needs_a_script(trained: Trained) -> bool:
    """Whether it is one page of a list, whose button to the next names no address."""
    wrapper, pages = trained.wrapper, list(trained.items)
    if not wrapper.source.paged or wrapper.follow or len(pages) != 1 or next_pages(pages[0]):
        return False
    return scripted_control(pages[0], record_nodes(wrapper, pages[0]), 1) is not None


def is_as_good(from_api: Trained | Failed, from_page: Trained | Failed) -> bool:
    """Whether the API's table starts with the page's rows, and has each of their columns."""
    if isinstance(from_api, Failed) or not from_api.wrapper.records:
        return False
    if isinstance(from_page, Failed):
        return True
    shown, given = (next(iter(each.items.values())) for each in (from_page, from_api))
    if any(row["link"] for row in shown) and not any(row["link"] for row in given):
        return False
    names = from_api.wrapper.attributes
    values = [{_key(row[name]) for name in names} for row in given]
    return all(
        sum(_key(row[name]) in own for row, own in zip(shown, values, strict=False))
        >= _MOST * sum(row[name] is not None for row in shown)
        for name in from_page.wrapper.attributes
    )


def _key(value: object) -> str:
    return fold(f"{value:f}" if isinstance(value, int | float) else str(value))
