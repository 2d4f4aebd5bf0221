"""Results as tables: scores, their means, and which differences between methods are significant."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations

import pandas as pd
from scipy.stats import wilcoxon

from redundancy_spiders.learning.evaluation.running import Result
from redundancy_spiders.learning.evaluation.scoring import Score
from redundancy_spiders.tables.cells import cell_text

SITE = ["domain", "site", "method"]
QUALITY = ["precision", "recall", "f1"]
TIME = ["training_seconds", "extraction_seconds", "seconds"]
ALL_DOMAINS = "all"
SIGNIFICANCE = 0.05  # Serafini (2015), section 4.3.

_DIGITS = 12  # A smaller difference is a rounding error, and a tie.
_SCORE = [*QUALITY, *Score._fields]


class MethodComparison:
    """Means are over (site, attribute) pairs, and over sites for time and records."""

    def __init__(self, results: Sequence[Result]) -> None:
        self.attributes = pd.DataFrame(
            [
                (*_site(result), name, *_figures(score))
                for result in results
                for name, score in result.scores.attributes.items()
            ],
            columns=[*SITE, "attribute", *_SCORE],
        )
        self.sites = self._sites(results)
        self.mistakes = pd.DataFrame(
            [
                (*_site(result), name, page, cell_text(wrong), cell_text(missed))
                for result in results
                for name, page, wrong, missed in result.scores.mistakes
            ],
            columns=[*SITE, "attribute", "page", "wrong", "missed"],
        )

    @property
    def means(self) -> pd.DataFrame:
        """For each domain and method, and for all the domains together."""
        keys = ["domain", "method"]
        attributes = _with_total(self.attributes).groupby(keys, sort=False)
        sites = _with_total(self.sites).groupby(keys, sort=False)
        counts = sites.agg(sites=("site", "size"), worst_site_f1=("f1", "min"))
        quality, others = attributes[QUALITY].mean(), sites[["records_f1", *TIME]].mean()
        return quality.join([counts, others]).reset_index()

    @property
    def tests(self) -> pd.DataFrame:
        """The paired, two-sided Wilcoxon test for each two methods and each measure."""
        rows = [
            *_tests(self.attributes, ["domain", "site", "attribute"], QUALITY),
            *_tests(self.sites, ["domain", "site"], ["seconds"]),
        ]
        columns = ["domain", "first", "second", "measure", "pairs", "difference", "p"]
        tests = pd.DataFrame(rows, columns=columns)
        return tests.assign(significant=tests["p"] < SIGNIFICANCE)

    def _sites(self, results: Sequence[Result]) -> pd.DataFrame:
        facts = pd.DataFrame(
            [
                (
                    *_site(result),
                    result.scores.records.f1,
                    result.training_seconds,
                    result.extraction_seconds,
                    result.training_seconds + result.extraction_seconds,
                    result.scores.columns,
                    result.failure or "",
                )
                for result in results
            ],
            columns=[*SITE, "records_f1", *TIME, "columns", "failure"],
        )
        quality = self.attributes.groupby(SITE, sort=False)[QUALITY].mean().reset_index()
        return quality.merge(facts, on=SITE)


def _site(result: Result) -> tuple[str, str, str]:
    return result.domain, result.site, result.method


def _figures(score: Score) -> tuple[float, ...]:
    return score.precision, score.recall, score.f1, *score


def _with_total(table: pd.DataFrame) -> pd.DataFrame:
    """The rows, and where there are several domains, the same rows again as one domain."""
    if table["domain"].nunique() < 2:
        return table
    return pd.concat(
        [table, table.assign(site=table["domain"] + "/" + table["site"], domain=ALL_DOMAINS)]
    )


def _tests(
    table: pd.DataFrame, keys: list[str], measures: list[str]
) -> Iterator[tuple[object, ...]]:
    for domain, rows in _with_total(table).groupby("domain", sort=False):
        for first, second in combinations(rows["method"].unique(), 2):
            for measure in measures:
                by_method = rows.pivot(index=keys, columns="method", values=measure)
                differences = (by_method[first] - by_method[second]).dropna().round(_DIGITS)
                p = wilcoxon(differences).pvalue if differences.any() else 1.0
                yield domain, first, second, measure, len(differences), differences.mean(), p
