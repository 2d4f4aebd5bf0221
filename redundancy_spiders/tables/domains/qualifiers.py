"""Words that tell what a quantity beside them is: an instalment, an old price, a distance."""

import tomllib
from functools import cache, lru_cache

from redundancy_spiders.tables.domains.loading import built_in_root
from redundancy_spiders.values.phrases import Phrases

CURRENT, FORMER = "current", "former"


@lru_cache(maxsize=1 << 14)
def qualifiers_in(type_name: str, text: str) -> frozenset[str]:
    """The kinds of qualifier that a text holds, for a value of this type."""
    kinds = _qualifiers().get(type_name, {})
    return frozenset(kind for kind, phrases in kinds.items() if phrases.first(text))


@cache
def _qualifiers() -> dict[str, dict[str, Phrases]]:
    tables = tomllib.loads((built_in_root() / "qualifiers.toml").read_text(encoding="utf-8"))
    return {name: {k: Phrases(words) for k, words in t.items()} for name, t in tables.items()}
