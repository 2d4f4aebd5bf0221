"""Where the records of a result page are, and what one value implies about another."""

from __future__ import annotations

from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.text import Element
from redundancy_spiders.wrappers.part import Part
from redundancy_spiders.wrappers.rules import Rule, select_elements


class Records(Part, frozen=True):
    """A repeated node. Rules start from it, and reach later rows through `following-sibling`."""

    xpath: str
    link: Rule | None = None

    def nodes(self, page: Page) -> list[Element]:
        """One node for each record. One that is printed twice has the same link twice."""
        distinct: dict[object, Element] = {}
        for node in select_elements(self.xpath, page.root):
            distinct.setdefault(self.link_of(page, node) or node, node)
        return list(distinct.values())

    def link_of(self, page: Page, node: Element) -> str | None:
        links = self.link.apply(node) if self.link else []
        return page.absolute(links[0]) if links else None


class Implication(Part, frozen=True):
    """Fills an attribute that was not read from the value of another."""

    by: str
    table: dict[str, str]

    def value_for(self, given: str) -> str | None:
        return self.table.get(given.casefold())
