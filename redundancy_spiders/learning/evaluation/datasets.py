"""Labelled sites, in the corpus's layout or in SWDE's."""

from __future__ import annotations

import shutil
import tarfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from redundancy_spiders.errors import UserError
from redundancy_spiders.learning.evaluation.swde import SITE_FOLDER, read_swde_truth
from redundancy_spiders.learning.evaluation.truth import Truth, read_text, read_truth
from redundancy_spiders.sites.sources.files import absolute

_TRUTH = "truth.jsonl"
_PACKED_PAGES = "pages.tar.xz"
_DEEPEST_SITE = 3


@dataclass(frozen=True, eq=False)
class LabelledSite:
    domain: str
    name: str
    pages: Path
    """A folder, or one packed with tar."""
    truth: Truth
    table: Path | None = None
    """The seeds that its domain's folder holds."""
    suits: frozenset[str] | None = None
    """The kinds of input that the data set lists it for, where the data set says."""

    def unpacked(self, scratch: Path) -> LabelledSite:
        """The site with its pages in a folder, under `scratch` if they had to be unpacked."""
        if self.pages.is_dir():
            return self
        folder = scratch / self.domain / self.name
        try:
            with tarfile.open(self.pages) as packed:
                packed.extractall(folder, filter="data")
        except (OSError, EOFError, tarfile.TarError) as error:
            raise UserError(f"Cannot unpack {self.pages}. Unpack it to pages/ yourself.") from error
        for labels in self.pages.parent.glob("*.jsonl"):
            shutil.copyfile(labels, folder / labels.name)
        return replace(self, pages=folder / "pages" if (folder / "pages").is_dir() else folder)


def find_sites(*folders: Path) -> list[LabelledSite]:
    """The sites in these folders, each of which is a data set, a domain of one, or a site."""
    sites: dict[tuple[str, str], LabelledSite] = {}
    for folder in folders:
        if not (found := list(_sites_under(absolute(folder), _DEEPEST_SITE))):
            raise UserError(
                f"{folder} holds no labelled site. Lay it out as DOMAIN/SITE/pages/ with "
                f"DOMAIN/SITE/{_TRUTH}, or as SWDE's DOMAIN-SITE(PAGES)/ with groundtruth/."
            )
        for site in found:
            if (twin := sites.setdefault((site.domain, site.name), site)).pages != site.pages:
                raise UserError(f"{twin.pages} and {site.pages} have the same names. Rename one.")
    return list(sites.values())


def _sites_under(folder: Path, depth: int) -> Iterator[LabelledSite]:
    if (folder / _TRUTH).is_file():
        yield _corpus_site(folder)
    elif named := SITE_FOLDER.fullmatch(folder.name):
        domain, name = named.group("domain", "site")
        yield LabelledSite(
            domain, name, folder, read_swde_truth(folder, domain, name), _table(folder)
        )
    elif depth:
        for child in sorted(folder.glob("[!.]*/")):
            yield from _sites_under(child, depth - 1)


def _corpus_site(folder: Path) -> LabelledSite:
    pages = next((p for p in (folder / "pages", folder / _PACKED_PAGES) if p.exists()), None)
    if pages is None:
        raise UserError(f"{folder} has a truth but no pages. Put them in {folder / 'pages'}.")
    domain, name = folder.parent.name, folder.name
    lists = _site_lists(folder.parent.parent / "settings.json")
    suits = frozenset(given for given in lists if name in lists[given].get(domain, ()))
    truth = read_truth(folder / _TRUTH)
    return LabelledSite(domain, name, pages, truth, _table(folder), suits if lists else None)


def _table(site_folder: Path) -> Path | None:
    table = site_folder.with_name("seeds.csv")
    return table if table.is_file() else None


def _site_lists(path: Path) -> Mapping[str, Mapping[str, list[str]]]:
    if not path.is_file():
        return {}
    try:
        return msgspec.json.decode(read_text(path), type=dict[str, dict[str, list[str]]])
    except msgspec.DecodeError as error:
        raise UserError(f'{path}: {error}. Write {{"table": {{"DOMAIN": ["SITE"]}}}}.') from error
