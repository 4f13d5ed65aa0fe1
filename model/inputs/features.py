"""Hints that a small network would need far more records to work out for itself."""

import numpy as np
from numpy.typing import NDArray

from model.arrays import Floats, Groups, Ints, Ragged, group
from model.inputs.spans import Spans
from model.text.phrases import LONGEST_PHRASE
from model.text.tokens import Gap, Tokens
from model.text.words import HASH_BASE, Shape
from model.vocabulary.lexicon import Lexicon

Counts = NDArray[np.int32]

RARITY_BUCKETS = 12
_COUNT_EDGES = np.array([2, 3, 4, 6, 9])
_POSITION_EDGES = np.array([2, 5, 10, 16, 25, 40, 65, 100, 150, 220])
_SHARE_EDGES = np.array([1e-6, 0.01, 0.03, 0.06, 0.12, 0.2, 0.35, 0.5])

# The number of buckets of each token feature, in the order of `token_features`.
_BUCKETS = [
    *(2, 2, 2),
    *[len(_COUNT_EDGES) + 1] * 3,
    *(RARITY_BUCKETS, len(_POSITION_EDGES) + 1, len(Shape), len(Gap), len(Gap)),
    *[len(_SHARE_EDGES) + 1] * 3,
]
_OFFSETS: Ints = np.cumsum([0, *_BUCKETS[:-1]])
TOKEN_FEATURES, TOKEN_FEATURE_VALUES = len(_BUCKETS), sum(_BUCKETS)
PHRASE_FEATURES = LONGEST_PHRASE + 10


def token_features(
    tokens: Tokens,
    layout: Ragged,
    stems: Groups,
    rarity: NDArray[np.uint8],
    spans: Spans,
    usage: Counts,
) -> Ints:
    """[tokens, TOKEN_FEATURES]: for each feature, its row in one shared table of embeddings."""
    in_title, first = tokens.in_title, stems.firsts[stems.of]
    second = layout.columns.nonzero()[0]  # Of each pair of neighbours in a window.
    pairs = group(tokens.stems[second - 1] * HASH_BASE + tokens.stems[second], layout.rows[second])
    columns = np.zeros((TOKEN_FEATURES, len(tokens)), np.int64)
    columns[0] = in_title
    columns[1] = in_title[first]
    columns[2] = first < np.arange(len(tokens))
    columns[3] = _repeats(stems)
    columns[4, second] = columns[5, second - 1] = _repeats(pairs)
    columns[6] = rarity
    columns[7] = _POSITION_EDGES.searchsorted(layout.columns, "right")
    columns[8] = tokens.shapes
    columns[9] = tokens.gaps
    columns[10, second - 1] = tokens.gaps[second]
    # How readily authors list the word alone, a phrase that it opens, and one that it closes.
    share = _SHARE_EDGES.searchsorted(_listed_share(usage))[spans.phrases.of]
    alone = spans.lengths == 1
    columns[11, spans.starts[alone]] = share[alone]
    np.maximum.at(columns[12], spans.starts, share * ~alone)
    np.maximum.at(columns[13], spans.lasts, share * ~alone)
    return columns.T + _OFFSETS


def phrase_features(tokens: Tokens, layout: Ragged, spans: Spans, usage: Counts) -> Floats:
    """[phrases, PHRASE_FEATURES], each near the range 0 to 1."""
    starts, lengths = spans.starts[spans.phrases.firsts], spans.lengths[spans.phrases.firsts]
    features = np.zeros((PHRASE_FEATURES, len(starts)), np.float32)
    features[0] = np.log(spans.phrases.sizes, dtype=np.float32)
    features[1] = tokens.in_title[starts]
    features[2] = np.log1p(layout.columns[starts], dtype=np.float32) / 4
    features[3:5] = _enclosure(len(tokens), spans)
    features[5:8] = np.log1p(usage.T, dtype=np.float32) / 4
    features[8] = usage[:, Lexicon.LISTED] > 0
    features[9] = np.sqrt(_listed_share(usage)) * 2
    features[9 + lengths, np.arange(len(starts))] = 1
    return features.T


def _repeats(groups: Groups) -> Ints:
    return _COUNT_EDGES.searchsorted(groups.sizes, "right")[groups.of]


def _listed_share(usage: Counts) -> NDArray[np.float64]:
    """Of the records that contain a phrase, about how many list it."""
    known = usage[:, Lexicon.LISTED] > 0
    return np.divide(usage[:, Lexicon.LISTED_PRESENT] + 0.3 * known, usage[:, Lexicon.SEEN] + 2)


def _enclosure(size: int, spans: Spans) -> Floats:
    """[2, phrases]: how often a repeated phrase is the tail, and the head, of one longer phrase.

    Near 1 it is a fragment, as "vector machine" is of "support vector machine".
    """
    repeats = np.zeros((LONGEST_PHRASE + 2, size + 1), np.float32)  # [length, start]
    phrases = spans.phrases
    repeats[spans.lengths, spans.starts] = phrases.sizes[phrases.of] - 1
    shares = np.zeros((2, len(spans.hashes)), np.float32)
    for share, starts in zip(shares, (spans.starts - 1, spans.starts), strict=True):
        np.maximum.at(share, phrases.of, repeats[spans.lengths + 1, starts])
    return np.divide(shares, np.maximum(phrases.sizes - 1, 1), dtype=np.float32)
