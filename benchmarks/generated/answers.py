"""The answers of a made-up JSON API, with the wrappings and side lists that real ones have."""

from __future__ import annotations

import json
import random
from collections.abc import Mapping, Sequence
from typing import Any

Values = Mapping[str, Sequence[Any]]


def answer(site: str, records: Sequence[Values], is_list: bool) -> str:
    """One answer for some true records. Each site keeps to its own style."""
    style = random.Random(site)
    nests, envelope = style.random() < 0.5, style.choice(["", "results", "data.items", "hits"])
    objects = [_object(number, values, nests) for number, values in enumerate(records)]
    if not is_list:
        similar = [{"id": 900 + n, "score": n / 7} for n in range(4)]
        return json.dumps({"data": objects[0] | {"similar": similar}}, ensure_ascii=False)
    document: Any = objects
    for key in filter(None, reversed(envelope.split("."))):
        document = {key: document}
    if envelope:
        facets = [{"value": f"group {n}", "count": 3 * n} for n in range(style.randrange(2, 40))]
        document |= {"total": len(objects), "facets": facets}
    return json.dumps(document, ensure_ascii=False)


def _object(number: int, values: Values, nests: bool) -> dict[str, Any]:
    found: dict[str, Any] = {"id": 7000 + 13 * number + len(str(values)), "active": True}
    for name, spellings in values.items():
        texts = [each if isinstance(each, str) else each[0] for each in spellings]
        members = [{"name": text} for text in texts] if nests and len(name) % 2 else texts
        found["url" if name == "link" else name] = members if members[1:] else members[0]
    return found
