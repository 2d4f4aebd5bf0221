"""A wrapper as Python. Whatever came from a page is written by `repr`, and so stays a literal."""

from __future__ import annotations

from collections.abc import Container

import msgspec

from redundancy_spiders.wrappers.model import ValueField, Wrapper
from redundancy_spiders.wrappers.part import Part

_DOUBT = "# Training was not sure of this one.\n"


class Literals:
    """Writes parts with those of their `fields` that differ from the default."""

    def __init__(self, fields: Container[str]) -> None:
        self._fields = fields
        self.classes: set[type] = set()

    def write(self, value: object) -> str:
        if isinstance(value, msgspec.Struct):
            return self._call(value)
        if isinstance(value, dict):
            return "{\n" + "".join(self._entry(*entry) for entry in value.items()) + "}"
        if isinstance(value, tuple):
            members = ", ".join(map(self.write, value))
            return f"({members},)" if len(value) == 1 else f"({members})"
        return repr(value)

    def _entry(self, key: str, value: object) -> str:
        entry = f"{key!r}: {self.write(value)},\n"
        if isinstance(value, ValueField) and value.is_doubtful:
            return _DOUBT + entry
        return entry

    def _call(self, part: msgspec.Struct) -> str:
        self.classes.add(type(part))
        fields = msgspec.structs.fields(part)
        if isinstance(part, Part):
            fields = tuple(field for field in fields if field.name in self._fields)
        arguments = []
        for field in fields:
            value = getattr(part, field.name)
            has_factory = field.default_factory is not msgspec.NODEFAULT
            if value == (field.default_factory() if has_factory else field.default):
                continue
            # `Rule("//h1")` and `After(":")` need no name for their argument.
            is_plain = field is fields[0] and (field.name == "xpath" or field.required)
            if is_plain and not isinstance(part, Wrapper):
                arguments.append(self.write(value))
            else:
                arguments.append(f"{field.name}={self.write(value)}")
        return f"{type(part).__name__}({', '.join(arguments)})"
