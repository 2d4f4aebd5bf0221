"""A file that holds a request as a browser copies it: "Copy as cURL"."""

from __future__ import annotations

import codecs
import re
import shlex
from itertools import pairwise
from pathlib import Path

from redundancy_spiders.errors import UserError
from redundancy_spiders.pages.decoding import decode

COPY_AGAIN = (
    'In the browser\'s network panel, choose "Copy as cURL (bash)", and save that in a file'
)

_COMMAND = re.compile(r"\s*(?:\$ )?curl(?:\.exe)?\s+(?:['\"^\\-]|\$'|http)")
_QUOTED = re.compile(r"""\$'((?:[^'\\]|\\.)*+)'|'[^']*+'|"(?:[^"\\]|\\.)*+"|\\\r?\n""", re.DOTALL)
_TAKES_AN_ADDRESS = ("-e", "--referer", "-x", "--proxy")


def is_command(text: str) -> bool:
    return bool(_COMMAND.match(text))


def read_command(path: Path) -> tuple[str, str]:
    """The URL, and the command in plain quotes. No error quotes it, since it may hold a login."""
    text = decode(path.read_bytes(), "utf-8").strip().removeprefix("$ ")
    try:
        words = shlex.split(_QUOTED.sub(_plainly_quoted, text))
    except ValueError:
        words = []
    given = (word for before, word in pairwise(words) if before not in _TAKES_AN_ADDRESS)
    if not (url := next((word for word in given if re.match("https?://", word)), None)):
        raise UserError(f"The curl command in {path} cannot be read. {COPY_AGAIN}.")
    rest = [word for word in words[1:] if word not in (url, "--url")]
    return url, shlex.join(["curl", url, *rest])


def _plainly_quoted(found: re.Match[str]) -> str:
    """Browsers also write `$'…'`, with escapes, and continue lines."""
    if found[1] is not None:
        escaped = found[1].encode("latin-1", "backslashreplace")
        return shlex.quote(codecs.decode(escaped, "unicode_escape"))
    return " " if found[0].startswith("\\") else found[0]
