"""Running the `scrapy` command as a user does, in a process of its own."""

import json
import multiprocessing
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).parents[2]

_TIMEOUT = 300
_FETCHING = {"crawl", "train", "repair", "extract", "fix", "table", "run"}
_NO_WAITING = ["-s", "DOWNLOAD_DELAY=0", "-s", "AUTOTHROTTLE_ENABLED=0"]

# Importing takes most of a short run, so runs are forked from a process that has done so.
_PRELOADED = [
    "pytest",
    "scrapy.cmdline",
    "scrapy.commands.bench",
    "scrapy.core.downloader.handlers.http11",
    "redundancy_spiders.commands.crawl",
    "redundancy_spiders.commands.diff",
    "redundancy_spiders.commands.table",
    "redundancy_spiders.scraper.core",
    "redundancy_spiders.feeds.store",
    "redundancy_spiders.learning.methods.auto",
    "redundancy_spiders.scraper.report.page",
    "redundancy_spiders.spiders.search",
]
_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(_PRELOADED)


def run_scrapy(command, *arguments, cwd, env=None, polite=False):
    """Run `scrapy` with this project's settings. It waits between requests only if `polite`.

    The result has `returncode`, `stdout` and `stderr`. With `env`, the interpreter is a new one.
    """
    if env is not None:
        return finish(start_scrapy(command, *arguments, cwd=cwd, env=env, polite=polite))
    line = _command_line(command, arguments, polite)
    with TemporaryDirectory() as folder:
        streams = Path(folder, "stdout"), Path(folder, "stderr")
        process = _FORKS.Process(target=_execute, args=(line, cwd, _environment(), streams))
        process.start()
        try:
            process.join(_TIMEOUT)
        finally:
            process.kill()
        assert process.exitcode is not None, f"{line} did not end"
        output = (stream.read_text("utf-8") for stream in streams)
        return subprocess.CompletedProcess(line, process.exitcode, *output)


def start_scrapy(command, *arguments, cwd, env=None, polite=False):
    """Start `scrapy` in a new interpreter, for a test that signals it or runs several."""
    return subprocess.Popen(
        [sys.executable, "-m", *_command_line(command, arguments, polite)],
        cwd=cwd,
        env=_environment() | (env or {}),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    )


def finish(process, timeout=_TIMEOUT):
    """Wait for a started `scrapy`, and give the same result as `run_scrapy`."""
    try:
        stdout, stderr = process.communicate(timeout=timeout)
    finally:
        process.kill()
    return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)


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


def _command_line(command, arguments, polite):
    waiting = _NO_WAITING if command in _FETCHING and not polite else []
    return ["scrapy", command, *waiting, *map(str, arguments)]


def _environment():
    inherited = {k: v for k, v in os.environ.items() if not k.lower().endswith("_proxy")}
    return inherited | {
        "PYTHONPATH": str(ROOT),
        "PYTHONDONTWRITEBYTECODE": "",
        "SCRAPY_SETTINGS_MODULE": "redundancy_spiders.settings",
        "COLUMNS": "200",
    }


def _execute(line, cwd, environment, streams):
    from scrapy.cmdline import execute

    os.chdir(cwd)
    os.environ.clear()
    os.environ.update(environment)
    sys.dont_write_bytecode = False
    for descriptor, stream in enumerate(streams, start=1):
        os.dup2(os.open(stream, os.O_WRONLY | os.O_CREAT), descriptor)
    execute(line)
