"""A newly learned wrapper takes over from the one in its file: the user's work, the SQL table."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple, Self

from msgspec.structs import replace

from redundancy_spiders.files import refuse_read_only, refuse_replacing
from redundancy_spiders.learning.training.sites import TrainingSite
from redundancy_spiders.learning.training.trainer import Options
from redundancy_spiders.scraper.files import (
    check_writable,
    content_of,
    is_learned_from,
    short_digest,
    site_words,
    with_own_work,
    wrapper_at,
)
from redundancy_spiders.tables.domains.model import Domain
from redundancy_spiders.wrappers.identity import unknown_in_key
from redundancy_spiders.wrappers.model import Shape, Wrapper

_LONGEST_NAME = 40  # In bytes. It leaves room for the digest, and for `_history`.


class Destination(NamedTuple):
    """A scraper's file, as it was before the learning."""

    path: Path | None = None
    content: bytes | None = None
    earlier: Wrapper | None = None
    """Its wrapper, if that holds the user's work on the list that is being learned."""
    is_other_table: bool = False
    """It holds the user's work on another list."""

    @classmethod
    def at(cls, path: Path | None, inputs: Iterable[str], list_number: int | None) -> Self:
        """A file that cannot be written is refused now, since the sample may take minutes."""
        if path is None:
            return cls()
        check_writable(path.parent)
        refuse_read_only(path)
        refuse_replacing(path, inputs)
        content, old = content_of(path), with_own_work(path)
        is_other_table = old is not None and list_number not in (None, list_of(old))
        return cls(path, content, None if is_other_table else old, is_other_table)

    def replaced(self, site: TrainingSite, list_number: int | None) -> Wrapper | None:
        """The wrapper that is there now, if it is for the same address and list."""
        old = wrapper_at(self.path)
        is_again = old and is_learned_from(old, site) and list_number in (None, list_of(old))
        return old if is_again else None


def list_of(wrapper: Wrapper) -> int:
    return (wrapper.shape or Shape()).list_number


def in_own_table(new: Wrapper, site: TrainingSite, domain: Domain, options: Options) -> Wrapper:
    """The same order always names the same table. The sites of a trained domain share its one."""
    if not options.from_address:
        return new
    words = re.sub(r"\W+", "_", "_".join(site_words(site))).lower()
    name = f"site_{words}" if words[0].isdigit() else words
    name = name.encode()[:_LONGEST_NAME].decode(errors="ignore").rstrip("_")
    order = options.like, options.list_number or 1, options.follow, sorted(domain.attributes)
    digest = short_digest(new.source.location, site.allow, site.deny, *order)
    # Programs find a wrapper's table by its domain, so that has the same name.
    return replace(new, domain=f"{name}_{digest}", table=f"{name}_{digest}")


def in_place_of(new: Wrapper, old: Wrapper) -> Wrapper:
    """A wrapper that is learned again goes on with the rows of the one that it replaces."""
    keyed = replace(new, key=old.key)
    is_alike = bool(new.records) == bool(old.records)
    key = old.key if old.key and is_alike and not unknown_in_key(keyed) else new.key
    return replace(new, key=key, domain=old.table or new.domain, table=old.table)
