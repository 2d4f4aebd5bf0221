"""Finding a site's records from wherever the user starts, with or without knowledge of them."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from urllib.parse import urlsplit

from redundancy_spiders.learning.sampling.details import Division, TemplateEvidence
from redundancy_spiders.learning.sampling.link_groups import LinkGroups, cards_on, places_of_links
from redundancy_spiders.learning.sampling.page_kinds import are_result_pages
from redundancy_spiders.learning.sampling.quotas import Quotas
from redundancy_spiders.learning.sampling.sampler import PATIENCE, Kind, Sampler, Stage
from redundancy_spiders.learning.sampling.url_pool import UrlEntry
from redundancy_spiders.pages.page import Page
from redundancy_spiders.tables.domains.model import Domain
from redundancy_spiders.tables.domains.names import KnownNames

_PAGES_OF_A_LIST = 4
_LISTS = 12
"""The pages to learn from, where all of a site's lists are taken."""
_FEW = 3
_ROUND = 6
_LOOK_AROUND = 16
"""The pages of other kinds to read before one kind of record is taken for the site's main one."""
_LIKELY = 0.5
_LEAST_FACTS = 2
_NEARLY_ALL = 0.9
_INDEX = r"(?:(?:index|default|home)(?:\.\w+)?)?"
_ROOT = re.compile(rf"/?(?:[a-z]{{2}}(?:[-_][a-z]{{2}})?(?:/|$))?{_INDEX}", re.IGNORECASE)
_FOLDER = re.compile(rf"([^?]*/){_INDEX}", re.IGNORECASE)


class AddressSampler(Sampler):
    """A sampler that first finds out which records are meant.

    - A page that lists records means that list. Only its further pages are read.
    - A page that has others like it means those.
    - A home page, any other page, or a stored site means the site's main kind of record: the
      detail pages that are many and state much, or else its lists.
    """

    def __init__(self, domain: Domain, known: KnownNames, quotas: Quotas, prefix: str) -> None:
        super().__init__(domain, known, quotas, prefix)
        self._start: str | None = None
        self._grouped: tuple[tuple[int, int], LinkGroups] | None = None
        self._may_be_one_list = False

    def start_at(self, url: str) -> None:
        super().start_at(url)
        self._start, self._may_be_one_list = url, True

    def point_at(self, url: str) -> None:
        """Take the pages like this one, of a source that is read whole."""
        self.start_at(url)
        self._may_be_one_list = False

    def needs_sitemaps(self) -> bool:
        """Only where the links have run out too soon."""
        if not self.pages or self.wanted() or self.takes_one_list:
            return False
        return self._main() is None or bool(self._lacking())

    def result_pages(self, method: str) -> list[Page]:
        if self.takes_one_list:
            return list(dict.fromkeys(self._pages_of(self._list())))
        if len(self.pool) == len(self.pages) == 1 and self.pages[0].url.startswith("file:"):
            return super().result_pages(method)  # Whoever saves one page means its list.
        main = self._main()
        return main.template.pages if main and main.lists_records else []

    def chosen(self) -> list[Page]:
        return super().chosen() if self._main() and not self.takes_one_list else []

    def other_kinds(self) -> list[Kind]:
        if self.takes_one_list:
            return []
        others = filter(self._shows_records, self.division.others)
        kinds = (
            Kind(self._plainest(each), round(self._population(each)), each.lists_records)
            for each in others
        )
        return sorted(kinds, key=lambda kind: (kind.is_list, -kind.pages))

    def found(self) -> str:
        if self.takes_one_list:
            return "a list of records"
        return super().found() if self._main() else "no records yet"

    def why_no_records(self) -> str | None:
        if len(self.pages) == 1:
            return (
                "The page lists no records, and leads to no other page like it. "
                "Give a page that lists records, or a few pages that each show one."
            )
        if self.pages:
            return (
                f"None of the {len(self.pages):,} pages read lists records, and no few of them "
                "show one each in the same way. Start at a page that has the records."
            )
        return None

    def _openings(self) -> Iterator[Stage]:
        yield self._first_pages
        if self._may_be_one_list:
            yield from (self._list, self._siblings)
            self.takes_one_list, self._may_be_one_list = self._starts_a_list(), False

    def _stages(self) -> Iterator[Stage]:
        if not self.takes_one_list:
            yield from (
                self._cards_of_lists,
                self._look_around,
                self._named,
                self._more_alike,
                self._search,
            )

    @property
    def _start_page(self) -> Page | None:
        return self.read.get(self._start or "")

    def _list(self) -> list[UrlEntry]:
        """The start, and the first of its further pages."""
        urls = [self._start or ""]
        while (page := self.read.get(urls[-1])) in self._next_pages and page is not None:
            if len(urls) == _PAGES_OF_A_LIST or self._next_pages[page] in urls:
                break
            urls.append(self._next_pages[page])
        return [self.pool[url] for url in urls]

    def _has_further_pages(self) -> bool:
        return len(set(self._pages_of(self._list()))) > 1

    def _siblings(self) -> list[UrlEntry]:
        """Two cards that may be like the start. Alone, a "related" box could pass for a list."""
        start = self._start_page
        if start is None or self._is_home(start):
            return []
        cards = self._heard(cards_on(start))
        return [entry for entry in cards if entry.shape == self.pool[start.url].shape][: _FEW - 1]

    def _starts_a_list(self) -> bool:
        start = self._start_page
        if start is None or (self._is_home(start) and not self._has_further_pages()):
            return False
        templates = self.division.templates
        own = next(each for each in templates if start in each.template.pages)
        if own.shows_related or any(each.examples for each in templates):
            return False
        if self._is_home(start) and own.template.layouts[0].is_bare_index:
            return False  # The records are behind it.
        return are_result_pages(list(dict.fromkeys([start, *own.template.pages])), self._domain)

    def _cards_of_lists(self) -> list[UrlEntry]:
        """A few pages behind each kind of list. They may be its records, or more of its like."""
        templates = self.division.templates
        lists = (self._heard(each.cards) for each in templates if each.lists_records)
        return [e for cards in lists if len(self._pages_of(cards)) < _FEW for e in cards[:_FEW]]

    def _heard(self, urls: Iterable[str]) -> list[UrlEntry]:
        """Only what the spider has told of may be requested."""
        return [self.pool[url] for url in urls if url in self.pool]

    def _is_home(self, page: Page) -> bool:
        """At the root, or at the top of a folder that holds all of the site."""
        parts = urlsplit(page.url)
        if parts.scheme != "file" and not parts.query and _ROOT.fullmatch(parts.path):
            return True
        if not (top := _FOLDER.fullmatch(page.url)):
            return False
        origin = f"{parts.scheme}://{parts.netloc}/"
        links = [url for url in places_of_links(page) if url.startswith(origin)]
        inside = [url for url in links if url.startswith(top[1])]
        leads_back = any((m := _FOLDER.fullmatch(url)) and m[1] == top[1] for url in inside)
        return leads_back and len(inside) >= _NEARLY_ALL * len(links)

    def _look_around(self) -> list[UrlEntry]:
        main = self._main()
        if main and (main.examples or self._is_meant(main)):
            return []
        may_have_like = self._start_page and not self._is_home(self._start_page)
        if main is None or main.lists_records:
            return self._in_turns()[: _room(_LOOK_AROUND + PATIENCE, len(self.read))]
        if len(main.template.pages) >= self.quotas.size:
            return []
        alike = set(self._likely(main))
        others = [entry for entry in self._in_turns() if entry not in alike]
        enough = 2 * _LOOK_AROUND if may_have_like else _LOOK_AROUND
        return others[: _room(enough, len(self.read) - len(main.template.pages))]

    def _more_alike(self) -> list[UrlEntry]:
        main = self._main()
        return self._likely(main)[: self._lacking()] if main else []

    def _likely(self, kind: TemplateEvidence) -> list[UrlEntry]:
        chances = self._groups.chances(self._visited, self._urls_of(kind))
        likely = (entry for entry in chances if chances[entry] >= _LIKELY)
        return sorted(likely, key=lambda entry: (entry.shuffle_key, entry.url))

    def _search(self) -> list[UrlEntry]:
        """Other pages, for their links, while the sample is short or lacks the seeds."""
        if self._main() is None or self._is_out_of_patience():
            return []
        return self._in_turns()[:_ROUND] if self._lacking() or not self.has_met(_FEW) else []

    def _lacking(self) -> int:
        main = self._main()
        if main and main.lists_records:
            return max(_LISTS - len(main.template.pages), 0)
        return super()._lacking()

    def _divide(self, templates: Sequence[TemplateEvidence]) -> Division:
        main = max(filter(self._shows_records, templates), key=self._merit, default=None)
        return Division.around(main, templates) if main else super()._divide(templates)

    def _main(self) -> TemplateEvidence | None:
        return next(filter(self._shows_records, self.division.details[:1]), None)

    def _merit(self, kind: TemplateEvidence) -> tuple[bool, bool, bool, float]:
        size = self._population(kind) / len(kind.template.pages)
        meant = self._is_meant(kind)
        return bool(kind.examples), meant, not kind.lists_records, kind.score * math.sqrt(size)

    def _is_meant(self, kind: TemplateEvidence) -> bool:
        start = self._start_page
        return start is not None and start in kind.template.pages and not self._is_home(start)

    def _shows_records(self, kind: TemplateEvidence) -> bool:
        """Terms and contact pages share a template too, but they are all in the menu."""
        pages = kind.template.pages
        if kind.lists_records or kind.is_convincing or kind.shows_entities:
            return True
        outside_menus = sum(not self._groups.is_in_menu(page.url) for page in pages)
        is_all = len(pages) == len(self.pages) > 1 and pages[0].url.startswith("file:")
        return (outside_menus >= _FEW or is_all) and kind.template.facts >= _LEAST_FACTS

    def _population(self, kind: TemplateEvidence) -> float:
        chances = self._groups.chances(self._visited, self._urls_of(kind))
        return len(kind.template.pages) + sum(chances.values())

    def _urls_of(self, kind: TemplateEvidence) -> set[str]:
        pages = set(kind.template.pages)
        return {url for url, page in self.read.items() if page in pages} | {p.url for p in pages}

    def _plainest(self, kind: TemplateEvidence) -> Page:
        def oddness(page: Page) -> tuple[bool, bool, int]:
            parts = urlsplit(page.url)
            return self._is_home(page) or parts.path == "/", bool(parts.query), len(page.url)

        return min(kind.template.pages, key=oddness)

    def _in_turns(self) -> list[UrlEntry]:
        return self._groups.in_turns(self._visited)

    @property
    def _visited(self) -> set[str]:
        return {*self.read, *(page.url for page in self.pages)}

    @property
    def _groups(self) -> LinkGroups:
        state = len(self.read), len(self.pool)
        if self._grouped is None or self._grouped[0] != state:
            self._grouped = state, LinkGroups(self.pool, self.pages)
        return self._grouped[1]


def _room(enough: int, read: int) -> int:
    return max(min(_ROUND, enough - read), 0)
