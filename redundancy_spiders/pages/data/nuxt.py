"""Nuxt's payload, in the two forms in which the devalue library writes it."""

import json
import re
from collections.abc import Sequence
from typing import Any

from redundancy_spiders.pages.data import javascript
from redundancy_spiders.pages.data.literals import STRING, end_of_literal
from redundancy_spiders.pages.data.parsing import check_size, each_parsed, loads, parse_literal
from redundancy_spiders.pages.data.references import Reference, Resolver

MARK = "__NUXT__"

_LITERAL_TAGS = ("Date", "BigInt", "RegExp", "URL", "Object")
_FUNCTION = re.compile(rf"{MARK}\s*=[\s(]*function\s*\((?P<parameters>[\w$,\s]*)\)\s*\{{")
_NAME = r"[A-Za-z_$][\w$]*+"
_TOKEN = re.compile(
    rf"(?P<string>{STRING})"
    rf"|(?<![\w$.])(?P<owner>{_NAME})"
    rf"""(?:\.(?P<key>{_NAME})|\[(?P<index>\d++|"[^"\\]*+")\])\s*+="""
    r"|(?P<returns>\breturn\b)|(?P<call>(?:;\s*+)?\}\s*+\)?\s*+\()|(?P<semicolon>;)|(?P<end>\))"
    r"|(?P<array>\bArray\(\d*+\))|(?P<object>\bObject\.create\(null\))"
    r"|\bnew (?:Date|Set|Map)\((?P<argument>[^()]*+)\)|\bvoid 0"
    rf"|(?<![\w$.])(?P<name>{_NAME})(?!:)",
    re.DOTALL,
)
_SPELLINGS = {
    "returns": "",
    "semicolon": "],[",
    "call": "],[",
    "end": "]]",
    "array": "[]",
    "object": "{}",
}
_VARIABLE = "\x00variable"  # A key that no site's data has.


def payloads(tables: Sequence[str], programs: Sequence[str]) -> list[Any]:
    """The values of Nuxt 3's `__NUXT_DATA__` scripts, then those of `window.__NUXT__`."""
    values = each_parsed(_from_table, tables)
    for code in programs:
        if function := _FUNCTION.search(code):
            values += each_parsed(_from_function, [function])
        else:
            values += javascript.assigned(code, MARK)
    return values


def _from_table(text: str) -> Any:
    """A flat array. Its first entry is the root, and a container holds indexes of entries."""
    table = loads(text)
    if not isinstance(table, list):
        return table
    entries = dict(enumerate(map(_entry, table)))
    return Resolver(entries.get, len(text)).resolve(Reference(0))


def _entry(entry: Any) -> Any:
    if isinstance(entry, dict):
        return {key: _index(part) for key, part in entry.items()}
    if not isinstance(entry, list):
        return entry
    if not entry or not isinstance(entry[0], str):
        return [_index(part) for part in entry]
    tag, *parts = entry
    if tag == "Set":
        return [_index(part) for part in parts]
    pairs = zip(parts[::2], parts[1::2], strict=False)
    if tag == "Map":
        return [[_index(key), _index(part)] for key, part in pairs]
    if tag == "null":  # An object without a prototype.
        return {str(key): _index(part) for key, part in pairs}
    if not parts or tag.startswith("Empty"):
        return None
    return parts[0] if tag in _LITERAL_TAGS else _index(parts[0])  # Reactive, Ref and the like.


def _index(part: Any) -> Reference | None:
    return Reference(part) if isinstance(part, int) else None


def _from_function(function: re.Match[str]) -> Any:
    """`(function(a,b){a.x=b;return {y:a}}({},1))`, where repeated values are the arguments.

    It is respelled as one array: the assignments, the returned value, and the arguments.
    """
    code = function.string[function.end() :]
    check_size(code)
    respelled = f"[[{_TOKEN.sub(_respelled, code)}"
    parts = _marked(parse_literal(respelled[: end_of_literal(respelled, 0)]))
    if not all(isinstance(part, list) for part in parts):
        raise ValueError("it is not a function that only returns data")
    *assignments, returned, arguments = parts
    names = [name.strip() for name in function["parameters"].split(",")]
    variables = dict(zip(names, arguments, strict=False))
    for name, key, value in assignments:
        owner = variables.get(str(name))
        if isinstance(owner, dict):
            owner[str(key)] = value
        elif isinstance(owner, list):
            owner.append(value)
    [payload] = Resolver(variables.get, len(code)).resolve(returned)
    return payload


def _respelled(token: re.Match[str]) -> str:
    if token["string"] or token["name"] in ("true", "false", "null"):
        return token[0]
    if token["name"]:
        return json.dumps({_VARIABLE: token["name"]})
    if token["owner"]:
        key = token["index"] or json.dumps(token["key"])
        return f'"{token["owner"]}",{key},'
    if token["argument"]:
        return _TOKEN.sub(_respelled, token["argument"])
    return _SPELLINGS.get(token.lastgroup or "", "null")


def _marked(value: Any) -> Any:
    if isinstance(value, list):
        return [_marked(part) for part in value]
    if not isinstance(value, dict):
        return value
    if _VARIABLE in value:
        return Reference(str(value[_VARIABLE]))
    return {key: _marked(part) for key, part in value.items()}
