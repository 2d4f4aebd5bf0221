"""Telling the classes and ids that the next build of a site, or the next page, will not have."""

import re

_GENERATED = re.compile(
    r"^(?:css|sc|jsx|svelte|emotion|ng-tns|jss)-|\d{3}|\d[a-zA-Z]+\d|[a-zA-Z]\d+[a-zA-Z]"
    r"|^_[\dA-Z]|^\d|^(?=[^\W_]{5,8}$)(?=.*[a-z])(?=.+[A-Z])(?![A-Z]?[a-z]{2,}(?:[A-Z][a-z]{2,})*$)"
)
_MODULE_CLASS = re.compile(r"([A-Za-z][\w-]*?[a-z]{2}(?:__+|--))(?=[\w-]*[\dA-Z])[\w-]{5,8}")


def is_generated(name: str) -> bool:
    """Whether a build tool or a database made up a name, or its ending."""
    return bool(_GENERATED.search(name) or lasting_stem(name))


def lasting_stem(name: str) -> str | None:
    """The start of a name like `Card_title__x7Kq2`, to which each build gives another ending."""
    return module[1] if (module := _MODULE_CLASS.fullmatch(name)) else None
