"""The base of our commands. Scrapy would take it for a command if it stood among them."""

from __future__ import annotations

import argparse
import asyncio
import difflib
import gc
import io
import json
import logging
import re
import sys
from abc import abstractmethod
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from importlib import import_module
from typing import Any, NoReturn, TypeVar

from scrapy.commands import ScrapyCommand
from scrapy.crawler import AsyncCrawlerProcess
from scrapy.exceptions import UsageError
from scrapy.settings import Settings, default_settings
from scrapy.utils.conf import arglist_to_dict
from twisted.internet.error import ReactorNotRunning

from redundancy_spiders.crawling import outcome
from redundancy_spiders.errors import UserError
from redundancy_spiders.program import program, with_program

INTERRUPTED = 130  # What a shell reports after Ctrl-C.
JSON_NEEDS_OUTPUT = "--json takes standard output. Write the rows to a file."

_T = TypeVar("_T")


class BaseCommand(ScrapyCommand):
    """Refuses mistyped options, and turns a `UserError` into one line and exit status 1."""

    requires_crawler_process = False
    settings: Settings
    has_json = False
    """Whether it takes `--json`."""

    def __init__(self) -> None:
        super().__init__()
        self.result: dict[str, object] = {}
        """What `--json` prints."""

    @abstractmethod
    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        """Do the command's work."""

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.usage = parser.usage and parser.usage.replace("scrapy", program(), 1)
        # Scrapy's formatter takes any wrapped line that ends in a colon for a heading.
        parser.formatter_class = argparse.HelpFormatter
        self._parser = parser
        if self.has_json:
            parser.add_argument(
                "--json", action="store_true", help="print the result as one JSON object"
            )
            if "--json" in sys.argv:  # The parser may refuse an option before it comes to this one.
                parser.error = _refuse_in_json  # type: ignore[method-assign]

    def process_options(self, args: list[str], opts: argparse.Namespace) -> None:
        with self._usage_errors(opts):
            for argument in args:
                if argument.startswith("-") and argument != "-":
                    raise UsageError(self._unknown(argument.partition("=")[0]), print_help=False)
            super().process_options(args, opts)
            self.read_options(opts)

    def read_options(self, opts: argparse.Namespace) -> None:
        """Check the command's own options, and put those in the settings that belong there."""

    def run(self, args: list[str], opts: argparse.Namespace) -> None:
        if isinstance(sys.stdout, io.TextIOWrapper):  # Its encoding may lack a page's letters.
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            with (
                self._usage_errors(opts),
                redirect_stdout(sys.stderr if _is_json(opts) else sys.stdout),
            ):
                self.execute(args, opts)
        except UserError as error:
            self.fail(str(error))
        except KeyboardInterrupt:
            self.result.setdefault("error", "The command was interrupted.")
            self.exitcode = INTERRUPTED
        if _is_json(opts):
            print(json.dumps(self.result, default=str))

    def fail(self, message: str) -> None:
        """Report a failure and carry on. The command will exit with status 1."""
        self.result["error"] = line = with_program(" ".join(message.splitlines()))
        print("Error:", line, file=sys.stderr)
        self.exitcode = 1

    @contextmanager
    def _usage_errors(self, opts: argparse.Namespace) -> Iterator[None]:
        try:
            yield
        except UsageError as error:
            message = with_program(str(error))
            if _is_json(opts):
                print(json.dumps({"error": message}))
            raise UsageError(message, print_help=error.print_help and not _is_json(opts)) from None

    def _unknown(self, option: str) -> str:
        options = re.findall(r"(?<![\w-])--?[A-Za-z][\w-]*", self._parser.format_help())
        close = difflib.get_close_matches(option, options, n=1)
        advice = f"Did you mean {close[0]}?" if close else "-h lists the options."
        return f"There is no option {option}. {advice}"


class FetchingCommand(BaseCommand):
    """A command that runs spiders. `opts.spargs` holds its `-a` arguments."""

    requires_crawler_process = True
    crawler_process: AsyncCrawlerProcess

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument(
            "-a",
            dest="spargs",
            action="append",
            default=[],
            metavar="NAME=VALUE",
            help="set a spider argument, such as cookies=FILE (may be repeated)",
        )

    def read_options(self, opts: argparse.Namespace) -> None:
        try:
            opts.spargs = arglist_to_dict(opts.spargs)
        except ValueError:
            raise UsageError("Write -a as -a NAME=VALUE.", print_help=False) from None

    def run_reactor(self, work: Callable[[], Awaitable[_T]]) -> _T:
        """Run the reactor until `work` ends, and return its result or raise its exception.

        `work` awaits `self.crawler_process.crawl(...)` as often as it likes. Ctrl-C closes the
        running spiders in good order, then raises `KeyboardInterrupt` if `work` has not ended.
        """
        prepare_reactor(self.settings)
        reactor: Any = import_module("twisted.internet.reactor")  # Scrapy has installed it by now.

        def stop(_: object) -> None:
            with suppress(ReactorNotRunning):  # Ctrl-C has stopped it.
                reactor.stop()

        gc.freeze()  # What is loaded by now stays, so no collection need look at it again.
        task = asyncio.ensure_future(work(), loop=asyncio.get_event_loop())
        task.add_done_callback(stop)
        self.crawler_process.start(stop_after_crawl=False)
        if not task.done() or task.cancelled():
            task.cancel()
            raise KeyboardInterrupt
        return task.result()


def prepare_reactor(settings: Settings) -> None:
    """Check the settings that choose it, and keep out of the log what is reported anyway."""
    changed = {
        "TWISTED_REACTOR": settings["TWISTED_REACTOR"] != default_settings.TWISTED_REACTOR,
        "TWISTED_REACTOR_ENABLED": not settings.getbool("TWISTED_REACTOR_ENABLED"),
        "FORCE_CRAWLER_PROCESS": settings.getbool("FORCE_CRAWLER_PROCESS"),
    }
    for name in filter(changed.get, changed):
        raise UserError(f"This command needs Twisted's asyncio reactor. Leave out {name}.")
    for name in ("scrapy.core.engine", "scrapy.core.scraper", outcome.logger.name):
        logging.getLogger(name).addFilter(_is_not_reported_anyway)


def _refuse_in_json(message: str) -> NoReturn:
    print(json.dumps({"error": message}))
    sys.exit(2)


def _is_json(opts: argparse.Namespace) -> bool:
    return getattr(opts, "json", False)


def _is_not_reported_anyway(record: logging.LogRecord) -> bool:
    """The command prints a failure itself, once and without a traceback."""
    is_user_error = record.exc_info and isinstance(record.exc_info[1], UserError)
    return not is_user_error and not hasattr(record, "is_verdict")
