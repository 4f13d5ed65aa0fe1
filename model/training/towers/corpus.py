"""Labelled records, tokenised once into the flat arrays that the towers train on."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from model.arrays import Flags, Floats, Ints
from model.record import FieldName
from model.text.phrases import LONGEST_PHRASE
from model.text.tokens import PhraseFinder, Tokeniser
from model.towers.bags import bags_of
from model.training.data.datasets import Dataset, Example

_RECORDS_PER_CHUNK = 256
_NAME_SHARE = 1 / 3  # Under a half, since some sources put all their labels in lower case.


class Rows:
    """Where each record's items lie in flat arrays."""

    def __init__(self, lengths: Ints) -> None:
        self.lengths = lengths
        self._starts = lengths.cumsum() - lengths

    def select(self, records: Ints) -> tuple[Ints, Ints]:
        """The items of these records, and for each item its record's place in `records`."""
        lengths = self.lengths[records]
        places = np.arange(len(records)).repeat(lengths)
        shifts = self._starts[records] - (lengths.cumsum() - lengths)
        return np.arange(len(places)) + shifts[places], places


class Texts(NamedTuple):
    """The bag of words of each record."""

    rows: Rows
    words: NDArray[np.int32]  # [items]: places in `Corpus.stems`
    features: NDArray[np.float16]  # [items, BagFeature]


class Labels(NamedTuple):
    """The distinct labels of each record."""

    rows: Rows
    phrases: Ints  # [items]: rows of `Corpus.phrase_words`
    is_present: Flags  # [items]: whether the record's text holds the label


class Spelling(NamedTuple):
    """How a phrase is most often written."""

    text: str
    # Whether a record wrote it so beside a label in lower case. Its capitals are then a name's,
    # and not the style of a journal.
    freely_cased: bool


@dataclass(frozen=True)
class Corpus:
    """Every word and every label of some files. Word 0 is the padding before a short phrase."""

    stems: Ints  # [words]
    roots: Ints  # [words]
    word_spellings: list[str]  # As each word was first written.
    texts: Texts
    labels: Labels
    phrase_words: Ints  # [phrases, LONGEST_PHRASE]
    phrase_spellings: list[Spelling]
    files: Ints  # [records]
    file_names: list[str]
    author_files: int  # The files of authors' keyphrases come first, then those of headings.

    def __len__(self) -> int:
        return len(self.files)

    def is_heading(self) -> Flags:
        """[records]: whether cataloguers chose the labels."""
        return self.files >= self.author_files

    def record_weights(self, file_weights: Mapping[str, float]) -> Floats:
        """[records]: the weight of each one's file, which is 1 unless it is named."""
        weights = [file_weights.get(name, 1.0) for name in self.file_names]
        return np.array(weights, np.float32)[self.files]

    def texts_by_word(self, record_weights: Floats) -> Floats:
        """[words]: the summed weights of the records that have each as a content word."""
        weights = record_weights.repeat(self.texts.rows.lengths)
        return _totals(self.texts.words, weights, len(self.stems))

    def labels_by_word(self, record_weights: Floats) -> Floats:
        """[words]: the summed weights of the records, once for each label that has the word."""
        weights = self.labels_by_phrase(record_weights).repeat(LONGEST_PHRASE)
        return _totals(self.phrase_words.ravel(), weights, len(self.stems))

    def labels_by_phrase(self, record_weights: Floats, *, absent_only: bool = False) -> Floats:
        """[phrases]: the summed weights of the records that list each."""
        weights = record_weights.repeat(self.labels.rows.lengths)
        if absent_only:
            weights[self.labels.is_present] = 0
        return _totals(self.labels.phrases, weights, len(self.phrase_words))


def _totals(places: NDArray[np.integer], weights: Floats, count: int) -> Floats:
    return np.bincount(places, weights, minlength=count).astype(np.float32)


def read_corpus(
    datasets: Sequence[Dataset], headings: Sequence[Dataset], tokeniser: Tokeniser, limit: int
) -> Corpus:
    """Reads at most `limit` tokens of each record."""
    reader, files = _Reader(tokeniser, limit), [*datasets, *headings]
    for dataset in files:
        for chunk in _chunks(dataset.examples):
            reader.add(chunk)
    return Corpus(
        stems=np.array(list(reader.word_ids), np.int64),
        roots=np.array(reader.roots, np.int64),
        word_spellings=reader.word_spellings,
        texts=reader.texts(),
        labels=reader.labels(),
        phrase_words=reader.phrase_words(),
        phrase_spellings=reader.phrase_spellings(),
        files=np.arange(len(files)).repeat([len(dataset.examples) for dataset in files]),
        file_names=[dataset.name for dataset in files],
        author_files=len(datasets),
    )


def _chunks(examples: Sequence[Example]) -> Iterator[Sequence[Example]]:
    for start in range(0, len(examples), _RECORDS_PER_CHUNK):
        yield examples[start : start + _RECORDS_PER_CHUNK]


def _usual_spelling(uses: Counter[Spelling]) -> Spelling:
    free = [(spelling, count) for spelling, count in uses.most_common() if spelling.freely_cased]
    enough = max(2, sum(count for _, count in free) * _NAME_SHARE)
    names = (one for one, count in free if count >= enough and not one.text.islower())
    commonest, _ = (free or uses.most_common())[0]
    return next(names, Spelling(commonest.text, freely_cased=False))


class _Reader:
    """Numbers words and phrases in the order in which it meets them."""

    def __init__(self, tokeniser: Tokeniser, limit: int) -> None:
        self._tokeniser, self._limit = tokeniser, limit
        self.word_ids = {0: 0}
        self.roots = [0]
        self.word_spellings = [""]
        self._phrase_ids: dict[tuple[int, ...], int] = {}
        self._spelling_uses: Counter[Spelling] = Counter()
        self._stems_of = cache(self._read_label)
        self._bag_lengths: list[Ints] = []
        self._bag_words: list[NDArray[np.int32]] = []
        self._bag_features: list[NDArray[np.float16]] = []
        self._label_counts: list[int] = []
        self._label_phrases: list[int] = []
        self._label_presence: list[bool] = []

    def add(self, examples: Sequence[Example]) -> None:
        windows = []
        for example in examples:
            texts: dict[FieldName, str] = {"title": example.title, "abstract": example.body}
            window = self._tokeniser.tokenise(texts)[: self._limit]
            windows.append(window)
            stems = window.stems.tolist()
            for place in [place for place, stem in enumerate(stems) if stem not in self.word_ids]:
                field, start, end = window.place(place)
                self._add_word(stems[place], window.roots.item(place), texts[field][start:end])
            self._add_labels(example.labels, PhraseFinder(window))
        bags = bags_of(windows)
        self._bag_lengths.append(bags.layout.lengths)
        self._bag_words.append(np.array([self.word_ids[s] for s in bags.stems.tolist()], np.int32))
        self._bag_features.append(bags.features.astype(np.float16))

    def texts(self) -> Texts:
        rows = Rows(np.concatenate(self._bag_lengths))
        return Texts(rows, np.concatenate(self._bag_words), np.concatenate(self._bag_features))

    def labels(self) -> Labels:
        rows = Rows(np.array(self._label_counts, np.int64))
        phrases = np.array(self._label_phrases, np.int64)
        return Labels(rows, phrases, np.array(self._label_presence, np.bool_))

    def phrase_words(self) -> Ints:
        table = np.zeros((len(self._phrase_ids), LONGEST_PHRASE), np.int64)
        for row, stems in enumerate(self._phrase_ids):
            table[row, -len(stems) :] = [self.word_ids[stem] for stem in stems]
        return table

    def phrase_spellings(self) -> list[Spelling]:
        """Each phrase's spelling as a name, if authors who are free to choose often give it
        capitals, or else its commonest."""
        by_phrase: list[Counter[Spelling]] = [Counter() for _ in self._phrase_ids]
        for spelling, uses in self._spelling_uses.items():
            by_phrase[self._phrase_ids[self._stems_of(spelling.text)]][spelling] = uses
        return [_usual_spelling(uses) for uses in by_phrase]

    def _add_word(self, stem: int, root: int, spelling: str) -> None:
        if stem not in self.word_ids:
            self.word_ids[stem] = len(self.word_ids)
            self.roots.append(root)
            self.word_spellings.append(spelling)

    def _add_labels(self, labels: list[str], finder: PhraseFinder) -> None:
        distinct = {self._stems_of(label): label for label in labels}
        usable = [stems for stems in distinct if 0 < len(stems) <= LONGEST_PHRASE]
        self._label_counts.append(len(usable))
        freely_cased = any(label[:3].islower() for label in labels)
        for stems in usable:
            self._spelling_uses[Spelling(distinct[stems], freely_cased)] += 1
            self._label_phrases.append(self._phrase_ids.setdefault(stems, len(self._phrase_ids)))
            self._label_presence.append(finder.first(stems) is not None)

    def _read_label(self, label: str) -> tuple[int, ...]:
        stems = self._tokeniser.phrase_stems(label)
        if not all(stem in self.word_ids for stem in stems):
            roots, spellings = self._tokeniser.phrase_roots(label), self._tokeniser.split(label)
            for word in zip(stems, roots, spellings, strict=True):
                self._add_word(*word)
        return stems
