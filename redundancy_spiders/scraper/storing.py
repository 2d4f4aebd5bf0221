"""A newly learned wrapper's place in the SQL store: its table and its key."""

from __future__ import annotations

import re

from msgspec.structs import replace

from redundancy_spiders.learning.training.sites import TrainingSite
from redundancy_spiders.learning.training.trainer import Options
from redundancy_spiders.scraper.files import short_digest, site_words
from redundancy_spiders.tables.domains.model import Domain
from redundancy_spiders.wrappers.identity import unknown_in_key
from redundancy_spiders.wrappers.model import Wrapper

_LONGEST_NAME = 40  # In bytes. It leaves room for the digest, and for `_history`.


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
