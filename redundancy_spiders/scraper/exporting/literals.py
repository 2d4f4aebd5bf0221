"""Values as Python source. Text from a page or a user only ever becomes a literal."""

from __future__ import annotations

from textwrap import fill

LINE_WIDTH = 100
_INDENT = 4


def literal(value: object) -> str:
    """The value on one line, with double quotes where its texts allow."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{literal(k)}: {literal(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(literal, value)) + "]"
    if isinstance(value, str) and '"' not in value:
        return f'"{repr(value)[1:-1]}"'
    return repr(value)


def laid_out(start: str, value: object, indent: int, end: str = "") -> str:
    """`start`, the value and `end`, over several lines if one would be too long."""
    margin, inner = " " * indent, indent + _INDENT
    line = margin + start + literal(value) + end
    if len(line) <= LINE_WIDTH or not isinstance(value, dict | list | tuple):
        return line
    if isinstance(value, dict):
        brackets, members = "{}", [entry(key, each, inner) for key, each in value.items()]
    else:
        brackets, members = "[]", _packed([laid_out("", each, inner, ",") for each in value])
    return "\n".join([margin + start + brackets[0], *members, margin + brackets[1] + end])


def entry(key: str, value: object, indent: int) -> str:
    return laid_out(f"{literal(key)}: ", value, indent, ",")


def comment(text: str) -> str:
    return fill(text, LINE_WIDTH, initial_indent="# ", subsequent_indent="# ")


def _packed(members: list[str]) -> list[str]:
    """A long list of words fills its lines."""
    lines = members[:1]
    for member in members[1:]:
        joined = f"{lines[-1]} {member.lstrip()}"
        if len(joined) <= LINE_WIDTH:
            lines[-1] = joined
        else:
            lines.append(member)
    return lines
