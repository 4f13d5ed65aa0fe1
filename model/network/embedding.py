"""Words, and the hints beside them, as tangent vectors."""

import math

from torch import Tensor, nn

from model.architecture import Architecture
from model.inputs.features import TOKEN_FEATURE_VALUES
from model.text.words import ENDINGS

# The tables hold small numbers, which learn quickly; the layers after them expect larger ones.
GAIN = 4.0


class Embedding(nn.Module):
    def __init__(self, words: int, architecture: Architecture) -> None:
        super().__init__()
        size = architecture.embedding_size
        self.words = nn.Embedding(words, size)
        nn.init.xavier_normal_(self.words.weight, gain=math.sqrt(2))  # Section 5.4.
        self.has_hints = architecture.token_features
        if self.has_hints:
            self.endings = nn.Embedding(ENDINGS, size)
            self.features = nn.Embedding(TOKEN_FEATURE_VALUES, size)
            nn.init.normal_(self.endings.weight, std=0.01)
            nn.init.normal_(self.features.weight, std=0.03)

    def forward(self, words: Tensor) -> Tensor:
        vectors: Tensor = self.words(words)
        return vectors * GAIN

    def with_hints(self, vectors: Tensor, endings: Tensor, features: Tensor) -> Tensor:
        if not self.has_hints:
            return vectors
        # A product with a row of ones and zeros is faster than many look-ups, above all backwards.
        chosen = vectors.new_zeros(*endings.shape, TOKEN_FEATURE_VALUES).scatter_(-1, features, 1.0)
        hints: Tensor = self.endings(endings) + chosen @ self.features.weight
        return vectors.add(hints, alpha=GAIN)
