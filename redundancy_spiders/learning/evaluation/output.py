"""Showing a comparison in the terminal, and saving it as CSV tables and charts."""

from __future__ import annotations

import sys
import tempfile
from pathlib import Path

import pandas as pd
from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from redundancy_spiders.errors import UserError, require_extra
from redundancy_spiders.learning.evaluation.comparison import (
    QUALITY,
    SIGNIFICANCE,
    SITE,
    TIME,
    MethodComparison,
)
from redundancy_spiders.tables.cells import guard

_HEADINGS = {
    "f1": "F1",
    "records_f1": "records F1",
    "worst_site_f1": "worst site",
    "training_seconds": "train s",
    "extraction_seconds": "extract s",
}
_WIDTH_OF_A_LOG = 200


def show_feed(comparison: MethodComparison, with_mistakes: bool) -> None:
    """The scores of one feed."""
    scores = comparison.attributes.drop(columns=SITE)
    site = comparison.sites.iloc[0]
    _print("Scores", scores)
    print("Mean: precision {:.3f}, recall {:.3f}, F1 {:.3f}.".format(*site[QUALITY]), end=" ")
    print(f"Whole records: F1 {site['records_f1']:.3f}.")
    if with_mistakes:
        _print("Wrong and missed values", comparison.mistakes.drop(columns=SITE))


def show_methods(comparison: MethodComparison, with_mistakes: bool) -> None:
    """The details first, so that the means stay on the screen."""
    if with_mistakes:
        _print("Wrong and missed values", comparison.mistakes.drop(columns="domain"))
    for domain, rows in comparison.attributes.groupby("domain", sort=False):
        _print(f"Attributes: {domain}", rows[["site", "method", "attribute", *QUALITY]])
    _print("Sites", comparison.sites[[*SITE, *QUALITY, *TIME[:2]]])
    _print("Means", comparison.means[["domain", "method", *QUALITY, "records_f1", *TIME[:2]]])
    if not (tests := comparison.tests).empty:
        marked = [f"{p:.2g} *" if p < SIGNIFICANCE else f"{p:.2g}" for p in tests["p"]]
        by_measure = tests.assign(p=marked).pivot_table(
            "p", ["domain", "first", "second"], "measure", aggfunc="first", sort=False
        )
        title = f"Paired Wilcoxon test: p, with * below {SIGNIFICANCE}"
        _print(title, by_measure.reset_index())


def save_feed(comparison: MethodComparison, folder: Path) -> None:
    tables = {"attributes": comparison.attributes, "wrong": comparison.mistakes}
    _save({name: table.drop(columns=SITE) for name, table in tables.items()}, folder)


def save_methods(comparison: MethodComparison, folder: Path) -> None:
    tables = {
        "attributes": comparison.attributes,
        "sites": comparison.sites,
        "means": comparison.means,
        "wilcoxon": comparison.tests,
        "wrong": comparison.mistakes,
    }
    _save(tables, folder)
    try:
        require_extra("matplotlib", "charts", "Drawing the charts")
    except UserError as error:  # The tables have all that the charts would show.
        print(error, file=sys.stderr)
        return
    from redundancy_spiders.learning.evaluation.charts import draw_charts

    try:
        draw_charts(comparison.means, folder)
    except OSError as error:
        raise _unwritable(folder, error) from error


def prepare_folder(folder: Path) -> None:
    """Make the folder, so that one that cannot be written is known before the work is done."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise _unwritable(folder, error) from error


def _save(tables: dict[str, pd.DataFrame], folder: Path) -> None:
    prepare_folder(folder)
    for name, table in tables.items():
        guarded = table.map(lambda cell: guard(cell) if isinstance(cell, str) else cell)
        try:
            guarded.to_csv(folder / f"{name}.csv", index=False, float_format="%.4g")
        except OSError as error:
            raise _unwritable(folder, error) from error


def _unwritable(folder: Path, error: OSError) -> UserError:
    return UserError(f"Cannot write to {folder}: {error.strerror}. Give another folder with --out.")


def _print(title: str, rows: pd.DataFrame) -> None:
    columns = [
        Column(
            _HEADINGS.get(name, name),
            justify="right" if pd.api.types.is_numeric_dtype(rows[name]) else "left",
            overflow="fold",
        )
        for name in rows.columns
    ]
    table = Table(
        *columns, box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True, show_edge=False
    )
    for row in rows.itertuples(index=False):
        table.add_row(*map(_cell, rows.columns, row))
    console = Console()
    if not console.is_terminal:
        console.width = max(console.width, _WIDTH_OF_A_LOG)
    console.print(Text(title, "bold"), table, "")


def _cell(column: str, value: object) -> Text:
    if isinstance(value, float):
        return Text(f"{value:.1f}" if column in TIME else f"{value:.3f}")
    return Text("".join(c if c.isprintable() else " " for c in str(value)))
