"""The phrases that the decoder wrote or the subject head named, for a batch of windows."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from model.arrays import Flags, Floats, Ints, group
from model.decoding.backend import Encoding
from model.decoding.search import Chances, Endings, Plan
from model.inputs.source import Sources
from model.text.phrases import LONGEST_PHRASE, phrase_hashes, runs_of
from model.vocabulary.vocabulary import CONTROLS, Vocabulary

UNSEEN_SUBJECT = -9.0  # The logit of a phrase that the subject head did not put forward.


class Written(NamedTuple):
    """The phrases in the endings of one search."""

    owners: Ints  # [phrases]: the window of each
    table: Ints  # [phrases, LONGEST_PHRASE]
    masses: Chances  # [phrases]: the probability of the sequences that hold each


class Suggestions(NamedTuple):
    """Each phrase once for each window that it was suggested for."""

    owners: Ints
    hashes: Ints
    table: Ints  # All zeros for a subject that the decoder did not write.
    masses: Chances
    logits: Floats  # The subject head's.

    def chosen(self, rows: Ints | Flags) -> "Suggestions":
        return Suggestions._make(part[rows] for part in self)


def written(endings: Endings, plan: Plan, sources: Sources, vocabulary: Vocabulary) -> Written:
    chances, symbols = endings.chances.ravel(), endings.sequences.ravel()
    _, count, depth = endings.sequences.shape
    # Every sequence has a control symbol after it, so the edges of runs of words come in pairs.
    starts, stops = np.diff(symbols >= CONTROLS, prepend=False).nonzero()[0].reshape(-1, 2).T
    short = stops - starts <= LONGEST_PHRASE
    starts, stops = starts[short], stops[short]
    stems = _stems_of(endings.sequences, sources, vocabulary)
    table, holders = runs_of(stems, stops - 1, stops - starts), starts // depth
    hashes = phrase_hashes(table)
    once = group(hashes, holders).firsts  # A sequence that repeats a phrase counts once.
    owners = holders[once] // count
    phrases = group(hashes[once], owners)
    masses, owners = phrases.totals(chances[holders[once]]), owners[phrases.firsts]
    if plan.dividers:  # The beam covers a sliver of all lists, so shares say more than raw values.
        masses = masses / endings.chances.sum(1)[owners]
    return Written(owners, table[once[phrases.firsts]], masses)


def merge(searches: Sequence[Written], encoding: Encoding, vocabulary: Vocabulary) -> Suggestions:
    """A phrase that several searches found keeps its greatest mass."""
    owners, table, masses = map(np.concatenate, zip(*searches, strict=True))
    hashes, count, logits = phrase_hashes(table), len(table), np.empty(0, np.float32)
    if encoding.subject_ids is not None and encoding.subject_logits is not None:
        windows, top = encoding.subject_ids.shape
        owners = np.append(owners, np.arange(windows).repeat(top))
        hashes = np.append(hashes, vocabulary.subjects[encoding.subject_ids])
        logits = encoding.subject_logits.ravel()
    phrases = group(hashes, owners)
    merged = Suggestions(
        owners=owners[phrases.firsts],
        hashes=hashes[phrases.firsts],
        table=np.zeros((len(phrases.keys), LONGEST_PHRASE), np.int64),
        masses=np.zeros(len(phrases.keys)),
        logits=np.full(len(phrases.keys), UNSEEN_SUBJECT, np.float32),
    )
    merged.table[phrases.of[:count]] = table
    np.maximum.at(merged.masses, phrases.of[:count], masses)
    merged.logits[phrases.of[count:]] = logits
    return merged


def _stems_of(symbols: Ints, sources: Sources, vocabulary: Vocabulary) -> Ints:
    """Of [batch, ...] symbols. Those past the vocabulary are positions in their window."""
    known, symbols = vocabulary.output_stems, symbols.reshape(len(symbols), -1)
    positions = symbols - len(known) + sources.layout.starts[:, None]
    copied = sources.tokens.stems.take(positions, mode="clip")
    return np.where(symbols < len(known), known.take(symbols, mode="clip"), copied).ravel()
