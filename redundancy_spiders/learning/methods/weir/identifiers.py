"""Step 3: which entity each page is about. The names read on one site unlock the next."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from itertools import permutations
from statistics import median
from typing import NamedTuple

from redundancy_spiders.learning.methods.base import Sample
from redundancy_spiders.learning.methods.weir.generation import generate_rules
from redundancy_spiders.learning.methods.weir.parameters import Parameters
from redundancy_spiders.learning.methods.weir.vectors import Vector, read_vectors
from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.text import TextNode
from redundancy_spiders.values.spelling import name_key


class Identified(NamedTuple):
    """A site whose pages have names."""

    vector: Vector
    pages: Mapping[str, Page]
    """The first page of each entity, by its name's key."""
    overlap: int
    """How many of the names were known before."""


def identify(
    samples: Sequence[Sample], seeds: Iterable[str], parameters: Parameters
) -> dict[str, Identified]:
    """The sites that the seeds reach, directly or through the names on another site."""
    known = set(map(name_key, seeds))
    waiting = {sample.site: (sample, _mentions(sample.pages, parameters)) for sample in samples}
    identified: dict[str, Identified] = {}
    stuck: set[str] = set()
    while options := sorted(waiting.keys() - stuck):
        site = max(options, key=lambda site: len(known & waiting[site][1].keys()))
        if found := _identify_site(*waiting[site], known, parameters):
            identified[site] = found
            known |= found.pages.keys()
            del waiting[site]
            stuck.clear()
        else:
            stuck.add(site)
    return identified


def shared_pages(
    identified: Mapping[str, Identified], parameters: Parameters
) -> dict[str, dict[str, Page]]:
    """The pages to compare each site on, by name. Entities on most sites serve most comparisons."""
    holders = Counter(key for each in identified.values() for key in each.pages)
    lengths = (median(len(p.texts) for p in each.pages.values()) for each in identified.values())
    is_long = any(length > parameters.long_page_texts for length in lengths)
    most = parameters.most_shared_long if is_long else parameters.most_shared
    names: defaultdict[str, set[str]] = defaultdict(set)
    for site, other in permutations(sorted(identified), 2):
        both = identified[site].pages.keys() & identified[other].pages.keys()
        if len(both) >= parameters.least_shared:
            names[site].update(sorted(both, key=lambda key: (-holders[key], key))[:most])
    return {
        site: _with_others(keys, identified[site].pages, parameters) for site, keys in names.items()
    }


def _with_others(
    shared: Set[str], pages: Mapping[str, Page], parameters: Parameters
) -> dict[str, Page]:
    """The shared pages, with others among the first, from which rules are generated.

    Shared entities are the famous ones. A rule that fits only their fuller pages must lose.
    """
    keys = sorted(shared)
    others = [key for key in pages if key not in shared][: parameters.other_pages]
    first = parameters.generating_pages - len(others) // 2
    return {key: pages[key] for key in (*keys[:first], *others, *keys[first:])}


def _identify_site(
    sample: Sample,
    mentions: Mapping[str, list[tuple[Page, TextNode]]],
    known: Set[str],
    parameters: Parameters,
) -> Identified | None:
    """The rule whose values are nearly unique and share most with the known names."""
    nodes: dict[Page, list[TextNode]] = {}
    for key in sorted(known & mentions.keys()):
        for page, node in mentions[key]:
            nodes.setdefault(page, []).append(node)
    # A page about a known entity names it in its title, where a page that links to it does not.
    likely = sorted(nodes, key=lambda page: all(n.parent.tag != "title" for n in nodes[page]))
    candidates = generate_rules(
        {page: nodes[page] for page in likely[: parameters.generating_pages]}, parameters
    )
    titles = [_title_key(page) for page in sample.pages]
    best: tuple[tuple[bool, float], Identified | None] = (False, 0), None
    for vector in read_vectors(sample.site, candidates, sample.pages, parameters):
        if vector.is_list:
            continue
        pages: dict[str, Page] = {}
        for page, cell in zip(sample.pages, vector.cells, strict=True):
            if cell and (key := name_key(cell[0])):
                pages.setdefault(key, page)
        overlap, unique = len(known & pages.keys()), len(pages) / vector.filled
        is_identifier = (
            overlap >= parameters.least_identifiers and unique >= parameters.least_unique
        )
        # A side box with another entity on each page shares as many names, but is in no title.
        in_title = sum(
            bool(cell) and name_key(cell[0]) in title
            for cell, title in zip(vector.cells, titles, strict=True)
        )
        score = (
            in_title >= parameters.titled_share * len(titles),
            overlap * unique**parameters.unique_power * len(pages),
        )
        if is_identifier and score > best[0]:
            best = score, Identified(vector, pages, overlap)
    return best[1]


def _title_key(page: Page) -> str:
    return name_key(" ".join(node.text for node in page.texts if node.parent.tag == "title"))


def _mentions(
    pages: Sequence[Page], parameters: Parameters
) -> dict[str, list[tuple[Page, TextNode]]]:
    """The texts that begin or end with each possible name."""
    holders: dict[str, list[tuple[Page, TextNode]]] = {}
    for page in pages:
        for node in page.texts:
            holders.setdefault(node.text, []).append((page, node))
    mentions: dict[str, list[tuple[Page, TextNode]]] = {}
    for text, found in holders.items():
        for key in set(map(name_key, _ends(text, parameters))):
            mentions.setdefault(key, []).extend(found)
    return mentions


def _ends(text: str, parameters: Parameters) -> Iterator[str]:
    """The text, and its first and last words as far as something that no name runs across."""
    words = text.split()
    if len(words) > parameters.text_words:
        return
    yield text
    for count in range(1, len(words)):
        is_gap = not words[count][0].isalpha() or not words[count - 1][-1].isalnum()
        if is_gap and count <= parameters.name_words:
            yield " ".join(words[:count])
        if is_gap and len(words) - count <= parameters.name_words:
            yield " ".join(words[count:])
