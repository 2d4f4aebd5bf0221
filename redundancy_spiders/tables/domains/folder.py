"""Reading a domain's folder."""

import re
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Annotated, TypeVar

import msgspec

from redundancy_spiders.errors import UserError
from redundancy_spiders.tables.cells import NULL_MARKS
from redundancy_spiders.tables.domains.model import Attribute, Domain, Profile
from redundancy_spiders.tables.domains.seeds import with_table, with_values
from redundancy_spiders.tables.headers import column_name
from redundancy_spiders.tables.model import TableError, is_attribute
from redundancy_spiders.tables.reading import SEED_LIMITS, read_bytes, read_table, to_text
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


class _DomainFile(msgspec.Struct, forbid_unknown_fields=True):
    attributes: Mapping[str, object] = {}


class _ProfileEntry(msgspec.Struct, forbid_unknown_fields=True):
    start_url: Annotated[str, msgspec.Meta(min_length=1)]
    allow: tuple[str, ...] | str = ()
    deny: tuple[str, ...] | str = ()
    labels: dict[str, str] = {}


def is_domain_folder(folder: Path) -> bool:
    return any((folder / part).exists() for part in (DEFINITION, RECORDS, VALUES))


def read_folder(folder: Path) -> Domain:
    domain = Domain(folder.resolve().name, declared_attributes(folder), (), _profiles(folder))
    return with_folder(domain, folder, from_seeds=False)


def with_folder(domain: Domain, folder: Path, from_seeds: bool) -> Domain:
    """The domain with the records and value lists of a folder, or with a folder of lists."""
    if (folder / RECORDS).is_file():
        domain = with_file(domain, folder / RECORDS, from_seeds)
    for path in value_lists(folder / VALUES if is_domain_folder(folder) else folder):
        domain = with_value_list(domain, path)
    return domain


def with_file(domain: Domain, path: Path, from_seeds: bool) -> Domain:
    table = read_table(path, with_groups=from_seeds)
    if from_seeds and not table.rows:
        raise UserError(f"{path} has no rows. Give it a header, then a record a row.")
    try:
        return with_table(domain, table, from_seeds)
    except TableError as error:
        raise UserError(f"Cannot read {path}: {error}") from error


def with_value_list(domain: Domain, path: Path) -> Domain:
    """The file's name is the attribute's, and each line is one value of it."""
    name = column_name(path.stem)
    lines = [line.strip() for line in to_text(read_bytes(path)).splitlines()]
    if len(lines) > SEED_LIMITS.rows:
        raise UserError(
            f"{path} is over the limit of {SEED_LIMITS.rows:,} lines. Use a part of it."
        )
    return with_values(domain, name, (line for line in lines if line not in NULL_MARKS))


def value_lists(folder: Path) -> list[Path]:
    return [
        path
        for path in sorted(folder.glob("[!._]*"))
        if path.is_file() and path.suffix.lower() in ("", ".txt")
        if path.stem.lower() != "readme" and is_attribute(column_name(path.stem) or "_")
    ]


def declared_attributes(folder: Path) -> dict[str, Attribute]:
    path = folder / DEFINITION
    definition = _convert(_read_toml(path), _DomainFile, str(path))
    attributes = {}
    for name, table in definition.attributes.items():
        entry = _convert(table, _AttributeEntry, f"{path}, [attributes.{name}]")
        if not is_attribute(name):
            raise UserError(
                f"{path} declares {name}, a name that items keep for themselves. Rename it."
            )
        if entry.implied_by is not None and entry.implied_by not in definition.attributes:
            raise UserError(
                f"{path} says that {name} is implied by {entry.implied_by}, which it does not "
                f"declare. Add [attributes.{entry.implied_by}]."
            )
        attributes[name] = Attribute(name, is_declared=True, **msgspec.structs.asdict(entry))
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
    body = read_bytes(path) if path.exists() else b""
    with suppress(ValueError):  # TOML is meant to be UTF-8, and detecting an encoding is slow.
        return tomllib.loads(body.decode())
    try:
        return tomllib.loads(to_text(body))
    except tomllib.TOMLDecodeError as error:
        raise UserError(f"Cannot read {path}: {error}. Correct the TOML.") from error


def _convert(table: object, kind: type[T], place: str) -> T:
    try:
        return msgspec.convert(table, kind)
    except msgspec.ValidationError as error:
        raise UserError(f"{place}: {error}. See docs/domains.md for the keys.") from error
