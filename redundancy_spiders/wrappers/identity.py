"""Which record is this? A wrapper's key, by which a record is known from crawl to crawl."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from redundancy_spiders.tables.keys import choose_key, spelled
from redundancy_spiders.wrappers.engine import Item, columns
from redundancy_spiders.wrappers.model import Wrapper

_ROWS_FOR_A_KEY = 1000
_OWN_LINKS = 0.9  # Of the different rows.


def key_of(wrapper: Wrapper, has_link: bool = True) -> tuple[str, ...]:
    """The columns that identify a record. Without `has_link`, one that has lost its own link."""
    key = wrapper.key
    if key and not unknown_in_key(wrapper) and (has_link or key != ("link",)):
        return key
    if not wrapper.records:
        return ("url",)
    if not key and has_link and wrapper.records.link and "link" not in wrapper.attributes:
        return ("link",)
    return _columns_for(wrapper, wrapper.baseline.records)


def unknown_in_key(wrapper: Wrapper) -> list[str]:
    """The key's names that are no columns, as after one was dropped."""
    return [name for name in wrapper.key if name not in columns(wrapper)]


def learn_key(wrapper: Wrapper, items: Sequence[Item]) -> tuple[str, ...]:
    """For a list, the record's own link, or else the fewest columns that identify the items."""
    if not wrapper.records:
        return ("url",)
    items = items[:_ROWS_FOR_A_KEY]
    links = {spelled(item["link"]) for item in items} - {""}
    rows = {tuple(spelled(item[name]) for name in wrapper.attributes) for item in items}
    return ("link",) if len(links) >= _OWN_LINKS * len(rows) else _columns_for(wrapper, items)


def _columns_for(wrapper: Wrapper, rows: Iterable[Mapping[str, object]]) -> tuple[str, ...]:
    fields = {n: f for n, f in wrapper.attributes.items() if n not in wrapper.followed}
    names = [n for n, f in fields.items() if not (f.is_list or f.fields or f.implied)]
    names.sort(key=lambda name: fields[name].type == "money")
    texts = [{name: spelled(row.get(name)) for name in names} for row in rows]
    if not texts:  # A wrapper that was written by hand.
        names.sort(key=lambda name: fields[name].type != "text")
    return choose_key(texts, names) or ("url",)
