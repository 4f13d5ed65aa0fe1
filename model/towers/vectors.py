"""The arithmetic that both towers use: int8 rows, softmax and a residual layer."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from model.arrays import Floats

_TINY = np.float32(1e-12)


def unit(vectors: Floats) -> Floats:
    """Scales each row to length 1. A row of zeros stays zeros."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))
    scaled: Floats = vectors / np.maximum(lengths, _TINY)[..., None]
    return scaled


def softmax(logits: Floats) -> Floats:
    """Normalises each row, where -inf marks padding. A row of padding alone gives zeros."""
    highest = logits.max(axis=1, keepdims=True, initial=np.finfo(np.float32).min)
    weights = np.exp(logits - highest)
    shares: Floats = weights / np.maximum(weights.sum(axis=1, keepdims=True), _TINY)
    return shares


def quantise(vectors: Floats) -> tuple[NDArray[np.int8], Floats]:
    """Rounds each row to int8, and gives the scale that multiplies it back."""
    scales = np.maximum(np.abs(vectors).max(axis=1), _TINY) / np.float32(127)
    return np.rint(vectors / scales[:, None]).astype(np.int8), scales


def lengths_of(rounded: NDArray[np.int8]) -> Floats:
    """The length of each row, or 1 for one of zeros."""
    lengths: Floats = np.sqrt(np.einsum("ij,ij->i", rounded, rounded, dtype=np.float32).clip(min=1))
    return lengths


class ResidualLayer(NamedTuple):
    """The weights of a perceptron with one hidden layer, whose output is added to a vector."""

    hidden: Floats  # [inputs, hidden size]
    bias: Floats  # [hidden size]
    output: Floats  # [hidden size, size]

    def correction(self, inputs: Floats) -> Floats:
        """From [n, inputs] to the [n, size] that is added."""
        correction: Floats = np.maximum(inputs @ self.hidden + self.bias, 0) @ self.output
        return correction
