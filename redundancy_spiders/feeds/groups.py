"""How a feed lays out an item's groups: nested, in aligned columns, or a row for each child."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from redundancy_spiders.errors import UserError
from redundancy_spiders.tables.groups import children_of
from redundancy_spiders.wrappers.model import Wrapper


@dataclass(frozen=True)
class GroupLayout:
    groups: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Each group's fields. The first item may have no child to show them."""
    rows: str | None = None
    """The group each of whose children gets a row."""

    @classmethod
    def of(cls, wrapper: Wrapper, rows: str | None = None) -> GroupLayout:
        groups = {name: list(f.fields) for name, f in wrapper.attributes.items() if f.fields}
        if rows is not None and rows not in groups:
            advice = f"Choose from {', '.join(groups)}." if groups else "It has none; leave it out."
            raise UserError(f"-a rows={rows} names no group of the wrapper. {advice}")
        return cls(groups, rows)

    def columns_of(self, group: str) -> list[str]:
        return [f"{group}.{name}" for name in self.groups[group]]

    def split(self, item: Mapping[str, Any]) -> Iterator[Mapping[str, Any]]:
        """An item's rows. One without children keeps a row, so that no record is lost."""
        if self.rows is None:
            yield item
            return
        for child in children_of(item.get(self.rows)) or [{}]:
            yield self._spread(item, self.rows, child.get)

    def aligned(self, item: Mapping[str, Any]) -> Mapping[str, Any]:
        """The item with a list for each field of a group, in which `""` keeps a child's place."""
        for group in self.groups:
            children = children_of(item.get(group))
            item = self._spread(item, group, partial(_places, children))
        return item

    def _spread(
        self, item: Mapping[str, Any], group: str, value_of: Callable[[str], object]
    ) -> dict[str, Any]:
        """The item with the group's columns in the group's place."""
        spread: dict[str, Any] = {}
        for name, value in item.items():
            if name == group:
                values = map(value_of, self.groups[group])
                spread.update(zip(self.columns_of(group), values, strict=True))
            else:
                spread[name] = value
        return spread


def _places(children: Sequence[Mapping[str, Any]], name: str) -> list[object]:
    return ["" if child.get(name) is None else child[name] for child in children]
