"""A small network that scores candidates, stored with the names of its inputs."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from model.arrays import Floats
from model.thesaurus.candidates import ConceptEvidence

SHIPPED_FILE = Path(__file__).with_name("shipped.json")
_DECIMALS = 5


@dataclass(frozen=True)
class SubjectRanker:
    """A perceptron with rectified hidden layers, whose one output is a logit."""

    inputs: list[str]
    weights: list[Floats]  # For each layer, [its inputs, its outputs].
    biases: list[Floats]
    cut: float = 0.2  # The score from which a subject is returned unasked.

    def scores(self, table: Floats) -> Floats:
        """From [candidates, inputs] to the probability of each candidate."""
        return logistic(self.activations(table)[-1][:, 0])

    def activations(self, table: Floats) -> list[Floats]:
        """Lists what goes into each layer, and then the logits."""
        values = [table]
        for weights, biases in zip(self.weights[:-1], self.biases[:-1], strict=True):
            values.append(np.maximum(values[-1] @ weights + biases, 0))
        return [*values, values[-1] @ self.weights[-1] + self.biases[-1]]

    def to_json(self) -> dict[str, Any]:
        def rounded(arrays: list[Floats]) -> list[Any]:
            return [array.astype(np.float64).round(_DECIMALS).tolist() for array in arrays]

        weights, biases = rounded(self.weights), rounded(self.biases)
        return {"inputs": self.inputs, "cut": self.cut, "weights": weights, "biases": biases}

    @classmethod
    def from_json(cls, content: dict[str, Any]) -> "SubjectRanker":
        weights = [np.array(layer, np.float32) for layer in content["weights"]]
        biases = [np.array(layer, np.float32) for layer in content["biases"]]
        return cls(content["inputs"], weights, biases, content["cut"])


def table_of(evidence: ConceptEvidence, inputs: Sequence[str], rows: int) -> Floats:
    """[rows, inputs]: the named pieces of evidence side by side."""
    table = np.empty((len(inputs), rows), np.float32)
    for index, name in enumerate(inputs):
        table[index] = evidence[name]
    return table.T


def logistic(logits: Floats) -> Floats:
    probabilities: Floats = 1 / (1 + np.exp(-logits.clip(-30, 30)))
    return probabilities


def ranker_name(*, towers: bool, records: bool) -> str:
    """Names the ranker that takes the labels' evidence, and that of these other sources."""
    return "+".join(["labels", *["towers"] * towers, *["records"] * records])


@cache
def shipped_rankers() -> dict[str, SubjectRanker]:
    """Reads, by their names, the rankers that `python -m benchmarks.thesaurus fit` made."""
    return rankers_from_json(SHIPPED_FILE.read_bytes())


def rankers_from_json(content: bytes) -> dict[str, SubjectRanker]:
    return {name: SubjectRanker.from_json(ranker) for name, ranker in orjson.loads(content).items()}


def rankers_to_json(rankers: dict[str, SubjectRanker]) -> bytes:
    return orjson.dumps({name: ranker.to_json() for name, ranker in rankers.items()}) + b"\n"
