"""Reading a domain's folder."""

import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, TypeVar

import msgspec

from redundancy_spiders.domains.model import Attribute, Domain, Profile
from redundancy_spiders.errors import UserError
from redundancy_spiders.values.types import value_type

DEFINITION = "domain.toml"
RECORDS = "records.csv"
VALUES = "values"
PROFILES = "sites.toml"

T = TypeVar("T")


class _AttributeEntry(msgspec.Struct, forbid_unknown_fields=True):
    type: str = "text"
    is_list: bool = msgspec.field(default=False, name="list")
    labels: tuple[str, ...] = ()
    properties: tuple[str, ...] = ()
    identifies: bool = False
    mandatory: bool = False
    implied_by: str | None = None
    pattern: str | None = None
    bounds: tuple[float, float] | None = None
    units: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        value_type(self.type)
        try:
            re.compile(self.pattern or "")
        except re.error as error:
            raise ValueError(f"the pattern is not a regular expression ({error})") from error


class _Definition(msgspec.Struct, forbid_unknown_fields=True):
    attributes: Mapping[str, object] = {}


class _ProfileEntry(msgspec.Struct, forbid_unknown_fields=True):
    start_url: Annotated[str, msgspec.Meta(min_length=1)]
    allow: tuple[str, ...] | str = ()
    deny: tuple[str, ...] | str = ()
    labels: dict[str, str] = {}


def read_definition(folder: Path) -> Domain:
    """The attributes and site profiles that a folder declares, without records or values."""
    return Domain(folder.resolve().name, _attributes(folder / DEFINITION), (), _profiles(folder))


def _attributes(path: Path) -> dict[str, Attribute]:
    definition = _convert(_read_toml(path), _Definition, str(path))
    attributes = {}
    for name, table in definition.attributes.items():
        entry = _convert(table, _AttributeEntry, f"{path}, [attributes.{name}]")
        if entry.implied_by is not None and entry.implied_by not in definition.attributes:
            raise UserError(
                f"{path} says that {name} is implied by {entry.implied_by}, which it does not "
                f"declare. Add [attributes.{entry.implied_by}]."
            )
        attributes[name] = Attribute(name, **msgspec.structs.asdict(entry))
    return attributes


def _profiles(folder: Path) -> dict[str, Profile]:
    path = folder / PROFILES
    profiles = {}
    for site, table in _read_toml(path).items():
        entry = _convert(table, _ProfileEntry, f"{path}, [{site}]")
        allow, deny = ((p,) if isinstance(p, str) else p for p in (entry.allow, entry.deny))
        profiles[site] = Profile(entry.start_url, allow, deny, entry.labels)
    return profiles


def _read_toml(path: Path) -> dict[str, object]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig")) if path.exists() else {}
    except (OSError, ValueError) as error:
        raise UserError(f"Cannot read {path}: {error}. It must be TOML, in UTF-8.") from error


def _convert(table: object, kind: type[T], place: str) -> T:
    try:
        return msgspec.convert(table, kind)
    except msgspec.ValidationError as error:
        raise UserError(f"{place}: {error}. See docs/domains.md for the keys.") from error
