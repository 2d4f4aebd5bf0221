"""Where the samples of live sites are cached."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path

from scrapy.settings import Settings
from scrapy.utils.conf import closest_scrapy_cfg
from scrapy.utils.project import data_path

from redundancy_spiders.crawling.accounts import account_cache
from redundancy_spiders.learning.sampling.cache import SampleCache


def sample_cache(
    location: str, settings: Settings, arguments: Mapping[str, str], fresh: bool = False
) -> SampleCache:
    is_rendered = settings.getbool("PLAYWRIGHT_ENABLED")
    folder = Path(settings["SAMPLES_DIR"] or _cache_folder())
    return account_cache(folder, location, arguments, is_rendered, fresh)


def _cache_folder() -> Path:
    """Beside Scrapy's own data. An installed command has settings, but no project folder."""
    return Path(data_path("samples")) if closest_scrapy_cfg() else Path(".scrapy", "samples")
