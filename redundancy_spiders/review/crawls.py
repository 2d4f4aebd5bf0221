"""The whole crawl of a scraper that is open, and the files that it leaves."""

from __future__ import annotations

from pathlib import Path

from redundancy_spiders.errors import UserError
from redundancy_spiders.program import with_program
from redundancy_spiders.review.jobs import Job
from redundancy_spiders.review.session import OpenScraper
from redundancy_spiders.review.shown import Json
from redundancy_spiders.sites.sources.passwords import MASK, keys_in

_FORMATS = ("xlsx", "csv", "json")


def run_crawl(session: OpenScraper, job: Job) -> Json:
    """It reads the wrapper as it starts, so the user can go on changing that."""
    scraper, revision = session.scraper, session.revision
    if any(key.endswith(f"={MASK}") for key in keys_in(scraper.location)):
        raise UserError(
            "The site's address needs its key, which no wrapper keeps. Give the whole address on "
            "the start page. Your changes stay."
        )
    # Not beside the wrapper, which is a JSON file of the same name.
    feeds = (session.path.parent / "rows" / f"{session.path.stem}.{each}" for each in _FORMATS)
    done = scraper.crawl_to(*feeds, on_progress=job.tell, stop=job.stop)
    return {
        "rows": done.rows,
        "pages": done.pages,
        "is_stopped": done.is_stopped,
        "failure": done.failure and with_program(done.failure),
        "summary": done.summary,
        "files": {Path(file).suffix[1:]: file for file in (*done.written, *done.partial)},
        "revision": revision,
    }
