"""Cleaned text as an array of tokens that remember where they stood."""

import struct
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cache, lru_cache

import numpy as np

from model.arrays import Flags, Ints
from model.record import FIELD_NAMES, FieldName
from model.text import words
from model.text.capitals import capital_of, in_context
from model.text.rules import Rules, version1, version2
from model.text.words import Shape

# Bundles record this number. Add a version when a text would get other tokens or features.
TOKENISATION = 2

Stems = tuple[int, ...]  # The hashes of a phrase's stems, which stand for the phrase.


class Gap(IntEnum):
    """What parts a token from the one before it."""

    SPACE = 0
    HYPHEN = 1  # Not a token, so "log-structured" and "log structured" are one phrase.
    BREAK = 2  # A dash, or the start of a field or paragraph. No phrase crosses it.


class _Column(IntEnum):
    STEM, ROOT, WORD, ENDING, KIND, SHAPE, CAPITAL, GAP, FIELD, START, END = range(11)


@dataclass(frozen=True, slots=True)
class Tokens:
    """One row of `table` for each token. Stems, roots and words are held as their hashes."""

    table: Ints  # [tokens, columns]

    def __len__(self) -> int:
        return len(self.table)

    def __getitem__(self, rows: slice | Ints) -> "Tokens":
        return Tokens(self.table[rows])

    def broken_before(self, position: int) -> "Tokens":
        """A copy in which no phrase goes on from the token before `position`."""
        table = self.table.copy()
        table[position, _Column.GAP] = Gap.BREAK
        return Tokens(table)

    @property
    def stems(self) -> Ints:
        """Equal for the forms of one word, such as "colours" and "Color"."""
        return self.table[:, _Column.STEM]

    @property
    def roots(self) -> Ints:
        """Equal for related words too, such as "clusters" and "clustering"."""
        return self.table[:, _Column.ROOT]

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
    def capitals(self) -> Ints:
        return self.table[:, _Column.CAPITAL]

    @property
    def gaps(self) -> Ints:
        return self.table[:, _Column.GAP]

    @property
    def in_title(self) -> Flags:
        return np.equal(self.table[:, _Column.FIELD], FIELD_NAMES.index("title"))

    def place(self, first: int, length: int = 1) -> tuple[FieldName, int, int]:
        """The field, start and end in the cleaned text of `length` tokens from `first`."""
        *_, field, start, end = self.table[first].tolist()
        if length > 1:
            end = self.table.item(first + length - 1, -1)
        return FIELD_NAMES[field], start, end

    def within(self, field: FieldName, start: int, end: int) -> tuple[int, int]:
        """The first token that starts in this part of a field, and the one after the last."""
        in_field = self.table[:, _Column.FIELD] == FIELD_NAMES.index(field)
        starts = self.table[:, _Column.START]
        found = np.flatnonzero(in_field & (start <= starts) & (starts < end))
        return found.item(0), found.item(-1) + 1


class PhraseFinder:
    """Finds phrases by their stems or roots, searching the tokens' bytes at C speed."""

    def __init__(self, tokens: Tokens, *, by_roots: bool = False) -> None:
        self._stems = (tokens.roots if by_roots else tokens.stems).tobytes()
        self._breaks = np.equal(tokens.gaps, int(Gap.BREAK)).tobytes()

    def positions(self, stems: Sequence[int]) -> Iterator[int]:
        needle = struct.pack(f"{len(stems)}q", *stems)
        offset = -1
        while (offset := self._stems.find(needle, offset + 1)) >= 0:
            first, misaligned = divmod(offset, 8)
            if not misaligned and 1 not in self._breaks[first + 1 : first + len(stems)]:
                yield first

    def first(self, stems: Sequence[int]) -> int | None:
        return next(self.positions(stems), None)


class Tokeniser:
    """Cuts cleaned text into tokens by one version of the rules. `tokeniser(version)` gives it."""

    def __init__(self, version: int, rules: Rules) -> None:
        self.version, self.rules = version, rules
        self._describe = lru_cache(maxsize=1 << 16)(self._columns_of)
        self.phrase_stems = lru_cache(maxsize=1 << 14)(self._phrase_stems)
        self.phrase_roots = lru_cache(maxsize=1 << 12)(self._phrase_roots)
        self.phrase_key = lru_cache(maxsize=1 << 14)(self._phrase_key)

    def __reduce__(self) -> tuple[object, tuple[int]]:
        return tokeniser, (self.version,)  # Its caches cannot be copied to another process.

    def cache_words(self, common: Iterable[str]) -> None:
        """Analyses some words before any text has them."""
        for word in common:
            self._describe(word)

    def split(self, text: str) -> list[str]:
        return self.rules.pieces(text)[1::2]

    def tokenise(self, texts: Mapping[FieldName, str]) -> Tokens:
        """The tokens of a record's cleaned fields, one field after another."""
        # Text that was tokenised before has spaces round all its punctuation, hyphens too.
        spaced = any(text.endswith(" .") or " , " in text for text in texts.values())
        gaps = _SPACED_GAPS if spaced else _PROSE_GAPS
        calm = self.rules.without_shouting(texts)
        tables = [self._tokenise_field(text, field, gaps) for field, text in calm.items()]
        return Tokens(np.concatenate([np.empty((0, len(_Column)), np.int64), *tables]))

    def _phrase_roots(self, phrase: str) -> Stems:
        return self._hashes(phrase, _Column.ROOT)

    def _phrase_stems(self, phrase: str) -> Stems:
        return self._hashes(phrase, _Column.STEM)

    def _phrase_key(self, phrase: str) -> str:
        """A text that is equal for the forms of one phrase, and for little else."""
        return " ".join(map(self.rules.stem_of, self._words_of(phrase)))

    def _hashes(self, phrase: str, column: _Column) -> Stems:
        return tuple(_PACKED.unpack(self._describe(w))[column] for w in self._words_of(phrase))

    def _words_of(self, phrase: str) -> list[str]:
        if self.version > 1 and phrase.isupper():
            phrase = self.rules.without_shouting({"title": phrase})["title"]
        return self.split(phrase)

    def _tokenise_field(self, text: str, field: FieldName, gap_kinds: Mapping[str, int]) -> Ints:
        pieces = self.rules.pieces(text)
        gaps, written = pieces[:-1:2], pieces[1::2]
        offsets = np.fromiter(map(len, pieces), np.int64, len(pieces)).cumsum()
        table = np.empty((len(written), len(_Column)), np.int64)
        described = np.frombuffer(b"".join(map(self._describe, written)), np.int64)
        table[:, : _Column.GAP] = described.reshape(-1, _Column.GAP)
        table[:, _Column.GAP] = np.frombuffer(bytes(map(gap_kinds.__getitem__, gaps)), np.uint8)
        table[:1, _Column.GAP] = Gap.BREAK
        table[:, _Column.FIELD] = FIELD_NAMES.index(field)
        table[:, _Column.START :] = offsets[:-1].reshape(-1, 2)
        after_break = table[:, _Column.GAP] == int(Gap.BREAK)
        capitals = table[:, _Column.CAPITAL]
        capitals[:] = in_context(capitals, table[:, _Column.WORD], after_break, text, field)
        if field == "title":  # A title's capitals follow the publisher's style, not its words.
            table[:, _Column.SHAPE] = Shape.UNKNOWN
        return table

    def _columns_of(self, token: str) -> bytes:
        """The columns of a token's row that follow from its spelling alone."""
        word, kind = words.word_of(token), self.rules.kind_of(token)
        return _PACKED.pack(
            words.word_hash(self.rules.stem_of(token)),
            words.word_hash(self.rules.root_of(token)),
            words.word_hash(word),
            words.ending_of(word),
            kind,
            words.shape_of(token),
            capital_of(token, kind),
        )


@cache
def tokeniser(version: int) -> Tokeniser:
    rules: dict[int, Rules] = {1: version1, 2: version2}
    return Tokeniser(version, rules[version])


class _Gaps(dict[str, int]):
    def __missing__(self, gap: str) -> int:
        return Gap.SPACE if gap.isspace() and "\n" not in gap else Gap.BREAK


_PROSE_GAPS = _Gaps({"": Gap.SPACE, " ": Gap.SPACE, "-": Gap.HYPHEN, "–": Gap.HYPHEN})
_SPACED_GAPS = _Gaps(_PROSE_GAPS | {" - ": Gap.HYPHEN})
_PACKED = struct.Struct(f"{_Column.GAP}q")

LATEST = tokeniser(TOKENISATION)
