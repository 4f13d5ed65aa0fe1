"""What fine-tuning adds to frozen towers, in torch: new words, and moves of a library's phrases."""

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import embedding, normalize, relu

from model.arrays import Ints
from model.towers.bank import PhraseBank
from model.towers.towers import Towers
from model.towers.words import WordTable
from model.training.towers.network import RecordBatch, array_of, pool

_STARTING_LENGTH = 0.1  # Of what is added, so that it changes little until it is found useful.


class Additions(nn.Module):
    """Scores a library's phrases against one further class: any phrase of the frozen bank.

    Its word table has a row for each of `stems`, of which those at `new_words` learn.
    """

    def __init__(
        self, base: Towers, stems: Ints, new_words: Ints, listed: PhraseBank, frozen: PhraseBank
    ) -> None:
        super().__init__()
        self._base, self._listed, self._frozen = base, listed, frozen
        self._listed_vectors, self._frozen_vectors = vectors_of(listed), vectors_of(frozen)
        self._new_stems = stems[new_words]
        old_rows = base.words.find(stems)
        self._old_vectors = torch.from_numpy(base.words.vectors(old_rows))  # Zeros for the new.
        self._new_rows = torch.zeros(len(stems), dtype=torch.int64)  # 0 for the old.
        self._new_rows[new_words] = torch.arange(1, len(new_words) + 1)
        self._new_salience = np.median(base.words.record_salience)
        salience = np.where(old_rows >= 0, base.words.record_salience[old_rows], self._new_salience)
        self._salience = torch.from_numpy(salience)

        starts = _short_vectors(len(new_words), base.size)
        self.new_vectors = nn.Parameter(torch.cat([torch.zeros(1, base.size), starts]))
        self.moves = nn.Parameter(_short_vectors(len(listed), base.size))

    def records(self, batch: RecordBatch) -> Tensor:
        """[records, size]: the frozen record tower's vectors, with the new words read."""
        distinct, places = torch.unique(batch.words, return_inverse=True)
        new = embedding(self._new_rows[distinct], self.new_vectors, padding_idx=0, sparse=True)
        feature_weights = torch.tensor(self._base.feature_weights)
        logits = self._salience[batch.words] + batch.features @ feature_weights
        pooled = pool(self._old_vectors[distinct] + new, places, logits, batch.owners, batch.size)
        hidden, bias, output = map(torch.tensor, self._base.record_layer)
        return normalize(pooled + relu(pooled @ hidden + bias) @ output)

    def phrases(self) -> Tensor:
        """[listed phrases, size]"""
        moves = embedding(torch.arange(len(self.moves)), self.moves, sparse=True)
        return normalize(self._listed_vectors + moves)

    def frozen_logits(self, record_vectors: Tensor) -> Tensor:
        """[records, 1]: the logit of all the frozen phrases together."""
        if not len(self._frozen):  # A finite logit, lest the loss be infinite.
            return torch.zeros(len(record_vectors), 1)
        logits = logits_of(record_vectors, self._frozen_vectors, self._frozen)
        return logits.logsumexp(1, keepdim=True)

    def log_probabilities(self, record_vectors: Tensor, frozen_logits: Tensor) -> Tensor:
        """[records, listed phrases + 1], where the last column is for the frozen phrases."""
        logits = logits_of(record_vectors, self.phrases(), self._listed)
        return torch.cat([logits, frozen_logits], dim=1).log_softmax(1)

    def word_table(self) -> WordTable:
        """The base's words, as they were, and the new ones."""
        old, count = self._base.words, len(self._new_stems)
        new = WordTable.of(
            self._new_stems,
            array_of(self.new_vectors[1:]),
            np.full(count, self._new_salience, np.float32),
            np.full(count, np.median(old.phrase_salience), np.float32),
        )
        order = np.concatenate([old.stems, new.stems]).argsort()
        pairs = zip(old.arrays().values(), new.arrays().values(), strict=True)
        return WordTable(*(np.concatenate(pair)[order] for pair in pairs))


def vectors_of(bank: PhraseBank) -> Tensor:
    return torch.from_numpy(bank.vectors_of(np.arange(len(bank))))


def logits_of(record_vectors: Tensor, phrase_vectors: Tensor, bank: PhraseBank) -> Tensor:
    """[records, phrases]: the scores that a bank with these vectors ranks its phrases by."""
    priors = torch.tensor(bank.priors)
    return torch.addmm(priors, record_vectors / bank.temperature, phrase_vectors.T)


def _short_vectors(count: int, size: int) -> Tensor:
    return _STARTING_LENGTH * normalize(torch.randn(count, size))
