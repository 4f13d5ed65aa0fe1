"""Windows of tokens as the numbers that the encoder reads."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from model.arrays import Floats, Groups, Ints, Ragged, group
from model.inputs.features import Counts, phrase_features, token_features
from model.inputs.segments import lay_out_lanes
from model.inputs.spans import Spans, end_to_end, find_spans
from model.text.tokens import Tokens
from model.vocabulary.vocabulary import UNKNOWN, Vocabulary


class SourceBatch(NamedTuple):
    """Windows padded to one length. The names are those of the graphs' inputs."""

    lengths: Ints  # [batch]
    words: Ints  # [batch, tokens]: input ids
    endings: Ints  # [batch, tokens]
    features: Ints  # [batch, tokens, token features]
    firsts: Ints  # [batch, tokens]: the first position of the same symbol
    symbols: Ints  # [batch, tokens]: ids in the extended vocabulary of section 4.4
    lanes: Ints  # [2, lanes, steps]
    places: Ints  # [batch, tokens, 2]
    span_starts: Ints  # [batch, spans]
    span_lasts: Ints  # [batch, spans]
    span_features: Floats  # [batch, spans, phrase features]


@dataclass(frozen=True, slots=True)
class Sources:
    """The encoder's arrays, with the tokens, spans and features that they were made from."""

    windows: Sequence[Tokens]
    tokens: Tokens  # Those of all the windows, end to end.
    layout: Ragged
    stems: Groups  # The tokens, by window and stem.
    roots: Groups  # The tokens, by window and root.
    spans: Spans
    phrase_features: Floats  # [phrases, phrase features]
    batch: SourceBatch


def read_sources(
    windows: Sequence[Tokens],
    vocabulary: Vocabulary,
    segment_tokens: int,
    usage_of: Callable[[Spans], Counts] | None = None,
) -> Sources:
    """Turns windows into the encoder's arrays.

    `usage_of` replaces the lexicon's counts, so that training can hide a record's own labels.
    """
    tokens, layout = end_to_end(windows)
    stems, roots = group(tokens.stems, layout.rows), group(tokens.roots, layout.rows)
    spans = find_spans(tokens, layout)
    usage = usage_of(spans) if usage_of else vocabulary.lexicon.counts_of(spans.hashes)
    words, identities = vocabulary.input_ids(tokens.words), vocabulary.identities(tokens)
    alike = stems if vocabulary.by_stem else group(identities, layout.rows)
    firsts = layout.columns[alike.firsts][alike.of]
    outputs = vocabulary.output_ids(identities[alike.firsts])[alike.of]
    symbols = np.where(outputs == UNKNOWN, len(vocabulary.outputs) + firsts, outputs)
    token_table = token_features(tokens, layout, roots, vocabulary.rarity[words], spans, usage)
    phrase_table = phrase_features(tokens, layout, spans, usage)
    lanes, places = lay_out_lanes(layout.lengths.tolist(), segment_tokens)
    batch = SourceBatch(
        lengths=layout.lengths,
        words=layout.padded(words, UNKNOWN),
        endings=layout.padded(tokens.endings),
        features=layout.padded(token_table),
        firsts=layout.padded(firsts),
        symbols=layout.padded(symbols, UNKNOWN),
        lanes=lanes,
        places=places,
        span_starts=spans.layout.padded(layout.columns[spans.starts]),
        span_lasts=spans.layout.padded(layout.columns[spans.lasts]),
        span_features=spans.layout.padded(phrase_table.take(spans.phrases.of, axis=0)),
    )
    return Sources(windows, tokens, layout, stems, roots, spans, phrase_table, batch)
