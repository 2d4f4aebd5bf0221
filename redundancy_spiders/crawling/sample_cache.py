"""Where the samples of live sites are cached: apart for each account."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from scrapy.settings import Settings
from scrapy.utils.conf import closest_scrapy_cfg
from scrapy.utils.project import data_path

from redundancy_spiders.crawling.credentials import Credentials
from redundancy_spiders.crawling.downloading.copied_requests import copied_headers
from redundancy_spiders.errors import UserError
from redundancy_spiders.learning.sampling.cache import SampleCache
from redundancy_spiders.learning.sampling.secrets import Secrets
from redundancy_spiders.learning.training.sites import lasting_location
from redundancy_spiders.sites.sources import LiveSite, UrlList, locate


def sample_cache(
    location: str, settings: Settings, arguments: Mapping[str, str], fresh: bool = False
) -> SampleCache:
    """`location` is as the user typed it, with any password or key."""
    is_rendered = settings.getbool("PLAYWRIGHT_ENABLED")
    identity = [lasting_location(location), str(is_rendered), *sorted(arguments)]
    secrets = Secrets()
    with suppress(UserError):  # The spider says what is wrong with them.
        if isinstance(source := locate(location), LiveSite | UrlList):
            cookies, headers = arguments.get("cookies"), arguments.get("headers")
            given = Credentials(source.urls, cookies, headers, copied_headers(source))
            identity.append(given.account)
            if isinstance(source, LiveSite) and source.command:
                identity.append(source.command)
            secrets = Secrets(given.secrets)
    return SampleCache(Path(settings["SAMPLES_DIR"] or _cache_folder()), identity, fresh, secrets)


def _cache_folder() -> Path:
    """Beside Scrapy's own data. An installed command has settings, but no project folder."""
    return Path(data_path("samples")) if closest_scrapy_cfg() else Path(".scrapy", "samples")
