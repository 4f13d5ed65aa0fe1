"""A trained model, as a checkpoint and a bundle both hold it."""

from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from model.architecture import Architecture
from model.decoding.settings import Decoding
from model.vocabulary.vocabulary import Vocabulary

Weights = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class TrainedModel:
    architecture: Architecture
    vocabulary: Vocabulary
    weights: Weights
    decoding: Decoding
    provenance: dict[str, Any]  # How it was trained, for people to read.
