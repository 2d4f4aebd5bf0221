"""The methods that learn wrappers, by the name that `--method` takes."""

from importlib import import_module

from redundancy_spiders.errors import UserError
from redundancy_spiders.learning.methods.base import Method

# Named rather than imported, so that a run loads only the libraries of its own method.
METHODS = {
    "auto": "Auto",
    "aerd": "Aerd",
    "findattrpos": "FindAttrPos",
    "weir": "Weir",
    "deepel": "DeepEl",
}


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise UserError(f"There is no method called {name!r}. Choose from {', '.join(METHODS)}.")
    method: Method = getattr(import_module(f"{__name__}.{name}"), METHODS[name])()
    return method
