"""Values and counts as messages spell them."""

from __future__ import annotations

from collections.abc import Sequence

_LONGEST_QUOTED = 100


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def shortened(text: str, width: int = 40) -> str:
    return text if len(text) <= width else f"{text[: width - 1].rstrip()}…"


def as_text(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key}: {as_text(v)}" for key, v in value.items() if v is not None)
    if isinstance(value, list):
        return " | ".join(map(as_text, value))
    return "" if value is None else str(value)


def quoted(values: Sequence[str]) -> str:
    return repr(shortened(" | ".join(values), _LONGEST_QUOTED)) if values else "nothing"
