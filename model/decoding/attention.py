"""Where the decoder looks while it writes a given phrase (the paper's Figure 3)."""

from collections.abc import Sequence

import numpy as np

from model.decoding.candidates import Stems
from model.decoding.proposer import Proposer
from model.text.features import Floats
from model.text.source import Source, batch_sources, pad
from model.text.tokens import PhraseFinder
from model.text.vocabulary import END, MARKER, UNKNOWN, Vocabulary


def attention_for(proposer: Proposer, source: Source, phrases: Sequence[Stems]) -> Floats:
    """[phrases, tokens]: the mean over each phrase's words, written first in its list."""
    runtime, finder = proposer.runtime, PhraseFinder(source.tokens)
    absent_opener = MARKER if proposer.architecture.split_decoding else END
    rows = []
    for stems in phrases:
        opener = absent_opener if finder.first(stems) is None else END
        symbols = [_symbol(stem, source, proposer.vocabulary) for stem in stems[:-1]]
        rows.append(np.array([opener, *symbols]))
    lengths = np.array([[len(stems)] for stems in phrases])
    encoding = runtime.encode(batch_sources([source], proposer.architecture.segment_tokens))
    state, parents = encoding.state, np.zeros((1, len(phrases)), np.int64)
    total = np.zeros((len(phrases), len(source.tokens)), np.float32)
    for number, previous in enumerate(pad(rows).T):
        step = runtime.step(encoding.memory, state, parents, previous[None].copy(), 1, True)
        total += runtime.fetch(step.attention)[0] * (number < lengths) / lengths
        state, parents = step.state, np.arange(len(phrases))[None]
    return total


def _symbol(stem: int, source: Source, vocabulary: Vocabulary) -> int:
    if len(in_source := np.flatnonzero(source.tokens.stems == stem)):
        return int(source.symbols[in_source[0]])
    return int(next(iter(np.flatnonzero(vocabulary.output_stems == stem)), UNKNOWN))
