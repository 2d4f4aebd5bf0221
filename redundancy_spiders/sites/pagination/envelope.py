"""What an API's reply says beside its records."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from redundancy_spiders.sites.pagination.turns import ParameterPath
from redundancy_spiders.wrappers.paths import json_members

_DEEPEST = 7
_WRAPPING = 2  # An array this short may hold the list, as in `[{"total": 45}, [...]]`.
_WORD = re.compile(r"(?<!\S)[^\W\d_]{2,}(?!\S)")
_ADDRESS = re.compile(r"https?://|\?|\.{0,2}/.*[/?.]|/[a-z]+$|[\w./-]+(?:\?|\.(?:json|php)$)")

# Names are compared in lower case, and without their punctuation.
NEXT = re.compile(
    r"(?:odata|hydra|links?|paging|pagination)?next(?:page|records|results)?(?:url|uri|link|href)?"
    r"|next(?:page)?(?:cursor(?:mark)?|token|key|number|offset|start|marker)"
)
_ABOUT_THE_LIST = re.compile(r".*(?:meta|pag|info|summary|header|cursor).*|\d*")
_ERROR = re.compile(r"(?:odata)?error(?:s|message|code)?|exception|fault")
_SUCCESS = re.compile(r"ok|success|status")
_MESSAGE = re.compile(r"message|msg|detail")


class Envelope:
    def __init__(self, document: Any, size: int | None = None) -> None:
        """`size` is the number of records. Without it the longest array is taken for them."""
        self._document = document
        arrays = sorted(_arrays(document, ()), key=lambda each: len(each[0]))
        self._has_array = bool(arrays)
        self.is_empty = any(not rows for _, rows in arrays)
        """Whether it has an empty array, which may be that of the records."""
        fitting = [each for each in arrays if len(each[1]) == size] or arrays
        self._place, self.records = max(fitting, key=lambda each: len(each[1]), default=((), []))
        self.size = len(self.records) if size is None else size
        self.entries = dict(sorted(self._entries(document, ()), key=self._distance))
        """The scalars outside any record, those nearest to the records first."""

    def named(self, names: re.Pattern[str]) -> dict[ParameterPath, Any]:
        return named(self.entries, names)

    def count(self, names: re.Pattern[str]) -> int | None:
        """A number about this list, and not about the shards or the facets beside it."""
        for place, value in self.named(names).items():
            apart = place[self._shared(place) : -1]
            is_own = not apart or any(_ABOUT_THE_LIST.fullmatch(bare(key)) for key in apart)
            if is_own and (count := as_count(value)) is not None:
                return count
        return None

    @property
    def error(self) -> str | None:
        """What a reply that is an error says, whatever its HTTP status was."""
        top = self._document if isinstance(self._document, dict) else {}
        said: dict[ParameterPath, Any] = {(key,): value for key, value in top.items()}
        errors = [value for value in named(said, _ERROR).values() if value and value != "0"]
        verdicts = (str(value).lower() for value in named(said, _SUCCESS).values())
        has_failed = not {"false", "error", "fail", "failed"}.isdisjoint(verdicts)
        messages = list(filter(None, named(said, _MESSAGE).values()))
        if errors or has_failed or (messages and not self._has_array):
            return str([*errors, *messages, "no success"][0])
        return None

    def _entries(self, value: Any, place: ParameterPath) -> Iterator[tuple[ParameterPath, Any]]:
        """A link or a total that is an object stands for its URL or its value."""
        key = bare(place[-1]) if place else ""
        if not isinstance(value, dict | list):
            yield ((*place[:-1], "has_next") if value is True and key == "next" else place), value
        elif isinstance(value, list) and place != self._place[: min(len(place), len(self._place))]:
            links = (each for each in value if isinstance(each, dict))
            yield from (((*place, "next"), _href(each)) for each in links if _is_next(each))
        elif isinstance(value, dict) and NEXT.fullmatch(key) and _href(value):
            yield place, _href(value)
        elif isinstance(value, dict) and key == "total" and "value" in value:
            yield (place if value.get("relation", "eq") == "eq" else (*place, "")), value["value"]
        elif len(place) < _DEEPEST and (isinstance(value, dict) or place != self._place):
            for name, inner in json_members(value):
                yield from self._entries(inner, (*place, name))

    def _shared(self, place: ParameterPath) -> int:
        pairs = enumerate(zip(place, self._place, strict=False))
        return next((n for n, (a, b) in pairs if a != b), min(len(place), len(self._place)))

    def _distance(self, entry: tuple[ParameterPath, Any]) -> tuple[int, int]:
        return -self._shared(entry[0]), len(entry[0])


def words_beside_records(document: Any) -> dict[ParameterPath, str]:
    """The texts outside any array. Of a list's page these are few, as its ids have digits."""
    entries = Envelope(document).entries.items()
    texts = ((place, value) for place, value in entries if isinstance(value, str))
    return {place: text for place, text in texts if _WORD.search(text) and not is_address(text)}


def named(values: dict[ParameterPath, Any], names: re.Pattern[str]) -> dict[ParameterPath, Any]:
    return {at: value for at, value in values.items() if at and names.fullmatch(bare(at[-1]))}


def is_address(value: object) -> bool:
    return isinstance(value, str) and bool(_ADDRESS.match(value))


def as_count(value: object) -> int | None:
    return int(str(value)) if re.fullmatch(r"\d{1,12}", str(value)) else None


def bare(key: object) -> str:
    return re.sub(r"[\W_]", "", str(key)).lower()


def _arrays(value: Any, place: ParameterPath) -> Iterator[tuple[ParameterPath, list[Any]]]:
    """The arrays that may be the records: those of objects or of arrays, but for links."""
    if isinstance(value, list):
        rows = [each for each in value if isinstance(each, dict | list) and "rel" not in each]
        if rows or not value:
            yield place, rows
    is_open = isinstance(value, dict) or (isinstance(value, list) and len(value) <= _WRAPPING)
    if is_open and len(place) < _DEEPEST:
        for name, inner in json_members(value):
            yield from _arrays(inner, (*place, name))


def _is_next(link: dict[str, Any]) -> bool:
    return "next" in (link.get("rel"), link.get("relation"))


def _href(link: dict[str, Any]) -> Any:
    return link.get("href") or link.get("url") or link.get("link") or link.get("uri")
