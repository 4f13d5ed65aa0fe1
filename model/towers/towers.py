"""The record tower and the phrase tower, whose vectors' cosine says how well the two fit."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import orjson
import safetensors.numpy
from numpy.typing import NDArray

from model.arrays import Floats, Ints
from model.errors import HyansError
from model.text.phrases import LONGEST_PHRASE
from model.text.tokens import Tokens
from model.towers.associations import Associations
from model.towers.bags import Bags, bags_of
from model.towers.bank import PhraseBank, PhraseCounts
from model.towers.vectors import ResidualLayer, softmax, unit
from model.towers.words import WordTable

FORMAT_VERSION = 2  # Version 1 has no associations.
DESCRIPTION_FILE, ARRAYS_FILE = "towers.json", "towers.safetensors"


class WeightedWords(NamedTuple):
    """The distinct content words of some records, each with its share in the record's vector."""

    rows: Ints  # [records, longest]: in the word table
    weights: Floats  # [records, longest]: 0 for an unknown word and for padding


@dataclass(frozen=True)
class Towers:
    """Places records and phrases in one space, from their words alone.

    Each tower takes a weighted mean of word vectors and corrects it with one residual layer.
    Vectors have length 1, but for that of a record or a phrase with no known word: it is zeros.
    """

    words: WordTable
    feature_weights: Floats  # [BagFeature]: added to a word's salience in a record
    record_layer: ResidualLayer
    phrase_layer: ResidualLayer  # Reads the mean and the last word, the head of most phrases.
    bank: PhraseBank
    by_word: Associations | None = None  # Its cues are the rows of `words`.
    by_phrase: Associations | None = None  # Its cues are the bank's ids.

    @property
    def size(self) -> int:
        return int(self.words.rounded.shape[1])

    def record_vectors(self, windows: Sequence[Tokens]) -> Floats:
        """[windows, size]: what each text is about."""
        if not windows:
            return np.empty((0, self.size), np.float32)
        return self.pooled(self.weigh(bags_of(windows)))

    def weigh(self, bags: Bags) -> WeightedWords:
        rows = self.words.find(bags.stems)
        logits = self.words.record_salience[rows] + bags.features @ self.feature_weights
        logits[rows < 0] = -np.inf
        return WeightedWords(bags.layout.padded(rows), softmax(bags.layout.padded(logits, -np.inf)))

    def pooled(self, words: WeightedWords) -> Floats:
        """[records, size]: the vectors of records whose words have been weighed."""
        pooled = self.words.pool(*words)
        return _corrected(pooled, self.record_layer.correction(pooled))

    def token_weights(self, window: Tokens) -> Floats:
        """[tokens]: the share that each token's word has in the record's vector.

        Every occurrence of a word shows its whole share; stop words and unknown words have none.
        """
        bags = bags_of([window])
        _, weights = self.weigh(bags)
        return np.append(weights[0], np.float32(0))[bags.word_of_token]

    def word_vectors(self, stems: Ints) -> Floats:
        """[..., size]: the vector of each stem, of about length 1, or zeros for an unknown one."""
        return self.words.vectors(self.words.find(stems))

    def phrase_vectors(self, table: Ints) -> Floats:
        """[phrases, size] for a table of stems of any width. A banked phrase has its own vector."""
        ids = self.bank.find(table)
        vectors = np.empty((len(table), self.size), np.float32)
        vectors[ids >= 0] = self.bank.vectors_of(ids[ids >= 0])
        if (ids < 0).any():
            vectors[ids < 0] = self.composed_vectors(table[ids < 0])
        return vectors

    def composed_vectors(self, table: Ints) -> Floats:
        """[phrases, size]: each phrase as its words alone place it, whether banked or not."""
        rows = self.words.find(table)
        weights = softmax(np.where(rows >= 0, self.words.phrase_salience[rows], -np.inf))
        pooled = self.words.pool(rows, weights)
        inputs = np.concatenate([pooled, self.words.vectors(rows[:, -1])], axis=1)
        return _corrected(pooled, self.phrase_layer.correction(inputs))

    def known_share(self, table: Ints) -> Floats:
        """[phrases]: the share of each phrase's words that have a vector."""
        known = np.count_nonzero(self.words.find(table) >= 0, axis=1)
        shares: Floats = (known / np.count_nonzero(table, axis=1).clip(min=1)).astype(np.float32)
        return shares

    def listed_counts(self, table: Ints) -> Floats:
        """[phrases]: the weighted count of training records that list each, or 0 if not banked."""
        return np.append(self.bank.counts.weighted, np.float32(0))[self.bank.find(table)]

    @cached_property
    def digest(self) -> str:
        """Differs between trainings, so that stored vectors can be told to be stale."""
        bank = self.bank
        arrays = [*self.words.arrays().values(), self.feature_weights]
        arrays += [*self.record_layer, *self.phrase_layer]
        arrays += [bank.hashes, bank.rounded, bank.priors, bank.counts.weighted]
        digest = hashlib.sha256()
        for array in arrays:
            digest.update(np.ascontiguousarray(array).data)
        return digest.hexdigest()

    def to_files(self) -> dict[str, bytes]:
        bank = self.bank
        description = {
            "format_version": FORMAT_VERSION,
            "temperature": bank.temperature,
            "spellings": bank.spellings,
        }
        arrays = {
            **_named("words", self.words.arrays()),
            **_named("record_layer", self.record_layer._asdict()),
            **_named("phrase_layer", self.phrase_layer._asdict()),
            **_named("counts", bank.counts._asdict()),
            "feature_weights": self.feature_weights,
            **_named("bank", _packed_words(bank)),
            "bank.rounded": bank.rounded,
            "bank.priors": bank.priors,
        }
        if self.by_word and self.by_phrase:
            arrays |= _named("by_word", self.by_word._asdict())
            arrays |= _named("by_phrase", self.by_phrase._asdict())
        # safetensors writes an array's memory as it lies, whatever its strides.
        arrays = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
        return {
            DESCRIPTION_FILE: orjson.dumps(description),
            ARRAYS_FILE: safetensors.numpy.save(arrays),
        }

    @classmethod
    def from_files(cls, files: Mapping[str, bytes]) -> "Towers":
        """Reads what `to_files` gave, whose checksums the caller has verified."""
        description = orjson.loads(files[DESCRIPTION_FILE])
        if description["format_version"] > FORMAT_VERSION:
            raise HyansError(f"{DESCRIPTION_FILE} is of a newer hyans; upgrade to open it")
        arrays = safetensors.numpy.load(files[ARRAYS_FILE])
        table, roots = _unpacked_words(_under("bank", arrays))
        bank = PhraseBank(
            spellings=description["spellings"],
            table=table,
            roots=roots,
            rounded=arrays["bank.rounded"],
            priors=arrays["bank.priors"],
            counts=PhraseCounts(**_under("counts", arrays)),
            temperature=description["temperature"],
        )
        return cls(
            words=WordTable(**_under("words", arrays)),
            feature_weights=arrays["feature_weights"],
            record_layer=ResidualLayer(**_under("record_layer", arrays)),
            phrase_layer=ResidualLayer(**_under("phrase_layer", arrays)),
            bank=bank,
            by_word=_associations(_under("by_word", arrays)),
            by_phrase=_associations(_under("by_phrase", arrays)),
        )


def _associations(arrays: dict[str, NDArray[Any]]) -> Associations | None:
    return Associations(**arrays) if arrays else None


def _corrected(pooled: Floats, correction: Floats) -> Floats:
    has_words = pooled.any(axis=1, keepdims=True)
    return unit(pooled + correction * has_words)


def _packed_words(bank: PhraseBank) -> dict[str, NDArray[Any]]:
    """The bank's tables without their padding, and with each distinct stem and root held once."""
    is_word = bank.table != 0
    stems, firsts, words = np.unique(bank.table[is_word], return_index=True, return_inverse=True)
    return {
        "lengths": is_word.sum(axis=1).astype(np.uint8),
        "words": words.astype(np.int32),
        "stems": stems,
        "roots": bank.roots[is_word][firsts],
    }


def _unpacked_words(packed: dict[str, NDArray[Any]]) -> tuple[Ints, Ints]:
    """The bank's tables of stems and of roots."""
    is_word = np.arange(LONGEST_PHRASE, 0, -1) <= packed["lengths"][:, None]
    table, roots = np.zeros((2, *is_word.shape), np.int64)
    table[is_word] = packed["stems"][packed["words"]]
    roots[is_word] = packed["roots"][packed["words"]]
    return table, roots


def _named(prefix: str, arrays: dict[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
    return {f"{prefix}.{name}": array for name, array in arrays.items()}


def _under(prefix: str, arrays: dict[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
    return {
        name.removeprefix(f"{prefix}."): array
        for name, array in arrays.items()
        if name.startswith(f"{prefix}.")
    }
