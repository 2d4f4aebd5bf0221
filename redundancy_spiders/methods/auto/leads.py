"""The places on a site's pages that are worth making rules for."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice, zip_longest
from typing import TypeAlias

from redundancy_spiders.methods.auto.expectation import Expectation
from redundancy_spiders.methods.auto.markup import json_ld_steps, named_elements
from redundancy_spiders.methods.auto.site import Place, Site
from redundancy_spiders.methods.auto.sources import Way
from redundancy_spiders.pages.outline import LONGEST_LABEL, Outline
from redundancy_spiders.values.spelling import fold
from redundancy_spiders.wrappers.candidates.anchored import (
    Target,
    selectors_for,
    selectors_for_text,
)

Hint: TypeAlias = tuple[Place, float]

_SHORT = 120
_PAGES_LOOKED_AT = 8
_TEXT_ATTRIBUTES = ("content", "title", "alt", "datetime", "value")
_LINK_ATTRIBUTES = ("href", "src", "content", "data-src")


def leading_places(site: Site, wanted: Expectation, most: int) -> list[Place]:
    """Places in the `most` likeliest slots by each kind of evidence, the likeliest first."""
    kinds = (_agreeing, _proportional, _labelled, _familiar, _declared, _near_heading)
    ranked = [list(_best_places(site, kind(site, wanted), most)) for kind in kinds]
    return list(dict.fromkeys(filter(None, chain(*zip_longest(*ranked)))))


def ways_to(site: Site, wanted: Expectation, places: Iterable[Place]) -> list[Way]:
    """Ways to select these places, and what the markup holds outside the visible text."""
    ways: Iterable[Way] = chain(
        *(selectors_for_text(site.outlines[page], index) for page, index in places),
        *(selectors_for(outline, target) for outline, target in _html_attributes(site, wanted)),
        json_ld_steps([site.outlines[page].page for page in site.spread(4)]),
    )
    return list(dict.fromkeys(ways))


def _best_places(site: Site, hints: Iterable[Hint], most: int) -> Iterator[Place]:
    """For the slots with the most hints across pages, a fullest place and a plainest one."""
    slots: dict[str, dict[int, list[tuple[float, int]]]] = defaultdict(lambda: defaultdict(list))
    for (page, index), weight in hints:
        slots[site.outlines[page].slots[index]][page].append((-weight, index))

    def support(slot: str) -> float:
        return sum(
            -min(found)[0] * (len(found) / site.outlines[page].slot_sizes[slot]) ** 0.3
            for page, found in slots[slot].items()
        )

    for slot in sorted(slots, key=support, reverse=True)[:most]:
        pages = slots[slot]
        ranked = sorted(
            pages, key=lambda page: (min(pages[page])[0], _size(site, page, pages[page]))
        )
        strongest = [page for page in ranked if min(pages[page])[0] == min(pages[ranked[0]])[0]]
        for page in (strongest[-1], strongest[0]):
            yield page, min(pages[page])[1]


def _size(site: Site, page: int, found: list[tuple[float, int]]) -> int:
    """How many texts surround a place. A page where they are many shows how lists are written."""
    outline = site.outlines[page]
    parent = outline.texts[min(found)[1]].parent
    return sum(len(outline.extent(above)) for above in islice(parent.iterancestors(), 2))


def _agreeing(site: Site, wanted: Expectation) -> Iterator[Hint]:
    """Texts that hold the value of the page's own record, or one near it."""
    name = wanted.attribute.name
    linked = [(page, link) for page, link in site.links.items() if name in link.values]
    linked.sort(key=lambda pair: (not pair[1].is_example, -pair[1].weight))
    for rank, (page, link) in enumerate(linked):
        outline = site.outlines[page]
        for known in link.values[name][:5]:
            words = fold(known)
            for extent in islice(outline.find(words), 40):
                share = min(1.0, len(words) / len(outline.folded[extent[0]]))
                yield (page, extent[0]), link.weight * (0.3 + 0.7 * share)
            if not link.is_example and rank < _PAGES_LOOKED_AT:
                for index, likeness in _alike(outline, wanted, known):
                    yield (page, index), link.weight * likeness


def _alike(outline: Outline, wanted: Expectation, known: str) -> Iterator[tuple[int, float]]:
    words = {word for word in fold(known).split() if len(word) > 3}
    for index, node in enumerate(outline.texts):
        if len(node.text) > 2 * len(known) + _SHORT / 2:
            continue
        if wanted.is_text:
            is_worth_comparing = not words.isdisjoint(outline.folded[index].split())
        else:
            is_worth_comparing = wanted.may_hold_value(node.text)
        if is_worth_comparing and (likeness := wanted.similarity(node.text, known)) >= 0.3:
            yield index, likeness


def _proportional(site: Site, wanted: Expectation) -> Iterator[Hint]:
    """Numbers that rise and fall with the records' own, and so may be in another unit."""
    if not wanted.is_quantity:
        return
    name = wanted.attribute.name
    slots: dict[str, dict[Place, tuple[str, str]]] = defaultdict(dict)
    linked = [page for page, link in site.links.items() if name in link.values]
    for page in linked[: 2 * _PAGES_LOOKED_AT]:
        outline, known = site.outlines[page], site.links[page].values[name][0]
        seen: Counter[str] = Counter()
        for index, (node, slot) in enumerate(zip(outline.texts, outline.slots, strict=True)):
            if len(node.text) <= _SHORT and wanted.may_hold_value(node.text):
                seen[slot] += 1
                slots[f"{slot} {seen[slot]}"][page, index] = node.text, known
    for pairs in slots.values():
        if (agreement := wanted.proportion(list(pairs.values()))) >= 0.3:
            yield from ((place, agreement) for place in pairs)


def _labelled(site: Site, wanted: Expectation) -> Iterator[Hint]:
    """Texts that follow one of the attribute's labels, or that start with one."""
    for text, places in site.places.items():
        label, colon, rest = text.replace("：", ":").partition(":")
        could_be_label = len(label) <= LONGEST_LABEL and (colon or text in site.outlines[0].labels)
        if could_be_label and (match := wanted.label_match(label)):
            for page, index in places:
                if rest.strip(": "):
                    yield (page, index), match
                else:
                    yield from _after(site, wanted, page, index, match)


def _after(site: Site, wanted: Expectation, page: int, index: int, match: float) -> Iterator[Hint]:
    """The text after a label, and the one after that if a second label stands between."""
    outline = site.outlines[page]
    later = (at for at in range(index + 1, len(outline.texts)) if outline.folded[at])
    for at in islice(later, 2):
        yield (page, at), match * (0.5 + 0.5 * wanted.fit(outline.texts[at].text))
        if not outline.is_label(at):
            break
        match *= 0.7


def _familiar(site: Site, wanted: Expectation) -> Iterator[Hint]:
    """Texts made of known values, or of values of the attribute's type."""
    for text, places in site.places.items():
        if len(text) <= _SHORT and wanted.may_hold_value(text) and (spans := wanted.spans(text)):
            share = sum(end - start for start, end in spans) / len(text)
            weight = (0.2 + 0.8 * share) * (1.05 - site.text_shares[text])
            if share > 0.3 or not wanted.is_text or wanted.attribute.pattern:
                yield from ((place, weight) for place in places)


def _declared(site: Site, wanted: Expectation) -> Iterator[Hint]:
    """Texts in elements whose property, id or class names the attribute."""
    for page, outline in _some(site):
        for name, elements in named_elements(outline).items():
            match = wanted.name_match(name)
            for extent in map(outline.extent, elements) if match else ():
                for at in extent[:2] if len(extent) <= 30 else ():
                    yield (page, at), match * (1.05 - site.text_shares[outline.texts[at].text])


def _near_heading(site: Site, wanted: Expectation) -> Iterator[Hint]:
    """The heading, the title, and the varying texts just below: these need no label."""
    for page, outline in _some(site):
        for at in {0, *range(outline.heading, outline.heading + 25)}:
            if at < len(outline.texts) and site.text_shares[text := outline.texts[at].text] < 0.8:
                is_headline = wanted.attribute.identifies and at in (0, outline.heading)
                yield (page, at), 2.0 if is_headline else wanted.fit(text)


def _html_attributes(site: Site, wanted: Expectation) -> Iterator[tuple[Outline, Target]]:
    """Meta tags that name the attribute, and HTML attributes that hold a linked record's value."""
    names = _LINK_ATTRIBUTES if wanted.type == "url" else _TEXT_ATTRIBUTES
    for _, outline in islice(_some(site), 3):
        for markup_name, elements in named_elements(outline).items():
            for element in elements[:2] if wanted.name_match(markup_name) else ():
                held = (name for name in names if name in element.attrib)
                yield from ((outline, Target(element, None, f"@{name}")) for name in held)
    for page in sorted(site.links, key=lambda page: -site.links[page].weight)[:2]:
        outline = site.outlines[page]
        known = site.links[page].values.get(wanted.attribute.name, ())[:1]
        targets = (
            Target(element, next(iter(outline.extent(element)), None), f"@{name}")
            for element in outline.page.root.iter("*")
            for name, text in element.items()
            if name in names or name.startswith("data-")
            if known and 0 < len(text) < 2000 and wanted.similarity(text.strip(), known[0]) >= 0.8
            if name.replace("-", "").isalnum()
        )
        yield from ((outline, target) for target in islice(targets, 3))


def _some(site: Site) -> Iterator[tuple[int, Outline]]:
    """A few pages, for the evidence that the template repeats on all of them."""
    return ((page, site.outlines[page]) for page in site.spread(_PAGES_LOOKED_AT))
