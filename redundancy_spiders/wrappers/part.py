"""The base of everything that is written in a wrapper file."""

import msgspec


class Part(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """Immutable, checked when read, and written without its defaults."""
