"""Bar charts of the methods' mean scores, like Figures 4.1 to 4.6 of Serafini (2015)."""

from __future__ import annotations

from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from redundancy_spiders.learning.evaluation.comparison import ALL_DOMAINS

TITLES = {
    "recall": "Mean recall",
    "precision": "Mean precision",
    "f1": "Mean F1",
    "seconds": "Mean seconds a site",
}
# Okabe and Ito's colours, which stay distinct in every kind of colour blindness.
_COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#666666")
# In inches.
_HEIGHT, _LEAST_WIDTH, _MARGINS, _WIDTH_A_BAR = 3.8, 5, 1.5, 0.42
# In steps from one domain to the next.
_GROUP_WIDTH, _SIDE = 0.8, 0.6
_BAR_FILL = 0.92
_TOP = 1.08  # There is room for a label above a perfect score.
_DPI = 130


def draw_charts(means: pd.DataFrame, folder: Path) -> None:
    """One chart for each measure, with a group of bars for each domain."""
    width = max(_LEAST_WIDTH, _MARGINS + _WIDTH_A_BAR * len(means))
    for measure, title in TITLES.items():
        figure = Figure(figsize=(width, _HEIGHT), layout="constrained")
        axes = figure.subplots()
        _draw_bars(axes, means, measure)
        axes.set_title(title, loc="left", fontweight="bold")
        if measure != "seconds":
            axes.set(ylim=(0, _TOP), yticks=np.linspace(0, 1, 6))
        figure.legend(loc="outside lower center", ncols=4, frameon=False)
        figure.savefig(folder / f"{measure}.png", dpi=_DPI)


def _draw_bars(axes: Axes, means: pd.DataFrame, measure: str) -> None:
    domains, methods = list(means["domain"].unique()), list(means["method"].unique())
    width = _GROUP_WIDTH / max(len(methods), 2)
    for number, method in enumerate(methods):
        rows = means[means["method"] == method]
        shift = (number - (len(methods) - 1) / 2) * width
        places = [domains.index(domain) + shift for domain in rows["domain"]]
        colour = _COLOURS[number % len(_COLOURS)]
        bars = axes.bar(places, rows[measure], _BAR_FILL * width, label=method, color=colour)
        axes.bar_label(bars, fmt="%.1f" if measure == "seconds" else "%.2f", fontsize=8, padding=2)
    names = ["all domains" if domain == ALL_DOMAINS else domain for domain in domains]
    axes.set_xticks(range(len(domains)), names, parse_math=False)
    axes.set_xlim(-_SIDE, len(domains) - 1 + _SIDE)
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", color="#dddddd")
    axes.set_axisbelow(True)
    axes.tick_params(length=0)
