"""The base of the spiders that know a site by its name."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from redundancy_spiders.errors import UserError
from redundancy_spiders.spiders.site import SiteSpider

WRAPPERS = Path("output/wrappers")


class DomainSpider(SiteSpider):
    """Finds the wrapper of `site` where `scrapy train` puts those of the spider's domain."""

    name = ""  # Scrapy lists only spiders that have a name.

    def __init__(self, site: str | None = None, wrapper: str | None = None, **arguments: Any):
        path = wrapper or self._wrapper_of(site)
        super().__init__(path, **arguments)
        self.inputs.append(path)

    def _wrapper_of(self, site: str | None) -> Path:
        trained = {path.stem: path for path in sorted((WRAPPERS / self.name).glob("*.json"))}
        if site in trained:
            return trained[site]
        choices = f" Trained so far: {', '.join(trained)}." if trained else ""
        if not site:
            raise UserError(f"No site is given. Add -a site=NAME.{choices}")
        raise UserError(
            f"There is no wrapper for {site} in {WRAPPERS / self.name}. "
            f"Make one with `scrapy train {self.name} {site}=LOCATION`.{choices}"
        )
