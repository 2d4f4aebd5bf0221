"""The objects and arrays that a script assigns to names, read without running it."""

import re
from collections.abc import Iterator
from typing import Any

from redundancy_spiders.pages.data.parsing import check_size, each_parsed, loads, parse_literal

# A shorter name is a minifier's, and another in the next build.
MIN_NAME_LENGTH = 3
# Each bracket that is never closed costs a pass over the rest of the script.
MAX_UNCLOSED = 5

# The closing quote is optional, so that an open string is passed once and not from each quote.
STRING = r""""(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?|`(?:[^`\\]++|\\.)*+`?"""
_COMMENT = r"//[^\n]*+|/\*.*?(?:\*/|\Z)"
_TO_BRACKET = re.compile(
    rf"""(?:[^"'`/\[\]{{}}]++|{STRING}|{_COMMENT}|/)*+(?P<bracket>.?)""", re.DOTALL
)
_STRING = re.compile(STRING, re.DOTALL)
_ASSIGNMENT = re.compile(
    r"""(?<![\w$.])(?P<target>[A-Za-z_$][\w$]*+(?:\.[\w$]++|\[["'][\w$-]++["']\])*+)"""
    r"""(?:\s*+=\s*+(?:[\w$.]++\s*+\|\|\s*+)?|(?<=\.push)\(\s*+)"""
    r"""(?:(?=[{\[])|JSON\.parse\(\s*+(?=["'`]))"""
)
_GLOBAL = re.compile(r"^(?:window|self|globalThis)\.|\.push$")
_ESCAPE = re.compile(r"\\(?:x(?P<byte>[\da-fA-F]{2})|(?P<other>.))|\"", re.DOTALL)


def assigned_names(code: str) -> set[str]:
    """The names that a script gives a literal, but for those of minified code."""
    names = {_name(assignment) for assignment in _ASSIGNMENT.finditer(code)}
    return {name for name in names if len(name.partition(".")[0]) >= MIN_NAME_LENGTH}


def assigned(code: str, name: str) -> list[Any]:
    """What a script assigns to a name, by `= {…}`, `= […]`, `= JSON.parse("…")` or `.push(…)`."""
    return each_parsed(_value, _literals(code, name))


def _name(assignment: re.Match[str]) -> str:
    dotted = re.sub(r"""\[["'](.*?)["']\]""", r".\1", assignment["target"])
    return _GLOBAL.sub("", dotted)


def _literals(code: str, name: str) -> Iterator[str]:
    position = unclosed = 0
    last_word = name.rpartition(".")[2]
    while unclosed < MAX_UNCLOSED and (mention := code.find(last_word, position)) >= 0:
        earliest_start = mention - len(f"globalThis.{name}") - len('[""]') * name.count(".")
        assignment = _ASSIGNMENT.search(code, max(position, earliest_start))
        if assignment is None:
            return
        position = assignment.end()
        if _name(assignment) != name:
            continue
        if end := _end_of_literal(code, position):
            yield code[position:end]
            position = end
        else:
            unclosed += 1


def _end_of_literal(code: str, start: int) -> int | None:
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


def _value(literal: str) -> Any:
    check_size(literal)
    if literal.startswith(("{", "[")):
        return parse_literal(literal)
    return loads(loads(f'"{_ESCAPE.sub(_json_escape, literal[1:-1])}"'))


def _json_escape(escape: re.Match[str]) -> str:
    """JSON's spelling of an escape, or of a bare quote, in a JavaScript string."""
    if escape["byte"]:
        return rf"\u00{escape['byte']}"
    character = escape["other"] or '"'
    return f"\\{character}" if character in '"\\bfnrtu' else character
