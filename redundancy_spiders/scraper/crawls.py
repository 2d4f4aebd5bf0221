"""Running a crawl through a fetcher, and watching it."""

from __future__ import annotations

import json
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event
from typing import Any

from redundancy_spiders.errors import UserError
from redundancy_spiders.scraper.fetchers.interface import Crawl, CrawlOrder, Fetcher
from redundancy_spiders.scraper.progress import OnProgress, Progress

_SECONDS_BETWEEN_LOOKS = 0.2


def run_crawl(
    fetcher: Fetcher, order: CrawlOrder, site: str, on_progress: OnProgress, stop: Event | None
) -> Crawl:
    """`stop` or Ctrl-C ends it in good order. A second Ctrl-C does not wait for that."""
    stop, is_stopping = stop or Event(), False
    with fetcher.session() as session:
        session.start_crawl(order)
        while True:
            try:
                if stop.is_set() and not is_stopping:
                    is_stopping = True
                    session.stop_crawl()
                crawl = session.wait(_SECONDS_BETWEEN_LOOKS)
                message = f"crawling; pages read: {crawl.pages:,}; rows: {crawl.rows:,}"
                message += f" of {crawl.stated_total:,}" if crawl.stated_total else ""
                on_progress(
                    Progress(site, message, False, crawl.pages, crawl.rows, crawl.stated_total)
                )
            except KeyboardInterrupt:
                if stop.is_set():
                    raise
                stop.set()
            else:
                if crawl.is_over:
                    return crawl


def crawled_rows(
    crawl_to: Callable[[Path], Crawl], site: str, on_progress: OnProgress, stop: Event | None
) -> list[dict[str, Any]]:
    """The rows of a crawl, by way of a temporary feed. Its summary is told as notes."""
    with TemporaryDirectory() as folder:
        crawl = crawl_to(Path(folder, "rows.jsonl"))
        for line in (line for line in crawl.summary if folder not in line):
            on_progress(Progress(site, line, is_note=True))
        if crawl.is_stopped and not (stop and stop.is_set()):
            raise KeyboardInterrupt
        if crawl.failure:
            raise UserError(crawl.failure)
        files = map(Path, [*crawl.written, *crawl.partial])
        return [json.loads(line) for file in files for line in file.read_bytes().splitlines()]
