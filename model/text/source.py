"""A window of tokens as the numbers that the encoder reads."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from model.text.features import Counts, Floats, first_and_count, phrase_features, token_features
from model.text.lanes import lay_out_lanes
from model.text.spans import Spans, find_spans
from model.text.tokens import Ints, Tokens
from model.text.vocabulary import UNKNOWN, Vocabulary


@dataclass(frozen=True, slots=True)
class Source:
    tokens: Tokens
    spans: Spans
    words: Ints  # [tokens]: input ids
    features: Ints  # [tokens, token features]
    firsts: Ints  # [tokens]: the first position of the same symbol
    symbols: Ints  # [tokens]: ids in the extended vocabulary of section 4.4
    phrase_features: Floats  # [phrases, phrase features]


def read_source(
    tokens: Tokens, vocabulary: Vocabulary, usage_of: Callable[[Ints], Counts] | None = None
) -> Source:
    """`usage_of` replaces the lexicon's counts, so that training can hide a record's own labels."""
    spans = find_spans(tokens)
    usage = (usage_of or vocabulary.lexicon.counts_of)(spans.hashes)
    words = vocabulary.input_ids(tokens.words)
    identities = vocabulary.identities(tokens)
    firsts, _ = first_and_count(identities)
    outputs = vocabulary.output_ids(identities)
    return Source(
        tokens=tokens,
        spans=spans,
        words=words,
        features=token_features(tokens, vocabulary.rarity[words], spans, usage),
        firsts=firsts,
        symbols=np.where(outputs == UNKNOWN, len(vocabulary.outputs) + firsts, outputs),
        phrase_features=phrase_features(tokens, spans, usage),
    )


class SourceBatch(NamedTuple):
    """Sources padded to one length. The names are those of the graphs' inputs."""

    lengths: Ints  # [batch]
    words: Ints  # [batch, tokens]
    endings: Ints  # [batch, tokens]
    features: Ints  # [batch, tokens, token features]
    firsts: Ints  # [batch, tokens]
    symbols: Ints  # [batch, tokens]
    lanes: Ints  # [2, lanes, steps]
    places: Ints  # [batch, tokens, 2]
    span_starts: Ints  # [batch, spans]
    span_lasts: Ints  # [batch, spans]
    span_features: Floats  # [batch, spans, phrase features]


def batch_sources(sources: Sequence[Source], segment_tokens: int) -> SourceBatch:
    lengths = [len(source.tokens) for source in sources]
    lanes, places = lay_out_lanes(lengths, segment_tokens)
    return SourceBatch(
        lengths=np.array(lengths, np.int64),
        words=pad([source.words for source in sources], UNKNOWN),
        endings=pad([source.tokens.endings for source in sources]),
        features=pad([source.features for source in sources]),
        firsts=pad([source.firsts for source in sources]),
        symbols=pad([source.symbols for source in sources], UNKNOWN),
        lanes=lanes,
        places=places,
        span_starts=pad([source.spans.starts for source in sources]),
        span_lasts=pad([source.spans.lasts for source in sources]),
        span_features=pad([source.phrase_features[source.spans.phrases] for source in sources]),
    )


def pad(arrays: Sequence[NDArray[Any]], filler: int = 0) -> NDArray[Any]:
    """Stacks arrays that differ in their first dimension, which is never left empty."""
    longest = max(1, *map(len, arrays))
    stack = np.full((len(arrays), longest, *arrays[0].shape[1:]), filler, arrays[0].dtype)
    for row, array in zip(stack, arrays, strict=True):
        row[: len(array)] = array
    return stack
