"""Keys for items as they come, for a job's journal and for the store's new rows."""

import json
from collections import Counter
from collections.abc import Mapping
from hashlib import blake2b
from typing import Any

from redundancy_spiders.wrappers.model import Wrapper

KEY_LENGTH = 32


class ItemKeys:
    """Gives each item of one run a key that it gets in another run too, if it is unchanged."""

    def __init__(self) -> None:
        self._first_at_url: dict[int, int] = {}
        self._offers: Counter[str] = Counter()

    def key(self, item: Mapping[str, Any], wrapper: Wrapper | None = None) -> str:
        if (link := item.get("link")) and not (wrapper and _links_may_repeat(wrapper)):
            return digest(str(link))
        values = json.dumps({k: v for k, v in item.items() if v is not None}, default=str)
        is_whole_page = wrapper is not None and wrapper.records is None
        if "link" in item and not is_whole_page:
            # Equal values alone don't make two offers one.
            offer = digest(values)
            self._offers[offer] += 1
            return digest(f"{offer} {self._offers[offer]}")
        if url := str(item.get("url") or ""):
            # Someone else's spider may give several items for one page.
            first = self._first_at_url.setdefault(hash(url), hash(values))
            if first == hash(values):
                return digest(url)
        return digest(values)


def _links_may_repeat(wrapper: Wrapper) -> bool:
    """An attribute that is called `link` may be any link, such as the studio's."""
    return "link" in wrapper.attributes or bool(wrapper.records and wrapper.records.shared_links)


def digest(text: str) -> str:
    return blake2b(text.encode(errors="replace"), digest_size=KEY_LENGTH // 2).hexdigest()
