"""An item on its way from the spider middleware to the pipeline."""

from __future__ import annotations

from typing import Any, NamedTuple

from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.text import Element
from redundancy_spiders.wrappers.engine import record_nodes
from redundancy_spiders.wrappers.model import Wrapper

RECORD = "_record"
"""The field that holds a `Record`. The pipeline puts the record's values in its place."""


class Record(NamedTuple):
    """A record that has been found but not yet read."""

    wrapper: Wrapper
    page: Page
    node: Element

    def __repr__(self) -> str:
        return f"<Record of {self.page.url}>"


def record_items(wrapper: Wrapper, page: Page) -> list[dict[str, Any]]:
    """An item for each of a page's records, for the pipeline to fill."""
    return [{RECORD: Record(wrapper, page, node)} for node in record_nodes(wrapper, page)]
