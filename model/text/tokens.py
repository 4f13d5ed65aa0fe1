"""Cleaned text as an array of tokens that remember where they stood."""

import re
import struct
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from model.arrays import Ints
from model.record import FIELD_NAMES, FieldName
from model.text import words
from model.text.words import Shape

# Bundles record this number. Raise it when a text would get other tokens or features.
TOKENISATION = 1

# Hyphens are gaps, not tokens, so "log-structured" and "log structured" are one phrase.
_TOKEN = re.compile(
    r"""(
      \d{1,9}(?:\.\d{1,9}){1,4}[^\W_]{0,9}              # 802.11n
    | \b[A-Z]\.(?=\ [a-z]{3})                            # the genus in E. coli
    | [^\W_]{1,64}(?:'[sS]\b|(?:\+\+?|[\#*])(?!\w))?    # Alzheimer's, C++, C#, A*
    | <digit> | \[digit\]
    | [^\s\-–]
    )""",
    re.VERBOSE,
)


class Gap(IntEnum):
    """What parts a token from the one before it."""

    SPACE = 0
    HYPHEN = 1
    BREAK = 2  # A dash, or the start of a field. No phrase crosses it.


class _Column(IntEnum):
    STEM, WORD, ENDING, KIND, SHAPE, GAP, FIELD, START, END = range(9)


@dataclass(frozen=True, slots=True)
class Tokens:
    """One row of `table` for each token. Stems and words are held as their hashes."""

    table: Ints  # [tokens, 9]

    def __len__(self) -> int:
        return len(self.table)

    def __getitem__(self, rows: slice | Ints) -> "Tokens":
        return Tokens(self.table[rows])

    @property
    def stems(self) -> Ints:
        return self.table[:, _Column.STEM]

    @property
    def words(self) -> Ints:
        return self.table[:, _Column.WORD]

    @property
    def endings(self) -> Ints:
        return self.table[:, _Column.ENDING]

    @property
    def kinds(self) -> Ints:
        return self.table[:, _Column.KIND]

    @property
    def shapes(self) -> Ints:
        return self.table[:, _Column.SHAPE]

    @property
    def gaps(self) -> Ints:
        return self.table[:, _Column.GAP]

    @property
    def in_title(self) -> NDArray[np.bool_]:
        return np.equal(self.table[:, _Column.FIELD], FIELD_NAMES.index("title"))

    def place(self, first: int, length: int = 1) -> tuple[FieldName, int, int]:
        """The field, start and end in the cleaned text of `length` tokens from `first`."""
        field, start = self.table[first, _Column.FIELD : _Column.END].tolist()
        return FIELD_NAMES[field], start, self.table.item(first + length - 1, _Column.END)

    def written(self, texts: Mapping[FieldName, str]) -> list[str]:
        """Each token as the cleaned texts spell it."""
        places = self.table[:, _Column.FIELD :].tolist()
        return [texts[FIELD_NAMES[field]][start:end] for field, start, end in places]


class PhraseFinder:
    """Finds phrases by their stems, searching the tokens' bytes at C speed."""

    def __init__(self, tokens: Tokens) -> None:
        self._stems = tokens.stems.tobytes()
        self._breaks = np.equal(tokens.gaps, Gap.BREAK).tobytes()

    def positions(self, stems: Sequence[int]) -> Iterator[int]:
        needle = struct.pack(f"{len(stems)}q", *stems)
        offset = -1
        while (offset := self._stems.find(needle, offset + 1)) >= 0:
            first, misaligned = divmod(offset, 8)
            if not misaligned and 1 not in self._breaks[first + 1 : first + len(stems)]:
                yield first

    def first(self, stems: Sequence[int]) -> int | None:
        return next(self.positions(stems), None)


def split(text: str) -> list[str]:
    return _TOKEN.findall(text)


def phrase_key(phrase: str) -> str:
    """Equal for a phrase's inflections and case variants, and for little else."""
    return " ".join(map(words.stem_of, split(phrase)))


@lru_cache(maxsize=1 << 14)
def phrase_stems(phrase: str) -> tuple[int, ...]:
    return tuple(_PACKED.unpack(_describe(token))[_Column.STEM] for token in split(phrase))


def tokenise(texts: Mapping[FieldName, str]) -> Tokens:
    """The tokens of a record's cleaned fields, one field after another."""
    # Text that was tokenised before has spaces round all its punctuation, hyphens too.
    spaced = any(text.endswith(" .") or " , " in text for text in texts.values())
    gaps = _SPACED_GAPS if spaced else _PROSE_GAPS
    tables = [_tokenise_field(text, field, gaps) for field, text in texts.items()]
    return Tokens(np.concatenate([np.empty((0, len(_Column)), np.int64), *tables]))


def _tokenise_field(text: str, field: FieldName, gap_kinds: Mapping[str, int]) -> Ints:
    pieces = _TOKEN.split(text)  # gap, token, gap, ..., token, gap
    gaps, written = pieces[:-1:2], pieces[1::2]
    if text.isupper():
        written = [token.lower() for token in written]
    offsets = np.fromiter(map(len, pieces), np.int64, len(pieces)).cumsum()
    table = np.empty((len(written), len(_Column)), np.int64)
    described = np.frombuffer(b"".join(map(_describe, written)), np.int64)
    table[:, : _Column.GAP] = described.reshape(-1, _Column.GAP)
    table[:, _Column.GAP] = np.frombuffer(bytes(map(gap_kinds.__getitem__, gaps)), np.uint8)
    table[:1, _Column.GAP] = Gap.BREAK
    table[:, _Column.FIELD] = FIELD_NAMES.index(field)
    table[:, _Column.START :] = offsets[:-1].reshape(-1, 2)
    if field == "title":  # A title's capitals follow the publisher's style, not its words.
        table[:, _Column.SHAPE] = Shape.UNKNOWN
    return table


_PACKED = struct.Struct("5q")


@lru_cache(maxsize=1 << 16)
def _describe(token: str) -> bytes:
    word = words.word_of(token)
    return _PACKED.pack(
        words.word_hash(words.stem_of(token)),
        words.word_hash(word),
        words.ending_of(word),
        words.kind_of(token),
        words.shape_of(token),
    )


class _Gaps(dict[str, int]):
    def __missing__(self, gap: str) -> int:
        return Gap.SPACE if gap.isspace() else Gap.BREAK


_PROSE_GAPS = _Gaps({"": Gap.SPACE, " ": Gap.SPACE, "-": Gap.HYPHEN, "–": Gap.HYPHEN})
_SPACED_GAPS = _Gaps(_PROSE_GAPS | {" - ": Gap.HYPHEN})
