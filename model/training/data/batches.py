"""From examples to the arrays of one training step."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from model.arrays import Floats, HashIndex, Ints
from model.inputs.features import Counts
from model.inputs.source import SourceBatch, Sources, read_sources
from model.inputs.spans import Spans
from model.text.tokens import PhraseFinder, Tokens
from model.training.config import Config
from model.training.data.counting import listed_phrases
from model.training.data.datasets import Dataset, Example
from model.vocabulary.lexicon import Lexicon
from model.vocabulary.vocabulary import END, MARKER, SEPARATOR, UNKNOWN, Vocabulary

IGNORED = -1  # The target of padding.
_LONGEST_SEQUENCE = 48
_LONGEST_ABSENT_LIST = 9  # With split decoding, which asks only for the list's first phrase.
# To spare padding, so many batches are sorted together by their texts, then by their labels.
_SORTED_BY_TEXT, _SORTED_BY_LABELS = 256, 4

Phrase = list[int]
Rows = list[list[int]]


class Sample(NamedTuple):
    """An example, and which of its fields are shown this time."""

    example: Example
    title_only: bool = False
    untitled: bool = False

    def tokens(self, limit: int) -> Tokens:
        return self.example.tokens(limit, title_only=self.title_only, untitled=self.untitled)

    @property
    def size(self) -> int:
        """About how many tokens it has."""
        if self.title_only and self.example.title:
            return len(self.example.title) // 8
        return self.example.size


class Batch(NamedTuple):
    sources: SourceBatch
    sequences: list[Ints]  # For each of the searches, [batch, rows, symbols from the opener on]
    span_phrases: Ints  # [batch, spans]: 1 + the first span of the same phrase; 0 for padding
    phrase_labels: Floats  # [batch, spans]: 1 at the first span of a listed phrase
    listed_subjects: Ints  # [2, pairs]: record and subject
    present_subjects: Ints  # [2, pairs]


def epoch_batches(datasets: Sequence[Dataset], config: Config, epoch: int) -> list[list[Sample]]:
    """An epoch's batches. They follow from the seed alone, so a resumed run finds its place."""
    random = np.random.default_rng([config.seed, epoch])
    examples: list[Example] = []
    for dataset in datasets:
        count = round(len(dataset.examples) * config.file_weights.get(dataset.name, 1.0))
        order = np.resize(random.permutation(len(dataset.examples)), count)
        examples += [dataset.examples[index] for index in order]
    titles = random.permutation(len(examples))[: round(len(examples) * config.title_only_share)]
    samples = [Sample(example) for example in examples]
    if config.untitled_share:  # Or a missing title would say what field a record is from.
        untitled = random.random(len(examples)) < config.untitled_share
        samples = [Sample(e, untitled=u) for e, u in zip(examples, untitled.tolist(), strict=True)]
    samples += [Sample(examples[index], title_only=True) for index in titles]
    samples = [samples[index] for index in random.permutation(len(samples))]
    chunks = chunked(samples, config.batch_size * _SORTED_BY_TEXT)
    batches = [batch for chunk in chunks for batch in sorted_batches(chunk, config.batch_size)]
    return [batches[index] for index in random.permutation(len(batches))]


def sorted_batches(samples: list[Sample], size: int) -> list[list[Sample]]:
    groups = chunked(sorted(samples, key=lambda sample: sample.size), size * _SORTED_BY_LABELS)
    for group in groups:
        group.sort(key=lambda sample: len(sample.example.joined_labels))
    return [batch for group in groups for batch in chunked(group, size)]


def chunked(samples: list[Sample], size: int) -> list[list[Sample]]:
    return [samples[start : start + size] for start in range(0, len(samples), size)]


@dataclass
class BatchMaker:
    config: Config
    vocabulary: Vocabulary

    def __post_init__(self) -> None:
        self._subjects = HashIndex(self.vocabulary.subjects)

    def make(self, samples: Sequence[Sample], random: np.random.Generator | None = None) -> Batch:
        """With `random`, the examples are taken as training data, and noise is added."""
        examples, size = [sample.example for sample in samples], self.config.window_tokens
        windows = [sample.tokens(size) for sample in samples]
        listed = listed_phrases(examples)
        sources = self._read(windows, listed, random)
        spans, batch = sources.spans, sources.batch
        rows = [
            self._rows(*self._phrases(*of_record), random)
            for of_record in zip(examples, windows, batch.symbols, strict=True)
        ]
        labels = np.zeros(len(spans.starts), np.float32)
        labels[spans.phrases.firsts[_among(spans, listed)]] = 1
        first_spans = spans.layout.columns[spans.phrases.firsts]
        return Batch(
            sources=batch if random is None else self._with_masked_words(batch, random),
            sequences=[_stacked(of_search) for of_search in zip(*rows, strict=True)],
            span_phrases=spans.layout.padded(first_spans[spans.phrases.of] + 1),
            phrase_labels=spans.layout.padded(labels),
            listed_subjects=self._subject_pairs(*listed),
            present_subjects=self._subject_pairs(spans.hashes, spans.owners),
        )

    def _read(
        self, windows: list[Tokens], listed: tuple[Ints, Ints], random: np.random.Generator | None
    ) -> Sources:
        if random is None:
            return read_sources(windows, self.vocabulary, self.config.segment_tokens)
        # Records from other fields find few of their phrases in the lexicon; some here find none.
        hidden = random.random(len(windows)) < self.config.hint_masking

        def usage_without_own_record(spans: Spans) -> Counts:
            usage = self.vocabulary.lexicon.counts_of(spans.hashes)
            usage[:, Lexicon.SEEN] -= 1
            usage[_among(spans, listed), : Lexicon.SEEN] -= 1
            usage[(usage[:, Lexicon.LISTED] <= 0) | hidden[spans.owners]] = 0
            return usage.clip(min=0)

        segment = self.config.segment_tokens
        return read_sources(windows, self.vocabulary, segment, usage_without_own_record)

    def _with_masked_words(self, batch: SourceBatch, random: np.random.Generator) -> SourceBatch:
        """A word is masked wherever it stands, as a really unknown one would be."""
        samples = np.take_along_axis(random.random(batch.words.shape), batch.firsts, 1)
        masked = samples < self.config.word_masking
        return batch._replace(words=np.where(masked, UNKNOWN, batch.words))

    def _rows(
        self, present: list[Phrase], absent: list[Phrase], random: np.random.Generator | None
    ) -> list[Rows]:
        """For each search, the sequences that it should find."""
        if not self.config.split_decoding:
            if self.config.one2seq:
                return [[[END, *_listed(present), MARKER, *_listed(absent), END]]]
            return [[[END, *phrase, END] for phrase in present + absent]]
        if not self.config.one2seq:
            return [[[END, *p, END] for p in present], [[MARKER, *p, END] for p in absent]]
        if random is not None:
            absent = [absent[index] for index in random.permutation(len(absent))]
        absent_list = [MARKER, *_listed(absent), END][:_LONGEST_ABSENT_LIST]
        return [[[END, *_listed(present), END]], [absent_list]]

    def _phrases(
        self, example: Example, window: Tokens, symbols: Ints
    ) -> tuple[list[Phrase], list[Phrase]]:
        """The present phrases by first occurrence, and the absent ones as the author put them."""
        finder, present, absent = PhraseFinder(window), [], []
        tokeniser = self.vocabulary.tokeniser
        labels = {tokeniser.phrase_stems(label): label for label in example.labels}
        for stems, label in labels.items():
            if (first := finder.first(stems)) is None:
                absent.append(self._symbols(tokeniser.tokenise({"title": label}), window, symbols))
            else:
                present.append((first, symbols[first : first + len(stems)].tolist()))
        return [phrase for _, phrase in sorted(present)], absent

    def _symbols(self, label: Tokens, window: Tokens, symbols: Ints) -> Phrase:
        wanted = self.vocabulary.identities(label)
        matches = wanted[:, None] == self.vocabulary.identities(window)
        copied, generated = symbols[matches.argmax(1)], self.vocabulary.output_ids(wanted)
        return list(np.where(matches.any(1), copied, generated).tolist())

    def _subject_pairs(self, hashes: Ints, records: Ints) -> Ints:
        subjects = self._subjects.find(hashes)
        return np.stack([records, subjects])[:, subjects >= 0]


def _among(spans: Spans, listed: tuple[Ints, Ints]) -> Ints:
    """The phrases of `spans` that their own record lists."""
    rows = spans.phrases.find(*listed)
    return rows[rows >= 0]


def _listed(phrases: list[Phrase]) -> list[int]:
    return [symbol for phrase in phrases for symbol in (SEPARATOR, *phrase)][1:]


def _stacked(rows_by_record: Sequence[Rows]) -> Ints:
    longest = max((len(row) for rows in rows_by_record for row in rows), default=2)
    longest = min(longest, _LONGEST_SEQUENCE)
    stack = np.full((len(rows_by_record), max(1, *map(len, rows_by_record)), longest), IGNORED)
    for record, rows in enumerate(rows_by_record):
        for index, row in enumerate(rows):
            stack[record, index, : len(row)] = row[:longest]
    return stack
