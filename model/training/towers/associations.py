"""Counts which phrases of the bank are listed with which words, and with which other phrases."""

from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, csr_array

from model.arrays import Floats, Ints
from model.towers.associations import Associations
from model.towers.bags import BagFeature
from model.towers.towers import Towers
from model.training.towers import selection
from model.training.towers.corpus import Corpus, Rows
from model.training.towers.settings import TowerSettings

_PHRASES_PER_WORD, _PHRASES_PER_PHRASE = 20, 12
_SMOOTHING = 8.0  # Labels added to each cue's total, so that one record is weak evidence.


class _Table(NamedTuple):
    """Associations in a form that can be summed."""

    strengths: csr_array  # [cues, phrases]
    totals: Floats  # [cues]


def with_associations(
    towers: Towers, corpus: Corpus, settings: TowerSettings, base: Towers | None = None
) -> Towers:
    """Gives the towers a corpus's associations, beside those of a `base` that they grew from.

    A cue's total includes the base's, so a few new records hardly change what a common word says.
    """
    bank, texts, labels = towers.bank, corpus.texts, corpus.labels
    word_count = len(towers.words.stems)
    ids = bank.find(corpus.stems[corpus.phrase_words])[labels.phrases]
    rows = towers.words.find(corpus.stems)[texts.words]
    is_repeated = texts.features[:, BagFeature.LOG_BODY_COUNT] > np.log1p(1.5)
    is_prominent = is_repeated | (texts.features[:, BagFeature.IN_TITLE] > 0)
    listed = _by_record(labels.rows, ids, selection.label_weights(corpus, settings), len(bank))
    with_words = _by_record(texts.rows, rows, is_prominent, word_count).T @ listed
    with_phrases = (_by_record(labels.rows, ids, ids >= 0, len(bank)).T @ listed).tocoo()
    with_phrases.data[with_phrases.row == with_phrases.col] = 0

    by_word, by_phrase = _empty(word_count, len(bank)), _empty(len(bank), len(bank))
    if base and base.by_word and base.by_phrase:
        new_rows, new_ids = towers.words.find(base.words.stems), bank.find(base.bank.table)
        by_word = _renumbered(base.by_word, new_rows, new_ids, by_word.strengths.shape)
        by_phrase = _renumbered(base.by_phrase, new_ids, new_ids, by_phrase.strengths.shape)
    counts = np.exp(bank.priors / selection.PRIOR_POWER)
    shares = counts / counts.sum()
    return replace(
        towers,
        by_word=_strongest(_added(by_word, with_words.tocoo(), shares), _PHRASES_PER_WORD),
        by_phrase=_strongest(_added(by_phrase, with_phrases, shares), _PHRASES_PER_PHRASE),
    )


def _by_record(layout: Rows, columns: Ints, values: NDArray[Any], width: int) -> csr_array:
    """[records, width], from a column and a value for each item. The column -1 is dropped."""
    count = len(layout.lengths)
    kept = (columns >= 0) & (values > 0)
    cells = (np.arange(count).repeat(layout.lengths)[kept], columns[kept])
    return csr_array((values[kept].astype(np.float32), cells), shape=(count, width))


def _empty(cues: int, phrases: int) -> _Table:
    return _Table(csr_array((cues, phrases), dtype=np.float32), np.zeros(cues, np.float32))


def _renumbered(old: Associations, new_cues: Ints, new_ids: Ints, shape: tuple[int, int]) -> _Table:
    """The base's associations, given the place that each of its cues and phrases has now."""
    cues, ids, strengths = old.follow(np.arange(len(old.totals)))
    totals = np.zeros(shape[0], np.float32)
    totals[new_cues] = old.totals
    return _Table(csr_array((strengths, (new_cues[cues], new_ids[ids])), shape=shape), totals)


def _added(table: _Table, counts: coo_array, usual_shares: Floats) -> _Table:
    """Adds the strengths of these [cues, phrases] counts of labels."""
    totals = table.totals + counts.sum(axis=1)
    shares = counts.data / (totals[counts.row] + _SMOOTHING)
    lifts = np.maximum(shares / usual_shares[counts.col], 1)
    strengths = csr_array((shares * np.log(lifts), counts.coords), shape=counts.shape)
    return _Table(table.strengths + strengths, totals)


def _strongest(table: _Table, most: int) -> Associations:
    """Keeps the `most` strongest phrases of each cue."""
    pairs, (cue_count, phrase_count) = table.strengths.tocoo(), table.strengths.shape
    order = np.lexsort((-pairs.data, pairs.row))
    cues = pairs.row[order]
    kept = order[np.arange(len(cues)) - cues.searchsorted(cues) < most]
    return Associations(
        starts=pairs.row[kept].searchsorted(np.arange(cue_count + 1)).astype(np.int32),
        phrases=pairs.col[kept].astype(np.min_scalar_type(phrase_count)),
        strengths=pairs.data[kept].astype(np.float16),
        totals=table.totals.astype(np.float32),
    )
