"""What a command costs. Run as a script, this file is the small process that waits for it."""

from __future__ import annotations

import json
import os
import resource
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[1]


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float = 0


def time_scrapy(*arguments: object, cwd: Path, in_project: bool = True) -> Cost:
    return time_python("-m", "scrapy", *arguments, cwd=cwd, in_project=in_project)


def time_python(*arguments: object, cwd: Path, in_project: bool = False) -> Cost:
    """Run Python, start-up included. Raises `RuntimeError` if it fails."""
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    environment["PYTHONPATH"] = os.pathsep.join([str(ROOT), os.environ.get("PYTHONPATH", "")])
    environment.pop("SCRAPY_SETTINGS_MODULE", None)
    if in_project:
        environment["SCRAPY_SETTINGS_MODULE"] = "redundancy_spiders.settings"
    # A child's peak memory starts at its parent's, so the parent must be a small one.
    command = [sys.executable, __file__, sys.executable, *map(str, arguments)]
    result = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    if result.returncode:
        what = " ".join(map(str, arguments[1:3]))
        raise RuntimeError(f"{what} failed: {result.stderr.strip()[-500:]}")
    return Cost(*json.loads(result.stdout))


def _wait_for(command: list[str]) -> int:
    started = time.perf_counter()
    status = subprocess.run(command, stdout=subprocess.DEVNULL).returncode
    wall, usage = time.perf_counter() - started, resource.getrusage(resource.RUSAGE_CHILDREN)
    megabytes = usage.ru_maxrss / (1 << (20 if sys.platform == "darwin" else 10))
    print(json.dumps(Cost(wall, usage.ru_utime + usage.ru_stime, megabytes)))
    return status


if __name__ == "__main__":
    sys.exit(_wait_for(sys.argv[1:]))
