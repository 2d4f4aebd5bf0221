"""The wrapper file: versioned JSON that a person can read and edit."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path

import msgspec

from redundancy_spiders.errors import UserError
from redundancy_spiders.files import write_atomically
from redundancy_spiders.wrappers.engine import columns
from redundancy_spiders.wrappers.identity import key_of, unknown_in_key
from redundancy_spiders.wrappers.model import Field, Wrapper
from redundancy_spiders.wrappers.rules import Rule
from redundancy_spiders.wrappers.subset import check_xpath

FORMAT = 3
_READABLE = (1, 2, FORMAT)  # Each only adds keys, whose defaults are what the earlier ones do.

_LINE_WIDTH = 100
_LONG_LIST = 12
_RETRAIN = "Correct the file, or run `scrapy train` again."


def load_wrapper(path: str | os.PathLike[str]) -> Wrapper:
    """Read a wrapper file, and check that it is only data: every XPath must be in the subset."""
    try:
        content = Path(path).read_bytes()
    except FileNotFoundError:
        raise UserError(f"There is no wrapper at {path}. Make one with `scrapy train`.") from None
    except OSError as error:
        raise UserError(
            f"The wrapper {path} cannot be read ({error.strerror}). "
            "Give the .json file that `scrapy train` wrote."
        ) from None
    return parse_wrapper(content, str(path))


def parse_wrapper(content: str | bytes, name: str) -> Wrapper:
    """The wrapper in a file's content. `name` is what error messages call the file."""
    try:
        document = json.loads(content)  # From bytes, it reads any UTF, with or without a BOM.
    except (ValueError, RecursionError) as error:
        raise UserError(f"The wrapper {name} is not valid JSON ({error}). {_RETRAIN}") from None
    if not isinstance(document, dict) or "format" not in document:
        raise UserError(f"{name} is not a wrapper. Give the .json file that `scrapy train` wrote.")
    if (version := document.pop("format")) not in _READABLE:
        raise UserError(
            f"The wrapper {name} has format {version!r}, and the newest known is {FORMAT}. "
            "Upgrade redundancy-spiders, or run `scrapy train` again."
        )
    try:
        wrapper = msgspec.convert(document, Wrapper)
    except msgspec.ValidationError as error:
        raise UserError(f"The wrapper {name} has a mistake: {error}. {_RETRAIN}") from None
    if unknown := unknown_in_key(wrapper):
        raise UserError(
            f"The wrapper {name} has {unknown[0]!r} in its key, which is none of its columns. "
            f"Choose from {', '.join(columns(wrapper))}."
        )
    for place, xpath in _xpaths(wrapper):
        try:
            check_xpath(xpath)
        except ValueError as error:
            raise UserError(
                f"The wrapper {name} has an XPath for {place} that is refused: "
                f"{str(error).rstrip('.')}. {_RETRAIN}"
            ) from None
    return wrapper


def save_wrapper(wrapper: Wrapper, path: str | os.PathLike[str]) -> None:
    """Write a wrapper. Whatever goes wrong, a file that was there stays whole."""
    if unknown_in_key(wrapper):
        wrapper = msgspec.structs.replace(wrapper, key=key_of(wrapper))
    content = format_wrapper(wrapper)
    parse_wrapper(content, str(path))  # What could not be loaded again must replace nothing.
    write_atomically(Path(path), content)


def format_wrapper(wrapper: Wrapper) -> str:
    return _layout({"format": FORMAT, **msgspec.to_builtins(wrapper)}, indent=0, taken=0) + "\n"


def _xpaths(wrapper: Wrapper) -> Iterator[tuple[str, str]]:
    """Every XPath of a wrapper, after the name of its place."""
    yield from _field_xpaths(wrapper.attributes)
    for name, each in wrapper.left_out.items():
        yield from _field_xpaths({name: each.field})
        yield from ((repr(name), m) for m in (each.own_page.markers if each.own_page else ()))
    if wrapper.records:
        yield "its records", wrapper.records.xpath
        if wrapper.records.link:
            yield from _rule_xpaths("its records' links", wrapper.records.link)
    yield from (("its pages", marker) for marker in wrapper.pages.markers)
    if wrapper.follow:
        yield from (("the pages that it follows", each) for each in wrapper.follow.pages.markers)


def _field_xpaths(fields: Mapping[str, Field]) -> Iterator[tuple[str, str]]:
    for name, field in fields.items():
        for rule in (rule for each in (field, *field.fields.values()) for rule in each.rules):
            yield from _rule_xpaths(repr(name), rule)
        if field.records:
            yield repr(name), field.records.xpath


def _rule_xpaths(place: str, rule: Rule) -> Iterator[tuple[str, str]]:
    return ((place, xpath) for xpath in (rule.xpath, rule.leave_out) if xpath is not None)


def _layout(value: object, indent: int, taken: int) -> str:
    """JSON with each value on one line where it fits, and otherwise a line for each member."""
    flat = json.dumps(value, ensure_ascii=False)
    if indent + taken + len(flat) < _LINE_WIDTH or not isinstance(value, dict | list | tuple):
        return flat
    if isinstance(value, dict):
        members = [(f"{json.dumps(key, ensure_ascii=False)}: ", v) for key, v in value.items()]
    else:
        members = [("", member) for member in value]
    inner = indent + 2
    lines = [key + _layout(member, inner, len(key)) for key, member in members]
    if len(lines) > _LONG_LIST and all(not key and isinstance(m, str) for key, m in members):
        lines = _filled(lines, _LINE_WIDTH - inner)
    body = ",\n".join(" " * inner + line for line in lines)
    return f"{flat[0]}\n{body}\n{' ' * indent}{flat[-1]}"


def _filled(words: list[str], width: int) -> list[str]:
    lines = words[:1]
    for word in words[1:]:
        if len(lines[-1]) + len(word) + len(", ,") <= width:
            lines[-1] += f", {word}"
        else:
            lines.append(word)
    return lines
