"""Turn websites into tables without hand-written selectors.

These names are the library's whole interface; docs/python.md describes them.
"""

from typing import TYPE_CHECKING

from redundancy_spiders.errors import UserError
from redundancy_spiders.library import extract, table, train
from redundancy_spiders.wrappers.files import load_wrapper, save_wrapper
from redundancy_spiders.wrappers.model import Wrapper

__all__ = [
    "Scraper",
    "UserError",
    "Wrapper",
    "extract",
    "load_wrapper",
    "save_wrapper",
    "table",
    "train",
]

if TYPE_CHECKING:
    from redundancy_spiders.scraper.core import Scraper
else:

    def __getattr__(name: str) -> object:
        """`Scraper` loads the learner, which a crawl can do without."""
        if name != "Scraper":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from redundancy_spiders.scraper.core import Scraper

        return Scraper
