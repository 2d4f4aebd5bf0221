"""What every text step is."""

import re

from redundancy_spiders.wrappers.part import Part


def _snake_case(name: str) -> str:
    return re.sub(r"(?<!^)(?=[A-Z])", "_", name).lower()


class TextStep(Part, frozen=True, tag_field="step", tag=_snake_case):
    """Turns the texts that an XPath selected into other texts."""

    def apply(self, texts: list[str]) -> list[str]:
        raise NotImplementedError

    def __str__(self) -> str:
        arguments = ", ".join(repr(getattr(self, name)) for name in self.__struct_fields__)
        return f"{self.__struct_config__.tag}({arguments})"
