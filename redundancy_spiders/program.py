"""The command that the user typed, for hints that can be pasted."""

from __future__ import annotations

import re
import shlex
import sys

INSTALLED = "redundancy-spiders"

_HINT = re.compile(r"(?:(?<=`)|(?<=^Write: ))scrapy(?= [a-z])")


def program() -> str:
    return INSTALLED if sys.argv[:1] == [INSTALLED] else "scrapy"


def command_line(*words: object) -> str:
    """For a POSIX shell."""
    return shlex.join([program(), *map(str, words)])


def with_program(message: str) -> str:
    """A message whose hints, such as `scrapy train`, name the command that was typed."""
    return _HINT.sub(program(), message)
