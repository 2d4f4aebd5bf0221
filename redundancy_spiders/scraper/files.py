"""Where a scraper's wrapper is kept, and the turns that processes take to change it."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from hashlib import blake2b
from itertools import count
from pathlib import Path
from urllib.parse import urlsplit

from redundancy_spiders.errors import UserError
from redundancy_spiders.files import write_atomically
from redundancy_spiders.learning.training.sites import TrainingSite, lasting_location
from redundancy_spiders.sites.sources import LiveSite
from redundancy_spiders.sites.sources.passwords import bare, masked
from redundancy_spiders.wrappers.files import load_wrapper
from redundancy_spiders.wrappers.model import Wrapper

TABLES = Path("output", "tables")

_LONGEST_FOLDER = 80
_MOST_BYTES = 230  # A file's name has at most 255.
_DIGEST_BYTES = 4
_OWN_WORK = re.compile(rb'pinned|"corrections"|"shape"')


class Conflict(UserError):  # noqa: N818 - It reads as what happened.
    """Another process has changed the wrapper, and both changes cannot be kept."""


def table_folder(
    site: TrainingSite, list_number: int | None = None, like: str | None = None
) -> Path:
    """Two lists of one site are two tables, and so are two lists of one page.

    Where its words do not tell an address from another, the name ends in a digest.
    """
    words = "-".join(site_words(site))
    name = words[:_LONGEST_FOLDER].encode()[:_MOST_BYTES].decode(errors="ignore")
    ending = f".list-{list_number}" if list_number not in (None, 1) else ""
    plain = TABLES / f"{name}{ending}"
    own = TABLES / f"{name}-{short_digest(lasting_location(site.location or ''), like)}{ending}"
    if like or own.exists():
        return own
    if there := next(filter(None, map(wrapper_at, sorted(plain.glob("*.json")))), None):
        return plain if is_learned_from(there, site) else own
    return plain if name == words else own


def site_words(site: TrainingSite) -> list[str]:
    parts = urlsplit(bare(site.source.start_url) if isinstance(site.source, LiveSite) else "")
    return [site.name, *re.findall(r"\w+", f"{parts.path} {parts.query}")]


def short_digest(*parts: object) -> str:
    return blake2b(ascii(parts).encode(), digest_size=_DIGEST_BYTES).hexdigest()


def wrapper_at(path: Path | None) -> Wrapper | None:
    with suppress(UserError):
        return load_wrapper(path) if path else None
    return None


def is_learned_from(wrapper: Wrapper, site: TrainingSite) -> bool:
    there, here = masked(wrapper.source.location or ""), lasting_location(site.location or "")
    return there.rstrip("/") == here.rstrip("/")


def content_of(path: Path) -> bytes | None:
    with suppress(OSError):
        return path.read_bytes()
    return None


def with_own_work(path: Path) -> Wrapper | None:
    """An earlier wrapper, if the user's work is in it. Any other file may be replaced."""
    is_kept = path.is_file() and _OWN_WORK.search(path.read_bytes().replace(b"\0", b""))
    return load_wrapper(path) if is_kept else None


def check_writable(folder: Path) -> None:
    """Before the sample, which may take minutes."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise UserError(f"{folder} is not a folder that can be written to. Choose another --out.")


def back_up(path: Path) -> Path:
    backups = (path.with_name(f"{path.name}.old{number or ''}") for number in count())
    backup = next(name for name in backups if not name.exists())
    write_atomically(backup, path.read_bytes())
    return backup
