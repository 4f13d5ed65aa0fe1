"""Phrases as rows of a table: [phrases, LONGEST_PHRASE] stems, with zeros before the first."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from model.arrays import Ints
from model.text.tokens import LATEST, Stems, Tokeniser
from model.text.words import HASH_BASE

LONGEST_PHRASE = 6

_FROM_LAST = np.arange(LONGEST_PHRASE)[::-1]
_POWERS = HASH_BASE**_FROM_LAST  # They wrap, as in `phrase_hash`.
_EMPTY_ROW = (0,) * LONGEST_PHRASE


def runs_of(values: Ints, lasts: Ints, lengths: Ints) -> Ints:
    """The table of the runs of `values` that have these last places and lengths."""
    taken = values.take(lasts[:, None] - _FROM_LAST, mode="clip")
    return taken * (lengths[:, None] > _FROM_LAST)


def table_of(spellings: Iterable[str], tokeniser: Tokeniser = LATEST) -> Ints:
    """The table of phrases that are given as text. A longer one keeps its last words."""
    return table_of_tuples(map(tokeniser.phrase_stems, spellings))


def table_of_tuples(phrases: Iterable[Stems]) -> Ints:
    rows = [(_EMPTY_ROW + stems)[-LONGEST_PHRASE:] for stems in phrases]
    return np.array(rows, np.int64).reshape(-1, LONGEST_PHRASE)


def phrase_hashes(table: Ints) -> Ints:
    return table @ _POWERS


def tuples_of(table: Ints) -> list[Stems]:
    """Each row of the table as a tuple, without its zeros."""
    is_word = table != 0
    words = tuple(table[is_word].tolist())
    ends = is_word.sum(1).cumsum().tolist()
    return [words[start:end] for start, end in pairwise([0, *ends])]
