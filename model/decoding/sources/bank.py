"""The phrases of the bank that the towers put nearest to each window."""

import numpy as np

from model.arrays import Floats, values_at
from model.decoding.candidates import Evidence, Phrases
from model.decoding.sources.vectors import PhraseVectors
from model.towers.towers import Towers
from model.towers.vectors import unit

NEAREST = 32
_CONSENSUS = 16  # So many of the nearest phrases say what field a record is in.


class BankSource:
    """Proposes the bank's nearest phrases, and weighs any phrase by its fit to the topic."""

    def __init__(self, towers: Towers, record_vectors: Floats, vectors: PhraseVectors) -> None:
        self._vectors = vectors
        self._towers, self._records, bank = towers, record_vectors, towers.bank
        ids, cosines = bank.nearest(record_vectors, NEAREST)  # [windows, nearest]
        placed = np.flatnonzero(record_vectors.any(1))  # A text with no known word is near nothing.
        owners, nearest = placed.repeat(ids.shape[1]), ids[placed].ravel()
        self.proposed = Phrases(owners, bank.table[nearest], bank.hashes[nearest])
        scores = cosines / bank.temperature + bank.priors[ids]
        self._log_totals = np.logaddexp.reduce(scores, axis=1, initial=-20)
        self._best_cosines = cosines.max(1, initial=0)
        self._consensus = unit(bank.vectors_of(ids[:, :_CONSENSUS]).sum(1))

    def evidence(self, phrases: Phrases) -> Evidence:
        bank, owners = self._towers.bank, phrases.owners
        ids = bank.index.find(phrases.hashes)
        banked = ids >= 0
        vectors = self._vectors.of(phrases)
        cosines = np.einsum("ij,ij->i", vectors, self._records[owners])
        scores = cosines / bank.temperature + values_at(bank.priors, ids, 0)
        logits = np.maximum(scores - self._log_totals[owners], -12)
        by_authors = values_at(bank.counts.by_authors, ids, 0)
        return {
            "bank_logit": logits,
            "bank_share": np.exp(logits.clip(max=0) / 2),
            "in_bank": banked,
            "cosine": 2 * cosines,
            "best_cosine": 2 * self._best_cosines[owners],
            "consensus_cosine": 2 * np.einsum("ij,ij->i", vectors, self._consensus[owners]),
            "log_by_authors": np.log1p(by_authors) / 4,
            "log_as_heading": np.log1p(values_at(bank.counts.as_heading, ids, 0)) / 4,
            "absent_share": (values_at(bank.counts.when_absent, ids, 0) + 0.5) / (by_authors + 1),
        }
