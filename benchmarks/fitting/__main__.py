"""Fit the learner's weights to a labelled corpus and to generated sites.

    python -m benchmarks.fitting CORPUS

It writes the shipped weights and, for each domain, the weights that are fitted without it.
"""

from __future__ import annotations

import argparse
import os
import sys
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from statistics import mean
from typing import TypeAlias, TypeVar

import msgspec

from benchmarks.fitting import covers, questions, rankers
from benchmarks.fitting.cache import ROOT, Cache
from benchmarks.fitting.covers import Covered, Table
from benchmarks.fitting.questions import Question
from benchmarks.generated import write_apis, write_cards, write_ledgers, write_sites
from benchmarks.left_out import LEFT_OUT
from redundancy_spiders.errors import UserError
from redundancy_spiders.learning.evaluation.datasets import LabelledSite, find_sites
from redundancy_spiders.learning.learner.ranker import Ranker, Weights
from redundancy_spiders.wrappers.model import DOUBTFUL_BELOW

SHIPPED = ROOT / "redundancy_spiders/learning/learner/weights.json"
FOLDS = 5
GENERATED_SITES = 66
GENERATED_APIS = 16
GENERATED_CARDS = 170
GENERATED_LEDGERS = 16

Fold: TypeAlias = frozenset[str]
"""The domains that a fit leaves out."""
Asked = TypeVar("Asked", Question, Table)

_UNFITTED = Ranker({})


def main() -> None:
    parser = argparse.ArgumentParser(description="Fit the learner's weights.")
    parser.add_argument("corpus", type=Path)
    parser.add_argument(
        "--trust",
        nargs="+",
        default=(),
        choices=("lists", "tables", "columns"),
        help="take these cached features as they are, though the code has changed",
    )
    given = parser.parse_args()
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Sums on several threads differ from run to run.
    with tempfile.TemporaryDirectory() as scratch:
        generated = Path(scratch, "generated")
        write_sites(generated, GENERATED_SITES)
        write_apis(generated, GENERATED_APIS)
        write_cards(generated, GENERATED_CARDS)
        write_ledgers(generated, GENERATED_LEDGERS)
        sites = [each.unpacked(Path(scratch)) for each in find_sites(given.corpus, generated)]
        weights = fit_all(sites, Cache(ROOT / "output/features", given.trust), LEFT_OUT)
    _save(weights, SHIPPED)


def fit_all(sites: Sequence[LabelledSite], cache: Cache, left_out: Path) -> Weights:
    """Discovery comes first, since the columns that it offers are a feature of named ones."""
    folds = [*folds_of(site.domain for site in sites), frozenset()]
    lists = cache.measured("lists", questions.about_lists, sites)
    tables = cache.measured("tables", questions.about_tables, sites)
    weights = fit_discovery(lists, tables, folds)
    _save_left_out(weights, left_out)
    columns = cache.measured("columns", partial(questions.about_columns, left_out), sites)
    weights = with_columns(weights, columns)
    _save_left_out(weights, left_out)
    return weights[frozenset()]


def folds_of(domains: Iterable[str]) -> list[Fold]:
    """Whole domains, with about as many sites in each fold. Generated sites are in every fit."""
    sizes = Counter(domain for domain in domains if not domain.startswith("generated"))
    folds: list[list[str]] = [[] for _ in range(min(FOLDS, len(sizes)))]
    for domain in sorted(sizes, key=lambda domain: (-sizes[domain], domain)):
        min(folds, key=lambda fold: sum(sizes[each] for each in fold)).append(domain)
    return list(map(frozenset, folds))


def fit_discovery(
    lists: Sequence[Question], tables: Sequence[Table], folds: Sequence[Fold]
) -> dict[Fold, Weights]:
    # A detail page's labels leave out most of its facts, which would teach a list to do the same.
    of_lists = [table for table in tables if not table.is_a_page]
    forests = {
        fold: [covers.fit_cover(_without(fold, some)) for some in (of_lists, tables)]
        for fold in folds
    }
    answers = [
        Covered.by(forests[fold][each.is_a_page], each)
        for fold in folds
        for each in tables
        if each.domain in fold
    ]
    return {
        fold: Weights(
            segments=rankers.fit_segments(_without(fold, lists)),
            columns=_UNFITTED,
            confidence=_UNFITTED,
            cover=forests[fold][0],
            page_cover=forests[fold][1],
            cover_confidence=covers.fit_cover_confidence(
                [each for each in answers if each.table.domain not in fold]
            ),
            roles=covers.fit_roles(_without(fold, tables)),
        )
        for fold in folds
    }


def with_columns(weights: Mapping[Fold, Weights], asked: Sequence[Question]) -> dict[Fold, Weights]:
    """Confidence is fitted on the choices that were made for left-out domains."""
    fitted = {fold: rankers.fit_columns(_without(fold, asked)) for fold in weights}
    answers = [
        answer
        for fold, ranker in fitted.items()
        for answer in rankers.answers_of(ranker, (q for q in asked if q.domain in fold))
    ]
    completed, judged = {}, defaultdict(list)
    for fold, ranker in fitted.items():
        confidence = rankers.fit_confidence([a for a in answers if a.question.domain not in fold])
        completed[fold] = msgspec.structs.replace(
            weights[fold], columns=ranker, confidence=confidence
        )
        for answer in (a for a in answers if a.question.domain in fold):
            sureness = confidence.probabilities(answer.standing)[0]
            judged[answer.question.given].append((answer, sureness))
    for given, pairs in sorted(judged.items()):
        print(_summary(given, pairs))
    return completed


def _without(fold: Fold, asked: Sequence[Asked]) -> list[Asked]:
    return [each for each in asked if each.domain not in fold]


def _save_left_out(weights: Mapping[Fold, Weights], folder: Path) -> None:
    for fold, each in weights.items():
        for domain in fold or ["generated"]:
            _save(each, folder / f"{domain}.json")


def _save(weights: Weights, path: Path) -> None:
    """A line for each model."""
    path.parent.mkdir(parents=True, exist_ok=True)
    models = msgspec.structs.asdict(weights).items()
    lines = (b'"%b":%b' % (name.encode(), msgspec.json.encode(model)) for name, model in models)
    path.write_bytes(b"{\n" + b",\n".join(lines) + b"\n}\n")


def _summary(given: str, pairs: Sequence[tuple[rankers.Answer, float]]) -> str:
    """On the sampled records only. The accuracy benchmark scores whole sites."""
    shown = [(a.merit, sure) for a, sure in pairs if not a.question.is_absent]
    wrong = [sure < DOUBTFUL_BELOW for merit, sure in shown if merit < 0.8]
    right = [sure < DOUBTFUL_BELOW for merit, sure in shown if merit >= 0.95]
    return (
        f"{given:10} left-out F1 {mean(merit for merit, _ in shown):.3f}; doubtful: "
        f"{sum(wrong)} of {len(wrong)} wrong columns, {sum(right)} of {len(right)} right ones"
    )


if __name__ == "__main__":
    try:
        main()
    except UserError as error:
        sys.exit(f"Error: {error}")
