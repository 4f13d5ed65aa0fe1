"""Trains both towers from the start, by contrast with the other labels of a batch."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import embedding, normalize

from model.arrays import Flags, Ints
from model.training.towers.batches import LabelBatch, Sampler
from model.training.towers.corpus import Corpus
from model.training.towers.network import TowerNetwork
from model.training.towers.optimiser import RowAdagrad
from model.training.towers.settings import TowerSettings


class TowerTrainer:
    """Fits a network, and a vector of its own for each of the phrases that recur."""

    def __init__(
        self,
        network: TowerNetwork,
        corpus: Corpus,
        word_rows: Ints,
        recurs: Flags,
        settings: TowerSettings,
    ) -> None:
        self._network, self._settings = network, settings
        self._sampler = Sampler(corpus, word_rows, settings)
        self._table = word_rows[corpus.phrase_words]  # [phrases, LONGEST_PHRASE]
        all_words_known = ((self._table > 0) == (corpus.phrase_words > 0)).all(axis=1)
        self._usable = recurs | all_words_known
        self._own_rows = np.where(recurs, recurs.cumsum() - 1, -1)  # [phrases]
        self._own = nn.Parameter(torch.zeros(int(recurs.sum()), settings.size))

    def fit(self, report: Callable[[str], None]) -> None:
        network, settings = self._network, self._settings
        layers = [weights for weights in network.parameters() if weights is not network.words]
        adam = torch.optim.Adam(layers, settings.learning_rate, fused=True)
        tables = [
            RowAdagrad(network.words, settings.word_rate),
            RowAdagrad(self._own, settings.own_rate),
        ]
        for epoch in range(settings.epochs):
            batches, total_loss, total_weight = self._sampler.epoch(), 0.0, 0.0
            for number, records in enumerate(batches):
                labels = self._sampler.labels(records, self._usable)
                if not len(labels.phrases):
                    continue
                loss = self._loss(records, labels)
                torch.autograd.backward(loss)
                progress = (epoch + number / len(batches)) / settings.epochs
                rate_factor = min(1, 2 * (1 - progress))  # Falls to 0 over the second half.
                adam.param_groups[0]["lr"] = settings.learning_rate * rate_factor
                adam.step()
                adam.zero_grad()
                for table in tables:
                    table.step(rate_factor)
                total_loss += loss.item()
                total_weight += labels.weights.sum().item()
            mean_loss = total_loss / max(total_weight, 1)
            report(f"towers: epoch {epoch + 1} of {settings.epochs}, loss {mean_loss:.3f}")

    def phrase_vectors(self, phrases: Ints, own_dropout: float = 0) -> Tensor:
        """[phrases, size] for phrases of the corpus, with their own vectors added."""
        composed = self._network.phrases(torch.from_numpy(self._table[phrases]))
        own_rows = self._own_rows[phrases]
        kept = self._sampler.chance.random(len(phrases)) >= own_dropout
        with_own = np.flatnonzero(kept & (own_rows >= 0))
        own = embedding(torch.from_numpy(own_rows[with_own]), self._own, sparse=True)
        return normalize(composed.index_add(0, torch.from_numpy(with_own), own))

    def _loss(self, records: Ints, labels: LabelBatch) -> Tensor:
        """The summed cross-entropy of picking each record's labels from all of the batch's.

        A phrase competes as often as the batch lists it. So `cosine / temperature` learns how
        much likelier the record makes the phrase, and nothing of how common the phrase is.
        """
        record_vectors = self._network.records(self._sampler.records(records))
        phrase_vectors = self.phrase_vectors(labels.phrases, self._settings.own_dropout)
        repeats = torch.bincount(labels.columns, labels.weights)  # [phrases]
        scaled = record_vectors / self._settings.temperature
        logits = torch.addmm(repeats.log(), scaled, phrase_vectors.T)  # [records, phrases]
        return -(logits.log_softmax(1)[labels.owners, labels.columns] * labels.weights).sum()
