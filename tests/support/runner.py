"""Running the `scrapy` command as a user does, in a process of its own."""

import json
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]

_FETCHING = {"crawl", "train", "repair", "extract"}
_NO_WAITING = ["-s", "DOWNLOAD_DELAY=0", "-s", "AUTOTHROTTLE_ENABLED=0"]


def start_scrapy(command, *arguments, cwd, env=None, polite=False):
    """Start `scrapy` with this project's settings. It waits between requests only if `polite`."""
    waiting = _NO_WAITING if command in _FETCHING and not polite else []
    inherited = {k: v for k, v in os.environ.items() if not k.lower().endswith("_proxy")}
    ours = {
        "PYTHONPATH": str(ROOT),
        "SCRAPY_SETTINGS_MODULE": "redundancy_spiders.settings",
        "COLUMNS": "200",
    }
    return subprocess.Popen(
        [sys.executable, "-m", "scrapy", command, *waiting, *map(str, arguments)],
        cwd=cwd,
        env=inherited | ours | (env or {}),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    )


def finish(process, timeout=300):
    """Wait for a process. The result has `returncode`, `stdout` and `stderr`."""
    try:
        stdout, stderr = process.communicate(timeout=timeout)
    finally:
        process.kill()
    return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)


def run_scrapy(*arguments, **options):
    return finish(start_scrapy(*arguments, **options))


def error_of(result):
    """The one line with which a command failed."""
    assert result.returncode != 0, result.stderr
    assert "Traceback" not in result.stderr, result.stderr
    errors = [line for line in result.stderr.splitlines() if line.startswith("Error: ")]
    assert len(errors) == 1, result.stderr
    return errors[0]


def read_items(path):
    """The items of a JSON Lines feed, in the order of their URLs."""
    with Path(path).open(encoding="utf-8") as lines:
        return sorted(map(json.loads, lines), key=lambda item: item["url"])
