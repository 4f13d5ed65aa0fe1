"""The runs of tokens that could be a keyphrase."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from model.text.tokens import Gap, Ints, Tokens, tokenise
from model.text.words import HASH_BASE, Kind

LONGEST_PHRASE = 6

Flags = NDArray[np.bool_]


@dataclass(frozen=True, slots=True)
class Spans:
    """Spans with equal stems are occurrences of one phrase."""

    starts: Ints  # [spans]
    lengths: Ints  # [spans]
    phrases: Ints  # [spans]: the row of each span's phrase in the arrays below
    hashes: Ints  # [phrases], ascending
    firsts: Ints  # [phrases]: the span where each phrase first occurs
    counts: Ints  # [phrases]

    @property
    def lasts(self) -> Ints:
        return self.starts + self.lengths - 1


def find_spans(tokens: Tokens) -> Spans:
    """Spans that hold a word, cross no punctuation, and neither open nor close on a stop word."""
    size, stems, kinds = len(tokens), tokens.stems, tokens.kinds
    is_word = kinds <= int(Kind.LATIN)
    continues = (kinds != int(Kind.MARK)) & (tokens.gaps != int(Gap.BREAK))
    opens, closes = _edges(tokens)
    hashes = np.zeros((LONGEST_PHRASE, size), np.int64)  # [length - 1, start]
    allowed = np.zeros((LONGEST_PHRASE, size), np.bool_)
    hashes[0], allowed[0] = stems, is_word
    has_word = is_word
    for extra in range(1, min(LONGEST_PHRASE, size)):
        opens = opens[:-1] & continues[extra:]
        has_word = has_word[:-1] | is_word[extra:]
        hashes[extra, :-extra] = hashes[extra - 1, :-extra] * HASH_BASE + stems[extra:]
        allowed[extra, :-extra] = opens & has_word & closes[extra:]
    extras, starts = allowed.nonzero()
    distinct, firsts, phrases, counts = np.unique(
        hashes[allowed], return_index=True, return_inverse=True, return_counts=True
    )
    return Spans(starts, extras + 1, phrases, distinct, firsts, counts)


def _edges(tokens: Tokens) -> tuple[Flags, Flags]:
    """Which tokens may open a phrase, and which may close one."""
    kinds, hyphenated = tokens.kinds, tokens.gaps == int(Gap.HYPHEN)
    next_kinds = np.append(kinds[1:], int(Kind.MARK))
    solid, spelt = kinds <= int(Kind.INTEGER), kinds <= int(Kind.LETTER)
    leans_forward = np.append(hyphenated[1:], False) | (next_kinds == int(Kind.LATIN))
    no_article = (kinds == int(Kind.LETTER)) & (next_kinds >= int(Kind.STOP))
    return solid | (spelt & leans_forward), solid | (spelt & hyphenated) | no_article


def is_phrase(text: str) -> bool:
    """Whether the whole of `text` would be a span."""
    tokens = tokenise({"abstract": text})
    return len(tokens) <= LONGEST_PHRASE and len(tokens) in find_spans(tokens).lengths
