"""Everything that a model knows about words and phrases, apart from its network."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import orjson
import safetensors.numpy
from numpy.typing import NDArray

from model.arrays import Flags, HashIndex, Ints
from model.text.tokens import Stems, Tokeniser, Tokens, tokeniser
from model.text.words import NUMBER, phrase_hash, word_hash
from model.towers.towers import ARRAYS_FILE, DESCRIPTION_FILE, Towers
from model.vocabulary.casing import with_lost_capitals, without_heading_capital
from model.vocabulary.lexicon import Lexicon

# The first symbols of both the input and the output vocabulary. END also opens a sequence,
# SEPARATOR parts two phrases, and MARKER parts the present phrases from the absent ones.
END, SEPARATOR, MARKER, UNKNOWN = range(4)
CONTROLS = 3
RESERVED = ("<end>", "<sep>", "<absent>", "<unk>")

WORDS_FILE, COUNTS_FILE = "vocabulary.json", "vocabulary.safetensors"
TOWER_FILES = (DESCRIPTION_FILE, ARRAYS_FILE)


@dataclass
class Vocabulary:
    tokeniser: Tokeniser  # The rules by which all that follows was counted.
    inputs: list[str]  # The words that have an embedding.
    rarity: NDArray[np.uint8]  # [inputs]: inverse document frequency, bucketed
    outputs: list[str]  # The words that the decoder can write without copying.
    by_stem: bool  # Whether one output symbol stands for all the inflections of its word.
    subjects: Ints  # [subjects]: hashes of the phrases of a fixed head; empty with towers
    lexicon: Lexicon
    capitalised: dict[str, str]  # Words usually written with capitals: "kalman" -> "Kalman".
    towers: Towers | None = None  # With the phrase bank. They are trained after the network.

    @cached_property
    def output_stems(self) -> Ints:
        return hashes_of([self.tokeniser.rules.stem_of(word) for word in self.outputs])

    def input_ids(self, word_hashes: Ints) -> Ints:
        return self._input_index.find(word_hashes, UNKNOWN)

    def identities(self, tokens: Tokens) -> Ints:
        """A hash for each token, equal for those that the decoder does not tell apart."""
        if self.by_stem:
            return tokens.stems
        return np.where(tokens.words == NUMBER, tokens.stems, tokens.words)  # Numbers are copied.

    def output_ids(self, identities: Ints) -> Ints:
        return self._output_index.find(identities, UNKNOWN)

    def knows(self, phrase_hashes: Ints) -> Flags:
        """Whether each phrase is listed often enough to be suggested where it is absent."""
        if self.towers:
            return self.towers.bank.index.find(phrase_hashes) >= 0
        return self.lexicon.has_spelling(phrase_hashes)

    def usual_spelling(self, stems: Stems) -> str:
        """How authors spell a phrase, or nothing if they rarely list it."""
        one_hash = phrase_hash(stems)
        if self.towers and (row := self.towers.bank.index.place_of(one_hash)) >= 0:
            spelling = self.towers.bank.spellings[row]
            return with_lost_capitals(without_heading_capital(spelling, self.capitalised))
        row = self.lexicon.index.place_of(one_hash)
        return self.lexicon.spellings[row] if row >= 0 else ""

    @cached_property
    def _input_index(self) -> HashIndex:
        return HashIndex(hashes_of(self.inputs))

    @cached_property
    def _output_index(self) -> HashIndex:
        return HashIndex(self.output_stems if self.by_stem else hashes_of(self.outputs))

    def to_files(self) -> dict[str, bytes]:
        words = {
            "inputs": self.inputs,
            "outputs": self.outputs,
            "by_stem": self.by_stem,
            "spellings": self.lexicon.spellings,
            "capitalised": self.capitalised,
        }
        counts: dict[str, NDArray[Any]] = {
            "rarity": self.rarity,
            "subjects": self.subjects,
            "phrase_hashes": self.lexicon.hashes,
            "phrase_counts": self.lexicon.counts,
        }
        files = {WORDS_FILE: orjson.dumps(words), COUNTS_FILE: safetensors.numpy.save(counts)}
        return files | (self.towers.to_files() if self.towers else {})

    @classmethod
    def from_files(cls, files: dict[str, bytes], tokenisation: int) -> "Vocabulary":
        words = orjson.loads(files[WORDS_FILE])
        counts = safetensors.numpy.load(files[COUNTS_FILE])
        return cls(
            tokeniser=tokeniser(tokenisation),
            inputs=words["inputs"],
            rarity=counts["rarity"],
            outputs=words["outputs"],
            by_stem=words["by_stem"],
            subjects=counts["subjects"],
            lexicon=Lexicon(counts["phrase_hashes"], counts["phrase_counts"], words["spellings"]),
            capitalised=words["capitalised"],
            towers=Towers.from_files(files) if DESCRIPTION_FILE in files else None,
        )


def hashes_of(words: list[str]) -> Ints:
    return np.fromiter(map(word_hash, words), np.int64, len(words))
