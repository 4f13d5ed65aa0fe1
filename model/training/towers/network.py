"""The two towers in torch. `model.towers` computes the same vectors in NumPy."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import embedding, embedding_bag, normalize, relu

from model.arrays import Floats, Ints
from model.towers.bags import BagFeature
from model.towers.bank import PhraseBank
from model.towers.towers import Towers
from model.towers.vectors import ResidualLayer
from model.towers.words import WordTable

_STARTING_FEATURE_WEIGHTS = {
    BagFeature.IN_TITLE: 0.8,
    BagFeature.LOG_BODY_COUNT: 0.5,
    BagFeature.LOG_BODY_POSITION: -0.05,
}
_STARTING_RARITY_WEIGHT = 0.4
# A layer's output is scaled down and its inputs' weights up, so that one learning rate suits both.
_OUTPUT_SCALE, _HIDDEN_SPREAD = 0.1, 0.5


class RecordBatch(NamedTuple):
    """The known words of some records, end to end."""

    size: int
    words: Tensor  # [items]: rows of the word table
    features: Tensor  # [items, BagFeature]
    owners: Tensor  # [items], ascending: the record of each


class Correction(nn.Module):
    """A perceptron with one hidden layer, whose output is added to a vector. It starts at zero."""

    def __init__(self, inputs: int, hidden_size: int, size: int) -> None:
        super().__init__()
        self.hidden = nn.Parameter(torch.randn(inputs, hidden_size) * _HIDDEN_SPREAD)
        self.bias = nn.Parameter(torch.zeros(hidden_size))
        self.output = nn.Parameter(torch.zeros(hidden_size, size))

    def forward(self, inputs: Tensor) -> Tensor:
        return relu(torch.addmm(self.bias, inputs, self.hidden)) @ (self.output * _OUTPUT_SCALE)

    def to_numpy(self) -> ResidualLayer:
        return ResidualLayer(*map(array_of, (self.hidden, self.bias, self.output * _OUTPUT_SCALE)))


class TowerNetwork(nn.Module):
    """A record tower and a phrase tower over one word table, whose row 0 stands for no word."""

    rarity: Tensor

    def __init__(self, vectors: Tensor, rarity: Tensor, hidden_size: int) -> None:
        """`vectors` is [words, size] and `rarity` [words], both without row 0."""
        super().__init__()
        size = vectors.shape[1]
        self.words = nn.Parameter(torch.cat([torch.zeros(1, size), vectors]))
        self.register_buffer("rarity", torch.cat([torch.zeros(1), rarity]))
        # Salience is a function of a word's vector and rarity, and no parameter of the word, so
        # that a rare word gets that of words like it. Columns: in a record, and in a phrase.
        self.salience_of_vector = nn.Parameter(torch.zeros(size, 2))
        self.salience_of_rarity = nn.Parameter(torch.tensor([[_STARTING_RARITY_WEIGHT, 0], [0, 0]]))
        feature_weights = [_STARTING_FEATURE_WEIGHTS[feature] for feature in BagFeature]
        self.feature_weights = nn.Parameter(torch.tensor(feature_weights))
        self.record_layer = Correction(size, hidden_size, size)
        self.phrase_layer = Correction(2 * size, hidden_size, size)

    def records(self, batch: RecordBatch) -> Tensor:
        """[records, size], of length 1."""
        distinct, places = torch.unique(batch.words, return_inverse=True)
        vectors, salience = self._look_up(distinct)
        logits = salience[:, 0].index_select(0, places) + batch.features @ self.feature_weights
        pooled = pool(vectors, places, logits, batch.owners, batch.size)
        return normalize(pooled + self.record_layer(pooled))

    def phrases(self, table: Tensor) -> Tensor:
        """From [phrases, width] rows of the word table to [phrases, size], of length 1."""
        distinct, places = torch.unique(table, return_inverse=True)
        vectors, salience = self._look_up(distinct)
        owners, columns = table.nonzero(as_tuple=True)
        known = places[owners, columns]
        pooled = pool(vectors, known, salience[:, 1].index_select(0, known), owners, len(table))
        last = vectors.index_select(0, places[:, -1]) * (table[:, -1:] > 0)
        return normalize(pooled + self.phrase_layer(torch.cat([pooled, last], dim=1)))

    def to_towers(self, stems: Ints, bank: PhraseBank) -> Towers:
        """`stems` are those of the word table's rows from 1 on."""
        vectors, salience = map(array_of, self._look_up(torch.arange(1, len(self.words))))
        return Towers(
            words=WordTable.of(stems, vectors, salience[:, 0], salience[:, 1]),
            feature_weights=array_of(self.feature_weights),
            record_layer=self.record_layer.to_numpy(),
            phrase_layer=self.phrase_layer.to_numpy(),
            bank=bank,
        )

    def _look_up(self, words: Tensor) -> tuple[Tensor, Tensor]:
        """The [words, size] vectors and [words, 2] salience of distinct rows."""
        vectors = embedding(words, self.words, sparse=True)
        rarity = self.rarity[words]
        powers = torch.stack([rarity, rarity.square() / 2], dim=1)
        return vectors, vectors @ self.salience_of_vector + powers @ self.salience_of_rarity


def pool(vectors: Tensor, words: Tensor, logits: Tensor, owners: Tensor, count: int) -> Tensor:
    """[count, size]: the direction of each owner's softmax-weighted mean of `vectors[words]`."""
    offsets = torch.searchsorted(owners, torch.arange(count))
    weights = logits.exp()  # A direction needs no denominator.
    return normalize(embedding_bag(words, vectors, offsets, mode="sum", per_sample_weights=weights))


def array_of(tensor: Tensor) -> Floats:
    return np.array(tensor.detach().numpy(), np.float32)
