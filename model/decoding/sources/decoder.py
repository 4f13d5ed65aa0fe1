"""The phrases that the decoder writes, with the probability that it gives each."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from model.arrays import Ints, group, values_at
from model.decoding.candidates import Evidence, Phrases
from model.decoding.search import Chances, Endings, Plan
from model.inputs.source import Sources
from model.text.phrases import LONGEST_PHRASE, phrase_hashes, runs_of
from model.vocabulary.vocabulary import CONTROLS, Vocabulary


class DecodedPhrases(NamedTuple):
    """The phrases in the endings of one search."""

    phrases: Phrases
    masses: Chances  # [phrases]: the probability of the sequences that hold each


class DecoderSource:
    """Proposes what the searches found. A phrase found by several keeps its greatest mass."""

    def __init__(self, searches: Sequence[DecodedPhrases]) -> None:
        found = Phrases.joined([search.phrases for search in searches])
        self._groups = group(found.hashes, found.owners)
        self.proposed = found[self._groups.firsts]
        self._masses = np.zeros(len(self.proposed))
        np.maximum.at(self._masses, self._groups.of, np.concatenate([s.masses for s in searches]))

    def evidence(self, phrases: Phrases) -> Evidence:
        masses = values_at(self._masses, self._groups.find(phrases.hashes, phrases.owners), 0)
        logits = np.log((masses + 1e-3) / (1.05 - masses))  # Finite for masses of 0 and 1 too.
        return {"decoder_logit": logits / 2, "decoder_mass": masses, "decoder_wrote": masses > 0}


def decoded_phrases(
    endings: Endings, plan: Plan, sources: Sources, vocabulary: Vocabulary
) -> DecodedPhrases:
    """Cuts the sequences that a search ended with into their phrases."""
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
    return DecodedPhrases(Phrases.of(owners, table[once[phrases.firsts]]), masses)


def _stems_of(symbols: Ints, sources: Sources, vocabulary: Vocabulary) -> Ints:
    """The stems of [batch, ...] symbols. Those past the vocabulary are positions in a window."""
    known, symbols = vocabulary.output_stems, symbols.reshape(len(symbols), -1)
    positions = symbols - len(known) + sources.layout.starts[:, None]
    copied = sources.tokens.stems.take(positions, mode="clip")
    return np.where(symbols < len(known), known.take(symbols, mode="clip"), copied).ravel()
