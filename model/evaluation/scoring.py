"""Labelled records and predictions in, every score out."""

from collections.abc import Sequence
from dataclasses import dataclass

from model.evaluation.calibration import expected_calibration_error
from model.evaluation.matching import KINDS, Gold, Judgement, Kind, Prediction
from model.evaluation.metrics import Estimate, estimate
from model.evaluation.protocol import Protocol
from model.record import Record

Predictions = Sequence[Sequence[Prediction]]  # For each record, its phrases, best first.


@dataclass(frozen=True, slots=True)
class Scores:
    """How well the phrases of one kind were predicted."""

    metrics: dict[str, Estimate]
    calibration_error: float | None  # Over the whole rankings.
    cut_calibration_error: float | None
    predicted: float  # Phrases a record, in the cut.
    gold: float


def score(
    records: Sequence[Record],
    rankings: Predictions,
    cuts: Predictions,
    protocol: Protocol = Protocol.CHAN,
    *,
    stemmed_gold: bool = False,
    resamples: int = 1000,
) -> dict[Kind, Scores]:
    """F1@M is taken on the cuts and the other metrics on the rankings."""
    judged = [
        Gold(record, stemmed=stemmed_gold).judge(ranking, cut)
        for record, ranking, cut in zip(records, rankings, cuts, strict=True)
    ]
    return {kind: _scores([both[kind] for both in judged], protocol, resamples) for kind in KINDS}


def _scores(judgements: list[Judgement], protocol: Protocol, resamples: int) -> Scores:
    ranked = [verdict for judged in judgements for verdict in judged.ranking]
    kept = [verdict for judged in judgements for verdict in judged.cut]
    records = max(1, len(judgements))
    return Scores(
        metrics=estimate(judgements, protocol, resamples),
        calibration_error=expected_calibration_error(ranked),
        cut_calibration_error=expected_calibration_error(kept),
        predicted=len(kept) / records,
        gold=sum(judged.gold for judged in judgements) / records,
    )
