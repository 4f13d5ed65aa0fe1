"""From examples to the arrays of one training step."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from model.text.features import Counts, Floats
from model.text.lexicon import HashIndex, Lexicon
from model.text.source import Source, SourceBatch, batch_sources, pad, read_source
from model.text.spans import Flags
from model.text.tokens import Ints, PhraseFinder, Tokens, phrase_stems, tokenise
from model.text.vocabulary import END, MARKER, SEPARATOR, UNKNOWN, Vocabulary
from model.training.census import label_hashes
from model.training.config import Config
from model.training.corpus import Example, Shelf

IGNORED = -1  # The target of padding.
_LONGEST_SEQUENCE = 48
_LONGEST_ABSENT_LIST = 9  # With split decoding, which asks only for the list's first phrase.
# To spare padding, so many batches are sorted together by their texts, then by their labels.
_SORTED_BY_TEXT, _SORTED_BY_LABELS = 256, 4

Phrase = list[int]
Rows = list[list[int]]


class Draw(NamedTuple):
    example: Example
    title_only: bool = False

    @property
    def size(self) -> int:
        return len(self.example.title) // 8 if self.title_only else self.example.size


class Batch(NamedTuple):
    sources: SourceBatch
    sequences: list[Ints]  # For each of the searches, [batch, rows, symbols from the opener on]
    span_phrases: Ints  # [batch, spans]: 1 + the row of each span's phrase; 0 for padding
    phrase_labels: Floats  # [batch, phrases]
    listed_subjects: Ints  # [2, pairs]: record and subject
    present_subjects: Ints  # [2, pairs]


def epoch_draws(shelves: Sequence[Shelf], config: Config, epoch: int) -> list[list[Draw]]:
    """An epoch's batches. They follow from the seed alone, so a resumed run finds its place."""
    random = np.random.default_rng([config.seed, epoch])
    examples: list[Example] = []
    for shelf in shelves:
        count = round(len(shelf.examples) * config.file_weights.get(shelf.name, 1.0))
        order = np.resize(random.permutation(len(shelf.examples)), count)
        examples += [shelf.examples[index] for index in order]
    titles = random.permutation(len(examples))[: round(len(examples) * config.title_only_share)]
    draws = [*map(Draw, examples), *(Draw(examples[index], title_only=True) for index in titles)]
    draws = [draws[index] for index in random.permutation(len(draws))]
    chunks = chunked(draws, config.batch_size * _SORTED_BY_TEXT)
    batches = [batch for chunk in chunks for batch in sorted_batches(chunk, config.batch_size)]
    return [batches[index] for index in random.permutation(len(batches))]


def sorted_batches(draws: list[Draw], size: int) -> list[list[Draw]]:
    groups = chunked(sorted(draws, key=lambda draw: draw.size), size * _SORTED_BY_LABELS)
    for group in groups:
        group.sort(key=lambda draw: len(draw.example.joined_labels))
    return [batch for group in groups for batch in chunked(group, size)]


def chunked(draws: list[Draw], size: int) -> list[list[Draw]]:
    return [draws[start : start + size] for start in range(0, len(draws), size)]


@dataclass
class BatchMaker:
    config: Config
    vocabulary: Vocabulary

    def __post_init__(self) -> None:
        self._subjects = HashIndex(self.vocabulary.subjects)

    def make(self, draws: Sequence[Draw], random: np.random.Generator | None = None) -> Batch:
        """With `random`, the examples are taken as training data, and disturbed."""
        listed = [np.fromiter(sorted(label_hashes(draw.example)), np.int64) for draw in draws]
        sources = [self._source(*pair, random) for pair in zip(draws, listed, strict=True)]
        rows = [self._rows(s, d.example, random) for s, d in zip(sources, draws, strict=True)]
        labels = [_among(s.spans.hashes, own) for s, own in zip(sources, listed, strict=True)]
        return Batch(
            sources=batch_sources(sources, self.config.segment_tokens),
            sequences=[_stacked(of_search) for of_search in zip(*rows, strict=True)],
            span_phrases=pad([source.spans.phrases + 1 for source in sources]),
            phrase_labels=pad(labels).astype(np.float32),
            listed_subjects=self._subject_pairs(listed),
            present_subjects=self._subject_pairs([source.spans.hashes for source in sources]),
        )

    def _source(self, draw: Draw, listed: Ints, random: np.random.Generator | None) -> Source:
        tokens = draw.example.tokens(self.config.window_tokens, title_only=draw.title_only)
        if random is None:
            return read_source(tokens, self.vocabulary)
        # Records from other fields find few of their phrases in the lexicon; some here find none.
        hidden = random.random() < self.config.hint_masking

        def usage_without_this_record(hashes: Ints) -> Counts:
            usage = self.vocabulary.lexicon.counts_of(hashes)
            usage[:, Lexicon.SEEN] -= 1
            usage[_among(hashes, listed), : Lexicon.SEEN] -= 1
            usage[(usage[:, Lexicon.LISTED] <= 0) | hidden] = 0
            return usage.clip(min=0)

        source = read_source(tokens, self.vocabulary, usage_without_this_record)
        # A word is masked wherever it stands, as a really unknown one would be.
        masked = (random.random(len(tokens)) < self.config.word_masking)[source.firsts]
        return replace(source, words=np.where(masked, UNKNOWN, source.words))

    def _rows(
        self, source: Source, example: Example, random: np.random.Generator | None
    ) -> list[Rows]:
        """For each search, the sequences that it should find."""
        present, absent = self._phrases(source, example)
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

    def _phrases(self, source: Source, example: Example) -> tuple[list[Phrase], list[Phrase]]:
        """The present phrases by first occurrence, and the absent ones as the author put them."""
        finder, present, absent = PhraseFinder(source.tokens), [], []
        for stems, label in {phrase_stems(label): label for label in example.labels}.items():
            if (first := finder.first(stems)) is None:
                absent.append(self._symbols(tokenise({"title": label}), source))
            else:
                present.append((first, source.symbols[first : first + len(stems)].tolist()))
        return [phrase for _, phrase in sorted(present)], absent

    def _symbols(self, label: Tokens, source: Source) -> Phrase:
        wanted = self.vocabulary.identities(label)
        matches = wanted[:, None] == self.vocabulary.identities(source.tokens)
        copied, generated = source.symbols[matches.argmax(1)], self.vocabulary.output_ids(wanted)
        return list(np.where(matches.any(1), copied, generated).tolist())

    def _subject_pairs(self, hashes: Sequence[Ints]) -> Ints:
        subjects = self._subjects.find(np.concatenate(hashes))
        records = np.repeat(np.arange(len(hashes)), [len(of_record) for of_record in hashes])
        return np.stack([records, subjects])[:, subjects >= 0]


def _among(hashes: Ints, few: Ints) -> Flags:
    return np.asarray((few[:, None] == hashes).any(0))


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
