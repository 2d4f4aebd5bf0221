"""Which scrapers a run has, and the folder and the options of each."""

from __future__ import annotations

import json
import os
import re
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from redundancy_spiders.errors import UserError
from redundancy_spiders.files import write_atomically
from redundancy_spiders.pages.decoding import decode
from redundancy_spiders.scraper.files import content_of
from redundancy_spiders.sites.sources.files import FileTree, head_of

OPTIONS_SUFFIX = ".run.toml"

_OWNER = ".wrapper"
"""In a scraper's folder, the file that says whose it is."""


class Entry(NamedTuple):
    wrapper: Path
    folder: Path

    @property
    def name(self) -> str:
        return self.folder.name


class OwnOptions(msgspec.Struct, forbid_unknown_fields=True):
    """What `-a` and `-s` would give one scraper's crawl."""

    source: str | None = None
    allow: str | None = None
    deny: str | None = None
    cookies: str | None = None
    headers: str | None = None
    settings: dict[str, Any] = {}

    @property
    def arguments(self) -> dict[str, str]:
        return {n: v for n, v in msgspec.structs.asdict(self).items() if isinstance(v, str)}


def find_wrappers(locations: Sequence[str]) -> list[Path]:
    """Each once. A file that is missing or spoiled is among them, and fails in its turn."""
    found: dict[str, Path] = {}
    for location in map(Path, locations):
        paths = list(_in_folder(location)) if os.path.isdir(location) else [location]  # noqa: PTH112 (Path raises on a long name)
        if not paths:
            raise UserError(f"{location} holds no wrapper. Make one with `scrapy table`.")
        for path in paths:
            found.setdefault(os.path.realpath(path), path)
    return list(found.values())


def entry_for(wrapper: Path, out: Path) -> Entry:
    """A wrapper keeps its folder, whichever others are run with it. Namesakes get a number."""
    name = _name_of(wrapper)
    if not os.path.isfile(wrapper):  # noqa: PTH113 (Path raises on a long name)
        return Entry(wrapper, out / name)
    taken = out.glob(f"{name}*")
    if own := next((each for each in taken if _owner_of(each) == wrapper.resolve()), None):
        return Entry(wrapper, own)
    folders = (out / (name if number == 1 else f"{name}-{number}") for number in count(1))
    folder = next(each for each in folders if _is_free(each))
    write_atomically(
        folder / _OWNER, os.fsencode(os.path.relpath(wrapper.resolve(), folder.resolve()))
    )
    return Entry(wrapper, folder)


def own_options(wrapper: Path) -> OwnOptions:
    """Those in `NAME.run.toml`, whose paths start from its own folder. No error quotes a value."""
    path = wrapper.parent / f"{wrapper.stem}{OPTIONS_SUFFIX}"
    try:
        options = msgspec.convert(tomllib.loads(decode(path.read_bytes(), "utf-8")), OwnOptions)
    except FileNotFoundError:
        return OwnOptions()
    except OSError as error:
        raise UserError(f"{path} cannot be read ({error.strerror}).") from None
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise UserError(
            f'{path} has a mistake: {error}. Write lines such as cookies = "cookies.txt"; '
            "docs/running.md lists them."
        ) from None
    for name in ("source", "cookies", "headers"):
        if (value := getattr(options, name)) and os.path.exists(beside := path.parent / value):  # noqa: PTH110 (Path raises on long text)
            setattr(options, name, str(beside))
    return options


def _in_folder(folder: Path) -> Iterator[Path]:
    for path in (folder / name for name in FileTree(folder).names() if name.endswith(".json")):
        if not _is_other_json(path):
            yield path


def _is_other_json(path: Path) -> bool:
    if head_of(path).lstrip().startswith(b"["):  # A feed may be too large to parse.
        return True
    with suppress(OSError, ValueError, RecursionError):
        document = json.loads(path.read_bytes())
        return not (isinstance(document, dict) and "format" in document)
    return False


def _name_of(wrapper: Path) -> str:
    """`scrapy table` names a wrapper after its host, and its folder after the whole address."""
    folder = wrapper.absolute().parent.name
    name = folder if folder.startswith((f"{wrapper.stem}-", f"{wrapper.stem}.")) else wrapper.stem
    return re.sub(r"[^\w.-]+", "_", name).strip(".") or "scraper"


def _owner_of(folder: Path) -> Path | None:
    owner = content_of(folder / _OWNER)
    return (folder / os.fsdecode(owner)).resolve() if owner else None


def _is_free(folder: Path) -> bool:
    """A wrapper that was moved takes over the folder that it had."""
    if owner := _owner_of(folder):
        return not owner.exists()
    return not folder.exists() or (folder.is_dir() and not any(folder.glob("rows.*")))
