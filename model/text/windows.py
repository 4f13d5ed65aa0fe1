"""Cuts a long record into pieces that the network can read."""

from typing import NamedTuple

import numpy as np

from model.text.tokens import Tokens
from model.text.words import Kind


class Windows(NamedTuple):
    pieces: list[Tokens]
    tokens_read: int


def cut_windows(tokens: Tokens, size: int, most: int) -> Windows:
    """Every window opens with the title, as every training record did."""
    if len(tokens) <= size:
        return Windows([tokens], len(tokens))
    title = np.arange(min(int(tokens.in_title.sum()), size // 8))
    pieces: list[Tokens] = []
    start = len(title)
    while start < len(tokens) and len(pieces) < most:
        end = _at_punctuation(tokens, start + size - len(title), size // 8)
        piece = tokens[np.append(title, np.arange(start, end))]
        # In a later window, the title's last word and the next one were never neighbours.
        pieces.append(piece.broken_before(len(title)) if pieces else piece)
        start = end
    return Windows(pieces, start)


def _at_punctuation(tokens: Tokens, end: int, slack: int) -> int:
    """Just after the last mark near `end`, where no phrase can be cut in two."""
    if end >= len(tokens):
        return len(tokens)
    marks = np.flatnonzero(tokens.kinds[end - slack : end] == Kind.MARK)
    return end - slack + int(marks[-1]) + 1 if len(marks) else end
