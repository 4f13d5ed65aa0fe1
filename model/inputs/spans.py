"""The runs of tokens that could be a keyphrase."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from model.arrays import Flags, Groups, Ints, Ragged, group
from model.text.phrases import LONGEST_PHRASE
from model.text.tokens import LATEST, Gap, Tokeniser, Tokens
from model.text.words import HASH_BASE, Kind


@dataclass(frozen=True, slots=True)
class Spans:
    """The spans of several windows. In one window, those with equal stems make up a phrase."""

    layout: Ragged  # A row for each window.
    starts: Ints  # [spans], ascending, among the tokens of all the windows
    lengths: Ints  # [spans]
    phrases: Groups
    hashes: Ints  # [phrases]

    @property
    def lasts(self) -> Ints:
        return self.starts + self.lengths - 1

    @property
    def owners(self) -> Ints:
        """[phrases]: the window of each."""
        return self.layout.rows[self.phrases.firsts]


def end_to_end(windows: Sequence[Tokens]) -> tuple[Tokens, Ragged]:
    """The tokens of all the windows in one array, and where each window lies in it."""
    table = np.concatenate([window.table for window in windows])
    return Tokens(np.asfortranarray(table)), Ragged(np.array([*map(len, windows)], np.int64))


def find_spans(tokens: Tokens, layout: Ragged) -> Spans:
    """Spans that hold a word, cross no punctuation, and neither open nor close on a stop word."""
    size, stems, kinds = len(tokens), tokens.stems, tokens.kinds
    is_word, follows = kinds <= int(Kind.LATIN), layout.columns > 0
    continues = follows & (kinds != int(Kind.MARK)) & (tokens.gaps != int(Gap.BREAK))
    opens, closes = _edges(tokens, follows)
    hashes = np.zeros((LONGEST_PHRASE, size), np.int64)  # [length - 1, start]
    allowed = np.zeros((LONGEST_PHRASE, size), np.bool_)
    hashes[0], allowed[0] = stems, is_word
    has_word = is_word
    for extra in range(1, min(LONGEST_PHRASE, size)):
        opens = opens[:-1] & continues[extra:]
        has_word = has_word[:-1] | is_word[extra:]
        hashes[extra, :-extra] = hashes[extra - 1, :-extra] * HASH_BASE + stems[extra:]
        allowed[extra, :-extra] = opens & has_word & closes[extra:]
    starts, extras = allowed.T.nonzero()
    hashes, owners = hashes[extras, starts], layout.rows[starts]
    phrases, rows = group(hashes, owners), Ragged.of(owners, len(layout.lengths))
    return Spans(rows, starts, extras + 1, phrases, hashes[phrases.firsts])


def _edges(tokens: Tokens, follows: Flags) -> tuple[Flags, Flags]:
    """Which tokens may open a phrase, and which may close one."""
    kinds, hyphenated = tokens.kinds, tokens.gaps == int(Gap.HYPHEN)
    next_kinds = np.append(np.where(follows, kinds, int(Kind.MARK))[1:], int(Kind.MARK))
    is_content = kinds <= int(Kind.INTEGER)  # Words and numbers, but no stop words.
    is_plain = kinds <= int(Kind.LETTER)  # Stop words too.
    joins_next = np.append(hyphenated[1:], False) | (next_kinds == int(Kind.LATIN))
    is_label = (kinds == int(Kind.LETTER)) & (next_kinds >= int(Kind.STOP))
    is_prefix = kinds == int(Kind.PREFIX)
    first_prefix = is_prefix & ~(follows & np.roll(is_prefix, 1))  # The T. of T. S. Eliot.
    opens = is_content | (is_plain & joins_next) | first_prefix  # "on-line", "in vivo"
    closes = is_content | (is_plain & hyphenated) | is_label  # "add-on", "vitamin A"
    return opens, closes


def is_phrase(text: str, tokeniser: Tokeniser = LATEST) -> bool:
    """Whether the whole of `text` would be a span."""
    tokens = tokeniser.tokenise({"abstract": text})
    if len(tokens) > LONGEST_PHRASE:
        return False
    return len(tokens) in find_spans(*end_to_end([tokens])).lengths
