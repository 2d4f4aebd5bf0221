"""The layout of SWDE, the data set of Hao, Cai, Pang and Zhang (SIGIR 2011).

Pages are in `DOMAIN/DOMAIN-SITE(PAGES)/`, and true values in
`groundtruth/DOMAIN/DOMAIN-SITE-ATTRIBUTE.txt`.
"""

from __future__ import annotations

import glob
import html
import re
from collections import defaultdict
from pathlib import Path

from redundancy_spiders.errors import UserError
from redundancy_spiders.learning.evaluation.truth import Spellings, TrueRecord, Truth, read_text
from redundancy_spiders.pages.text import squeeze
from redundancy_spiders.tables.headers import column_name

SITE_FOLDER = re.compile(r"(?P<domain>[^-]+)-(?P<site>.+)\(\d+\)")
_HEADER_LINES = 2
_FOLDERS_TO_THE_TOP = 3
_NO_VALUE = "<NULL>"


def read_swde_truth(folder: Path, domain: str, site: str) -> Truth:
    """The truth of the pages that are in a site's folder, which may be only some of them."""
    prefix = f"{domain}-{site}-"
    pages = {path.stem: path.name for path in sorted(folder.glob("*.htm*"))}
    values: dict[str, dict[str, list[Spellings]]] = defaultdict(dict)
    for path in _truth_files(folder, domain, prefix):
        attribute = column_name(path.stem.removeprefix(prefix))
        for line in re.split(r"\r?\n", read_text(path))[_HEADER_LINES:]:
            page, *cells = line.split("\t")
            texts = (squeeze(html.unescape(cell)) for cell in cells[1:] if cell != _NO_VALUE)
            if distinct := list(dict.fromkeys(filter(None, texts))):
                values[page][attribute] = [(text,) for text in distinct]
    if not any(page in values for page in pages):
        raise UserError(f"No page in {folder} has a true value. Check that it holds 0000.htm.")
    return Truth([TrueRecord(name, values[page]) for page, name in pages.items()])


def _truth_files(folder: Path, domain: str, prefix: str) -> list[Path]:
    for near in list(folder.parents)[:_FOLDERS_TO_THE_TOP]:
        for place in (near / "groundtruth" / domain, near / "groundtruth", near):
            if found := sorted(place.glob(f"{glob.escape(prefix)}*.txt")):
                return found
    raise UserError(
        f"There is no ground truth for {folder}. "
        f"Put {prefix}ATTRIBUTE.txt in groundtruth/{domain}/ at the top of the data set."
    )
