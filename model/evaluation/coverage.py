"""Eq. 11: uck, the number of gold phrases that no prediction is nearest to."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from model.evaluation.matching import Gold, Prediction, distinct
from model.record import Record

Vectors = NDArray[np.float32]  # [phrase, size]
Embed = Callable[[Sequence[str]], Vectors]


def mean_uck(
    records: Sequence[Record],
    cuts: Sequence[Sequence[Prediction]],
    embed: Embed,
    *,
    stemmed_gold: bool = False,
) -> float:
    """Over present and absent phrases together. Lower is better."""
    golds = [list(Gold(record, stemmed=stemmed_gold).phrases.values()) for record in records]
    predicted = [[prediction.text for prediction in distinct(cut).values()] for cut in cuts]
    phrases = sorted({phrase for some in golds + predicted for phrase in some})
    vectors = embed(phrases)
    row = {phrase: index for index, phrase in enumerate(phrases)}
    counts = [
        uck(vectors[[row[phrase] for phrase in gold]], vectors[[row[phrase] for phrase in cut]])
        for gold, cut in zip(golds, predicted, strict=True)
    ]
    return float(np.mean(counts))


def uck(gold: Vectors, predicted: Vectors) -> int:
    similarity = _unit(gold) @ _unit(predicted).T  # [gold, predicted]
    is_nearest = similarity == similarity.max(axis=0, initial=-np.inf)
    return int((~is_nearest.any(axis=1)).sum())


def _unit(vectors: Vectors) -> Vectors:
    lengths: Vectors = np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors / lengths
