"""Telling whether an item is one that an earlier run gave."""

import json
from collections import Counter
from collections.abc import Mapping
from hashlib import blake2b
from typing import Any

KEY_LENGTH = 32


class ItemKeys:
    """Gives each item of one run a key that the same record gets in another run."""

    def __init__(self) -> None:
        self._first_at_url: dict[int, int] = {}
        self._offers: Counter[str] = Counter()

    def key(self, item: Mapping[str, Any]) -> str:
        if link := item.get("link"):
            return _digest(str(link))
        values = json.dumps({k: v for k, v in item.items() if v is not None}, default=str)
        if "link" in item:
            # Equal values alone don't make two offers one.
            offer = _digest(values)
            self._offers[offer] += 1
            return _digest(f"{offer} {self._offers[offer]}")
        if url := str(item.get("url") or ""):
            # Someone else's spider may give several items for one page.
            first = self._first_at_url.setdefault(hash(url), hash(values))
            if first == hash(values):
                return _digest(url)
        return _digest(values)


def _digest(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=KEY_LENGTH // 2).hexdigest()
