"""Draws batches of records, with some of their text hidden, and gathers their labels."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from model.arrays import Flags, Ints
from model.towers.bags import BagFeature
from model.training.towers.corpus import Corpus
from model.training.towers.network import RecordBatch
from model.training.towers.settings import TowerSettings

_FEWEST_BATCHES = 8  # In an epoch, so that a small corpus gets enough steps.


class LabelBatch(NamedTuple):
    """Which record lists which of a batch's distinct phrases."""

    phrases: Ints  # [phrases], of the corpus
    owners: Tensor  # [labels]: the record's place in the batch
    columns: Tensor  # [labels]: the phrase's place in `phrases`
    weights: Tensor  # [labels]


class Sampler:
    """Makes a corpus's batches, the same ones for the same seed.

    `word_rows` gives each word of the corpus its row in the word table, or 0 if it has none.
    """

    def __init__(self, corpus: Corpus, word_rows: Ints, settings: TowerSettings) -> None:
        self._corpus, self._word_rows, self._settings = corpus, word_rows, settings
        self._weights = corpus.record_weights(settings.file_weights)
        self.chance = np.random.default_rng(settings.seed)

    def epoch(self) -> list[Ints]:
        """Shuffled batches, in which a record is expected as many times as its file's weight."""
        copies = (self._weights + self.chance.random(len(self._weights))).astype(np.int64)
        records = self.chance.permutation(np.arange(len(copies)).repeat(copies))
        count = max(_FEWEST_BATCHES, round(len(records) / self._settings.batch_size))
        return [batch for batch in np.array_split(records, count) if len(batch)]

    def records(self, records: Ints) -> RecordBatch:
        """Some records lose their body or their title, so that neither lack hints at a field."""
        texts, settings = self._corpus.texts, self._settings
        items, owners = texts.rows.select(records)
        words, features = self._word_rows[texts.words[items]], texts.features[items]
        features = features.astype(np.float32)
        in_title = features[:, BagFeature.IN_TITLE] > 0
        in_body = features[:, BagFeature.LOG_BODY_COUNT] > 0

        has_both = np.bincount(owners[in_title], minlength=len(records)) > 0
        has_both &= np.bincount(owners[in_body], minlength=len(records)) > 0
        draws = self.chance.random(len(records))
        title_only = has_both & (draws < settings.title_only_share)
        untitled = has_both & ~title_only & (draws > 1 - settings.untitled_share)
        features[title_only[owners], BagFeature.LOG_BODY_COUNT :] = 0
        features[untitled[owners], BagFeature.IN_TITLE] = 0

        kept = (in_title & ~untitled[owners]) | (in_body & ~title_only[owners])
        kept &= (words > 0) & (self.chance.random(len(words)) >= settings.word_dropout)
        arrays = (words[kept], features[kept], owners[kept])
        return RecordBatch(len(records), *map(torch.from_numpy, arrays))

    def labels(self, records: Ints, usable: Flags) -> LabelBatch:
        """The labels of these records, but for those whose phrase is not `usable`."""
        labels = self._corpus.labels
        items, owners = labels.rows.select(records)
        kept = usable[labels.phrases[items]]
        items, owners = items[kept], owners[kept]
        weights = np.where(labels.is_present[items], self._settings.present_weight, 1)
        phrases, columns = np.unique(labels.phrases[items], return_inverse=True)
        arrays = (owners, columns, weights.astype(np.float32))
        return LabelBatch(phrases, *map(torch.from_numpy, arrays))
