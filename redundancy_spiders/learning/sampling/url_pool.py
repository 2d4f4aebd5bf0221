"""The URLs that a sample could read, and what is known of each before it is read."""

from __future__ import annotations

import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from redundancy_spiders.tables.domains.model import Record
from redundancy_spiders.tables.domains.names import THRESHOLDS, KnownNames, NameMatch, pieces
from redundancy_spiders.values.spelling import name_key
from redundancy_spiders.wrappers.recognition import url_shape

_SHORTEST_NAME = 3
_OPENING_PIECES = 2
_MOST_LINK_TEXTS = 6
_LEAST_LIKENESS = 0.4  # A name of one word, anywhere in a long headline, has a little more.
_KNUTH_MULTIPLIER = 2654435761  # It parts similar checksums.


@dataclass(eq=False)
class UrlEntry:
    url: str
    shape: str
    shuffle_key: int
    """Its place in an order that looks random, and is the same on every run."""
    texts: tuple[str, ...] = ()
    """The page's headlines once it has been seen, and until then what links call it."""
    match: NameMatch | None = None
    is_seen: bool = False

    @property
    def record(self) -> Record | None:
        return self.match.record if self.match else None

    @property
    def expected_match(self) -> NameMatch | None:
        """Its match, with the benefit of the doubt while the page has not been seen."""
        if self.match and not self.is_seen:
            return self.match._replace(values_shown=THRESHOLDS.values_shown)
        return self.match

    @property
    def rank(self) -> tuple[bool, bool, float]:
        """Sure matches sort first, and among them the user's seeds."""
        if not (match := self.expected_match):
            return True, True, 0
        return not match.is_sure, not match.record.from_seeds, -match.strength


class UrlPool:
    def __init__(self, known: KnownNames, prefix: str) -> None:
        """`prefix` is what all the URLs start with. A site's sample is the same wherever it is."""
        self._known = known
        self._prefix = prefix
        self._by_url: dict[str, UrlEntry] = {}

    def __iter__(self) -> Iterator[UrlEntry]:
        return iter(self._by_url.values())

    def __contains__(self, url: str) -> bool:
        return url in self._by_url

    def __len__(self) -> int:
        return len(self._by_url)

    def __getitem__(self, url: str) -> UrlEntry:
        if url not in self._by_url:
            self._by_url[url] = UrlEntry(url, url_shape(url), self.shuffle_key(url))
        return self._by_url[url]

    def shuffle_key(self, url: str) -> int:
        checksum = zlib.crc32(url.removeprefix(self._prefix).encode(errors="replace"))
        return checksum * _KNUTH_MULTIPLIER % 2**32

    def add_link(self, url: str, texts: Iterable[str]) -> None:
        """Note what a link or the URL itself calls a page."""
        entry = self[url]
        new = [text for text in texts if text and text not in entry.texts]
        if new and not entry.is_seen and len(entry.texts) < _MOST_LINK_TEXTS:
            entry.texts += tuple(new)
            entry.match = self._known.match(entry.texts)

    def see(self, url: str, headlines: Sequence[str], html: str) -> None:
        entry = self[url]
        if not entry.is_seen:
            entry.texts = (*headlines, *entry.texts)
            entry.match = self._known.match(entry.texts, html)
            entry.is_seen = True

    def naming(self, names: Iterable[str]) -> list[UrlEntry]:
        """For each of the names, the entry that names it best."""
        wanted = KnownNames.of_names(names)
        best: dict[object, tuple[float, UrlEntry]] = {}
        for entry in sorted(self, key=lambda entry: entry.shuffle_key):
            match = wanted.match(entry.texts)
            if match and match.likeness > best.get(match.record, (_LEAST_LIKENESS,))[0]:
                best[match.record] = match.likeness, entry
        return [entry for _, entry in sorted(best.values(), key=lambda pair: -pair[0])]

    def own_names(self) -> dict[str, UrlEntry]:
        """By their keys, the opening words of headlines that belong to one page alone."""
        holders: dict[str, list[UrlEntry]] = defaultdict(list)
        for entry in self:
            openings = (piece for text in entry.texts for piece in pieces(text)[:_OPENING_PIECES])
            for key in dict.fromkeys(map(name_key, openings)):
                if len(key) >= _SHORTEST_NAME and key[0].isalpha():
                    holders[key].append(entry)
        return {key: entries[0] for key, entries in holders.items() if len(entries) == 1}
