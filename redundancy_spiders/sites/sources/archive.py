"""The one interface of every stored source."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import NamedTuple

from redundancy_spiders.pages.decoding import is_json, is_json_type, is_page


class StoredResponse(NamedTuple):
    url: str
    body: bytes = b""
    status: int = 200
    content_type: str | None = None
    """The media type alone, such as `text/html`."""
    charset: str | None = None
    """The charset that the HTTP header named."""
    location: str | None = None
    """The absolute URL that a redirect leads to."""

    @property
    def is_page(self) -> bool:
        """A source gives the body of JSON only where that is one of its pages."""
        is_api_answer = is_json_type(self.content_type) and is_json(self.body)
        return self.status < 300 and (is_api_answer or is_page(self.body, self.content_type))


class Archive(ABC):
    """Responses on disk, by URL. A body is read only when it is asked for, from any thread."""

    @abstractmethod
    def urls(self) -> Iterator[str]:
        """The URL of each stored page, linked or not, once, and always in the same order."""

    @abstractmethod
    def get(self, url: str) -> StoredResponse | None:
        """The response stored for a URL, however that is escaped. Only a page has a body.

        Raises UserError if this one page is too large or cannot be read.
        """

    @abstractmethod
    def __contains__(self, url: str) -> bool: ...

    def asset(self, url: str) -> bytes | None:
        """A style sheet, picture or font that the pages name, if it is stored with them."""
        return None

    def count_others(self) -> int:
        """How many stored files or responses are not pages: images, PDFs, redirects, errors."""
        return 0
