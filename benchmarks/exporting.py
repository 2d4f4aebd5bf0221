"""Whether exported spiders give the library's items: python -m benchmarks.exporting WRAPPERS SITES

WRAPPERS is a folder of wrapper files, at any depth. SITES holds their pages, in the corpus's
layout. A wrapper goes with the site whose folder is called like its `site`.
"""

from __future__ import annotations

import argparse
import subprocess
import sys
from itertools import count
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from types import ModuleType

from ruff import find_ruff_bin

from redundancy_spiders.learning.evaluation.datasets import find_sites
from redundancy_spiders.library import extract
from redundancy_spiders.scraper.exporting.spider import exported_spider
from redundancy_spiders.wrappers.files import load_wrapper

_numbers = count()


def imported(source: str) -> ModuleType:
    module = ModuleType(f"exported_{next(_numbers)}")
    exec(compile(source, module.__name__, "exec"), vars(module))
    return module


def complaints(source: str, *options: str) -> str:
    """What ruff has to say about a spider."""
    command = [find_ruff_bin(), "check", "--quiet", "--no-cache", *options, "-"]
    done = subprocess.run(command, input=source, capture_output=True, encoding="utf-8")
    return done.stdout + done.stderr


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wrappers", type=Path)
    parser.add_argument("sites", type=Path)
    parser.add_argument("--pages", type=int, help="the most pages to read of each site")
    arguments = parser.parse_args()
    sites = find_sites(arguments.sites)
    lengths, failures = [], 0
    print(
        "| Wrapper | Lines | Pages | Items | Pages that differ | ruff | Imports the package for |"
    )
    print("|---|--:|--:|--:|--:|---|---|")
    for path in sorted(arguments.wrappers.rglob("*.json")):
        wrapper = load_wrapper(path)
        namesakes = [site for site in sites if site.name == wrapper.site]
        if not namesakes:
            sys.exit(f"{arguments.sites} has no site called {wrapper.site}, which {path} is for.")
        site = max(namesakes, key=lambda site: site.domain == wrapper.domain)
        exported = exported_spider(wrapper)
        source = exported.source
        spider, items, differing = imported(source), 0, 0
        with TemporaryDirectory() as scratch:
            pages = sorted(site.unpacked(Path(scratch)).pages.glob("*.htm*"))[: arguments.pages]
            for page in pages:
                html, url = page.read_bytes(), f"http://site.test/{page.name}"
                expected = extract(wrapper, html, url)
                items += len(expected)
                differing += repr(spider.extract(html, url)) != repr(expected)
        is_clean = not complaints(source, "--isolated")
        lengths.append(source.count("\n"))
        failures += bool(differing) or not is_clean
        verdict = "clean" if is_clean else "complains"
        cells = site.name, lengths[-1], len(pages), items, differing, verdict
        print("", *cells, ", ".join(exported.reasons), "", sep=" | ")
    if not lengths:
        sys.exit(f"{arguments.wrappers} holds no wrapper.")
    print(
        f"\n{failures} of {len(lengths)} spiders fail. The median has {median(lengths):.0f} lines."
    )
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
