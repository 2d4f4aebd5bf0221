"""What a spider tells a sampler of a URL."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from redundancy_spiders.learning.sampling.sampler import Fetched


class Visited(NamedTuple):
    """What a URL gave, and where its page leads."""

    fetched: Fetched | None
    links: Sequence[tuple[str, str]] = ()
    """Each URL with the text of its link."""
    next_page: str | None = None
