"""The URLs that a sample could read, and what is known of each before it is read."""

from __future__ import annotations

import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from redundancy_spiders.domains.model import Record
from redundancy_spiders.domains.names import KnownNames, Match, pieces
from redundancy_spiders.values.spelling import name_key
from redundancy_spiders.wrappers.recognition import url_shape

_SHORTEST_NAME = 3


@dataclass(eq=False)
class Lead:
    url: str
    shape: str
    lot: int
    """Its place in an order that looks random, and is the same on every run."""
    texts: tuple[str, ...] = ()
    """The page's headlines once it has been seen, and until then what links call it."""
    match: Match | None = None
    is_seen: bool = False

    @property
    def record(self) -> Record | None:
        return self.match.record if self.match else None

    @property
    def promise(self) -> Match | None:
        """Its match, with the benefit of the doubt while the page has not been seen."""
        return self.match._replace(witnesses=2) if self.match and not self.is_seen else self.match

    @property
    def rank(self) -> tuple[bool, bool, float]:
        """Sure matches sort first, and among them the user's seeds."""
        if not (match := self.promise):
            return True, True, 0
        return not match.is_sure, not match.record.from_seeds, -match.strength


class Leads:
    def __init__(self, known: KnownNames, prefix: str) -> None:
        """`prefix` is what all the URLs start with. A site's sample is the same wherever it is."""
        self._known = known
        self._prefix = prefix
        self._by_url: dict[str, Lead] = {}

    def __iter__(self) -> Iterator[Lead]:
        return iter(self._by_url.values())

    def __contains__(self, url: str) -> bool:
        return url in self._by_url

    def __len__(self) -> int:
        return len(self._by_url)

    def __getitem__(self, url: str) -> Lead:
        if url not in self._by_url:
            self._by_url[url] = Lead(url, url_shape(url), self.lot(url))
        return self._by_url[url]

    def lot(self, url: str) -> int:
        checksum = zlib.crc32(url.removeprefix(self._prefix).encode(errors="replace"))
        return checksum * 2654435761 % 2**32  # Knuth's multiplier parts similar checksums.

    def hear_of(self, url: str, texts: Iterable[str]) -> None:
        """Note what a link or the URL itself calls a page."""
        lead = self[url]
        new = [text for text in texts if text and text not in lead.texts]
        if new and not lead.is_seen and len(lead.texts) < 6:
            lead.texts += tuple(new)
            lead.match = self._known.match(lead.texts)

    def see(self, url: str, headlines: Sequence[str], html: str) -> None:
        lead = self[url]
        if not lead.is_seen:
            lead.texts = (*headlines, *lead.texts)
            lead.match = self._known.match(lead.texts, html)
            lead.is_seen = True

    def naming(self, names: Iterable[str]) -> list[Lead]:
        """For each of the names, the lead that names it best."""
        wanted = KnownNames.of_names(names)
        best: dict[object, tuple[float, Lead]] = {}
        for lead in sorted(self, key=lambda lead: lead.lot):
            match = wanted.match(lead.texts)
            if match and match.likeness > best.get(match.record, (0.5,))[0]:
                best[match.record] = match.likeness, lead
        return [lead for _, lead in sorted(best.values(), key=lambda pair: -pair[0])]

    def own_names(self) -> dict[str, Lead]:
        """By their keys, the opening words of headlines that belong to one page alone."""
        holders: dict[str, list[Lead]] = defaultdict(list)
        for lead in self:
            openings = (piece for text in lead.texts for piece in pieces(text)[:2])
            for key in dict.fromkeys(map(name_key, openings)):
                if len(key) >= _SHORTEST_NAME and key[0].isalpha():
                    holders[key].append(lead)
        return {key: leads[0] for key, leads in holders.items() if len(leads) == 1}
