"""`scrapy mcp`: serve an agent over standard input and output."""

from __future__ import annotations

import argparse
from contextlib import chdir
from pathlib import Path

from scrapy.utils.conf import arglist_to_dict

from redundancy_spiders.cli.base import BaseCommand
from redundancy_spiders.cli.options import add_repeatable
from redundancy_spiders.errors import UserError, require_extra


class Command(BaseCommand):
    usage = "[FOLDER] [options]"
    summary = "Let an agent learn tables and crawl, by the Model Context Protocol"
    details = (
        "An MCP client starts it. It keeps to the files under FOLDER, or under the folder where it "
        "starts."
    )
    argument_count = 0, 1
    requires_project = True

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        meaning = "a host on your own network that the agent may read"
        add_repeatable(parser, "--private-host", "HOST[:PORT]", meaning)

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        require_extra("mcp", "mcp", "`scrapy mcp`")
        from redundancy_spiders.mcp.server import make_server
        from redundancy_spiders.mcp.workspace import Workspace

        folder = Path(*args).expanduser()
        if not folder.is_dir():
            raise UserError(f"There is no folder {folder}. Make it first.")
        with chdir(folder):
            make_server(Workspace(arglist_to_dict(opts.set), opts.private_host)).run()
