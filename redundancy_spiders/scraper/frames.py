"""Rows as a pandas DataFrame."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from redundancy_spiders.wrappers import engine
from redundancy_spiders.wrappers.model import Wrapper

if TYPE_CHECKING:
    from pandas import DataFrame


def frame_of(wrapper: Wrapper, rows: Sequence[Mapping[str, Any]]) -> DataFrame:
    """The attributes come first. Whole numbers stay whole beside gaps, and dates are dates."""
    import pandas as pd

    names = dict.fromkeys([*wrapper.attributes, *engine.columns(wrapper)])
    frame = pd.DataFrame(list(rows), columns=list(names))
    for name, field in wrapper.attributes.items():
        values = [row[name] for row in rows if row[name] is not None]
        if field.type == "date" and not field.is_list:
            with suppress(ValueError):  # Such as a year that pandas cannot hold.
                frame[name] = pd.to_datetime(frame[name], format="ISO8601")
        elif 0 < len(values) < len(rows) and all(isinstance(value, int) for value in values):
            frame[name] = pd.array([row[name] for row in rows])
    return frame
