"""Finding a domain by its name or folder, and adding a user's seeds to it."""

from collections.abc import Sequence
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

from redundancy_spiders.domains.folder import DEFINITION, RECORDS, VALUES, read_definition
from redundancy_spiders.domains.model import Attribute, Domain, Record
from redundancy_spiders.errors import UserError
from redundancy_spiders.tables.model import Table, is_attribute
from redundancy_spiders.tables.reading import read_table


def built_in_domains() -> list[str]:
    return sorted(path.parent.name for path in _built_in_root().glob(f"*/{DEFINITION}"))


def load_domain(name_or_folder: str, seeds: Sequence[Path] = ()) -> Domain:
    """A built-in domain, the domain in a folder, or a new one that the seeds alone define."""
    if name_or_folder in built_in_domains():
        domain = _read_folder(_built_in_root() / name_or_folder)
    elif (Path(name_or_folder) / DEFINITION).exists():
        domain = _read_folder(Path(name_or_folder))
    elif seeds:
        domain = Domain(name_or_folder, {})
    else:
        raise UserError(
            f"There is no domain called {name_or_folder}. Choose one of "
            f"{', '.join(built_in_domains())}, or define it with --seeds FILE."
        )
    for path in seeds:
        domain = _with_table(domain, read_table(path), from_seeds=True)
    if not any(attribute.identifies for attribute in domain.attributes.values()):
        first = next(iter(domain.attributes.values()))
        named = {**domain.attributes, first.name: replace(first, identifies=True)}
        domain = replace(domain, attributes=named)
    return domain


def _built_in_root() -> Path:
    package = Path(str(files("redundancy_spiders")))
    return package / "seeds" if (package / "seeds").is_dir() else package.parent / "seeds"


def _read_folder(folder: Path) -> Domain:
    domain = read_definition(folder)
    attributes = dict(domain.attributes)
    for path in sorted((folder / VALUES).glob("*.txt")):
        values = tuple(filter(None, map(str.strip, path.read_text("utf-8").splitlines())))
        attributes[path.stem] = replace(attributes[path.stem], values=values)
    domain = replace(domain, attributes=attributes)
    if (folder / RECORDS).exists():
        domain = _with_table(domain, read_table(folder / RECORDS), from_seeds=False)
    return domain


def _with_table(domain: Domain, table: Table, from_seeds: bool) -> Domain:
    attributes = dict(domain.attributes)
    for column in table.columns:
        if is_attribute(column.name) and column.name not in attributes:
            attributes[column.name] = Attribute(
                column.name, column.type or "text", table.holds_lists(column)
            )
    records = [
        Record(
            {name: cell for name, cell in row.items() if is_attribute(name)},
            row["url"][0] if "url" in row else None,
            from_seeds,
        )
        for row in table.rows
    ]
    return replace(domain, attributes=attributes, records=(*records, *domain.records))
