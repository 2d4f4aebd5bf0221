"""Each site's measured questions, kept on disk until the code that measures them changes."""

from __future__ import annotations

import pickle
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from hashlib import sha256
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple, TypeVar

from redundancy_spiders.files import write_atomically
from redundancy_spiders.learning.evaluation.datasets import LabelledSite

T = TypeVar("T")
ROOT = Path(__file__).parents[2]

_MEASURING = (
    "benchmarks/fitting/*.py",
    "benchmarks/generated/*.*",
    "redundancy_spiders/learning/learner/**/*.py",
    "seeds/lexicon/*",
)


class Cache(NamedTuple):
    folder: Path
    trusted: Collection[str] = ()
    """The kinds of question that are taken as they are, though the code has changed."""

    def measured(
        self, kind: str, ask: Callable[[LabelledSite], Iterable[T]], sites: Sequence[LabelledSite]
    ) -> list[T]:
        digest = _digest()
        paths = {site: self.folder / kind / f"{site.domain}--{site.name}.pickle" for site in sites}
        stale = [
            (site, path)
            for site, path in paths.items()
            if not path.exists() or (kind not in self.trusted and _load(path)[0] != digest)
        ]
        with get_context("spawn").Pool(maxtasksperchild=20) as pool:
            pool.starmap(partial(_store, ask, digest), stale, 1)
        return [question for path in paths.values() for question in _load(path)[1]]


def _store(
    ask: Callable[[LabelledSite], Iterable[T]], digest: str, site: LabelledSite, path: Path
) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, pickle.dumps((digest, list(ask(site)))))


def _load(path: Path) -> tuple[str, list]:
    return pickle.loads(path.read_bytes())


def _digest() -> str:
    files = sorted(path for pattern in _MEASURING for path in ROOT.glob(pattern) if path.is_file())
    return sha256(b"".join(path.read_bytes() for path in files)).hexdigest()
