"""Other programs, as learners in the same harness. They need the `bench` extra."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from io import StringIO
from typing import Any, NamedTuple

from redundancy_spiders.learning.evaluation.running import Extractor, Learner
from redundancy_spiders.learning.evaluation.trials import PAGE, Trial
from redundancy_spiders.pages.decoding import decode
from redundancy_spiders.pages.page import Page
from redundancy_spiders.wrappers.engine import Item


class Peer(NamedTuple):
    needs: str
    """The module that has to be installed."""
    learn: Learner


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


def read_html(page: Page, html: str) -> list[Item]:
    """The rows of the page's table with the most cells, each cell as its text."""
    import pandas as pd

    try:
        tables = pd.read_html(StringIO(html), flavor="lxml", thousands=None, keep_default_na=False)
    except ValueError:  # The page has no table.
        return []
    largest = max(tables, key=lambda table: table.size)
    return [
        {"url": page.url, **{f"column_{at}": str(cell) for at, cell in enumerate(row)}}
        for row in largest.itertuples(index=False)
    ]


def read_markup(page: Page, html: str) -> list[Item]:
    """What extruct finds in JSON-LD, microdata and Open Graph, with a column for each path."""
    import extruct

    syntaxes = ["json-ld", "microdata", "opengraph"]
    found = extruct.extract(html.encode(), syntaxes=syntaxes, uniform=True, errors="ignore")
    columns = defaultdict(list)
    for syntax in syntaxes:
        for path, value in _leaves(found.get(syntax, []), syntax):
            if value not in columns[path]:
                columns[path].append(value)
    return [{"url": page.url, **columns}]


def _leaves(data: Any, path: str) -> Iterator[tuple[str, str]]:
    if isinstance(data, dict):
        for key, value in data.items():
            if key == "@graph":
                yield from _leaves(value, path)
            elif not key.startswith("@"):
                yield from _leaves(value, f"{path} {data.get('@type', '')} {key}")
    elif isinstance(data, list):
        for each in data:
            yield from _leaves(each, path)
    elif data not in (None, ""):
        yield path, str(data)


def _untrained(extractor: Extractor, trial: Trial) -> dict[str, Extractor]:
    return {site.name: extractor for site in trial.sites}


PEERS = {
    "autoscraper": Peer("autoscraper", learn_with_autoscraper),
    "read_html": Peer("pandas", partial(_untrained, read_html)),
    "extruct": Peer("extruct", partial(_untrained, read_markup)),
}
