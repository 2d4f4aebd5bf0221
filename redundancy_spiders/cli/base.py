"""The base of every command: its help, its errors and its `--json`."""

from __future__ import annotations

import argparse
import difflib
import io
import json
import re
import sys
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from math import inf
from typing import NoReturn

from scrapy.commands import ScrapyCommand
from scrapy.exceptions import UsageError
from scrapy.settings import Settings

from redundancy_spiders.errors import UserError
from redundancy_spiders.program import program, with_program

INTERRUPTED = 130  # What a shell reports after Ctrl-C.
JSON_NEEDS_OUTPUT = "--json takes standard output. Write the rows to a file."


class BaseCommand(ScrapyCommand):
    """Refuses mistyped options, and turns a `UserError` into one line and exit status 1."""

    requires_crawler_process = False
    settings: Settings
    usage: str
    """Its arguments and main options, as the help shows them."""
    summary: str
    details = ""
    argument_count: tuple[int, float] = (0, inf)
    """The least and the most."""
    has_json = False
    """Whether it takes `--json`."""

    def __init__(self) -> None:
        super().__init__()
        self.result: dict[str, object] = {}
        """What `--json` prints."""

    @abstractmethod
    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        """Do the command's work."""

    def syntax(self) -> str:
        return self.usage

    def short_desc(self) -> str:
        return self.summary

    def long_desc(self) -> str:
        return f"{self.summary}. {self.details}"

    def misused(self) -> UsageError:
        return UsageError(f"Write: scrapy {self.__module__.rpartition('.')[2]} {self.usage}")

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
                    raise UsageError(self._unknown(argument.partition("=")[0]))
            least, most = self.argument_count
            if not least <= len(args) <= most:
                raise self.misused()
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
            raise UsageError(message, print_help=False) from None

    def _unknown(self, option: str) -> str:
        options = re.findall(r"(?<![\w-])--?[A-Za-z][\w-]*", self._parser.format_help())
        close = difflib.get_close_matches(option, options, n=1)
        advice = f"Did you mean {close[0]}?" if close else "-h lists the options."
        return f"There is no option {option}. {advice}"


def _refuse_in_json(message: str) -> NoReturn:
    print(json.dumps({"error": message}))
    sys.exit(2)


def _is_json(opts: argparse.Namespace) -> bool:
    return getattr(opts, "json", False)
