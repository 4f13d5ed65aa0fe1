"""Where the decoder looks while it writes a given phrase (the paper's Figure 3)."""

from collections.abc import Sequence

import numpy as np

from model.arrays import Floats, Ints, Ragged
from model.decoding.proposer import Proposer
from model.text.tokens import PhraseFinder, Stems, Tokens
from model.vocabulary.vocabulary import END, MARKER, UNKNOWN, Vocabulary


def attention_for(proposer: Proposer, window: Tokens, phrases: Sequence[Stems]) -> Floats:
    """[phrases, tokens]: the mean over each phrase's words, written first in its list."""
    backend, finder, batch = proposer.backend, PhraseFinder(window), proposer.read([window]).batch
    absent_opener = MARKER if proposer.architecture.split_decoding else END
    fed = []
    for stems in phrases:
        fed.append(absent_opener if finder.first(stems) is None else END)
        fed += [_symbol(stem, window, batch.symbols[0], proposer.vocabulary) for stem in stems[:-1]]
    layout = Ragged(np.array([len(stems) for stems in phrases]))
    encoding, lengths = backend.encode(batch), layout.lengths[:, None]
    state, parents = encoding.state, np.zeros((1, len(phrases)), np.int64)
    total = np.zeros((len(phrases), len(window)), np.float32)
    for number, previous in enumerate(layout.padded(np.array(fed)).T):
        step = backend.step(encoding.memory, state, parents, previous[None].copy(), 1, True)
        total += backend.fetch(step.attention)[0] * (number < lengths) / lengths
        state, parents = step.state, np.arange(len(phrases))[None]
    return total


def _symbol(stem: int, window: Tokens, symbols: Ints, vocabulary: Vocabulary) -> int:
    if len(in_window := np.flatnonzero(window.stems == stem)):
        return int(symbols[in_window[0]])
    return int(next(iter(np.flatnonzero(vocabulary.output_stems == stem)), UNKNOWN))
