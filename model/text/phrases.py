"""Phrases as rows of a table: [phrases, LONGEST_PHRASE] stems, with zeros before the first."""

import struct
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

import numpy as np

from model.arrays import Ints
from model.text.tokens import phrase_stems
from model.text.words import HASH_BASE

LONGEST_PHRASE = 6

Stems = tuple[int, ...]

_FROM_LAST = np.arange(LONGEST_PHRASE)[::-1]
_POWERS = HASH_BASE**_FROM_LAST  # They wrap, as in `phrase_hash`.
_ROW = struct.Struct(f"{LONGEST_PHRASE}q")


def runs_of(values: Ints, lasts: Ints, lengths: Ints) -> Ints:
    """The table of the runs of `values` that have these last places and lengths."""
    taken = values.take(lasts[:, None] - _FROM_LAST, mode="clip")
    return taken * (lengths[:, None] > _FROM_LAST)


def table_of(spellings: Iterable[str]) -> Ints:
    return np.frombuffer(b"".join(map(_row, spellings)), np.int64).reshape(-1, LONGEST_PHRASE)


def phrase_hashes(table: Ints) -> Ints:
    return table @ _POWERS


def tuples_of(table: Ints) -> list[Stems]:
    is_word = table != 0
    words = tuple(table[is_word].tolist())
    return [words[i:j] for i, j in pairwise([0, *is_word.sum(1).cumsum().tolist()])]


@lru_cache(maxsize=1 << 14)
def _row(spelling: str) -> bytes:
    return _ROW.pack(*((0,) * LONGEST_PHRASE + phrase_stems(spelling))[-LONGEST_PHRASE:])
