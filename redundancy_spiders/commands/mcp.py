"""`scrapy mcp`: serve an agent over standard input and output."""

from __future__ import annotations

import argparse
from contextlib import chdir
from pathlib import Path

from scrapy.exceptions import UsageError
from scrapy.utils.conf import arglist_to_dict

from redundancy_spiders.crawling.command import BaseCommand
from redundancy_spiders.errors import UserError, require_extra


class Command(BaseCommand):
    requires_project = True

    def syntax(self) -> str:
        return "[FOLDER] [options]"

    def short_desc(self) -> str:
        return "Let an agent learn tables and crawl, by the Model Context Protocol"

    def long_desc(self) -> str:
        return (
            f"{self.short_desc()}. An MCP client starts it. It keeps to the files under FOLDER, "
            "or under the folder where it starts."
        )

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        parser.add_argument(
            "--private-host",
            action="append",
            default=[],
            metavar="HOST[:PORT]",
            help="a host on your own network that the agent may read (may be repeated)",
        )

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        if len(args) > 1:
            raise UsageError("Write: scrapy mcp [FOLDER]", print_help=False)
        require_extra("mcp", "mcp", "`scrapy mcp`")
        from redundancy_spiders.mcp.server import make_server
        from redundancy_spiders.mcp.workspace import Workspace

        folder = Path(*args).expanduser()
        if not folder.is_dir():
            raise UserError(f"There is no folder {folder}. Make it first.")
        with chdir(folder):
            make_server(Workspace(arglist_to_dict(opts.set), opts.private_host)).run()
