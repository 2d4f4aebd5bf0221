"""Run and show the commands of the demo: `make demo`."""

import csv
import shlex
import subprocess
import sys
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table

from seeds.demo import SITES, DemoServer

MERGED = Path("output/films.csv")
SHOWN_COLUMNS = ("title", "year", "director", "runtime", "_sources")
STEPS = {
    "Turn a dealer's list into a table, with nothing but its address": [
        "table {dealer}search -O output/table.csv",
    ],
    "Learn three film sites from their mirrors, with no selector and no example": [
        "train movies seeds/mirrors/cinedex seeds/mirrors/reelguide seeds/mirrors/telona",
    ],
    "Crawl them": [
        "crawl movies -a site=cinedex -O output/cinedex.json",
        "crawl movies -a site=reelguide -O output/reelguide.csv",
        "crawl movies -a site=telona -O output/telona.csv",
    ],
    "Do the same for two software forges": [
        "train forge seeds/mirrors/codeharbor seeds/mirrors/libreshelf",
        "crawl forge -a site=codeharbor -O output/codeharbor.json",
        "crawl forge -a site=libreshelf -O output/libreshelf.csv",
    ],
    "Get a dealer's cars from behind its search form, on a server that the demo starts": [
        "crawl search -a source={dealer} -O output/cars.csv",
    ],
    "Merge the film sites into one table": [
        f"merge output/cinedex.json output/reelguide.csv output/telona.csv -O {MERGED}",
    ],
}


def run_scrapy(arguments: str, console: Console) -> None:
    console.print(f"\n$ scrapy {arguments}", style="bold", soft_wrap=True)
    finished = subprocess.run([sys.executable, "-m", "scrapy", *shlex.split(arguments)])
    if finished.returncode:
        sys.exit(finished.returncode)


def merged_table() -> Table:
    table = Table(*SHOWN_COLUMNS, title=f"The main columns of {MERGED}", box=box.SIMPLE_HEAD)
    with MERGED.open(encoding="utf-8-sig", newline="") as file:
        for row in csv.DictReader(file):
            table.add_row(*(row[column].replace("|", ", ") for column in SHOWN_COLUMNS))
    return table


def main() -> None:
    console = Console(markup=False, highlight=False)
    with DemoServer(SITES["motorlot"]) as dealer:
        for heading, commands in STEPS.items():
            console.print(f"\n# {heading}", style="bold cyan", soft_wrap=True)
            for command in commands:
                run_scrapy(command.format(dealer=dealer.url), console)
    console.print(merged_table())


if __name__ == "__main__":
    main()
