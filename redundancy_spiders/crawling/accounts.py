"""Where a live site's sample is cached: apart for each account."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from redundancy_spiders.crawling.credentials import Credentials
from redundancy_spiders.crawling.starts import copied_headers
from redundancy_spiders.errors import UserError
from redundancy_spiders.learning.sampling.cache import SampleCache
from redundancy_spiders.learning.sampling.secrets import Secrets
from redundancy_spiders.learning.training.sites import lasting_location
from redundancy_spiders.sites.sources import LiveSite, UrlList, locate


def account_cache(
    folder: Path, location: str, arguments: Mapping[str, str], is_rendered: bool, fresh: bool
) -> SampleCache:
    """`location` is as the user typed it, with any password or key."""
    identity = [lasting_location(location), str(is_rendered), *sorted(arguments)]
    secrets = Secrets()
    with suppress(UserError):  # The spider says what is wrong with them.
        if isinstance(source := locate(location), LiveSite | UrlList):
            starts = [source.start_url] if isinstance(source, LiveSite) else source.urls
            given = Credentials(
                starts, arguments.get("cookies"), arguments.get("headers"), copied_headers(source)
            )
            identity.append(given.account)
            if isinstance(source, LiveSite) and source.command:
                identity.append(source.command)
            secrets = Secrets(given.secrets)
    return SampleCache(folder, identity, fresh, secrets)
