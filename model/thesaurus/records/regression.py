"""A ridge regression from a record's terms to each of the concepts that are assigned most.

It has a closed form, and so has its prediction for a record that it is to leave out.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from model.arrays import Floats, Ints, Lists
from model.thesaurus.records.terms import Weighted
from model.towers.vectors import quantise

MOST_TERMS = 3000
MOST_OUTPUTS = 1500
_PENALTY = 0.7
_CHUNK = 1000


class Regression(NamedTuple):
    rows: Ints  # [terms]: the row of each in `weights`, or -1
    concepts: Ints  # [outputs]
    weights: NDArray[np.int8]  # [rows, outputs]
    scales: Floats  # [outputs]
    biases: Floats  # [outputs]
    leverages: Floats  # [records]: the weight of a record's own subjects in its prediction

    def predict(self, record: Weighted) -> Floats:
        """[outputs]: about the probability of each concept, though not bound to 0 to 1."""
        rows = self.rows[record.ids]
        weights = self.weights.take(rows[rows >= 0], axis=0).astype(np.float32)
        predictions: Floats = record.weights[rows >= 0] @ weights * self.scales + self.biases
        return predictions

    def predict_without(self, record: Weighted, number: int, subjects: Ints) -> Floats:
        """Predicts for an indexed record as if it had not been learned from."""
        leverage = self.leverages[number]
        own_share = leverage * np.isin(self.concepts, subjects)
        predictions: Floats = (self.predict(record) - own_share) / (1 - leverage)
        return predictions


def fit_regression(
    records: list[Weighted], subjects: Lists, rarities: Floats, counts: Ints
) -> Regression:
    """`rarities` has one for each term, and `counts` how many records each concept has."""
    commonest = rarities.argsort(kind="stable")[:MOST_TERMS]
    rows = np.full(len(rarities), -1)
    rows[commonest] = np.arange(len(commonest))
    concepts = np.argsort(-counts, kind="stable")[: min(MOST_OUTPUTS, np.count_nonzero(counts))]
    outputs = np.full(len(counts), -1)
    outputs[concepts] = np.arange(len(concepts))

    size = len(commonest) + 1  # The last input is always 1, for the biases.
    inputs = [_inputs(record, rows, size) for record in records]
    gram = np.diag(np.full(size, _PENALTY, np.float32))
    targets = np.zeros((len(concepts), size), np.float32)
    for start in range(0, len(records), _CHUNK):
        dense = np.zeros((len(inputs[start : start + _CHUNK]), size), np.float32)
        for number, row in enumerate(dense, start):
            row[inputs[number].ids] = inputs[number].weights
            assigned = outputs[subjects.row(number)]
            targets[assigned[assigned >= 0, None], inputs[number].ids] += inputs[number].weights
        gram += dense.T @ dense
    inverse = np.linalg.inv(gram)
    solution = targets @ inverse  # [outputs, size]
    biases = solution[:, -1].copy()
    solution[:, -1] = 0  # They would take up all the range of int8.
    weights, scales = quantise(solution)
    leverages = [weights_ @ inverse[ids[:, None], ids] @ weights_ for ids, weights_ in inputs]
    return Regression(
        rows, concepts, weights[:, :-1].T.copy(), scales, biases, np.array(leverages, np.float32)
    )


def _inputs(record: Weighted, rows: Ints, size: int) -> Weighted:
    ids = rows[record.ids]
    kept = ids >= 0
    return Weighted(np.append(ids[kept], size - 1), np.append(record.weights[kept], np.float32(1)))
