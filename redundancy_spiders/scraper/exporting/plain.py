"""Which wrappers the plain template can say, and their columns as its calls.

Everything is checked against a list of what the template knows. So a key, step or type that
wrappers gain later makes a spider import the package, and is never ignored.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import msgspec

from redundancy_spiders.scraper.exporting.literals import LINE_WIDTH, literal
from redundancy_spiders.sites.sources.passwords import keys_in
from redundancy_spiders.wrappers.engine import columns
from redundancy_spiders.wrappers.model import Field, Wrapper, unit_column
from redundancy_spiders.wrappers.recognition import PageTest
from redundancy_spiders.wrappers.rules import Rule


class PlainStep(NamedTuple):
    arguments: str
    """Named as in a wrapper file."""
    result: str
    """An expression of the texts `found`."""


STEPS = {
    "after": PlainStep("text", "[t.partition(text)[2].strip() for t in found if text in t]"),
    "after_last": PlainStep("text", "[t.rpartition(text)[2].strip() for t in found]"),
    "before": PlainStep("text", "[t.partition(text)[0].strip() for t in found]"),
    "before_last": PlainStep("text", "[t.rsplit(text, 1)[0].strip() for t in found]"),
    "remove_prefix": PlainStep("text", "[t.removeprefix(text).strip() for t in found]"),
    "remove_suffix": PlainStep("text", "[t.removesuffix(text).strip() for t in found]"),
    "remove_notes": PlainStep(
        "", r'[re.sub(r"\s*(\([^()]*\)|\[[^][]*\])", "", t).strip() for t in found]'
    ),
    "split": PlainStep(
        "at",
        "[\n        piece.strip() for t in found"
        ' for piece in re.split("|".join(map(re.escape, at)), t)\n        if piece.strip()\n    ]',
    ),
    "join": PlainStep("by", "[by.join(found)] if found else []"),
    "take": PlainStep("index", "[found[index]] if -len(found) <= index < len(found) else []"),
    "drop": PlainStep("values", "[t for t in found if t not in values]"),
    "find": PlainStep("type", "[each[0] for t in found for each in re.finditer(type, t)]"),
}
READERS = {"url": "urls", "year": "years", "number": "numbers", "money": "prices", "date": "dates"}
"""The template's helper for each type but text."""

_KNOWN_KEYS = {
    # Only the store reads `key`, `table` and `shape`, and a plain spider has no store.
    "wrapper": "format site domain method key table shape attributes records pages source follow",
    "source": "location allow deny url_shapes paged distinct",
    "records": "xpath link rows shared_links",
    "pages": "markers minimum",
    "follow": "attributes pages",
    "attribute": "rules type is_list notation guessed",
    "notation": "decimal day_first language places",
    "rule": "xpath steps as_seen pinned",
}
_SELECTS_TEXT = re.compile(r"(?:@[\w:-]+|text\(\))(?:\)|\[[^\[\]]*\])*$")
_STANDS_ALONE = re.compile(r"\(\?[a-zP]|\\\d")  # A pattern with flags or references.
_MARKER = re.compile(r"descendant::(.+)\[1\]")
_SELECTS_PICTURE = re.compile(r"\b(?:img|picture)\b")


def beyond_the_template(wrapper: Wrapper, document: Mapping[str, Any]) -> list[str]:
    """What the plain template cannot say of a wrapper, whose file's keys are `document`."""
    return list(dict.fromkeys([*_unknown_keys("wrapper", document), *_hard_mixtures(wrapper)]))


def _unknown_keys(part: str, keys: Mapping[str, Any]) -> Iterator[str]:
    for key, value in keys.items():
        if key not in _KNOWN_KEYS[part].split():
            yield f"the key {key}"
        elif key in _KNOWN_KEYS or key == "link":
            yield from _unknown_keys("rule" if key == "link" else key, value)
        elif key == "rules":
            yield from (reason for rule in value for reason in _unknown_keys("rule", rule))
        elif key == "attributes" and part == "wrapper":
            yield from (r for field in value.values() for r in _unknown_keys("attribute", field))
        elif key == "steps":
            yield from (f"the step {step['step']}" for step in value if not _is_plain(step))
        elif key == "type" and value not in ("text", *READERS):
            yield f"the type {value}"
        elif key == "language" and value != "en":
            yield f"dates in the language {value}"


def _is_plain(step: Mapping[str, Any]) -> bool:
    known = STEPS.get(step["step"])
    has_its_keys = known is not None and step.keys() == {"step", *known.arguments.split()}
    if step["step"] == "split":
        return has_its_keys and bool(step["at"])
    return has_its_keys and (step["step"] != "find" or step["type"] == "year")


def _hard_mixtures(wrapper: Wrapper) -> Iterator[str]:
    fields = wrapper.attributes.values()
    if (
        len({rule.as_seen for rule in rules_of(wrapper) if not _SELECTS_TEXT.search(rule.xpath)})
        > 1
    ):
        yield "rules with and without as_seen"
    if len({field.guessed for field in typed_fields(wrapper)}) > 1:
        yield "guessed beside declared types"
    if len(day_orders(wrapper)) > 1:
        yield "dates in two orders"
    if any(field.is_list and field.type == "money" for field in fields):
        yield "a list of prices"
    if keys_in(wrapper.source.location or ""):
        yield "keeping the address's key out of the rows"
    if wrapper.source.paged and not wrapper.records:
        yield "a paged list without records"
    for patterns in wrapper.source.allow, wrapper.source.deny:
        if any(map(_STANDS_ALONE.search, patterns[1:])):
            yield "patterns that cannot be joined"
    if not {"url", "site", "link"}.isdisjoint(wrapper.attributes):
        yield "an attribute called url, site or link"


def rules_of(wrapper: Wrapper) -> list[Rule]:
    link = [wrapper.records.link] if wrapper.records and wrapper.records.link else []
    return link + [rule for field in wrapper.attributes.values() for rule in field.rules]


def typed_fields(wrapper: Wrapper) -> list[Field]:
    return [field for field in wrapper.attributes.values() if field.type not in ("text", "url")]


def day_orders(wrapper: Wrapper) -> set[bool]:
    orders = (field.notation.day_first for field in wrapper.attributes.values())
    return {day_first for day_first in orders if day_first is not None}


def steps_of(wrapper: Wrapper) -> list[dict[str, Any]]:
    return [msgspec.to_builtins(step) for rule in rules_of(wrapper) for step in rule.steps]


def helpers_of(wrapper: Wrapper) -> set[str]:
    """The template's optional helpers that the wrapper calls."""
    types = {field.type for field in wrapper.attributes.values()}
    types |= {step["type"] for step in steps_of(wrapper) if step["step"] == "find"}
    if "money" in types:
        types.add("number")
    if wrapper.source.paged or (wrapper.records and wrapper.records.link):
        types.add("url")
    helpers = {READERS[name] for name in types - {"text"}}
    of_urls = [rule for f in wrapper.attributes.values() if f.type == "url" for rule in f.rules]
    pictures = of_urls + [rule for rule in rules_of(wrapper) if _SELECTS_PICTURE.search(rule.xpath)]
    if any(rule.as_seen for rule in pictures):
        helpers.add("pictures")
    return helpers


def needed_page_test(wrapper: Wrapper) -> PageTest:
    """One that every page with a record passes need not be written."""
    test, records = wrapper.pages, wrapper.records
    steps = (found[1] for marker in test.markers if (found := _MARKER.fullmatch(marker)))
    is_implied = records and any(records.xpath.endswith(f"/{step}") for step in steps)
    return PageTest() if is_implied and test.minimum == 1 else test


def selectors_body(wrapper: Wrapper, own_page: bool = False) -> str:
    """The statements that read a record's columns, or else those of the page behind its link."""
    fields = {n: f for n, f in wrapper.attributes.items() if (n in wrapper.followed) == own_page}
    if wrapper.records and wrapper.records.link and not own_page:
        fields["link"] = Field((wrapper.records.link,), "url")
    units = {name: unit for name, field in fields.items() if (unit := unit_column(name, field))}
    names = list(fields) if own_page else columns(wrapper)[2:]
    lines = ["values = {" if units else "return {"]
    for name in names:
        if name in fields and fields[name].is_doubtful:
            lines.append("    # Doubtful: check its values.")
        lines += _entry(name, fields[name]) if name in fields else [f"    {literal(name)}: None,"]
    lines.append("}")
    for name, unit in units.items():
        amount, currency = f"values[{literal(name)}]", f"values[{literal(unit)}]"
        lines.append(f"{amount}, {currency} = {amount} or (None, None)")
    return "\n".join(f"    {line}" for line in lines + ["return values"] * bool(units))


def _entry(name: str, field: Field) -> list[str]:
    """The first rule that gives a value of the type wins."""
    readings = [_reading(field, rule) for rule in field.rules]
    choose = "best" if field.guessed and field.type not in ("text", "url") else "first"
    if field.is_list:
        start, joint, end = "(", " or ", ")"
        readings = [each if field.type == "text" else f"list({each})" for each in readings]
        readings.append("None")
    elif len(readings) == 1:
        return [f"    {literal(name)}: {choose}({readings[0]}),"]
    else:
        start, joint, end = f"{choose}([", ", ", "])"
        readings = [f"*{each}" for each in readings]
    head, value = f"    {literal(name)}: ", joint.join(readings)
    line = f"{head}{value}," if field.is_list else f"{head}{start}{value}{end},"
    if len(line) < LINE_WIDTH or len(field.rules) < 2:
        return [line]
    inner = f"{joint.rstrip()}\n".join(f"        {each}" for each in readings)
    return [head + start, *inner.split("\n"), f"    {end},"]


def _reading(field: Field, rule: Rule) -> str:
    steps = [_step(msgspec.to_builtins(step)) for step in rule.steps]
    arguments = [f"texts({', '.join(['row', literal(rule.xpath), *steps])})"]
    if field.type == "text":
        return arguments[0]
    if field.type == "url":
        arguments.append("page")
    elif field.type in ("number", "money"):
        places = field.notation.places if field.guessed else None
        given = {"decimal_mark": field.notation.decimal, "places": places}
        arguments += [f"{name}={literal(value)}" for name, value in given.items() if value]
    return f"{READERS[field.type]}({', '.join(arguments)})"


def _step(keys: dict[str, Any]) -> str:
    name = keys.pop("step")
    given = "YEAR" if name == "find" else ", ".join(map(literal, keys.values()))
    return f"{name}({given})"
