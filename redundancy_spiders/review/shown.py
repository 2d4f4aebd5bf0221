"""A scraper's table, and where its cells stand, as the page takes them."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any, TypeAlias

from redundancy_spiders.pages.page import Page
from redundancy_spiders.review.frames import Frame
from redundancy_spiders.scraper.columns import Column
from redundancy_spiders.scraper.core import Scraper
from redundancy_spiders.scraper.pointing import Offer, Pointer
from redundancy_spiders.sites.sources.passwords import masked
from redundancy_spiders.tables.cells import cell_text
from redundancy_spiders.values.types import TYPES
from redundancy_spiders.wrappers.model import Wrapper
from redundancy_spiders.wrappers.places import Place

Json: TypeAlias = dict[str, Any]

_LONGEST_CELL = 500
_VALUES_OF_AN_OFFER = 4


def table(scraper: Scraper, pages: Sequence[Page]) -> Json:
    """`pages` are numbered in this order."""
    wrapper, numbers = scraper.wrapper, {page: number for number, page in enumerate(pages)}
    rows: list[Json] = [
        {"link": row.get("link"), "cells": [_text(row[name]) for name in wrapper.attributes]}
        for row in scraper.rows
    ]
    for row, (_, record) in zip(rows, scraper.sample.rows(wrapper), strict=False):
        row |= {"page": numbers[record.page], "position": record.position}
        row["own_page"] = record.own_page and numbers[record.own_page]
    return {
        "site": wrapper.site,
        "location": masked(wrapper.source.location or ""),
        "columns": [_column(each, wrapper) for each in scraper.columns],
        "left_out": [_column(each, wrapper) for each in scraper.left_out],
        "types": list(TYPES),
        "rows": rows,
        "stated_total": scraper.stated_total,
        "pages": [page.url for page in pages],
        "sampled_pages": len(scraper.pages),
        "lists": scraper.lists,
        "notes": [
            *(f"The column {name} was not found: {why}" for name, why in wrapper.missing.items()),
            *scraper.table_doubts,
        ],
    }


def marks(scraper: Scraper, pointer: Pointer, frame: Frame) -> list[Json]:
    """For each row that a page shows, the spots of its record and of its cells."""
    page = frame.page
    fields, places = pointer.part_for(page).attributes, pointer.places(page)

    def numbers(place: Place) -> list[int]:
        spots = place.spots if place.data == frame.data else ()
        return [number for number in map(frame.number_of, spots) if number is not None]

    def cells(position: int) -> Json:
        found = ((name, places.of_cell(position, field)) for name, field in fields.items())
        return {n: {"spots": numbers(p), "attribute": p.attribute} for n, p in found if p}

    rows = enumerate(row.record for row in scraper.sample.rows(scraper.wrapper))
    positions = {
        number: record.position if record.page is page else 0
        for number, record in rows
        if page in (record.page, record.own_page)
    }
    return [
        {"row": number, "spots": numbers(places.of_record(position)), "cells": cells(position)}
        for number, position in positions.items()
    ]


def offer(number: int, offered: Offer) -> Json:
    field = offered.column.field
    return {
        "offer": number,
        "name": offered.name,
        "type": field.type,
        "is_list": field.is_list,
        "values": [_text(list(texts)) for texts in offered.texts[:_VALUES_OF_AN_OFFER]],
        "filled": sum(map(bool, offered.texts)),
        "tried": len(offered.texts),
        "same_as": offered.same_as,
    }


def _column(column: Column, wrapper: Wrapper) -> Json:
    field = wrapper.attributes.get(column.name) or wrapper.left_out[column.name].field
    return {
        "id": column.id,
        "name": column.name,
        "type": field.type,
        "is_list": field.is_list,
        "is_group": bool(field.fields),
        "is_doubtful": column.is_doubtful,
        "is_dropped": column.is_dropped,
        "is_followed": column.name in wrapper.followed,
        "is_corrected": column.name in wrapper.corrected,
        "values": list(map(_text, column.values)),
    }


def _text(value: object) -> str:
    if isinstance(value, list):
        text = " | ".join(map(_text, value))
    elif isinstance(value, dict):
        text = json.dumps(value, ensure_ascii=False)
    else:
        text = value if isinstance(value, str) else cell_text(value)
    return text if len(text) <= _LONGEST_CELL else f"{text[:_LONGEST_CELL]}…"
