"""The objects and arrays that a script assigns to names, read without running it."""

import re
from collections.abc import Iterator
from typing import Any

from redundancy_spiders.pages.data.literals import end_of_literal, json_escaped
from redundancy_spiders.pages.data.parsing import check_size, each_parsed, loads, parse_literal

# A shorter name is a minifier's, and another in the next build.
MIN_NAME_LENGTH = 3
# Each bracket that is never closed costs a pass over the rest of the script.
MAX_UNCLOSED = 5

_ASSIGNMENT = re.compile(
    r"""(?<![\w$.])(?P<target>[A-Za-z_$][\w$]*+(?:\.[\w$]++|\[["'][\w$-]++["']\])*+)"""
    r"""(?:\s*+=\s*+(?:[\w$.]++\s*+\|\|\s*+)?|(?<=\.push)\(\s*+)"""
    r"""(?:(?=[{\[])|JSON\.parse\(\s*+(?=["'`]))"""
)
_GLOBAL = re.compile(r"^(?:window|self|globalThis)\.|\.push$")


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
        if end := end_of_literal(code, position):
            yield code[position:end]
            position = end
        else:
            unclosed += 1


def _value(literal: str) -> Any:
    check_size(literal)
    if literal.startswith(("{", "[")):
        return parse_literal(literal)
    return loads(loads(f'"{json_escaped(literal)}"'))
