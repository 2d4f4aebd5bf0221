"""What an exported spider imports when it needs this package. Users' files rely on these names."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any

from scrapy.exceptions import UsageError
from scrapy.settings import BaseSettings

from redundancy_spiders import settings as project_settings
from redundancy_spiders.errors import UserError
from redundancy_spiders.spiders.site import SiteSpider
from redundancy_spiders.wrappers.files import parse_wrapper
from redundancy_spiders.wrappers.model import Wrapper


def wrapper_from(selectors: Mapping[str, Any]) -> Wrapper:
    """The wrapper whose file would hold these keys."""
    return parse_wrapper(json.dumps(selectors), "in selectors()")


class ExportedSpider(SiteSpider):
    """The `site` spider with its wrapper and the project's settings built in."""

    name = ""  # So that Scrapy does not list it among the project's spiders.

    def __init__(self, **arguments: Any) -> None:
        try:
            super().__init__(arguments.pop("wrapper", self.wrapper), **arguments)
        except UserError as error:
            raise UsageError(str(error), print_help=False) from None

    @classmethod
    def update_settings(cls, settings: BaseSettings) -> None:
        for name in filter(str.isupper, dir(project_settings)):
            value = getattr(project_settings, name)
            if isinstance(value, dict):  # Beside the components of the project that runs it.
                value = value | settings.getdict(name)
            settings.set(name, value, "spider")
        super().update_settings(settings)
