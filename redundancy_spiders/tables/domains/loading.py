"""Finding a domain by its name or folder, and adding a user's seeds to it."""

import atexit
import re
from collections.abc import Mapping, Sequence, Set
from dataclasses import replace
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path
from shutil import rmtree
from tempfile import mkdtemp

from redundancy_spiders.errors import UserError
from redundancy_spiders.tables.domains.folder import (
    DEFINITION,
    RECORDS,
    VALUES,
    declared_attributes,
    is_domain_folder,
    read_folder,
    value_lists,
    with_file,
    with_folder,
    with_value_list,
)
from redundancy_spiders.tables.domains.knowledge_base import with_knowledge_base
from redundancy_spiders.tables.domains.model import Attribute, Domain
from redundancy_spiders.tables.domains.seeds import (
    attribute_name,
    with_columns,
    with_identifier,
    with_table,
)
from redundancy_spiders.tables.headers import column_name
from redundancy_spiders.tables.model import Table

_KINDRED_SHARE = 1 / 3  # Of a new domain's columns, a built-in one must have more.
_NAME = re.compile(r"\w[\w. -]*")


def built_in_domains() -> list[str]:
    return sorted(path.parent.name for path in built_in_root().glob(f"*/{DEFINITION}"))


@cache
def built_in_root() -> Path:
    """The domains are inside the package once it is installed, and beside it in a checkout."""
    package = files("redundancy_spiders")
    if isinstance(package, Path):
        return package / "seeds" if (package / "seeds").is_dir() else package.parent / "seeds"
    unpacked = Path(mkdtemp())  # scrapyd runs the package from a zip file.
    atexit.register(rmtree, unpacked, ignore_errors=True)
    _copy(package / "seeds", unpacked)
    return unpacked


def domain_folder(name_or_folder: str) -> Path | None:
    """Where a domain is kept. A built-in name wins over a folder: write `./movies` for that."""
    if name_or_folder in built_in_domains():
        return built_in_root() / name_or_folder
    folder = Path(name_or_folder).expanduser()
    return folder if name_or_folder and is_domain_folder(folder) else None


def load_domain(
    name_or_folder: str,
    seeds: Sequence[Path | Table] = (),
    columns: str = "",
    is_open: bool = False,
) -> Domain:
    """A built-in domain, the domain in a folder, or a new one that the seeds alone define.

    `columns` names the attributes that are wanted, like a header of seeds. An open domain may
    have none, and asks for whatever else the site shows.
    """
    folder = domain_folder(name_or_folder)
    if not folder and not ((seeds or columns or is_open) and _NAME.fullmatch(name_or_folder)):
        raise UserError(
            f"{name_or_folder} is no domain. Choose from {', '.join(built_in_domains())}, give a "
            f"folder with {DEFINITION}, {RECORDS} or {VALUES}/, or a new name with --seeds FILE, "
            "--columns NAMES or --discover."
        )
    domain = read_folder(folder) if folder else Domain(name_or_folder, {})
    for each in seeds:
        if isinstance(each, Table):
            domain = with_table(domain, each, from_seeds=True)
        else:
            domain = _with_seeds(domain, Path(each).expanduser())
    if columns:
        domain = with_columns(domain, columns)
    domain = replace(domain, is_open=is_open)
    if not domain.attributes and not is_open:
        raise UserError(
            f"The domain {domain.name} has no attribute. Give its seeds a column other than url, "
            "site and link."
        )
    is_declared = folder is not None and (folder / DEFINITION).exists()
    return domain if is_declared else with_identifier(domain)


def likeliest_attributes(columns: Set[str]) -> dict[str, Attribute]:
    """The attributes of the built-in domain that has most of these columns, if one has two."""
    domains = [dict(built_in_attributes(name)) for name in built_in_domains()]
    best = max(domains, key=lambda attributes: len(attributes.keys() & columns), default={})
    return best if len(best.keys() & columns) > 1 else {}


def kindred_domain(domain: Domain) -> Domain | None:
    """The built-in domain that a new one is, going by its columns' names."""
    if any(attribute.is_declared for attribute in domain.attributes.values()):
        return None
    own = domain.attributes.keys()
    shared = {name: built_in_attributes(name).keys() & own for name in built_in_domains()}
    best = max(shared, key=lambda name: len(shared[name]))
    if len(shared[best]) <= max(1, _KINDRED_SHARE * len(domain.attributes)):
        return None
    return built_in(best)


@cache
def built_in_attributes(name: str) -> Mapping[str, Attribute]:
    """As declared, which takes far less time than loading the domain's records."""
    return declared_attributes(built_in_root() / name)


@cache
def built_in(name: str) -> Domain:
    return load_domain(name)


def _copy(packed: Traversable, folder: Path) -> None:
    for entry in packed.iterdir():
        if entry.is_dir():
            (folder / entry.name).mkdir()
            _copy(entry, folder / entry.name)
        else:
            (folder / entry.name).write_bytes(entry.read_bytes())


def _with_seeds(domain: Domain, path: Path) -> Domain:
    if path.is_dir():
        if not is_domain_folder(path) and not value_lists(path):
            raise UserError(
                f"The folder {path} holds no value lists. Give it a file like genre.txt for each "
                "attribute, or name a table."
            )
        return with_folder(domain, path, from_seeds=True)
    if path.suffix.lower() == ".xml":
        return with_knowledge_base(domain, path)
    is_named_after_attribute = attribute_name(domain, column_name(path.stem)) in domain.attributes
    if path.suffix.lower() == ".txt" and is_named_after_attribute:
        return with_value_list(domain, path)
    return with_file(domain, path, from_seeds=True)
