"""autoscraper, as a learner in the same harness. It needs the `bench` extra."""

from __future__ import annotations

from functools import partial
from typing import Any

from redundancy_spiders.evaluation.running import Extractor
from redundancy_spiders.evaluation.trials import PAGE, Trial
from redundancy_spiders.pages.decoding import decode
from redundancy_spiders.pages.page import Page
from redundancy_spiders.wrappers.engine import Item


def learn_with_autoscraper(trial: Trial) -> dict[str, Extractor]:
    """It is given the same examples as our methods, each with its page."""
    from autoscraper import AutoScraper

    [site], scraper = trial.sites, AutoScraper()
    assert isinstance(trial.seeds, list)
    is_list: dict[str, bool] = {}
    for row in trial.seeds:
        wanted = {name: list(values) for name, values in row.items() if name != PAGE}
        html = decode((site.pages / row[PAGE][0]).read_bytes())
        scraper.build(html=html, wanted_dict=wanted, update=True)
        is_list |= {name: is_list.get(name) or len(wanted[name]) > 1 for name in wanted}
    return {site.name: partial(_extract, scraper, is_list)}


def _extract(scraper: Any, is_list: dict[str, bool], page: Page, html: str) -> list[Item]:
    """A list takes all the similar matches, and any other attribute the first exact one."""
    similar, exact = scraper.get_result(html=html, group_by_alias=True, unique=True)
    values = {n: similar.get(n, []) if is_list[n] else exact.get(n, [])[:1] for n in is_list}
    return [{"url": page.url, **values}]
