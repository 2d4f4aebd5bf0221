"""Putting a wrapper right: by the user's values for one record, or after a redesign."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeAlias

from redundancy_spiders.errors import UserError
from redundancy_spiders.learning.methods.base import Failed, Learned
from redundancy_spiders.learning.training.correcting.changes import Changes, changes
from redundancy_spiders.learning.training.correcting.fixing import (
    Correction,
    Fixed,
    fix,
    is_about_own_page,
    own_page_part,
)
from redundancy_spiders.learning.training.correcting.repair import WrapperComparison, compare
from redundancy_spiders.learning.training.finishing import Trained
from redundancy_spiders.learning.training.following import with_rows_joined
from redundancy_spiders.learning.training.trainer import Training
from redundancy_spiders.pages.page import Page
from redundancy_spiders.tables.cells import join_values
from redundancy_spiders.wrappers.model import Wrapper

Value: TypeAlias = str | float | Sequence[str] | None


class Corrected(NamedTuple):
    """What a correction did."""

    old: Wrapper
    fixed: Fixed
    names: Sequence[str]
    changes: Changes
    is_tried: bool
    """Whether any other record was at hand to try the new rules on."""


def assignments(values: Mapping[str, Value]) -> Iterable[str]:
    """Python's values as `scrapy fix` takes them."""
    for name, value in values.items():
        several = [] if value is None else value if isinstance(value, list | tuple) else [value]
        yield f"{name}={join_values(map(str, several))}"


def part_read_from(page: Page, wrapper: Wrapper, correction: Correction) -> Wrapper:
    """The wrapper, or for a record's own page the part of it that reads such pages."""
    return own_page_part(wrapper) if is_about_own_page(wrapper, page, correction) else wrapper


def corrected(
    old: Wrapper, page: Page, others: Iterable[Page], correction: Correction, forget: bool
) -> Corrected:
    before = part_read_from(page, old, correction)
    pages = [page, *(each for each in others if each.url != page.url)]
    fixed = fix(old, page, pages, correction, forget)
    new = fixed.wrapper
    compared = changes(before, new if before is old else own_page_part(new), pages)
    is_tried = len(pages) > 1 or bool(before.records)
    return Corrected(old, fixed, list(correction.values), compared, is_tried)


def repaired(
    old: Wrapper, new: Trained, training: Training
) -> tuple[Trained, WrapperComparison] | None:
    """The new wrapper with those old rules that still work. None if the old one does as well."""
    comparison = compare(old, new.wrapper, list(new.items), training.domain, new.linked)
    if not comparison.is_better and not comparison.alarm:
        return None
    (site,) = training.samplers
    merged = training.finish(site, Learned(comparison.merged))
    if not comparison.is_better or isinstance(merged, Failed):
        raise UserError(
            f"The wrapper is broken ({comparison.alarm}), but no better one was found. "
            "Give a good earlier feed with --seeds FEED."
        )
    merged = replace(merged, left_out=new.left_out, lists=new.lists)
    return with_rows_joined(merged, new.linked) if new.linked else merged, comparison
