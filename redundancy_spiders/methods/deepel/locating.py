"""An XPath for the records, which also finds those of the site's other result pages."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from lxml import etree

from redundancy_spiders.methods.deepel.knowledge import NAMING_ATTRIBUTES
from redundancy_spiders.methods.deepel.parameters import PARAMETERS
from redundancy_spiders.pages.page import Page
from redundancy_spiders.pages.paths import lineage, literal, name_test, tag_path
from redundancy_spiders.pages.text import Element
from redundancy_spiders.wrappers.rules import select_elements

_SERIAL = re.compile(r"\d{3}")
_MOST_TESTS = 4
_DEEPEST_TEST = 4
_EXAMPLES = 12


def own_names(element: Element) -> Iterator[tuple[str, str]]:
    """Each name that an element's attributes give it, and the predicate that tests for it."""
    for attribute in ("itemtype", *NAMING_ATTRIBUTES, "id"):
        value = element.get(attribute, "")
        if attribute == "class":
            yield from ((word, _has_class(word)) for word in value.split())
        elif value and not _SERIAL.search(value):
            yield value, f"@{attribute}={literal(value)}"


def own_tests(element: Element) -> Iterator[str]:
    return (test for _, test in own_names(element))


def _has_class(word: str) -> str:
    return f"contains(concat(' ', normalize-space(@class), ' '), {literal(f' {word} ')})"


def records_xpath(starts: Sequence[Element], pages: Sequence[Page]) -> str:
    """The records' tag, narrowed by one test after another until little else passes."""
    wanted = set(starts)
    xpath = f"//{name_test(starts[0])}"
    selected = _selected(xpath, pages)
    examples = starts[:: max(1, len(starts) // _EXAMPLES)]
    counts = Counter(test for start in examples for test in dict.fromkeys(_tests(start)))
    passing = {
        test: _selected(f"{xpath}[{test}]", pages)
        for test, count in counts.items()
        if count >= PARAMETERS.usual * len(examples)
    }
    for step in range(_MOST_TESTS):
        fits = {test: _fit(selected & passed, wanted) for test, passed in passing.items()}
        # A bare tag may do on these pages, but would take anything on others.
        useful = [test for test in fits if not step or fits[test] > _fit(selected, wanted)]
        if not useful:
            break
        harmless = [test for test in useful if selected & wanted <= passing[test]]
        best = max(harmless or useful, key=lambda test: fits[test] - _cost(test))
        xpath, selected = f"{xpath}[{best}]", selected & passing[best]
    return xpath


def _selected(xpath: str, pages: Sequence[Page]) -> set[Element]:
    return {element for page in pages for element in select_elements(xpath, page.root)}


def _tests(start: Element) -> Iterator[str]:
    """Predicates that a record passes: on itself, on what it holds and on where it stands."""
    yield from own_tests(start)
    for inner in start.iterdescendants(etree.Element):
        if len(steps := lineage(inner, start)) <= _DEEPEST_TEST:
            path = "/".join(map(name_test, steps))
            yield path
            yield from (f"{path}[{test}]" for test in islice(own_tests(inner), 1))
    if cells := len(start.findall("td")):
        yield f"count(td)={cells}"
        yield f"preceding-sibling::{name_test(start)}[count(td)={cells}]"  # Below the headings.
    for height, above in enumerate(start.iterancestors()):
        axis = "ancestor" if height else "parent"
        yield from (f"{axis}::{name_test(above)}[{test}]" for test in islice(own_tests(above), 1))
    yield "/".join(f"parent::{tag}" for tag in tag_path(start).split("/")[-2:0:-1])
    yield f"preceding-sibling::{name_test(start)}"


def _fit(selected: set[Element], wanted: set[Element]) -> float:
    """F2: a later test can drop a stray element, but none brings back a record."""
    return 5 * len(selected & wanted) / (4 * len(wanted) + len(selected))


def _cost(test: str) -> float:
    """Among tests that fit equally, the one least likely to fail on another page."""
    if test.startswith(("@", "contains")):
        return 0.0
    if test.startswith(("parent::", "ancestor::")):
        return 0.001 if "[" in test else 0.004
    return 0.002 if test.startswith("count") else 0.003 + len(test) / 1e6
