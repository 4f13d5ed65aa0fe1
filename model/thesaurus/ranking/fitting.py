"""Fits a ranker in NumPy, by Adam on the log loss, which makes its scores probabilities."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from model.arrays import Flags, Floats
from model.thesaurus.ranking.ranker import SubjectRanker, logistic

BATCH = 512
_MOMENTUM, _SQUARES_MOMENTUM = 0.9, 0.99
_CUTS = np.arange(0.08, 0.52, 0.02).round(2)


class JudgedRecord(NamedTuple):
    """One record's candidates, and which of them its indexer assigned."""

    table: Floats  # [candidates, inputs]
    is_right: Flags  # [candidates]
    subject_count: int  # Also of the subjects that are not among the candidates.


def new_ranker(inputs: list[str], hidden_sizes: Sequence[int]) -> SubjectRanker:
    generator = np.random.default_rng(0)
    shapes = list(pairwise([len(inputs), *hidden_sizes, 1]))
    weights = [generator.normal(0, shape[0] ** -0.5, shape).astype(np.float32) for shape in shapes]
    biases = [np.zeros(outputs, np.float32) for _, outputs in shapes]
    biases[-1] -= 3  # Few candidates are right.
    return SubjectRanker(inputs, weights, biases)


def fit(
    start: SubjectRanker, examples: Sequence[JudgedRecord], steps: int, rate: float, decay: float
) -> SubjectRanker:
    """Trains a copy of `start`, with weight `decay`. The same examples give the same ranker."""
    table = np.concatenate([example.table for example in examples])
    table = np.ascontiguousarray(table)  # Rows are drawn from it.
    targets = np.concatenate([example.is_right for example in examples]).astype(np.float32)
    if not len(targets):
        return start
    weights, biases = [w.copy() for w in start.weights], [b.copy() for b in start.biases]
    ranker, parameters = replace(start, weights=weights, biases=biases), weights + biases
    means = [np.zeros_like(parameter) for parameter in parameters]
    squares = [np.zeros_like(parameter) for parameter in parameters]
    generator = np.random.default_rng(0)
    for step in range(1, steps + 1):
        rows = generator.integers(len(targets), size=BATCH)
        gradients = _gradients(ranker, table.take(rows, axis=0), targets[rows])
        step_rate = rate * min(step / 30, 1 - step / (steps + 1))  # Warms up, then falls to 0.
        for parameter, gradient, mean, square in zip(
            parameters, gradients, means, squares, strict=True
        ):
            mean += (1 - _MOMENTUM) * (gradient - mean)
            square += (1 - _SQUARES_MOMENTUM) * (gradient**2 + 1e-14 - square)
            parameter -= step_rate * mean / np.sqrt(square / (1 - _SQUARES_MOMENTUM**step))
        for layer in weights:
            layer *= 1 - step_rate * decay
    return ranker


def _gradients(ranker: SubjectRanker, table: Floats, targets: Floats) -> list[Floats]:
    """Of the mean log loss: for the weights of each layer, and then for the biases."""
    *inputs, logits = ranker.activations(table)
    errors = (logistic(logits) - targets[:, None]) / len(targets)
    of_weights: list[Floats] = []
    of_biases: list[Floats] = []
    for layer in reversed(range(len(inputs))):
        of_weights.insert(0, inputs[layer].T @ errors)
        of_biases.insert(0, errors.sum(axis=0))
        if layer:
            errors = (errors @ ranker.weights[layer].T) * (inputs[layer] > 0)
    return of_weights + of_biases


def with_best_cut(
    ranker: SubjectRanker, examples: Sequence[JudgedRecord], limit: int = 10
) -> SubjectRanker:
    """Sets the cut at which the best `limit` subjects of each record have the highest mean F1."""
    totals = np.zeros(len(_CUTS))
    for example in examples:
        scores = ranker.scores(example.table)
        best = np.argsort(-scores)[:limit]
        is_given = scores[best] >= _CUTS[:, None]  # [cuts, best]
        hits = (is_given & example.is_right[best]).sum(axis=1)
        totals += 2 * hits / np.maximum(is_given.sum(axis=1) + example.subject_count, 1)
    return replace(ranker, cut=float(_CUTS[totals.argmax()]))
