"""`scrapy train`: sample sites, learn their wrappers, and show what was learned."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from scrapy.exceptions import UsageError

from redundancy_spiders.crawling.command import FetchingCommand
from redundancy_spiders.errors import UserError

if TYPE_CHECKING:
    from redundancy_spiders.domains.model import Domain
    from redundancy_spiders.training.sites import Site
    from redundancy_spiders.training.trainer import Trained
    from redundancy_spiders.wrappers.model import Wrapper


class Command(FetchingCommand):
    requires_project = True

    def syntax(self) -> str:
        return "DOMAIN SITE... [options]"

    def short_desc(self) -> str:
        return "Learn a wrapper for each site from a sample of its pages"

    def long_desc(self) -> str:
        return (
            f"{self.short_desc()}. DOMAIN is a built-in domain, a folder like theirs, or a new name "
            "given with --seeds. SITE is NAME=LOCATION, a LOCATION, or the name of a site profile. "
            "LOCATION is a URL, an HTTrack mirror, a folder of HTML, a WARC file or a file of URLs."
        )

    def add_options(self, parser: argparse.ArgumentParser) -> None:
        super().add_options(parser)
        add = parser.add_argument
        add(
            "--method", default="auto", help="auto (the default), aerd, findattrpos, weir or deepel"
        )
        add(
            "--seeds",
            action="append",
            default=[],
            type=Path,
            metavar="FILE",
            help="a table of records that you know",
        )
        add(
            "--out",
            type=Path,
            metavar="DIR",
            help="where to write (default: output/wrappers/DOMAIN)",
        )
        add(
            "--sample",
            type=positive,
            metavar="PAGES",
            help="detail pages to learn from (default: 60)",
        )
        add(
            "--budget",
            type=positive,
            metavar="REQUESTS",
            help="the most pages to read of a site (default: 300 if live)",
        )
        add("--allow", action="append", default=[], metavar="RE", help="read only URLs that match")
        add("--deny", action="append", default=[], metavar="RE", help="read no URL that matches")
        add(
            "--label",
            action="append",
            default=[],
            metavar="ATTR=TEXT",
            help="the text beside an attribute's value",
        )
        add(
            "--fresh",
            action="store_true",
            help="fetch a live site again instead of using the cached sample",
        )

    def execute(self, args: list[str], opts: argparse.Namespace) -> None:
        if len(args) < 2:
            raise UsageError(
                "Name a domain and a site: scrapy train movies https://example.com/",
                print_help=False,
            )
        from redundancy_spiders.domains.loading import load_domain
        from redundancy_spiders.methods.base import Failed
        from redundancy_spiders.report.terminal import print_trained
        from redundancy_spiders.spiders.sampling import train
        from redundancy_spiders.wrappers.files import save_wrapper

        domain = load_domain(args[0], opts.seeds)
        folder: Path = opts.out or Path("output", "wrappers", domain.name)
        sites, earlier = self._open_sites(args[1:], domain, folder, opts)
        if not sites:
            return
        outcomes = train(
            self,
            sites,
            domain,
            earlier,
            opts.spargs,
            opts.method,
            opts.sample,
            opts.budget,
            opts.fresh,
        )
        trained: list[Trained] = []
        for site in sites:
            path, outcome = folder / f"{site.name}.json", outcomes[site.name]
            try:
                if isinstance(outcome, Failed):
                    raise UserError(outcome.reason)
                save_wrapper(outcome.wrapper, path)
            except UserError as error:
                self.fail(f"{site.name}: {error}")
            else:
                print_trained(outcome, path)
                trained.append(outcome)

    def _open_sites(
        self, arguments: list[str], domain: Domain, folder: Path, opts: argparse.Namespace
    ) -> tuple[list[Site], dict[str, Wrapper]]:
        """The sites that can be trained on, and the earlier wrappers of those that have pins."""
        from redundancy_spiders.training.sites import name_and_location, open_site
        from redundancy_spiders.wrappers.files import load_wrapper

        labels = _labels(opts.label, domain)
        allow, deny = (
            [*getattr(opts, key), *filter(None, [opts.spargs.pop(key, None)])]
            for key in ("allow", "deny")
        )
        named = [name_and_location(argument, domain) for argument in arguments]
        names = [name for name, _ in named]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise UserError(f"Two sites are called {twice}. Name each one: NAME=LOCATION.")
        sites, earlier = [], {}
        for name, location in named:
            path = folder / f"{name}.json"
            try:
                # A file that does not load is no obstacle, unless the user's pins would go with it.
                if path.is_file() and b"pinned" in path.read_bytes().replace(b"\0", b""):
                    earlier[name] = load_wrapper(path)
                sites.append(open_site(name, location, domain, allow, deny, labels))
            except UserError as error:
                self.fail(f"{name}: {error}")
        return sites, earlier


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def _labels(arguments: list[str], domain: Domain) -> dict[str, str]:
    labels = {}
    for argument in arguments:
        attribute, _, text = argument.partition("=")
        if not text:
            raise UserError(f"--label {argument} gives no text. Write --label ATTR=TEXT.")
        if attribute not in domain.attributes:
            raise UserError(
                f"--label names {attribute!r}, which {domain.name} does not have. "
                f"Choose from {', '.join(domain.attributes)}."
            )
        labels[attribute] = text
    return labels
