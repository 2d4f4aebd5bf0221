"""A request for a list's next page, and the parameters that it sends."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import suppress
from enum import Enum, auto
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, quote, unquote_plus

ParameterPath = tuple[str | int, ...]
"""Where a parameter is: in "query", "form" or "json", then its name, then any keys inside it."""

_DEEPEST = 6


class Certainty(Enum):
    NAMED = auto()
    """The site says that the list goes on there."""
    LIKELY = auto()
    """The request's own number is counted on, or a link may as well lead out of the list."""
    GUESSED = auto()
    """It is a parameter that the site may not know, so only new records prove it right."""


class Turn(NamedTuple):
    url: str
    body: bytes | None = None
    """None for GET."""
    content_type: str | None = None
    certainty: Certainty = Certainty.NAMED
    presses: int = 0
    """How often a browser is to ask the page at `url` for more."""

    def parameters(self) -> dict[ParameterPath, Any]:
        """What the query and the body send, with any JSON in them opened."""
        found: dict[ParameterPath, Any] = {}
        for part, text in self._parts().items():
            for name, value in [("", text)] if part == "json" else parse_qsl(text, True):
                found.update(_leaves((part, name), _opened(value)))
        return found

    def place_for(self, name: str) -> ParameterPath:
        """Where a new parameter belongs. GraphQL has them among its `variables`."""
        part, text = list(self._parts().items())[-1]
        given = _opened(text) if part == "json" else dict(parse_qsl(text))
        start = (part, "") if part == "json" else (part,)
        is_graphql = "variables" in given or "$" in str(given.get("query")).partition("{")[0][:-1]
        return (*start, "variables", name) if is_graphql else (*start, name)

    def sending(self, place: ParameterPath, value: object) -> Turn:
        """The same request with one parameter set. The others stay as they were written."""
        part, name, *keys = place
        text = self._parts()[str(part)]
        if keys:
            old = text if part == "json" else dict(parse_qsl(text)).get(str(name), "")
            value = json.dumps(_with_leaf(_opened(old), keys, value), separators=(",", ":"))
        if part == "json":
            return self._replace(body=str(value).encode())
        others = [f for f in text.split("&") if f and unquote_plus(f.partition("=")[0]) != name]
        text = "&".join([*others, f"{quote(str(name), safe='$')}={quote(str(value), safe='')}"])
        if part == "form":
            return self._replace(body=text.encode())
        return self._replace(url=f"{self.url.partition('?')[0]}?{text}")

    def _parts(self) -> dict[str, str]:
        parts = {"query": self.url.partition("?")[2]}
        if self.body:
            text = self.body.decode(errors="replace")
            parts["json" if isinstance(_opened(text), dict) else "form"] = text
        return parts


def _opened(text: str) -> Any:
    with suppress(ValueError, RecursionError):
        if text.lstrip().startswith("{"):
            return json.loads(text)
    return text


def _leaves(place: ParameterPath, value: Any) -> Iterator[tuple[ParameterPath, Any]]:
    if isinstance(value, list) and len(value) == 1 and isinstance(value[0], dict):
        yield from _leaves((*place, 0), value[0])
    elif isinstance(value, dict) and len(place) < _DEEPEST:
        for key, inner in value.items():
            yield from _leaves((*place, key), inner)
    else:
        yield place, value


def _with_leaf(holder: Any, keys: list[str | int], value: object) -> Any:
    if not keys:
        return value
    if isinstance(holder, list):
        return [_with_leaf(holder[0], keys[1:], value)]
    holder = holder if isinstance(holder, dict) else {}
    return holder | {keys[0]: _with_leaf(holder.get(keys[0]), keys[1:], value)}
