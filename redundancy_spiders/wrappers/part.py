"""The base of everything that is written in a wrapper file."""

from functools import partial
from typing import Any

import msgspec


class Part(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Immutable, checked when read, and written without its defaults."""

    def __reduce__(self) -> tuple[Any, ...]:
        """A paused job holds parts. msgspec pickles by position, which a new field would shift."""
        return partial(type(self), **msgspec.structs.asdict(self)), ()
