"""Do pages list records, or does each show one? Sampling asks here, and this asks the learner."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from weakref import WeakKeyDictionary

from redundancy_spiders.pages import data
from redundancy_spiders.pages.page import JSON, Page
from redundancy_spiders.pages.text import squeeze
from redundancy_spiders.sites.pagination.envelope import words_beside_records
from redundancy_spiders.tables.domains.model import Domain

# Plugins call any page an article, be it a list or not.
_GENERAL_TYPE = re.compile(
    r"^$|page|site|list|collection|group|catalog|category|blog|object|article", re.IGNORECASE
)
_PAGES_FOR_A_VERDICT = 3
_verdicts: WeakKeyDictionary[Page, dict[tuple[Domain, int], bool]] = WeakKeyDictionary()


def are_result_pages(pages: Sequence[Page], domain: Domain) -> bool:
    """The learner's verdict. It is slow, each round asks again, and many trainings never ask."""
    from redundancy_spiders.learning.learner import lists_records

    if _have_own_words(pages):
        return False
    question = domain, min(len(pages), _PAGES_FOR_A_VERDICT)
    answers = (_verdicts[page].get(question) for page in pages if page in _verdicts)
    if (verdict := next((each for each in answers if each is not None), None)) is None:
        verdict = lists_records(pages, domain, is_expected=pages[0].is_json)
        _verdicts.setdefault(pages[0], {})[question] = verdict
    return verdict


def may_be_result_pages(pages: Sequence[Page], domain: Domain) -> bool:
    """A page or two teach no template, so a list on them gets the benefit of the doubt."""
    from redundancy_spiders.learning.learner import lists_records

    return 0 < len(pages) < _PAGES_FOR_A_VERDICT and lists_records(pages, domain, is_expected=True)


def declared_thing(page: Page) -> str:
    """Its name, if Open Graph or JSON-LD says that the page shows one product, say. Or ""."""
    heading = squeeze(page.root.xpath("string((//h1)[1])"))
    objects = (each for each in data.read(page.root, "ld+json") if isinstance(each, dict))
    types = [str(each.get("@type", "")) for each in objects if each.get("name") == heading]
    types += page.root.xpath("head/meta[@property='og:type']/@content")
    name = page.root.xpath("string(head/meta[@property='og:title']/@content)") or heading
    return "" if all(map(_GENERAL_TYPE.search, types)) else name


def _have_own_words(pages: Sequence[Page]) -> bool:
    """Whether JSON responses differ in words outside their arrays, and so are each one record."""
    documents = (each for page in pages if page.is_json for each in data.read(page.root, JSON))
    said = {entry for document in documents for entry in words_beside_records(document).items()}
    spellings = Counter(key for key, _ in said)
    return sum(count > 1 for count in spellings.values()) > 1
