"""Strings, objects and arrays as JavaScript spells them."""

import json
import re
from collections.abc import Callable
from typing import Any

import chompjs

# The closing quote is optional, so that an open string is passed once and not from each quote.
STRING = r""""(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?|`(?:[^`\\]++|\\.)*+`?"""
_COMMENT = r"//[^\n]*+|/\*.*?(?:\*/|\Z)"
_TO_BRACKET = re.compile(
    rf"""(?:[^"'`/\[\]{{}}]++|{STRING}|{_COMMENT}|/)*+(?P<bracket>.?)""", re.DOTALL
)
_STRING = re.compile(STRING, re.DOTALL)
_STRINGS_ADDED = re.compile(rf"(?P<sum>(?:{STRING})(?:\s*+\+\s*+(?:{STRING}))*+)|{_COMMENT}", re.S)
_ESCAPE = re.compile(
    r"\\(?:x(?P<byte>[\da-fA-F]{2})|u\{(?P<point>(?:10|[\da-fA-F])?[\da-fA-F]{1,4})\}"
    r"|(?P<other>.))|\"",
    re.DOTALL,
)
_BEYOND_JSON = {"\n": "", "v": r"\u000b", "0": r"\u0000"}
# chompjs gives `undefined` and any other expression as a text. This tells the true strings apart.
_QUOTED = "\ue000"
_DATE = re.compile(rf"""new Date\(["']{_QUOTED}([^"']*)["']\)""")
_TRUTHS = {"!0": True, "!1": False, "true": True, "false": False}


def end_of_literal(code: str, start: int) -> int | None:
    if string := _STRING.match(code, start):
        return string.end()
    depth = 0
    for stretch in _TO_BRACKET.finditer(code, start):
        if not stretch["bracket"]:
            break
        depth += 1 if stretch["bracket"] in "[{" else -1
        if depth == 0:
            return stretch.end()
    return None


def json_escaped(string: str) -> str:
    """What JSON has between its quotes for a string literal."""
    return _ESCAPE.sub(_json_escape, string[1:-1])


def parse_object(literal: str, loads: Callable[[str], Any]) -> Any:
    """An object or array. What only running the script could tell is None."""
    return _evaluated(chompjs.parse_js_object(_STRINGS_ADDED.sub(_marked, literal), loader=loads))


def _json_escape(escape: re.Match[str]) -> str:
    if code := escape["byte"] or escape["point"]:
        return json.dumps(chr(int(code, 16)))[1:-1]
    character = escape["other"] or '"'
    return f"\\{character}" if character in '"\\bfnrtu' else _BEYOND_JSON.get(character, character)


def _marked(token: re.Match[str]) -> str:
    if not token["sum"]:
        return " "
    strings = _STRING.findall(token["sum"])
    if any(len(string) < 2 or string[0] != string[-1] for string in strings):
        raise ValueError("a string is never closed")
    if any(string.startswith("`") and "${" in string for string in strings):
        return "null"
    return f'"{_QUOTED}{"".join(map(json_escaped, strings))}"'


def _evaluated(value: Any) -> Any:
    if isinstance(value, dict):
        return {key.removeprefix(_QUOTED): _evaluated(part) for key, part in value.items()}
    if isinstance(value, list):
        return [_evaluated(part) for part in value]
    if not isinstance(value, str):
        return value
    if value.startswith(_QUOTED):
        return value.removeprefix(_QUOTED)
    return date[1] if (date := _DATE.fullmatch(value)) else _TRUTHS.get(value)
