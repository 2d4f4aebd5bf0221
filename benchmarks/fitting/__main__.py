"""Fit the learner's weights to a labelled corpus and to generated sites.

    python -m benchmarks.fitting CORPUS

It writes the shipped weights and, for each domain, the weights that are fitted without it.
"""

from __future__ import annotations

import argparse
import os
import sys
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from multiprocessing import get_context
from pathlib import Path
from statistics import mean

import msgspec

from benchmarks.fitting import rankers
from benchmarks.fitting.questions import Question, questions_of
from benchmarks.generated import write_apis, write_sites
from redundancy_spiders.errors import UserError
from redundancy_spiders.evaluation.datasets import find_sites
from redundancy_spiders.learner.ranker import Weights
from redundancy_spiders.wrappers.model import DOUBTFUL_BELOW

ROOT = Path(__file__).parents[2]
SHIPPED = ROOT / "redundancy_spiders/learner/weights.json"
LEFT_OUT = ROOT / "output/left-out"
GENERATED_SITES = 66
GENERATED_APIS = 16


def main() -> None:
    parser = argparse.ArgumentParser(description="Fit the learner's weights.")
    parser.add_argument("corpus", type=Path)
    corpus = parser.parse_args().corpus
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Sums on several threads differ from run to run.
    with tempfile.TemporaryDirectory() as scratch:
        write_sites(Path(scratch, "generated"), GENERATED_SITES)
        write_apis(Path(scratch, "generated"), GENERATED_APIS)
        sites = [s.unpacked(Path(scratch)) for s in find_sites(corpus, Path(scratch, "generated"))]
        with get_context("spawn").Pool(maxtasksperchild=4) as pool:
            questions = [each for own in pool.map(questions_of, sites, 1) for each in own]
    write_weights(questions)


def write_weights(questions: Sequence[Question]) -> None:
    domains = sorted({question.domain for question in questions if not question.is_generated})
    without = [[q for q in questions if q.domain != domain] for domain in (*domains, None)]
    with get_context("spawn").Pool() as pool:
        fitted = dict(zip((*domains, None), pool.imap(rankers.fit_rankers, without), strict=True))
    answers = [
        answer
        for domain in domains
        for answer in rankers.answers_of(
            fitted[domain][1], (q for q in questions if q.domain == domain)
        )
    ]
    judged = defaultdict(list)
    for domain, (segments, columns, *discovery) in fitted.items():
        confidence = rankers.fit_confidence([a for a in answers if a.question.domain != domain])
        _save(
            Weights(segments, columns, confidence, *discovery),
            LEFT_OUT / f"{domain}.json" if domain else SHIPPED,
        )
        for answer in (a for a in answers if a.question.domain == domain):
            judged[answer.question.given].append(
                (answer, confidence.probabilities(answer.standing)[0])
            )
    for given, pairs in sorted(judged.items()):
        print(_summary(given, pairs))


def _save(weights: Weights, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(msgspec.json.format(msgspec.json.encode(weights), indent=1) + b"\n")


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
