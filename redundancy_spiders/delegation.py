"""Running one of our commands for a Python caller, in a process of its own.

Twisted's reactor runs once in a process, and not beside a notebook's event loop.
"""

from __future__ import annotations

import json
import os
import subprocess
import sys
from collections.abc import Iterable, Mapping
from pathlib import Path

from redundancy_spiders.errors import UserError

_ERROR = "Error: "
_REPORTS_A_FILE = ("Wrote ", "Kept the items ")


def run_command(arguments: Iterable[object], settings: Mapping[str, object]) -> None:
    """Pass on the command's progress, and raise its error."""
    options = (f"--set={name}={_spelled(value)}" for name, value in settings.items())
    importable = [str(Path(__file__).parents[1]), *filter(None, [os.environ.get("PYTHONPATH")])]
    environment = os.environ | {
        "SCRAPY_SETTINGS_MODULE": "redundancy_spiders.settings",
        "PYTHONPATH": os.pathsep.join(importable),
        "PYTHONIOENCODING": "utf-8",
    }
    errors = []
    with subprocess.Popen(
        [sys.executable, "-P", "-m", "redundancy_spiders", *map(str, arguments), *options],
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
    ) as command:
        try:
            for line in command.stderr or ():
                if line.startswith(_ERROR):
                    errors.append(line.removeprefix(_ERROR).strip())
                elif not line.startswith(_REPORTS_A_FILE):  # The caller's files are temporary.
                    sys.stderr.write(line)
        except BaseException:
            command.kill()
            raise
    if command.returncode:
        raise UserError(" ".join(errors) or "The command failed. Its output above says why.")


def _spelled(value: object) -> str:
    """As `-s` takes it."""
    if isinstance(value, list | tuple):
        return ",".join(map(str, value))
    return json.dumps(value) if isinstance(value, dict) else str(value)
