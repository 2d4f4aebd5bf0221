"""Scoring a feed that already exists."""

from __future__ import annotations

from pathlib import Path

from redundancy_spiders.errors import UserError
from redundancy_spiders.learning.evaluation.datasets import find_sites
from redundancy_spiders.learning.evaluation.scoring import SiteScores, score_items
from redundancy_spiders.learning.evaluation.truth import Truth, read_truth
from redundancy_spiders.tables.reading import FEED_LIMITS, read_table


def score_feed(feed: Path, truth_path: Path) -> SiteScores:
    """`truth_path` is a file of true values, or the folder of one site of a data set."""
    table, truth = read_table(feed, FEED_LIMITS), _truth_at(truth_path)
    if "url" not in table.names:
        raise UserError(f"{feed} has no url column. Give the feed first, then its truth.")
    items = (
        row | {name: group.children[number] for name, group in table.groups.items()}
        for number, row in enumerate(table.rows)
    )
    scores = score_items(items, truth)
    if table.rows and not scores.records.given:
        raise UserError(
            f"No item of {feed} is from a page that {truth_path} labels, such as "
            f"{truth.records[0].page}. An item's url must end with its page's name there."
        )
    return scores


def _truth_at(path: Path) -> Truth:
    if not path.is_dir():
        return read_truth(path)
    site, *others = find_sites(path)
    if others:
        raise UserError(f"{path} holds several sites. Give the folder of the feed's own.")
    return site.truth
