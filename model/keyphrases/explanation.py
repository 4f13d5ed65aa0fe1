"""Which words of a window speak for a given phrase."""

from collections.abc import Sequence

import numpy as np

from model.arrays import Floats, Ints, Ragged
from model.decoding.proposer import Proposer
from model.text.phrases import table_of_tuples
from model.text.tokens import PhraseFinder, Stems, Tokens
from model.text.words import Kind
from model.towers.towers import Towers
from model.vocabulary.vocabulary import END, MARKER, UNKNOWN, Vocabulary

_SHARPNESS = 5.0  # A word whose cosine with the phrase is higher by 0.2 weighs e times as much.


def word_weights(proposer: Proposer, window: Tokens, phrases: Sequence[Stems]) -> Floats:
    """[phrases, tokens]: how much each token speaks for each phrase, as shares of 1."""
    if towers := proposer.vocabulary.towers:
        return _by_meaning(towers, window, phrases)
    return _by_attention(proposer, window, phrases)


def _by_meaning(towers: Towers, window: Tokens, phrases: Sequence[Stems]) -> Floats:
    """A word counts by its nearness to the phrase and by its part in the record's vector. The
    phrase's own words count in full, even those that the towers do not know."""
    table = table_of_tuples(phrases)
    _, firsts = np.unique(window.stems, return_index=True)  # A word is shown where it first stands.
    firsts = firsts[window.kinds[firsts] <= int(Kind.INTEGER)]
    stems, shares = window.stems[firsts], towers.token_weights(window)[firsts]
    cosines = towers.phrase_vectors(table) @ towers.word_vectors(stems).T  # [phrases, words]
    nearness = np.exp(_SHARPNESS * (cosines.clip(max=1) - 1))
    salience = np.sqrt(shares / max(shares.max(initial=0), 1e-9))
    is_own = (table[:, :, None] == stems).any(1)
    weights = np.zeros((len(phrases), len(window)), np.float32)
    weights[:, firsts] = np.where(is_own, 1, nearness * salience)
    return _shares(weights)


def _by_attention(proposer: Proposer, window: Tokens, phrases: Sequence[Stems]) -> Floats:
    """The decoder's mean attention after each word of the phrase (the paper's Figure 3).

    Its first step is the same for all phrases, so a present phrase's own place stands in for it.
    """
    backend = proposer.backend
    finder = PhraseFinder(window)
    batch = proposer.read([window]).batch
    absent_opener = MARKER if proposer.architecture.split_decoding else END
    total = np.zeros((len(phrases), len(window)), np.float32)
    fed = []  # The decoder's inputs for all the phrases, end to end.
    for row, stems in enumerate(phrases):
        if (first := finder.first(stems)) is not None:
            total[row, first] = 1
        fed.append(absent_opener if first is None else END)
        fed += [_symbol(stem, window, batch.symbols[0], proposer.vocabulary) for stem in stems]
    layout = Ragged(np.array([1 + len(stems) for stems in phrases]))
    encoding, lengths = backend.encode(batch), layout.lengths[:, None]
    state, parents = encoding.state, np.zeros((1, len(phrases)), np.int64)
    for number, previous in enumerate(layout.padded(np.array(fed)).T):
        step = backend.step(
            encoding.memory, state, parents, previous[None].copy(), top=1, copy_only=True
        )
        if number > 0:
            total += backend.fetch(step.attention)[0] * (number < lengths)
        state, parents = step.state, np.arange(len(phrases))[None]
    return _shares(total * (window.kinds <= int(Kind.INTEGER)))  # Stop words and marks say nothing.


def _shares(weights: Floats) -> Floats:
    weights /= np.maximum(weights.sum(1, keepdims=True), 1e-9)
    return weights


def _symbol(stem: int, window: Tokens, symbols: Ints, vocabulary: Vocabulary) -> int:
    """The decoder's symbol for a stem: the window's if it is there, else the vocabulary's."""
    if len(in_window := np.flatnonzero(window.stems == stem)):
        return int(symbols[in_window[0]])
    in_outputs = np.flatnonzero(vocabulary.output_stems == stem)
    return int(in_outputs[0]) if len(in_outputs) else UNKNOWN
