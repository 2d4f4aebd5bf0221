"""Keeping out of values the characters that XML, a database or UTF-8 itself cannot hold."""

import re

_UNWRITABLE = "\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff"
_RUN = re.compile(f" ?[{_UNWRITABLE}][ {_UNWRITABLE}]*")


def writable(text: str) -> str:
    """The text without NULs, control characters and halves of surrogate pairs."""
    return text if text.isprintable() else _RUN.sub(_gap, text)


def _gap(run: re.Match[str]) -> str:
    """Words that stood apart stay apart."""
    return " " if any(map(str.isspace, run[0])) else ""
