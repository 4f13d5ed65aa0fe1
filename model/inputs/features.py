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

# Each token feature with its number of buckets. Stored weights depend on the order.
_BUCKETS = {
    "in_title": 2,
    "word_is_in_title": 2,
    "seen_before": 2,
    "word_repeats": len(_COUNT_EDGES) + 1,
    "pair_with_previous_repeats": len(_COUNT_EDGES) + 1,
    "pair_with_next_repeats": len(_COUNT_EDGES) + 1,
    "rarity": RARITY_BUCKETS,
    "position": len(_POSITION_EDGES) + 1,
    "shape": len(Shape),
    "gap_before": len(Gap),
    "gap_after": len(Gap),
    "listed_alone": len(_SHARE_EDGES) + 1,
    "opens_listed_phrase": len(_SHARE_EDGES) + 1,
    "closes_listed_phrase": len(_SHARE_EDGES) + 1,
}
_OFFSETS: Ints = np.cumsum([0, *_BUCKETS.values()])[:-1]
TOKEN_FEATURES, TOKEN_FEATURE_VALUES = len(_BUCKETS), sum(_BUCKETS.values())

# The span head's inputs, which are also evidence for the ranker. Here too the order is stored.
PHRASE_FEATURE_NAMES = (
    "log_occurrences",
    "first_in_title",
    "log_first_position",
    "tail_of_longer",
    "head_of_longer",
    "log_listed",
    "log_listed_present",
    "log_seen",
    "ever_listed",
    "listed_share",
    *(f"length_{length}" for length in range(1, LONGEST_PHRASE + 1)),
)
PHRASE_FEATURES = len(PHRASE_FEATURE_NAMES)


def token_features(
    tokens: Tokens,
    layout: Ragged,
    roots: Groups,
    rarity: NDArray[np.uint8],
    spans: Spans,
    usage: Counts,
) -> Ints:
    """[tokens, TOKEN_FEATURES]: for each feature, its row in one shared table of embeddings."""
    table = np.zeros((TOKEN_FEATURES, len(tokens)), np.int64)
    feature = dict(zip(_BUCKETS, table, strict=True))  # Views, so writing to one fills the table.

    in_title, first = tokens.in_title, roots.firsts[roots.of]
    feature["in_title"][:] = in_title
    feature["word_is_in_title"][:] = in_title[first]
    feature["seen_before"][:] = first < np.arange(len(tokens))
    feature["word_repeats"][:] = _repeats(roots)
    feature["rarity"][:] = rarity
    feature["position"][:] = _POSITION_EDGES.searchsorted(layout.columns, "right")
    feature["shape"][:] = tokens.shapes

    right = layout.columns.nonzero()[0]  # Each pair of neighbours in a window.
    left = right - 1
    pairs = group(tokens.roots[left] * HASH_BASE + tokens.roots[right], layout.rows[right])
    pair_repeats = _repeats(pairs)
    feature["pair_with_previous_repeats"][right] = pair_repeats
    feature["pair_with_next_repeats"][left] = pair_repeats
    feature["gap_before"][:] = tokens.gaps
    feature["gap_after"][left] = tokens.gaps[right]

    # How readily authors list the word alone, a phrase that it opens, and one that it closes.
    share = _SHARE_EDGES.searchsorted(_listed_share(usage))[spans.phrases.of]
    alone = spans.lengths == 1
    feature["listed_alone"][spans.starts[alone]] = share[alone]
    np.maximum.at(feature["opens_listed_phrase"], spans.starts, share * ~alone)
    np.maximum.at(feature["closes_listed_phrase"], spans.lasts, share * ~alone)
    return table.T + _OFFSETS


def phrase_features(tokens: Tokens, layout: Ragged, spans: Spans, usage: Counts) -> Floats:
    """[phrases, PHRASE_FEATURES], each near the range 0 to 1."""
    starts, lengths = spans.starts[spans.phrases.firsts], spans.lengths[spans.phrases.firsts]
    tail_of_longer, head_of_longer = _shares_inside_longer(len(tokens), spans)
    features = {
        "log_occurrences": np.log(spans.phrases.sizes, dtype=np.float32),
        "first_in_title": tokens.in_title[starts],
        "log_first_position": np.log1p(layout.columns[starts], dtype=np.float32) / 4,
        "tail_of_longer": tail_of_longer,
        "head_of_longer": head_of_longer,
        **usage_features(usage),
        "ever_listed": usage[:, Lexicon.LISTED] > 0,
        "listed_share": np.sqrt(_listed_share(usage)) * 2,
        **{f"length_{length}": lengths == length for length in range(1, LONGEST_PHRASE + 1)},
    }
    return np.array([features[name] for name in PHRASE_FEATURE_NAMES], np.float32).T


def usage_features(usage: Counts) -> dict[str, Floats]:
    """The lexicon's counts for some phrases, on a scale that suits a network."""
    logs = np.log1p(usage.T, dtype=np.float32) / 4
    return {
        "log_listed": logs[Lexicon.LISTED],
        "log_listed_present": logs[Lexicon.LISTED_PRESENT],
        "log_seen": logs[Lexicon.SEEN],
    }


def _repeats(groups: Groups) -> Ints:
    return _COUNT_EDGES.searchsorted(groups.sizes, "right")[groups.of]


def _listed_share(usage: Counts) -> NDArray[np.float64]:
    """Of the records that contain a phrase, about how many list it."""
    known = usage[:, Lexicon.LISTED] > 0
    return np.divide(usage[:, Lexicon.LISTED_PRESENT] + 0.3 * known, usage[:, Lexicon.SEEN] + 2)


def _shares_inside_longer(size: int, spans: Spans) -> Floats:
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
