"""Knowing a record again when another page or another search shows it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from hashlib import blake2b
from typing import TypeAlias
from urllib.parse import parse_qsl

from lxml import etree

from redundancy_spiders.pages.text import Element, text_of
from redundancy_spiders.values.words import Words

Keys: TypeAlias = frozenset[bytes]
"""Two records are one if they share a key."""

_RANK = re.compile(r"\A#?\d{1,3}[.)]\s")
_TRACKS = Words("pos position rank index search* query* qid sr ref* from source track* back*")
_UNSEEN_DETAILS = etree.XPath(".//img/@src | @data-id")


def record_keys(
    records: Iterable[tuple[str | None, Element]], sent: Collection[tuple[str, str]]
) -> Iterator[Keys]:
    """The keys of a page's records, each given by its link and node, after a search for `sent`."""
    twins: Counter[str] = Counter()
    for link, node in records:
        text = _RANK.sub("", text_of(node))
        if link:
            # A link may repeat the search and the rank. Without those, the text must agree too.
            address, _, query = link.partition("?")
            fields = parse_qsl(query, keep_blank_values=True)
            own = [field for field in fields if field not in sent and not _TRACKS.spell(field[0])]
            yield frozenset({_digest(address, fields), _digest(address, own, text)})
        else:
            # Equal records on one page are separate offers, so each has its own number.
            content = f"{text} {_UNSEEN_DETAILS(node)}"
            twins[content] += 1
            yield frozenset({_digest(content, twins[content])})


def _digest(*parts: object) -> bytes:
    return blake2b(ascii(parts).encode(), digest_size=12).digest()
