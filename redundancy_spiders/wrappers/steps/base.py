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
        given = (getattr(self, name) for name in self.__struct_fields__)
        spread = (
            each for value in given for each in (value if isinstance(value, tuple) else [value])
        )
        arguments = ", ".join(repr(each) for each in spread if each is not None)
        return f"{self.__struct_config__.tag}({arguments})"
