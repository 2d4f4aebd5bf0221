"""Turn websites into tables without hand-written selectors.

These names are the library's whole interface; docs/library.md describes them.
"""

from redundancy_spiders.errors import UserError
from redundancy_spiders.library import extract, table, train
from redundancy_spiders.wrappers.files import load_wrapper, save_wrapper
from redundancy_spiders.wrappers.model import Wrapper

__all__ = ["UserError", "Wrapper", "extract", "load_wrapper", "save_wrapper", "table", "train"]
