"""The one exception that is shown to a user without a traceback."""

from importlib.util import find_spec


class UserError(Exception):
    """A fault in what the user gave. The message is one line: the cause, then what to try."""


def require_extra(module: str, extra: str, feature: str) -> None:
    if find_spec(module) is None:
        raise UserError(
            f"{feature} needs {module.replace('_', '-')}, which is not installed. "
            f"Run: pip install 'redundancy-spiders[{extra}]'"
        )
