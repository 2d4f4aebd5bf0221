"""Running the `scrapy` command as a user does, in a process of its own."""

import json
import multiprocessing
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).parents[2]

_TIMEOUT = 300
_FETCHING = {"crawl", "train", "repair", "extract", "fix", "table", "run"}
_NO_WAITING = ["-s", "DOWNLOAD_DELAY=0", "-s", "AUTOTHROTTLE_ENABLED=0"]

# Loading takes most of a short run, so runs are forked from a process that has done so.
_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(["tests.support.warm"])


def run_scrapy(command, *arguments, cwd, env=None, polite=False):
    """Run `scrapy` with this project's settings. It waits between requests only if `polite`.

    The result has `returncode`, `stdout` and `stderr`. With `env`, the interpreter is a new one.
    """
    return finish(start_scrapy(command, *arguments, cwd=cwd, env=env, polite=polite))


def start_scrapy(command, *arguments, cwd, env=None, polite=False):
    """The same without waiting, for a test that signals it or runs several."""
    line = _command_line(command, arguments, polite)
    if env is None:
        return _Fork(line, cwd)
    return subprocess.Popen(
        [sys.executable, "-m", *line],
        cwd=cwd,
        env=_environment() | env,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
    )


class _Fork:
    """As much of `Popen` as the tests use."""

    def __init__(self, line, cwd):
        readers, writers = zip(*(_FORKS.Pipe(duplex=False) for _ in range(2)), strict=True)
        self._process = _FORKS.Process(target=_execute, args=(line, cwd, _environment(), writers))
        self._process.start()
        self.args, self.kill, self.terminate = line, self._process.kill, self._process.terminate
        self.stdout, self.stderr = (
            os.fdopen(os.dup(r.fileno()), encoding="utf-8") for r in readers
        )
        for end in (*readers, *writers):
            end.close()

    def poll(self):
        return self._process.exitcode

    returncode = property(poll)

    def send_signal(self, number):
        with suppress(ProcessLookupError):
            if self.poll() is None:
                os.kill(self._process.pid, number)

    def communicate(self, timeout=_TIMEOUT):
        with self.stdout, self.stderr, ThreadPoolExecutor() as threads:
            texts = [threads.submit(stream.read) for stream in (self.stdout, self.stderr)]
            self._process.join(timeout)
            if self.poll() is None:
                self.kill()
                raise subprocess.TimeoutExpired(self.args, timeout)
            return [text.result() for text in texts]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.communicate()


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
        os.dup2(stream.fileno(), descriptor)
        stream.close()
    sys.stdout, sys.stderr = (os.fdopen(n, "w", 1, "utf-8", closefd=False) for n in (1, 2))
    sys.stderr.reconfigure(errors="backslashreplace")
    execute(line)
