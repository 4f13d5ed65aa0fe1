"""How well subjects were suggested, by Annif's definitions: each figure is a mean over records."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from rich import box
from rich.table import Table

from model.evaluation.calibration import expected_calibration_error
from model.evaluation.matching import Prediction, Verdict

RANKED = 10  # Subjects of a ranking that count, as with the default limit of `annif eval`.


@dataclass(frozen=True, slots=True)
class SubjectScores:
    metrics: dict[str, float]  # In percent.
    calibration_error: float | None  # Over the first `RANKED` of each ranking.
    predicted: float  # Subjects a record, in the cut.
    gold: float

    def as_json(self) -> dict[str, Any]:
        values = {name: round(value, 2) for name, value in self.metrics.items()}
        error = self.calibration_error
        return values if error is None else values | {"ece": round(error, 4)}

    def table(self) -> Table:
        table = Table("", box=box.SIMPLE_HEAD)
        table.add_column("subjects", justify="right")
        for name, value in self.metrics.items():
            table.add_row(name.upper(), f"{value:.1f}")
        table.add_section()
        table.add_row("gold subjects a record", f"{self.gold:.1f}")
        table.add_row("predicted (M)", f"{self.predicted:.1f}")
        if self.calibration_error is not None:
            table.add_row(f"ECE, top {RANKED}", f"{self.calibration_error:.3f}")
        return table


def score_subjects(
    golds: Sequence[Collection[str]],
    rankings: Sequence[Sequence[Prediction]],
    cuts: Sequence[Sequence[Prediction]],
) -> SubjectScores:
    """Takes URIs, at least one in each gold. F1@M is of the cuts, and the rest of the rankings."""
    rows, verdicts = [], []
    for gold, ranking, cut in zip(golds, rankings, cuts, strict=True):
        ranked, kept = _judge(ranking, gold)[:RANKED], _judge(cut, gold)
        rows.append(_metrics([v.correct for v in ranked], [v.correct for v in kept], len(gold)))
        verdicts += ranked
    return SubjectScores(
        metrics={name: 100 * fmean(row[name] for row in rows) for name in rows[0]},
        calibration_error=expected_calibration_error(verdicts),
        predicted=fmean(map(len, cuts)),
        gold=fmean(map(len, golds)),
    )


def _f1_at(are_right: Sequence[bool], gold_count: int, k: int) -> float:
    """Of one record. Precision is over what was suggested, which may be fewer than `k`."""
    return 2 * sum(are_right[:k]) / (len(are_right[:k]) + gold_count)


def _judge(predictions: Sequence[Prediction], gold: Collection[str]) -> list[Verdict]:
    scores: dict[str, float | None] = {}
    for uri, score in predictions:
        scores.setdefault(uri, score)
    return [Verdict(uri in gold, score) for uri, score in scores.items()]


def _metrics(ranked: list[bool], kept: list[bool], gold_count: int) -> dict[str, float]:
    values = {}
    for k in (5, 10):
        values[f"p@{k}"] = sum(ranked[:k]) / max(1, len(ranked[:k]))
        values[f"r@{k}"] = sum(ranked[:k]) / gold_count
        values[f"f1@{k}"] = _f1_at(ranked, gold_count, k)
    values["f1@m"] = _f1_at(kept, gold_count, len(kept))
    ideal = [True] * gold_count
    values["ndcg"] = _gain(ranked) / _gain(ideal)
    for k in (5, 10):
        values[f"ndcg@{k}"] = _gain(ranked[:k]) / _gain(ideal[:k])
    return values


def _gain(are_right: list[bool]) -> float:
    """The discounted cumulative gain of a ranking."""
    return sum(right / math.log2(rank + 1) for rank, right in enumerate(are_right, 1))
