"""The columns that a page declares: by a header row, by labels, or by the keys of its JSON."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest
from typing import Any, NamedTuple

from redundancy_spiders.learning.learner.discover.kinds import kind_in
from redundancy_spiders.learning.learner.knowledge.terms import is_unit_of_a_count
from redundancy_spiders.learning.learner.knowledge.words import words_of
from redundancy_spiders.learning.learner.parameters import PARAMETERS
from redundancy_spiders.learning.learner.propose.candidates import Candidate, Search
from redundancy_spiders.learning.learner.propose.columns import Column, Place
from redundancy_spiders.learning.learner.samples import mean
from redundancy_spiders.learning.learner.select.affixes import PREPOSITIONS
from redundancy_spiders.learning.learner.trees.routes import Route
from redundancy_spiders.pages.grid import HEADING
from redundancy_spiders.pages.page import JSON
from redundancy_spiders.pages.paths import literal
from redundancy_spiders.values.phrases import phrase_key
from redundancy_spiders.wrappers.paths import follow, members
from redundancy_spiders.wrappers.records import leads_to_page
from redundancy_spiders.wrappers.rules import Rule, select_elements

_VALUE_OF_A_LABEL = re.compile(
    r"//(?:dt|th|td)\[[^/]+\]/following-sibling::\*\[1\]\[self::(dd|td)\]$"
)
_PLUMBING = frozenset({"_links", "__typename", "@context"})
_HOLDERS = frozenset({"rendered", "value", "@value", "text", "#text", "$t"})
"""Keys that only hold the value of the key above them."""
_BLOCKS = frozenset("div p table ul dl h2 h3 h4 h5".split())
_MOST_KEYS = 2000
_DEEPEST = 8


class Declared(NamedTuple):
    label: str
    """What the page calls it. It may be empty."""
    candidate: Candidate


def cells(search: Search) -> list[Declared]:
    """Each column of a headed table whole, with its link or its picture."""
    headed, found = list(_headed_cells(search)), []
    if not headed:
        return []
    # A banner that is the same for all rows is the table's title, unless it is a day.
    if _varies(banners := _read(search, ".", HEADING)) or kind_in(banners) == "date":
        found.append(Declared("", banners))
    labels = Counter(label for label, _ in headed)
    for label, xpath in headed:
        own = list(_in_cell(search, label, xpath))
        is_only_empty = not own and label and labels[label] == 1
        found += [Declared(label, _read(search, xpath))] if is_only_empty else own
    return found


def facts(search: Search) -> list[Declared]:
    """The values of a `dl` or of a table of labels. One that never changes is part of the page."""
    found: dict[str, tuple[Column, Place]] = {}
    for column in search.site.columns:
        for place in column.places:
            label = place.route.labels.get(place.first.tree)
            is_single = all(len(nodes) == 1 for nodes in place.nodes.values())
            is_fact = _VALUE_OF_A_LABEL.search(place.route.xpath) and is_single
            if label and is_fact and not place.first.is_chrome and not place.first.tree.source:
                found.setdefault(label.text, (column, place))
    sheets = {label: _sheet_of(place) for label, (_, place) in found.items()}
    varied = {sheets[label] for label, (column, _) in found.items() if len(set(column.probed)) > 1}
    return [
        Declared(label, Candidate(search, (column,), is_list=False))
        for label, (column, _) in found.items()
        if sheets[label] in varied
    ]


def keys(search: Search) -> list[Declared]:
    """Every key of an API's records, also in the objects inside them. Empty ones come last."""
    scopes, records = search.site.scopes, search.site.records
    pages = dict.fromkeys(scope.page for scope in scopes)
    if not all(page.is_json for page in pages):
        return []
    path = records.path if records else ()
    values = (value for page in pages for value in follow(path, JSON, page.root))
    objects = [each for each in values if isinstance(each, dict)]
    leaves = list(_leaves(objects, (), is_list=False))
    source = None if records else JSON
    roots = {scope.index: [scope.trees[-1].root] for scope in scopes}
    found = []
    for label, (way, is_list) in zip(_labels(leaves), leaves, strict=True):
        place = Place(Route(path=way, source=source), roots)
        column = Column.read(Rule(data=source, path=way), [place], scopes)
        if not any(re.fullmatch(r"\S+://\S+\{\S+\}\S*", value) for value in column.probed):
            found.append(Declared(label, Candidate(search, (column,), is_list)))
    return sorted(found, key=lambda each: not each.candidate.filled)


def holds_several_fields(cell: Candidate) -> bool:
    """It is a small card: its lines are parted by `by` or a unit, or by blocks and a link."""
    if cell.column.rule.path:
        return False
    texts, nodes = cell.column.distinct_texts, cell.column.places[0].nodes.values()
    words = Counter(word for text in texts for word in set(words_of(text)) if word.isalpha())
    usual = (
        word for word, count in words.items() if count >= PARAMETERS.nearly_all * len(texts) > 2
    )
    is_worded = any(word in PREPOSITIONS or is_unit_of_a_count(word) for word in usual)
    tags = (Counter(node.tag for node in own.descendants if node.size) for own, *_ in nodes)
    is_card = mean(each["a"] > 0 and each.keys() & _BLOCKS != set() for each in tags)
    is_parted = is_worded or is_card >= PARAMETERS.nearly_all
    return is_parted and mean("\n" in text for text in texts) >= PARAMETERS.nearly_all


def _headed_cells(search: Search) -> Iterator[tuple[str, str]]:
    """The heading of each column, and the XPath of its cell."""
    scopes, records = search.site.scopes, search.site.records
    if records and records.turned:
        labels = dict.fromkeys(cell.get(HEADING, "") for each in scopes for cell in each.element)
        tests = ((label, f"@{HEADING}={literal(label)}") for label in labels if label.isprintable())
        yield from ((label, f"./td[{test}]") for label, test in tests)
    elif records and (middle := scopes[len(scopes) // 2]).element.tag == "tr":
        headings = middle.column_headings(middle.origin)[: records.width]
        tags = [cell.tag for cell in middle.element.iterchildren("td", "th")]
        if headings and abs(len(headings) - len(tags)) < 2:
            step = "*" if "th" in tags else "td"
            positions = range(1, max(len(headings), len(tags)) + 1)
            pairs = zip_longest(headings, positions, fillvalue="")
            yield from ((str(label), f"./{step}[{at}]") for label, at in pairs)


def _in_cell(search: Search, label: str, xpath: str) -> Iterator[Declared]:
    text, links = _read(search, xpath), _read(search, f"{xpath}//a", "href")
    has_links = _varies(links) and all(map(leads_to_page, links.flat))
    controls = _read(search, f"{xpath}//*[self::a or self::button or self::label]").column
    wordings = {phrase_key("".join(controls.values(at))) for at in range(controls.size)}
    is_control = not _varies(text) and wordings == set(map(phrase_key, text.flat))
    if text.filled and not is_control and (label or _varies(text)):
        yield Declared(label, text)
        label = label and f"{label} url"
    elif not text.filled:
        pictures = (_read(search, f"{xpath}//img", name) for name in ("alt", "title", None))
        for picture in islice(filter(_varies, pictures), 1):
            yield Declared(label, picture)
            label = label and f"{label} url"
    if has_links:
        yield Declared(label, links)


def _varies(candidate: Candidate) -> bool:
    return len(set(candidate.values)) > 1


def _read(search: Search, xpath: str, attribute: str | None = None) -> Candidate:
    scopes, nodes = search.site.scopes, {}
    for scope in scopes:
        if elements := set(select_elements(xpath, scope.element)):
            nodes[scope.index] = [node for node in scope.tree.nodes if node.element in elements]
    rule = Rule(f"{xpath}/@{attribute}") if attribute else Rule(xpath, as_seen=True)
    nodes = {at: found for at, found in nodes.items() if found} or {0: [scopes[0].tree.root]}
    column = Column.read(rule, [Place(Route(xpath=rule.xpath), nodes, attribute)], scopes)
    return Candidate(search, (column,), is_list=False)


def _sheet_of(place: Place) -> object:
    """The same on every page, since labels first turn up on different ones."""
    sheet = next((node for node in place.first.ancestors() if node.tag in ("dl", "table")), None)
    around = [sheet, *sheet.ancestors()] if sheet else []
    return tuple((n.tag, n.element.get("class")) for n in around[:2] if n.element is not None)


def _leaves(
    objects: Sequence[dict[str, Any]], way: tuple[str, ...], is_list: bool
) -> Iterator[tuple[tuple[str, ...], bool]]:
    """The way to each value, and whether it leads through an array."""
    by_key: dict[str, list[Any]] = defaultdict(list)
    for each in objects:
        for key in each:
            by_key[key].append(each[key])
    # An object whose keys are data, such as versions or days, would give a column for each.
    least = PARAMETERS.least_coverage * len(objects) if way or len(by_key) > _MOST_KEYS else 0
    for key, values in by_key.items():
        if len(values) < least or key in _PLUMBING:
            continue
        has_many = is_list or any(isinstance(value, list) for value in values)
        opened = list(members(values))
        inner = [value for value in opened if isinstance(value, dict)]
        if len(inner) < len(opened) or not opened:
            yield (*way, key), has_many
        if inner and len(way) < _DEEPEST:
            yield from _leaves(inner, (*way, key), has_many)


def _labels(leaves: Sequence[tuple[tuple[str, ...], bool]]) -> list[str]:
    """The keys on each way, without those that only wrap a value or most of the record."""
    ways = [way for way, _ in leaves]
    tops = Counter(way[0] for way, is_list in leaves if way[1:] and not is_list)
    wrapping = {key for key, count in tops.items() if 2 * count > len(ways)}
    ways = [way[way[0] in wrapping and len(way) > 1 :] for way in ways]
    return [" ".join(way[:-1] if way[1:] and way[-1] in _HOLDERS else way) for way in ways]
