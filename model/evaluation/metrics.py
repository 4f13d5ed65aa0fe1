"""F1 and recall over a set of records, with bootstrap intervals."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from model.evaluation.matching import Judgement, Verdict
from model.evaluation.protocol import Protocol

Floats = NDArray[np.float64]

# The predictions that each metric counts, and how many it asked for.
_TOP: dict[str, Callable[[Judgement], tuple[list[Verdict], int]]] = {
    "f1@5": lambda judged: (judged.ranking[:5], 5),
    "f1@10": lambda judged: (judged.ranking[:10], 10),
    "f1@m": lambda judged: (judged.cut, len(judged.cut)),
    "f1@o": lambda judged: (judged.ranking[: judged.gold], judged.gold),
    "r@50": lambda judged: (judged.ranking[:50], 50),
}
METRICS = tuple(_TOP)
_IS_RECALL = np.array([name.startswith("r@") for name in METRICS])


class Estimate(NamedTuple):
    """A percentage and its 95% interval."""

    value: float
    low: float
    high: float


def estimate(
    judgements: Sequence[Judgement], protocol: Protocol, resamples: int
) -> dict[str, Estimate]:
    """Every metric, or none where the protocol leaves no record to score."""
    if protocol is Protocol.MENG:
        judgements = [judged for judged in judgements if judged.gold]
    if not judgements:
        return {}
    precision, recall = _precision_and_recall(judgements, protocol)
    terms = np.stack([precision, recall, _f1(precision, recall)])  # [3, metric, record]
    values = _combine(terms.mean(axis=-1), protocol)
    resampled = [
        _combine(terms @ shares, protocol) for shares in _draws(len(judgements), resamples)
    ]
    low, high = np.percentile(resampled or [values], [2.5, 97.5], axis=0)
    rows = np.column_stack([values, low, high]).tolist()
    return {name: Estimate(*row) for name, row in zip(METRICS, rows, strict=True)}


def _precision_and_recall(
    judgements: Sequence[Judgement], protocol: Protocol
) -> tuple[Floats, Floats]:
    """Both are [metric, record]."""
    counts = [[_count(*top(judged)) for judged in judgements] for top in _TOP.values()]
    hits, given, asked = np.moveaxis(np.array(counts, dtype=np.float64), -1, 0)
    gold = np.array([judged.gold for judged in judgements], dtype=np.float64)
    return _ratio(hits, asked if protocol is Protocol.CHAN else given), _ratio(hits, gold)


def _count(verdicts: list[Verdict], asked: int) -> tuple[int, int, int]:
    return sum(verdict.correct for verdict in verdicts), len(verdicts), asked


def _combine(means: Floats, protocol: Protocol) -> Floats:
    precision, recall, mean_f1 = means
    f1 = _f1(precision, recall) if protocol is Protocol.CHAN else mean_f1
    return 100 * np.where(_IS_RECALL, recall, f1)


def _draws(records: int, resamples: int) -> Iterator[Floats]:
    """Each record's share of a resample. Seeded, so that a command always prints the same."""
    generator = np.random.default_rng(0)
    for _ in range(resamples):
        yield np.bincount(generator.integers(records, size=records), minlength=records) / records


def _f1(precision: Floats, recall: Floats) -> Floats:
    return _ratio(2 * precision * recall, precision + recall)


def _ratio(part: Floats, whole: Floats) -> Floats:
    """Nothing out of nothing scores 0."""
    return part / np.where(whole > 0, whole, 1)
